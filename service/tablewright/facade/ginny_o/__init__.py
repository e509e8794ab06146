"""Ginny-O: the names that drawing it takes, and what a prompt may ask of a seat's turn."""

from collections.abc import Iterator

from tablewright.facade.ginny_o import choices
from tablewright.facade.ginny_o.laying import play_along
from tablewright.facade.ginny_o.typed_line import is_line, read_line
from tablewright.games.cards import Card
from tablewright.games.ginny_o.actions import Done, Exchange, Play
from tablewright.games.ginny_o.layout import BLUE, CENTRE, GREEN, PLAIN, RED, YELLOW
from tablewright.games.ginny_o.notation import format_action
from tablewright.games.ginny_o.table import Phase
from tablewright.games.ginny_o.telling.story import tiles_laid
from tablewright.games.ginny_o.telling.tiles import just_laid, rack_of, section_in_play
from tablewright.games.ginny_o.view import read_view
from tablewright.v1.game_pb2 import View


class Turn:
    """The table as the seat to move sees it, and the plays that it has there."""

    def __init__(self, view: View) -> None:
        self.table = read_view(view.ginny_o, view.seat)
        self.table.phase = Phase.ACTION
        self.rack = self.table.racks[self.table.seat]

    def plays(self, tiles: list[Card]) -> Iterator[choices.Row]:
        """The ways to lay these tiles or, with none, the best play of each choice of tiles."""
        return choices.ways_to_lay(self.table, tiles) if tiles else choices.overview(self.table)

    def exchanges(self, tiles: list[Card]) -> Iterator[choices.Row]:
        return choices.exchanges(self.table, tiles)

    def play_meant(self, words: list[str]) -> str | None:
        """In notation, if the words set out as a line such as `7H 8H 9H g8 across`."""
        return format_action(play_along(self.table, read_line(words))) if is_line(words) else None
