"""What the port shares with gRPC's: TLS, limits, log lines, metrics, workers and stopping."""

import select
import sqlite3
import ssl
import subprocess
from collections import Counter
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPException

import pytest

from tablewright.v1 import referee_pb2 as pb
from tests.certificates import make_certificates
from tests.http_port.connect import Caller, path_of, refused, reply_on
from tests.programs import require
from tests.server.calls import Table, eventually, log_lines, refusal
from tests.server.processes import frozen, needs_proc, workers_of
from tests.server.test_serving import failed_start
from tests.servers import Server, free_ports, metrics

LIST = pb.ListRulesetsRequest()
CALLS, STREAMS = "tablewright_calls_in_flight", "tablewright_open_streams"


@contextmanager
def measured_server(folder, *arguments):
    [port] = free_ports(1)
    with Server(folder, "--http-port", 0, "--metrics-port", port, *arguments) as server:
        server.metrics = lambda: metrics(port)
        yield server
    assert all(line.startswith("{") for line in server.stderr().splitlines())


@contextmanager
def locked_log(server):
    """Moves wait, and so stay in flight."""
    with closing(sqlite3.connect(server.log, isolation_level=None)) as blocker:
        blocker.execute("BEGIN IMMEDIATE")
        yield


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    with measured_server(folder, "--max-calls", 2, "--max-streams", 2) as server:
        yield server


@pytest.mark.parametrize("mutual", [False, True])
def test_tls_guards_the_port_and_mutual_tls_needs_the_right_certificate(tmp_path, mutual):
    files, strangers = make_certificates(tmp_path / "tls"), make_certificates(tmp_path / "other")
    tls = ["--tls-cert", files.server_cert, "--tls-key", files.server_key]

    def is_served(holder=None):
        context = ssl.create_default_context(cafile=files.ca)
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        if holder:
            context.load_cert_chain(holder.client_cert, holder.client_key)
        try:
            return bool(Caller(server, tls=context).ListRulesets(LIST).rulesets)
        except OSError:
            return False

    with measured_server(tmp_path, *tls, *["--tls-client-ca", files.ca] * mutual) as server:
        assert server.url.startswith("https://")
        assert [is_served(files), is_served(), is_served(strangers)] == [True, *[not mutual] * 2]
        with pytest.raises((OSError, HTTPException)):
            Caller(server).ListRulesets(LIST)
        options = ["--cacert", files.ca, "--cert", files.client_cert, "--key", files.client_key]
        options += ["--json", "{}", "-H", f"origin: {server.url}", "--noproxy", "*"]
        url = server.url + path_of("ListRulesets")
        assert b"ginny-o" in subprocess.check_output([require("curl"), "-qsS", *options, url])
        # A caller that never begins its handshake must not hold up the stop.
        with Caller(server).begin(b""):
            assert server.stop() == 0


def test_calls_on_both_ports_count_towards_one_max_calls(small):
    caller = Caller(small)
    moves = [Table(small).request("pass") for _ in range(2)]
    with locked_log(small):
        by_http, by_grpc = caller.begin(caller.written(moves[0])), small.stub.Apply.future(moves[1])
        eventually(lambda: small.metrics()[CALLS] == 2)
        assert refused(caller.ListRulesets, LIST) == "resource_exhausted OVERLOADED"
        assert refusal(small.stub.ListRulesets, LIST) == "RESOURCE_EXHAUSTED OVERLOADED"
        assert caller.send("GET", "/").status == 200
    assert (reply_on(by_http).status, by_grpc.result().update.position) == (200, 1)
    assert caller.ListRulesets(LIST).rulesets


def test_streams_share_one_max_streams_and_a_watcher_that_hangs_up_frees_its_place(small):
    table, caller = Table(small), Caller(small)
    by_http, by_grpc = table.watch(stub=caller, from_position=1), table.watch()
    next(by_grpc)
    assert refused(table.watch, stub=caller) == "resource_exhausted OVERLOADED"
    assert refusal(table.watch) == "RESOURCE_EXHAUSTED OVERLOADED"
    by_http.close()
    eventually(lambda: small.metrics()[STREAMS] == 1)
    with closing(table.watch(stub=caller)) as again:
        assert next(again).update.position == 0
    by_grpc.cancel()
    eventually(lambda: small.metrics()[STREAMS] == 0)
    cancelled = 'tablewright_call_seconds_count{method="WatchGame",reason="CANCELLED"}'
    eventually(lambda: small.metrics().get(cancelled) == 3)


def test_a_caller_that_hangs_up_in_its_body_or_before_its_reply_frees_its_place(small):
    table, caller = Table(small), Caller(small)
    move = table.request("pass")
    with locked_log(small), ExitStack() as stack:
        for data in (caller.written(move), caller.written(move)[:-5]):
            stack.enter_context(caller.begin(data))
        eventually(lambda: small.metrics()[CALLS] >= 1)
    eventually(lambda: small.metrics()[CALLS] == 0)
    assert caller.Apply(move).update.position == 1


def test_a_call_has_the_log_line_and_the_metrics_that_it_has_over_grpc(small):
    table, trace_id = Table(small), "4b" * 16
    traced = {"traceparent": f"00-{trace_id}-{'01' * 8}-01"}
    ended = Table(small)
    ended.do("resign")
    requests = {
        "Apply": table.request("play AS"),
        "GetView": pb.GetViewRequest(state=table.state, token=table.mover),
        "GetRecord": pb.GetRecordRequest(game_id=ended.id, token=ended.tokens.host),
    }
    for name, request in requests.items():
        call = getattr(small.stub, name)
        if name == "GetRecord":
            list(call(request, metadata=traced.items()))
        else:
            call.future(request, metadata=traced.items()).code()
        for codec in ("json", "proto"):
            caller = Caller(small, codec)
            reply_on(caller.begin(caller.written(request, traced)))

    def traced_lines():
        lines = [line for line in log_lines(small) if line.get("trace_id") == trace_id]
        return lines if len(lines) == 9 else None

    timeless = {"duration_us": 0, "timestamp": 0}
    alike = Counter(tuple((line | timeless).items()) for line in eventually(traced_lines))
    assert list(alike.values()) == [3, 3, 3]
    assert [(line["method"], line["game"], line["reason"]) for line in map(dict, alike)] == [
        ("Apply", table.id, "WRONG_PHASE"),
        ("GetView", table.id, "OK"),
        ("GetRecord", ended.id, "OK"),
    ]
    series = small.metrics()
    assert series['tablewright_call_seconds_count{method="Apply",reason="WRONG_PHASE"}'] == 3
    assert series['tablewright_call_seconds_count{method="GetRecord",reason="OK"}'] == 3


def test_nothing_that_a_caller_writes_reaches_a_log_line_or_a_label(small):
    caller, secret = Caller(small), "hush-hush"
    for verb, path, body, headers in [
        ("POST", path_of(secret), b"{}", {}),
        ("GET", f"/{secret}?token={secret}", None, {}),
        ("POST", path_of("Apply"), f'{{"{secret}": 1}}', {}),
        ("POST", path_of("GetGame"), f'{{"gameId": "{secret}", "token": "{secret}"}}', {}),
        ("POST", path_of("Apply"), b"{}", {"origin": f"https://{secret}.example"}),
        ("POST", path_of("SuggestAction"), b"{}", {"authorization": secret, "traceparent": secret}),
    ]:
        caller.send(verb, path, body, {"content-type": "application/json"} | headers)
    eventually(lambda: any(line.get("method") == "SuggestAction" for line in log_lines(small)))
    assert secret not in small.stderr() + "".join(small.metrics())


def test_a_port_in_use_stops_the_start(small, tmp_path):
    host, port = Caller(small).address
    line = failed_start(tmp_path / "new", "--http-port", port, "--workers", 2)
    assert f"{host}:{port}: it is in use" in line
    assert not (tmp_path / "new").exists()


def test_what_is_no_origin_stops_the_start(tmp_path):
    assert "'*' is no origin" in failed_start(tmp_path, "--http-port", 0, "--allow-origin", "*")


def test_while_it_drains_health_fails_and_calls_are_served(tmp_path):
    with measured_server(tmp_path, "--drain-delay", 300) as server:
        caller = Caller(server)
        assert caller.send("GET", "/health").status == 200
        server.process.terminate()
        eventually(lambda: caller.send("GET", "/health").status == 503)
        assert Table(caller).do("pass").position == 1
        server.kill()


def test_a_stop_ends_watches_lets_calls_finish_and_waits_for_no_idle_connection(tmp_path):
    with measured_server(tmp_path, "--grace", 3000) as server, ExitStack() as stack:
        caller = Caller(server)
        table = Table(caller)
        watch, move = table.watch(from_position=1), caller.written(Table(caller).request("pass"))
        for data in (b"", b"POST /tablew", caller.written(LIST)):
            stack.enter_context(caller.begin(data))
        with locked_log(server):
            waiting = caller.begin(move)
            eventually(lambda: server.metrics()[CALLS] == 1)
            server.process.terminate()
            assert refused(lambda: watch) == "unavailable SHUTTING_DOWN"
        assert reply_on(waiting).status == 200
        assert server.process.wait(timeout=60) == 0


def test_a_call_that_outlasts_the_grace_is_cut_off_and_the_exit_code_says_so(tmp_path):
    with measured_server(tmp_path, "--grace", 0) as server:
        caller = Caller(server)
        move = caller.written(Table(caller).request("pass"))
        with locked_log(server), caller.begin(move):
            eventually(lambda: server.metrics()[CALLS] == 1)
            server.process.terminate()
            eventually(lambda: "calls cut off" in server.stderr())
        assert server.process.wait(timeout=60) == 1


@needs_proc
def test_each_of_two_workers_serves_the_port_and_watches_the_others_moves(tmp_path):
    with Server(tmp_path, "--http-port", 0, "--workers", 2) as server, ExitStack() as stack:
        table = Table(Caller(server))
        # The kernel shares out connections by chance, so 24 miss a worker once in millions.
        watches = [stack.enter_context(closing(table.watch(from_position=1))) for _ in range(24)]
        table.do("pass")
        assert [next(watch).update.position for watch in watches] == [1] * 24
        caller = Caller(server)
        for worker in workers_of(server):
            with frozen(worker):
                wires = [stack.enter_context(caller.begin(caller.written(LIST))) for _ in range(24)]
                assert select.select(wires, [], [], 60)[0]
        server.process.terminate()
        assert {refused(list, watch) for watch in watches} == {"unavailable SHUTTING_DOWN"}
        assert server.process.wait(timeout=60) == 0
