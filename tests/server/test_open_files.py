"""Connections and child processes each take an open file, and a process has only so many."""

import asyncio
import os
import resource
import socket
from contextlib import ExitStack
from pathlib import Path

import pytest

from tablewright.games.refusal import Refusal
from tablewright.server.calls.process_pool import ProcessPool
from tablewright.v1 import referee_pb2 as pb
from tablewright_client import Client
from tests.http_port.connect import Caller
from tests.programs import require
from tests.server.calls import Table, eventually
from tests.server.processes import needs_proc
from tests.servers import TABLEWRIGHT, Server

pytestmark = needs_proc


def limited(limits):
    return [require("prlimit"), f"--nofile={limits}", *TABLEWRIGHT]


def open_files(pid):
    return len(list(Path(f"/proc/{pid}/fd").iterdir()))


@pytest.fixture
def leave_idle():
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 4096), hard))
    with ExitStack() as stack:
        yield lambda address, count: [
            stack.enter_context(socket.create_connection(address, timeout=60)) for _ in range(count)
        ]


def test_a_server_with_no_http_port_raises_the_usual_limit(tmp_path, leave_idle):
    with Server(tmp_path, command=limited("1024:4096")) as server:
        leave_idle(("127.0.0.1", server.port), 1200)
        eventually(lambda: open_files(server.process.pid) > 1200)
        assert Table(server).do("pass").position == 1


def test_idle_connections_leave_files_for_the_server_and_give_up_their_places(tmp_path, leave_idle):
    with Server(tmp_path, "--http-port", 0, command=limited("512:512")) as server:
        early = Table(server, "ginny-o")
        leave_idle(("127.0.0.1", server.port), 600)
        leave_idle(Caller(server).address, 600)
        assert Table(Caller(server)).do("pass").position == 1
        assert open_files(server.process.pid) < 400
        hint = {"state": early.state, "token": early.mover, "level": "BOT_LEVEL_STRONG"}
        assert server.stub.SuggestAction(pb.SuggestActionRequest(**hint)).text  # In a new process.
        with Client(server.address, retry_for=60) as latecomer:
            assert latecomer.create_game("pepper").position == 0


def test_a_child_that_dies_leaves_no_file_open():
    async def lose(pool, times):
        for _ in range(times):
            with pytest.raises(Refusal) as lost:
                await pool.run(60, os._exit, 1)
            kept.append(lost)  # As a log line's traceback might.

    async def scenario():
        pool = ProcessPool(1)
        await lose(pool, 1)
        before = open_files(os.getpid())
        await lose(pool, 3)
        await asyncio.to_thread(eventually, lambda: open_files(os.getpid()) <= before)
        pool.close()

    kept = []
    asyncio.run(scenario())


def test_where_files_are_few_a_connection_that_makes_no_call_is_closed(tmp_path, leave_idle):
    preface = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + bytes([0, 0, 0, 4, 0, 0, 0, 0, 0])
    acknowledged = bytes([0, 0, 0, 4, 1, 0, 0, 0, 0])
    with Server(tmp_path, command=limited("512:512")) as server:
        [wire] = leave_idle(("127.0.0.1", server.port), 1)
        wire.sendall(preface + acknowledged)
        assert b"connection idle" in b"".join(iter(lambda: wire.recv(4096), b""))
