"""Hearts with only `picture` and `tell`, like a plug-in that was written before there were layouts."""

from dataclasses import dataclass

from tablewright.plugin import Table
from tablewright_hearts import Hearts


@dataclass
class PicturedHearts(Hearts):
    name = "pictured-hearts"
    how_to_play = Table.how_to_play
    lay_out_view = staticmethod(Table.lay_out_view)
    tell_move = staticmethod(Table.tell_move)
