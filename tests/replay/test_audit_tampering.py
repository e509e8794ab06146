"""Every way to tamper with a signed game is found, at its first bad position."""

import json

import pytest

from tablewright.engine.chance import ByMove
from tablewright.games.cards import card_name
from tablewright.games.stream import Stream
from tablewright.record.chain import Link
from tablewright.v1 import cards_pb2, game_pb2
from tablewright.v1.log_pb2 import SENDER_HOST, SENDER_OPERATOR, SENDER_SEAT, Entry
from tablewright_replay.audit.trust import Trust
from tablewright_replay.errors import BadInput
from tablewright_replay.sources.picking import pick_game
from tests.replay.command_line import AS_A_STRANGER, only_finding, run, run_json
from tests.replay.signed_games import (
    NEXT_KEY,
    SERVER,
    STRANGER,
    Signed,
    entry_of,
    in_base64,
    one_hand,
    rewritten,
    save_keys,
    save_log,
    save_receipt,
    save_record,
    signed,
    signed_bytes,
    two_hands,
    whole_ginny_o,
)

LINKS = one_hand().links
LAST = len(LINKS) - 1


@pytest.fixture
def record(tmp_path):
    return lambda links, **options: save_record(tmp_path / "game.record.jsonl", links, **options)


@pytest.fixture
def pinned(tmp_path):
    return "--public-key", save_keys(tmp_path / "keys.json", SERVER)


def setting(**fields):
    def change(entry):
        for name, value in fields.items():
            setattr(entry, name, value)

    return change


def add_a_point(entry):
    entry.scores[0] += 1


def position_of(links, kind, nth=0):
    """Of the nth entry that has an event of this kind."""
    return [link.position for link in links if f" {kind} {{" in str(entry_of(link))][nth]


def test_an_honest_game_is_sound_and_its_signer_is_unverified_until_pinned(record, pinned):
    path, game = record(LINKS), one_hand().game
    code, report = run_json("audit", path, env=AS_A_STRANGER)
    [verdict] = report["games"]
    assert (code, verdict["findings"], verdict["finished"]) == (2, [], True)
    assert (verdict["scores"], verdict["winners"]) == (game.table.scores, game.outcome.winners)
    assert (verdict["signer_verified"], verdict["deals_checked"]) == (False, True)
    assert "signer is unverified" in verdict["caveats"][0]
    assert "signer is unverified" in run("audit", path, env=AS_A_STRANGER).stdout

    for pin in [pinned, ("--public-key", in_base64(SERVER.public_key))]:
        code, report = run_json("audit", path, *pin)
        [verdict] = report["games"]
        assert (code, verdict["signer_verified"], verdict["caveats"]) == (0, True, [])


@pytest.mark.parametrize("position", [0, 1, 9, LAST - 1, LAST])
def test_an_entry_changed_in_place_is_named_and_not_the_next(record, position):
    changed = rewritten(LINKS, position, setting(time_ms=5), key=None)[position]
    links = [*LINKS[:position], changed, *LINKS[position + 1 :]]
    assert only_finding(record(links)) == ("BAD_SIGNATURE", position)


@pytest.mark.parametrize("position", [0, 9, LAST - 1])
def test_an_entry_changed_and_signed_again_in_place_is_named(record, position):
    changed = rewritten(LINKS, position, setting(time_ms=5))[position]
    links = [*LINKS[:position], changed, *LINKS[position + 1 :]]
    assert only_finding(record(links)) == ("BROKEN_CHAIN", position)


def test_an_entry_from_another_branch_of_the_same_game_is_named(record):
    branch = rewritten(LINKS, 3, setting(time_ms=5))
    assert only_finding(record([*LINKS[:9], branch[9], *LINKS[10:]])) == ("BROKEN_CHAIN", 9)


@pytest.mark.parametrize(
    ("links", "finding"),
    [
        (LINKS[1:], ("MISPLACED_ENTRY", 0)),
        (LINKS[:5] + LINKS[6:], ("MISPLACED_ENTRY", 5)),
        (LINKS[:-1], ("CUT_SHORT", LAST)),
        (LINKS[:6] + LINKS[5:], ("MISPLACED_ENTRY", 6)),
        ([*LINKS, LINKS[-1]], ("MISPLACED_ENTRY", LAST + 1)),
        ([*LINKS[:5], LINKS[6], LINKS[5], *LINKS[7:]], ("MISPLACED_ENTRY", 5)),
        ([*LINKS[:5], one_hand(2).links[5], *LINKS[6:]], ("FOREIGN_ENTRY", 5)),
        (one_hand(2).links, ("FOREIGN_ENTRY", 0)),
        ([], ("CUT_SHORT", 0)),
    ],
    ids=[
        "no-first",
        "dropped",
        "no-last",
        "added",
        "last-twice",
        "reordered",
        "foreign",
        "other-game",
        "empty",
    ],
)
def test_entries_dropped_added_reordered_or_from_another_game(record, links, finding):
    assert only_finding(record(links, game_id=one_hand().id)) == finding


def test_fresh_hashes_without_the_key_do_not_help(record):
    links = rewritten(LINKS, 7, setting(time_ms=5), key=None)
    assert only_finding(record(links)) == ("BAD_SIGNATURE", 7)


def test_bytes_moved_from_an_entry_into_its_signature_keep_the_hash_but_are_found(record):
    link = LINKS[4]
    shifted = Link(link.game_id, 4, link.entry[:-4], link.entry[-4:] + link.signature)
    assert shifted.hash() == link.hash()
    assert only_finding(record([*LINKS[:4], shifted, *LINKS[5:]])) == ("UNREADABLE_ENTRY", 4)


@pytest.mark.parametrize("position", [0, 7])
def test_a_history_under_another_key_is_unverified_and_under_a_pin_unsound(
    record, pinned, position
):
    path = record(rewritten(LINKS, position, key=STRANGER), keys=(SERVER, STRANGER))
    code, report = run_json("audit", path)
    assert (code, report["games"][0]["verdict"]) == (2, "unverified")
    assert only_finding(path, *pinned) == ("UNTRUSTED_KEY", position)


def test_a_cheat_signed_by_a_stranger_is_not_laid_at_the_servers_door(record, pinned):
    path = record(rewritten(LINKS, 7, add_a_point, STRANGER), keys=(SERVER, STRANGER))
    assert "signer is unverified" in run("audit", path).stdout
    assert only_finding(path, *pinned) == ("UNTRUSTED_KEY", 7)


def test_a_break_further_on_does_not_get_a_strangers_cheat_laid_at_a_players_door(record, pinned):
    links = [*rewritten(LINKS, 3, next_seat, STRANGER)[:4], LINKS[9]]
    path = record(links, keys=(SERVER, STRANGER))
    assert only_finding(path, *pinned) == ("UNTRUSTED_KEY", 3)


def test_a_signer_whose_key_is_nowhere_is_found(record):
    assert only_finding(record(rewritten(LINKS, 7, key=STRANGER))) == ("UNKNOWN_KEY", 7)


def test_a_stranger_cannot_borrow_the_servers_key_id(record, pinned):
    forged = [signed_bytes(link.game_id, 0, link.entry, STRANGER) for link in LINKS[:1]]
    path = record(forged, finished=False)
    real, false = in_base64(SERVER.public_key), in_base64(STRANGER.public_key)
    path.write_text(path.read_text().replace(real, false))
    assert only_finding(path) == ("UNKNOWN_KEY", 0)
    assert only_finding(path, *pinned) == ("BAD_SIGNATURE", 0)


def test_every_key_of_a_record_must_match_its_id(record):
    path = record(LINKS, keys=(SERVER, NEXT_KEY))
    path.write_text(path.read_text().replace(NEXT_KEY.key_id, "0" * 16))
    assert only_finding(path) == ("WRONG_KEY_ID", 0)


def test_after_a_rotation_the_last_signer_vouches_for_the_rest(record, tmp_path):
    path = record(rewritten(LINKS, 10, key=NEXT_KEY), keys=(SERVER, NEXT_KEY))
    receipt = save_receipt(tmp_path / "receipt", LINKS[5])
    newest = save_keys(tmp_path / "keys", NEXT_KEY)
    code, report = run_json("audit", path, "--public-key", newest, "--receipt", receipt)
    [verdict] = report["games"]
    assert (code, verdict["key_id"], verdict["receipts_checked"]) == (0, NEXT_KEY.key_id, 1)


def test_a_signed_revoke_is_found_with_the_scores_before_it(record):
    honest = two_hands()
    start = position_of(honest.links, "dealt", 1)
    game = Signed("pepper", 4, 7, hand_limit="2").play(start)
    scores = game.game.table.scores
    while True:
        table = game.game.table
        hand = table.hands[table.turn()]
        if table.tricks and (forbidden := hand & ~table.tricks.playable(hand)):
            break
        game.play(1)
    position = game.game.position + 1

    def revoke(entry):
        entry.action.pepper.play = forbidden.bit_length() - 1

    path = record(rewritten(honest.links, position, revoke))
    assert only_finding(path) == ("MUST_FOLLOW_SUIT", position)
    [verdict] = run_json("audit", path)[1]["games"]
    assert scores != [0, 0]
    assert (verdict["scores"], verdict["finished"], verdict["winners"]) == (scores, False, [])
    line = run("audit", path).stdout
    assert all(part in line for part in [honest.id, f"position {position}", "were led"])
    card, player = card_name(forbidden.bit_length() - 1), game.game.names()[table.turn()]
    trick = len(table.tricks.finished) + 1
    assert f"{player} made the move `play {card}` in hand 2, trick {trick}." in line


def swap_hands(entry):
    hands = entry.events[-1].pepper.dealt.hands
    first, second = list(hands[0].cards), list(hands[1].cards)
    hands[0].cards[:], hands[1].cards[:] = second, first


def move_the_trick(entry):
    trick = entry.events[1].pepper.trick_won
    trick.winner = (trick.winner + 1) % 4


def other_winners(entry):
    entry.events[-1].ended.winners[:] = [0, 1]


def next_seat(entry):
    entry.seat = (entry.seat + 1) % 4


@pytest.mark.parametrize(
    ("position", "cheat", "reason"),
    [
        (0, swap_hands, "WRONG_DEAL"),
        (0, add_a_point, "WRONG_SCORE"),
        (0, setting(sender=SENDER_SEAT), "MALFORMED_ENTRY"),
        (0, setting(commitment=b""), "MALFORMED_ENTRY"),
        (0, setting(previous_hash=b"x"), "BROKEN_CHAIN"),
        (0, lambda entry: setattr(entry.setup, "rules_version", 0), "UNKNOWN_RULESET"),
        (0, lambda entry: entry.setup.table_rules.update(min_bid="9"), "BAD_TABLE_RULE"),
        (3, add_a_point, "WRONG_SCORE"),
        (3, lambda entry: entry.ClearField("events"), "WRONG_EVENTS"),
        (3, lambda entry: entry.ClearField("action"), "MALFORMED_ACTION"),
        (3, lambda entry: setattr(entry.action, "text", "pass"), "MALFORMED_ENTRY"),
        (3, lambda entry: entry.setup.players.append("Eve"), "MALFORMED_ENTRY"),
        (3, next_seat, "NOT_YOUR_TURN"),
        (3, setting(seat=-1), "NO_SUCH_SEAT"),
        (3, setting(time_ms=-1), "MALFORMED_ENTRY"),
        (3, setting(seed=one_hand().game.chance.reveal()), "WRONG_SEED"),
        (3, setting(sender=SENDER_OPERATOR), "WRONG_SENDER"),
        (3, setting(sender=0), "WRONG_SENDER"),
        (3, setting(note="from a seat"), "WRONG_SENDER"),
        (3, lambda entry: entry.ClearField("seat"), "WRONG_SENDER"),
        (position_of(LINKS, "trick_won"), move_the_trick, "WRONG_EVENTS"),
        (LAST, add_a_point, "WRONG_SCORE"),
        (LAST, other_winners, "WRONG_EVENTS"),
        (LAST, setting(seed=b""), "WRONG_SEED"),
        (LAST, setting(seed=b"z" * 32), "WRONG_SEED"),
        (LAST, setting(seed=b"z" * 300), "WRONG_SEED"),
    ],
)
def test_a_cheat_is_found_even_when_validly_signed(record, pinned, position, cheat, reason):
    assert only_finding(record(rewritten(LINKS, position, cheat)), *pinned) == (reason, position)


def test_a_stacked_later_deal_is_found_though_the_play_of_it_is_legal(record):
    game = Signed("pepper", 4, 7, hand_limit="2")
    position = position_of(two_hands().links, "dealt", 1)
    honest = game.play(position - 1).game.chance
    game.game.chance = ByMove(b"a seed that deals better cards")
    game.play(1).game.chance = honest
    assert only_finding(record(game.play().links)) == ("WRONG_DEAL", position)


def test_a_chosen_draw_in_ginny_o_is_found(record):
    def draw_another(entry):
        tiles = entry.events[-1].ginny_o.drew.tiles
        tiles[0] = cards_pb2.CARD_2C if tiles[0] != cards_pb2.CARD_2C else cards_pb2.CARD_3C

    links = rewritten(whole_ginny_o().links, 4, draw_another)
    assert only_finding(record(links)) == ("WRONG_DEAL", 4)


@pytest.mark.parametrize("change", [setting(sender=SENDER_SEAT), setting(seat=0)])
def test_only_the_host_or_the_operator_aborts_and_for_no_seat(record, change):
    for sender in (SENDER_HOST, SENDER_OPERATOR):
        links = Signed().play(2).abort(sender, "Closing time").links
        assert run("audit", record(links)).exit_code == 0
    assert only_finding(record(rewritten(links, 3, change))) == ("WRONG_SENDER", 3)


def test_a_signed_entry_after_the_end_is_found_and_the_deals_are_still_checked(record):
    def with_one_more(links):
        entry = Entry(game_id=one_hand().id, position=LAST + 1, previous_hash=links[-1].hash())
        entry.sender = SENDER_HOST
        entry.action.abort.CopyFrom(game_pb2.Action.Abort())
        return record([*links, signed(entry)])

    assert only_finding(with_one_more(LINKS)) == ("GAME_OVER", LAST + 1)
    assert only_finding(with_one_more(rewritten(LINKS, 0, swap_hands))) == ("WRONG_DEAL", 0)


def test_another_encoding_of_the_same_entries_is_sound(record):
    links = []
    for link in whole_ginny_o().links:
        entry = entry_of(link)
        entry.previous_hash = links[-1].hash() if links else b""
        if entry.action.ginny_o.HasField("play"):
            entry.action.ginny_o.play.placements.reverse()
        salt, entry.salt = Entry(salt=entry.salt).SerializeToString(), b""
        data = entry.SerializeToString() + salt
        links.append(signed_bytes(link.game_id, link.position, data))
    assert run("audit", record(links)).exit_code == 0


def test_a_running_games_record_says_that_its_deals_are_not_checked(tmp_path):
    for game in [Signed().play(40), Signed("ginny-o", 3).play(5)]:
        code, report = run_json("audit", game.save(tmp_path / "running"))
        [verdict] = report["games"]
        assert (code, verdict["finished"], verdict["deals_checked"]) == (0, False, False)
        assert verdict["scores"] == game.game.table.scores
        assert "not checked against the commitment" in run("audit", tmp_path / "running").stdout


def test_an_impossible_deal_is_found_even_without_the_seed(record):
    def deal_a_hand_twice(entry):
        hands = entry.events[0].pepper.dealt.hands
        hands[0].CopyFrom(hands[1])

    path = record(rewritten(LINKS[:3], 0, deal_a_hand_twice), finished=False)
    assert only_finding(path) == ("IMPOSSIBLE_CHANCE", 0)


class TestReceipts:
    @pytest.fixture
    def receipt(self, tmp_path):
        return lambda link, **changes: (
            "--receipt",
            save_receipt(tmp_path / "receipt.json", link, **changes),
        )

    @pytest.mark.parametrize("position", [0, 9, LAST])
    def test_an_honest_game_agrees_with_each(self, record, receipt, position):
        result = run("audit", record(LINKS), *receipt(LINKS[position]))
        assert (result.exit_code, "agrees with 1 receipt" in result.stdout) == (0, True)

    def test_a_game_cut_short_passes_for_running_until_a_receipt_is_shown(self, record, receipt):
        path = record(LINKS[:9], finished=False)
        assert run("audit", path).exit_code == 0
        assert only_finding(path, *receipt(LINKS[12])) == ("CUT_SHORT", 9)

    def test_a_game_rewritten_by_the_keys_holder_is_found(self, record, receipt, pinned):
        path = record(Signed("pepper", 4, 1, hand_limit="1").play(12).act("resign").links)
        assert run("audit", path, *pinned).exit_code == 0
        assert only_finding(path, *pinned, *receipt(LINKS[9])) == ("REWRITTEN", 9)
        assert only_finding(path, *pinned, *receipt(LINKS[20])) == ("CUT_SHORT", 14)
        assert run_json("audit", path, *receipt(LINKS[9]))[1]["games"][0]["finished"] is False

    @pytest.mark.parametrize("picks_it", [False, True])
    def test_a_game_removed_from_the_log_is_found(self, tmp_path, receipt, picks_it):
        log = save_log(tmp_path / "log", one_hand(2))
        pick = ["--game", one_hand().id] * picks_it
        code, report = run_json("audit", log, *receipt(LINKS[9]), *pick)
        missing = report["games"][-1]
        assert (code, missing["game_id"]) == (1, one_hand().id)
        assert [finding["reason"] for finding in missing["findings"]] == ["GAME_MISSING"]

    def test_one_for_another_game_than_the_one_picked_is_not_passed_over(self, tmp_path, receipt):
        log = save_log(tmp_path / "log", one_hand(1), one_hand(2))
        code, report = run_json("audit", log, "--game", "2", *receipt(LINKS[9]))
        assert (code, [game["findings"] for game in report["games"]]) == (2, [[]])
        assert "another game" in report["errors"][0]

    @pytest.mark.parametrize(
        "forgery",
        [
            {"position": 999},
            {"digest": in_base64(b"d" * 32)},
            {"game_id": "f" * 32},
            {"key_id": "k"},
        ],
    )
    def test_a_forged_one_does_not_frame_a_sound_game(self, record, receipt, forgery):
        code, report = run_json("audit", record(LINKS), *receipt(LINKS[9], **forgery))
        assert (code, [game["findings"] for game in report["games"]]) == (2, [[]])
        assert "receipt.json" in report["errors"][0]

    def test_a_key_slipped_into_the_record_does_not_back_one(self, record, receipt, pinned):
        path = record(LINKS, keys=(SERVER, STRANGER))
        forged = receipt(rewritten(LINKS, 9, key=STRANGER)[9])
        code, report = run_json("audit", path, *pinned, *forged)
        assert (code, report["games"][0]["findings"]) == (2, [])


def finding_in(path):
    with pick_game([str(path)], None) as game:
        return game.audit(Trust()).finding


def test_changing_any_byte_of_an_entry_or_a_signature_is_found_at_that_entry(record):
    links = Signed("pepper", 2).play(1).act("resign").links
    for position, link in enumerate(links):
        whole = link.entry + link.signature
        for place in range(len(whole)):
            for bit in (1, 1 << Stream(b"bits", place).below(7) + 1):
                changed = whole[:place] + bytes([whole[place] ^ bit]) + whole[place + 1 :]
                bad = Link(link.game_id, position, changed[:-64], changed[-64:])
                finding = finding_in(record([*links[:position], bad, *links[position + 1 :]]))
                assert finding.position == position, (place, bit)


def test_changing_any_byte_of_the_file_never_audits_as_sound(record):
    path = record(Signed("pepper", 2).play(1).act("resign").links)
    original = path.read_bytes()
    assert all(json.loads(line)["signature"].endswith("==") for line in original.splitlines()[1:-1])
    for place, byte in enumerate(original):
        # The next character of base64's alphabet differs only in spare bits, at the end of a value.
        for other in {byte ^ 1, byte + 1, byte ^ 0x80}:
            path.write_bytes(original[:place] + bytes([other]) + original[place + 1 :])
            try:
                assert finding_in(path) is not None, (place, other)
            except BadInput:
                continue
