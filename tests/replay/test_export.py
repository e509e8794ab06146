"""`export` writes games out, and loses and overwrites nothing in silence."""

import csv
import io
import json
import stat
from base64 import b64decode

import pytest

from tablewright.engine.advice import suggest
from tablewright.referee.keys.keyring import Keyring, format_keys
from tablewright.v1.log_pb2 import SENDER_HOST, SENDER_OPERATOR
from tablewright_replay.commands.export import export
from tests.replay.command_line import assert_one_error, run, run_json
from tests.replay.signed_games import (
    HOSTILE_NAMES,
    SERVER,
    Signed,
    one_hand,
    rewritten,
    save_log,
    whole_ginny_o,
)

FORMATS = next(option.type.choices for option in export.params if option.name == "format_name")
NOTE = "=1+1\ngame pepper\x1b[2J"


@pytest.fixture
def log(tmp_path):
    return save_log(tmp_path / "log.sqlite", one_hand(), whole_ginny_o())


@pytest.fixture
def hostile_log(tmp_path):
    game = Signed(players=HOSTILE_NAMES, labels={"\nabort": "\rabort"})
    for _ in range(4):
        game.act("pass", sender=SENDER_HOST, note=NOTE)
    return save_log(tmp_path / "hostile.sqlite", game.act("resign", 3))


def results(*sources, **options):
    code, report = run_json("audit", *sources, **options)
    assert code == 0, report
    fields = ["game", "players", "scores", "winners", "ending", "positions"]
    return [[game[field] for field in fields] for game in report["games"]]


def exported(source, form, *options):
    result = run("export", source, "--format", form, *options)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def test_bot_games_with_every_kind_of_action_audit_to_the_same_scores_as_sheets(tmp_path):
    games = [whole_ginny_o()]
    games += [Signed("pepper", players, target_score="12").play() for players in (2, 3, 4)]
    games += [Signed("ginny-o", 2, 2).play(), Signed("ginny-o", 4).play()]
    games.append(Signed(seed=2).act("bid small").act("bid big").act("no trump").play(3).abort())
    games.append(Signed("ginny-o", 3).play(2).act("resign", 1))
    log = save_log(tmp_path / "log", *games)
    sheets = exported(log, "sheet")
    assert results("-", input=sheets) == results(log)
    assert [result[2] for result in results(log)] == [each.game.table.scores for each in games]
    pepper, ginny_o = (exported(log, "sheet", "--game", name) for name in ["pepper", "ginny-o"])
    for words in [" bid small", " bid big", " pass", " trump none", " play ", "\nabort"]:
        assert words in pepper
    for words in [" play ", " JK=", " exchange ", " pass", " resign"]:
        assert words in ginny_o


def test_hostile_names_notes_and_labels_survive_a_sheet(hostile_log):
    sheet = exported(hostile_log, "sheet")
    assert results("-", input=sheet) == results(hostile_log)
    assert results(hostile_log)[0][1] == HOSTILE_NAMES
    assert all(line.isprintable() for line in sheet.split("\n"))


def test_a_sheet_says_who_sent_a_move_if_the_seat_did_not(tmp_path, log):
    games = [
        Signed(players=["Ann", "Bo", "Cy", "'Di"]).act("pass").act("pass", sender=SENDER_HOST),
        Signed(seed=2).act("resign", 1, SENDER_HOST),
        Signed(seed=3).abort(),
        Signed(seed=4).abort(SENDER_OPERATOR),
    ]
    games[0].act("resign", 0)
    meddled = save_log(tmp_path / "meddled", *games)
    sheet = exported(meddled, "sheet")
    passer = [line for line in sheet.splitlines() if " pass" in line][1].split()[0]
    assert [line for line in sheet.splitlines() if "sent by" in line] == [
        f"{passer} pass  # sent by the host",
        "East resign  # sent by the host",
        "abort  # sent by the host",
        "abort  # sent by the operator",
    ]
    assert results("-", input=sheet) == results(meddled)
    assert "sent by" not in exported(log, "sheet")

    (tmp_path / "sheet").write_text(sheet)
    assert exported(tmp_path / "sheet", "sheet").count("# sent by the") == 4
    assert run_json("audit", tmp_path / "sheet")[1]["games"][1]["host_moves"] == [0, 1, 0, 0]
    shown = run("replay", tmp_path / "sheet", "--game", 2).stdout
    assert "The host, acting for East, resigns." in shown


@pytest.mark.parametrize(("ruleset", "rules"), [("pepper", {"hand_limit": "2"}), ("ginny-o", {})])
def test_the_hosts_mark_is_on_every_move_and_on_no_deal_draw_or_score(tmp_path, ruleset, rules):
    game = Signed(ruleset, 2, **rules)
    while game.game.outcome is None:
        game.act(suggest(game.game), sender=SENDER_HOST)
    log = save_log(tmp_path / "log", game)
    sheet = exported(log, "sheet")
    verbs = [line.split()[1] for line in sheet.splitlines() if line.endswith("# sent by the host")]
    assert len(verbs) == game.game.position
    assert set(verbs) <= set(game.game.ruleset.notation.action_verbs)
    assert results("-", input=sheet) == results(log)


def test_a_record_is_the_one_that_the_server_gives(tmp_path, log):
    expected = one_hand().save(tmp_path / "expected").read_text()
    assert exported(log, "record", "--game", one_hand().id[:6]) == expected
    assert results("-", input=exported(log, "record")) == results(log)


def test_json_lines_have_a_line_for_each_position(hostile_log):
    text = exported(hostile_log, "jsonl")
    start, *moves = map(json.loads, text.splitlines())
    assert "\x1b" not in text
    assert (start["players"], start["table_rules"]["target_score"]) == (HOSTILE_NAMES, "30")
    assert [len(hand["cards"]) for hand in start["events"][0]["pepper"]["dealt"]["hands"]] == [
        6
    ] * 4
    assert [move["action"] for move in moves] == ["pass"] * 4 + ["resign"]
    assert (moves[0]["note"], moves[0]["sender"]) == (NOTE, "host")
    assert (moves[-1]["player"], moves[-1]["position"]) == (HOSTILE_NAMES[3], 5)
    assert moves[-1]["events"][-1]["ended"]["winners"] == [0]


def test_cards_that_a_sheet_never_showed_are_not_made_up(tmp_path):
    sheet = tmp_path / "sheet"
    sheet.write_text("game pepper\nplayers A B\ndealer A\nB bid big\nB trump H\nB play JH\n")
    start = json.loads(exported(sheet, "jsonl").splitlines()[0])
    hands = start["events"][0]["pepper"]["dealt"]["hands"]
    assert hands == [{"cards": []}, {"cards": ["CARD_JH"]}]
    assert "hand" not in exported(sheet, "sheet")
    assert_one_error(run("export", sheet), "not signed")


def test_csv_keeps_formulas_as_text_and_scores_as_numbers(tmp_path, hostile_log):
    rows = list(csv.DictReader(io.StringIO(exported(hostile_log, "csv"))))
    assert [row["position"] for row in rows] == list("012345")
    assert (rows[-1]["player"], rows[1]["note"][:5]) == ("'=SUM(A1,=1)", "'=1+1")
    assert all(cell.isprintable() for row in rows for cell in row.values())

    lost = Signed(hand_limit="1").act("bid big").play()
    *_, last = csv.DictReader(io.StringIO(exported(save_log(tmp_path / "lost", lost), "csv")))
    assert "-12" in [last["score_0"], last["score_1"]]


@pytest.mark.parametrize("form", ["record", "sheet", "jsonl", "csv"])
def test_a_running_game_needs_the_flag_and_its_seed_is_left_out(tmp_path, form):
    running = Signed(seed=9).play(3)
    log, output = save_log(tmp_path / "log", one_hand(), running), tmp_path / "out"
    result = run("export", log, "--format", form)
    assert (result.exit_code, running.id in result.stdout) == (0, False)
    assert "1 running game" in result.stderr
    assert_one_error(run("export", log, "--format", form, "--game", "2"), "--include-running")

    exported(log, form, "--game", "2", "--include-running", "--output", output)
    assert running.id in output.read_text()
    assert running.game.chance.reveal().hex() not in output.read_text()
    assert stat.S_IMODE(output.stat().st_mode) == 0o600
    if form == "record":
        header, *lines, _ = map(json.loads, output.read_text().splitlines())
        assert (header["finished"], len(lines)) == (False, 4)
        assert not any(running.game.chance.reveal() in b64decode(line["entry"]) for line in lines)


def test_a_folder_gets_a_file_for_each_game_and_doing_it_again_is_harmless(tmp_path, log):
    for _ in range(2):
        code, report = run_json("export", log, "--output", f"{tmp_path}/records/")
        files = sorted((tmp_path / "records").iterdir())
        assert (code, sorted(game["path"] for game in report["games"])) == (
            0,
            list(map(str, files)),
        )
    expected = sorted(f"{game.id}.record.jsonl" for game in [one_hand(), whole_ginny_o()])
    assert [file.name for file in files] == expected


def test_a_tampered_id_cannot_lead_out_of_the_folder(tmp_path):
    log = save_log(tmp_path / "log", Signed(game_id="../escaped").abort(), one_hand())
    assert run("export", log, "--output", f"{tmp_path}/records/").exit_code == 1
    assert [path.name for path in tmp_path.rglob("*.jsonl")] == [f"{one_hand().id}.record.jsonl"]


def test_a_file_is_replaced_only_on_request_and_only_by_a_whole_export(tmp_path, log):
    output = tmp_path / "games.csv"
    output.write_text("mine")
    assert_one_error(run("export", log, "-o", output), "--force")
    assert run("export", log, tmp_path / "missing", "-o", output, "--force").exit_code == 2
    assert_one_error(run("export", log, "--player", "Eve", "-o", output, "--force"), "No game")
    assert output.read_text() == "mine"
    assert run("export", log, "-o", output, "--force").exit_code == 0
    assert output.read_text().startswith("game_id,")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["games.csv", "log.sqlite"]


def test_a_source_or_a_log_is_never_replaced(tmp_path, log):
    record = one_hand().save(tmp_path / "record")
    before = log.read_bytes(), record.read_bytes()
    assert_one_error(
        run("export", record, "--format", "csv", "-o", record, "--force"), "this command reads"
    )
    assert_one_error(run("export", record, "-o", log, "--force"), "a database")
    assert (log.read_bytes(), record.read_bytes()) == before


@pytest.mark.parametrize("form", FORMATS)
def test_not_even_force_replaces_a_secret(tmp_path, log, form):
    secrets = {
        "keys.json": format_keys(Keyring([SERVER])),
        "api-key": "an-api-key-0123456789",
        "log-url": str(log),
    }
    for name, text in secrets.items():
        (tmp_path / name).write_text(text)
    command = ["export", "--log-url-file", tmp_path / "log-url", "--format", form, "--force"]
    for name in [*secrets, "log.sqlite-wal"]:
        assert_one_error(run(*command, "-o", tmp_path / name), name, "never replaced")

    folder = tmp_path / "folder"
    assert run(*command, "-o", f"{folder}/").exit_code == 0
    for path in list(folder.iterdir()):
        path.unlink()
        path.symlink_to(tmp_path / "keys.json")
    assert run(*command, "-o", folder).exit_code == 2
    assert {name: (tmp_path / name).read_text() for name in secrets} == secrets


def test_a_place_that_cannot_be_written_gets_one_line(tmp_path, log):
    assert_one_error(run("export", log, "-o", tmp_path / "no" / "file"), "Cannot write", "no/file")
    assert_one_error(run("export", log, "-o", "/dev/full"), "No space")


def test_a_game_with_a_finding_is_exported_only_as_a_record(tmp_path):
    cheat = Signed(seed=3).play(4).abort()
    cheat.links = rewritten(cheat.links, 2, lambda entry: entry.scores.append(1))
    log = save_log(tmp_path / "log", cheat, one_hand())
    sheets, records = (run("export", log, "--format", form) for form in ["sheet", "record"])
    assert (sheets.exit_code, cheat.id in sheets.stdout) == (1, False)
    assert all(words in sheets.stderr for words in ["Left out", cheat.id, "WRONG_SCORE"])
    assert (records.exit_code, run("audit", "-", input=records.stdout).exit_code) == (1, 1)


@pytest.mark.parametrize("form", [form for form in FORMATS if form != "keys"])
def test_a_game_that_cannot_be_judged_is_exported_only_as_a_record(tmp_path, form):
    later = Signed(seed=3).abort()
    later.links = rewritten(later.links, 0, lambda entry: setattr(entry.setup, "ruleset", "skat"))
    result = run("export", save_log(tmp_path / "log", later, one_hand()), "--format", form)
    assert (result.exit_code, later.id in result.stdout) == (2, form == "record")
    assert one_hand().id in result.stdout
    assert all(words in result.stderr for words in ["cannot judge", later.id])


def test_a_logs_public_keys_can_be_pinned_but_a_records_are_not_offered(tmp_path, log):
    exported(log, "keys", "-o", tmp_path / "public-keys.json")
    assert (
        json.loads((tmp_path / "public-keys.json").read_text())["keys"][0]["key_id"]
        == SERVER.key_id
    )
    record = one_hand().save(tmp_path / "record")
    [game] = run_json("audit", record, "--public-key", tmp_path / "public-keys.json")[1]["games"]
    assert game["signer_verified"]
    assert_one_error(run("export", record, "--format", "keys"), "no log")
