"""Pepper's actions and events in score-sheet notation."""

from collections.abc import Iterator
from typing import Final

from tablewright.games.cards import (
    SUIT_LETTERS,
    SUIT_NAMES,
    card_names,
    cards_in,
    parse_card,
    plain_suits,
)
from tablewright.games.notation import Notation
from tablewright.games.pepper import sheet_deal
from tablewright.games.pepper.actions import NAME_TRUMP, PLAY, SPEAK, Move, Speak
from tablewright.games.pepper.auction import (
    BIG_PEPPER,
    NO_TRICKS,
    PASS,
    SMALL_PEPPER,
    TOO_MANY_TRICKS,
)
from tablewright.games.pepper.events import Called, CardPlayed, Dealt, TrumpNamed
from tablewright.games.pepper.table import PepperTable
from tablewright.games.pepper.tricks import NO_TRUMP, Trump
from tablewright.games.refusal import expected
from tablewright.games.statement import Statement
from tablewright.games.stream import Stream
from tablewright.games.table import Action, Event, first_of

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


class PepperNotation(Notation[PepperTable]):
    def __init__(self) -> None:
        self.seat_keywords = ("dealer", "hand")
        self.chance_verbs = ()
        self.action_verbs = ("bid", "pass", "trump", "notrump", "play")
        self.actions_by_text = {
            move.text: move for moves in (SPEAK, NAME_TRUMP, PLAY) for move in moves.values()
        }

    def parse_action(self, verb: str, words: list[str]) -> Action:
        """
        >>> PepperNotation().parse_action("trump", ["Hearts"]).text
        'trump H'
        """
        text = " ".join(words)
        if verb == "bid":
            return _parse_bid(text)
        if verb == "trump":
            return NAME_TRUMP[_parse_trump(text)]
        if verb == "play":
            if len(words) != 1:
                raise expected("one card after `play`", text)
            return PLAY[parse_card(text)]
        if verb == "pass":
            if words:
                raise expected("nothing after `pass`", text)
            return SPEAK[PASS]
        return NAME_TRUMP[_parse_trump(" ".join([verb, *words]))]  # `notrump` alone.

    def format_action(self, action: Action) -> str:
        assert isinstance(action, Move)
        return action.text

    def parse_chance(
        self, table: PepperTable, statement: Statement, ahead: Iterator[Statement], stream: Stream
    ) -> Event | None:
        return sheet_deal.parse_chance(self, table, statement, ahead, stream)

    def format_event(self, event: Event, names: list[str]) -> list[str]:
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

    def start_of_deal(self, events: list[Event]) -> int | None:
        return first_of(Dealt, events)

    def as_known(self, event: Event) -> Event:
        if isinstance(event, Dealt):
            return Dealt(event.dealer, [hand & ~event.guessed for hand in event.hands])
        return event


def _parse_bid(text: str) -> Action:
    if text.lower() in _PEPPERS:
        return SPEAK[_PEPPERS[text.lower()]]
    if not (text.isascii() and text.isdigit()):
        raise expected("a number, `small` or `big` after `bid`", text)
    if len(text) > 2 or not 1 <= int(text) < SMALL_PEPPER:
        return _no_such_bid(text)
    return SPEAK[int(text)]


def _no_such_bid(number: str) -> Action:
    """A number that no table allows is readable, so it is left for the rules to refuse in their turn."""
    bid = Speak(TOO_MANY_TRICKS if number.strip("0") else NO_TRICKS)
    bid.text = f"bid {number}"
    return bid


def _parse_trump(text: str) -> Trump:
    trump = _TRUMPS.get(plain_suits(text))
    if trump is None:
        raise expected("a suit (C, D, H, S) or `none` as trump", text)
    return trump
