"""What the ledger costs a move, how it grows, and how soon the feed tells of a game's end."""

import asyncio
import random
import statistics
from contextlib import ExitStack
from hashlib import sha256
from time import perf_counter

from tablewright.ledger.leaves import GameLeaf, Kind
from tablewright.log.ledger import MOST_LEAVES
from tablewright.log.location import open_log
from tablewright.referee.keys.keyring import Status, new_key
from tablewright.referee.keys.sequencer import NewLeaf, Sequencer
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.referee_pb2_grpc import RefereeServiceStub
from tests.bench import load
from tests.bench.games import signed_game
from tests.bench.growth import audit_alone, fill
from tests.bench.measuring import (
    Round,
    against_target,
    alternate,
    cpu_seconds,
    family,
    in_process,
    ratio,
)
from tests.postgres import Postgres
from tests.servers import TABLEWRIGHT, Server, run_command

KEY = new_key(Status.ACTIVE)
SETTLING_SECONDS = 0.3
"""Longer than a leaf waits in the queue."""


def _id(number):
    return sha256(b"%d" % number).hexdigest()[:32]


def _with_all_its_costs(server, contestant):
    """Creating the games and adding their leaves count too, though they are off a move's path."""

    async def whole():
        pids = family(server.process.pid)
        cpu = cpu_seconds(pids)
        played = await contestant()
        await asyncio.sleep(SETTLING_SECONDS)
        return Round(played.count, cpu_seconds(pids) - cpu, played.wall)

    return whole


async def beside_another_clone(folder, clone, rounds, moves):
    """Two servers of each, since one process can be a little faster than its twin for all its life."""
    commands = {
        "ours": TABLEWRIGHT,
        "theirs": [clone / ".venv/bin/python", "-I", "-m", "tablewright"],
    }
    with ExitStack() as stack:
        contestants, channels = {}, []
        for number, name in enumerate(["ours", "theirs", "theirs", "ours"]):
            server = stack.enter_context(Server(folder / str(number), command=commands[name]))
            channels.append(load.connect(server.address))
            lanes = [load.RefereedLane(server, server.log) for _ in range(load.GAMES_AT_ONCE)]
            for way in (load.unary, load.streamed):
                contestant = way(server, channels[-1:], lanes, moves)
                contestants[way, number] = _with_all_its_costs(server, contestant)
        results = await alternate(contestants, rounds)
        for channel in channels:
            await channel.close()
    return {
        f"a move {title}, over the other clone's": against_target(
            ratio(results[way, 1] + results[way, 2], results[way, 0] + results[way, 3]), 1.03
        )
        for title, way in [("in a call", load.unary), ("on a stream", load.streamed)]
    }


def _grow(store, size):
    """Leaves with no games, which neither adding nor proving reads."""
    store.add_public_key(KEY.key_id, KEY.public_key)
    tip = Sequencer(store).tip()
    for start in range(0, size, MOST_LEAVES):
        leaves = [
            NewLeaf(GameLeaf([Kind.START, Kind.END][number % 2], _id(number // 2), bytes(32)))
            for number in range(start, min(start + MOST_LEAVES, size))
        ]
        assert store.ledger.extend(tip.grow(leaves, KEY), [])


def _adding(store, count):
    """One leaf to a head, which is the dearest way."""
    sequencer, chooser = Sequencer(store), random.Random(1)

    async def contestant():
        cpu = wall = 0
        for _ in range(count):
            game_id = chooser.randbytes(16).hex()
            game, links = signed_game(KEY, game_id, "pepper", 4, 0, hand_limit=1)
            store.create(game._replace(seed=b"running"), links[:1])
            spent = await in_process(lambda: sequencer.take_queue(KEY))()
            cpu, wall = cpu + spent.cpu, wall + spent.wall
        return Round(count, cpu, wall)

    return contestant


def _proving(store, size, count):
    chooser = random.Random(2)

    def work():
        for _ in range(count):
            leaves = store.ledger.leaves_of(_id(chooser.randrange(size // 2)))
            assert store.ledger.prove(list(leaves.values())).holds()
        return count

    return in_process(work)


async def at_two_sizes(new_log, sizes, rounds):
    """By the wall clock too, which counts the database's time and the disk's."""
    with ExitStack() as stack:
        contestants = {}
        for size in sizes:
            store = stack.enter_context(open_log(new_log(), writable=True))
            _grow(store, size)
            contestants["adding a leaf", size] = _adding(store, 30)
            contestants["proving a game", size] = _proving(store, size, 200)
        results = await alternate(contestants, rounds)
    figures = {}
    for work in ("adding a leaf", "proving a game"):
        small, large = (results[work, size] for size in sizes)
        by_wall = statistics.median(b.wall / a.wall for a, b in zip(small, large, strict=True))
        wall_ms = statistics.median(each.wall / each.count for each in large) * 1e3
        figures[work] = against_target(max(ratio(small, large), by_wall), 1.5)
        figures[work] |= {"ms": round(wall_ms, 2)}
    return figures


def audits_memory(folder, sizes):
    peaks = []
    for size in sizes:
        fill(folder / f"{size}.sqlite", size)
        peaks.append(audit_alone(folder / f"{size}.sqlite")["audit_mib"])
    return against_target(peaks[1] / peaks[0], 1.2) | {"mib": peaks[1]}


async def feeds_delay(folder, log, games):
    """From sending a game's last action to one replica, to its end in another's feed, beside other moves."""
    keys, chooser = folder / "keys.json", random.Random(3)
    run_command("keys", "init", "--keys-file", keys, check=True)
    with ExitStack() as stack:
        one, other = (
            stack.enter_context(Server(folder, "--log", log, "--keys-file", keys)) for _ in range(2)
        )
        lanes = [load.RefereedLane(one, log) for _ in range(4)]
        for lane in lanes:
            await lane.prepare(games * 20)
        async with load.connect(one.address) as playing, load.connect(other.address) as watching:
            stub, sent, delays = RefereeServiceStub(playing), {}, []

            async def end_games():
                for _ in range(games):
                    game = await stub.CreateGame(pb.CreateGameRequest(ruleset="pepper", event="e"))
                    await asyncio.sleep(chooser.uniform(0, 0.04))
                    sent[game.game_id] = perf_counter()
                    at = {"state": game.update.state, "token": game.tokens.host}
                    await stub.Apply(pb.ApplyRequest(action={"abort": {}}, **at))

            work = asyncio.gather(end_games(), load.streamed(one, [playing], lanes, games * 20)())
            feed = RefereeServiceStub(watching).WatchGames(pb.WatchGamesRequest(event="e"))
            while len(delays) < games:
                if (reply := await feed.read()).ended:
                    delays.append((perf_counter() - sent[reply.game.game_id]) * 1e3)
            await work
    percentiles = statistics.quantiles(delays, n=100, method="inclusive")
    p50, p99 = round(percentiles[49]), round(percentiles[98])
    return {"p50_ms": p50, "p99_ms": p99, "at_most": 1000, "met": "yes" if p99 < 1000 else "NO"}


async def measure_ledger(folder, clone, rounds, scale):
    """`scale` is the share of the full sizes to use."""
    figures = {}
    if clone is not None:
        figures |= await beside_another_clone(folder / "moves", clone, 2 * rounds, 250)
    with Postgres() as postgres:
        files = (str(folder / f"log{number}.sqlite") for number in range(3))
        for store, new_log in [("SQLite", files.__next__), ("PostgreSQL", postgres.new_database)]:
            sizes = [round(10_000 * scale), round(1_000_000 * scale)]
            for work, row in (await at_two_sizes(new_log, sizes, rounds)).items():
                figures[f"{store}: {work}, {sizes[1]:,} leaves over {sizes[0]:,}"] = row
            (folder / store).mkdir()
            delay = await feeds_delay(folder / store, new_log(), max(round(500 * scale), 20))
            figures[f"{store}: from an end to the feed"] = delay
    sizes = [round(10_000 * scale), round(100_000 * scale)]
    title = f"an audit's memory, {sizes[1]:,} games over {sizes[0]:,}"
    return figures | {title: audits_memory(folder, sizes)}
