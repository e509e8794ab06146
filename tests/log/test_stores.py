"""What both stores must do."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tablewright.log.errors import LogError, LogUnreadable
from tablewright.log.location import open_log
from tablewright.log.values import PAGE, Append, StoredGame, new_identity
from tests.log import racer
from tests.log.chains import SEED, add_game, after, contents, game_id, link
from tests.programs import ROOT


def test_a_log_keeps_its_identity_games_and_keys_when_it_is_opened_again(log):
    with open_log(log, writable=True) as store:
        identity = store.identity
        assert add_game(store, 1, entries=3, created_ms=2**42)
        store.add_public_key("k1", b"one")
        store.add_public_key("k1", b"another")
    assert (len(identity.log_id), len(identity.salt)) == (16, 32)
    for writable in (False, True):
        with open_log(log, writable=writable) as store:
            store.check()
            assert store.identity == identity
            assert store.game(game_id(1)) == StoredGame(game_id(1), 2**42, SEED)
            assert contents(store.links(game_id(1))) == contents(link(1, n) for n in range(3))
            assert store.public_keys() == {"k1": b"one"}


def test_an_unknown_game_has_nothing(store):
    unknown = game_id(9)
    assert (store.game(unknown), store.last(unknown), store.read(unknown, 0)) == (None, None, [])
    assert (store.heads([unknown]), store.ends([unknown]), store.catalogue.count()) == ({}, [], 0)
    assert (store.heads([]), store.ends([]), store.append([])) == ({}, [], [])


def test_a_taken_id_leaves_the_first_game_as_it_was(store):
    assert add_game(store, 1)
    assert not add_game(store, 1, entries=4, seed=b"other")
    assert (store.game(game_id(1)).seed, store.last(game_id(1)).position) == (SEED, 0)


def test_a_game_is_created_whole_or_not_at_all(store):
    with pytest.raises(LogError):
        store.create(StoredGame(game_id(1), 0, SEED), [link(1, 0), link(1, 1), link(1, 1)])
    assert (store.game(game_id(1)), store.last(game_id(1))) == (None, None)
    store.check()


def test_an_entry_goes_in_only_at_a_free_position_after_the_entry_that_it_names(store):
    for number in range(5):
        add_game(store, number, entries=2)
    results = store.append(
        [
            after(link(4, 1)),
            after(link(3, 0), b"the position is taken"),
            after(link(2, 1, b"another history")),
            Append(link(1, 3), link(1, 1).hash(), False),
            after(link(9, 0)),
            after(link(0, 1)),
        ]
    )
    assert results == [True, False, False, False, False, True]
    heads = store.heads([game_id(number) for number in (0, 1, 2, 3, 4, 9)])
    assert heads == {game_id(number): head for number, head in enumerate([2, 1, 1, 1, 2])}


def test_of_two_rivals_in_one_batch_the_first_wins(store):
    add_game(store, 1)
    first, second = after(link(1, 0), b"z"), after(link(1, 0), b"a", ends_game=True)
    assert store.append([first, second]) == [True, False]
    assert contents(store.read(game_id(1), 1)) == contents([first.link])
    assert store.game(game_id(1)).seed == SEED


def test_appending_the_same_entry_again_is_harmless(store):
    add_game(store, 1)
    append = after(link(1, 0))
    assert store.append([append, append]) == [True, True]
    assert store.append([append]) == [True]
    assert len(store.read(game_id(1), 0)) == 2


def test_the_entry_that_ends_a_game_clears_its_seed_and_no_other(store):
    for number in range(3):
        add_game(store, number)
    refused = after(link(1, 0, b"another history"), ends_game=True)
    batch = [after(link(0, 0), ends_game=True), refused, after(link(2, 0))]
    assert store.append(batch) == [True, False, True]
    assert [game.seed for game in store.catalogue.games()] == [None, SEED, SEED]
    assert [game.game_id for game in store.catalogue.games(running_only=True)] == [
        game_id(1),
        game_id(2),
    ]


def test_a_long_game_is_read_in_pages(store):
    add_game(store, 1, entries=2 * PAGE)
    assert [each.position for each in store.read(game_id(1), 5)] == list(range(5, 5 + PAGE))
    assert [each.position for each in store.read(game_id(1), 7, 2)] == [7, 8]
    assert store.read(game_id(1), 2**31) == []
    assert [each.position for each in store.links(game_id(1))] == list(range(2 * PAGE))
    assert sorted(each.position for each in store.ends([game_id(1)])) == [0, 2 * PAGE - 1]


def test_games_come_oldest_first_then_by_id_across_pages(store):
    games = [
        StoredGame(game_id(number), number % 3, SEED if number % 2 else None)
        for number in range(2 * PAGE + 40)
    ]
    with store.maintenance.fill(new_identity()) as filling:
        for number, game in enumerate(games):
            filling.add_game(game, [link(number, 0)])
    games.sort(key=lambda game: (game.created_ms, game.game_id))
    assert list(store.catalogue.games()) == games
    assert list(store.catalogue.games(running_only=True)) == [game for game in games if game.seed]
    assert list(store.catalogue.games("0" * 30)) == [
        game for game in games if int(game.game_id, 16) < 256
    ]
    assert store.catalogue.count() == len(games)
    assert store.append([after(link(number, 0)) for number in range(PAGE)]) == [True] * PAGE


def test_a_prefix_is_plain_text(store):
    for number in (0xA0, 0xAF, 0xB0, 0x9F):
        add_game(store, number << 120)
    assert [game.game_id[:2] for game in store.catalogue.games("a")] == ["a0", "af"]
    assert len(list(store.catalogue.games(game_id(0xB0 << 120), running_only=True))) == 1
    for prefix in ["%", "_", "a%", "'", "a\0", "\udcff", "é", "A", "a" * 40]:
        assert list(store.catalogue.games(prefix)) == []


def test_a_filling_that_is_interrupted_leaves_the_log_as_it_was(log):
    def fill_halfway(store):
        with store.maintenance.fill(new_identity()) as filling:
            filling.add_game(StoredGame(game_id(1), 0, SEED), [link(1, 0)])
            filling.add_public_key("k1", b"one")
            raise KeyboardInterrupt

    with open_log(log, writable=True) as store:
        identity = store.identity
        with pytest.raises(KeyboardInterrupt):
            fill_halfway(store)
    with open_log(log, writable=False) as store:
        assert (store.identity, store.catalogue.count(), store.public_keys()) == (identity, 0, {})
        assert store.last(game_id(1)) is None


def test_a_log_with_a_game_cannot_be_filled(store):
    add_game(store, 1)
    with (
        pytest.raises(LogError, match="already holds games"),
        store.maintenance.fill(new_identity()),
    ):
        pass


def test_reading_a_log_that_is_not_there_does_not_make_it(log, tmp_path):
    for _ in range(2):
        with pytest.raises(LogUnreadable, match="There is no log at"):
            open_log(log, writable=False)
    assert list(tmp_path.iterdir()) == []


def test_a_reader_follows_a_writer(log, store):
    add_game(store, 1)
    with open_log(log, writable=False) as reader:
        for position in range(3):
            assert reader.last(game_id(1)).position == position
            assert store.append([after(link(1, position))]) == [True]


def test_many_threads_share_one_store(store):
    def play(number):
        add_game(store, number)
        return [
            (store.append([after(link(number, position))]), store.last(game_id(number)).position)
            for position in range(5)
        ]

    with ThreadPoolExecutor(12) as threads:
        results = list(threads.map(play, range(24)))
    assert results == [[([True], position) for position in range(1, 6)]] * 24


def test_processes_that_start_together_and_race_agree_on_one_winner_for_each_position(log):
    names = ["ann", "bob", "cy"]
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "tests.log.racer", name],
            cwd=ROOT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        for name in names
    ]
    assert [process.stdout.readline() for process in processes] == ["ready\n"] * 3
    for process in processes:
        print(log, file=process.stdin, flush=True)
    reports = [json.loads(process.communicate(timeout=120)[0]) for process in processes]

    assert sorted(tuple(won) for report in reports for won in report["won"]) == [
        (number, position)
        for number in range(racer.GAMES)
        for position in range(racer.POSITIONS + 1)
    ]
    with open_log(log, writable=False) as store:
        assert {report["log_id"] for report in reports} == {store.identity.log_id.hex()}
        assert list(store.catalogue.games(running_only=True)) == []
        for name, report in zip(names, reports, strict=True):
            for number, position in report["won"]:
                [stored] = store.read(game_id(number), position, 1)
                assert position == 0 or stored.entry.endswith(name.encode())
