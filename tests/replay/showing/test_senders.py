"""Who sent each move, and when. test_page.py and test_stepping.py try their own forms."""

import json
import re

import pytest

from tablewright.engine.advice import suggest
from tablewright.v1.log_pb2 import SENDER_HOST, SENDER_OPERATOR, SENDER_SEAT
from tests.replay.showing.games import HAND, disputed, lines, replay
from tests.replay.signed_games import Signed

VIEWS = pytest.mark.parametrize("view", [[], ["--seat", 1], ["--spectator"]], ids=str)


@VIEWS
def test_the_printed_game_gives_each_moves_sender_and_time(tmp_path, view):
    wanted = [
        "2026-03-01, times in UTC",
        "23:59:59 Cy deals hand 1.",
        "2026-03-02, times in UTC",
        "1 00:00:01 The host, acting for Ann, bids 4.",
        "2 00:00:02 Bo passes.",
        "4 00:00:04 The host, acting for Ann, names hearts as trump.",
        "Auction 4* pass pass",
        "* sent by the host, not by the player",
    ]
    shown = iter(lines(replay(None, disputed().save(tmp_path / "game.jsonl"), *view)))
    assert [line for line in wanted if line not in shown] == []


@VIEWS
def test_one_move_gives_its_sender_and_time(tmp_path, view):
    record = disputed().save(tmp_path / "game.jsonl")
    shown = replay(None, record, "--move", 5, *view).stdout
    assert "Move 5 of 7 · 2026-03-02 00:00:05 UTC" in shown
    assert "5  The host, acting for Ann, leads" in shown
    assert "Ann bid 4* in hearts*." in shown

    moves = json.loads(replay(None, record, "--json", *view).stdout)["moves"]
    assert [(move["sender"], move["time"]) for move in moves[:3]] == [
        (None, "2026-03-01T23:59:59.999Z"),
        ("host", "2026-03-02T00:00:01.000Z"),
        ("seat", "2026-03-02T00:00:02.000Z"),
    ]


def test_a_sheet_has_no_times():
    move = json.loads(replay(HAND, "--json", "--move", 1).stdout)["moves"][0]
    assert (move["sender"], move["time"]) == (None, None)
    assert "UTC" not in replay(HAND).stdout


@pytest.mark.parametrize(
    ("ruleset", "rules"), [("pepper", {"hand_limit": "2"}), ("ginny-o", {})], ids=str
)
def test_every_kind_of_move_names_the_host_and_no_other_sentence_does(tmp_path, ruleset, rules):
    signed = Signed(ruleset, 2, **rules)
    while signed.game.outcome is None:
        signed.act(suggest(signed.game), sender=SENDER_HOST)
    document = json.loads(replay(None, signed.save(tmp_path / "game.jsonl"), "--json").stdout)
    for move in document["moves"][1:]:
        first, *rest = [line["text"] for line in move["story"]]
        assert first.startswith(f"The host, acting for {document['players'][move['seat']]}, ")
        assert "host" not in " ".join(rest)


@pytest.mark.parametrize(
    ("ending", "told"),
    [
        (lambda game: game.act("resign", 1, SENDER_SEAT), "Bo resigns."),
        (lambda game: game.act("resign", 1, SENDER_HOST), "The host, acting for Bo, resigns."),
        (lambda game: game.abort(SENDER_HOST), "The host aborts the game."),
        (lambda game: game.abort(SENDER_OPERATOR), "The operator aborts the game."),
    ],
    ids=["seat resigns", "host resigns", "host aborts", "operator aborts"],
)
def test_an_early_end_names_its_sender_and_leaves_the_marks_in_place(tmp_path, ending, told):
    record = ending(disputed()).save(tmp_path / "game.jsonl")
    shown = replay(None, record, "--spectator", "--move", "end").stdout
    assert f"8  {told}" in shown
    trick = re.search(r"Trick 1.*", shown)[0]
    assert re.findall(r"[♣♦♥♠](\*?)", trick) == ["*", "", "*"]


def test_a_finished_hands_table_marks_just_the_cards_that_the_host_sent(tmp_path):
    signed = Signed("pepper", 4, hand_limit="2")
    while signed.game.position < 70 and signed.game.outcome is None:
        sender = SENDER_SEAT if signed.game.position % 3 else SENDER_HOST
        signed.act(suggest(signed.game), sender=sender)
    shown = replay(None, signed.save(tmp_path / "game.jsonl")).stdout
    for hand in shown.split("── Hand")[1:]:
        sent = re.findall(r"The host, .* (?:leads|plays) (..)\.", hand)
        assert len(sent) == 8
        assert sorted(re.findall(r"(.[♣♦♥♠])\*", hand)) == sorted(sent)
