"""Finding where some tiles can be played. It is the first of three steps that list a rack's plays.

With the rack 6H JK JK, and a set of sevens down the board:

                     .     .    7S
    slots.py      [  _     _    7H ]    A *slot* is a stretch of a row or column that one play
                     .     .    7D      can make into a meld. This one can take eight melds.
                           |
                           v
    fillings.py     JK    6H    = 13    A *filling* is the tiles for a slot's empty squares.
                    JK    JK    =  7    Its jokers have no names yet, but it has its points.
                           |
                           v
    listing.py   JK=5H    6H            A play is a filling with its jokers named. Only the
                 JK=7C JK=7D            plays of the page that is asked for are written out.
                 JK=7C JK=7S ...

Each slot is found once, from its *anchor*. That is its first square which holds a tile or touches
one, such as the 7H above. The anchor's card leaves only a few melds to try. A slot that begins a
section touches no tile, and its anchor is its first red square.
"""

from typing import Final

from tablewright.games.cards import DECK, JOKER, Card, Cards, cards_in, holds, mask_of, only
from tablewright.games.ginny_o.actions import Play, placement_of
from tablewright.games.ginny_o.board import NO_SECTION, Board, Section
from tablewright.games.ginny_o.layout import ACROSS, AXES, DOWN, OFF, Axis, Square, other_axis
from tablewright.games.ginny_o.melds import LONGEST, MELDS, MELDS_HOLDING, SHORTEST, TRIPLES, Meld
from tablewright.games.ginny_o.tiles import Pool, apart_from

_ANY_CARD: Final = mask_of(list(DECK))
_NO_CARD: Final = 0
_EVERY_PLACE: Final = [list(range(length)) for length in range(LONGEST + 1)]


class Slot:
    def __init__(
        self, squares: list[Square], axis: Axis, empty: list[int], melds: list[Meld], begins: bool
    ) -> None:
        self.squares = squares
        self.axis = axis
        self.empty = empty
        """The places in `squares` that a play fills."""
        self.melds = melds
        """All that the tiles can make here, and at least one."""
        self.begins_a_section = begins

    def play(self, meld: Meld, tiles: list[Card], board: Board) -> Play:
        """The play that makes one of the melds with these tiles."""
        width = board.layout.width
        placements = []
        for laid, place in enumerate(self.empty):
            square, is_joker = self.squares[place], tiles[laid] == JOKER
            placements.append(
                placement_of(square // width, square % width, meld.cards[place], is_joker)
            )
        return Play(placements)


def find_slots(board: Board, pool: Pool, most: int, turn_section: Section) -> list[Slot]:
    """Each legal play of up to `most` tiles fills exactly one of them."""
    if turn_section != NO_SECTION:
        return slots_at(board, pool, most, board.squares_in(turn_section))
    beginning = beginning_slots(board, pool, most, _starting_squares(board))
    return beginning + slots_at(board, pool, most, board.covered)


def slots_at(board: Board, pool: Pool, most: int, tiles: list[Square]) -> list[Slot]:
    """The slots whose anchor is one of these tiles, or beside one."""
    touching = _TouchingSlots(board, pool, most)
    for square in tiles:
        touching.find_through(square)
        touching.find_beside(square)
    return touching.found


def can_play(board: Board, pool: Pool) -> bool:
    """Whether any play can be made from these tiles.

    Three or more tiles in a row of a meld are a meld too. So a play that begins a section holds a
    legal play of three tiles, and one that touches a section holds a legal play of one or two.
    """
    if _has_room_for_a_section(board) and _has_a_meld(pool):
        return True
    touching = _TouchingSlots(board, pool, SHORTEST - 1)
    # Nearly always some slot goes through a tile, and those are the quicker to find.
    for square in board.covered:
        touching.find_through(square)
        if touching.found:
            return True
    for square in board.covered:
        touching.find_beside(square)
        if touching.found:
            return True
    return False


class _TouchingSlots:
    """Collects the slots that touch a section, for plays of up to `most` tiles."""

    def __init__(self, board: Board, pool: Pool, most: int) -> None:
        self._board = board
        self._pool = pool
        self._most = most
        self._completions: dict[int, Cards] = {}
        self.found: list[Slot] = []

    def find_through(self, tile: Square) -> None:
        """Try the square of a tile as an anchor."""
        board = self._board
        for axis in AXES:
            if not board.cards[board.layout.before[axis][tile]] and self._can_grow(tile, axis):
                self._find_from(tile, axis, [board.cards[tile]], board.sections[tile])

    def find_beside(self, tile: Square) -> None:
        """Try as anchors the empty squares beside a tile. One between two tiles is left to the first."""
        board = self._board
        for axis in AXES:
            before = board.layout.before[axis]
            previous, following = before[tile], board.layout.after[axis][tile]
            if previous != OFF and not board.cards[previous] and not board.cards[before[previous]]:
                self._find_from_empty(previous, other_axis(axis), board.sections[tile])
            if following != OFF and not board.cards[following]:
                self._find_from_empty(following, other_axis(axis), board.sections[tile])

    def _find_from_empty(self, anchor: Square, axis: Axis, section: Section) -> None:
        if not self._board.cards[self._board.layout.before[axis][anchor]]:
            allowed = self._allowed_on(anchor, axis, section)
            if allowed != _NO_CARD:
                self._find_from(anchor, axis, cards_in(allowed), section)

    def _find_from(self, anchor: Square, axis: Axis, choices: list[Card], section: Section) -> None:
        """Walk on from an anchor that takes one of `choices`, and end a slot wherever a line could end."""
        board = self._board
        cards, after = board.cards, board.layout.after[axis]
        most = self._pool.most_in_a_meld_with(choices, self._most)
        room = self._room_before(anchor, axis, most)
        allowed: list[Cards] = []  # For each square from the anchor on.
        old: Cards = _NO_CARD
        new = 0
        fewest = 1
        square = anchor
        while square != OFF:
            if cards[square]:
                if board.sections[square] != section:
                    return
                allowed.append(only(cards[square]))
                old |= only(cards[square])
            else:
                fitting = self._allowed_on(square, axis, section) if new < most else _NO_CARD
                if fitting == _NO_CARD:
                    return
                if fitting != _ANY_CARD and axis == DOWN:
                    fewest = 2  # A single tile that makes two lines is found along its row.
                allowed.append(fitting)
                new += 1
            square = after[square]
            if not cards[square]:
                # The slot may end here. Each square that it has before the anchor takes a new tile.
                least = max(0, max(fewest - new, SHORTEST - len(allowed)))
                greatest = min(room, min(most - new, LONGEST - len(allowed)))
                for anchor_place in range(least, greatest + 1):
                    melds = self._melds_fitting(anchor_place, choices, allowed, old)
                    if melds:
                        self._add(anchor, axis, anchor_place, melds)

    def _melds_fitting(
        self, anchor_place: int, choices: list[Card], allowed: list[Cards], old: Cards
    ) -> list[Meld]:
        by_card = MELDS_HOLDING[anchor_place + len(allowed)][anchor_place]
        return [
            meld
            for card in choices
            for meld in by_card[card]
            if self._pool.has(apart_from(meld.mask, old)) and _ends_with(meld, allowed)
        ]

    def _add(self, anchor: Square, axis: Axis, anchor_place: int, melds: list[Meld]) -> None:
        squares = _stretch(self._board, anchor, axis, anchor_place, len(melds[0].cards))
        empty = [place for place, square in enumerate(squares) if not self._board.cards[square]]
        self.found.append(Slot(squares, axis, empty, melds, begins=False))

    def _can_grow(self, first: Square, axis: Axis) -> bool:
        """Whether a tile could lie at either end of the tiles that start here."""
        if self._room_before(first, axis, 1):
            return True
        board = self._board
        end, after = first, board.layout.after[axis]
        while board.cards[end]:
            end = after[end]
        return end != OFF and self._allowed_on(end, axis, board.sections[first]) != _NO_CARD

    def _room_before(self, anchor: Square, axis: Axis, most: int) -> int:
        """How many squares a slot can have before its anchor. None of them may touch another tile."""
        board = self._board
        before = board.layout.before[axis]
        square = before[anchor]
        room = 0
        while room < most and square != OFF and not board.cards[before[square]]:
            if board.has_neighbour(square, other_axis(axis)):
                break
            room += 1
            square = before[square]
        return room

    def _allowed_on(self, square: Square, axis: Axis, section: Section) -> Cards:
        """What a play along `axis` may lay on an empty square, given the line that crosses it there."""
        board, crossing = self._board, other_axis(axis)
        length = board.length_through(square, crossing)
        if length == 1:
            return _ANY_CARD
        if not SHORTEST <= length <= LONGEST or board.borders_another(section, square, crossing):
            return _NO_CARD
        key = square * len(AXES) + crossing
        if key not in self._completions:
            self._completions[key] = self._cards_completing(square, crossing)
        return self._completions[key]

    def _cards_completing(self, gap: Square, axis: Axis) -> Cards:
        """Those of the pool that make a meld of the line through an empty square."""
        cards = self._board.cards
        squares = self._board.line_through(gap, gap, axis)
        known = 1 if squares[0] == gap else 0
        completing = _NO_CARD
        for meld in MELDS_HOLDING[len(squares)][known][cards[squares[known]]]:
            lacking = _lacking(meld, squares, cards)
            if self._pool.has(lacking):
                completing |= lacking
        return completing


def _lacking(meld: Meld, squares: list[Square], cards: bytes) -> Cards:
    """The meld's cards for the empty squares, or none if it does not match the other squares."""
    lacking = _NO_CARD
    for place, square in enumerate(squares):
        if not cards[square]:
            lacking |= only(meld.cards[place])
        elif cards[square] != meld.cards[place]:
            return _NO_CARD
    return lacking


def _ends_with(meld: Meld, allowed: list[Cards]) -> bool:
    start = len(meld.cards) - len(allowed)
    for place, cards in enumerate(allowed):  # noqa: SIM110 (compiled, a loop is the faster)
        if not holds(cards, meld.cards[start + place]):
            return False
    return True


def beginning_slots(board: Board, pool: Pool, most: int, reds: list[Square]) -> list[Slot]:
    """The slots that begin a section on these squares. Those of one length all take the same melds."""
    if not _has_a_meld(pool):
        return []
    melds_by_length: list[list[Meld]] = []
    for length in range(SHORTEST, most + 1):
        melds = [meld for meld in MELDS[length] if pool.has(meld.mask)]
        if not melds:
            break  # A longer meld would hold one of this length.
        melds_by_length.append(melds)
    slots: list[Slot] = []
    for red in reds:
        if board.is_clear(red):
            slots += _slots_on_red(board, red, ACROSS, melds_by_length)
            slots += _slots_on_red(board, red, DOWN, melds_by_length)
    return slots


def _slots_on_red(
    board: Board, anchor: Square, axis: Axis, melds_by_length: list[list[Meld]]
) -> list[Slot]:
    longest = SHORTEST + len(melds_by_length) - 1
    before = board.layout.before[axis]
    room_after = _clear_squares(board, anchor, board.layout.after[axis], longest - 1)
    slots = []
    first = anchor
    for anchor_place in range(_clear_squares(board, anchor, before, longest - 1) + 1):
        if first != anchor and board.covered and board.layout.is_red[first]:
            break  # That red square is the anchor of any slot that starts further back.
        for extra, melds in enumerate(melds_by_length):
            length = SHORTEST + extra
            if anchor_place < length <= anchor_place + 1 + room_after:
                squares = _stretch(board, anchor, axis, anchor_place, length)
                slots.append(Slot(squares, axis, _EVERY_PLACE[length], melds, begins=True))
        first = before[first]
    return slots


def _has_room_for_a_section(board: Board) -> bool:
    for red in _starting_squares(board):
        if board.is_clear(red):
            for axis in AXES:
                before = _clear_squares(board, red, board.layout.before[axis], SHORTEST - 1)
                after = _clear_squares(board, red, board.layout.after[axis], SHORTEST - 1)
                if before + 1 + after >= SHORTEST:
                    return True
    return False


def _has_a_meld(pool: Pool) -> bool:
    for triple in TRIPLES:  # noqa: SIM110 (compiled, a loop is the faster)
        if pool.has(triple):
            return True
    return False


def _starting_squares(board: Board) -> list[Square]:
    """The squares on which a section may begin, if they are clear."""
    return board.layout.reds if board.covered else [board.layout.centre]


def _clear_squares(board: Board, start: Square, onward: list[Square], most: int) -> int:
    square = onward[start]
    total = 0
    while total < most and square != OFF and board.is_clear(square):
        total += 1
        square = onward[square]
    return total


def _stretch(
    board: Board, anchor: Square, axis: Axis, anchor_place: int, length: int
) -> list[Square]:
    step = 1 if axis == ACROSS else board.layout.width
    return [anchor + (place - anchor_place) * step for place in range(length)]
