"""The `GinnyOView` message: what a seat may know."""

from typing import Final

from tablewright.games.cards import Card
from tablewright.games.ginny_o.board_message import write_board
from tablewright.games.ginny_o.state import (
    give_racks,
    phase_number,
    read_rules,
    read_turn_section,
    seat_table,
    turn_section_name,
    write_racks,
    write_rules,
)
from tablewright.games.ginny_o.table import GinnyOTable
from tablewright.games.ginny_o.table_rules import DEFAULT_RULES
from tablewright.games.refusal import impossible_state
from tablewright.games.table import Viewer
from tablewright.v1.ginny_o_pb2 import GinnyOView
from tablewright.wire import readers, writers

_DEFAULT_RULES: Final = write_rules(DEFAULT_RULES, with_default_board=True)


def write_view(table: GinnyOTable, viewer: Viewer) -> bytes:
    return writers.ginny_o_view(
        rules=_DEFAULT_RULES if table.rules is DEFAULT_RULES else write_rules(table.rules, True),
        scores=table.scores,
        board=write_board(table.board),
        rack=[] if viewer.seat is None else table.racks[viewer.seat],
        rack_sizes=[len(rack) for rack in table.racks],
        box_size=len(table.box),
        phase=phase_number(table),
        turn=table.seat,
        drew=table.drew,
        idle_turns=table.idle_turns,
        passes=table.passes,
        revealed_racks=write_racks(table.racks) if viewer.sees_all else [],
        turn_section=turn_section_name(table),
    )


def read_view(message: GinnyOView, seat: int) -> GinnyOTable:
    """The table as far as a seat knows it: every tile that it cannot see is in the box."""
    view = readers.GinnyOView(message.SerializeToString())
    table = seat_table(len(view.rack_sizes), read_rules(view.rules), view.board)
    if not 0 <= seat < table.players:
        raise impossible_state(f"the view has no seat {seat}")
    racks: list[list[Card]] = [[] for _ in range(table.players)]
    racks[seat] = view.rack
    give_racks(table, racks)
    table.scores, table.seat, table.drew = view.scores, view.turn, view.drew
    table.idle_turns, table.passes = view.idle_turns, view.passes
    table.turn_section = read_turn_section(table, view.turn_section)
    return table
