"""What catching up and watching cost: a long game, a move on another replica, and idle watchers."""

import asyncio
import time
from contextlib import AsyncExitStack
from hashlib import sha256

from tablewright.engine.setups import setup_of
from tablewright.log.location import open_log
from tablewright.log.values import StoredGame, new_identity
from tablewright.match.match import Match
from tablewright.record.snapshots import INTERVAL
from tablewright.referee.keys.roles import SPECTATOR
from tablewright.referee.keys.signing import now_ms, sign_creation
from tablewright.referee.keys.tokens import issue_token
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.referee_pb2_grpc import RefereeServiceStub
from tests.bench import load
from tests.bench.measuring import (
    Round,
    against_target,
    alternate,
    cpu_of_each,
    family,
    ratio,
    summary,
    time_server,
)
from tests.games.playing import deal
from tests.postgres import Postgres
from tests.server.heavy_calls import long_game
from tests.servers import Server, run_command

SHORT_GAME = 250
IDLE_SECONDS = 15
"""Three of the slow polls. At a small scale the count may miss them all, and then means little."""
POLLS_A_SECOND = 10
OPENED_AT_ONCE = 100


async def catching_up(folder, entries, rounds, calls):
    """The server's processor time for a GetGame on SQLite, one call at a time.

    The long game is lengthened to end as far past a snapshot as the short one, since the cost goes by
    that. Both are written with no snapshots, and gain them in the round that warms up.
    """
    entries += (SHORT_GAME - entries) % INTERVAL
    with Server(folder) as server:
        async with load.connect(server.address) as channel:
            stub = RefereeServiceStub(channel)

            def getting(length):
                table, _ = long_game(server, length)
                request = pb.GetGameRequest(game_id=table.id, token=table.tokens.spectator)

                async def get():
                    start = time.perf_counter()
                    assert (await stub.GetGame(request)).update.position == length - 1
                    return time.perf_counter() - start

                async def get_all():
                    return [await get() for _ in range(calls)]

                return lambda: time_server(server.process.pid, get_all())

            results = await alternate(
                {"short": getting(SHORT_GAME), "long": getting(entries)}, rounds
            )
    costs = {f"{name}_cpu_us": summary(each)["cpu_us"] for name, each in results.items()}
    name = f"GetGame at {entries:,} entries, over {SHORT_GAME}"
    return {name: against_target(ratio(results["short"], results["long"]), 1.5) | costs}


async def reaching_a_watcher(here, there, rounds, moves):
    """On PostgreSQL, from sending an Apply until the game's one watcher has the update, at p50.

    Moves come one at a time. The two cases are two games, played on the same replica in alternate rounds.
    """
    async with AsyncExitStack() as stack:

        async def stub_of(server):
            return RefereeServiceStub(await stack.enter_async_context(load.connect(server.address)))

        player = await stub_of(here)

        async def watched_on(server):
            rules = {"hand_limit": "1000"}
            game = await player.CreateGame(
                pb.CreateGameRequest(ruleset="pepper", table_rules=rules)
            )
            request = pb.WatchGameRequest(game_id=game.game_id, token=game.tokens.spectator)
            watch = (await stub_of(server)).WatchGame(request)
            update = (await watch.read()).update

            async def contestant():
                nonlocal update
                latencies = []
                for _ in range(moves):
                    move = pb.ApplyRequest(
                        state=update.state, token=game.tokens.host, action={"text": "pass"}
                    )
                    start = time.perf_counter()
                    applying = player.Apply(move)
                    update = (await watch.read()).update
                    latencies.append(time.perf_counter() - start)
                    assert (await applying).update.position == update.position
                return Round(moves, sum(latencies), sum(latencies), latencies)

            return contestant

        contestants = {"same": await watched_on(here), "other": await watched_on(there)}
        results = await alternate(contestants, rounds)
    p50 = {f"{name}_p50_ms": summary(each)["p50_ms"] for name, each in results.items()}
    name = "a move reaching a watcher on another replica, over the same"
    return {name: against_target(p50["other_p50_ms"] / p50["same_p50_ms"], 3) | p50}


def _fill_with_running_games(location, key, games):
    start, game_ids = deal("pepper", 4, "idle"), []
    match, setup = Match(start.game, 0, now_ms(), None, start.events), setup_of(start.game, {})
    with open_log(location, writable=True) as log, log.maintenance.fill(new_identity()) as filling:
        filling.add_public_key(key.key_id, key.public_key)
        for number in range(games):
            game_ids.append(game_id := sha256(b"%d" % number).hexdigest()[:32])
            stored = StoredGame(game_id, match.time_ms, start.game.chance.reveal())
            filling.add_game(stored, [sign_creation(key, game_id, setup, match)])
    return game_ids


async def _database_cpu(postgres, work):
    """The processor time of all PostgreSQL's processes while `work` runs."""
    before = cpu_of_each(family(postgres.pid))
    await work
    after = cpu_of_each(family(postgres.pid))
    return sum(seconds - before.get(pid, 0) for pid, seconds in after.items())


async def idle_watchers(folder, postgres, keys, watchers, seconds):
    """PostgreSQL's processor time for each second in which real watches wait, each on a game of its own.

    All that the server asks counts, its health checks too. The yardstick is polling: the same `heads`
    query for the same games, ten times a second. That is timed in this run, once the server has stopped.
    """
    location, key = postgres.new_database()(keys).active
    game_ids = _fill_with_running_games(location, key, watchers)
    postgres.execute("VACUUM ANALYZE", location)  # Or autovacuum would do it during the count.
    with Server(
        folder, "--log", location, "--keys-file", keys, "--max-streams", watchers
    ) as server:
        async with load.connect(server.address) as channel:
            stub, watches = RefereeServiceStub(channel), []
            for start in range(0, watchers, OPENED_AT_ONCE):
                for game_id in game_ids[start : start + OPENED_AT_ONCE]:
                    token = issue_token(key, game_id, SPECTATOR)
                    watches.append(
                        stub.WatchGame(pb.WatchGameRequest(game_id=game_id, token=token))
                    )
                await asyncio.gather(*[watch.read() for watch in watches[start:]])
            listening = await _database_cpu(postgres, asyncio.sleep(seconds)) / seconds
            assert not any(watch.done() for watch in watches)

    with open_log(location, writable=True) as store:

        async def poll(times):
            for _ in range(times):
                assert len(store.heads(game_ids)) == watchers

        await poll(POLLS_A_SECOND)
        polling = await _database_cpu(postgres, poll(3 * POLLS_A_SECOND)) / 3
    costs = {"cpu_ms_a_second": round(listening * 1e3, 1), "polling": round(polling * 1e3, 1)}
    name = f"the database's work for {watchers:,} idle watchers, over polling"
    return {name: against_target(listening / polling, 0.1) | costs}


async def watching(folder, rounds, scale):
    """`scale` is the share of the full sizes to use."""
    folder.mkdir()
    keys, calls = folder / "keys.json", max(round(100 * scale), 10)
    run_command("keys", "init", "--keys-file", keys, check=True)
    entries = max(round(25_000 * scale), 2 * SHORT_GAME)
    figures = await catching_up(folder / "sqlite", entries, rounds, calls)
    with Postgres() as postgres:
        settings = ["--log", postgres.new_database(), "--keys-file", keys]
        with Server(folder, *settings) as here, Server(folder, *settings) as there:
            figures |= await reaching_a_watcher(here, there, rounds, calls)
        watchers, seconds = max(round(10_000 * scale), 10), IDLE_SECONDS * scale
        return figures | await idle_watchers(folder, postgres, keys, watchers, seconds)
