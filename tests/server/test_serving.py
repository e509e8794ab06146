"""Starting, settings, access, reflection, log lines and metrics."""

import re
import subprocess

import grpc
import pytest
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionRequest, ServerReflectionResponse

from tablewright.server.ports import StartError
from tablewright.server.serve_command import _settings, serve
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.referee_pb2_grpc import RefereeServiceStub
from tests.certificates import make_certificates
from tests.programs import ROOT, require
from tests.server.calls import Table, eventually, log_lines, refusal
from tests.servers import Server, free_ports, metrics, run_command

KEYS = ["first-api-key-0123456789", "second-api-key-0123456789"]
LIST = pb.ListRulesetsRequest()


def failed_start(tmp_path, *arguments, **options):
    result = run_command("serve", "--data", tmp_path, "--port", 0, *arguments, **options)
    assert result.returncode != 0
    assert "Traceback" not in result.stderr
    return result.stderr.splitlines()[-1]


def test_a_first_start_makes_private_files_and_says_where(tmp_path):
    with Server(tmp_path / "new") as server:
        assert server.address.startswith("127.0.0.1:")
        assert server.process.stdout.readline() == f"Log: {server.log}\n"
        assert {path.stat().st_mode & 0o077 for path in [server.data, *server.data.iterdir()]} == {
            0
        }


@pytest.mark.parametrize(("holder", "newcomer"), [(1, 1), (2, 2)])
def test_a_port_held_by_another_tablewright_stops_the_start(tmp_path, holder, newcomer):
    with Server(tmp_path / "one", "--workers", holder) as first:
        line = failed_start(tmp_path / "two", "--port", first.port, "--workers", newcomer)
    assert f"{first.address}: it is in use" in line
    assert not (tmp_path / "two").exists()


@pytest.mark.parametrize(
    ("arguments", "env", "cause"),
    [
        ([], {"TABLEWRIGHT_MAX_CALLS": "lots"}, "TABLEWRIGHT_MAX_CALLS"),
        (["--grace", "nan"], {}, "--grace"),
        (["--host", "0.0.0.0"], {}, "beyond loopback"),
        (["--api-key", "short"], {}, "16 or more"),
        (["--tls-cert", __file__], {}, "both --tls-cert and --tls-key"),
        (["--tls-cert", __file__, "--tls-key", __file__], {}, "not a PEM certificate"),
        (["--keys-file", __file__], {}, "not a Tablewright key file"),
        (["--log", __file__], {}, "not a Tablewright log"),
        (["--log", "postgresql://127.0.0.1/unused"], {}, "needs the same keys"),
        (["--log", "postgresql://127.0.0.1/unused", "--make-api-key"], {}, "same API key"),
        (["--log", "mysql://user:secret@127.0.0.1/unused"], {}, "PostgreSQL"),
    ],
)
def test_a_bad_setting_stops_the_start_with_its_cause(tmp_path, arguments, env, cause):
    assert cause in failed_start(tmp_path, *arguments, env=env, cwd=tmp_path)


def test_lost_keys_are_not_replaced_while_games_run(tmp_path):
    with Server(tmp_path) as server:
        Table(server)
    (tmp_path / "keys.json").unlink()
    assert "running games" in failed_start(tmp_path)
    assert not (tmp_path / "keys.json").exists()


def test_api_keys_guard_every_call_but_health_and_scope_request_ids(tmp_path):
    (tmp_path / "keys.txt").write_text("\ufeff# one on each line\r\n" + "\r\n".join(KEYS))
    with Server(tmp_path, env={"TABLEWRIGHT_API_KEY_FILE": tmp_path / "keys.txt"}) as server:
        for method in pb.DESCRIPTOR.services_by_name["RefereeService"].methods:
            request = getattr(pb, method.input_type.name)()
            for headers in ([], [("authorization", "Bearer " + KEYS[0][:-1])]):
                sent = iter([request]) if method.client_streaming else request
                call = getattr(server.stub, method.name)
                assert refusal(call, sent, metadata=headers) == "UNAUTHENTICATED BAD_API_KEY"
        request = pb.CreateGameRequest(ruleset="pepper", request_id="r" * 22)
        ids = [
            server.stub.CreateGame(request, metadata=[("authorization", f"Bearer {key}")]).game_id
            for key in [*KEYS, KEYS[0]]
        ]
        assert ids[0] == ids[2] != ids[1]
        assert run_command("health", "--port", server.port).stdout == "SERVING\n"
    assert KEYS[0][:-1] not in server.stderr()
    assert run_command("health", "--port", server.port).returncode == 1


def test_mutual_tls_needs_a_certificate_and_a_probe_does_not(tmp_path):
    files, [probe_port] = make_certificates(tmp_path / "tls"), free_ports(1)
    tls = [
        "--tls-cert",
        files.server_cert,
        "--tls-key",
        files.server_key,
        "--tls-client-ca",
        files.ca,
    ]

    def status(*pems):
        credentials = grpc.ssl_channel_credentials(*[pem.read_bytes() for pem in pems])
        with grpc.secure_channel(server.address, credentials) as channel:
            return RefereeServiceStub(channel).ListRulesets.future(LIST, timeout=30).code()

    with Server(tmp_path, *tls, "--health-port", probe_port) as server:
        assert status(files.ca, files.client_key, files.client_cert) is grpc.StatusCode.OK
        assert status(files.ca) is grpc.StatusCode.UNAVAILABLE
        assert server.stub.ListRulesets.future(LIST).code() is grpc.StatusCode.UNAVAILABLE
        assert run_command("health", "--health-port", probe_port).returncode == 0
        with grpc.insecure_channel(f"127.0.0.1:{probe_port}") as plain:
            assert (
                RefereeServiceStub(plain).ListRulesets.future(LIST).code()
                is grpc.StatusCode.UNIMPLEMENTED
            )


def test_grpcurl_needs_no_proto_files(server):
    listed = subprocess.check_output(
        [require("grpcurl"), "-plaintext", server.address, "list"], text=True
    )
    assert {"tablewright.v1.RefereeService", "grpc.health.v1.Health"} <= set(listed.split())


def test_grpcurl_can_describe_every_service_that_is_listed(server):
    described = subprocess.check_output(
        [require("grpcurl"), "-plaintext", server.address, "describe"], text=True
    )
    assert "grpc.reflection.v1.ServerReflection is a service" in described
    assert "grpc.reflection.v1alpha.ServerReflection is a service" in described


@pytest.mark.parametrize("version", ["v1", "v1alpha"])
def test_buf_curl_makes_a_call_through_either_reflection(server, version):
    options = f"--protocol grpc --http2-prior-knowledge --reflect-protocol grpc-{version}"
    url = f"http://{server.address}/tablewright.v1.RefereeService/ListRulesets"
    assert b"ginny-o" in subprocess.check_output([require("buf"), "curl", *options.split(), url])


@pytest.mark.parametrize("version", ["v1", "v1alpha"])
def test_reflection_answers_under_either_name(server, version):
    ask = server.channel.stream_stream(
        f"/grpc.reflection.{version}.ServerReflection/ServerReflectionInfo",
        ServerReflectionRequest.SerializeToString,
        ServerReflectionResponse.FromString,
    )
    [reply] = ask(iter([ServerReflectionRequest(list_services="")]), timeout=30)
    names = {service.name for service in reply.list_services_response.service}
    assert {"tablewright.v1.RefereeService", f"grpc.reflection.{version}.ServerReflection"} <= names


def test_a_call_is_logged_with_its_trace_id_and_counted(tmp_path):
    [port], trace_id = free_ports(1), "4b" * 16
    with Server(tmp_path, "--metrics-port", port) as server:
        table = Table(server)
        headers = [("traceparent", f"00-{trace_id}-{'01' * 8}-01")]
        refusal(server.stub.Apply, table.request("play AS"), metadata=headers)
        [line] = eventually(lambda: [each for each in log_lines(server) if each.get("trace_id")])
        series = metrics(port)
    assert (
        line | {"method": "Apply", "game": table.id, "reason": "WRONG_PHASE", "trace_id": trace_id}
        == line
    )
    assert series['tablewright_call_seconds_count{method="Apply",reason="WRONG_PHASE"}'] == 1
    assert series["tablewright_log_up"] == 1


def test_every_series_to_alert_on_is_there_before_the_first_call(tmp_path):
    advice = (ROOT / "service/deploy/compose/monitoring/alerts.yaml").read_text()
    reasons = set("|".join(re.findall('reason=~?"(.*?)"', advice)).split("|"))
    [port] = free_ports(1)
    assert {"LOG_LOST_ENTRIES", "INTERNAL_ERROR", "PLUGIN_FAULT", "OVERLOADED"} <= reasons
    with Server(tmp_path, "--metrics-port", port):
        series = metrics(port)
    assert set(re.findall(r"tablewright_\w+", advice)) <= {name.split("{")[0] for name in series}
    for method in pb.DESCRIPTOR.services_by_name["RefereeService"].methods:
        for reason in reasons:
            labels = f'method="{method.name}",reason="{reason}"'
            assert series[f"tablewright_call_seconds_count{{{labels}}}"] == 0


def test_several_workers_are_refused_where_they_could_not_share_a_port(tmp_path, monkeypatch):
    options = serve.make_context("serve", ["--workers", "2", "--data", str(tmp_path)]).params
    monkeypatch.setattr("sys.platform", "darwin")
    with pytest.raises(StartError, match="More than one worker needs Linux"):
        _settings(options, "none")
    assert _settings(options | {"workers": 0}, "none").workers == 1
