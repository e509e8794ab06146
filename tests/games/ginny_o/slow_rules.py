"""The rules of a play once more, slowly and from the rule book. It shares no code with the game.

A board is a dict from (row, column) to (card, is_joker), and a card is its name, such as "7H".
"""

from collections import Counter
from itertools import combinations

RANKS = "23456789TJQKA"
DECK = [rank + suit for suit in "CDHS" for rank in RANKS]
LADDER = "A" + RANKS


def is_set(cards):
    return (
        len(cards) in (3, 4) and len({c[0] for c in cards}) == 1 and len(set(cards)) == len(cards)
    )


def is_run(cards):
    ranks = "".join(card[0] for card in cards)
    in_order = ranks in LADDER or ranks in LADDER[::-1]
    return 3 <= len(cards) <= 13 and len({card[1] for card in cards}) == 1 and in_order


def is_meld(cards):
    return is_set(cards) or is_run(cards)


def every_meld():
    lines = [[a, b] for a in DECK for b in DECK if a[0] == b[0] or a[1] == b[1]]
    while lines := [[*line, card] for line in lines for card in DECK if is_meld([*line, card])]:
        yield from lines


MELDS = list(every_meld())


def name_of(number):
    return "JK" if number == 53 else DECK[number - 1]


def neighbours(square):
    row, column = square
    return [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]


def line_at(board, square, step):
    row, column = square
    while (row - step[0], column - step[1]) in board:
        row, column = row - step[0], column - step[1]
    line = []
    while (row, column) in board:
        line.append((row, column))
        row, column = row + step[0], column + step[1]
    return tuple(line)


class SlowTable:
    def __init__(self, table, first_play=()):
        """`first_play` has the squares of this turn's first play, once there is one."""
        self.first_play = first_play
        self.rows = table.rules.layout.rows
        self.rescores = table.rules.extensions_rescore
        self.board = {
            divmod(index, len(self.rows[0])): (name_of(card), index in table.board.jokers)
            for index, card in enumerate(table.board.cards)
            if card
        }
        self.sections = {}
        for start in self.board:
            reached = [start]
            while reached:
                square = reached.pop()
                if square in self.board and square not in self.sections:
                    self.sections[square] = start
                    reached += neighbours(square)

    def mark(self, square):
        return self.rows[square[0]][square[1]]

    def is_well_placed(self, squares):
        touched = {self.sections[n] for s in squares for n in neighbours(s) if n in self.board}
        marks = [self.mark(square) for square in squares]
        if self.first_play:
            return touched == {self.sections[square] for square in self.first_play}
        if not self.board:
            return "*" in marks
        return len(touched) == 1 or (not touched and "R" in marks)

    def points(self, new):
        """The points of laying these tiles on empty squares, or None if that is illegal."""
        after = self.board | new
        lines = {(line_at(after, s, step), step) for s in new for step in [(0, 1), (1, 0)]}
        lines = [(line, step) for line, step in lines if len(line) > 1]
        if not any(set(new) <= set(line) for line, _ in lines) or not self.is_well_placed(new):
            return None
        if not all(is_meld([after[square][0] for square in line]) for line, _ in lines):
            return None
        return sum(self.line_points(after, line, step) for line, step in lines)

    def line_points(self, after, line, step):
        ace = 15 if is_set([after[square][0] for square in line]) else 1
        counted, left_out, multiplier = 0, 0, 1
        for square in line:
            card, is_joker = after[square]
            value = 0 if is_joker else ace if card[0] == "A" else min(RANKS.index(card[0]) + 2, 10)
            if square not in self.board:
                counted += value * {"Y": 2, "G": 3}.get(self.mark(square), 1)
                multiplier *= {"R": 2, "B": 3}.get(self.mark(square), 1)
            elif len(line_at(self.board, square, step)) >= 3:
                left_out += value
            else:
                counted += value
        return counted * multiplier + (left_out if self.rescores else 0)

    def candidates(self, tiles):
        """Every way to lay 1 to 8 of the tiles so that they and the old ones spell a meld."""
        held = Counter(name_of(tile) for tile in tiles)
        rows = [[(r, c) for c in range(len(row))] for r, row in enumerate(self.rows)]
        for lane in rows + list(zip(*rows, strict=True)):
            at_hand = set(held) | {self.board[square][0] for square in lane if square in self.board}
            melds = [meld for meld in MELDS if len(set(meld) - at_hand) <= held["JK"]]
            for length in {len(meld) for meld in melds}:
                fitting = [meld for meld in melds if len(meld) == length]
                for start in range(len(lane) - length + 1):
                    yield from self.ways_to_fill(lane[start : start + length], fitting, held)

    def ways_to_fill(self, span, melds, held):
        empty = [square for square in span if square not in self.board]
        if not 1 <= len(empty) <= 8 or not self.is_well_placed(empty):
            return
        for place, square in enumerate(span):
            if square in self.board:
                melds = [meld for meld in melds if meld[place] == self.board[square][0]]
        for meld in melds:
            cards = dict(zip(span, meld, strict=True))
            for count in range(held["JK"] + 1):
                for jokers in combinations(empty, count):
                    if all(held[cards[square]] for square in empty if square not in jokers):
                        yield {square: (cards[square], square in jokers) for square in empty}

    def plays(self, tiles):
        """The text and the points of every legal play, in the documented order."""
        found = {}
        for new in self.candidates(tiles):
            points = self.points(new)
            if points is not None:
                spelling = [(DECK.index(card), is_joker) for card, is_joker in new.values()]
                found[text_of(new)] = (-points, min(new), max(new), spelling)
        return [(text, -found[text][0]) for text in sorted(found, key=found.get)]

    def has_play(self, tiles):
        return any(self.points(new) is not None for new in self.candidates(tiles))


def text_of(new):
    return "play " + " ".join(
        f"{'JK=' * is_joker}{card}@{chr(ord('a') + column)}{row + 1}"
        for (row, column), (card, is_joker) in sorted(new.items())
    )
