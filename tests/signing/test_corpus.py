"""`tablewright audit` gives each stored record of the corpus its verdict."""

import json

import pytest

from tests.plugins.installing import in_this_process
from tests.replay.command_line import AS_A_STRANGER, run_json
from tests.signing import corpus

CASES = json.loads((corpus.FOLDER / "verdicts.json").read_text())
EXIT_CODES = {"sound": 0, "unsound": 1, "cannot_judge": 2}


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    return corpus.install_games(tmp_path_factory.mktemp("games"))


def verdict_of(case):
    options = ["--public-key", corpus.FOLDER / case["public_key"]]
    for name in case["receipts"]:
        options += ["--receipt", corpus.FOLDER / name]
    for key in case["player_keys"]:
        options += ["--player-key", key]
    code, report = run_json("audit", corpus.FOLDER / case["record"], *options, env=AS_A_STRANGER)
    [game] = report["games"]
    assert (code, report["errors"]) == (EXIT_CODES[game["verdict"]], [])
    [cause] = game["findings"] or [game["cannot_judge"] or {}]
    return stated(game | cause)


def stated(case):
    return case["verdict"], case.get("reason"), case.get("position")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_audit_gives_the_stated_verdict(case, games):
    with in_this_process(games if case["name"].startswith("plug-in") else []):
        assert verdict_of(case) == stated(case)


def test_without_the_plug_in_the_audit_says_what_a_verifier_without_rules_does():
    [case] = [case for case in CASES if case["name"] == "plug-in"]
    assert verdict_of(case) == stated(case["without_rules"])


def test_the_stored_files_are_what_the_script_writes(games):
    with in_this_process(games):
        assert {path.name: path.read_text() for path in corpus.stored_files()} == corpus.files()
