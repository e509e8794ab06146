"""Watchers share their work, and hear of other replicas' moves whatever becomes of the hints."""

import asyncio
import gc
from contextlib import aclosing, asynccontextmanager

import psycopg
import pytest

from tablewright.games.refusal import Refusal
from tablewright.log.postgres import listener
from tablewright.referee.keys.roles import HOST, SPECTATOR, seat_role
from tablewright.referee.keys.tokens import issue_token
from tablewright.referee.reading import log_follower
from tablewright.referee.reading.watchers import WINDOW
from tablewright.referee.signed_match import SignedMatch
from tablewright.server.calls import service as service_module
from tablewright.server.calls.methods import CallInfo
from tablewright.server.calls.offloading import Offloader
from tablewright.server.calls.service import Service
from tablewright.server.calls.watching import Watching
from tablewright.v1 import referee_pb2 as pb
from tests.postgres import log_in_each_store, shared_postgres  # noqa: F401
from tests.server.long_games import count_reads, endless_game, one_pass, quiet_referee
from tests.tables.replicas import KEYS, world_on

NEVER = 3600
LISTENERS = """FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()
    AND (query LIKE '%idle_session_timeout%' OR query LIKE '%pg_listening_channels%')"""


@pytest.fixture(autouse=True)
def no_slow_poll(monkeypatch):
    """Or it would hide a hint that is lost."""
    monkeypatch.setattr(listener, "SLOW_POLL_SECONDS", NEVER)


@pytest.fixture(scope="module")
def database():
    return shared_postgres().new_database()


async def until(condition):
    while not condition():  # noqa: ASYNC110
        await asyncio.sleep(0.005)


class Pair:
    """A game that is played on one replica and watched on another."""

    def __init__(self, player, watcher, signed):
        self.player, self.watcher, self.signed = player, watcher, signed
        self.counts, self.warnings = count_reads(watcher.store), []
        watcher.watchers.warn = lambda event, **_: self.warnings.append(event)

    async def move(self, referee=None):
        self.signed = await one_pass(referee or self.player, self.signed)
        return self.signed.link_hash

    async def steps(self, start=0):
        watchers = self.watcher.watchers
        with watchers.subscribe(await self.watcher.reader.find(self.signed.game_id)) as feed:
            async with aclosing(watchers.follow(feed, start, await watchers.head(feed))) as steps:
                async for step in steps:
                    yield step.link_hash

    async def watch(self):
        """It has had position 0, and the polls at the start of listening are over."""
        steps = self.steps()
        await anext(steps)
        await until(lambda: self.watcher.watchers._log_follower._is_listening)
        polls = None
        while polls != (polls := self.counts["heads"]):  # noqa: ASYNC110
            await asyncio.sleep(2 * log_follower.POLL_SECONDS)
        self.counts.clear()
        return steps

    async def is_heard_by(self, steps):
        return await self.move() == await anext(steps)


@asynccontextmanager
async def pair_on(log):
    async with asyncio.timeout(60), world_on(str(log)) as world:
        player, watcher = quiet_referee(world), quiet_referee(world)
        [signed] = await endless_game(player)
        yield Pair(player, watcher, signed)


def in_a_loop(test):
    asyncio.run(test())


def test_watchers_cost_one_read_for_a_move_elsewhere_and_none_for_a_move_here_or_for_waiting(log):
    @in_a_loop
    async def _():
        async with pair_on(log) as pair:
            watches = [pair.steps() for _ in range(20)]
            await asyncio.gather(*map(anext, watches))
            watches.append(await pair.watch())
            for referee, entries_read in [(pair.watcher, 0), (pair.player, 1)]:
                heard = asyncio.gather(*map(anext, watches))
                made = await pair.move(referee)
                assert set(await heard) == {made}
                await asyncio.sleep(3 * log_follower.POLL_SECONDS)
                assert pair.counts["entries"] == pair.counts["heads"] == entries_read
            assert pair.warnings == []


def test_a_watcher_that_stalls_keeps_few_positions_alive_and_misses_none(tmp_path):
    def histories():
        gc.collect()
        return sum(type(each) is SignedMatch for each in gc.get_objects())

    @in_a_loop
    async def _():
        async with pair_on(tmp_path / "log.sqlite") as pair:
            stalled, keen = pair.steps(), pair.steps()
            await asyncio.gather(anext(stalled), anext(keen))
            before, made = histories(), []
            for _ in range(4 * WINDOW):
                made.append(await pair.move(pair.watcher))
                assert await anext(keen) == made[-1]
            assert histories() - before <= WINDOW
            assert [await anext(stalled) for _ in made] == made


def test_watchers_share_the_sealing_and_each_role_shares_its_update(tmp_path, monkeypatch):
    written, write = [], service_module.write_sealed_update

    def noting(sealed, signed, role, *rest):
        written.append((sealed, role))
        return write(sealed, signed, role, *rest)

    monkeypatch.setattr(service_module, "write_sealed_update", noting)

    class Caller:
        def __init__(self, request):
            self.request, self.update = request, None

        async def accept(self):
            pass

        async def write(self, reply):
            self.update = pb.WatchGameResponse.FromString(reply).update

    @in_a_loop
    async def _():
        async with pair_on(tmp_path / "log.sqlite") as pair:
            game_id, mover = pair.signed.game_id, pair.signed.match.game.turn()
            watching = Watching(Service(pair.watcher, Offloader(pair.watcher.pacer)))
            legal = {"legal_actions": True}
            kinds = [
                (SPECTATOR, legal),
                (HOST, legal),
                (HOST, {}),
                (HOST, {"seats": [2]}),
                (seat_role(mover), {}),
            ]
            callers = [
                Caller(
                    pb.WatchGameRequest(
                        game_id=game_id, token=issue_token(KEYS.active, game_id, role), include=more
                    )
                )
                for role, more in kinds * 3
            ]
            calls = asyncio.gather(
                *[watching.watch_game(each.request, CallInfo(""), each) for each in callers]
            )
            await until(lambda: all(each.update is not None for each in callers))
            assert len(written) == len(kinds)
            assert len({id(sealed) for sealed, _ in written}) == 1
            assert [
                (each.HasField("legal_actions"), len(each.seat_views), len(each.view.pepper.hand))
                for each in (caller.update for caller in callers)
            ] == [(False, 0, 0), (True, 0, 0), (False, 0, 0), (False, 1, 0), (False, 0, 6)] * 3
            pair.watcher.watchers.close()
            with pytest.raises(Refusal, match="stopping"):
                await calls


def test_a_watch_that_is_still_catching_up_ends_when_the_server_stops(tmp_path):
    @in_a_loop
    async def _():
        async with pair_on(tmp_path / "log.sqlite") as pair:
            reading = asyncio.Event()

            async def endless_read(*_):
                reading.set()
                await asyncio.sleep(NEVER)

            pair.watcher.reader.page = endless_read
            first = asyncio.ensure_future(anext(pair.steps()))
            await reading.wait()
            pair.watcher.watchers.close()
            with pytest.raises(Refusal, match="stopping"):
                await first


def test_junk_and_false_notifications_harm_no_watcher(database):
    @in_a_loop
    async def _():
        async with pair_on(database) as pair:
            steps, game_id = await pair.watch(), pair.signed.game_id
            waiting = asyncio.ensure_future(anext(steps))
            junk = ["", ":", "é:²", f"{game_id}:-1 {game_id}:x", f"{game_id}:{'9' * 7000}"]
            with psycopg.connect(database, autocommit=True) as anyone:
                for payload in [*junk, f"{game_id}:1", f"{game_id}:9999999999"]:
                    anyone.execute("SELECT pg_notify('tablewright', %s)", [payload])
            await until(lambda: pair.counts["heads"])
            assert await pair.move() == await waiting
            assert await pair.is_heard_by(steps)
            assert pair.warnings == []


def test_the_slow_poll_finds_a_move_whose_hint_is_lost(database, monkeypatch):
    @in_a_loop
    async def _():
        monkeypatch.setattr(listener, "SLOW_POLL_SECONDS", 0.5)
        monkeypatch.setattr(log_follower.LogFollower, "hint", lambda *_: None)
        async with pair_on(database) as pair:
            assert await pair.is_heard_by(await pair.watch())
            assert pair.warnings == []


def test_a_move_is_heard_while_the_listener_is_cut_off_and_after_it_is_back(database):
    @in_a_loop
    async def _():
        async with pair_on(database) as pair:
            steps = await pair.watch()
            shared_postgres().execute(f"SELECT pg_terminate_backend(pid) {LISTENERS}", database)
            assert await pair.is_heard_by(steps)
            await until(lambda: pair.warnings == ["not listening", "listening"])
            assert await pair.is_heard_by(steps)


def test_a_worker_polls_where_listen_succeeds_and_nothing_arrives(database, monkeypatch):
    @in_a_loop
    async def _():
        ask = listener._Session._ask

        def as_a_pooler_does(session, query, *values):
            return ask(session, query.replace("LISTEN tablewright", "LISTEN elsewhere"), *values)

        monkeypatch.setattr(listener._Session, "_ask", as_a_pooler_does)
        monkeypatch.setattr(listener, "ECHO_SECONDS", 0.1)
        async with pair_on(database) as pair:
            steps = pair.steps()
            await anext(steps)
            await until(lambda: pair.warnings == ["not listening"])
            assert await pair.is_heard_by(steps)
            assert await pair.is_heard_by(steps)


def test_the_database_drops_a_listener_that_has_gone_silent(database, monkeypatch):
    @in_a_loop
    async def _():
        monkeypatch.setattr(listener, "FROZEN_SECONDS", 1)  # It asks nothing, with no slow poll.
        async with pair_on(database) as pair:
            steps = pair.steps()
            await anext(steps)
            await until(lambda: "not listening" in pair.warnings)
            assert await pair.is_heard_by(steps)


def test_the_operator_is_told_when_another_listener_holds_up_the_queue(database, monkeypatch):
    @in_a_loop
    async def _():
        monkeypatch.setattr(listener, "SLOW_POLL_SECONDS", 0.05)
        monkeypatch.setattr(listener, "QUEUE_ALARM", 100_000 / 8e9)
        with psycopg.connect(database, autocommit=True) as stuck:
            stuck.execute("LISTEN tablewright")
            stuck.execute("BEGIN")
            async with pair_on(database) as pair:
                steps = pair.steps()
                await anext(steps)
                flood = "SELECT pg_notify('other', repeat('x', 7000) || generate_series(1, 50))"
                shared_postgres().execute(flood, database)
                await until(lambda: pair.warnings == ["notification queue filling"])
