"""Actions and events compare by what they say, not by which object they are."""

from itertools import combinations

from tablewright.engine.actions import parse_action
from tablewright.games.ginny_o.actions import DONE, PASS
from tablewright.games.ginny_o.events import EndedTurn, Passed
from tablewright.v1.ginny_o_pb2 import GinnyOAction
from tests.games.ginny_o.positions import GINNY_O, Position, across, texts

HEARTS = across("g8", "7H 8H 9H")


def test_a_listed_action_equals_itself_read_as_text_or_as_a_message():
    for action in Position(HEARTS, "6H TH JK").legal_actions()[::7]:
        as_text = parse_action(GINNY_O, texts([action])[0])
        as_message = GINNY_O.messages.read_action(
            GinnyOAction.FromString(GINNY_O.messages.write_action(action))
        )
        assert action == as_text == as_message
        assert len({action, as_text, as_message}) == 1


def test_actions_that_differ_in_one_thing_are_unequal():
    written = ["play TH@j8", "play JK=TH@j8", "play TH@j9", "play TH@k8", "play TS@j8"]
    actions = [parse_action(GINNY_O, text) for text in [*written, "exchange TH", "pass", "done"]]
    assert all(one != other for one, other in combinations(actions, 2))
    assert Passed(0) != EndedTurn(0)


def test_a_play_gives_equal_events_exactly_if_it_is_scored_alike():
    def played(**rules):
        return Position(HEARTS, "TH", **rules).do("play TH@j8")[0]

    assert played() == played()
    assert played().lines != played(extensions_rescore=True).lines


def test_a_repr_shows_every_part():
    assert (repr(PASS), repr(DONE)) == ("Pass()", "Done()")
    assert repr(parse_action(GINNY_O, "play JK=2C@b1")) == (
        "Play(placements=[Placement(row=0, column=1, card=1, joker=True)])"
    )
    assert " at 0x" not in repr(Position(HEARTS, "TH").do("play TH@j8"))
