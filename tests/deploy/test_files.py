"""The deployment files, each before its own tools."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import grpc
import pytest
import yaml
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from tablewright.server.serve_command import serve
from tests.certificates import make_certificates
from tests.deploy.dockerfile import image_environment, last_stage
from tests.deploy.stack import COMPOSE, REPLICAS, compose_config, copy_with_secrets
from tests.deploy.tables import play_game
from tests.failures.bots import wait_until
from tests.http_port.connect import Caller
from tests.postgres import Postgres, give_to_postgres
from tests.programs import ROOT, require
from tests.servers import TABLEWRIGHT, Server, clean_environment, free_ports

KUBERNETES = ROOT / "service/deploy/kubernetes"
PAGE = (ROOT / "docs/deploying.md").read_text()
DEFAULTS = {option.envvar: option.default for option in serve.params}


def output_of(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, **options)


def stopping_time(environment):
    """The seconds that a server may need after SIGTERM."""
    settings = DEFAULTS | environment
    return int(settings["TABLEWRIGHT_DRAIN_DELAY"]) + int(settings["TABLEWRIGHT_GRACE"]) + 5


def steps_under(heading):
    return re.search(rf"\n## {heading}\n.*?```sh\n(.*?)```", PAGE, re.DOTALL)[1]


def test_buildkit_finds_nothing_in_the_dockerfile_and_would_find_a_fault(tmp_path):
    check = tmp_path / "dockerfile-check"
    subprocess.run(
        # It runs for a moment, so it is not worth optimizing.
        [require("go"), "build", "-gcflags=all=-N -l -dwarf=false", "-ldflags=-s -w", "-o", check],
        cwd=Path(__file__).parent / "dockerfile-check",
        env=clean_environment(CGO_ENABLED=0),
        check=True,
    )
    ours = output_of(check, ROOT / "Dockerfile")
    assert (ours.returncode, ours.stdout) == (0, "")

    faulty = tmp_path / "Dockerfile"
    faulty.write_text((ROOT / "Dockerfile").read_text().replace(":$PATH", ":$PAHT"))
    assert "UndefinedVar" in output_of(check, faulty).stdout


@pytest.mark.parametrize("added", ["", "tls", "http", "tls http"])
def test_compose_accepts_its_files_without_a_warning(added):
    read = compose_config(COMPOSE, *[f"compose.{name}.yaml" for name in added.split()])
    assert (read.returncode, read.stderr) == (0, "")
    services = json.loads(read.stdout)["services"]
    assert all(service["read_only"] for service in services.values())
    assert all(service["logging"]["options"]["max-size"] for service in services.values())
    published = [port for service in services.values() for port in service.get("ports", [])]
    assert [port.get("host_ip") for port in published] == [None if "tls" in added else "127.0.0.1"]
    for replica in map(services.get, REPLICAS):
        assert Path(replica["build"]["context"]) == ROOT.resolve()
        assert int(replica["stop_grace_period"][:-1]) >= stopping_time(replica["environment"])
        assert ("TABLEWRIGHT_HTTP_PORT" in replica["environment"]) == ("http" in added)


def test_the_proxy_has_the_streams_and_the_memory_for_all_that_the_replicas_admit():
    services = json.loads(compose_config(COMPOSE).stdout)["services"]
    admitted = sum(
        int(settings["TABLEWRIGHT_WORKERS"]) * int(settings[f"TABLEWRIGHT_MAX_{limit}"])
        for settings in [DEFAULTS | services[name]["environment"] for name in REPLICAS]
        for limit in ("CALLS", "STREAMS")
    )
    proxy = services["proxy"]
    assert (
        int(proxy["environment"]["TRAEFIK_ENTRYPOINTS_GRPC_HTTP2_MAXCONCURRENTSTREAMS"]) > admitted
    )
    kib_for_each = int(re.search(r"(\d+) KiB with a TLS connection", PAGE)[1])
    assert int(proxy["mem_limit"]) > admitted * kib_for_each * 1024


def test_the_steps_for_one_container_leave_it_time_to_stop():
    seconds = re.search(r"--stop-timeout (\d+)", steps_under("One container"))[1]
    assert int(seconds) >= stopping_time(image_environment())


def test_make_secrets_makes_all_that_compose_needs_and_never_overwrites(tmp_path):
    folder = copy_with_secrets(tmp_path / "compose")
    wanted = json.loads(compose_config(folder).stdout)["secrets"]
    made = {name: Path(secret["file"]).read_text() for name, secret in wanted.items()}
    assert f":{made['postgres-password'].strip()}@postgres/" in made["log-url"]
    assert (folder / "secrets").stat().st_mode & 0o777 == 0o700

    assert output_of(folder / "make-secrets", *TABLEWRIGHT).returncode == 1
    assert {name: Path(secret["file"]).read_text() for name, secret in wanted.items()} == made


def test_the_manifests_fit_the_kubernetes_schemas_and_a_misspelt_field_would_not(tmp_path):
    validate = [Path(sys.executable).with_name("kubernetes-validate"), "--strict"]
    ours = output_of(*validate, *KUBERNETES.rglob("*.yaml"))
    assert (ours.returncode, ours.stdout.count(" passed ")) == (0, 5), ours.stdout

    faulty = tmp_path / "deployment.yaml"
    faulty.write_text((KUBERNETES / faulty.name).read_text().replace("livenessP", "livelinessP"))
    assert "livelinessProbe" in output_of(*validate, faulty).stdout


@pytest.fixture
def secrets(tmp_path):
    """The folder that the steps for Kubernetes give to kubectl, for a PostgreSQL with TLS."""
    checkout = tmp_path / "checkout"
    checkout.mkdir()
    with Postgres() as postgres:
        files = make_certificates(postgres.folder)
        files.server_key.chmod(0o600)
        give_to_postgres(files.server_key)
        postgres.execute(f"ALTER SYSTEM SET ssl_cert_file = '{files.server_cert}'")
        postgres.execute(f"ALTER SYSTEM SET ssl_key_file = '{files.server_key}'")
        postgres.execute("ALTER SYSTEM SET ssl = on")
        postgres.restart()
        shutil.copy(files.ca, checkout / "ca.pem")

        stand_ins = f"""
            tablewright() {{ {shlex.join(TABLEWRIGHT)} "$@"; }}
            kubectl() {{ echo "$@"; }}
        """
        steps = re.sub(r"postgresql://[^?]*", postgres.new_database(), steps_under("Kubernetes"))
        done = output_of(
            "sh", "-ec", stand_ins + steps, cwd=checkout, env=clean_environment(HOME=tmp_path)
        )
        assert done.returncode == 0, done.stderr
        assert [path.name for path in checkout.iterdir()] == ["ca.pem"]
        yield Path(re.search(r"--from-file (.*)", done.stdout)[1])


def manifest(name):
    return yaml.safe_load((KUBERNETES / name).read_text())


def test_a_pod_serves_http_only_once_that_folder_is_applied():
    template = manifest("deployment.yaml")["spec"]["template"]
    [container] = template["spec"]["containers"]
    always_set = {*image_environment(), *(each["name"] for each in container["env"])}
    assert "TABLEWRIGHT_HTTP_PORT" not in always_set

    settings, service = manifest("http/settings.yaml"), manifest("http/service.yaml")["spec"]
    reference = {"name": settings["metadata"]["name"], "optional": True}
    assert container["envFrom"] == [{"configMapRef": reference}]
    assert service["selector"] == template["metadata"]["labels"]
    [port] = service["ports"]
    assert port["targetPort"] == int(settings["data"]["TABLEWRIGHT_HTTP_PORT"])


def test_a_server_with_the_pods_settings_answers_the_pods_probes(secrets, tmp_path):
    pod = manifest("deployment.yaml")["spec"]["template"]["spec"]
    [container] = pod["containers"]
    assert pod["securityContext"]["runAsUser"] == int(last_stage("USER").split(":")[0])
    [mount] = [each["mountPath"] for each in container["volumeMounts"] if each["name"] == "secrets"]
    url_file = secrets / "log-url"
    url_file.write_text(url_file.read_text().replace(mount, str(secrets)))
    settings = image_environment() | {
        each["name"]: each["value"].replace(mount, str(secrets)) for each in container["env"]
    }
    assert pod["terminationGracePeriodSeconds"] >= stopping_time(settings)
    probes = {
        kind: container[f"{kind}Probe"]["grpc"] for kind in ("startup", "readiness", "liveness")
    }
    assert {probe["port"] for probe in probes.values()} == {
        int(settings["TABLEWRIGHT_HEALTH_PORT"])
    }

    health_port, metrics_port = free_ports(2)
    settings |= manifest("http/settings.yaml")["data"] | {
        "TABLEWRIGHT_HTTP_PORT": 0,
        "TABLEWRIGHT_HOST": "127.0.0.1",
        "TABLEWRIGHT_HEALTH_PORT": health_port,
        "TABLEWRIGHT_METRICS_PORT": metrics_port,
    }
    with (
        Server(tmp_path / "data", env=settings) as server,
        grpc.insecure_channel(f"127.0.0.1:{health_port}") as channel,
    ):

        def passing():
            requests = {
                kind: HealthCheckRequest(service=probe.get("service"))
                for kind, probe in probes.items()
            }
            check = HealthStub(channel).Check
            return {
                kind
                for kind in probes
                if check(requests[kind]).status == HealthCheckResponse.SERVING
            }

        assert passing() == {"startup", "readiness", "liveness"}
        play_game(server.channel, (secrets / "api-keys").read_text().strip(), "pepper")
        server.process.terminate()
        wait_until(lambda: passing() == {"startup", "liveness"}, "the draining pod is not ready")
        assert Caller(server).post("ListRulesets", b"{}").status == 200
        server.kill()
