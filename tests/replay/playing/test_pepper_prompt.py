"""What `play` asks in Pepper, and what it takes for an answer."""

import pytest

from tablewright_client.engine import LocalGame
from tests.clients.python.sheets import PEPPER
from tests.replay.playing.prompts import Prompt

WON = ["bid big"]
NAMED = [*WON, "trump H"]


def after(actions, rule=""):
    game = LocalGame.from_sheet(PEPPER.replace("dealer", f"{rule}\ndealer"))
    for action in actions:
        game.apply(action)
    return Prompt("pepper", game)


@pytest.mark.parametrize(
    ("actions", "rule", "question"),
    [
        ([], "", "Bid 1 to 5, small or big, or pass."),
        (["bid 3"], "", "Bid 4, 5, small or big, or pass."),
        (["bid small"], "", "Bid big, or pass."),
        ([], "rule min_bid 3", "Bid 3 to 5, small or big, or pass."),
        (
            ["pass"] * 3,
            "rule stick_the_dealer true",
            "Bid 1 to 5, small or big. The dealer may not pass.",
        ),
        (WON, "", "Name trump: clubs, diamonds, hearts, spades or none."),
        (NAMED, "", "Lead a card, as in `9C`."),
        ([*NAMED, "play JD"], "", "Follow suit: play 9H or QH."),
        ([*NAMED, "play JD", "play 9H", "play TH"], "", "Play any card, as in `TC`."),
    ],
)
def test_the_question_says_what_the_rules_allow(actions, rule, question):
    assert after(actions, rule).question() == question


@pytest.mark.parametrize(
    ("actions", "spellings", "move"),
    [
        ([], ["3", "bid 3", "Bids 3"], "bid 3"),
        ([], ["big", "Big Pepper", "bid big"], "bid big"),
        ([], ["pass", "Passes"], "pass"),
        (WON, ["h", "H", "Hearts", "heart", "♥", "♥️", '"hearts"', "trump h"], "trump H"),
        (WON, ["c", "clubs"], "trump C"),
        (WON, ["d", "♦"], "trump D"),
        (WON, ["s", "SPADES"], "trump S"),
        (WON, ["none", "n", "NT", "no trump", "no-trump", "notrump", "trump no"], "trump none"),
        (NAMED, ["jh", "J♥", "play JH", "JH,"], "play JH"),
    ],
)
def test_the_verb_may_be_left_out(actions, spellings, move):
    assert {after(actions).move(typed) for typed in spellings} == {move}


@pytest.mark.parametrize(
    ("actions", "typed", "cause"),
    [
        ([], "hearts", "waiting for a bid"),
        ([], "4 hearts", "Expected a number, `small` or `big`"),
        ([], "hepl", "'hepl' is no action"),
        (WON, "herts", "Expected a suit (C, D, H, S) or `none` as trump, but found 'herts'"),
        (WON, "hearts spades", "found 'hearts spades'"),
        (WON, '""', "is no action"),
        (WON, '"hearts', "closing quotation mark"),
        (NAMED, "1h", "'1h' is no card"),
        (NAMED, "jh ah", "Expected one card"),
        (NAMED, "bid", "after `bid`"),
    ],
)
def test_a_mistake_gets_its_cause(actions, typed, cause):
    assert cause in after(actions).refusal(typed)


def test_the_list_can_be_narrowed_to_some_words():
    assert [row.text for row in after(["bid 5"]).rows()] == ["pass", "bid small", "bid big"]
    assert [row.text for row in after(["bid 5"]).rows("bid")] == ["bid small", "bid big"]
    assert [row.text for row in after(NAMED).rows("j♦")] == ["play JD"]
