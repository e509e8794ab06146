"""What the seat to move is asked at the web table."""

from tablewright.games.cards import SUIT_NAMES
from tablewright.games.pepper.auction import BIG_PEPPER, PASS, SMALL_PEPPER
from tablewright.games.pepper.scoring import declarer_points
from tablewright.games.pepper.table_rules import tricks_in_hand
from tablewright.games.pepper.tricks import suit_in_play
from tablewright.v1.pepper_pb2 import PEPPER_PHASE_AUCTION, PEPPER_PHASE_TRUMP, PepperView


def prompt(view: PepperView) -> str:
    if view.phase == PEPPER_PHASE_AUCTION:
        return _for_a_call(view)
    if view.phase == PEPPER_PHASE_TRUMP:
        return "You won the auction. Name trump."
    if not view.tricks or view.tricks[-1].HasField("winner"):
        return "Your lead. Play any card."
    led = suit_in_play(view.tricks[-1].cards[0], view.trump)
    suit = f"trumps ({SUIT_NAMES[led]})" if led == view.trump else SUIT_NAMES[led]
    if any(suit_in_play(card, view.trump) == led for card in view.hand):
        return f"Play a card. You must follow {suit}."
    return f"You have no {suit}. Play any card."


def _for_a_call(view: PepperView) -> str:
    players = len(view.hand_sizes)
    have_all_passed = [call.bid for call in view.auction] == [PASS] * (players - 1)
    is_stuck = view.rules.stick_the_dealer and have_all_passed
    question = "All have passed, so you must bid." if is_stuck else "How many tricks will you take?"
    tricks = tricks_in_hand(players)
    loss, big_loss = (-declarer_points(bid, 0, tricks) for bid in (SMALL_PEPPER, BIG_PEPPER))
    return f"{question} Falling short of any bid costs {loss} points, or {big_loss} for Big Pepper."
