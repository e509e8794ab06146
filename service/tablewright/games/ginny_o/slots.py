"""Finding where some tiles can be played.

A slot is a stretch of a row or column that one play can turn into a meld. One that touches a section
is found from its anchor: its first square that holds a tile, or has one beside it. The anchor's card
leaves only a few melds to try. One that starts a section is found from its first red square.
"""

from typing import Final

from tablewright.games.cards import DECK, JOKER, Card, Cards, count, mask_of, rank_of, suit_of
from tablewright.games.ginny_o.board import NO_SECTION, Board, Section
from tablewright.games.ginny_o.layout import ACROSS, AXES, DOWN, OFF, Axis, Square
from tablewright.games.ginny_o.melds import (
    LONGEST,
    MELDS,
    MELDS_HOLDING,
    SET,
    SHORTEST,
    TRIPLES,
    Kind,
    Meld,
)

_ANY_CARD: Final = mask_of(list(DECK))
_SAME_RANK: Final = [
    mask_of([other for other in DECK if rank_of(other) == rank_of(card)]) for card in range(JOKER)
]
_SAME_SUIT: Final = [
    mask_of([other for other in DECK if suit_of(other) == suit_of(card)]) for card in range(JOKER)
]


class Supply:
    """The tiles that a play may use. No meld has a card twice, so a second copy adds nothing."""

    def __init__(self, piles: list[list[Card]]) -> None:
        naturals = jokers = 0
        for pile in piles:
            for tile in pile:
                if tile == JOKER:
                    jokers += 1
                else:
                    naturals |= 1 << tile
        self.naturals: Cards = naturals
        self.jokers = jokers

    def has(self, cards: Cards) -> bool:
        lacking = cards & ~self.naturals
        return lacking == 0 or (self.jokers > 0 and count(lacking) <= self.jokers)

    def most_beside(self, card: Card, limit: int) -> int:
        """No more of these tiles than this can be in a meld that holds the card."""
        if self.jokers >= limit:
            return limit
        in_set = count(self.naturals & _SAME_RANK[card])
        in_run = count(self.naturals & _SAME_SUIT[card])
        return min(max(in_set, in_run) + self.jokers, limit)


class Crossing:
    """The line that a tile on an empty square would make across the direction of its play."""

    def __init__(self, squares: list[Square]) -> None:
        self.squares = squares
        self.cards: list[Card] = []
        """Those of the supply that make it a meld."""
        self.kind: Kind = SET
        """The same for each of the cards, since two tiles of the line are there already."""
        self.section = NO_SECTION


_NO_MELD: Final = Crossing([])


class Slot:
    def __init__(self, squares: list[Square], axis: Axis, melds: list[Meld], touches: bool) -> None:
        self.squares = squares
        self.axis = axis
        self.melds = melds
        """All that can be made here, and at least one."""
        self.touches = touches
        """If not, its melds are those of every other such slot of its length."""


class Survey:
    """One search of one board, for plays of up to `most` tiles."""

    def __init__(self, board: Board, supply: Supply, most: int) -> None:
        self._board = board
        self._supply = supply
        self._most = most
        self._crossings: dict[int, Crossing] = {}
        self._slots: list[Slot] = []

    def slots(self, turn_section: Section) -> list[Slot]:
        """Each legal play fills exactly one of them."""
        if turn_section == NO_SECTION:
            self._find_new_sections()
        for square in self._board.squares_in(turn_section) if turn_section else self._board.covered:
            self._find_through(square)
            self._find_beside(square)
        return self._slots

    def touches_any(self) -> bool:
        """Whether there is a play that touches a section. Nearly always, one goes through a tile."""
        for square in self._board.covered:
            self._find_through(square)
            if self._slots:
                return True
        for square in self._board.covered:
            self._find_beside(square)
            if self._slots:
                return True
        return False

    def crossing(self, square: Square, axis: Axis) -> Crossing | None:
        """For a play along `axis`. None if the square has no tile beside it."""
        length = self._board.length_through(square, 1 - axis)
        if length == 1:
            return None
        if not SHORTEST <= length <= LONGEST:
            return _NO_MELD
        crossing = self._crossings.get(square * 2 + axis)
        if crossing is None:
            crossing = self._crossings[square * 2 + axis] = self._cross(square, 1 - axis)
        return crossing

    def _cross(self, gap: Square, axis: Axis) -> Crossing:
        board = self._board
        squares = board.line_through(gap, gap, axis)
        crossing = Crossing(squares)
        first, last = board.sections[squares[0]], board.sections[squares[-1]]
        if first and last and first != last:
            return crossing
        crossing.section = first or last
        known = 0 if first else 1
        for meld in MELDS_HOLDING[len(squares)][known][board.cards[squares[known]]]:
            card = _card_lacking(meld, squares, board.cards)
            if card and self._supply.has(1 << card):
                crossing.cards.append(card)
                crossing.kind = meld.kind
        return crossing

    def _find_through(self, square: Square) -> None:
        """Try this tile as an anchor."""
        board = self._board
        for axis in AXES:
            if not board.cards[board.layout.before[axis][square]] and self._can_grow(square, axis):
                self._find_from(square, axis, [board.cards[square]], board.sections[square])

    def _can_grow(self, first: Square, axis: Axis) -> bool:
        """Whether a tile could lie at either end of the tiles that start here."""
        if self._room_before(first, axis, 1):
            return True
        last = self._board.line_through(first, first, axis)[-1]
        square = self._board.layout.after[axis][last]
        return square != OFF and self.crossing(square, axis) is not _NO_MELD

    def _find_beside(self, square: Square) -> None:
        """Try as anchors the empty squares of which this tile is the first neighbour."""
        board = self._board
        cards = board.cards
        for axis in AXES:
            before = board.layout.before[axis]
            previous, following = before[square], board.layout.after[axis][square]
            if previous != OFF and not cards[previous] and not cards[before[previous]]:
                self._find_across(previous, 1 - axis)
            if following != OFF and not cards[following]:
                self._find_across(following, 1 - axis)

    def _find_across(self, anchor: Square, axis: Axis) -> None:
        crossing = self.crossing(anchor, axis)
        if crossing is None or not crossing.cards:
            return
        if not self._board.cards[self._board.layout.before[axis][anchor]]:
            self._find_from(anchor, axis, crossing.cards, crossing.section)

    def _find_from(self, anchor: Square, axis: Axis, choices: list[Card], section: int) -> None:
        """Walk on from the anchor, and try each square that a line could end on."""
        board = self._board
        cards, after = board.cards, board.layout.after[axis]
        most = 0
        for card in choices:
            most = max(most, self._supply.most_beside(card, self._most))
        if most == 0:
            return
        room = self._room_before(anchor, axis, most)
        allowed: list[Cards] = []
        old: Cards = 0
        new = 0
        is_crossed = False
        square = anchor
        while square != OFF:
            if cards[square]:
                if board.sections[square] != section:
                    return
                old |= 1 << cards[square]
                allowed.append(1 << cards[square])
            elif new == most:
                return
            else:
                new += 1
                crossing = self.crossing(square, axis)
                if crossing is not None and (not crossing.cards or crossing.section != section):
                    return
                is_crossed = is_crossed or crossing is not None
                allowed.append(_ANY_CARD if crossing is None else mask_of(crossing.cards))
            square = after[square]
            if cards[square]:
                continue
            # One tile that makes two lines is found along its row only.
            fewest = 2 if axis == DOWN and is_crossed else 1
            lead = max(0, fewest - new, SHORTEST - len(allowed))
            while lead <= room and lead + new <= most and lead + len(allowed) <= LONGEST:
                self._try(anchor, axis, lead, choices, allowed, old)
                lead += 1

    def _room_before(self, anchor: Square, axis: Axis, most: int) -> int:
        """How many squares a line can start before its anchor."""
        board = self._board
        before = board.layout.before[axis]
        square = before[anchor]
        room = 0
        while room < most and square != OFF and not board.cards[before[square]]:
            if board.has_neighbour(square, 1 - axis):
                break
            room += 1
            square = before[square]
        return room

    def _try(
        self,
        anchor: Square,
        axis: Axis,
        lead: int,
        choices: list[Card],
        allowed: list[Cards],
        old: Cards,
    ) -> None:
        length = lead + len(allowed)
        melds = []
        for card in choices:
            for meld in MELDS_HOLDING[length][lead][card]:
                if self._supply.has(meld.mask & ~old) and _is_allowed(meld, lead, allowed):
                    melds.append(meld)
        if melds:
            self._slots.append(Slot(self._stretch(anchor, axis, lead, length), axis, melds, True))

    def _stretch(self, anchor: Square, axis: Axis, lead: int, length: int) -> list[Square]:
        step = 1 if axis == ACROSS else self._board.layout.width
        return [anchor + (place - lead) * step for place in range(length)]

    def _find_new_sections(self) -> None:
        board, supply = self._board, self._supply
        if not _holds_a_meld(supply):
            return
        # A longer meld holds one that is a tile shorter, so the first length with none is the last.
        melds_by_length: list[list[Meld]] = []
        for length in range(SHORTEST, self._most + 1):
            melds = [meld for meld in MELDS[length] if supply.has(meld.mask)]
            if not melds:
                break
            melds_by_length.append(melds)
        for red in _starts(board):
            if board.is_clear(red):
                self._find_on_red(red, ACROSS, melds_by_length)
                self._find_on_red(red, DOWN, melds_by_length)

    def _find_on_red(self, red: Square, axis: Axis, melds_by_length: list[list[Meld]]) -> None:
        board = self._board
        before = board.layout.before[axis]
        room_before = _clear_squares(board, red, before, self._most - 1)
        room_after = _clear_squares(board, red, board.layout.after[axis], self._most - 1)
        first = red
        for lead in range(room_before + 1):
            if lead and board.covered and board.layout.is_red[first]:
                return
            for extra, melds in enumerate(melds_by_length):
                length = SHORTEST + extra
                if lead < length <= lead + 1 + room_after:
                    self._slots.append(
                        Slot(self._stretch(red, axis, lead, length), axis, melds, False)
                    )
            first = before[first]


def can_play(board: Board, supply: Supply) -> bool:
    """Whether any play can be made from these tiles.

    Three or more tiles in a row of a meld are a meld too. So a play that starts a section holds a
    legal play of three tiles, and one that touches a section holds a legal play of one or two.
    """
    if _has_room_for_a_section(board) and _holds_a_meld(supply):
        return True
    return Survey(board, supply, SHORTEST - 1).touches_any()


def _starts(board: Board) -> list[Square]:
    """The squares on which a section may start, if they are clear."""
    return board.layout.reds if board.covered else [board.layout.centre]


def _holds_a_meld(supply: Supply) -> bool:
    for triple in TRIPLES:  # noqa: SIM110 (compiled, a loop is the faster)
        if supply.has(triple):
            return True
    return False


def _has_room_for_a_section(board: Board) -> bool:
    for red in _starts(board):
        if board.is_clear(red):
            for axis in AXES:
                before = _clear_squares(board, red, board.layout.before[axis], SHORTEST - 1)
                after = _clear_squares(board, red, board.layout.after[axis], SHORTEST - 1)
                if before + 1 + after >= SHORTEST:
                    return True
    return False


def _clear_squares(board: Board, start: Square, onward: list[Square], most: int) -> int:
    square = onward[start]
    total = 0
    while total < most and square != OFF and board.is_clear(square):
        total += 1
        square = onward[square]
    return total


def _card_lacking(meld: Meld, squares: list[Square], cards: list[Card]) -> Card:
    """The meld's card for the one empty square, or 0 if the other squares do not match."""
    lacking = 0
    for place, square in enumerate(squares):
        if not cards[square]:
            lacking = meld.cards[place]
        elif cards[square] != meld.cards[place]:
            return 0
    return lacking


def _is_allowed(meld: Meld, lead: int, allowed: list[Cards]) -> bool:
    for place, cards in enumerate(allowed):  # noqa: SIM110 (compiled, a loop is the faster)
        if not cards >> meld.cards[lead + place] & 1:
            return False
    return True
