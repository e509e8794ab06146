"""What `audit` says of games that shared their deals."""

import json

import pytest

from tests.replay.signed_games import STRANGER, rewritten, save_record
from tests.rounds.night import club_in, links_of, night

UNCUT = "No player cuts the deals of a round"


def audit(*arguments, exit_code=0, club=None):
    done = (club or night().club).invoke("audit", "--json", *arguments, exit_code=exit_code)
    return json.loads(done.stdout)


@pytest.fixture
def record(tmp_path):
    def signed_again(game_id, listed=None, change=lambda entry: None, key=None):
        """As a dishonest server would."""

        def forge(entry):
            if listed is not None:
                entry.setup.round[:] = listed
            change(entry)

        key = key or night().club.keyring().active
        return save_record(tmp_path / game_id, rewritten(links_of(game_id), 0, forge, key), [key])

    return signed_again


@pytest.mark.parametrize(("store", "jobs"), [("sqlite", 2), ("postgres", 1)])
def test_each_game_of_a_log_has_its_round_and_what_that_waits_for(tmp_path, store, jobs):
    games, report = night(), audit("--jobs", jobs, club=club_in(store, tmp_path))
    assert {each["game_id"]: (each["round"], each["waits_for"]) for each in report["games"]} == {
        games.lone: (None, []),
        **dict.fromkeys(games.over, (games.over, [])),
        **dict.fromkeys(games.open, (games.open, [games.running, games.undealt])),
    }
    for each in report["games"]:
        assert any(UNCUT in caveat for caveat in each["caveats"]) == (each["round"] is not None)
    assert (report["not_given"], report["log_findings"]) == ([], [])


def test_it_says_which_games_shared_their_deals_and_which_were_not_given(record):
    games = night()
    records = record(games.played), record(games.aborted), record(games.played)
    assert games.club.run("audit", *records).splitlines()[-4:] == [
        "These 3 games shared their deals, and no player cut them:",
        f"        {games.played}",
        f"        {games.aborted}",
        f"        {games.signed}  not given, and so not checked",
    ]
    assert audit(*records)["not_given"] == [games.signed]
    record(games.aborted, change=lambda entry: entry.ClearField("events"))
    assert f"{games.aborted}  not sound" in games.club.run("audit", *records, exit_code=1)


@pytest.mark.parametrize(
    "command",
    [["audit"], ["replay"], ["replay", "--html", "-"], ["export", "--format", "sheet"]],
)
def test_no_report_claims_that_players_cut(command):
    said = night().club.run(*command, "--game", night().signed)
    assert f"It shares its deals with 2 other games, in the round of {night().played}." in said
    assert (UNCUT in said) == (command[0] != "export")
    for claim in ("Its cut", "last cut", " cuts.", "No cut is recorded"):
        assert claim not in said


def test_a_players_key_answers_for_the_moves_alone():
    key = "--player-key", f"Ann={night().club.folder / 'ann.key.json'}", "--game", night().signed
    [game] = audit(*key)["games"]
    [check] = game["player_keys"]
    assert (check["signed_every_move"], check["cut"]) == (True, "none")
    assert f"in Ann's name, {check['moves']} in all.\n" in night().club.run("audit", *key)


def test_a_sheet_from_a_round_is_sound(tmp_path):
    night().club.run("export", "--game", night().signed, "--output", tmp_path / "sheet.txt")
    [game] = audit(tmp_path / "sheet.txt")["games"]
    assert (game["verdict"], game["finished"]) == ("sound", True)


@pytest.mark.parametrize(
    "listed",
    [
        lambda own: [own],
        lambda own: [own, own],
        lambda own: [own, "\x1b[2J"],
        lambda own: ["a" * 32, "b" * 32],
        lambda own: [own, *(f"{number:032x}" for number in range(256))],
    ],
)
def test_a_malformed_round_is_unsound(record, listed):
    [game] = audit(record(night().played, listed(night().played)), exit_code=1)["games"]
    [finding] = game["findings"]
    assert (finding["reason"], finding["position"], game["round"]) == ("MALFORMED_REQUEST", 0, None)
    assert "A round must list" in finding["message"]


@pytest.mark.parametrize("feature", ["same_deals", "deal_streams"])
def test_a_round_must_name_its_features(record, feature):
    forged = record(night().played, change=lambda entry: entry.needs.remove(feature))
    [finding] = audit(forged, exit_code=1)["games"][0]["findings"]
    assert (finding["reason"], feature in finding["message"]) == ("MALFORMED_ENTRY", True)


def assert_broken(records, words):
    for order in (records, records[::-1]):
        report = audit(*order, exit_code=1)
        [finding] = report["log_findings"]
        assert (finding["reason"], words in finding["message"]) == ("BROKEN_ROUND", True)
        assert all(path.name in finding["message"] for path in records)
    assert "shared their deals" not in night().club.run("audit", *records, exit_code=1)


def test_games_with_different_seeds_are_no_round(record):
    pair = [night().played, night().early]
    assert_broken([record(game_id, pair) for game_id in pair], "another seed")


def test_games_with_different_lists_are_no_round(record):
    games = night()
    assert_broken([record(games.played), record(games.aborted, games.over[:2])], "other games")


def test_games_with_different_rules_are_no_round(record):
    def lengthen(entry):
        entry.setup.table_rules["hand_limit"] = "9"

    assert_broken([record(night().played), record(night().aborted, change=lengthen)], "other rules")


def test_a_game_that_is_listed_must_be_in_the_round(record):
    games = night()
    assert_broken(
        [record(games.played, [games.played, games.lone]), record(games.lone)], "no round"
    )


def test_a_stranger_cannot_break_a_round(record):
    games = night()
    forged = record(games.early, [games.early, games.played], key=STRANGER)
    report = audit(forged, record(games.played), exit_code=2)
    assert [each["verdict"] for each in report["games"]] == ["unverified", "sound"]
    assert report["log_findings"] == []
