"""Snapshots make any position cheap to reach, and no fault in one changes an answer."""

import asyncio
import gc
import sqlite3
from contextlib import closing

import pytest

from tablewright.games.refusal import Refusal
from tablewright.log.errors import LogUnavailable
from tablewright.log.values import PAGE
from tablewright.match.match import Match
from tablewright.record import chain
from tablewright.record.chain import Link
from tablewright.record.snapshots import Snapshot, signed_message, snapshot_of
from tablewright.referee.keys.keyring import Status, new_key
from tablewright.referee.keys.roles import seat_role
from tablewright.referee.keys.signing import sign_snapshot
from tablewright.server.calls.updates import NO_EXTRAS, write_sealed_update
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.log_pb2 import Entry
from tests.postgres import log_in_each_store  # noqa: F401
from tests.server.calls import query, refusal
from tests.server.heavy_calls import long_game
from tests.server.long_games import count_reads, endless_game, quiet_referee
from tests.tables.replicas import KEYS, world_on

ENTRIES = 100
MOST_READ = 1 + 1 + 32
"""The first entry, the snapshot's, and those after it."""


def sql(log, statement, *values):
    with closing(sqlite3.connect(log)) as connection, connection:
        connection.execute(statement, values)


def told(referee, signed):
    return write_sealed_update(referee.seal(signed), signed, seat_role(0), NO_EXTRAS, None)


def on_a_long_game(log, check):
    async def run():
        async with world_on(str(log)) as world:
            referee = quiet_referee(world)
            positions = await endless_game(referee, ENTRIES)
            await check(referee, await referee.reader.find(positions[0].game_id), positions)

    asyncio.run(run())


def test_every_position_is_reached_from_the_snapshot_before_it_as_the_player_saw_it(log):
    async def check(referee, game, positions):
        counts = count_reads(referee.store)
        for position in [0, 1, 31, 32, 33, 63, 64, 65, 96, 97, 99]:
            counts.clear()
            read = await referee.reader.at(game, position)
            assert told(referee, read.latest) == told(referee, positions[position])
            assert dict(read.setup.labels) == {"club": "north"}
            assert counts["entries"] <= MOST_READ

    on_a_long_game(log, check)


def test_a_whole_replay_keeps_no_more_positions_as_it_goes_on(tmp_path):
    async def run():
        async with world_on(str(tmp_path / "log.sqlite")) as world:
            referee = quiet_referee(world)
            last = (await endless_game(referee, 3 * PAGE + 1))[-1]
            reader, page, alive = referee.reader, referee.reader.page, []

            def counting_page(*arguments):
                gc.collect()
                alive.append(sum(type(each) is Match for each in gc.get_objects()))
                return page(*arguments)

            reader.page = counting_page
            await reader.replayed(await reader.find(last.game_id), last.position)
            return alive

    _, after_one_page, _, after_three_pages = asyncio.run(run())
    assert after_three_pages <= after_one_page


def test_a_false_snapshot_is_passed_over_and_replaced(tmp_path):
    async def check(referee, game, positions):
        store, key = referee.store, KEYS.active
        [link] = store.read(game.game_id, 96, 1)
        true = store.snapshots.latest(game.game_id, 97)
        other_game = (await endless_game(referee, 1))[0].match
        garbled = key.sign(signed_message(link, b"later"))
        counts = count_reads(store)
        for content in [
            b"",
            true.content[:-1] + bytes([true.content[-1] ^ 1]),
            store.snapshots.latest(game.game_id, 65).content,
            sign_snapshot(new_key(Status.ACTIVE), link, positions[95].match).content,
            sign_snapshot(key, link, other_game).content,
            snapshot_of(link, b"later", key.key_id, garbled).content,
        ]:
            store.snapshots.add(game.game_id, [Snapshot(96, content)])
            counts.clear()
            latest = (await referee.reader.latest(game)).latest
            assert told(referee, latest) == told(referee, positions[-1])
            assert counts["entries"] < 2 * 32, "the one before should serve"
            assert store.snapshots.latest(game.game_id, 97) == true

    on_a_long_game(tmp_path / "log.sqlite", check)


def test_snapshots_where_none_belongs_cost_one_look(tmp_path):
    async def check(referee, game, positions):
        content = referee.store.snapshots.latest(game.game_id, 65).content
        strays = [Snapshot(position, content) for position in [*range(65, 96), 1000]]
        referee.store.snapshots.add(game.game_id, strays)
        counts = count_reads(referee.store)
        read = await referee.reader.at(game, 96)
        assert told(referee, read.latest) == told(referee, positions[96])
        assert counts["entries"] == MOST_READ + 1

    on_a_long_game(tmp_path / "log.sqlite", check)


def test_a_game_with_no_snapshots_is_replayed_once_for_all_who_ask(tmp_path):
    log = tmp_path / "log.sqlite"

    async def check(referee, game, positions):
        written = [referee.store.snapshots.latest(game.game_id, before) for before in (33, 65, 97)]
        sql(log, "DELETE FROM snapshots")
        counts = count_reads(referee.store)
        await asyncio.gather(*[referee.reader.at(game, 97 + n % 3) for n in range(30)])
        assert counts["entries"] <= ENTRIES + 2 * 5
        assert [
            referee.store.snapshots.latest(game.game_id, each) for each in (33, 65, 97)
        ] == written

    on_a_long_game(log, check)


@pytest.mark.parametrize("fault", ["DELETE FROM snapshots", "DROP TABLE snapshots"])
def test_a_game_is_read_though_its_snapshots_can_be_neither_read_nor_written(tmp_path, fault):
    log = tmp_path / "log.sqlite"

    def full_disk(*_):
        raise LogUnavailable("The disk is full.")

    async def check(referee, game, positions):
        sql(log, fault)
        referee.store.snapshots.add = full_disk
        latest = (await referee.reader.latest(game)).latest
        assert told(referee, latest) == told(referee, positions[-1])

    on_a_long_game(log, check)


@pytest.mark.parametrize(
    ("change", "spoils_get_game"),
    [
        ("UPDATE entries SET signature = zeroblob(64) WHERE game_id = ? AND position = 0", True),
        ("UPDATE games SET seed = zeroblob(32) WHERE game_id = ?", True),
        ("UPDATE entries SET signature = zeroblob(64) WHERE game_id = ? AND position = 64", True),
        ("UPDATE entries SET signature = zeroblob(64) WHERE game_id = ? AND position = 66", True),
        ("UPDATE entries SET signature = zeroblob(64) WHERE game_id = ? AND position = 5", False),
        ("DELETE FROM entries WHERE game_id = ? AND position = 5", False),
    ],
)
def test_a_snapshot_hides_no_damage_in_what_a_call_hands_out(server, change, spoils_get_game):
    table, _ = long_game(server, 70)
    before = table.latest()
    assert query(server, "SELECT count(*) FROM snapshots WHERE game_id = ?", table.id) == [(2,)]
    query(server, change, table.id)
    record = pb.GetRecordRequest(game_id=table.id, token=table.tokens.host)
    assert refusal(next, server.stub.GetRecord(record)) == "DATA_LOSS LOG_LOST_ENTRIES"
    assert refusal(table.watch) == "DATA_LOSS LOG_LOST_ENTRIES"
    if spoils_get_game:
        assert refusal(table.latest) == "DATA_LOSS LOG_LOST_ENTRIES"
    else:
        assert table.latest() == before


def test_a_server_compares_the_events_of_the_entries_that_it_reads(tmp_path):
    async def check(referee, game, positions):
        [link] = referee.store.read(game.game_id, ENTRIES - 1, 1)
        entry = Entry.FromString(link.entry)
        entry.events.add().CopyFrom(entry.events[0])
        body = entry.SerializeToString()
        signed = Link(game.game_id, link.position, body, b"")
        signature = KEYS.active.sign(
            chain.signed_message(game.game_id, link.position, signed.digest())
        )
        change = "UPDATE entries SET entry = ?, signature = ? WHERE position = ?"
        sql(tmp_path / "log.sqlite", change, body, signature, link.position)
        with pytest.raises(Refusal, match="position 99 is against the rules"):
            await referee.reader.latest(game)

    on_a_long_game(tmp_path / "log.sqlite", check)
