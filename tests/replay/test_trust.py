"""Whose word a verdict rests on, and what it tells of the host."""

import csv
import io

import pytest

from tablewright.referee.keys.keyring import Keyring, format_keys
from tablewright.v1.log_pb2 import SENDER_HOST
from tablewright.v1.table_pb2 import Clock
from tests.replay.command_line import AS_A_STRANGER, run, run_json
from tests.replay.signed_games import (
    SERVER,
    STRANGER,
    Signed,
    one_hand,
    rewritten,
    save_keys,
    save_record,
)


@pytest.fixture
def forged(tmp_path):
    links = rewritten(one_hand().links, 0, key=STRANGER)
    return save_record(tmp_path / "forged.jsonl", links, [STRANGER])


@pytest.fixture
def ours(tmp_path):
    return one_hand().save(tmp_path / "ours.jsonl")


def verdicts(*arguments, **options):
    code, report = run_json("audit", *arguments, **options)
    return code, [game["verdict"] for game in report["games"]]


def test_only_our_own_keys_vouch_by_default(ours, forged):
    assert verdicts(ours) == (0, ["sound"])
    assert verdicts(ours, forged) == (2, ["sound", "unverified"])
    assert verdicts(ours, env=AS_A_STRANGER) == (2, ["unverified"])
    assert verdicts(forged, "--trust-signer") == (0, ["sound"])
    trusted = run("audit", forged, "--trust-signer").stdout
    assert ("taken on trust" in trusted, "unverified" in trusted) == (True, False)
    lines = run("audit", ours, forged).stdout.splitlines()
    assert lines[1].startswith("UNVERIFIED ")
    assert "2 games: 1 sound, 0 unsound, 1 whose signer nobody vouches for." in lines


def test_only_a_key_that_was_given_is_called_pinned(ours, tmp_path):
    pin = "--public-key", save_keys(tmp_path / "pinned", SERVER)
    assert "its key is your own server's." in run("audit", ours).stdout
    assert "its key is pinned." in run("audit", ours, *pin).stdout
    assert "s own server." in run("replay", ours, "--html", "-").stdout
    assert "the one that was pinned." in run("replay", ours, "--html", "-", *pin).stdout


def test_our_keys_are_found_as_serve_finds_them_and_never_beside_a_source(forged, tmp_path):
    keys = tmp_path / "keys.json"
    keys.write_text(format_keys(Keyring([STRANGER])))
    assert verdicts(forged)[0] == 2
    assert verdicts(forged, "--data", tmp_path)[0] == 0
    assert verdicts(forged, env={"TABLEWRIGHT_KEYS_FILE": str(keys)})[0] == 0
    assert verdicts(forged, env={"TABLEWRIGHT_KEYS": keys.read_text()})[0] == 0
    keys.write_text("{")
    result = run("audit", forged, "--data", tmp_path)
    assert (result.exit_code, "is damaged" in result.stderr) == (2, True)


def test_the_warning_about_our_keys_spells_out_control_characters(ours):
    result = run("audit", ours, env={"TABLEWRIGHT_KEYS_FILE": "keys\r.json"})
    assert r"Cannot read the keys at keys\u{d}.json" in result.stderr


def test_other_commands_give_the_verdict_and_exit_as_before(forged):
    for command in (["replay"], ["review", "--jobs", 1], ["export"]):
        result = run(*command, forged)
        assert (result.exit_code, "UNVERIFIED" in result.output) == (0, True)
    assert run("export", forged).stdout == forged.read_text()
    assert run_json("replay", forged)[1]["verdict"] == "unverified"
    assert "? Legal, signer unverified" in run("replay", forged, "--html", "-").stdout


def test_all_that_the_host_did_is_reported(tmp_path):
    game = Signed(players=["Ann", "Bo"], clock=Clock(move_ms=1000)).pause()
    game.give_time(0, 1_800_000).give_time(0, 1_800_000).replace_token(1).replace_token(None)
    game.act("leave", 1, SENDER_HOST).act("return", 1, SENDER_HOST).act("leave", 0).resume().pause()
    record = game.act("resign", 1, SENDER_HOST).save(tmp_path / "record")
    assert [line.strip() for line in run("audit", record).stdout.splitlines()[1:10]] == [
        "The host sent 1 move for Bo.",
        "The host paused the game 2 times.",
        "The host gave Ann 1 h more, in 2 gifts.",
        "The host replaced Bo's token.",
        "The host replaced the spectator's token.",
        "The host handed Bo's seat to the bot.",
        "The host gave Bo the seat back.",
        "The host resumed the game.",
        "The host resigned for Bo.",
    ]
    actions = run_json("audit", record)[1]["games"][0]["host_actions"]
    assert actions[1] == {"position": 2, "action": "give_time", "seat": 0, "time_ms": 1_800_000}
    assert [each["position"] for each in actions] == [1, 2, 3, 4, 5, 6, 7, 9, 10, 11]
    assert "The host resigned for <bdi>Bo</bdi>." in run("replay", record, "--html", "-").stdout
    sheet = run("export", record, "--format", "sheet").stdout
    assert "The host resigned for Bo." in run("audit", "-", input=sheet).stdout


def test_results_say_how_many_of_a_seats_moves_were_its_players_own(tmp_path):
    game = Signed(players=2, clock=Clock(move_ms=1000))
    first = game.game.turn()
    game.act("bid 1").act("bid 2", sender=SENDER_HOST).act("bid 3").time_out()
    text = run("export", game.abort().save(tmp_path / "record"), "--format", "results").stdout
    rows = [(row["moves"], row["own_moves"]) for row in csv.DictReader(io.StringIO(text))]
    assert (rows[first], rows[1 - first]) == (("2", "2"), ("2", "0"))
