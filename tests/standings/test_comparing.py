"""Matchpoints, points above the field, and places. Every expected figure was worked on paper."""

import re
from pathlib import Path

import pytest

from tablewright.v1.log_pb2 import SENDER_HOST
from tablewright_replay.league import walk
from tests.replay.command_line import run, run_json
from tests.replay.signed_games import Signed, save_log
from tests.standings.duplicate import RoundTable, ids_of, new_round, paper_night, records, rows_of

MANUAL = Path(__file__).parents[2] / "docs/standings.md"
COMPARED = "player", "matchpoints", "available", "above_field"


def test_the_night_in_the_manual_comes_out_as_on_paper(tmp_path):
    code, document = run_json("standings", *records(tmp_path, *paper_night()))
    [shared] = document["rounds"]
    assert [[table["points"] for table in deal["results"]] for deal in shared["deals"]] == [
        [[0, 6], [3, 3], [0, 0]],
        [[2, 4], [2, 4], [5, 1]],
        [[1, 5], [2, 4]],
    ]
    assert rows_of(document, "place", *COMPARED, "score", "wins", "points", "own_share") == [
        (1, "Ida", 4.5, 5, 11, 0.9, 1, 11, 1),
        (2, "Bo", 3.5, 4, 9, 0.875, 1, 10, 1),
        (2, "Di", 3.5, 4, 9, 0.875, 1, 10, 1),
        (4, "Flo", 3, 5, 2, 0.6, 1, 12, 1),
        (4, "Hal", 3, 5, 2, 0.6, 1, 12, 1),
        (6, "Ed", 2, 5, -2, 0.4, 0, 6, 1),
        (6, "Gus", 2, 5, -2, 0.4, 0, 6, 1),
        (8, "Ann", 0.5, 4, -9, 0.125, 0, 2, 1),
        (8, "Cy", 0.5, 4, -9, 0.125, 0, 2, 1),
        (10, "Jo", 0.5, 5, -11, 0.1, 0, 7, 1),
        (10, "Lu", 0.5, 5, -11, 0.1, 0, 7, 1),
        (12, "Kit", 0, 5, 0, 0, 0, 0, 0),
    ]
    assert (code, [each["player"] for each in document["absences"]]) == (0, ["Kit"])


def test_the_manual_shows_what_is_printed_and_explains_every_field(tmp_path):
    manual, night = MANUAL.read_text("utf-8"), records(tmp_path, *paper_night())
    assert run("standings", *night).stdout == re.search(r"```\n(Pepper\n.*?)```", manual, re.S)[1]
    document = run_json("standings", *night)[1]
    [shared] = document["rounds"]
    parts = document["standings"][0], document["absences"][0], shared, shared["deals"][0]
    assert [key for part in (document, *parts) for key in part if f"`{key}`" not in manual] == []


def test_the_order_and_the_kind_of_the_sources_change_nothing(tmp_path):
    night, log = records(tmp_path, *paper_night()), save_log(tmp_path / "log", *paper_night())
    page = run("standings", *night, "--html", "-").stdout
    assert run("standings", *night[::-1], "--html", "-").stdout == page
    assert run("standings", log, *night, "--jobs", 2, "--html", "-").stdout == page


def test_no_game_is_lost_when_other_processes_take_over(tmp_path, monkeypatch):
    monkeypatch.setattr(walk, "_HEAD_START_S", -1)
    document = run_json("standings", *records(tmp_path, *paper_night()))[1]
    assert document["counted"] == [table.id for table in paper_night()]


def test_with_three_sides_a_result_is_points_less_the_opponents_average(tmp_path):
    tables = new_round("A B C", "D E F", "G H I", hand_limit="1")
    for table, trump in zip(tables, "CDH", strict=True):
        table.hand(0, 1, trump)
    assert [table.game.table.scores for table in tables] == [[4, 1, 3], [4, 3, 1], [3, 3, 2]]
    assert sorted(rows_of(run_json("standings", *records(tmp_path, *tables))[1], *COMPARED)) == [
        ("A", 1.5, 2, 0.75),
        ("B", 0, 2, -3),
        ("C", 2, 2, 2.25),
        ("D", 1.5, 2, 0.75),
        ("E", 1.5, 2, 1.5),
        ("F", 0, 2, -2.25),
        ("G", 0, 2, -1.5),
        ("H", 1.5, 2, 1.5),
        ("I", 1, 2, 0),
    ]


def test_a_hand_that_a_resignation_cuts_short_is_no_result(tmp_path):
    first, second = new_round("A B", "C D", hand_limit="2")
    first.hand(0, 1, "C").play(6).act("resign", 1)
    second.hand(0, 1, "H").hand(0, 1, "C")
    document = run_json("standings", *records(tmp_path, first, second))[1]
    # On deal 1, seat 0 scores 3 to 5 at the first table, and 1 to 7 at the second.
    assert rows_of(document, *COMPARED, "wins") == [
        ("A", 1, 1, 4, 1),
        ("D", 1, 1, 4, 1),
        ("B", 0, 1, -4, 0),
        ("C", 0, 1, -4, 0),
    ]


def test_table_actions_in_the_middle_of_a_hand_change_no_result(tmp_path):
    first, second = new_round("A B", "C D", hand_limit="1")
    while first.game.table.tricks is None:
        first.send(first.game.legal_actions()[first.game.table.auction.highest is None])
    first.pause().resume().hand()
    [shared] = run_json("standings", *records(tmp_path, first, second.hand()))[1]["rounds"]
    [deal] = shared["deals"]
    assert [table["points"] for table in deal["results"]] == [first.game.table.scores, [0, 0]]


def test_an_absent_player_keeps_a_loss_and_a_bot_is_in_the_field_but_has_no_row(tmp_path):
    listed = ids_of("round", 2)
    first = RoundTable(listed, listed[0], "ABCD", hand_limit="1")
    first.act("leave", 2, SENDER_HOST).hand(0, 1, "C")
    bots = RoundTable(listed, listed[1], "WXYZ", hand_limit="1", bots=range(4)).hand(0, 1, "H")
    assert (first.game.table.scores, bots.game.table.scores) == ([-6, 6], [3, 3])
    document = run_json("standings", *records(tmp_path, first, bots))[1]
    assert rows_of(document, *COMPARED, "points") == [
        ("B", 1, 1, 12, 6),
        ("D", 1, 1, 12, 6),
        ("A", 0, 1, -12, -6),
        ("C", 0, 1, -12, -6),
    ]


@pytest.mark.parametrize("ruleset", ["ginny-o", "gems"])
def test_other_games_compare_wins(tmp_path, plugins, ruleset):
    tables = new_round("A B", "C D", "E F", ruleset=ruleset)
    for table, loser in zip(tables, [0, 1, 1], strict=True):
        table.act("resign", loser)
    night = records(tmp_path, *tables)
    assert rows_of(run_json("standings", *night)[1], "place", *COMPARED) == [
        (1, "B", 2, 2, 1),
        (2, "C", 1.5, 2, 0.5),
        (2, "E", 1.5, 2, 0.5),
        (4, "D", 0.5, 2, -0.5),
        (4, "F", 0.5, 2, -0.5),
        (6, "A", 0, 2, -1),
    ]
    assert "Won by <bdi>B</bdi>." in run("standings", *night, "--html", "-").stdout


@pytest.mark.parametrize(
    "difference", [{"seed": 2}, {"min_bid": "2"}, {"listed": ids_of("round", 3)}]
)
def test_games_that_only_list_each_other_are_not_compared(tmp_path, difference):
    listed = ids_of("round", 2)
    same = {"listed": listed, "hand_limit": "1"}
    first = RoundTable(game_id=listed[0], players="AB", **same).hand()
    second = RoundTable(game_id=listed[1], players="CD", **same | difference).hand()
    code, document = run_json("standings", *records(tmp_path, first, second))
    assert rows_of(document, "games", "available", "score") == [(1, 0, None)] * 4
    assert (code, document["log_findings"][0]["reason"]) == (1, "BROKEN_ROUND")


def test_each_game_has_its_own_table_in_which_the_uncompared_follow_by_wins(tmp_path):
    tables = [table.hand() for table in new_round("A B", "C D", hand_limit="1")]
    others = [
        Signed(ruleset, list(names)).act("resign", 1)
        for ruleset, names in [("pepper", "FE"), ("pepper", "FG"), ("ginny-o", "BA")]
    ]
    document = run_json("standings", *records(tmp_path, *tables, *others))[1]
    assert rows_of(document, "game", "place", "player", "games", "score") == [
        ("ginny-o", 1, "B", 1, None),
        ("ginny-o", 2, "A", 1, None),
        *[("pepper", 1, name, 1, 0.5) for name in "ABCD"],
        ("pepper", 5, "F", 2, None),
        ("pepper", 6, "E", 1, None),
        ("pepper", 6, "G", 1, None),
    ]


def test_a_game_missing_from_its_round_is_named(tmp_path):
    first, second, third = paper_night()
    night = records(tmp_path, first, second)
    assert run_json("standings", *night)[1]["rounds"][0]["missing"] == [third.id]
    assert f"{third.id}  It is in round 1, but in no source" in run("standings", *night).stdout


def test_a_player_at_two_tables_of_a_round_is_pointed_out(tmp_path):
    tables = [table.hand() for table in new_round("Ann Bo", "Cy Ann", hand_limit="1")]
    document = run_json("standings", *records(tmp_path, *tables))[1]
    assert document["remarks"] == ["Ann held 2 seats in round 1."]
