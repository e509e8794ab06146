"""`audit` on every kind of source, good and bad."""

import json
import os
import pty
import random
import sqlite3
import subprocess
import threading
from contextlib import closing, suppress

import pytest

from tablewright.log.location import open_log
from tablewright.log.values import Append
from tablewright.referee.keys.keyring import Keyring, format_keys
from tablewright_client import Client
from tablewright_replay.audit.trust import Trust
from tablewright_replay.sources import opening, records
from tablewright_replay.sources.opening import open_source
from tablewright_replay.sources.picking import pick_game
from tests.postgres import new_log
from tests.replay.command_line import assert_one_error, operators_home, run, run_json
from tests.replay.signed_games import (
    HOSTILE_NAMES,
    SERVER,
    Signed,
    one_hand,
    rewritten,
    save_keys,
    save_log,
    save_receipt,
    save_record,
    whole_ginny_o,
)
from tests.servers import TABLEWRIGHT, clean_environment, run_command

SHEET = "game pepper\nplayers Ann Bo\ndealer Ann\nBo bid 2\nAnn pass\n"


@pytest.fixture
def log(tmp_path):
    return save_log(tmp_path / "log.sqlite", one_hand(), whole_ginny_o(), Signed(seed=5).play(3))


@pytest.fixture
def record(tmp_path):
    return one_hand().save(tmp_path / "game.record.jsonl")


def write(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def ids(*arguments, **options):
    code, report = run_json("audit", *arguments, **options)
    assert code == 0, report
    return [game["game_id"] for game in report["games"]]


def test_a_sheets_finding_has_its_line_in_the_fixed_json_form(tmp_path):
    code, report = run_json("audit", write(tmp_path / "a.txt", SHEET + "Ann trump H\n"))
    [game] = report["games"]
    fixed = {"game": "pepper", "finished": False, "scores": [0, 0], "winners": []}
    assert (code, {name: game[name] for name in fixed}) == (1, fixed)
    [finding] = game["findings"]
    assert (finding["reason"], finding["line"]) == ("NOT_YOUR_TURN", 6)
    assert finding.keys() == {"reason", "line", "message", "move"}


def test_an_unreadable_line_gets_the_file_the_line_and_what_was_expected(tmp_path):
    result = run("audit", write(tmp_path / "a.txt", SHEET + "Bo trump cups\n"))
    assert result.exit_code == 1
    assert all(part in result.stdout for part in ["a.txt", "line 6", "'cups'", "Expected a suit"])


def test_one_bad_game_or_source_does_not_stop_the_others_and_the_highest_code_counts(
    tmp_path, log, record
):
    sheets = write(tmp_path / "a.txt", SHEET + "oops\n" + SHEET)
    code, report = run_json("audit", tmp_path / "missing", sheets, log, record)
    assert (code, len(report["errors"])) == (2, 1)
    assert [len(game["findings"]) for game in report["games"]] == [1, 0, 0, 0, 0, 0]
    assert run("audit", sheets, log).exit_code == 1


def test_with_no_source_the_log_of_serve_is_read(tmp_path, log):
    (tmp_path / "keys.json").write_text(format_keys(Keyring([SERVER])))
    assert len(ids("--data", tmp_path)) == len(ids("--log", log)) == 3
    assert len(ids(env={"TABLEWRIGHT_DATA": str(tmp_path)})) == 3
    assert_one_error(run("audit", env={"XDG_DATA_HOME": str(tmp_path)}), "tablewright/log.sqlite")
    assert not (tmp_path / "tablewright").exists()


def test_a_log_named_by_its_flag_is_read_after_the_sources(log, record):
    assert len(ids(record, "--log", log)) == 4
    assert len(ids(record, env={"TABLEWRIGHT_LOG": str(log)})) == 1


def test_a_running_game_in_a_log_is_checked_against_the_seed_kept_beside_it(log):
    running = run_json("audit", log)[1]["games"][2]
    assert (running["finished"], running["deals_checked"]) == (False, True)


def test_a_game_is_picked_by_id_prefix_or_number(tmp_path):
    games = [Signed(game_id=start.ljust(32, "0")) for start in ["abc", "abd", "1234", "2"]]
    joined = b"".join(game.save(tmp_path / "one").read_bytes() for game in games)
    for source in [save_log(tmp_path / "log", *games), write(tmp_path / "records", joined)]:
        for wanted, place in {games[1].id: 1, "ABC": 0, "1234": 2, "2": 1, "20": 3}.items():
            assert ids(source, "--game", wanted) == [games[place].id]
        assert_one_error(run("audit", source, "--game", "ab"), games[0].id, games[1].id)
        for absent in ["5", "0", "abe", "%", "٢"]:
            assert_one_error(run("audit", source, "--game", absent), "no game")
        with pick_game([str(source)], None) as last:
            assert last.game_id == games[-1].id


def test_a_sheet_is_picked_by_number(tmp_path):
    sheets = write(tmp_path / "a.txt", SHEET + "oops\n" + SHEET)
    assert [run("audit", sheets, "--game", number).exit_code for number in "123"] == [1, 0, 2]


@pytest.mark.parametrize("command", ["audit", "games", "export"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\n\n", "holds no game"),
        (b"Dear Ann,\nthe game is on Friday.\n", "holds no game"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not Unicode text"),
        (b'{"name": "package"}', "holds no game"),
        (b"SQLite format 3\0", "cut off"),
        (b'{"format": "tablewright-record", "version": 2}\n{}\n', "later Tablewright"),
        (b'```\n{"format": "tablewright-record"}\n```', "line 1: expected a record's first line"),
        (b'[\n {\n  "format": "tablewright-record"\n }\n]', "expected a record's first line"),
        (b'{"format": "tablewright-record", "version": "1"}', "without quotes"),
        (b'{"format": "tablewright-receipt"}', "--receipt"),
        (b'{"format": "tablewright-public-keys"}', "--public-key"),
        (b'{"format": "tablewright-record", "keys": ' + b"[" * 5000 + b"\n{}", "not whole JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_empty_or_foreign_file_gets_one_line(tmp_path, command, content, cause):
    assert_one_error(run(command, write(tmp_path / "odd", content)), "odd", cause)


def test_what_is_no_log_of_games_gets_one_line(tmp_path):
    with closing(sqlite3.connect(tmp_path / "other")) as database:
        database.execute("CREATE TABLE games (name)")
    assert_one_error(run("audit", tmp_path / "other"), "not a Tablewright log")
    assert_one_error(run("audit", save_log(tmp_path / "new")), "holds no game")
    assert_one_error(run("audit", tmp_path), "directory")
    assert_one_error(run("audit", tmp_path / "\x1b[2J"), "no file", "\\u{1b}")


def test_a_record_cut_off_anywhere_gets_one_line(tmp_path):
    whole = Signed().act("resign").save(tmp_path / "whole").read_bytes()
    for length in [*range(1, len(whole) - 40, 23), *range(len(whole) - 40, len(whole) - 1)]:
        result = run("audit", write(tmp_path / "cut", whole[:length]))
        assert_one_error(result, "cut off" if length > 32 else "cut")


def test_a_record_cut_off_before_another_is_not_joined_to_it(tmp_path, record):
    lines = record.read_bytes().splitlines(keepends=True)
    assert_one_error(run("audit", write(tmp_path / "two", b"".join(lines[:5] + lines))), "cut off")


def test_a_cut_off_log_gets_one_line(tmp_path, log):
    whole = log.read_bytes()
    for length in [50, 4096, len(whole) // 2, len(whole) - 4096, len(whole) - 1]:
        assert_one_error(run("audit", write(tmp_path / "cut", whole[:length])), "cut off")


def test_a_log_with_damaged_bytes_never_gives_a_traceback(tmp_path):
    whole = save_log(tmp_path / "log", Signed().play(3), Signed(seed=2).abort()).read_bytes()
    used = [place for place, byte in enumerate(whole) if byte and place > 4096]
    chance, codes = random.Random(1), set()
    for _ in range(150):
        damaged = bytearray(whole)
        for place in chance.sample(used, 2):
            damaged[place] = chance.choice([0, chance.randrange(256)])
        for command in ["audit", "games"]:
            codes.add(run(command, write(tmp_path / "damaged", damaged)).exit_code)
    assert codes == {0, 1, 2}


@pytest.mark.parametrize("column", ["entries.entry", "entries.signature", "public_keys.public_key"])
def test_a_value_that_damage_has_made_null_is_a_finding(tmp_path, column):
    log = save_log(tmp_path / "log", Signed().abort())
    for statements in [
        "PRAGMA writable_schema = ON; UPDATE sqlite_master SET sql = replace(sql, 'NOT NULL,', ',');"
        "UPDATE sqlite_master SET sql = replace(sql, 'BLOB NOT NULL', 'BLOB')",
        "UPDATE {} SET {} = NULL".format(*column.split(".")),
    ]:
        with closing(sqlite3.connect(log)) as connection:
            connection.executescript(statements)
    code, report = run_json("audit", log)
    assert (code, len(report["games"])) == (1, 1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_files_saved_again_on_windows_read_the_same(tmp_path, record, encoding):
    keys = save_keys(tmp_path / "keys", SERVER)
    receipt = save_receipt(tmp_path / "receipt", one_hand().links[3])
    write(receipt, receipt.read_text().replace('"position": 3', '"position": 3.0'))
    for path in [record, keys, receipt]:
        path.write_bytes(f"\n{path.read_text()}\n".replace("\n", " \r\n").encode(encoding))
    code, report = run_json("audit", record, "--public-key", keys, "--receipt", receipt)
    assert (code, report["games"][0]["receipts_checked"]) == (0, 1)


@pytest.mark.parametrize("byte", [b"\xeb", b"\0"])
def test_a_corrupted_byte_in_a_record_is_a_finding_at_its_entry(tmp_path, byte):
    lines = one_hand().save(tmp_path / "record").read_bytes().splitlines(keepends=True)
    lines[4] = lines[4][:30] + byte + lines[4][31:]
    code, report = run_json("audit", write(tmp_path / "record", b"".join(lines)))
    [finding] = report["games"][0]["findings"]
    assert (code, finding["reason"], finding["position"]) == (1, "UNREADABLE_ENTRY", 3)


@pytest.mark.parametrize("spoilt", ["keys", "receipt"])
def test_a_file_that_is_not_unicode_is_refused_with_its_line(tmp_path, spoilt):
    record = one_hand().save(tmp_path / "record")
    keys = save_keys(tmp_path / "keys", SERVER)
    receipt = save_receipt(tmp_path / "receipt", one_hand().links[3])
    content = (tmp_path / spoilt).read_bytes()
    write(tmp_path / spoilt, b"\n\n" + content.replace(b"{", b'{"by": "Zo\xeb", ', 1))
    result = run("audit", record, "--public-key", keys, "--receipt", receipt)
    [error] = result.stderr.splitlines()
    assert (result.exit_code, str(tmp_path / spoilt) in error) == (2, True)
    assert error.endswith("line 3 is not Unicode text. Save the file as UTF-8.")


@pytest.mark.parametrize(
    ("option", "content", "cause"),
    [
        ("--public-key", "", "empty"),
        ("--public-key", "[]", "not a JSON object"),
        ("--public-key", '{"format": "tablewright-keys"}', "tablewright-keys"),
        (
            "--public-key",
            '{"format": "tablewright-public-keys", "version": 1, "keys": []}',
            "no key",
        ),
        ("--receipt", '{"format": "tablewright-receipt", "version": 1, "game_', "not whole JSON"),
        ("--receipt", '{"format": "tablewright-receipt", "version": 1}', "game_id"),
    ],
    ids=range(6),
)
def test_a_bad_key_or_receipt_file_stops_the_audit(tmp_path, record, option, content, cause):
    assert_one_error(run("audit", record, option, write(tmp_path / "odd", content)), "odd", cause)


def test_a_file_of_receipts_has_a_limit(tmp_path, record):
    huge = write(tmp_path / "huge", " " * 2**26 + "{}")
    assert_one_error(run("audit", record, "--receipt", huge), "huge", "larger than 64 MiB")


def test_a_pinned_key_must_match_its_id(tmp_path, record):
    keys = save_keys(tmp_path / "keys", SERVER)
    write(keys, keys.read_text().replace(SERVER.key_id, "0" * 16))
    assert_one_error(run("audit", record, "--public-key", keys), "does not match")


def test_what_is_past_a_limit_is_refused(tmp_path, record, monkeypatch):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(opening.MAX_SHEET_BYTES + 1)
    assert_one_error(run("audit", tmp_path / "huge"), "at most 32 MiB")
    assert_one_error(run("audit", "/dev/zero"), "at most 32 MiB")
    long_line = record.read_text().splitlines()[0] + "\n" + "x" * 2**21
    assert_one_error(run("audit", write(tmp_path / "long", long_line)), "line 2", "at most 1 MiB")
    monkeypatch.setattr(records, "MAX_ENTRIES", 5)
    assert_one_error(run("audit", record), "at most 5 entries")


def test_every_kind_of_source_comes_through_a_pipe(log, record):
    for content, games in [(SHEET.encode(), 1), (record.read_bytes(), 1), (log.read_bytes(), 3)]:
        assert len(ids("-", input=content)) == games
    piped = run_command("audit", "/dev/stdin", input=record.read_text(), env=operators_home())
    assert (piped.returncode, "1 sound" in piped.stdout) == (0, True)


def test_standard_input_that_is_named_twice_is_audited_once():
    code, report = run_json("audit", "-", "-", input=SHEET)
    assert (code, len(report["games"]), len(report["errors"])) == (2, 1, 1)


def test_a_record_that_trickles_through_a_pipe_is_known_for_one(record):
    reading, writing = os.pipe()
    content = record.read_bytes()
    os.write(writing, content[:3])
    rest = threading.Timer(0.2, lambda: (os.write(writing, content[3:4000]), os.close(writing)))
    rest.start()
    with open_source(f"/dev/fd/{reading}") as source:
        assert isinstance(source, records.RecordSource)
    rest.join()
    os.close(reading)


def test_reading_leaves_a_log_and_its_folder_as_they_were(tmp_path, log):
    before = log.read_bytes(), log.stat().st_mtime_ns, tmp_path.stat().st_mtime_ns
    assert [run(command, log).exit_code for command in ["audit", "games", "export"]] == [0, 0, 0]
    assert (log.read_bytes(), log.stat().st_mtime_ns, tmp_path.stat().st_mtime_ns) == before


@pytest.mark.parametrize("is_read_first", [False, True])
def test_a_game_may_finish_while_it_is_read(tmp_path, is_read_first):
    running = Signed().play(3)
    log = save_log(tmp_path / "log", running)
    with open_log(str(log), writable=True) as server, open_source(str(log)) as source:
        [game] = source.games()
        if is_read_first:
            assert len(game.claim.chain) == 4
        before, last = running.abort().links[-2:]
        assert server.append([Append(last, before.hash(), True)]) == [True]
        verdict = game.audit(Trust())
    assert (verdict.finding, verdict.finished) == (None, not is_read_first)


def test_a_live_servers_log_and_the_files_that_a_player_saves_are_sound(server, tmp_path):
    with Client(server.address) as client:
        game = client.create_game("pepper", players=2, table_rules={"hand_limit": "1"})
        game.apply(game.suggest())
        assert ids("--data", server.data, "--game", game.id[:10]) == [game.id]
        while game.outcome is None:
            game.apply(game.suggest())
        game.save_record(tmp_path / "record")
        game.save_receipt(tmp_path / "receipt")
        client.save_public_keys(tmp_path / "keys")
    proof = ["--public-key", tmp_path / "keys", "--receipt", tmp_path / "receipt"]
    for source in [tmp_path / "record", server.log]:
        code, report = run_json("audit", source, "--game", game.id, *proof)
        [verdict] = report["games"]
        assert (code, verdict["scores"], verdict["caveats"]) == (0, list(game.scores), [])


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_several_processes_give_the_same_verdicts_in_the_same_order(tmp_path, record, kind):
    games = [Signed(seed=seed).play(seed % 3) for seed in range(130)]
    games[77].links = rewritten(games[77].links, 1, lambda entry: entry.scores.append(1))
    log = save_log(new_log(kind, tmp_path), *games)
    code, report = run_json("audit", log, record)
    assert (code, [game["number"] for game in report["games"] if game["findings"]]) == (1, [78])
    result = run_command("audit", log, record, "--jobs", 2, "--json", env=operators_home())
    assert (result.returncode, json.loads(result.stdout), result.stderr) == (1, report, "")


def test_positions_stop_at_the_first_finding(tmp_path):
    links = rewritten(one_hand().links, 6, lambda entry: entry.scores.append(1))
    sheet = write(tmp_path / "sheet", SHEET + "Bo trump H\nBo play 2C\n")
    for source, count in [(save_record(tmp_path / "record", links), 6), (sheet, 4)]:
        with pick_game([str(source)], None) as game:
            positions = list(game.positions(game.audit(Trust())))
        assert [position.game.position for position in positions] == list(range(count))
        assert [position.action is None for position in positions] == [True] + [False] * (count - 1)


def on_a_terminal(*arguments, **variables):
    ours, its = pty.openpty()
    env = clean_environment(TERM="xterm-256color", COLUMNS=200, NO_COLOR="") | variables
    with subprocess.Popen([*TABLEWRIGHT, *map(str, arguments)], stdout=its, stderr=its, env=env):
        os.close(its)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(ours, 2**16):
                shown += chunk
    os.close(ours)
    return shown.decode()


@pytest.mark.parametrize("command", ["audit", "games"])
def test_a_terminal_gets_colour_unless_it_asks_for_none_and_names_stay_text(tmp_path, command):
    games = [Signed(players=HOSTILE_NAMES, seed=seat).act("resign", seat) for seat in (0, 1)]
    log = save_log(tmp_path / "log", *games, Signed())
    coloured, plain = on_a_terminal(command, log), on_a_terminal(command, log, NO_COLOR="1")
    assert "\x1b[32m" in coloured
    assert "\x1b[32m" not in plain
    piped = run(command, log).stdout
    assert "\x1b" not in piped
    for shown in [coloured, plain, piped]:
        assert "[bold red]x[/]" in shown
        assert "\\u{1b}[2J\\u{9b}\\u{202e}\\u{a}" in shown


@pytest.mark.parametrize("arguments", [["audit"], ["audit", "--json"], ["games"], ["export"]])
def test_a_closed_pipe_ends_a_command_in_silence_and_not_as_a_finding(record, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    command = [*TABLEWRIGHT, *arguments, str(record)]
    result = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, timeout=300)
    os.close(writing)
    assert (result.returncode, result.stderr) == (141, b"")
