"""The example, beside OpenSpiel's Hearts and on states that callers make up. Its own tests have the rest."""

from collections import Counter
from random import Random

import pyspiel
import pytest
from google.protobuf.json_format import MessageToDict, ParseDict

from tablewright.engine.advice import sample
from tablewright.engine.open_state import read_state, write_state
from tablewright.engine.rulesets import find_ruleset
from tablewright.engine.views import viewer_at, write_view
from tablewright.games.refusal import Reason
from tablewright.sheets.open_start import start_from_sheet
from tablewright.v1.game_pb2 import OpenState, View
from tests.games.playing import refusal_of
from tests.plugins.installing import in_this_process, install_hearts

THEIR_CARDS = [rank + suit for rank in "23456789TJQKA" for suit in "CDHS"]
THEIR_DIRECTIONS = {1: "Left", 2: "Right", 3: "Across", 4: "No Pass"}

SHEET = """
game hearts
players N E S W
deal N 2C 3C 4C 5C 6C 7C 8C 9C TC JC QC 2D 2H
deal E AC 3D 4D 5D 6D 7D 8D 9D TD JD QD KD 3H
deal S AD 4H 5H 6H 7H 8H 9H TH JH QH KH AH QS
deal W KC 2S 3S 4S 5S 6S 7S 8S 9S TS JS KS AS
N pass 3C 4C 5C
E pass 3D 4D 5D
S pass 4H 5H 6H
W pass 2S 3S 4S
N play 2C
E play AC
S play AD
W play KC
E play 6D
"""


@pytest.fixture(scope="module", autouse=True)
def installed(tmp_path_factory):
    with in_this_process(install_hearts(tmp_path_factory.mktemp("hearts"))):
        yield


def shuffled(random, kind):
    """Fair deals seldom give a moon, or a hand of nothing but hearts. Half-sorted ones do."""
    weights = {
        "fair": lambda card: 0,
        "by rank": lambda card: THEIR_CARDS.index(card) / 26,
        "by suit": lambda card: "CDSH".index(card[1]) * 0.8 + (card == "QS"),
    }
    deck = sorted(THEIR_CARDS, key=lambda card: weights[kind](card) + random.random())
    return random.sample([deck[start : start + 13] for start in range(0, 52, 13)], 4)


def play_beside_open_spiel(hand_number, hands, random):
    """Return OpenSpiel's points, and the reasons for which cards in hand were refused."""
    ours = find_ruleset("hearts").game(4, {"target_score": 1}, [0, 0, 0, 0], hand_number)
    theirs = pyspiel.load_game("hearts").new_initial_state()
    theirs.apply_action(theirs.string_to_action(THEIR_DIRECTIONS[hand_number]))
    for cards in zip(*hands, strict=True):
        for card in cards:
            theirs.apply_action(THEIR_CARDS.index(card))
    for hand in hands:
        list(ours.receive(ours.read_words("deal", hand)))

    reasons = set()
    while not theirs.is_terminal():
        assert (ours.ending(), ours.deal_due()) == (None, None)
        seat, actions = ours.turn(), ours.legal_actions()
        choices, action = [set(each.split()[1:]) for each in actions], random.choice(actions)
        unplayable = [card for card in ours.hands[seat] if {card} not in choices]
        reasons |= {ours.why_not(f"play {card}").reason for card in unplayable}
        # OpenSpiel takes a pass one card at a time.
        taken = set()
        for card in action.split()[1:]:
            allowed = set().union(*[each for each in choices if taken <= each]) - taken
            assert seat == theirs.current_player()
            assert allowed == {THEIR_CARDS[each] for each in theirs.legal_actions()}
            theirs.apply_action(THEIR_CARDS.index(card))
            taken.add(card)
        list(ours.apply(action))
    points = [26 - reward for reward in theirs.returns()]
    assert (ours.scores, ours.ending()) == (points, "TARGET_REACHED")
    return points, reasons


@pytest.mark.parametrize("hand_number", THEIR_DIRECTIONS, ids=THEIR_DIRECTIONS.values())
def test_whole_hands_have_the_turns_legal_actions_and_points_of_open_spiel(hand_number):
    random, totals, reasons = Random(hand_number), Counter(), set()
    for kind in ["fair", "by rank", "by suit"] * 25:
        points, met = play_beside_open_spiel(hand_number, shuffled(random, kind), random)
        totals[sum(points)] += 1
        reasons |= met
    assert totals.keys() == {26, 78}
    assert totals[78] >= 3, "too few moons were shot"
    assert reasons >= {"MUST_FOLLOW_SUIT", "HEARTS_NOT_BROKEN", "NO_POINTS_ON_FIRST_TRICK"}


def edited(message, edit):
    data = MessageToDict(message)
    edit(data["plugin"]["data"])
    return ParseDict(data, type(message)())


def exchange(data, one, other):
    def swapped(cards):
        return [{one: other, other: one}.get(card, card) for card in cards]

    order = find_ruleset("hearts").game.read_words
    data["hands"] = [order("deal", swapped(hand)) for hand in data["hands"]]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda data: data.update(hand_number=0), "hands count from 1"),
        (lambda data: data.update(hand_number=2), "a passed card is misplaced"),
        (lambda data: data.update(hand_number=4), "every fourth hand"),
        (lambda data: data["hands"].pop(), "4 hands"),
        (lambda data: data["hands"][0].pop(), "13 cards"),
        (lambda data: data["hands"][0].reverse(), "sorted"),
        (lambda data: data["hands"][0].__setitem__(0, "AS"), "dealt once"),
        (lambda data: data["passed"][0].pop(), "passes three cards"),
        (lambda data: data["tricks"].extend(data["tricks"] * 7), "13 tricks"),
        (lambda data: data["tricks"][1].update(leader=5), "wrong leader"),
        (lambda data: exchange(data, "QC", "AH"), "AD was played against the rules"),
    ],
)
def test_a_state_that_no_game_could_reach_is_refused(edit, cause):
    state = OpenState.FromString(write_state(start_from_sheet(SHEET, b"seed").game))
    assert refusal_of(read_state, state) is None
    refusal = refusal_of(read_state, edited(state, edit))
    assert refusal.reason is Reason.IMPOSSIBLE_STATE
    assert cause in refusal.message


def test_samples_differ_and_keep_to_what_the_seat_has_seen():
    """North passed three clubs to East."""
    game = start_from_sheet(SHEET, b"seed").game
    view = View.FromString(write_view(game, viewer_at(game, 0)))
    samples = [sample(view, bytes([seed])).table.position.table().hands for seed in range(30)]
    assert all({"3C", "4C", "5C"} <= set(hands[1]) for hands in samples)
    assert {seat for hands in samples for seat in range(4) if "QS" in hands[seat]} == {1, 2, 3}


def test_a_view_that_no_deal_fits_is_refused():
    game = start_from_sheet(SHEET, b"seed").game
    view = View.FromString(write_view(game, viewer_at(game, 0)))
    refusal = refusal_of(
        sample, edited(view, lambda data: data.update(hand_sizes=[12, 1, 1, 1])), b""
    )
    assert "no deal fits this view" in refusal.message
