"""A server's queries read the rows that they return, and not the rest of a big log."""

import pytest

from tablewright.log.ledger import LeafRow, Queued
from tablewright.log.location import is_postgres
from tablewright.match.duties import Duty
from tests.log.chains import add_game, game_id
from tests.log.editing import opened

GAMES = 4000
END_OF_TIME = (2**63 - 1, "")


def add_games(log):
    """Few of them are Ann's, few are running, and those are the oldest. All are due."""
    with opened(log) as database:
        hex_id = "lpad(to_hex(n), 32, '0')" if database.is_postgres else "printf('%032x', n)"
        numbers = f"""WITH RECURSIVE numbers (n) AS (
            SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {GAMES}
        )"""
        database.execute(
            f"""{numbers} INSERT INTO games SELECT {hex_id}, n, CASE WHEN n < 20 THEN ? END,
            CASE WHEN n < 40 THEN 'ann' ELSE 'bob' END FROM numbers""",
            b"seed",
        )
        database.execute("INSERT INTO due SELECT game_id, 0, 1, created_ms, 0 FROM games")


def work_in_sqlite(store, monkeypatch):
    """In steps of its virtual machine, of which a row takes at least three."""
    steps = []
    for connection in (store._db._reader._connection, store._db.writer.connection):
        connection.set_progress_handler(lambda: steps.append(1), 3)
    return steps


def work_in_postgres(store, monkeypatch):
    """In the rows that each part of a plan has handled."""
    rows, query = [], store._db.query

    def count(plan):
        handled = plan["Actual Rows"] + plan.get("Rows Removed by Filter", 0)
        rows.extend([1] * int(handled * plan["Actual Loops"]))
        for part in plan.get("Plans", []):
            count(part)

    def explained(statement, values=None):
        [([report],)] = query(f"EXPLAIN (ANALYZE, FORMAT JSON) {statement}", values)
        count(report["Plan"])
        return query(statement, values)

    monkeypatch.setattr(store._db, "query", explained)
    return rows


@pytest.mark.parametrize("has_statistics", [False, True])
def test_listing_and_finding_due_games_go_by_an_index(log, store, monkeypatch, has_statistics):
    add_games(log)
    if has_statistics:
        with opened(log) as database:
            database.execute("ANALYZE games, due" if database.is_postgres else "ANALYZE")
    work = (work_in_postgres if is_postgres(log) else work_in_sqlite)(store, monkeypatch)
    calls = [
        (store.schedule.soonest,),
        (store.catalogue.running_ids,),
        (store.schedule.claim, Duty.TIME_OUT, GAMES, GAMES, GAMES + 1, 2),
        *[
            (store.catalogue.newest, owner, running, before, 2)
            for owner in (None, "ann", "bob", "cy")
            for running in (None, True, False)
            for before in (END_OF_TIME, (30, ""))
        ],
    ]
    for call, *arguments in calls:
        work.clear()
        call(*arguments)
        assert len(work) < GAMES / 4, (call.__name__, arguments)
        assert work or call == store.catalogue.newest


def add_leaves(log):
    """Every game has a leaf, an import and a place in the queue. Every hundredth leaf has a head."""
    with opened(log) as database:
        database.execute(
            """INSERT INTO leaves SELECT created_ms - 1, game_id, owner, ?, ?,
            CASE WHEN created_ms / 100 * 100 = created_ms THEN 'head' END FROM games""",
            b"leaf",
            b"hashes",
        )
        database.execute("INSERT INTO leaf_queue SELECT game_id, 'end', created_ms FROM games")
        database.execute("INSERT INTO imports SELECT game_id, ? FROM games", b"proof")


@pytest.mark.parametrize("has_statistics", [False, True])
def test_the_ledgers_queries_go_by_an_index(log, store, monkeypatch, has_statistics):
    add_games(log)
    add_leaves(log)
    if has_statistics:
        with opened(log) as database:
            tables = " games, leaves, leaf_queue, imports" if database.is_postgres else ""
            database.execute(f"ANALYZE{tables}")
    work = (work_in_postgres if is_postgres(log) else work_in_sqlite)(store, monkeypatch)
    ledger, middle = store.ledger, game_id(GAMES // 2)
    batch = [LeafRow(GAMES + more, middle, "", b"leaf", b"hashes", None) for more in range(2)]
    calls = [
        (ledger.queued, 2),
        (ledger.rows, GAMES // 2, 2),
        (ledger.rows_at, [5, GAMES - 5]),
        (ledger.rows_for, [game_id(5), middle]),
        (ledger.last,),
        (ledger.next_with_head, GAMES // 2),
        (ledger.imported_proof, middle),
        (store.catalogue.rows_of, middle),
        (add_game, store, GAMES + 1),
        (ledger.extend, batch, [Queued(game_id(5), "end", "", 0)], [middle]),
    ]
    for call, *arguments in calls:
        work.clear()
        call(*arguments)
        assert 0 < len(work) < GAMES / 4, call.__name__
