"""The container image, and the compiled wheel that it is made from. They share one slow build."""

import os
import re
import shutil
import signal
import tempfile
import zipfile
from contextlib import contextmanager
from pathlib import Path

import grpc
import pytest

from tablewright.v1.referee_pb2 import ListRulesetsRequest
from tablewright.v1.referee_pb2_grpc import RefereeServiceStub
from tests.certificates import make_certificates
from tests.deploy.dockerfile import Image, image_environment
from tests.deploy.tables import play_game
from tests.packaging import installs
from tests.packaging.plugin_package import PluginPackageTests
from tests.programs import ROOT
from tests.servers import free_ports

pytestmark = pytest.mark.timeout(1500)

PACKAGES = {
    "tablewright": "service",
    "tablewright_replay": "replay",
    "tablewright_client": "clients/python",
    "tablewright_web": "clients/web",
}


@pytest.fixture(scope="module")
def image():
    # Not under pytest's own folder, which only its owner may enter.
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "root")
        root.mkdir()
        root.parent.chmod(0o755)
        lines = (ROOT / ".dockerignore").read_text().splitlines()
        let_in = tuple(line[1:] for line in lines if line.startswith("!"))
        names = [name for name in installs.project_files() if name.startswith(let_in)]
        yield Image(root, installs.copy_project(root.parent / "context", names))


@pytest.fixture
def programs(image):
    return image.root / "opt/tablewright/bin"


@pytest.fixture
def loopback():
    port, health_port = free_ports(2)
    return {
        "TABLEWRIGHT_HOST": "127.0.0.1",
        "TABLEWRIGHT_PORT": port,
        "TABLEWRIGHT_HEALTH_PORT": health_port,
    }


@contextmanager
def container(image, settings):
    """Yields the entry point's address, and the API key, read in the way that it says."""
    with image.started(*image.entry_point, **settings) as (process, pid):
        address = re.search(r"listening on (\S+)", process.stdout.readline())[1]
        hint = next(line for line in process.stdout if "API key" in line)
        api_key = image.run("sh", "-c", hint.partition("with: ")[2]).stdout.strip()
        yield address, api_key
        os.kill(pid, signal.SIGTERM)
        assert process.wait(timeout=60) == 0


def test_with_no_settings_the_image_listens_on_all_interfaces():
    assert image_environment()["TABLEWRIGHT_HOST"] == "0.0.0.0"


def test_the_images_user_is_not_root_and_can_write_only_to_the_volume(image):
    assert image.run("id", "-u").stdout == "10001\n"
    assert image.run("mktemp").returncode != 0
    assert image.run("sh", "-c", "touch probe && rm probe").returncode == 0


def test_the_container_makes_an_api_key_keeps_its_games_and_serves_the_web_table(
    image, programs, loopback
):
    assert image.run(*image.health_check, **loopback).returncode == 1
    with (
        container(image, loopback) as (address, api_key),
        grpc.insecure_channel(address) as channel,
    ):
        assert image.run(*image.health_check, **loopback).returncode == 0
        with pytest.raises(grpc.RpcError) as refusal:
            RefereeServiceStub(channel).ListRulesets(ListRulesetsRequest())
        assert refusal.value.code() is grpc.StatusCode.UNAUTHENTICATED
        play_game(channel, api_key, "pepper")

    [http_port] = free_ports(1)
    with (
        container(image, loopback | {"TABLEWRIGHT_HTTP_PORT": http_port}) as (address, _),
        grpc.insecure_channel(address) as channel,
    ):
        play_game(channel, api_key, "ginny-o")
        installs.check_web_table(f"http://127.0.0.1:{http_port}")
        assert image.run("tablewright", "audit").returncode == 0
    log = image.data / "log.sqlite"
    assert installs.audited_games(programs, image.root, log) == {"pepper", "ginny-o"}
    assert {path.stat().st_mode & 0o777 for path in image.data.iterdir()} == {0o600}


def test_the_health_check_needs_no_certificate_under_mutual_tls(image, loopback):
    files = make_certificates(image.root / "certificates")
    settings = loopback | {
        "TABLEWRIGHT_TLS_CERT": files.server_cert,
        "TABLEWRIGHT_TLS_KEY": files.server_key,
        "TABLEWRIGHT_TLS_CLIENT_CA": files.ca,
        "TABLEWRIGHT_WORKERS": 2,
    }
    credentials = grpc.ssl_channel_credentials(
        *[file.read_bytes() for file in (files.ca, files.client_key, files.client_cert)]
    )
    with container(image, settings) as (address, api_key):
        assert image.run(*image.health_check, **settings).returncode == 0
        with grpc.secure_channel(address, credentials) as channel:
            play_game(channel, api_key, "pepper")


def test_the_wheel_installs_our_four_packages_with_all_their_files_and_nothing_else(image):
    with zipfile.ZipFile(image.wheel) as wheel:
        names = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert {name.split("/")[0] for name in names} == set(PACKAGES)
    context = image.wheel.parent / "context"
    assert {name for name in names if not name.endswith((".so", ".stamp"))} == {
        str(path.relative_to(context / folder))
        for package, folder in PACKAGES.items()
        for path in (context / folder / package).rglob("*")
        if path.is_file()
    }


def test_the_wheel_serves_the_clients_example_outside_the_checkout(programs, tmp_path):
    log = tmp_path / "log.sqlite"
    assert installs.serve_the_example(programs, tmp_path, log) == {"pepper", "ginny-o"}


def test_the_wheels_demo_works_outside_the_checkout(programs, tmp_path):
    installs.check_demo(programs, tmp_path)


def test_a_stale_compiled_module_never_hides_an_edit_to_its_source(programs, tmp_path):
    [package] = programs.parent.glob("lib/*/site-packages/tablewright")
    shutil.copytree(package, tmp_path / "tablewright")

    def python(*arguments):
        return installs.run(programs / "python", *arguments, cwd=tmp_path).stdout.strip()

    show = "from tablewright.engine import players as it; print(it.MAX_NAME_LENGTH, it.__file__)"
    assert re.fullmatch(rf"64 {re.escape(str(tmp_path))}/.*\.so", python("-c", show))
    assert "compiled with mypyc" in python("-m", "tablewright", "--version")

    [built] = tmp_path.glob("tablewright/engine/players.*.so")
    shutil.copy(built, tmp_path / "tablewright" / built.name.replace("players", "wording"))
    left_over = "from tablewright import wording; print(wording.__file__)"
    assert python("-c", left_over) == str(tmp_path / "tablewright/wording.py")

    source = tmp_path / "tablewright/engine/players.py"
    source.write_text(source.read_text().replace("= 64", "= 65"))
    assert python("-c", show) == f"65 {source}"
    assert "plain Python" in python("-m", "tablewright", "--version")


class TestPluginPackage(PluginPackageTests):
    """They are run from here to share the wheel."""
