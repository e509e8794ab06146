"""`tablewright review` over many games."""

import json
import re
from functools import cache, partial
from random import Random
from statistics import fmean

import pytest

from tablewright.engine.actions import parse_action
from tablewright.engine.advice import appraise, suggest
from tablewright.facade.audit import SheetSource, Trust
from tablewright.v1.log_pb2 import SENDER_HOST
from tablewright.v1.table_pb2 import Clock
from tablewright_replay.renderers.lookup import renderer_for
from tablewright_replay.renderers.pepper.critic import PepperCritic
from tablewright_replay.reviewing.players import measuring
from tablewright_replay.reviewing.players.choices import judge
from tablewright_replay.reviewing.players.measuring import Sums
from tablewright_replay.reviewing.players.rows import figure_of
from tests.games.playing import deal
from tests.replay.command_line import AS_A_STRANGER, assert_one_error, run
from tests.replay.reviewing import sheets
from tests.replay.reviewing.judging import review, reviewed
from tests.replay.reviewing.pepper_players import CHEATS
from tests.replay.reviewing.planting import sheet_of
from tests.replay.showing.games import AUCTION, DEAL, HAND, HOSTILE_NAMES, REVOKE
from tests.replay.showing.pseudo_terminal import PseudoTerminal
from tests.replay.signed_games import Signed, rewritten, save_log, save_record
from tests.replay.signing_games import ANN, BO, EVE, Signing, fingerprint
from tests.replay.small_games import SHEET
from tests.rounds.night import night
from tests.standings.duplicate import new_round

PEPPER = ["--game", "pepper"]
NAMES = ["Ann", "Bo", "Cy", "Di"]


@cache
def season():
    """Ann copies the strong bot, Bo moves at random, and the others as the quick bot does."""
    games, rng = [], Random(1)
    choosers = {
        0: partial(suggest, level="strong"),
        1: lambda game: rng.choice(game.legal_actions()),
    }
    for seed, event in enumerate(["club/spring", "club/spring", "club/autumn"]):
        games.append(signed := Signed("pepper", NAMES, seed, event=event, hand_limit="2"))
        while signed.game.outcome is None:
            signed.act(choosers.get(signed.game.turn(), suggest)(signed.game))
    return games


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    return save_log(tmp_path_factory.mktemp("season") / "log.sqlite", *season())


@pytest.fixture(scope="module")
def whole(log):
    return reviewed(log, *PEPPER, jobs=2)


def by_name(document):
    return {row["name"]: row for row in document["players"]}


def position_after(sheet):
    [game] = SheetSource("sheet", sheet).games()
    return [*game.positions(game.audit(Trust()))][-1].game


def is_the_bots(game, action):
    return judge(game, action, renderer_for(game.ruleset, game.names()).critic).is_the_bots


def short_game(seed=1):
    """Each player has made one call, and could have made another."""
    return Signed("pepper", ["Ann", "Bo"], seed).act("bid 4").act("pass").act("resign")


def test_a_script_that_copies_the_strong_bot_stands_out(whole):
    ann, bo = (by_name(whole)[name] for name in NAMES[:2])
    assert (whole["games"], list(by_name(whole)), ann["games"]) == (3, NAMES, 3)
    assert ann["as_strong_bot"]["mean"] == 1
    assert ann["as_strong_bot"]["low"] < 1
    assert bo["as_strong_bot"]["mean"] < 0.7
    assert bo["loss"]["points"]["mean"] > ann["loss"]["points"]["mean"]
    assert 0 < ann["looking"]["hands"] <= 6
    assert not ann["looking"]["flagged"]
    assert "a reason to inquire, and no proof" in whole["caution"]


def test_a_script_that_sees_the_cards_is_marked():
    rng, looks = Random(1), CHEATS["always, by solver"]

    def choose(game):
        return suggest(game) if game.turn() else looks(game.table, rng)

    games = "".join(sheet_of("pepper", 4, seed, choose, hand_limit=8) for seed in range(8))
    printed = review(games, "--player", "North").stdout
    assert re.search(r"^North .* inquire$", printed, re.MULTILINE), printed


def test_the_losses_are_those_of_each_games_own_review(log, whole):
    moves = [
        move
        for number in (1, 2, 3)
        for move in reviewed(log, "--game", number, "--seat", "Bo")["moves"]
        if move["grade"]
    ]
    bo = by_name(whole)["Bo"]
    assert bo["decisions"] == len(moves)
    in_points = [move["loss"] for move in moves if move["unit"] == "points"]
    assert bo["loss"]["points"]["mean"] == pytest.approx(fmean(in_points))


def test_one_player_gets_the_same_row_and_nobody_elses_moves_are_appraised(log, whole, monkeypatch):
    movers = set()

    def noting(game, *rest):
        movers.add(game.turn())
        return judge(game, *rest)

    monkeypatch.setattr(measuring, "judge", noting)
    assert reviewed(log, "--player", "bO")["players"] == [by_name(whole)["Bo"]]
    assert movers == {1}


def test_an_event_leaves_other_games_and_sheets_out(log):
    result = run("review", log, "-", "--event", "autumn", "--jobs", 1, input=HAND)
    assert result.stdout.startswith("Reviewed 1 game of club/autumn.")
    assert "North" not in result.stdout
    assert "a reason to inquire, and no proof" in " ".join(result.stdout.split())


def test_a_copy_of_the_strong_bot_in_ginny_o_is_always_found():
    games = [
        sheet_of(
            "ginny-o", 2, seed, lambda game: suggest(game, "strong") if game.position < 6 else None
        )
        for seed in (1, 2)
    ]
    rows = reviewed("".join(games), "--game", "ginny-o")["players"]
    assert [(row["as_strong_bot"]["mean"], row["looking"]) for row in rows] == [(1, None)] * 2


def test_a_better_move_than_the_strong_bot_would_try_is_not_its_move():
    game = deal("ginny-o", 2, seed=1).game
    game.apply(None, suggest(game))
    move = parse_action(game.ruleset, "play 7D@g8 7C@h8 7S@i8")
    assert appraise(game, move)[0].action == move != suggest(game, "strong")
    assert is_the_bots(game, move) is False


@pytest.mark.parametrize(
    ("played", "one", "other", "expected"),
    [
        ("", "JH", "JD", True),
        ("", "JH", "KH", True),  # North holds the two between them.
        ("", "AS", "AH", False),
        (
            "North play JH\nEast play 9H\nSouth play TH\nWest play 9D\nNorth play AS\n",
            "KS",
            "QS",
            True,
        ),
        ("North play 9C\nEast play KC\nSouth play QC\n", "JC", "TC", True),
        ("North play JH\n", "QH", "9H", False),  # The ten is out.
        (
            "North play AS\nEast play QS\nSouth play TS\nWest play 9S\nNorth play JH\n",
            "QH",
            "9H",
            False,
        ),
    ],
)
def test_cards_touch_if_no_other_seat_can_hold_one_between_them(played, one, other, expected):
    game = position_after(f"{DEAL}{AUCTION}North trump H\n{played}")
    actions = [parse_action(game.ruleset, f"play {card}") for card in (one, other)]
    assert PepperCritic().are_equivalent(game.table, *actions) is expected


def test_there_is_no_real_choice_among_touching_cards():
    game = position_after(
        f"{DEAL}{AUCTION}North trump H\nNorth play 9C\nEast play KC\nSouth play QC\n"
    )
    assert [is_the_bots(game, each) for each in game.legal_actions()] == [None] * 2


def test_a_card_that_touches_the_strong_bots_counts_as_its_move():
    game = position_after(f"{DEAL}{AUCTION}North trump H\n")
    follows = {action.text: is_the_bots(game, action) for action in game.legal_actions()}
    assert {follows[f"play {card}"] for card in ("JH", "JD", "AH", "KH")} == {True}
    assert follows["play 9C"] is False


def test_only_a_players_own_moves_count(tmp_path):
    relayed = Signed("pepper", ["Cy", "Di"], 1).act("bid 4", sender=SENDER_HOST)
    relayed.act("leave", relayed.game.turn()).play(1).act("resign")
    timed = Signed("pepper", ["Ed", "Bot"], 2, bots=[1], clock=Clock(move_ms=1000))
    for _ in range(2):
        timed.play(1) if timed.game.turn() else timed.time_out()
    timed.act("resign", 0)
    taken = Signing(seed=3).deal(ANN, BO).take_over(1, EVE).play(2).act("resign", 0)
    document = reviewed(save_log(tmp_path / "log.sqlite", relayed, timed, taken), *PEPPER)
    rows = [(row["name"], row["key"], row["decisions"]) for row in document["players"]]
    assert rows == [
        ("Ann", fingerprint(ANN), 1),
        ("Bo", fingerprint(BO), 0),
        *[(name, None, 0) for name in ("Cy", "Di", "Ed")],
    ]
    assert [row["name"] for row in document["players"] if row["looking"]] == ["Ann"]


def test_games_that_cannot_count_are_left_out_and_listed(tmp_path):
    running, forged = Signed(seed=2).play(4), short_game(seed=3)
    links = rewritten(forged.links, 1, lambda entry: entry.scores.append(9))
    sources = [
        save_log(tmp_path / "log.sqlite", short_game(), running),
        save_record(tmp_path / "forged.jsonl", links),
        "-",
    ]
    result = run("review", *sources, *PEPPER, "--json", "--jobs", 1, input=REVOKE)
    document = json.loads(result.stdout)
    assert (result.exit_code, document["games"]) == (1, 1)
    assert [row["decisions"] for row in document["players"]] == [1, 1]
    assert {game["game_id"]: game["reason"] for game in document["left_out"]} == {
        running.id: "unfinished",
        forged.id: "unsound",
        "standard input, game 1": "unsound",
    }
    assert forged.id in run("review", *sources[:2], *PEPPER, "--jobs", 1).stdout


def test_a_game_that_has_ended_is_left_out_while_its_round_runs():
    printed = night().club.invoke("review", *PEPPER, "--json", "--jobs", 1).stdout
    assert set(night().open) <= {game["game_id"] for game in json.loads(printed)["left_out"]}
    assert json.loads(printed)["games"] == 2


def test_a_stranger_cannot_frame_a_player_with_records_of_their_own(tmp_path):
    result = run("review", short_game().save(tmp_path / "record"), *PEPPER, env=AS_A_STRANGER)
    assert (result.exit_code, result.stdout.splitlines()[0]) == (2, "Reviewed 0 games.")
    assert "--public-key" in result.stdout


def test_a_game_counts_once_in_however_many_forms_it_comes(tmp_path):
    record = short_game().save(tmp_path / "record")
    sheet = run("export", record, "--format", "sheet").stdout
    assert reviewed(sheet * 2 + HAND * 2, record, record, *PEPPER)["games"] == 2


def test_the_same_cards_at_two_tables_are_one_hand_of_evidence(tmp_path):
    tables = [each.hand(0, 1, "C") for each in new_round("Ann Bo", "Ann Cy", hand_limit="1")]
    ann = by_name(reviewed(save_log(tmp_path / "log.sqlite", *tables), *PEPPER))["Ann"]
    assert (ann["games"], ann["looking"]["hands"]) == (2, 1)


def test_sheets_are_shared_out_and_their_missing_cards_stay_missing():
    games = sheets.ONE_HAND_SHOWN + sheets.WRONG_TRUMP
    rows = by_name(reviewed(games, *PEPPER, jobs=2))
    assert [rows[name]["decisions"] for name in ("North", "East")] == [3 + 2, 0 + 1]
    assert rows["North"]["looking"]["hands"] == 1


@pytest.mark.usefixtures("plugins")
def test_a_plugin_with_no_sample_is_listed_as_one_that_cannot_be_judged():
    result = review(SHEET + sheets.WRONG_TRUMP, "--status", "running", "--status", "finished")
    assert (result.exit_code, result.stdout.splitlines()[0]) == (2, "Reviewed 1 game.")
    assert "no `sample`" in result.stdout


def test_with_no_filter_the_last_game_is_reviewed_as_ever():
    result = review(HAND + sheets.WRONG_TRUMP, "--json")
    assert len(json.loads(result.stdout)["moves"]) == 5
    assert "--game pepper" in result.stderr


@pytest.mark.parametrize(
    "option", [["--seat", 0], ["--all"], ["--html", "-"], ["--include-running"], ["--receipt", "r"]]
)
def test_an_option_for_one_game_is_refused_with_a_filter(option):
    assert_one_error(review(HAND, "--player", "North", *option), option[0], "one game")


def test_a_filter_that_matches_nothing_is_an_error():
    assert_one_error(review(HAND, "--player", "Nroth"), "No game matches")


def test_a_bad_source_does_not_stop_the_others(tmp_path):
    result = review(sheets.WRONG_TRUMP, tmp_path / "missing", *PEPPER, "--json")
    document = json.loads(result.stdout)
    assert (result.exit_code, document["games"], len(document["errors"])) == (2, 1, 1)


def test_names_stay_text(tmp_path):
    record = Signed("pepper", HOSTILE_NAMES, 1).play(4).act("resign").save(tmp_path / "record")
    printed = run("review", record, *PEPPER, "--jobs", 1, env={"COLUMNS": "200"}).stdout
    assert "[red]<1>[JH]" in printed
    assert not {*printed} & {*"\x1b\x9b\x07\u202e"}


def test_a_terminal_shows_progress(tmp_path):
    (tmp_path / "games.txt").write_text(HAND + sheets.WRONG_TRUMP)
    with PseudoTerminal("review", tmp_path / "games.txt", *PEPPER, "--jobs", 1) as terminal:
        assert re.search(r"Sheets done.*\d/2", terminal.expect("Reviewed"), re.DOTALL)


def all_or_nothing(successes, decisions):
    return Sums(decisions, successes, successes)


def test_an_interval_takes_each_game_as_one_observation():
    # The games' shares are 0.2, 0.4, 0.6 and 0.8: a standard error of 0.1291, and t is 3.182.
    found = figure_of([all_or_nothing(k, 1000) for k in (200, 400, 600, 800)], swing=1, most=1)
    assert found == pytest.approx((4000, 0.5, 0.5 - 0.4109, 0.5 + 0.4109), abs=1e-4)


def test_games_that_agree_by_chance_do_not_look_certain():
    # As if independent, 4,000 tosses of a coin have a standard error of 0.0079.
    assert figure_of([all_or_nothing(500, 1000)] * 4, swing=1).high > 0.5 + 1.96 * 0.0079
    assert figure_of([all_or_nothing(10, 10)] * 4, swing=1, most=1).low < 0.95
    assert figure_of([all_or_nothing(10, 10), Sums()], swing=1) == (10, 1, None, None)
