"""Starting from a git repository, with no compiler."""

import json
import re
import subprocess
import sys
import tarfile
import tomllib
from importlib import metadata

import pytest
from packaging.utils import canonicalize_name
from packaging.version import Version

from tablewright import __version__
from tablewright.server.serve_command import serve
from tests.http_port.connect import Caller
from tests.packaging import installs
from tests.packaging.installs import run
from tests.postgres import shared_postgres
from tests.programs import ROOT
from tests.server.calls import Table, eventually, log_lines
from tests.servers import Server, clean_environment, free_ports, metrics

VERSION_LINE = f"tablewright {__version__} (rules in plain Python)\n"
FLAGS = [option for option in serve.params if option.is_flag]
PRINT_SETTINGS = """
import json
from tablewright.server.serve_command import serve
print(json.dumps(serve.make_context("serve", []).params, default=str))
"""


def lowest_versions():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    return dict(re.match(r"([\w-]+)(?:\[\w+\])?>=([\d.]+)", each).groups() for each in declared)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The work tree as it stands, committed."""
    return installs.commit_all(installs.copy_project(tmp_path_factory.mktemp("repository")))


@pytest.fixture(scope="module")
def programs(repository, tmp_path_factory):
    """`pip install` of the git URL, with each dependency at the lowest version that we allow."""
    folder = tmp_path_factory.mktemp("lowest")
    programs = folder / "venv/bin"
    pins = [f"{name}=={version}\n" for name, version in lowest_versions().items()]
    (folder / "lowest.txt").write_text("".join(pins))
    run(sys.executable, "-m", "venv", "--without-pip", programs.parent, cwd=folder)
    run(
        *(sys.executable, "-m", "pip", "--python", programs / "python", "install", "--no-compile"),
        *("--constraint", "lowest.txt", f"git+{repository.as_uri()}"),
        cwd=folder,
        CC="no-such-compiler",
    )
    return programs


def test_with_no_compiler_the_rules_run_as_plain_python(programs, tmp_path):
    assert run(programs / "tablewright", "--version", cwd=tmp_path).stdout == VERSION_LINE


def test_each_dependency_is_installed_at_the_lowest_version_declared(programs, tmp_path):
    pip = [sys.executable, "-m", "pip", "--python", programs / "python"]
    listed = json.loads(run(*pip, "list", "--format=json", cwd=tmp_path).stdout)
    installed = {canonicalize_name(each["name"]): Version(each["version"]) for each in listed}
    for name, lowest in lowest_versions().items():
        assert installed[name] == Version(lowest)


def settings_from(variables, programs, folder):
    return json.loads(
        run(programs / "python", "-c", PRINT_SETTINGS, cwd=folder, **variables).stdout
    )


@pytest.mark.parametrize(
    ("word", "meaning"),
    [("false", False), ("0", False), ("No", False), ("", False), ("true", True), ("1", True)],
)
def test_a_flags_variable_means_what_it_says_at_the_lowest_versions(
    programs, tmp_path, word, meaning
):
    settings = settings_from({flag.envvar: word for flag in FLAGS}, programs, tmp_path)
    assert {settings[flag.name] for flag in FLAGS} == {meaning}


def test_other_variables_and_defaults_are_read_at_the_lowest_versions(programs, tmp_path):
    given = {"TABLEWRIGHT_API_KEY": "one two", "TABLEWRIGHT_GRACE": 0, "TABLEWRIGHT_LOG": "none"}
    expected = {"api_key": ["one", "two"], "grace": 0, "log": "none", "port": 50051, "keys": None}
    assert expected.items() <= settings_from(given, programs, tmp_path).items()


@pytest.mark.parametrize(("word", "cause"), [("false", "beyond loopback"), ("nope", "boolean")])
def test_only_a_yes_waives_the_api_key_at_the_lowest_versions(programs, tmp_path, word, cause):
    # A server that got past the check of its API keys would still stop, at its missing TLS key.
    arguments = ["serve", "--host", "0.0.0.0", "--log", "none", "--tls-cert", __file__]
    refused = subprocess.run(
        [programs / "tablewright", *arguments],
        env=clean_environment(TABLEWRIGHT_ALLOW_NO_API_KEY=word),
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert cause in refused.stderr


def test_a_move_is_served_logged_and_counted_at_the_lowest_versions(programs, tmp_path):
    [port] = free_ports(1)
    command = [programs / "tablewright"]
    with Server(tmp_path, "--metrics-port", port, command=command, cwd=tmp_path) as server:
        assert Table(server).do().position == 1
        applied = 'tablewright_call_seconds_count{method="Apply",reason="OK"}'
        eventually(lambda: metrics(port).get(applied))
        assert server.stop() == 0
    assert "Apply" in {line.get("method") for line in log_lines(server)}


def test_the_web_table_is_served_with_no_other_program_on_the_path(programs, tmp_path):
    options = {"command": [programs / "tablewright"], "cwd": tmp_path, "env": {"PATH": programs}}
    with Server(tmp_path, "--http-port", 0, **options) as server:
        installs.check_web_table(server.url)
        assert Table(Caller(server)).do().position == 1


def test_the_source_archive_holds_the_web_table(tmp_path):
    source = installs.copy_project(tmp_path / "source")
    build = "import sys, setuptools.build_meta as it; it.build_sdist(sys.argv[1])"
    run(sys.executable, "-c", build, tmp_path, cwd=source, TABLEWRIGHT_PURE=1)
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as archive:
        held = {name.partition("/")[2] for name in archive.getnames()}
    assert {f"{installs.WEB}/{path}" for path in installs.web_files()} <= held


def test_every_command_loads_at_the_lowest_versions(programs, tmp_path):
    listed = run(programs / "tablewright", "--help", cwd=tmp_path).stdout
    assert {"serve", "audit", "replay", "move-log"} <= set(listed.split())


def test_the_clients_example_works_on_postgres_at_the_lowest_versions(programs, tmp_path):
    log = shared_postgres().new_database()
    assert installs.serve_the_example(programs, tmp_path, log) == {"pepper", "ginny-o"}


def test_the_demo_works_at_the_lowest_versions(programs, tmp_path):
    installs.check_demo(programs, tmp_path)


def test_the_built_in_games_are_registered_and_the_example_is_not_installed(programs):
    [site] = programs.parent.glob("lib/*/site-packages")
    [ours] = metadata.distributions(name="tablewright", path=[str(site)])
    assert ours.entry_points.select(group="tablewright.games").names == {"pepper", "ginny-o"}
    assert [file for file in ours.files if "hearts" in str(file) or "examples" in file.parts] == []
