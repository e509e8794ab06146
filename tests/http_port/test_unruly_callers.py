"""Callers that send too much, send too slowly, never read, or vanish."""

import resource
import select
import socket
import struct
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pytest

from tablewright.v1 import referee_pb2 as pb
from tests.http_port.connect import Caller, reply_on
from tests.plugins.installing import install, python_path
from tests.server.calls import Table, eventually, log_lines
from tests.server.processes import needs_proc
from tests.server.test_limits import peak_memory
from tests.servers import Server

pytestmark = needs_proc

MIB = 2**20
LISTED = "https://club.example"
TOO_LONG = "429 resource_exhausted LIMIT_EXCEEDED"
LONG_HEADERS = "431 resource_exhausted LIMIT_EXCEEDED"
CHUNKED = {"transfer-encoding": "chunked"}
GET = b"GET /health HTTP/1.1\r\nhost: localhost\r\n"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    # One test opens more connections than many systems allow by default.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2048), hard))
    folder = tmp_path_factory.mktemp("unruly")
    games = python_path(install(folder / "games", {"pebbles": "tests.server.brittle:Brittle"}))
    arguments = ["--http-port", 0, "--allow-origin", LISTED]
    with Server(folder, *arguments, env={"PYTHONPATH": games}) as running:
        yield running
    assert [line for line in running.stderr().splitlines() if not line.startswith("{")] == []
    assert {line["level"] for line in log_lines(running)} == {"info"}


@pytest.fixture
def caller(server):
    """Afterwards the server still serves, and has grown by less than a test has sent it."""
    before = peak_memory(server)
    yield Caller(server)
    assert Table(Caller(server)).do("pass").position == 1
    assert peak_memory(server) - before < 24 * 1024


@pytest.fixture(scope="module", autouse=True)
def slow_callers(server):
    """They all start first, so that the server's patience runs out while the other tests run."""
    caller = Caller(server)
    move = caller.written(Table(server).request("pass"))
    with ThreadPoolExecutor(3) as threads:
        yield {
            "silent": caller.begin(b""),
            "stops in its headers": caller.begin(move[:60]),
            "stops in its body": caller.begin(move[:-5]),
            "drips headers": threads.submit(drip, caller.begin(GET + b"x: "), b"x"),
            "drips a body": threads.submit(
                drip, caller.begin(caller.head("Apply", CHUNKED)), chunk(b" ")
            ),
            "never reads": unread_watch(server),
        }


def chunk(data):
    return b"%x\r\n%s\r\n" % (len(data), data)


def drip(wire, drop):
    for _ in range(240):
        if select.select([wire], [], [], 0.25)[0]:
            break
        wire.sendall(drop)
    return reply_on(wire)


def unread_watch(server):
    """A watch of 10 MB, which is more than the kernel holds for a connection."""
    table, caller = (
        Table(server, "pebbles", table_rules={"filler": "59000"}),
        Caller(server, "proto"),
    )
    for action in ["pause", "resume"] * 20:
        table.do(action, token=table.tokens.host)
    watch = pb.WatchGameRequest(
        game_id=table.id, token=table.tokens.host, include={"seats": [0, 1]}
    )
    return table.id, caller.begin(caller.written(watch), window=1024)


def pour(wire, piece):
    """Send 48 MiB, whatever the server says meanwhile."""
    block = piece * (MIB // len(piece))
    with suppress(ConnectionError):
        for _ in range(48):
            wire.sendall(block)
    return wire


def test_a_body_may_have_two_mebibytes_and_no_more(caller):
    for length, status in [(2 * MIB, 200), (2 * MIB + 1, 429)]:
        body = b"{}".ljust(length)
        assert caller.post("ListRulesets", body).status == status
        assert caller.post("ListRulesets", iter([body])).status == status


@pytest.mark.parametrize("expect", [{}, {"expect": "100-continue"}])
def test_a_body_that_is_declared_too_long_is_refused_before_it_is_sent(caller, expect):
    with caller.begin(caller.head("Apply", {"content-length": 2**40} | expect)) as wire:
        assert wire.recv(12, socket.MSG_PEEK) == b"HTTP/1.1 429"
        assert reply_on(wire).summary() == TOO_LONG


@pytest.mark.parametrize(
    ("name", "headers", "piece", "status"),
    [
        ("Apply", {"content-length": 2**40}, b" ", 429),
        ("Apply", CHUNKED, chunk(b" " * 8000), 429),
        ("WatchGame", CHUNKED, chunk(b"\0" * 8000), 200),
    ],
    ids=["declared", "chunked", "stream"],
)
def test_a_huge_body_is_refused_and_not_kept(caller, name, headers, piece, status):
    reply = reply_on(pour(caller.begin(caller.head(name, headers)), piece))
    assert reply.summary() == f"{status} resource_exhausted LIMIT_EXCEEDED"


def test_a_length_may_have_any_number_of_leading_zeros(caller):
    head = caller.head("ListRulesets", {"content-length": "2".zfill(5000)})
    assert reply_on(caller.begin(head + b"{}")).status == 200


@pytest.mark.parametrize(
    ("start", "piece"),
    [(b"GET /", b"a"), (GET + b"x: ", b"a"), (GET, b"x: y\r\n"), (b"", b"\r\n")],
    ids=["path", "one header", "many headers", "blank lines"],
)
def test_endless_headers_are_refused_and_not_kept(caller, start, piece):
    assert reply_on(pour(caller.begin(start), piece)).summary() == LONG_HEADERS


@pytest.mark.parametrize(
    ("start", "piece"),
    [(b"0\r\nx: ", b"a"), (b"0\r\n", b"x: y\r\n"), (b"1;x=", b"a")],
    ids=["one trailer", "many trailers", "a chunk's extension"],
)
def test_endless_headers_inside_a_chunked_body_are_refused_too(caller, start, piece):
    wire = caller.begin(caller.head("ListRulesets", CHUNKED) + chunk(b"{}") + start)
    assert reply_on(pour(wire, piece)).summary() == LONG_HEADERS


def test_a_trailer_is_not_taken_for_a_header(caller):
    head = caller.head("ListRulesets", CHUNKED | {"host": "other.example"})
    reply = reply_on(caller.begin(head + chunk(b"{}") + b"0\r\nhost: localhost\r\n\r\n"))
    assert reply.status == 403


def test_a_browsers_cookies_fit(caller):
    assert caller.post("ListRulesets", b"{}", {"cookie": "c" * 8000}).status == 200


def test_requests_that_are_sent_without_waiting_for_replies_are_not_kept(caller):
    with pour(caller.begin(b""), GET + b"\r\n"):
        pass


def test_refused_requests_are_not_kept(caller):
    for _ in range(40):
        assert caller.post("Apply", b" " * MIB + b"]").status == 400


def test_a_caller_that_vanishes_is_no_fault_of_the_servers(server, caller):
    table = Table(server)
    table.do("resign")
    game = {"game_id": table.id, "token": table.tokens.host}
    calls = [pb.WatchGameRequest(**game), pb.GetRecordRequest(**game), pb.GetGameRequest(**game)]
    for data in [*map(caller.written, calls), GET + b"\r\n", b"garbled"]:
        for wire in [caller.begin(data) for _ in range(60)]:
            wire.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            wire.close()
    last = Table(server).id
    eventually(lambda: last in server.stderr())
    assert '"fault"' not in server.stderr()
    assert "Traceback" not in server.stderr()


def test_a_caller_that_never_finishes_is_told_so(slow_callers):
    replies = [reply_on(slow_callers[f"stops in its {part}"]) for part in ("headers", "body")]
    replies += [slow_callers[f"drips {part}"].result() for part in ("headers", "a body")]
    assert {reply.summary() for reply in replies} == {"408 deadline_exceeded DEADLINE_PASSED"}
    assert {reply.headers["access-control-allow-origin"] for reply in replies} == {"*"}


def test_a_caller_that_says_nothing_or_never_reads_is_dropped(server, slow_callers):
    with slow_callers["silent"] as silent, suppress(ConnectionResetError):
        assert silent.recv(1) == b""
    game_id, unread = slow_callers["never reads"]
    with unread:
        eventually(lambda: f'"game":"{game_id}","reason":"CANCELLED"' in server.stderr(), 60)


def test_a_crowd_that_never_finishes_loses_its_oldest_and_keeps_nobody_out(caller):
    with ExitStack() as stack:
        start = GET + f"origin: {LISTED}\r\nx: y".encode()
        wires = [stack.enter_context(caller.begin(start)) for _ in range(1100)]
        assert caller.send("GET", "/health").status == 200
        reply = reply_on(wires[0])
        assert reply.summary() == "429 resource_exhausted OVERLOADED"
        assert reply.headers["access-control-allow-origin"] in (LISTED, "*")


def test_many_unfinished_bodies_take_only_the_room_for_requests_in_flight(server):
    caller, before = Caller(server), peak_memory(server)
    nearly_whole = caller.head("Apply", {"content-length": 2 * MIB}) + b" " * (2 * MIB - 1)
    with ExitStack() as stack:
        wires = [stack.enter_context(caller.begin(nearly_whole)) for _ in range(100)]
        # 32 of them fill the 64 MiB.
        eventually(lambda: len(select.select(wires, [], [], 0)[0]) >= 68)
        shed = select.select(wires, [], [], 0)[0]
        assert "OVERLOADED" in {reply_on(wire).refusal().reason for wire in shed}
    assert peak_memory(server) - before < 128 * 1024
    eventually(lambda: caller.post("ListRulesets", b"{}".ljust(MIB)).status == 200)
