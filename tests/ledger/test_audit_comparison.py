"""Kept heads, archives and events, against a log's ledger. test_audit_over_http.py reads one from a URL."""

import json
import shutil

import pytest

from tablewright.ledger.heads import new_origin, sign_head
from tablewright.ledger.leaves import Restoration
from tests.ledger.leagues import (
    archive,
    change_header,
    delete,
    export,
    findings,
    finished,
    header_of,
    play,
    rebuild_ledger,
    save_import,
    sign_leaves,
)
from tests.replay.command_line import AS_A_STRANGER, assert_one_error, run, run_json
from tests.replay.signed_games import (
    STRANGER,
    Signed,
    in_base64,
    save_log,
    save_receipt,
    save_record,
)

EVENT = "club/Spring league"
GAMES = FIRST, SECOND, THIRD = [finished(seed, event=EVENT) for seed in (1, 2, 3)]
NOT_EXTENDED = (1, ["HEAD_NOT_EXTENDED"])


@pytest.fixture
def file(tmp_path):
    return tmp_path / "log.sqlite"


@pytest.fixture
def heads(file):
    return play(file, *GAMES)


@pytest.fixture
def records(file, heads):
    return [export(file, game, file.parent) for game in GAMES]


def saved(path, head):
    path.write_text(head.note, encoding="utf-8")
    return path


def test_a_kept_head_is_read_from_a_text_a_record_or_receipts_however_saved(file, heads, records):
    delete(file, FIRST.id)
    rebuild_ledger(file)
    receipt = save_receipt(file.with_name("receipt"), SECOND.links[0], ledger_head=heads[1].note)
    kept = file.with_name("kept")
    for text in heads[1].note, records[1].read_text(), receipt.read_text():
        for encoding in "utf-8", "utf-8-sig", "utf-16":
            for variant in text, text.rstrip(), text.replace("\n", "\r\n"), f"\n{text}\n\n":
                kept.write_bytes(variant.encode(encoding))
                assert findings("--ledger", file, "--ledger-head", kept) == NOT_EXTENDED
    assert findings(file, "--ledger-head", kept) == NOT_EXTENDED
    assert findings(file, "--game", 1, "--ledger-head", kept) == NOT_EXTENDED
    assert findings(file, "--ledger", file, "--receipt", receipt) == NOT_EXTENDED
    assert findings(records[1], "--ledger", file) == NOT_EXTENDED


def test_an_honest_ledger_extends_every_head(file, heads, records):
    kept = saved(file.with_name("kept"), heads[0])
    code, report = run_json("audit", *records[1:], "--ledger", file, "--ledger-head", kept)
    [ledger] = report["ledgers"]
    assert (code, ledger["head"], ledger["heads_extended"]) == (0, heads[-1].note, 3)


def test_what_is_no_head_is_refused(file, heads):
    kept = file.with_name("kept")
    for write, cause in [
        (lambda: kept.write_text(""), "not a head"),
        (lambda: kept.write_text(heads[0].tree.text()), "not a head"),
        (lambda: FIRST.save(kept), "carries none"),
        (lambda: change_header(kept, header_of(kept) | {"ledger": 1}), "damaged"),
        (lambda: save_receipt(kept, FIRST.links[0]), "carries none"),
        (lambda: save_receipt(kept, FIRST.links[0], ledger_head="x"), "`ledger_head`"),
    ]:
        write()
        assert_one_error(run("audit", file, "--ledger-head", kept), cause)
    assert_one_error(run("audit", "--ledger", FIRST.save(kept)), "a URL or a log")


def test_a_head_that_no_trusted_key_has_signed_is_no_evidence(file, heads, records):
    forged = sign_head(heads[0].tree._replace(size=9), STRANGER.public_key, STRANGER.sign)
    header = header_of(records[0])
    header["ledger"]["head"] = forged.note
    header["keys"].append({"key_id": STRANGER.key_id, "public_key": in_base64(STRANGER.public_key)})
    change_header(records[0], header)
    code, report = run_json("audit", file, "--ledger-head", records[0])
    assert (code, report["log_findings"], "no evidence" in report["errors"][0]) == (2, [], True)
    report = run_json("audit", records[0], "--ledger", file)[1]
    assert (report["log_findings"], report["ledgers"][0]["heads_unverified"]) == ([], 1)


def test_a_loss_by_a_restore_is_a_finding_that_says_so(file, heads):
    backup = shutil.copy(file, file.with_name("backup"))
    [lost] = play(file, finished(4))
    sign_leaves(backup, Restoration(heads[-1].tree), origin=new_origin())
    assert findings(backup, "--ledger-head", saved(file.with_name("kept"), heads[-1])) == (0, [])
    result = run("audit", backup, "--ledger-head", saved(file.with_name("kept"), lost))
    assert (result.exit_code, "restored from a backup with 6 leaves" in result.stderr) == (1, True)


def test_two_heads_of_one_size_with_different_roots_are_a_finding(file, heads, records):
    [other] = play(file.with_name("other"), finished(4))
    kept = ["--ledger-head", records[0], "--ledger-head", saved(file.with_name("kept"), other)]
    assert findings(file, *kept) == (1, ["FORKED_LEDGER", "HEAD_NOT_EXTENDED"])
    assert findings(records[0], *kept) == (1, ["FORKED_LEDGER"])
    assert "needs --ledger" in run("audit", records[0], *kept[:2]).stderr


def test_each_game_must_match_its_leaves_even_with_no_proof(file, heads):
    record = file.with_name("record")
    assert findings(FIRST.save(record), "--ledger", file) == (0, [])
    assert findings(finished(1).save(record), "--ledger", file) == (1, ["REWRITTEN"])
    save_record(record, FIRST.links[:-1], finished=False)
    assert findings(record, "--ledger", file) == (1, ["CUT_SHORT"])
    later = finished(4)
    assert findings(later.save(record), "--ledger", file) == (1, ["MISSING_LEAF"])
    assert findings(record, "--ledger", save_log(file, later)) == (0, [])


def test_a_ledger_that_nobody_vouches_for_is_unverified(file, heads):
    delete(file, FIRST.id)
    rebuild_ledger(file, STRANGER)
    result = run("audit", file)
    assert (result.exit_code, "is UNVERIFIED" in result.stdout) == (2, True)
    assert run("audit", file, "--trust-signer").exit_code == 0


def test_an_archived_game_is_unchecked_until_a_source_holds_it(file, records):
    def counts(*sources):
        code, report = run_json("audit", *sources)
        [ledger] = [each for each in report["ledgers"] if each["source"] == str(file)]
        return code, ledger["archived_checked"], ledger["archived_unchecked"]

    archive(file, FIRST, EVENT)
    archive(file, SECOND, EVENT)
    moved = save_import(file.with_name("archive"), FIRST)
    assert counts(file) == (0, 0, 2)
    assert "2 games archived and unchecked" in run("audit", file).stdout
    assert counts(file, moved) == counts(moved, file, records[0]) == (0, 1, 1)
    assert counts(moved, file, records[1], "--event", EVENT) == (0, 2, 0)
    assert counts(file, save_import(file.with_name("false"), finished(1))) == (1, 0, 2)


def event(*arguments, **options):
    code, report = run_json("audit", *arguments, **options)
    return code, *(report["event"][field] for field in ("complete", "missing", "unfinished"))


def test_an_event_is_complete_only_with_a_sound_copy_of_each_game(file, heads, records):
    asking = "--ledger", file, "--event", EVENT
    assert event(*records, *asking) == event(file, "--event", EVENT) == (0, True, [], [])
    assert event(records[0], records[0], records[2], *asking) == (1, False, [SECOND.id], [])
    assert event(*records, *asking, env=AS_A_STRANGER)[:3] == (
        2,
        False,
        sorted(g.id for g in GAMES),
    )
    change_header(records[1], header_of(records[1]) | {"ledger": {}})
    running = Signed("pepper", 2, 4, event=EVENT)
    [head] = play(file, running)
    assert event(*records, *asking) == (1, False, [SECOND.id], [running.id])
    assert run("audit", *records, *asking).stdout.splitlines()[-4:] == [
        f"The event {EVENT} is INCOMPLETE: you have 2 of its 4 games.",
        f"        missing     {SECOND.id}",
        f"        unfinished  {running.id}",
        "That is as of the head " + " ".join(head.tree.text().split()),
    ]


def test_no_event_is_complete_by_a_ledger_that_is_unsound(file, records):
    delete(file, FIRST.id)
    rebuild_ledger(file)
    assert event(*records[1:], "--ledger", file, "--event", EVENT) == (1, False, [], [])


def test_a_bare_name_stands_for_the_only_event_that_has_it(file, heads):
    play(file, finished(4, event="club/spring league"))
    result = run("audit", file, "--event", "Spring league")
    assert (result.exit_code, f"Spring league stands for {EVENT}" in result.stdout) == (0, True)
    code, report = run_json("audit", file, "--event", "SPRING LEAGUE")
    assert (code, report["event"]["complete"], report["event"]["games"]) == (1, False, 0)
    assert report["event"]["look_alikes"] == [EVENT, "club/spring league"]
    play(file, finished(5, event="rival/Spring league"))
    result = run("audit", file, "--event", "Spring league")
    assert (result.exit_code, f"{EVENT} or rival/Spring league" in result.stderr) == (2, True)
    assert "No event can be named" in run("audit", file, "--event", "é").stderr


def test_a_games_event_is_shown(file, heads):
    play(file, finished(4))
    for command in "audit", "games":
        games = json.loads(run(command, file, "--json").stdout)["games"]
        assert [game["event"] for game in games] == [EVENT] * 3 + [None]
        assert run(command, file).stdout.count(EVENT) == 3
