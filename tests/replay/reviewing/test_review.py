"""`tablewright review`, in print and as JSON."""

import json
import re
from pathlib import Path

import pytest

from tablewright.v1.log_pb2 import SENDER_HOST
from tests.programs import ROOT
from tests.replay.command_line import assert_one_error, run
from tests.replay.reviewing import sheets
from tests.replay.reviewing.judging import review, reviewed
from tests.replay.showing.games import HAND, HOSTILE_NAMES, REVOKE, WORKED, lines
from tests.replay.showing.pseudo_terminal import PseudoTerminal
from tests.replay.showing.tables import eventful, lost_on_time
from tests.replay.signed_games import Signed, one_hand, save_log
from tests.replay.small_games import SHEET

PAGE = ROOT / "docs" / "review.md"


def move(document, number):
    [found] = [each for each in document["moves"] if each["move"] == number]
    return found


def test_a_blunder_is_printed_with_the_better_move_and_blamed_for_the_loss():
    result = review(sheets.WRONG_TRUMP_AND_RESIGNED)
    text = " ".join(lines(result))
    assert result.exit_code == 0
    assert re.search(
        r"5 \?\? North names spades as trump. Blunder: it loses about \d+ points. "
        "Better was to name hearts as trump. North held A♠ A♥ K♥ J♥ 9♣ J♦. North had bid 4.",
        text,
    )
    assert "The costliest move of the losing side was move 5, by North" in text
    assert "East passes" not in text
    assert "2 East passes. Best." in lines(review(sheets.WRONG_TRUMP, "--all"))


def test_json_has_each_move_and_a_summary_that_adds_them_up():
    document = reviewed(sheets.WRONG_TRUMP_AND_RESIGNED)
    assert [each["action"] for each in document["moves"]] == [
        "bid 4",
        *["pass"] * 3,
        "trump S",
        "resign",
    ]
    blunder, resignation = move(document, 5), move(document, 6)
    assert (blunder["grade"], blunder["best"], blunder["unit"]) == ("blunder", "trump H", "points")
    assert blunder["loss"] > max(blunder["noise"], 4)
    assert (resignation["grade"], resignation["ungraded"]) == (None, "ending")
    north, *others = document["summary"]
    assert (north["worst_move"], north["grades"]["blunder"]) == (5, 1)
    assert north["lost"] == {"points": blunder["loss"], "win_percent": 0}
    assert [(each["accuracy"], each["worst_move"]) for each in others] == [(100, None)] * 3


def test_a_forced_move_has_no_grade():
    last_trick = reviewed(HAND)["moves"][-4:]
    assert [(each["grade"], each["ungraded"]) for each in last_trick] == [(None, "forced")] * 4


def test_cards_that_the_mover_could_not_see_change_the_hindsight_and_not_the_grade():
    wrong = move(reviewed(sheets.WRONG_GUESS), sheets.THE_GUESS)
    right = move(reviewed(sheets.RIGHT_GUESS), sheets.THE_GUESS)
    assert wrong.pop("hindsight") == {"tricks_lost": 1, "best": ["play AC"]}
    assert right.pop("hindsight") == {"tricks_lost": 0, "best": ["play AS"]}
    assert wrong == right
    assert wrong["grade"] in ("best", "good")


def test_bad_luck_stands_apart_from_the_faults():
    printed = lines(review(sheets.WRONG_GUESS))
    heading = next(number for number, line in enumerate(printed) if "Hindsight" in line)
    assert f"West: move {sheets.THE_GUESS}" in printed[heading:]
    assert reviewed(sheets.WRONG_GUESS)["summary"][3]["accuracy"] == 100


def test_one_seat_gets_its_own_moves_and_no_hindsight_until_the_hands_are_public():
    in_play = reviewed(sheets.WRONG_GUESS, "--seat", "West")
    assert {each["seat"] for each in in_play["moves"] + in_play["summary"]} == {3}
    assert [each["hindsight"] for each in in_play["moves"]] == [None] * 6
    played_out = reviewed(sheets.WRONG_GUESS + sheets.LAST_TRICK, "--seat", "West")
    assert move(played_out, sheets.THE_GUESS)["hindsight"]["tricks_lost"] == 1


def test_no_judgement_rests_on_cards_that_a_sheet_does_not_show():
    moves = reviewed(sheets.ONE_HAND_SHOWN)["moves"]
    assert [each["ungraded"] for each in moves if each["seat"]] == ["unknown_cards"] * 6
    assert [each["grade"] is not None for each in moves if each["seat"] == 0] == [True] * 3
    assert [each["hindsight"] for each in moves] == [None] * 9
    assert "6 moves could not be judged" in review(sheets.ONE_HAND_SHOWN).stdout


def test_ginny_o_is_graded_in_points_and_has_no_hindsight():
    moves = reviewed(WORKED)["moves"]
    assert [(each["unit"], each["hindsight"]) for each in moves] == [("points", None)] * 6


def test_what_a_stand_in_did_is_not_counted_for_the_player(tmp_path):
    summary = reviewed(eventful().save(tmp_path / "game.jsonl"))["summary"]
    made = [(each["seat"], each["stand_in"], sum(each["grades"].values())) for each in summary]
    assert made[:4] == [(0, None, 1), (0, "bot", 2), (1, None, 0), (1, "bot", 1)]
    signed = Signed("pepper", ["Ann", "Bo"], 1)
    seat = signed.game.turn()
    record = signed.act("bid big", sender=SENDER_HOST).save(tmp_path / "relayed.jsonl")
    faulted = [each for each in reviewed(record)["summary"] if each["worst_move"]]
    assert [(each["seat"], each["stand_in"]) for each in faulted] == [(seat, "host")]


def test_a_loss_on_time_is_not_graded(tmp_path):
    assert move(reviewed(lost_on_time().save(tmp_path / "game.jsonl")), 2)["ungraded"] == "ending"


def test_a_log_and_a_record_give_the_same_review_in_any_number_of_processes(tmp_path):
    game = one_hand()
    save_log(tmp_path / "games.db", game)
    from_log = reviewed(tmp_path / "games.db", jobs=2)
    from_record = reviewed(game.save(tmp_path / "game.jsonl"))
    assert from_log["moves"] == from_record["moves"] != []


def test_an_unsound_game_is_reviewed_as_far_as_the_audit_goes():
    result = review(REVOKE)
    assert result.exit_code == 1
    assert "MUST_FOLLOW_SUIT" in result.stdout
    assert "The review stops where the audit does, at move 6." in result.stdout
    assert len(json.loads(review(REVOKE, "--json").stdout)["moves"]) == 6


def test_names_stay_text(tmp_path):
    record = Signed("pepper", HOSTILE_NAMES, 1).act("bid big").save(tmp_path / "game.jsonl")
    printed = review(record, "--all").stdout
    assert "[red]<1>[JH]" in printed
    assert not {*printed} & {*"\x1b\x9b\x07\u202e"}


@pytest.mark.usefixtures("plugins")
def test_a_plugin_with_no_sample_is_refused():
    assert_one_error(review(SHEET), "Gems cannot be reviewed", "no `sample`", "replay")


def test_an_unknown_seat_or_two_forms_of_output_are_refused(tmp_path):
    assert_one_error(review(HAND, "--seat", "Nobody"), "Nobody")
    both = review(HAND, "--json", "--html", tmp_path / "page.html")
    assert both.exit_code == 2
    assert "--json" in both.stderr


def test_a_terminal_shows_progress(tmp_path):
    (tmp_path / "game.txt").write_text(WORKED)
    with PseudoTerminal("review", tmp_path / "game.txt") as terminal:
        assert re.search(r"moves.*\d/6", terminal.expect("--all shows every move"), re.DOTALL)


def test_the_manual_shows_what_the_command_prints(tmp_path, monkeypatch):
    text = PAGE.read_text()
    monkeypatch.chdir(tmp_path)
    Path("game.txt").write_text(re.search(r"```\n(game pepper\n.*?)```", text, re.DOTALL)[1])
    shown = re.search(r"```\n(── Hand 1.*?)```", text, re.DOTALL)[1]
    assert run("review", "game.txt", "--jobs", 1, env={"COLUMNS": "80"}).stdout.endswith(shown)
