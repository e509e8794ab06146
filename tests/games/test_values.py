"""Actions and events compare and print by what they hold."""

from tablewright.engine.actions import parse_action
from tablewright.engine.game import ABORT, RESIGN
from tablewright.engine.rulesets import find_ruleset
from tablewright.games.pepper.auction import AuctionCall
from tablewright.games.pepper.events import AuctionWon, Called, CardPlayed, ThrownIn
from tests.games.playing import deal


def test_events_are_equal_if_their_class_and_their_parts_are():
    assert Called(AuctionCall(1, 3)) == Called(AuctionCall(1, 3))
    assert Called(AuctionCall(1, 3)) != Called(AuctionCall(2, 3))
    assert Called(AuctionCall(1, 3)) != AuctionWon(AuctionCall(1, 3))
    assert deal("pepper", 4, 1).events == deal("pepper", 4, 1).events != deal("pepper", 4, 2).events


def test_actions_can_be_kept_in_a_set():
    pepper = find_ruleset("pepper")
    actions = [parse_action(pepper, text) for text in ["bid 12", "bid 12", "play JH", "play j♥"]]
    assert len({*actions, RESIGN, ABORT}) == 4


def test_a_repr_names_the_class_and_its_parts():
    assert repr([CardPlayed(2, 36), ThrownIn()]) == "[CardPlayed(seat=2, card=36), ThrownIn()]"
