"""A turn that a seat might take, up to the moment when it fills its rack."""

from tablewright.games.cards import Card
from tablewright.games.ginny_o.actions import Exchange, Play
from tablewright.games.ginny_o.board import NO_SECTION, Board, Section
from tablewright.games.ginny_o.placing import judge
from tablewright.games.ginny_o.strong.openings import Openings, pool_of
from tablewright.games.ginny_o.tiles import without
from tablewright.games.table import Action


class Turn:
    def __init__(
        self, action: Action, board: Board, openings: Openings, kept: list[Card], section: Section
    ) -> None:
        self.action = action
        """The one that starts it. A turn that does nothing has `pass` or `done`."""
        self.board = board
        self.openings = openings
        self.kept = kept
        self.section = section
        self.points = 0
        self.returned: list[Card] = []
        """The tiles that it puts back in the box."""
        self.estimate = 0
        """Of its worth, from a few samples."""

    def exchanging(self, tiles: list[Card]) -> "Turn":
        turn = Turn(
            Exchange(tiles), self.board, self.openings, without(self.kept, tiles), NO_SECTION
        )
        turn.returned = tiles
        return turn

    def keeping(self, kept: list[Card]) -> "Turn":
        """As if the other tiles were played, and the board stayed as it is."""
        return Turn(self.action, self.board, self.openings, kept, self.section)

    def playing(self, play: Play, rescores: bool, unseen: list[Card]) -> "Turn":
        ruling = judge(self.board, play, rescores, self.section)
        board, kept = self.board.copy(), without(self.kept, play.tiles())
        board.lay(play.placements, ruling.section)
        laid = [board.square_of(placement) for placement in play.placements]
        lines = {board.square_of(each) for line in ruling.lines for each in line.placements}
        openings = self.openings.after(board, laid, sorted(lines), pool_of(unseen + kept))
        first = self.action if isinstance(self.action, Play) else play
        turn = Turn(first, board, openings, kept, ruling.section)
        turn.points = self.points + ruling.points
        return turn
