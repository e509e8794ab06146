"""The `GinnyOView` message: what a seat may know."""

from typing import Final

from tablewright.games.card_messages import write_cards
from tablewright.games.cards import Card
from tablewright.games.ginny_o.board_message import write_board
from tablewright.games.ginny_o.state import (
    give_racks,
    phase_number,
    read_rules,
    read_turn_section,
    seat_table,
    write_rules,
    write_turn_section,
)
from tablewright.games.ginny_o.table import GinnyOTable
from tablewright.games.refusal import impossible_state
from tablewright.games.table import Viewer
from tablewright.games.wire import Field
from tablewright.v1.ginny_o_pb2 import GinnyOView

_RULES: Final = Field(GinnyOView, "rules")
_SCORES: Final = Field(GinnyOView, "scores")
_BOARD: Final = Field(GinnyOView, "board")
_RACK: Final = Field(GinnyOView, "rack")
_RACK_SIZES: Final = Field(GinnyOView, "rack_sizes")
_BOX_SIZE: Final = Field(GinnyOView, "box_size")
_PHASE: Final = Field(GinnyOView, "phase")
_TURN: Final = Field(GinnyOView, "turn")
_DREW: Final = Field(GinnyOView, "drew")
_IDLE_TURNS: Final = Field(GinnyOView, "idle_turns")
_PASSES: Final = Field(GinnyOView, "passes")
_REVEALED_RACKS: Final = Field(GinnyOView, "revealed_racks")
_TURN_SECTION: Final = Field(GinnyOView, "turn_section")


def write_view(table: GinnyOTable, viewer: Viewer) -> bytes:
    fields = [
        _RULES.data(write_rules(table.rules, with_default_board=True)),
        _SCORES.numbers(table.scores),
        _BOARD.data(write_board(table.board)),
        b"" if viewer.seat is None else _RACK.numbers(table.racks[viewer.seat]),
        _RACK_SIZES.numbers([len(rack) for rack in table.racks]),
        _BOX_SIZE.number(len(table.box)),
        _PHASE.number(phase_number(table)),
        _TURN.number(table.seat),
        _DREW.number(table.drew),
        _IDLE_TURNS.number(table.idle_turns),
        _PASSES.number(table.passes),
    ]
    if viewer.sees_all:
        fields.append(_REVEALED_RACKS.each([write_cards(rack) for rack in table.racks]))
    fields.append(write_turn_section(_TURN_SECTION, table))
    return b"".join(fields)


def read_view(view: GinnyOView, seat: int) -> GinnyOTable:
    """The table as far as a seat knows it: every tile that it cannot see is in the box."""
    table = seat_table(len(view.rack_sizes), read_rules(view.rules), view.board)
    if not 0 <= seat < table.players:
        raise impossible_state(f"the view has no seat {seat}")
    racks: list[list[Card]] = [[] for _ in range(table.players)]
    racks[seat] = view.rack[:]  # type: ignore[assignment]
    give_racks(table, racks)
    table.scores = view.scores[:]
    table.seat = view.turn
    table.drew = view.drew
    table.turn_section = read_turn_section(table, view.turn_section)
    table.idle_turns = view.idle_turns
    table.passes = view.passes
    return table
