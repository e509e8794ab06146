"""What both stores keep beside the entries: owners, due games and snapshots."""

import random
from concurrent.futures import ThreadPoolExecutor
from itertools import product

from tablewright.log.location import open_log
from tablewright.log.schedule import LONGEST_HOLD_MS, Job
from tablewright.log.values import PAGE, Derived, StoredGame, new_identity
from tablewright.match.duties import Due, Duty
from tablewright.record.snapshots import Snapshot
from tests.log.chains import SEED, add_game, after, game_id, link
from tests.log.editing import opened

TIME_OUT, BOT = Duty.TIME_OUT, Duty.BOT
END_OF_TIME = (2**63 - 1, "")


def add_due_game(store, number, time_ms, duty=TIME_OUT):
    game = StoredGame(game_id(number), 0, SEED)
    assert store.create(game, [link(number, 0)], Derived(Due(duty, time_ms)))


def timed(previous, time_ms, content=b""):
    """The next entry, with a deadline, and a snapshot that holds its content."""
    snapshot = Snapshot(previous.position + 1, content)
    due = Due(TIME_OUT, time_ms)
    return after(previous, content)._replace(due=due, was_due=True, snapshot=snapshot)


def derived(store, number):
    rows = store.catalogue.rows_of(game_id(number))
    return rows.due, rows.snapshots


def claimed(store, now_ms, until_ms, limit=10, duty=TIME_OUT):
    return [
        int(job.game_id, 16) for job in store.schedule.claim(duty, now_ms, now_ms, until_ms, limit)
    ]


def test_a_game_is_created_with_its_owner_deadline_and_snapshots_unless_its_id_is_taken(store):
    game, links = StoredGame(game_id(1), 7, SEED, "Zoë's"), [link(1, n) for n in range(3)]
    snapshots = [Snapshot(1, b"one"), Snapshot(2, b"two")]
    assert store.create(game, links, Derived(Due(BOT, 2**42), snapshots))
    other = Derived(Due(TIME_OUT, 1), [Snapshot(1, b"other")])
    assert not store.create(game._replace(owner="other"), links, other)
    assert (store.game(game.game_id), store.catalogue.rows_of(game.game_id).owner) == (
        game,
        "Zoë's",
    )
    assert derived(store, 1) == ([(2, BOT, 2**42)], snapshots)
    assert store.keeps_derived


def test_a_deadline_and_a_snapshot_go_in_only_with_their_entry(store):
    for number in range(4):
        add_due_game(store, number, 5)
    twice = timed(link(2, 0), 30, b"twice")
    batch = [
        timed(link(0, 0), 10, b"first"),
        timed(link(0, 0), 11, b"a rival"),
        after(link(0, 0), b"a rival", ends_game=True),
        timed(link(1, 0, b"another history"), 20),
        twice,
        twice,
        after(link(3, 0, b"another history"))._replace(was_due=True),
    ]
    assert store.append(batch) == [True, False, False, False, True, True, False]
    assert [derived(store, number) for number in range(4)] == [
        ([(1, TIME_OUT, 10)], [(1, b"first")]),
        ([(0, TIME_OUT, 5)], []),
        ([(1, TIME_OUT, 30)], [(1, b"twice")]),
        ([(0, TIME_OUT, 5)], []),
    ]


def test_repeating_an_entry_changes_nothing_that_a_later_one_has_written(store):
    add_due_game(store, 1, 5)
    pause = after(link(1, 0))._replace(was_due=True)
    resume = timed(pause.link, 20)
    move = timed(resume.link, 30)
    assert (store.append([pause]), store.schedule.soonest()) == ([True], {})
    assert store.append([resume]) == [True]
    assert store.append([move, resume, pause]) == [True] * 3
    assert store.append([pause, resume]) == [True] * 2
    assert derived(store, 1)[0] == [(3, TIME_OUT, 30)]


def test_an_ending_removes_the_deadline_even_if_its_sender_knows_of_none(store):
    add_due_game(store, 1, 5)
    add_due_game(store, 2, 6)
    assert store.append([after(link(1, 0), ends_game=True)]) == [True]
    assert store.schedule.soonest() == {TIME_OUT: 6}


def test_the_latest_snapshot_before_a_position_is_found_and_can_be_replaced(store):
    add_game(store, 1)
    store.snapshots.add(game_id(1), [Snapshot(64, b"b"), Snapshot(32, b"old")])
    store.snapshots.add(game_id(1), [Snapshot(32, b"a"), Snapshot(1, b"planted")])
    store.snapshots.add(game_id(1), [])
    store.snapshots.add(game_id(2), [Snapshot(96, b"another game's")])
    assert store.append([timed(link(1, 0), 5, b"true")]) == [True]
    found = [store.snapshots.latest(game_id(1), before) for before in (1, 32, 33, 64, 2**62)]
    assert found == [None, (1, b"true"), (32, b"a"), (32, b"a"), (64, b"b")]


def test_a_claim_takes_the_earliest_due_rows_of_its_duty_until_their_hold_ends(store):
    for number, time_ms in enumerate([30, 10, 20, 101]):
        add_due_game(store, number, time_ms)
    add_due_game(store, 9, 1, BOT)
    assert claimed(store, 100, 200, limit=2) == [1, 2]
    assert claimed(store, 100, 300) == [0]
    assert claimed(store, 100, 300) == []
    assert store.schedule.soonest() == {TIME_OUT: 10, BOT: 1}
    assert claimed(store, 199, 300) == [3]
    assert claimed(store, 200, 300) == [1, 2]
    assert claimed(store, 200, 300, duty=BOT) == [9]


def test_a_hold_ends_with_the_next_entry_and_counts_for_nothing_if_it_is_too_long(store):
    add_due_game(store, 1, 5)
    job = Job(game_id(1), 0)
    store.schedule.hold(job, 100 + LONGEST_HOLD_MS)
    assert claimed(store, 100, 200) == []
    assert store.schedule.claim(TIME_OUT, 99, 99, 200, 1) == [job]
    store.append([timed(link(1, 0), 6)])
    store.schedule.hold(job, 500)
    assert store.schedule.claim(TIME_OUT, 100, 100, 200, 1) == [Job(game_id(1), 1)]


def test_a_claim_that_finds_nothing_needs_no_write_lock(log, store):
    add_due_game(store, 1, 5)
    add_due_game(store, 2, 500)
    assert claimed(store, 100, 200) == [1]
    with opened(log) as database:
        postgres = database.is_postgres
        database.execute("BEGIN; LOCK due IN EXCLUSIVE MODE" if postgres else "BEGIN IMMEDIATE")
        assert claimed(store, 100, 200) == []


def test_timed_games_come_by_id_in_pages(store):
    duties = [BOT if number % 5 == 0 else TIME_OUT for number in range(2 * PAGE)]
    with store.maintenance.fill(new_identity()) as filling:
        for number, duty in enumerate(duties):
            game = StoredGame(game_id(number), 0, SEED)
            filling.add_game(game, [link(number, 0)], Derived(Due(duty, 1000 - number)))
    wanted = [game_id(number) for number, duty in enumerate(duties) if duty is TIME_OUT]
    assert store.schedule.timed_games("") == wanted[:PAGE]
    assert store.schedule.timed_games(wanted[PAGE - 1]) == wanted[PAGE:]
    assert store.schedule.timed_games(wanted[-1]) == []


def test_the_newest_games_come_in_pages_for_every_mix_of_owner_and_status(store):
    chance = random.Random(1)
    games = [
        StoredGame(game_id(n), chance.randrange(5), chance.choice([SEED, None]), owner)
        for n, owner in enumerate(["", "ann", "anna", "Ann"] * 10)
    ]
    with store.maintenance.fill(new_identity()) as filling:
        for number, game in enumerate(games):
            filling.add_game(game, [link(number, 0)])
    games.sort(key=lambda game: (game.created_ms, game.game_id), reverse=True)
    for owner, running in product([None, "", "ann", "nobody"], [None, True, False]):
        wanted = [
            game
            for game in games
            if owner in (None, game.owner) and running in (None, game.seed is not None)
        ]
        before = END_OF_TIME
        for start in range(0, len(wanted), 3):
            page = store.catalogue.newest(owner, running, before, 3)
            assert page == wanted[start : start + 3]
            before = page[-1].created_ms, page[-1].game_id
        assert store.catalogue.newest(owner, running, before, 3) == []


def test_refiling_drops_the_deadline_and_the_snapshots_unless_the_game_has_moved_on(store):
    add_due_game(store, 1, 5)
    move = timed(link(1, 0), 10)
    store.append([move])
    game, links = StoredGame(game_id(1), 0, SEED, "ann"), [link(1, 0), move.link]
    assert not store.maintenance.refile(game, links, entries_read=1)
    assert derived(store, 1) == ([(1, TIME_OUT, 10)], [(1, b"")])
    assert store.maintenance.refile(game, links, entries_read=2)
    assert (derived(store, 1), store.game(game_id(1))) == (([], []), game)


def test_rows_of_due_and_snapshots_are_strays_unless_some_game_has_their_id(log, store):
    add_due_game(store, 1, 5)
    add_due_game(store, 2, 5)
    with opened(log) as database:
        database.execute("DELETE FROM games WHERE game_id = ?", game_id(2))
        for name in (game_id(3), "no id"):
            database.insert("due", (name, 0, 1, 1, 0))
            for position in (32, 64):
                database.insert("snapshots", (name, position, b""))
    assert store.catalogue.strays() == ([game_id(2)], 6, ())


def test_junk_in_any_cell_stops_no_claim_beat_append_or_read(log, store):
    tables = {
        "due": ["game_id", "position", "duty", "time_ms", "held_until_ms"],
        "snapshots": ["game_id", "position", "content"],
        "heartbeat": ["id", "time_ms"],
        "downtimes": ["start_ms", "end_ms"],
        "games": ["owner"],
    }
    add_game(store, 1)
    add_game(store, 2)
    last, trials = link(2, 0), 0
    with opened(log) as database:
        if database.is_postgres:
            database.execute("ALTER TABLE downtimes DROP CONSTRAINT downtimes_pkey")
        for table, column in [(name, each) for name in tables for each in tables[name]]:
            if database.is_postgres and column not in ("game_id", "position", "id"):
                database.execute(f"ALTER TABLE {table} ALTER {column} DROP NOT NULL")
            for junk in [None, -(2**63), 2**63 - 1, 0.5, "x", "\0", b"\xff"]:
                for name in ("due", "snapshots", "heartbeat", "downtimes"):
                    database.execute(f"DELETE FROM {name}")
                database.insert("due", (game_id(1), 0, 1, 5, 0))
                database.insert("snapshots", (game_id(1), 32, b""))
                database.insert("heartbeat", (1, 50))
                database.insert("downtimes", (10, 20))
                if not database.accepts(f"UPDATE {table} SET {column} = ?", junk):
                    continue
                trials += 1
                move = timed(last, 6)
                assert store.append([move]) == [True]
                last = move.link
                read_everything(store)
                if column in ("position", "held_until_ms"):
                    assert claimed(store, 100, 200) == [1, 2]
                assert 2 in claimed(store, 200, 300)
                for downtime in store.heartbeat.beat(100, 2000, 0).downtimes:
                    assert (type(downtime.start_ms), type(downtime.end_ms)) == (int, int)
                assert store.heartbeat.beat(5000, 2000, 4999).downtimes == [(100, 5000)]
    assert trials > 30


def read_everything(store):
    rows = store.catalogue.rows_of(game_id(1))
    assert all(isinstance(cell, int | None) for row in rows.due for cell in row)
    for snapshot in filter(None, [*rows.snapshots, store.snapshots.latest(game_id(1), 2**62)]):
        assert (type(snapshot.position), type(snapshot.content)) == (int, bytes)
    games = store.catalogue.newest(None, None, END_OF_TIME, 9)
    assert [game.game_id for game in games] == [game_id(2), game_id(1)]
    assert all("\0" not in owner for owner in [rows.owner, *(game.owner for game in games)])
    assert all(isinstance(time_ms, int) for time_ms in store.schedule.soonest().values())
    assert store.schedule.timed_games("") in ([game_id(1), game_id(2)], [game_id(2)])
    assert store.catalogue.strays().unlisted == []


def test_replicas_that_append_claim_and_beat_at_once_never_get_the_same_row(log, store):
    games = 12
    for number in range(games):
        add_due_game(store, number, 0)

    def work(name):
        chance, jobs = random.Random(name), []
        with open_log(log, writable=True) as replica:
            for step in range(15):
                lasts = [replica.last(game_id(n)) for n in chance.sample(range(games), games // 2)]
                replica.append([timed(last, chance.randrange(99), name) for last in lasts])
                jobs += replica.schedule.claim(TIME_OUT, 100, 100, 200, 4)
                replica.heartbeat.beat(step * 3000, 2000, 0)
        return jobs

    with ThreadPoolExecutor(3) as threads:
        jobs = [job for each in threads.map(work, [b"ann", b"bob", b"cy"]) for job in each]
    assert len(set(jobs)) == len(jobs) > games
    for number in range(games):
        rows = store.catalogue.rows_of(game_id(number))
        assert [row.position for row in rows.due] == [len(rows.links) - 1]
        for each, snapshot in zip(rows.links[1:], rows.snapshots, strict=True):
            assert each.entry.endswith(snapshot.content)
