"""The `PepperView` message: what a seat may know."""

from typing import Final

from tablewright.games.card_messages import write_hands
from tablewright.games.cards import count
from tablewright.games.pepper.messages import read_bids, read_played, write_call, write_trick
from tablewright.games.pepper.state import read_hand, replay_hand, resume, seat_table, write_rules
from tablewright.games.pepper.table import PepperTable, Phase
from tablewright.games.pepper.tricks import Tricks
from tablewright.games.refusal import impossible_state
from tablewright.games.table import Viewer
from tablewright.v1.pepper_pb2 import PEPPER_PHASE_BETWEEN_HANDS, PepperView
from tablewright.wire.fields import Field
from tablewright.wire.reader import Reader
from tablewright.wire.writer import Writer

_RULES: Final = Field(PepperView, "rules")
_SCORES: Final = Field(PepperView, "scores")
_HAND_NUMBER: Final = Field(PepperView, "hand_number")
_DEALER: Final = Field(PepperView, "dealer")
_PHASE: Final = Field(PepperView, "phase")
_HAND: Final = Field(PepperView, "hand")
_HAND_SIZES: Final = Field(PepperView, "hand_sizes")
_AUCTION: Final = Field(PepperView, "auction")
_CONTRACT: Final = Field(PepperView, "contract")
_TRUMP: Final = Field(PepperView, "trump")
_TRICKS: Final = Field(PepperView, "tricks")
_TRICKS_WON: Final = Field(PepperView, "tricks_won")
_REVEALED_HANDS: Final = Field(PepperView, "revealed_hands")
_PHASE_NUMBERS: Final[dict[Phase, int]] = {phase: phase.value for phase in Phase}


def write_view(table: PepperTable, viewer: Viewer) -> bytes:
    out, contract = Writer(), table.contract()
    out.numbers(_SCORES, table.scores)
    out.number(_HAND_NUMBER, table.hand_number)
    out.number(_DEALER, table.dealer)
    out.number(_PHASE, _PHASE_NUMBERS[table.phase()])
    if viewer.seat is not None:
        out.cards(_HAND, table.hands[viewer.seat])
    out.numbers(_HAND_SIZES, [count(hand) for hand in table.hands])
    if table.auction is not None:
        for call in table.auction.calls:
            write_call(out, _AUCTION, call)
    if contract is not None:
        write_call(out, _CONTRACT, contract)
    if table.tricks is not None:
        _write_tricks(out, table.tricks, len(table.scores))
    if viewer.sees_all:
        write_hands(out, _REVEALED_HANDS, table.hands)
    return _RULES.data(write_rules(table.rules)) + out.finish()


def _write_tricks(out: Writer, tricks: Tricks, sides: int) -> None:
    out.number(_TRUMP, tricks.trump)
    for trick in tricks.finished:
        write_trick(out, _TRICKS, trick.leader, trick.cards, trick.winner)
    if tricks.current:
        write_trick(out, _TRICKS, tricks.leader, tricks.current, None)
    out.numbers(_TRICKS_WON, tricks.won(sides))


def read_view(view: PepperView, seat: int) -> PepperTable:
    """The table as far as a seat knows it: every other hand is empty."""
    message = Reader(view.SerializeToString())
    rules, scores = message.data(_RULES), message.numbers(_SCORES)
    hand_number, dealer = message.number(_HAND_NUMBER), message.number(_DEALER)
    phase, hand = message.number(_PHASE), message.numbers(_HAND)
    table = seat_table(len(message.numbers(_HAND_SIZES)), rules)
    if not 0 <= seat < table.players:
        raise impossible_state(f"the view has no seat {seat}")
    table.hands[seat] = read_hand(hand)
    resume(table, scores, hand_number, dealer)
    if phase != PEPPER_PHASE_BETWEEN_HANDS:
        bids, trump = read_bids(message, _AUCTION), message.number(_TRUMP)
        replay_hand(table, bids, trump, read_played(message, _TRICKS))
    return table
