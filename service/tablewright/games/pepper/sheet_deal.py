"""The deal of a score sheet, gathered from its `hand` lines and from the cards that it plays.

The look ahead stops at whatever is wrong, and the fault is reported when its own line is reached.
Cards taken from beyond it could make a good line look like a revoke.
"""

from collections.abc import Iterator
from contextlib import suppress

from tablewright.games.cards import Card, Cards, card_name, count, holds, only, parse_card
from tablewright.games.notation import Notation
from tablewright.games.pepper.actions import NameTrump, Play
from tablewright.games.pepper.events import Dealt
from tablewright.games.pepper.hidden_cards import place
from tablewright.games.pepper.table import PepperTable
from tablewright.games.pepper.table_rules import tricks_in_hand
from tablewright.games.pepper.tricks import Tricks, in_pack
from tablewright.games.refusal import Reason, Refusal, quote
from tablewright.games.statement import Statement
from tablewright.games.stream import Stream


def parse_chance(
    notation: Notation[PepperTable],
    table: PepperTable,
    statement: Statement,
    ahead: Iterator[Statement],
    stream: Stream,
) -> Dealt | None:
    assert statement.seat is not None
    if statement.keyword == "hand":
        _confirm_hand(table, statement.seat, statement.words)
        return None
    if statement.words:
        raise Refusal(
            Reason.UNREADABLE_LINE,
            f"Expected nothing after the dealer's name, but found {quote(statement.words[0])}.",
        )
    shown = _ShownCards(notation, table.players)
    with suppress(Refusal):
        for later in ahead:
            if not shown.note(later):
                break
    return shown.deal(statement.seat, stream)


def _parse_hand(words: list[str], players: int) -> Cards:
    hand = 0
    for card in [parse_card(word) for word in words]:
        if not in_pack(card):
            raise Refusal(Reason.IMPOSSIBLE_CHANCE, f"Pepper's pack has no {card_name(card)}.")
        if holds(hand, card):
            raise Refusal(Reason.IMPOSSIBLE_CHANCE, f"{card_name(card)} is dealt twice.")
        hand |= only(card)
    if count(hand) != tricks_in_hand(players):
        raise Refusal(
            Reason.IMPOSSIBLE_CHANCE,
            f"Expected a hand of {tricks_in_hand(players)} cards, but found {count(hand)}.",
        )
    return hand


def _confirm_hand(table: PepperTable, seat: int, words: list[str]) -> None:
    if table.auction is None or table.auction.calls:
        raise Refusal(Reason.WRONG_PHASE, "A `hand` line goes between `dealer` and the first bid.")
    if _parse_hand(words, table.players) != table.hands[seat]:
        raise Refusal(
            Reason.IMPOSSIBLE_CHANCE,
            "An earlier `hand` line has dealt one of these cards, or has given this player's hand.",
        )


class _ShownCards:
    def __init__(self, notation: Notation[PepperTable], players: int) -> None:
        self._notation = notation
        self._players = players
        self._hands: list[Cards] = [0] * players
        self._shown: Cards = 0
        self._tricks: Tricks | None = None
        self._dealing = True
        self._voids: list[list[Cards]] = [[0] * players]
        """By seat, each time that a play has added to them."""

    def note(self, statement: Statement) -> bool:
        """False if the statement is no part of this hand, or cannot be true."""
        seat = statement.seat
        if seat is None:
            return False
        if statement.keyword == "hand" and self._dealing:
            hand = _parse_hand(statement.words, self._players)
            return self._give(seat, hand & ~self._hands[seat])
        if statement.keyword not in self._notation.action_verbs:
            return False
        self._dealing = False
        action = self._notation.parse_action(statement.keyword, statement.words)
        if self._tricks is not None:
            return isinstance(action, Play) and self._play(self._tricks, seat, action.card)
        if isinstance(action, NameTrump):
            self._tricks = Tricks(self._players, seat, action.trump)
        return not isinstance(action, Play)

    def _play(self, tricks: Tricks, seat: int, card: Card) -> bool:
        if tricks.turn() != seat or not in_pack(card) or card in tricks.played():
            return False
        if not self._give(seat, only(card) & ~self._hands[seat]):
            return False
        tricks.add(card)
        if tricks.voids != self._voids[-1]:
            self._voids.append(tricks.voids.copy())
        return True

    def _give(self, seat: int, cards: Cards) -> bool:
        if cards & self._shown or count(cards) > self._room(seat):
            return False
        self._hands[seat] |= cards
        self._shown |= cards
        return True

    def _room(self, seat: int) -> int:
        return tricks_in_hand(self._players) - count(self._hands[seat])

    def deal(self, dealer: int, stream: Stream) -> Dealt:
        """The cards never shown go where they keep the most plays legal, counting from the first."""
        rooms = [self._room(seat) for seat in range(self._players)]
        rest = None
        while rest is None:
            rest = place(self._shown, rooms, self._voids.pop(), stream)
        hands = [hand | rest[seat] for seat, hand in enumerate(self._hands)]
        return Dealt(dealer, hands, guessed=sum(rest))
