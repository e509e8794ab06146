"""Checking what the Go and Java examples save."""

import json

from tests.servers import run_command


def assert_both_games_audit(folder):
    receipts = [word for path in folder.glob("*.receipt.json") for word in ("--receipt", path)]
    keys = ["--public-key", folder / "public-keys.json"]
    audit = run_command("audit", "--json", *keys, *receipts, *folder.glob("*.record.jsonl"))
    assert audit.returncode == 0, audit.stdout + audit.stderr
    games = json.loads(audit.stdout)["games"]
    assert sorted(game["game"] for game in games) == ["ginny-o", "pepper"]
    assert all(game["finished"] and game["receipts_checked"] == 1 for game in games)


def assert_the_signed_game_audits(folder):
    trust = ["--public-key", folder / "public-keys.json", "--receipt", folder / "bo.receipt.json"]
    audit = run_command("audit", "--json", *trust, folder / "bo.record.jsonl")
    assert audit.returncode == 0, audit.stdout + audit.stderr
    [game] = json.loads(audit.stdout)["games"]
    assert game["finished"]
    assert game["receipts_checked"] > 3  # A sitting, a cut, each move, and the end.
