"""What clocks cost, on each store: finding the games that are due, a move, and a time-out's lateness."""

import asyncio
import statistics
import time
from contextlib import ExitStack
from hashlib import sha256
from itertools import count

from tablewright.log.location import open_log
from tablewright.log.values import Derived, StoredGame, new_identity
from tablewright.match.duties import Due, Duty
from tablewright.record.chain import Link
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.log_pb2 import SENDER_CLOCK
from tablewright.v1.referee_pb2_grpc import RefereeServiceStub
from tests.bench import load
from tests.bench.measuring import Round, against_target, alternate, cpu_of_each, family, ratio
from tests.postgres import Postgres
from tests.servers import Server, run_command

DUE_AT_ONCE = 64
TURN_MS = 5000
TIME_OUTS_IN_A_GAME = 3


def _fill_with_clocks(location, games):
    """Finding reads no entry, so these need not be real. The due games are spread among the rest."""
    with (
        open_log(str(location), writable=True) as log,
        log.maintenance.fill(new_identity()) as filling,
    ):
        for number in range(games):
            game_id = sha256(b"%d" % number).hexdigest()[:32]
            due = Due(Duty.TIME_OUT, number + (0 if number < DUE_AT_ONCE else 2**50))
            link = Link(game_id, 0, bytes(300), bytes(64))
            filling.add_game(StoredGame(game_id, number, bytes(32)), [link], Derived(due))


async def finding(new_log, sizes, rounds):
    """The wall time of a server's look: the soonest deadline, then a claim of the 64 that are due."""
    clock = count(2**40, 10)

    def looking(store):
        async def contestant():
            start = time.perf_counter()
            for _ in range(50):
                now_ms = next(clock)
                assert store.schedule.soonest()[Duty.TIME_OUT] <= now_ms
                jobs = store.schedule.claim(Duty.TIME_OUT, now_ms, now_ms, now_ms + 1, DUE_AT_ONCE)
                assert len(jobs) == DUE_AT_ONCE
            seconds = time.perf_counter() - start
            return Round(50, seconds, seconds)

        return contestant

    with ExitStack() as stack:
        contestants = {}
        for size in sizes:
            _fill_with_clocks(location := new_log(), size)
            contestants[size] = looking(stack.enter_context(open_log(str(location), writable=True)))
        results = await alternate(contestants, rounds)
    return ratio(*results.values())


async def move_with_clock(server, location, database_pid, rounds, moves):
    """The processor time of the server and the database for an Apply, with 32 games at once."""
    channels = [load.connect(server.address) for _ in range(8)]

    def playing(clock):
        lanes = [load.RefereedLane(server, location, clock) for _ in range(load.GAMES_AT_ONCE)]
        play = load.unary(server, channels, lanes, moves)

        async def contestant():
            for lane in lanes:
                await lane.prepare(moves)
            backends = family(database_pid) if database_pid else []
            before, played, after = cpu_of_each(backends), await play(), cpu_of_each(backends)
            played.cpu += sum(seconds - before[pid] for pid, seconds in after.items())
            return played

        return contestant

    clock = {"move_ms": 3_600_000, "bank_ms": 60_000, "increment_ms": 1000}
    results = await alternate({"plain": playing(None), "clock": playing(clock)}, rounds)
    for channel in channels:
        await channel.close()
    return ratio(results["plain"], results["clock"])


async def lateness(server, games, turn_ms):
    """From a deadline until the game's watcher has the time-out. The clocks start evenly over one turn.

    Nobody moves, and each game's first three time-outs count.
    """
    late_ms, request = [], pb.CreateGameRequest(ruleset="pepper", clock={"move_ms": turn_ms})

    async def walk_away(stub, number):
        await asyncio.sleep(turn_ms / 1000 * number / games)
        game, deadline_ms, seen = await stub.CreateGame(request), None, 0
        watch = stub.WatchGame(pb.WatchGameRequest(game_id=game.game_id, token=game.tokens.host))
        async for reply in watch:
            if reply.update.sender == SENDER_CLOCK and not reply.update.HasField("table_action"):
                late_ms.append(time.time() * 1000 - deadline_ms)
                if (seen := seen + 1) == TIME_OUTS_IN_A_GAME:
                    watch.cancel()
                    return
            deadline_ms = reply.update.deadline_ms

    async with load.connect(server.address) as channel:
        stub = RefereeServiceStub(channel)
        await asyncio.gather(*[walk_away(stub, number) for number in range(games)])
    percentiles = statistics.quantiles(late_ms, n=100, method="inclusive")
    return {"p50_ms": round(percentiles[49], 1), "p99_ms": round(percentiles[98], 1)}


async def clocks(folder, rounds, scale):
    """`scale` is the share of the full sizes to use."""
    folder.mkdir()
    keys, figures, names = folder / "keys.json", {}, count()
    run_command("keys", "init", "--keys-file", keys, check=True)
    small, running = max(round(10_000 * scale), DUE_AT_ONCE), max(round(1000 * scale), 2)
    with Postgres() as postgres:
        for store, new_log, database_pid in [
            ("SQLite", lambda: folder / f"{next(names)}.sqlite", None),
            ("PostgreSQL", postgres.new_database, postgres.pid),
        ]:
            found = await finding(new_log, [small, small * 10], rounds)
            figures[f"{store}: finding due games, {small * 10:,} over {small:,}"] = against_target(
                found, 1.5
            )
            settings = ["--log", log := new_log(), "--keys-file", keys, "--timeout-grace", 0]
            with Server(folder, *settings) as server:
                moves = max(round(100 * scale), 5)
                cost = await move_with_clock(server, log, database_pid, rounds, moves)
                figures[f"{store}: a move with a clock, over one without"] = against_target(
                    cost, 1.2
                )
                late = await lateness(server, running, max(round(TURN_MS * scale), 100))
                figures[f"{store}: a time-out's lateness, {running:,} clocks"] = late
    return figures
