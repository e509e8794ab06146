"""Whoever asks for an archived game is told so, however the call and the removal fall."""

import asyncio
import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, asynccontextmanager, contextmanager

import pytest

from tablewright.audit.log_source import GameArchived, LogGame, LogSource
from tablewright.audit.trust import Trust
from tablewright.engine.game import ABORT
from tablewright.games.refusal import Refusal
from tablewright.log.location import open_log
from tablewright.log.tables import OF_A_GAME, REMOVED_AT_ONCE
from tablewright.match.deeds import BY_HOST, Deed
from tablewright.record.snapshots import Snapshot
from tablewright.referee.keys.keyring import format_keys
from tablewright.referee.keys.roles import HOST
from tablewright.referee.reading import log_follower
from tablewright.server.calls.proving import proof_for_record
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import Action
from tests.ledger.archives import archive, rows_in
from tests.log.chains import add_game, after, game_id, link
from tests.log.editing import edit, opened
from tests.operation.club import Club, Table
from tests.postgres import shared_postgres
from tests.server.calls import refusal
from tests.server.long_games import endless_game, one_pass, quiet_referee
from tests.tables.replicas import KEYS, world_on


@pytest.fixture
def club(tmp_path, log):
    return Club(tmp_path, log)


def test_every_call_says_that_the_game_is_archived_and_raises_no_alarm(club):
    with club.serve() as server:
        stub, table = server.stub, Table(server)
        first, seat = table.update, table.tokens.seats[table.update.turn]
        move = stub.SuggestAction(pb.SuggestActionRequest(state=first.state, token=seat)).action
        table.move(server, 2)
        as_host = {"token": table.tokens.host}
        abort = pb.ApplyRequest(state=table.update.state, action=Action(abort={}), **as_host)
        last = stub.Apply(abort).update
        archive(club)
        by_id = {"game_id": table.game_id, **as_host}
        old = {"state": first.state, "token": seat}
        calls = [
            lambda: stub.CreateGame(table.request),
            lambda: stub.GetGame(pb.GetGameRequest(**by_id)),
            lambda: list(stub.WatchGame(pb.WatchGameRequest(**by_id))),
            lambda: list(stub.GetRecord(pb.GetRecordRequest(**by_id))),
            lambda: stub.Sit(pb.SitRequest(**by_id)),
            lambda: stub.ReplaceToken(pb.ReplaceTokenRequest(**by_id)),
            lambda: stub.Apply(abort),
            lambda: stub.Apply(pb.ApplyRequest(action=move, **old)),
            lambda: stub.Apply(pb.ApplyRequest(action=move, receipt=last.receipt, **old)),
            lambda: stub.Apply(pb.ApplyRequest(action=move, state=last.state, token=seat)),
            # The log can no longer tell whether this token has been replaced.
            lambda: stub.GetView(pb.GetViewRequest(state=first.state, **as_host)),
        ]
        assert [refusal(call) for call in calls] == ["NOT_FOUND GAME_ARCHIVED"] * len(calls)
    assert {json.loads(line)["level"] for line in server.stderr().splitlines()} == {"info"}
    assert rows_in(club.log) == 0


@pytest.mark.parametrize("command", ["abort", "replay --game", "export --game", "audit --game"])
def test_a_command_says_that_the_game_is_archived(club, command):
    archived = club.add_game(to_the_end=True)
    archive(club)
    said = club.run(*command.split(), archived[:13], exit_code=1 if command == "abort" else 2)
    assert f"The game {archived} has been moved from" in said


def test_a_command_that_is_given_the_archive_too_finds_the_game(club):
    archived = club.add_game(to_the_end=True)
    archive(club)
    assert archived in club.run("export", club.log, club.folder / "old.sqlite", "--game", archived)


@asynccontextmanager
async def world_of(folder, log):
    """Also what ends a game and archives it, with no turn for the event loop between the two."""
    (folder / "keys.json").write_text(format_keys(KEYS))
    club = Club(folder, log, folder / "keys.json")

    def end_and_archive(signed):
        club.run("abort", signed.game_id)
        archive(club)

    async with asyncio.timeout(60), world_on(log) as world:
        yield world, end_and_archive


@contextmanager
def told_it_is_archived():
    with pytest.raises(Refusal) as raised:
        yield
    assert raised.value.code == "GAME_ARCHIVED"


def in_a_loop(test):
    asyncio.run(test())


def test_a_watch_that_has_not_heard_of_the_end_does_not_wait_for_ever(tmp_path, log, monkeypatch):
    monkeypatch.setattr(log_follower, "POLL_SECONDS", 0.01)

    @in_a_loop
    async def _():
        async with world_of(tmp_path, log) as (world, end_and_archive):
            referee = quiet_referee(world)
            [signed] = await endless_game(referee)
            with referee.watchers.subscribe(await referee.reader.find(signed.game_id)) as feed:
                async with aclosing(referee.watchers.follow(feed, 0, signed)) as steps:
                    await anext(steps)
                    end_and_archive(signed)
                    with told_it_is_archived():
                        await anext(steps)


@pytest.mark.parametrize("is_cleared", [True, False], ids=["cleared", "with remains"])
def test_work_under_way_is_told_and_leaves_nothing_behind(tmp_path, log, is_cleared, monkeypatch):
    @in_a_loop
    async def _():
        async with world_of(tmp_path, log) as (world, end_and_archive):
            replica = world.replica()
            referee, reader = replica.referee, replica.referee.reader
            first, *_, last = await endless_game(referee, REMOVED_AT_ONCE + 10)
            stored = await reader.find(first.game_id)
            pages = reader.pages(first.game_id, last.position)
            await anext(pages)
            if not is_cleared:
                monkeypatch.setattr(type(replica.store.maintenance), "clear_remains", lambda *_: 0)
            end_and_archive(first)
            left = rows_in(log)
            assert bool(left) != is_cleared
            with pytest.raises(GameArchived):  # As an audit reads it, that has listed it before.
                LogGame(LogSource(log, log, replica.store), first.game_id, 1).audit(Trust())
            for work in [
                lambda: anext(pages),
                lambda: reader.latest(stored),
                lambda: reader.following(first, 4),
                lambda: reader.holds(first.game_id, 0, first.digest),
                lambda: one_pass(referee, first),
                lambda: referee.check_host(first, HOST),
            ]:
                with told_it_is_archived():
                    await work()
            await replica.runner._advance(first.game_id, None)
            replica.store.snapshots.add(first.game_id, [Snapshot(32, b"made meanwhile")])
            assert (replica.stuck, rows_in(log)) == ([], left)


def test_a_record_of_an_import_under_way_does_not_wait_for_a_leaf(tmp_path):
    @in_a_loop
    async def _():
        async with world_of(tmp_path, str(tmp_path / "first.sqlite")) as (world, _):
            referee = quiet_referee(world)
            [first] = await endless_game(referee)
            last = await referee.apply(first, Deed(BY_HOST, None, ABORT, ""), HOST)
        keys, log = tmp_path / "keys.json", str(tmp_path / "imports.sqlite")
        archive(Club(tmp_path, world.log, keys), log)
        archive(Club(tmp_path, log, keys))
        async with world_on(log) as world:
            with told_it_is_archived():
                await proof_for_record(quiet_referee(world), first, last)


WAITING = """SELECT 1 FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event_type = 'Lock'"""


@pytest.mark.parametrize(
    "write",
    [
        lambda store: add_game(store, 1),
        lambda store: store.append([after(link(1, 0), b"other")])[0],
    ],
    ids=["a repeated creation", "a move from an old state"],
)
def test_a_write_that_meets_the_removal_in_postgres_does_not_take_the_freed_place(write):
    """SQLite has one writer at a time."""
    log = shared_postgres().new_database()
    with open_log(log, writable=True) as store, ThreadPoolExecutor() as pool, opened(log) as other:
        add_game(store, 1, entries=3)
        other.execute("BEGIN")
        for table in OF_A_GAME:
            other.execute(f"DELETE FROM {table} WHERE game_id = ?", game_id(1))
        writing = pool.submit(write, store)
        while not writing.done() and not edit(log, WAITING):
            time.sleep(0.005)
        other.execute("COMMIT")
        assert not writing.result()
    assert rows_in(log) == 0
