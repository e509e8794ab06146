"""The `PepperView` message: what a seat may know."""

from typing import Final

from tablewright.games.card_messages import write_cards
from tablewright.games.cards import Card, cards_in, count
from tablewright.games.pepper.messages import write_call, write_trick
from tablewright.games.pepper.state import read_hand, replay_hand, resume, seat_table, write_rules
from tablewright.games.pepper.table import PepperTable, Phase
from tablewright.games.pepper.tricks import Tricks
from tablewright.games.refusal import impossible_state
from tablewright.games.table import Viewer
from tablewright.games.wire import Field
from tablewright.v1.pepper_pb2 import PEPPER_PHASE_BETWEEN_HANDS, PepperView

_RULES: Final = Field(PepperView, "rules")
_SCORES: Final = Field(PepperView, "scores")
_HAND_NUMBER: Final = Field(PepperView, "hand_number")
_DEALER: Final = Field(PepperView, "dealer")
_HAND: Final = Field(PepperView, "hand")
_HAND_SIZES: Final = Field(PepperView, "hand_sizes")
_AUCTION: Final = Field(PepperView, "auction")
_CONTRACT: Final = Field(PepperView, "contract")
_TRUMP: Final = Field(PepperView, "trump")
_TRICKS: Final = Field(PepperView, "tricks")
_TRICKS_WON: Final = Field(PepperView, "tricks_won")
_REVEALED_HANDS: Final = Field(PepperView, "revealed_hands")
_PHASES: Final = {phase: Field(PepperView, "phase").number(phase.value) for phase in Phase}


def write_view(table: PepperTable, viewer: Viewer) -> bytes:
    auction, contract, tricks = table.auction, table.contract(), table.tricks
    fields = [
        _RULES.data(write_rules(table.rules)),
        _SCORES.numbers(table.scores),
        _HAND_NUMBER.number(table.hand_number),
        _DEALER.number(table.dealer),
        _PHASES[table.phase()],
        b"" if viewer.seat is None else _HAND.numbers(cards_in(table.hands[viewer.seat])),
        _HAND_SIZES.numbers([count(hand) for hand in table.hands]),
        b"" if auction is None else _AUCTION.each([write_call(call) for call in auction.calls]),
        b"" if contract is None else _CONTRACT.data(write_call(contract)),
        b"" if tricks is None else _write_tricks(tricks, len(table.scores)),
    ]
    if viewer.sees_all:
        fields.append(_REVEALED_HANDS.each([write_cards(cards_in(hand)) for hand in table.hands]))
    return b"".join(fields)


def _write_tricks(tricks: Tricks, sides: int) -> bytes:
    written = [write_trick(trick.leader, trick.cards, trick.winner) for trick in tricks.finished]
    if tricks.current:
        written.append(write_trick(tricks.leader, tricks.current, None))
    return b"".join(
        [_TRUMP.number(tricks.trump), _TRICKS.each(written), _TRICKS_WON.numbers(tricks.won(sides))]
    )


def read_view(view: PepperView, seat: int) -> PepperTable:
    """The table as far as a seat knows it: every other hand is empty."""
    table = seat_table(len(view.hand_sizes), view.rules)
    if not 0 <= seat < table.players:
        raise impossible_state(f"the view has no seat {seat}")
    table.hands[seat] = read_hand(view.hand[:])
    resume(table, view.scores[:], view.hand_number, view.dealer)
    if view.phase != PEPPER_PHASE_BETWEEN_HANDS:
        played: list[Card] = []
        for trick in view.tricks[:]:  # Slicing a repeated field is much quicker than iterating it.
            played.extend(trick.cards[:])
        replay_hand(table, [call.bid for call in view.auction[:]], view.trump, played)
    return table
