"""How long other tables' moves take while one caller keeps the server busy."""

import asyncio
import multiprocessing
import shutil
import statistics
from collections import Counter
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from time import perf_counter

from grpc_health.v1.health_pb2 import HealthCheckRequest
from grpc_health.v1.health_pb2_grpc import HealthStub

from tablewright.v1.referee_pb2_grpc import RefereeServiceStub
from tests.bench import heavy_loads
from tests.bench.load import connect
from tests.bench.measuring import against_target
from tests.server.calls import Table
from tests.server.heavy_calls import long_game
from tests.servers import Server

_TABLES = 64
_MOVE_EVERY = 0.005
_PROBE_EVERY = 0.1
_GIVE_UP_AFTER = 10


@dataclass
class Timings:
    idle: list = field(default_factory=list)
    onset: list = field(default_factory=list)
    loaded: list = field(default_factory=list)
    liveness: list = field(default_factory=list)
    calls: Counter = field(default_factory=Counter)

    def figures(self):
        idle, loaded = [
            statistics.quantiles(each, n=100, method="inclusive")
            for each in (self.idle, self.loaded)
        ]
        seconds = {
            "idle_p50_ms": idle[49],
            "idle_p99_ms": idle[98],
            "p50_ms": loaded[49],
            "p99_ms": loaded[98],
            "onset_ms": max(self.onset),
            "liveness_ms": max(self.liveness),
        }
        milliseconds = {name: round(each * 1e3, 1) for name, each in seconds.items()}
        return {**against_target(loaded[98] / idle[98], 10), **milliseconds, **self.calls}


async def _timed(call):
    started = perf_counter()
    with suppress(TimeoutError):
        await asyncio.wait_for(call(), _GIVE_UP_AFTER)
    return perf_counter() - started


async def _on_schedule(call, every, seconds):
    """Start calls at a steady rate, answered or not, so that a stall counts for all who meet it."""
    calls, start = [], perf_counter()
    for number in range(round(seconds / every)):
        await asyncio.sleep(start + number * every - perf_counter())
        calls.append(asyncio.create_task(_timed(call)))
    return calls


def _mover(server, channel):
    """A function that makes a refereed move, at the next table that is not waiting for a reply."""
    stub, free = RefereeServiceStub(channel), asyncio.Queue()
    for _ in range(_TABLES):
        free.put_nowait(Table(server))

    async def move():
        table = await free.get()
        table.update = (await stub.Apply(table.request("pass"))).update
        free.put_nowait(table)

    return move


@contextmanager
def _generator(name, facts):
    spawn = multiprocessing.get_context("spawn")
    orders, its_end = spawn.Pipe()
    process = spawn.Process(target=heavy_loads.generate, args=(name, facts, its_end))
    process.start()
    its_end.close()
    try:
        orders.recv()
        yield orders
    finally:
        process.kill()
        process.join()


async def _round(server, name, facts, seconds, timings):
    async with connect(server.address) as channel:
        move, health = _mover(server, channel), HealthStub(channel)

        async def probe():
            await health.Check(HealthCheckRequest(service="liveness"))

        with _generator(name, facts | {"address": server.address}) as orders:
            await asyncio.gather(*await _on_schedule(move, _MOVE_EVERY, seconds / 8))  # A warm-up.
            idle = await _on_schedule(move, _MOVE_EVERY, seconds)
            timings.idle += await asyncio.gather(*idle)
            orders.send("start")
            probes = asyncio.create_task(_on_schedule(probe, _PROBE_EVERY, 1.5 * seconds))
            onset = await _on_schedule(move, _MOVE_EVERY, seconds / 2)
            loaded = await _on_schedule(move, _MOVE_EVERY, seconds)
            timings.onset += await asyncio.gather(*onset)
            timings.loaded += await asyncio.gather(*loaded)
            timings.liveness += await asyncio.gather(*await probes)
            orders.send("report")
            timings.calls.update(orders.recv())


async def measure_stalls(folder, names, rounds, seconds, entries):
    with Server(folder / "original") as server:
        table, creation = long_game(server, entries)
        table.latest()  # It gains its snapshots, as a game that a server had played would have.
    facts = {
        "long_game": {"game_id": table.id, "token": table.tokens.spectator},
        "creation": creation.SerializeToString(),
        "entries": entries,
    }
    timings = {name: Timings() for name in names}
    for number in range(rounds):
        for name in names:
            # A server and a log for each, so that no load's leftovers fall on the next.
            with Server(shutil.copytree(folder / "original", folder / f"{name}{number}")) as server:
                await _round(server, name, facts, seconds, timings[name])
                server.kill()
    return {"stalls": {name: each.figures() for name, each in timings.items()}}
