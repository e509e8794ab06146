"""`audit --player-key`, and the files that a signing client saves."""

import json
from functools import cache

import pytest

from tablewright.match.deeds import BY_BOT, BY_HOST
from tablewright.referee.running.referee import MAX_ENTRIES
from tests.replay.command_line import assert_one_error, only_finding, run, run_json
from tests.replay.signed_games import (
    Signed,
    in_base64,
    rewritten,
    save_log,
    save_receipt,
    save_record,
)
from tests.replay.signing_games import (
    ANN,
    BO,
    EVE,
    Signing,
    fingerprint,
    in_text,
    save_player_key,
)

SECRET = in_base64(bytes(ANN))


@cache
def fair():
    return Signing(hand_limit="1").deal(ANN, BO).play()


@cache
def taken_over():
    """Eve sits in Bo's seat at position 10."""
    return Signing(seed=2, hand_limit="1").deal(ANN, BO).play(4).take_over(1, EVE).play()


@pytest.fixture
def record(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return fair().save(tmp_path / "game")


@pytest.mark.parametrize(
    "given", [in_text(ANN), f"ann={in_text(ANN)}", "key.json", "Ann=key.json", "a=b", "Ann=a=b"]
)
def test_a_key_that_signed_every_move_is_told_so(record, given):
    for name in ("key.json", "a=b"):
        save_player_key(record.with_name(name), ANN)
    result = run("audit", record, "--player-key", given)
    assert result.exit_code == 0
    assert (
        f"Your key {fingerprint(ANN)} signed every move in Ann's name, "
        f"{len(fair().moves_of(0))} in all. Its cut went into the deals.\n"
    ) in result.stdout


def test_a_move_by_another_key_is_a_finding_only_for_that_seats_players(tmp_path):
    record, moves = taken_over().save(tmp_path / "game"), taken_over().moves_of(1)
    eves = [position for position in moves if position > 10]
    assert run("audit", record, "--player-key", in_text(ANN)).exit_code == 0
    for given, position in [
        (in_text(BO), eves[0]),
        (in_text(EVE), moves[0]),
        (f"Bo={in_text(ANN)}", moves[0]),
    ]:
        assert only_finding(record, "--player-key", given) == ("OTHER_PLAYER_KEY", position)
    [game] = run_json("audit", record, "--player-key", in_text(BO))[1]["games"]
    assert game["player_keys"] == [
        {
            "fingerprint": fingerprint(BO),
            "name": None,
            "seat": 1,
            "sat": True,
            "moves": len(moves) - len(eves),
            "other_keys_moves": len(eves),
            "cut": "in_deals",
            "signed_every_move": False,
        }
    ]


def test_the_bots_moves_and_a_cut_with_no_part_are_no_finding(tmp_path):
    game = Signing(hand_limit="1").act("leave", 1, BY_HOST).deal(ANN).play(4).sit(1, BO).play()
    result = run("audit", game.save(tmp_path / "game"), "--player-key", in_text(BO))
    assert result.exit_code == 0
    assert (
        f"did not sign every move in Bo's name: it signed {len(game.moves_of(1))}. "
        f"It had no part in the shuffle. A bot made {len(game.moves_of(1, BY_BOT))} moves."
    ) in result.stdout


def test_a_key_vouches_for_nothing_past_a_finding(tmp_path):
    links = rewritten(fair().links, 8, lambda entry: entry.scores.append(1))
    record = save_record(tmp_path / "game", links)
    code, report = run_json("audit", record, "--player-key", in_text(ANN))
    assert (code, report["games"][0]["player_keys"][0]["signed_every_move"]) == (1, False)
    assert (
        "Before position 8, your key" in run("audit", record, "--player-key", in_text(ANN)).stdout
    )
    assert only_finding(record, "--player-key", in_text(EVE)) == ("WRONG_SCORE", 8)


def test_an_earlier_move_by_another_key_does_not_hide_that_the_audit_stopped(tmp_path):
    links = rewritten(taken_over().links, 16, lambda entry: entry.scores.append(1))
    keys = ["--player-key", in_text(ANN), "--player-key", in_text(BO)]
    [game] = run_json("audit", save_record(tmp_path / "game", links), *keys)[1]["games"]
    assert (game["findings"][0]["reason"], game["positions"]) == ("OTHER_PLAYER_KEY", 16)
    assert [check["signed_every_move"] for check in game["player_keys"]] == [False, False]


@pytest.mark.parametrize(
    ("given", "error"),
    [
        (in_text(EVE), f"The key {fingerprint(EVE)} is in none of these games."),
        (f"Eve={in_text(EVE)}", "nor is a player named 'Eve'"),
        (f"Anne={in_text(ANN)}", "No player is named 'Anne'"),
        (f"Cy={in_text(EVE)}", "Players did not sign in 1 game of 'Cy'"),
        (f"Di={in_text(EVE)}", "Players did not sign in 2 games of 'Di'"),
    ],
)
def test_a_key_with_nothing_to_be_checked_against_does_not_pass(record, given, error):
    unsigned = Signed(players=["Cy", "Di"]).abort().save(record.with_name("unsigned"))
    sheet = "game pepper\nplayers Di Flo\n"
    code, report = run_json("audit", record, unsigned, "-", "--player-key", given, input=sheet)
    [told] = report["errors"]
    assert code == 2
    assert error in told


def test_several_processes_check_the_keys_as_one_does(tmp_path):
    log = save_log(tmp_path / "log", fair(), taken_over())
    keys = ["--player-key", f"Ann={in_text(ANN)}", "--player-key", in_text(BO)]
    code, report = run_json("audit", log, *keys)
    assert (code, [game["verdict"] for game in report["games"]]) == (1, ["sound", "unsound"])
    assert run_json("audit", log, *keys, "--jobs", 2) == (code, report)


def test_a_bad_key_is_named_and_its_secret_is_never_printed(record):
    text = save_player_key(record.with_name("key.json"), ANN).read_text()
    save_player_key(record.with_name("mixed.json"), ANN, public_key=in_text(BO))
    save_player_key(record.with_name("short.json"), ANN, private_key=SECRET[:40])
    record.with_name("cut.json").write_text(text[:-2])
    for given, cause in [
        (in_base64(bytes(32)), "BAD_PLAYER_KEY"),
        (f"={in_text(ANN)}", "no name"),
        (SECRET[:-1], "44 characters"),
        (f"{SECRET}=Ann", "44 characters"),
        (text, "44 characters"),
        ("Ann=lost.json", "There is no file lost.json"),
        ("mixed.json", "does not belong"),
        ("short.json", "not 32 bytes"),
        ("cut.json", "not JSON"),
        (".", "Is a directory"),
    ]:
        result = run("audit", record, "--player-key", given)
        assert_one_error(result, cause)
        assert SECRET[:20] not in result.output
    for misplaced in (["key.json"], [record, "--public-key", "key.json"]):
        assert_one_error(run("audit", *misplaced), "a player's secret key", "--player-key")


@pytest.mark.parametrize("layout", ["as saved", "sorted", "damaged"])
def test_no_command_writes_over_a_players_key(record, layout):
    key = save_player_key(record.with_name("key.json"), ANN)
    if layout != "as saved":
        text = json.dumps(dict(reversed(json.loads(key.read_text()).items())), indent=2)
        key.write_text(text[:-1] if layout == "damaged" else text, encoding="utf-16")
    before = key.read_bytes()
    assert_one_error(run("replay", record, "--html", key, "--force"), "a player's key file")
    assert key.read_bytes() == before


def test_every_receipt_in_a_file_is_checked(record):
    def save(links):
        texts = [save_receipt(path, link).read_text() for link in links]
        path.write_text("\n".join(texts))
        return path

    path, links = record.with_name("receipts.json"), fair().links
    assert "agrees with 3 receipts" in run("audit", record, "--receipt", save(links[2:5])).stdout
    elsewhere = run("replay", record, "--receipt", save(taken_over().links[2:5]))
    assert elsewhere.stderr.count("is for another game") == 1
    other = Signing(hand_limit="1").deal(ANN, EVE).links
    mixed = save([links[1], other[2], links[5]])
    assert only_finding(record, "--receipt", mixed) == ("REWRITTEN", 2)


def test_a_file_may_hold_as_many_receipts_as_the_longest_game_has_entries(record):
    path = save_receipt(record.with_name("receipts.json"), fair().links[2])
    path.write_text(f"{json.dumps(json.loads(path.read_text()), indent=2)}\n" * MAX_ENTRIES)
    assert "agrees with 1 receipt" in run("audit", record, "--receipt", path).stdout
