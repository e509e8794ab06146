"""What a verdict says: who sent a move, which move was illegal, and what cannot be judged."""

import pytest

from tablewright.record.chain import Link
from tablewright.v1 import pepper_pb2
from tablewright.v1.log_pb2 import SENDER_HOST
from tests.replay.command_line import only_finding, run, run_json
from tests.replay.signed_games import (
    SERVER,
    STRANGER,
    Signed,
    one_hand,
    rewritten,
    save_keys,
    save_log,
    save_receipt,
    save_record,
    whole_ginny_o,
)

LINKS = one_hand().links
LAST = len(LINKS) - 1
FIELD_127 = b"\xf8\x07\x01"


@pytest.fixture
def record(tmp_path):
    return lambda links, **options: save_record(tmp_path / "game.record.jsonl", links, **options)


def only_verdict(*arguments):
    code, report = run_json("audit", *arguments)
    [verdict] = report["games"]
    return code, verdict


def test_the_hosts_moves_are_counted_for_each_seat_and_an_abort_for_none(tmp_path):
    game = Signed(players=["Ann", "Bo", "Cy"])
    for _ in range(6):  # Two hands are thrown in, so each seat passes twice.
        game.act("pass", sender=SENDER_HOST) if game.game.turn() == 0 else game.act("pass")
    resigned = game.act("resign", 2, SENDER_HOST).save(tmp_path / "resigned")
    code, verdict = only_verdict(resigned)
    assert (code, verdict["host_moves"]) == (0, [2, 0, 1])
    assert "The host sent 2 moves for Ann, 1 move for Cy." in run("audit", resigned).stdout

    aborted = Signed().play(2).abort().save(tmp_path / "aborted")
    assert only_verdict(aborted)[1]["host_moves"] == [0, 0, 0, 0]
    assert "The host sent" not in run("audit", aborted).stdout


def test_an_illegal_bid_by_the_host_is_not_laid_at_the_seats_door(record):
    game = Signed(players=["Ann", "Bo"]).act("bid 3")
    seat = game.game.turn()

    def bid_too_low(entry):
        entry.action.pepper.bid = pepper_pb2.PEPPER_BID_TWO

    path = record(
        rewritten(game.act("bid 4", sender=SENDER_HOST).links, 2, bid_too_low), finished=False
    )
    _, verdict = only_verdict(path)
    [finding], name = verdict["findings"], ["Ann", "Bo"][seat]
    assert (finding["reason"], verdict["host_moves"]) == ("BID_TOO_LOW", [0, 0])
    stage = "hand 1, the auction"
    move = {"seat": seat, "player": name, "sender": "host", "action": "bid 2", "stage": stage}
    assert finding["move"] == move
    assert (
        f"The host, acting for {name}, made the move `bid 2` in {stage}."
        in run("audit", path).stdout
    )


def test_an_illegal_move_in_ginny_o_names_its_turn(record):
    def out_of_turn(entry):
        entry.seat = 1 - entry.seat

    [finding] = only_verdict(record(rewritten(whole_ginny_o().links, 7, out_of_turn)))[1][
        "findings"
    ]
    assert (finding["reason"], finding["move"]["stage"]) == ("NOT_YOUR_TURN", "turn 7")


def test_a_wrong_score_or_deal_is_no_players_move(record):
    def deal_a_hand_twice(entry):
        hands = entry.events[-1].pepper.dealt.hands
        hands[0].CopyFrom(hands[1])

    links = Signed(players=2).act("pass").act("pass").links
    for cheat in [deal_a_hand_twice, lambda entry: entry.scores.append(1)]:
        [finding] = only_verdict(record(rewritten(links, 2, cheat), finished=False))[1]["findings"]
        assert (finding["position"], "move" in finding) == (2, False)


def new_kind_of_action(entry):
    entry.action.Clear()
    entry.action.MergeFromString(FIELD_127)


LATER = {
    "game": (0, lambda entry: setattr(entry.setup, "ruleset", "hearts"), "UNKNOWN_RULESET"),
    "version": (0, lambda entry: setattr(entry.setup, "rules_version", 2), "UNKNOWN_RULESET"),
    "rule": (0, lambda entry: entry.setup.table_rules.update(misere="1"), "UNKNOWN_TABLE_RULE"),
    "setup": (0, lambda entry: entry.setup.MergeFromString(FIELD_127), "UNKNOWN_FIELD"),
    "sender": (3, lambda entry: setattr(entry, "sender", 77), "UNKNOWN_SENDER"),
    "field": (3, lambda entry: entry.MergeFromString(FIELD_127), "UNKNOWN_FIELD"),
    "action": (3, new_kind_of_action, "UNKNOWN_FIELD"),
    "event": (3, lambda entry: entry.events[0].pepper.MergeFromString(FIELD_127), "UNKNOWN_FIELD"),
    "ending": (LAST, lambda entry: setattr(entry.events[-1].ended, "ending", 77), "UNKNOWN_FIELD"),
    "last": (LAST, lambda entry: entry.MergeFromString(FIELD_127), "UNKNOWN_FIELD"),
}


@pytest.mark.parametrize(("position", "change", "reason"), LATER.values(), ids=LATER)
class TestAGameOfALaterRelease:
    def test_is_neither_sound_nor_unsound(self, record, position, change, reason):
        path = record(rewritten(LINKS, position, change))
        code, verdict = only_verdict(path)
        cause = verdict["cannot_judge"]
        assert (code, verdict["findings"], verdict["positions"]) == (2, [], position)
        assert (cause["reason"], cause["position"], verdict["winners"]) == (reason, position, [])
        shown = run("audit", path).stdout
        assert shown.startswith("CANNOT JUDGE")
        assert "0 sound, 0 unsound, 1 that this release cannot judge." in shown

    def test_is_a_finding_if_it_is_forged(self, record, tmp_path, position, change, reason):
        pinned = "--public-key", save_keys(tmp_path / "pinned", SERVER)
        unsigned = rewritten(LINKS, position, change, key=None)
        assert only_finding(record(unsigned), *pinned) == ("BAD_SIGNATURE", position)
        path = record(rewritten(LINKS, position, change, STRANGER), keys=(SERVER, STRANGER))
        assert only_finding(path, *pinned) == ("UNTRUSTED_KEY", position)

        *links, last = rewritten(LINKS, position, change)
        path = record([*links, Link(last.game_id, LAST, last.entry, bytes(64))])
        assert only_finding(path) == ("BAD_SIGNATURE", LAST)
        assert only_verdict(path)[1]["cannot_judge"] is None


def test_an_earlier_cheat_or_a_later_receipt_counts_against_a_game_that_cannot_be_judged(
    record, tmp_path
):
    links = rewritten(LINKS, *LATER["field"][:2])
    cheat = rewritten(links, 2, lambda entry: entry.scores.append(1))
    assert only_finding(record(cheat)) == ("WRONG_SCORE", 2)
    receipt = save_receipt(tmp_path / "receipt", LINKS[9])
    assert only_finding(record(links), "--receipt", receipt) == ("REWRITTEN", 9)


def test_a_game_that_cannot_be_judged_is_not_imported_but_is_backed_up(record, tmp_path):
    game = Signed().abort()
    game.links = rewritten(game.links, *LATER["game"][:2])
    result = run("import", record(game.links), "--trust-signer", "--log", tmp_path / "new")
    assert (result.exit_code, (tmp_path / "new").exists()) == (2, False)
    log = save_log(tmp_path / "log", game)
    assert run("backup", tmp_path / "backup", "--log", log).exit_code == 0
    assert run("audit", tmp_path / "backup").exit_code == 2
