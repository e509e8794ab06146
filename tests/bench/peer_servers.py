"""Running and driving the servers that Tablewright's is measured beside."""

import asyncio
import json
import os
import subprocess
import sys
from contextlib import contextmanager
from itertools import cycle
from time import perf_counter

from tests.bench.load import GAMES_AT_ONCE, all_lanes, connect
from tests.bench.measuring import time_server
from tests.bench.peers import BOARDGAME
from tests.programs import ROOT


@contextmanager
def child(*command):
    """A program that ends when its input does."""
    environment = os.environ | {
        "NODE_ENV": "production",
        "PYTHONPATH": os.pathsep.join([str(ROOT), *sys.path]),
    }
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, text=True, bufsize=1, env=environment, **pipes) as process:
        yield process


def _port_of(process):
    return next(line for line in process.stdout if line.startswith("port ")).split()[1]


def start_echo(stack):
    server = stack.enter_context(child(sys.executable, "-m", "tests.bench.echo_server"))
    return server, connect(f"127.0.0.1:{_port_of(server)}")


def start_empty_http(stack):
    server = stack.enter_context(child(sys.executable, "-m", "tests.bench.empty_http_server"))
    return server.pid, int(_port_of(server))


def echoed(server, channel, sizes, moves):
    """`sizes` are those of real requests and their replies."""
    call = channel.unary_unary("/Echo/Echo")
    requests = cycle([reply.to_bytes(4, "big") + bytes(request - 4) for request, reply in sizes])

    async def play(*_):
        latencies = []
        for _ in range(moves):
            sent = perf_counter()
            await call(next(requests))
            latencies.append(perf_counter() - sent)
        return latencies

    return lambda: time_server(server.pid, all_lanes(play, range(GAMES_AT_ONCE)))


async def boardgame_io(stack, moves):
    server = stack.enter_context(child("node", BOARDGAME / "server.js"))
    load = stack.enter_context(child("node", BOARDGAME / "load.js", _port_of(server)))

    async def command(line):
        print(line, file=load.stdin)
        return json.loads(await asyncio.to_thread(load.stdout.readline))

    async def contestant():
        await command(f"prepare {GAMES_AT_ONCE}")
        return await time_server(server.pid, command(f"play {moves}"))

    for _ in range(3):  # Its compiler needs more warming up than one round.
        await contestant()
    return contestant
