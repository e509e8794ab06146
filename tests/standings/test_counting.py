"""Which games count."""

import pytest

from tests.ledger import leagues
from tests.replay.command_line import AS_A_STRANGER, assert_one_error, run, run_json
from tests.replay.signed_games import (
    SERVER,
    STRANGER,
    Signed,
    in_base64,
    one_hand,
    rewritten,
    save_log,
    save_record,
)
from tests.replay.signing_games import ANN, Signing
from tests.standings.duplicate import new_round, paper_night, records, rows_of


def fates(*arguments, **options):
    """The exit code, the games that count, and the reasons of the others."""
    code, document = run_json("standings", *arguments, **options)
    return code, document["counted"], [each["reason"] for each in document["left_out"]]


def won(seed, **options):
    return Signed("pepper", ["Ann", "Bo"], seed, **options).act("resign", 1)


def test_the_aborted_the_undealt_the_unfinished_and_sheets_are_listed(tmp_path):
    games = {
        "aborted": Signed(seed=2).play(3).abort(),
        "undealt": Signing(seed=3).sit(0, ANN).abort(),
        "unfinished": Signed(seed=4).play(3),
    }
    sources = records(tmp_path, won(1), *games.values())
    sheet = run("export", sources[0], "--format", "sheet").stdout
    code, document = run_json("standings", *sources, "-", input=sheet)
    assert {each["reason"]: each["game_id"] for each in document["left_out"]} == {
        "unsigned": "standard input, game 1",
        **{reason: game.id for reason, game in games.items()},
    }
    assert (code, rows_of(document, "player", "games")) == (0, [("Ann", 1), ("Bo", 1)])


def test_an_unsound_game_does_not_count(tmp_path):
    links = rewritten(one_hand().links, 5, lambda entry: entry.scores.append(9))
    assert fates(save_record(tmp_path / "false", links)) == (1, [], ["unsound"])


def test_a_game_that_cannot_be_judged_does_not_count(tmp_path):
    links = rewritten(one_hand().links, 0, lambda entry: setattr(entry.setup, "rules_version", 99))
    assert fates(save_record(tmp_path / "newer", links)) == (2, [], ["cannot_judge"])


def test_a_signer_must_be_vouched_for(tmp_path):
    [record], key = records(tmp_path, one_hand()), in_base64(SERVER.public_key)
    assert fates(record, env=AS_A_STRANGER) == (2, [], ["unverified"])
    assert fates(record, "--public-key", key, env=AS_A_STRANGER) == (0, [one_hand().id], [])
    assert fates(record, "--public-key", in_base64(STRANGER.public_key)) == (1, [], ["unsound"])


def test_a_strangers_forgery_does_not_knock_out_the_true_game(tmp_path):
    forged = save_record(tmp_path / "forged", rewritten(won(1).links, 0, key=STRANGER), [STRANGER])
    sources = forged, *records(tmp_path, won(1))
    assert fates(*sources) == (0, [won(1).id], ["unverified"])
    assert f"the copy in {forged}, and another counts" in run("standings", *sources).stdout


@pytest.mark.parametrize("order", [1, -1])
def test_copies_of_a_game_count_once_even_if_one_was_made_while_it_ran(tmp_path, order):
    game = one_hand()
    early = save_record(tmp_path / "early", game.links[:9], finished=False)
    sources = [early, save_log(tmp_path / "log", game), *records(tmp_path, game, game)]
    code, document = run_json("standings", *sources[::order])
    assert (code, document["left_out"], rows_of(document, "games")) == (0, [], [(1,)] * 4)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("entries", [9, None])
def test_two_histories_under_one_id_do_not_count(tmp_path, order, entries):
    game = one_hand()
    fork = rewritten(game.links, 5, lambda entry: setattr(entry, "salt", bytes(16)))[:entries]
    other = save_record(tmp_path / "fork", fork, finished=entries is None)
    sources = [other, *records(tmp_path, game, game)]
    assert fates(*sources[::order]) == (1, [], ["two_histories"])


def test_a_finished_game_keeps_its_secrets_while_its_round_runs(tmp_path):
    tables = new_round("A B", "C D", "E F", hand_limit="1")
    log = save_log(tmp_path / "log", tables[0].hand(0, 1, "C"), tables[1].hand(), tables[2])
    assert fates(log) == (0, [], ["unfinished"] * 3)
    assert run_json("standings", log)[1]["rounds"] == []
    page = run("standings", log, "--html", "-").stdout
    assert (page.count("its round waits for 1 game"), "Deal 1" in page) == (2, False)


def test_the_filters_are_those_of_games(tmp_path):
    final = won(2, labels={"room": "final"})
    sources = records(tmp_path, won(1), final)
    assert fates(*sources, "--label", "room=final") == (0, [final.id], [])
    assert_one_error(run("standings", *sources, "--player", "Zed"), "No game matches")


def test_an_event_may_go_without_its_owner_unless_that_is_ambiguous(tmp_path):
    games = [won(seed, event=event) for seed, event in enumerate(["a/cup", "a/Cup", "", "b/cup"])]
    sources = records(tmp_path, *games)
    assert fates(*sources[:3], "--event", "cup") == (0, [games[0].id], [])
    assert fates(*sources, "--event", "b/cup") == (0, [games[3].id], [])
    assert_one_error(run("standings", *sources, "--event", "cup"), "a/cup or b/cup")
    assert "Only --ledger can show" in run("standings", *sources, "--event", "b/cup").stdout


@pytest.fixture
def ledger(tmp_path):
    leagues.play(tmp_path / "log", *paper_night())
    return "--ledger", tmp_path / "log", "--event", "spring"


def test_a_ledger_says_whether_a_game_of_the_event_is_missing(tmp_path, ledger):
    night = records(tmp_path, *paper_night())
    code, document = run_json("standings", *night, *ledger)
    assert (code, document["event"]["complete"]) == (0, True)
    code, document = run_json("standings", *night[:2], *ledger)
    assert (code, document["event"]["missing"]) == (1, [paper_night()[2].id])
    for form in ([], ["--html", "-"]):
        assert "club/spring is INCOMPLETE" in run("standings", *night[:2], *ledger, *form).stdout


def test_a_game_that_the_ledger_lacks_or_contradicts_does_not_count(tmp_path, ledger):
    first, second, third = paper_night()
    links = rewritten(third.links, 5, lambda entry: setattr(entry, "salt", bytes(16)))
    sources = records(tmp_path, first, second, won(1, event="club/spring"))
    sources.append(save_record(tmp_path / "rewritten", links))
    assert fates(*sources, *ledger) == (1, [first.id, second.id], ["unsound"] * 2)
