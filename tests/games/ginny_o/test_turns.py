import pytest

from tablewright.engine.actions import parse_action
from tablewright.engine.game import ABORT, RESIGN
from tablewright.engine.rulesets import find_ruleset
from tablewright.games.ginny_o.events import Drew, Exchanged, Passed, Played, RackSubtracted
from tablewright.games.ginny_o.reasons import GinnyOReason
from tablewright.games.ginny_o.table import ALL_PASSED, IDLE_LIMIT, NO_PLAY_LEFT
from tablewright.games.refusal import Reason, Refusal
from tests.games.ginny_o.positions import (
    GINNY_O,
    THREE_SUITS,
    Position,
    across,
    dealt,
    suit,
    texts,
    tiles,
)

HEARTS = across("g8", "7H 8H 9H")
FOUR_RUNS = "/".join(["*" + "." * 12] + ["." * 13, "R" + "." * 12] * 3)


def runs(*ranks):
    """On FOUR_RUNS, a run of each suit from column a. Nothing fits between two of them."""
    rows = zip(["a1", "a3", "a5", "a7"], "CDHS", ranks, strict=True)
    return "".join(across(square, suit(letter, each)) for square, letter, each in rows)


def kinds(events):
    return [type(event) for event in events]


def draws(events):
    return [(event.seat, len(event.tiles)) for event in events if isinstance(event, Drew)]


@pytest.mark.parametrize(("players", "in_game"), [(2, 54), (3, 108), (4, 108)])
def test_every_seat_draws_seven_and_the_first_draws_one_more(players, in_game):
    game = dealt(1, players)
    sizes = [8 if seat == game.turn() else 7 for seat in range(players)]
    assert [len(rack) for rack in game.table.racks] == sizes
    assert len(game.table.box) == in_game - sum(sizes)


def test_after_a_play_the_seat_refills_and_then_the_next_seat_draws():
    position = Position("", "7H 8H 9H", players=3)
    events = position.do(f"play {HEARTS}")
    assert kinds(events) == [Played, Drew, Drew]
    assert draws(events) == [(0, 2), (1, 1)]
    assert position.turn() == 1


@pytest.mark.parametrize("action", ["play TH@j8", "exchange TH"])
def test_using_one_tile_needs_no_refill(action):
    assert draws(Position(HEARTS, "TH").do(action)) == [(1, 1)]


def test_turns_go_clockwise_round_the_table():
    game = dealt(3, 4)
    first, seats = game.turn(), []
    for _ in range(5):
        game.apply(None, game.legal_actions()[-1])
        seats.append(game.turn())
    assert seats == [(first + step) % 4 for step in range(1, 6)]


def test_a_whole_rack_may_be_exchanged():
    events = Position("", suit("S", "23456789")).do("exchange " + suit("S", "23456789"))
    assert kinds(events) == [Exchanged, Drew, Drew]
    assert draws(events) == [(0, 7), (1, 1)]


def test_exchanged_tiles_are_mixed_in_before_the_refill():
    position = Position(THREE_SUITS, racks=[suit("S", "23456789"), suit("S", "TJQKA") + " JK JK"])
    assert position.table.box == []
    _, refill, next_draw = position.do("exchange 2S 3S 4S")
    assert sorted(refill.tiles + next_draw.tiles) == tiles("2S 3S 4S")


def test_only_held_tiles_are_exchanged():
    position = Position("", "AS")
    assert position.refusal("exchange KS") is Reason.CARD_NOT_HELD
    assert position.refusal("exchange AS AS") is Reason.CARD_NOT_HELD


def test_a_seat_that_drew_may_not_pass():
    assert Position().refusal("pass") is GinnyOReason.CANNOT_PASS


def test_an_action_of_pepper_is_not_taken_for_a_pass():
    position = last_tiles("AC AD JK", "AH AS JK")
    with pytest.raises(Refusal) as caught:
        position.apply(None, parse_action(find_ruleset("pepper"), "pass"))
    assert caught.value.reason is Reason.WRONG_GAME


def last_tiles(first, second, **fields):
    """The box is empty, and the racks hold the aces of the four runs, and the jokers."""
    laid = runs(*["23456789TJQK"] * 4)
    return Position(laid, racks=[first, second], board=FOUR_RUNS, drew=False, **fields)


def test_a_seat_that_did_not_draw_may_pass_and_not_exchange():
    position = last_tiles("AC AD JK", "AH AS JK")
    assert position.refusal("exchange AC") is GinnyOReason.CANNOT_EXCHANGE
    assert kinds(position.do("pass")) == [Passed]


def test_a_refill_stops_when_the_box_is_empty():
    laid = runs("23456789TJQK", "23456789TJQK", "23456789TJQ", "234")
    racks = [suit("S", "56789TJQ"), "KS AS KH AH AD JK JK"]
    position = Position(laid, racks=racks, board=FOUR_RUNS)
    events = position.do("play " + across("d7", "5S 6S 7S 8S"))
    assert [event.tiles for event in events[1:]] == [tiles("AC")]
    assert (position.turn(), position.table.drew) == (1, False)


def test_the_game_ends_when_all_pass_in_a_row_and_the_racks_are_subtracted():
    position = last_tiles("AC AD AH JK", "AS JK", scores=[100, 80])
    position.do("pass")
    assert position.outcome is None
    events = position.do("pass")
    assert kinds(events[:3]) == [Passed, RackSubtracted, RackSubtracted]
    assert [(event.seat, event.points) for event in events[1:3]] == [(0, 45), (1, 15)]
    assert position.table.scores == [55, 65]
    assert (position.outcome.ending, position.outcome.winners) == (ALL_PASSED, [1])
    assert position.refusal("pass") is Reason.GAME_OVER


def test_a_play_starts_the_count_of_passes_again():
    position = last_tiles("AC AD JK", "AH AS JK")
    for action in ["pass", "play AH@m5", "pass"]:
        position.do(action)
    assert position.outcome is None


def test_an_empty_rack_does_not_end_the_game_and_its_seat_passes():
    position = last_tiles("AC", "AD AH AS JK JK")
    position.do("play AC@m1")
    position.do("play AD@m3")
    assert texts(position.legal_actions()) == ["pass"]


def test_the_game_ends_when_no_play_is_left_and_tied_seats_all_win():
    laid = runs(*["23456789TJQKA"] * 3, "23456789TJQK")
    position = Position(laid, racks=["AS JK", "JK"], board=FOUR_RUNS, drew=False, scores=[4, 5])
    position.do("play AS@m7")
    assert (position.outcome.ending, position.outcome.winners) == (NO_PLAY_LEFT, [0, 1])


def test_no_play_left_ends_the_game_after_the_refill_and_before_the_next_draw():
    board = "*....../" + "/".join(["." * 7] * 6)
    laid = across("a1", "2C 2D 2H 2S") + across("a2", "3C 3D 3H 3S") + across("a3", "4C 4D 4H 4S")
    laid += across("a4", "5C 5D 5H 5S") + across("a5", "6C 6D 6H 6S") + across("a6", "7C 7D 7H 7S")
    position = Position(laid, "8C 8D 8H 8S", board=board)
    events = position.do("play " + across("a7", "8C 8D 8H 8S"))
    assert kinds(events[:4]) == [Played, Drew, RackSubtracted, RackSubtracted]
    assert [len(event.tiles) for event in events[1:4]] == [3, 7, 7]
    assert position.outcome.ending is NO_PLAY_LEFT


@pytest.mark.parametrize(("players", "rounds"), [(2, 1), (3, 2), (2, 20)])
def test_the_game_ends_after_its_idle_rounds(players, rounds):
    game = dealt(5, players, **({} if rounds == 20 else {"idle_round_limit": str(rounds)}))
    while game.outcome is None:
        events = game.apply(None, game.legal_actions()[-1])
    assert (game.position, game.outcome.ending) == (players * rounds, IDLE_LIMIT)
    assert len(draws(events)) == 1
    assert all(score < 0 for score in game.table.scores)


def test_a_play_starts_the_count_of_idle_turns_again():
    position = Position("", "7H 8H 9H", idle_turns=39)
    position.do(f"play {HEARTS}")
    assert (position.outcome, position.table.idle_turns) == (None, 0)


def test_passes_that_also_reach_the_idle_limit_end_the_game_as_passes():
    position = last_tiles("AC AD JK", "AH AS JK", idle_round_limit=1)
    position.do("pass")
    position.do("pass")
    assert position.outcome.ending is ALL_PASSED


@pytest.mark.parametrize(("action", "winners"), [(RESIGN, [1, 2]), (ABORT, [])])
def test_resigning_or_aborting_subtracts_no_rack(action, winners):
    position = Position(players=3, scores=[9, 5, 5])
    position.apply(None, action)
    assert (position.table.scores, position.outcome.winners) == ([9, 5, 5], winners)


def test_a_copy_is_not_changed_by_a_play():
    position = Position("", "7H 8H JK")
    twin, before = position.table.copy(), GINNY_O.messages.write_state(position.table)
    play = parse_action(GINNY_O, "play 7H@g8 8H@h8 JK=9H@i8")
    position.apply(None, play)
    assert GINNY_O.messages.write_state(twin) == before
    assert twin.points(play) == 15
