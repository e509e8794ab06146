"""Pepper's actions and events in score-sheet notation."""

from typing import Final

from tablewright.games.cards import (
    SUIT_LETTERS,
    SUIT_NAMES,
    card_names,
    cards_in,
    parse_card,
    plain_suits,
)
from tablewright.games.pepper.actions import NAME_TRUMP, PLAY, SPEAK, Move, Speak
from tablewright.games.pepper.auction import BIG_PEPPER, PASS, SMALL_PEPPER
from tablewright.games.pepper.events import Called, CardPlayed, Dealt, TrumpNamed
from tablewright.games.pepper.tricks import NO_TRUMP, Trump
from tablewright.games.refusal import Reason, Refusal, quote
from tablewright.games.table import Action, Event

ACTION_VERBS: Final = ("bid", "pass", "trump", "notrump", "play")
ACTIONS_BY_TEXT: Final[dict[str, Action]] = {
    move.text: move for moves in (SPEAK, NAME_TRUMP, PLAY) for move in moves.values()
}

_PEPPERS: Final = {
    "small": SMALL_PEPPER,
    "small pepper": SMALL_PEPPER,
    "big": BIG_PEPPER,
    "big pepper": BIG_PEPPER,
}
_TRUMPS: Final = (
    {letter: suit for suit, letter in SUIT_LETTERS.items()}
    | {name.upper(): suit for suit, name in SUIT_NAMES.items()}
    | {name.upper().removesuffix("S"): suit for suit, name in SUIT_NAMES.items()}
    | dict.fromkeys(["NONE", "NO TRUMP", "NO TRUMPS", "NOTRUMP", "NOTRUMPS", "NT"], NO_TRUMP)
)


def parse_action(verb: str, words: list[str]) -> Action:
    """
    >>> format_action(parse_action("trump", ["Hearts"]))
    'trump H'
    """
    text = " ".join(words)
    if verb == "bid":
        return _parse_bid(text)
    if verb == "trump":
        return NAME_TRUMP[_parse_trump(text)]
    if verb == "play":
        if len(words) != 1:
            raise _expected("one card after `play`", text)
        return PLAY[parse_card(text)]
    if verb == "pass":
        if words:
            raise _expected("nothing after `pass`", text)
        return SPEAK[PASS]
    return NAME_TRUMP[_parse_trump(" ".join([verb, *words]))]  # `notrump` alone.


def _parse_bid(text: str) -> Action:
    if text.lower() in _PEPPERS:
        return SPEAK[_PEPPERS[text.lower()]]
    if not (text.isascii() and text.isdigit()):
        raise _expected("a number, `small` or `big` after `bid`", text)
    if len(text) > 2 or not 1 <= int(text) < SMALL_PEPPER:
        return _no_such_bid(text)
    return SPEAK[int(text)]


def _no_such_bid(number: str) -> Action:
    """A number that no table allows is readable, so it is left for the rules to refuse in their turn."""
    bid = Speak(0)
    bid.text = f"bid {number}"
    return bid


def _parse_trump(text: str) -> Trump:
    trump = _TRUMPS.get(plain_suits(text))
    if trump is None:
        raise _expected("a suit (C, D, H, S) or `none` as trump", text)
    return trump


def _expected(what: str, found: str) -> Refusal:
    return Refusal(Reason.MALFORMED_ACTION, f"Expected {what}, but found {quote(found)}.")


def format_action(action: Action) -> str:
    assert isinstance(action, Move)
    return action.text


def format_event(event: Event, names: list[str]) -> list[str]:
    if isinstance(event, CardPlayed):
        return [f"{names[event.seat]} {PLAY[event.card].text}"]
    if isinstance(event, Called):
        return [f"{names[event.call.seat]} {SPEAK[event.call.bid].text}"]
    if isinstance(event, TrumpNamed):
        return [f"{names[event.seat]} {NAME_TRUMP[event.trump].text}"]
    if isinstance(event, Dealt):
        return [f"dealer {names[event.dealer]}"] + [
            f"hand {names[seat]} {card_names(cards_in(hand))}"
            for seat, hand in enumerate(event.hands)
            if not hand & event.guessed
        ]
    return []
