"""The `GinnyOBoard` message. Reading one checks its lines and finds its sections."""

from collections.abc import Sequence

from mypy_extensions import i64

from tablewright.games.cards import JOKER, card_names
from tablewright.games.ginny_o.board import EMPTY, Board, Section
from tablewright.games.ginny_o.layout import AXES, Axis, Layout, Square
from tablewright.games.ginny_o.melds import is_meld, packed
from tablewright.games.refusal import impossible_state
from tablewright.v1.ginny_o_pb2 import GinnyOBoard
from tablewright.wire import readers, writers


def write_board(board: Board) -> bytes:
    return writers.ginny_o_board(squares=board.cards[: board.layout.size], jokers=board.jokers)


def read_board(written: bytes | None, layout: Layout) -> Board:
    message, board = readers.GinnyOBoard(written or b""), Board(layout)
    if message.packed_squares and not _read_squares(board, message.packed_squares):
        _refuse_squares(GinnyOBoard.FromString(written or b"").squares, layout)
    _read_jokers(board, message.jokers)
    if board.covered and not board.cards[layout.centre]:
        raise impossible_state(
            f"tiles are laid, but none on the centre, {layout.name(layout.centre)}"
        )
    sections, found = bytearray(layout.blank), 0
    for square in board.covered:
        if not sections[square]:
            found += 1
            _read_section(board, square, sections, found)
    board.sections = bytes(sections)
    return board


def _read_squares(board: Board, squares: bytes) -> bool:
    """Each square is one byte, unless its number is no card."""
    if len(squares) != board.layout.size:
        return False
    for square in range(i64(len(squares))):
        card = squares[square]
        if card >= JOKER:
            return False
        if card != EMPTY:
            board.covered.append(square)
    board.cards = squares + b"\0"
    return True


def _refuse_squares(cards: Sequence[int], layout: Layout) -> None:
    if len(cards) != layout.size:
        raise impossible_state(f"the board has {layout.size} squares, but {len(cards)} are given")
    for square, card in enumerate(cards):
        if not EMPTY <= card < JOKER:
            raise impossible_state(
                f"{layout.name(square)} holds card number {card}, which has no rank and suit"
            )


def _read_jokers(board: Board, jokers: list[Square]) -> None:
    jokers.sort()
    for place, square in enumerate(jokers):
        if not 0 <= square < board.layout.size or not board.cards[square]:
            raise impossible_state(f"a joker is at index {square}, where there is no tile")
        if place and jokers[place - 1] == square:
            raise impossible_state(f"the joker at index {square} is listed twice")
    board.jokers = jokers


def _read_section(board: Board, start: Square, sections: bytearray, section: Section) -> None:
    """Number the tiles that are connected to this one, and check the lines that they are in."""
    layout, cards = board.layout, board.cards
    sections[start] = section
    has_red = False
    members = [start]
    for square in members:
        has_red = has_red or layout.is_red[square]
        for axis in AXES:
            previous, following = layout.before[axis][square], layout.after[axis][square]
            follows_a_tile = cards[previous] != EMPTY
            if follows_a_tile and not sections[previous]:
                sections[previous] = section
                members.append(previous)
            if cards[following] != EMPTY:
                if not follows_a_tile:
                    _check_line(board, square, axis)
                if not sections[following]:
                    sections[following] = section
                    members.append(following)
    if len(members) == 1:
        raise impossible_state(f"the tile on {layout.name(start)} is in no line")
    if not has_red:
        raise impossible_state(f"the section at {layout.name(start)} covers no red square")


def _check_line(board: Board, first: Square, axis: Axis) -> None:
    line, square, onward = 0, first, board.layout.after[axis]
    while card := board.cards[square]:
        line = packed(line, card)
        square = onward[square]
    if not is_meld(line):
        names = card_names([board.cards[each] for each in board.line_through(first, first, axis)])
        raise impossible_state(f"the line {names} from {board.layout.name(first)} is no meld")
