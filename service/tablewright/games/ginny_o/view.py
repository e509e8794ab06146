"""The `GinnyOView` message: what a seat may know."""

from typing import Final

from tablewright.games.card_messages import write_racks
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
from tablewright.v1.ginny_o_pb2 import GinnyOView
from tablewright.wire.fields import Field
from tablewright.wire.reader import Reader
from tablewright.wire.writer import Writer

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
    out = Writer()
    out.fields(_RULES.data(write_rules(table.rules, with_default_board=True)))
    out.numbers(_SCORES, table.scores)
    out.fields(_BOARD.data(write_board(table.board)))
    if viewer.seat is not None:
        out.numbers(_RACK, table.racks[viewer.seat])
    out.numbers(_RACK_SIZES, [len(rack) for rack in table.racks])
    out.number(_BOX_SIZE, len(table.box))
    out.number(_PHASE, phase_number(table))
    out.number(_TURN, table.seat)
    out.number(_DREW, table.drew)
    out.number(_IDLE_TURNS, table.idle_turns)
    out.number(_PASSES, table.passes)
    if viewer.sees_all:
        write_racks(out, _REVEALED_RACKS, table.racks)
    write_turn_section(out, _TURN_SECTION, table)
    return out.finish()


def read_view(view: GinnyOView, seat: int) -> GinnyOTable:
    """The table as far as a seat knows it: every tile that it cannot see is in the box."""
    message = Reader(view.SerializeToString())
    rules, scores = read_rules(message.message(_RULES)), message.numbers(_SCORES)
    board, rack = message.data(_BOARD), message.numbers(_RACK)
    table = seat_table(len(message.numbers(_RACK_SIZES)), rules, board)
    if not 0 <= seat < table.players:
        raise impossible_state(f"the view has no seat {seat}")
    racks: list[list[Card]] = [[] for _ in range(table.players)]
    racks[seat] = rack
    give_racks(table, racks)
    table.scores = scores
    table.seat = message.number(_TURN)
    table.drew = message.number(_DREW) != 0
    table.idle_turns = message.number(_IDLE_TURNS)
    table.passes = message.number(_PASSES)
    table.turn_section = read_turn_section(table, message.text(_TURN_SECTION))
    return table
