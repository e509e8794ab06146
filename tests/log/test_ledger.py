"""What both stores must do with the ledger's tables. They treat leaves and heads as opaque."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from tablewright.log.errors import LogError
from tablewright.log.ledger import MOST_LEAVES, LeafRow
from tablewright.log.location import open_log
from tablewright.log.values import Derived, StoredGame, new_identity
from tests.log.chains import add_game, after, game_id, link
from tests.log.editing import edit


def leaf(position, number, kind="start", head=None):
    text = f"{kind} {game_id(number)} hash".encode()
    return LeafRow(position, game_id(number), "ann", text, b"\0\xff%d" % position, head)


def queue_of(store):
    return sorted((int(each.game_id, 16), each.kind) for each in store.ledger.queued(99))


def test_a_leaf_is_queued_with_its_entry_and_only_with_it(store):
    add_game(store, 1)
    add_game(store, 2, seed=None)
    imported = StoredGame(game_id(3), 0, None, "bo")
    store.create(imported, [link(3, 0)], Derived(imported_proof=b"{}"))
    store.append([after(link(1, 0))])
    assert store.append([after(link(1, 0), b"late", ends_game=True)]) == [False]
    assert queue_of(store) == [(1, "start"), (2, "end"), (2, "start"), (3, "imported")]
    assert [store.ledger.imported_proof(game_id(number)) for number in (2, 3)] == [None, b"{}"]
    assert store.append([after(link(1, 1), ends_game=True)]) == [True]
    assert queue_of(store)[:2] == [(1, "end"), (1, "start")]


def test_the_queue_gives_the_longest_waiting_first_with_their_owners(log, store):
    for number in (1, 2, 3):
        store.create(StoredGame(game_id(number), 0, b"seed", f"owner{number}"), [link(number, 0)])
    edit(log, "UPDATE leaf_queue SET queued_ms = queued_ms - 60000 WHERE game_id = ?", game_id(2))
    edit(log, "UPDATE leaf_queue SET queued_ms = queued_ms - 90000 WHERE game_id = ?", game_id(3))
    first, second = store.ledger.queued(2)
    assert (first.owner, second.owner) == ("owner3", "owner2")
    assert first.waited_ms >= 90000
    assert second.waited_ms >= 60000


def test_rows_come_back_as_they_went_in(store):
    ledger = store.ledger
    assert (ledger.last(), ledger.head(), ledger.rows(0), ledger.tree().size) == (None, None, [], 0)
    rows = [leaf(n, n % 7, head="head\n— ü\n" if n % 100 == 99 else None) for n in range(300)]
    assert ledger.extend(rows[:MOST_LEAVES], [])
    assert ledger.extend(rows[MOST_LEAVES:], [])
    assert (ledger.rows(5, 2), ledger.last()) == (rows[5:7], rows[-1])
    assert [row for page in ledger.walk(1, 299) for row in page] == rows[1:299]
    assert sorted(ledger.rows_at([200, 3, 300])) == [rows[3], rows[200]]
    assert ledger.rows_for([game_id(2), game_id(9)]) == rows[2::7]
    assert [ledger.next_with_head(n) for n in (99, 100, 300)] == [rows[99], rows[199], None]


def test_a_batch_whose_place_is_taken_changes_nothing(store):
    add_game(store, 1)
    add_game(store, 2)
    assert store.ledger.extend([leaf(0, 9)], [])
    queued = store.ledger.queued(9)
    assert not store.ledger.extend([leaf(0, 1), leaf(1, 2)], queued, [game_id(1)])
    assert (store.ledger.rows(0), len(queue_of(store))) == ([leaf(0, 9)], 2)
    assert store.game(game_id(1)) is not None
    assert store.ledger.extend([], [each for each in queued if each.game_id == game_id(2)])
    assert queue_of(store) == [(1, "start")]


def test_the_id_of_a_removed_game_is_never_given_again(store):
    add_game(store, 1, entries=3)
    assert store.ledger.extend([leaf(0, 1, "archived")], [], [game_id(1)])
    assert not add_game(store, 1)
    assert (store.game(game_id(1)), store.read(game_id(1), 0), queue_of(store)) == (None, [], [])
    with pytest.raises(LogError, match="already holds"), store.maintenance.fill(new_identity()):
        pass


def test_a_filling_queues_just_the_leaves_that_a_game_lacks(store):
    with store.maintenance.fill(new_identity()) as filling:
        filling.add_leaves([leaf(0, 1), leaf(1, 2), leaf(2, 2, "end")])
        for number in (1, 2, 3):
            filling.add_game(StoredGame(game_id(number), 0, None), [link(number, 0)])
        assert [filling.remove_game(game_id(3)) for _ in range(2)] == [True, False]
    assert (queue_of(store), store.catalogue.count()) == ([(1, "end")], 2)


def test_of_batches_that_race_for_a_place_just_one_goes_in_and_whole(log, store):
    racers, rounds = 3, 20
    start = Barrier(racers, timeout=60)

    def race(number):
        won = []
        with open_log(log, writable=True) as own:
            for _ in range(rounds):
                size = len(own.ledger.rows(0))
                batch = [leaf(size + more, number) for more in range(number + 1)]
                start.wait()
                won += [batch] * own.ledger.extend(batch, [])
                start.wait()
        return won

    with ThreadPoolExecutor(racers) as threads:
        batches = sorted(batch for won in threads.map(race, range(racers)) for batch in won)
    assert len(batches) == rounds
    assert store.ledger.rows(0) == [row for batch in batches for row in batch]
