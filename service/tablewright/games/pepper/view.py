"""The `PepperView` message: what a seat may know."""

from typing import Final

from tablewright.games.cards import count
from tablewright.games.pepper.auction import CALLS, AuctionCall
from tablewright.games.pepper.state import (
    listed,
    read_hand,
    replay_hand,
    resume,
    seat_table,
    write_hands,
    write_rules,
)
from tablewright.games.pepper.table import PepperTable, Phase
from tablewright.games.pepper.tricks import Trick, Tricks
from tablewright.games.refusal import impossible_state
from tablewright.games.table import Viewer
from tablewright.v1.pepper_pb2 import PEPPER_PHASE_BETWEEN_HANDS, PepperView
from tablewright.wire import readers, writers

_PHASE_NUMBERS: Final[dict[Phase, int]] = {phase: phase.value for phase in Phase}
_CALLS: Final = [
    [writers.pepper_call(seat=call.seat, bid=call.bid) for call in own] for own in CALLS
]


def write_view(table: PepperTable, viewer: Viewer) -> bytes:
    auction, contract, tricks = table.auction, table.contract(), table.tricks
    return writers.pepper_view(
        rules=write_rules(table.rules),
        scores=table.scores,
        hand_number=table.hand_number,
        dealer=table.dealer,
        phase=_PHASE_NUMBERS[table.phase()],
        hand=[] if viewer.seat is None else listed(table.hands[viewer.seat]),
        hand_sizes=[count(hand) for hand in table.hands],
        auction=[] if auction is None else [write_call(call) for call in auction.calls],
        contract=None if contract is None else write_call(contract),
        trump=0 if tricks is None else tricks.trump,
        tricks=[] if tricks is None else _write_tricks(tricks),
        tricks_won=[] if tricks is None else tricks.won(len(table.scores)),
        revealed_hands=write_hands(table.hands) if viewer.sees_all else [],
    )


def write_call(call: AuctionCall) -> bytes:
    return _CALLS[call.seat][call.bid]


def write_trick(trick: Trick) -> bytes:
    return writers.pepper_trick(leader=trick.leader, cards=trick.cards, winner=trick.winner)


def _write_tricks(tricks: Tricks) -> list[bytes]:
    written = [write_trick(trick) for trick in tricks.finished]
    if tricks.current:
        written.append(writers.pepper_trick(leader=tricks.leader, cards=tricks.current))
    return written


def read_view(message: PepperView, seat: int) -> PepperTable:
    """The table as far as a seat knows it: every other hand is empty."""
    view = readers.PepperView(message.SerializeToString())
    table = seat_table(len(view.hand_sizes), view.rules)
    if not 0 <= seat < table.players:
        raise impossible_state(f"the view has no seat {seat}")
    table.hands[seat] = read_hand(view.hand)
    resume(table, view.scores, view.hand_number, view.dealer)
    if view.phase != PEPPER_PHASE_BETWEEN_HANDS:
        bids = [readers.PepperCall(call).bid for call in view.auction]
        played = [card for trick in view.tricks for card in readers.PepperTrick(trick).cards]
        replay_hand(table, bids, view.trump, played)
    return table
