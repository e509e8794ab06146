"""`tablewright-verify`, as a player runs it."""

import json
from base64 import b64encode

import pytest

from tests.clients.go.corpus import CASES, FOLDER, expected
from tests.clients.go.toolchain import verify
from tests.replay.signed_games import (
    HOSTILE_NAMES,
    SERVER,
    Signed,
    in_base64,
    one_hand,
    rewritten,
    save_keys,
    save_receipt,
    save_record,
)
from tests.replay.signing_games import ANN, BO, EVE, Signing, fingerprint, in_text, save_player_key
from tests.signing.corpus_ledger import EVENT, ORIGIN

EXIT_CODES = {"sound": 0, "unsound": 1, "cannot_judge": 2}
PINNED = ["--public-key", in_base64(SERVER.public_key)]
RULES = "The game's rules are not checked"


def in_corpus(name, *options):
    return verify(f"{name}.record.jsonl", "--public-key", "public-keys.json", *options, cwd=FOLDER)


def test_each_record_of_the_corpus_gets_its_verdict():
    found = {}
    for case in CASES:
        options = [f"--receipt={name}" for name in case["receipts"]]
        options += [f"--player-key={key}" for key in case["player_keys"]]
        options += ["--public-key", case["public_key"], "--json"]
        done = verify(*options, case["record"], cwd=FOLDER)
        [game] = json.loads(done.stdout)["games"]
        assert done.returncode == EXIT_CODES[game["verdict"]], case["name"]
        [cause] = game["findings"] or [game["cannot_judge"] or {}]
        found[case["name"]] = game["verdict"], cause.get("reason"), cause.get("position")
    assert found == {case["name"]: expected(case) for case in CASES}


def test_the_report_names_each_key_and_says_what_it_has_not_checked():
    done = in_corpus("pepper", "--receipt", "pepper.receipts.json", "--player-key", in_text(ANN))
    assert (done.returncode, done.stderr) == (0, "")
    for sentence in [
        "The table gave no hints.",
        f"Bo: the named key {fingerprint(BO)} signed 10 moves. Its cut went into the deals.",
        f"Your key {fingerprint(ANN)} signed every move in Ann's name, 10 in all.",
        "every deal and draw.",
        RULES,
    ]:
        assert sentence in done.stdout


@pytest.mark.parametrize(
    ("name", "sentence"),
    [
        ("missing-cut", "a promised cut is missing. The record cannot show who held it back"),
        ("replaced-invitation", "At position 5 the host replaced the invitation to Ann's seat."),
        ("leave-and-return", "A bot made 1 move."),
        ("latecomer", "It had no part in the shuffle."),
        ("running", "The seed is not revealed"),
        ("plug-in", "and the committed seed. Not checked: that the deals came from the seed."),
        ("unsigned", "The host sent"),
        ("unsigned", "The record has no proof that the game is in a ledger."),
        ("event", f"The game names the event '{EVENT}', but the record has no proof"),
        ("proof", f"'{EVENT}', and its start and end are among the first 5 leaves of {ORIGIN}."),
        ("proof-no-event", "The game is in no event,"),
        ("proof-listed-key", "No pinned key has signed that ledger's head"),
    ],
)
def test_the_report_tells_what_a_player_would_want_to_know(name, sentence):
    assert sentence in in_corpus(name).stdout


@pytest.mark.parametrize("name", ["round", "round-no-show", "round-undealt"])
def test_of_a_round_the_report_says_only_that_nobody_cut(name):
    report = in_corpus(name, "--player-key", in_text(ANN)).stdout
    assert "The game shared its deals with 2 others" in report
    assert "No player cut them" in report
    assert (report.count("cut"), report.count("shuffle")) == (1, 0)


@pytest.mark.parametrize(
    ("name", "key", "code", "words"),
    [
        ("pepper", in_text(EVE), 2, "is in none of these games."),
        ("pepper", f"Cy={in_text(EVE)}", 2, "nor is a player named 'Cy'"),
        ("pepper", f"Cy={in_text(ANN)}", 2, "No player is named 'Cy'"),
        ("pepper", f" ANN={in_text(EVE)}", 1, "position 5: OTHER_PLAYER_KEY"),
        ("unsigned", f"Ann={in_text(ANN)}", 2, "Players did not sign in 1 game of 'Ann'"),
        ("named-seat", in_text(EVE), 1, "as far as they are sound"),
        ("pepper", f"={in_text(ANN)}", 2, "no name before"),
        ("pepper", in_text(ANN)[:-2], 2, "44 characters"),
        ("pepper", in_base64(bytes(32)), 2, "is weak"),
        ("pepper", "Ann=ann.key.json", 2, "Cannot read ann.key.json"),
        ("pepper", "public-keys.json", 2, "Cannot use public-keys.json as a player's key"),
    ],
)
def test_a_players_key_that_is_not_borne_out_never_passes(name, key, code, words):
    done = in_corpus(name, "--player-key", key)
    assert done.returncode == code
    assert words in done.stdout + done.stderr


def test_a_name_is_found_as_people_type_it(tmp_path):
    game = Signing(players=["Zo\u00eb O\u2019Neil", "Bo"]).deal(EVE, BO).play(4)
    key = f"ZOE\u0308  o'neil={in_text(ANN)}"
    done = verify(game.save(tmp_path / "game"), *PINNED, "--player-key", key)
    assert (done.returncode, "OTHER_PLAYER_KEY" in done.stdout) == (1, True)


def test_no_secret_that_is_given_by_mistake_is_printed(tmp_path):
    path = save_player_key(tmp_path / "ann.key.json", ANN)
    for given in [path, path.read_text(), f"Ann={path.read_text()}"]:
        for options in [[given], ["x", "--receipt", given], ["x", "--public-key", given]]:
            done = verify(*options)
            assert done.returncode == 2
            assert b64encode(bytes(ANN)).decode()[:40] not in done.stdout + done.stderr


def test_a_file_in_the_wrong_place_is_told_for_what_it_is(tmp_path):
    key = save_player_key(tmp_path / "ann.key.json", ANN)
    for arguments, words in [
        ([key], "as a record: it holds a player's secret key."),
        (["pepper.receipts.json"], "as a record: it holds receipts."),
        (["x", "--public-key", "pepper.record.jsonl"], "as public keys: it holds a record."),
        (["x", "--player-key", "public-keys.json"], "key: it holds the server's public keys."),
    ]:
        assert words in verify(*arguments, cwd=FOLDER).stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_are_read_as_windows_saves_them(encoding, tmp_path):
    key = save_player_key(tmp_path / "a=b.json", ANN)
    names = ["pepper.record.jsonl", "public-keys.json", "pepper.receipts.json"]
    for path in [key, *(FOLDER / name for name in names)]:
        (tmp_path / path.name).write_text(path.read_text(), encoding, newline="\r\n")
    options = ["--public-key", names[1], "--receipt", names[2], "--player-key", "Ann=a=b.json"]
    done = verify(names[0], *options, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (
        0,
        in_corpus("pepper", *options[2:4], "--player-key", key).stdout,
    )


def test_records_may_be_joined_or_piped_and_a_bad_file_stops_no_other(tmp_path):
    joined = "".join(one_hand(seed).save(tmp_path / "one").read_text() for seed in (1, 2))
    (tmp_path / "-cut").write_text(joined[:2000])
    done = verify("-", *PINNED, "--", "-cut", "lost", "one", cwd=tmp_path, input=joined)
    assert (done.returncode, "3 games: 3 sound" in done.stdout) == (2, True)
    cut, lost = done.stderr.splitlines()
    assert "Cannot use -cut as a record: the record is cut off" in cut
    assert "Cannot read lost" in lost


def test_with_no_key_pinned_a_game_is_unverified(tmp_path):
    done = verify(one_hand().save(tmp_path / "game"))
    assert (done.returncode, done.stdout.split()[0]) == (2, "UNVERIFIED")


def test_a_receipt_counts_only_if_it_is_genuine(tmp_path):
    record, keys = one_hand().save(tmp_path / "game"), save_keys(tmp_path / "keys", SERVER)
    missing = save_receipt(tmp_path / "missing", one_hand(2).links[3])
    done = verify(record, "--public-key", keys, "--receipt", missing)
    assert (done.returncode, "GAME_MISSING" in done.stdout) == (1, True)

    forged = save_receipt(tmp_path / "forged", one_hand().links[3], position=4)
    done = verify(record, "--public-key", keys, "--receipt", forged)
    assert (done.returncode, done.stdout.split()[0]) == (2, "sound")
    assert "is no evidence" in done.stderr


def test_every_receipt_in_the_replies_of_a_stream_is_checked(tmp_path):
    links = one_hand().links
    receipts = [json.loads(save_receipt(tmp_path / "r", link).read_text()) for link in links[:3]]
    for receipt in receipts:
        del receipt["format"]
    replies = [
        {"update": {"receipt": receipts[0]}},
        {"results": [{"update": {"receipt": each}} for each in receipts]},
    ]
    (tmp_path / "r").write_text("\n".join(json.dumps(reply, indent=2) for reply in replies))
    done = verify(one_hand().save(tmp_path / "game"), *PINNED, "--receipt", tmp_path / "r")
    assert (done.returncode, "agrees with 3 receipts" in done.stdout) == (0, True)


def test_no_name_steers_the_terminal(tmp_path):
    def rename(creation):
        creation.setup.players[:] = HOSTILE_NAMES

    links = rewritten(Signed().act("resign", 0).links, 0, rename)
    path = save_record(tmp_path / "\x1b[2J", links)
    text, document = verify(path, *PINNED).stdout, verify(path, *PINNED, "--json").stdout
    assert "won by \\u{1b}[2J\\u{9b}\\u{202e}\\u{a} and" in text
    assert all(line.isprintable() for line in (text + document).split("\n"))
    assert json.loads(document)["games"][0]["players"] == HOSTILE_NAMES


def test_the_usage_is_given_for_a_wrong_call():
    for arguments in [[], ["game", "--recipt", "r"], ["game", "--receipt"]]:
        done = verify(*arguments)
        assert (done.returncode, done.stdout, done.stderr.split()[0]) == (2, "", "Usage:")
    assert "does not check the game's rules" in verify("--help").stdout
