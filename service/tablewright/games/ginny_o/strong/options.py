"""The few plays of a rack that are worth a closer look."""

from tablewright.games.cards import Card, only
from tablewright.games.ginny_o.actions import Play
from tablewright.games.ginny_o.board import Board, Section
from tablewright.games.ginny_o.fillings import Filling, fill_slots
from tablewright.games.ginny_o.slots import Slot
from tablewright.games.ginny_o.tiles import without


class Option:
    """A play that is not written out yet."""

    def __init__(self, points: int, slot: Slot, filling: Filling) -> None:
        self.points = points
        self.slot = slot
        self.filling = filling

    def play(self, board: Board) -> Play:
        return self.slot.play(self.filling.melds[0], self.filling.tiles, board)

    def kept(self, rack: list[Card]) -> list[Card]:
        return without(rack, sorted(self.filling.tiles))


class Options:
    """For each handful of a rack's tiles, the `most` slots where it scores best."""

    def __init__(
        self, board: Board, rack: list[Card], rescores: bool, section: Section, most: int
    ) -> None:
        self._most = most
        self._found: dict[int, list[Option]] = {}
        self.work = len(board.covered)
        """The tiles, slots and fillings that were looked at."""
        visits: dict[int, int] = {}
        for slot, by_points in fill_slots(board, rack, rescores, section).items():
            self.work += 1
            # On a board of many reds, thousands of slots share the same thousands of fillings.
            visit = visits[id(by_points)] = visits.get(id(by_points), 0) + 1
            if visit <= most:
                for points in sorted(by_points, reverse=True):
                    for filling in by_points[points]:
                        self._add(points, slot, filling)

    def by_handful(self) -> list[list[Option]]:
        """Each list has the most points first."""
        return list(self._found.values())

    def _add(self, points: int, slot: Slot, filling: Filling) -> None:
        self.work += len(filling.melds)
        handful = 0
        for tile in filling.tiles:
            handful += only(tile)  # Only the joker can repeat, and it is the highest.
        known = self._found.get(handful)
        if known is None:
            known = self._found[handful] = []
        place = 0
        while place < len(known) and known[place].points >= points:
            if known[place].slot is slot:
                return
            place += 1
        if place < self._most:
            known.insert(place, Option(points, slot, filling))
            del known[self._most :]
