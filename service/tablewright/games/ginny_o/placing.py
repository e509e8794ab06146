"""Judging one play: where its tiles may lie, and what they score."""

from tablewright.games.ginny_o.actions import Placement, Play
from tablewright.games.ginny_o.board import NO_SECTION, Board, Section
from tablewright.games.ginny_o.layout import ACROSS, DOWN, Axis, Square, other_axis
from tablewright.games.ginny_o.line_faults import why_no_meld
from tablewright.games.ginny_o.melds import kind_of
from tablewright.games.ginny_o.reasons import GinnyOReason
from tablewright.games.ginny_o.scoring import LineScore, LineScorer
from tablewright.games.refusal import Refusal


class Ruling:
    """What a legal play does."""

    def __init__(self, lines: list[LineScore], section: Section) -> None:
        self.lines = lines
        """The line that its tiles lie along, and then those that cross it."""
        self.section = section
        """The one that it touches or begins."""
        self.points = 0
        for line in lines:
            self.points += line.points


def judge(board: Board, play: Play, rescores: bool, turn_section: Section) -> Ruling:
    """Refuse a play that breaks a rule of the board. The rack is not looked at.

    It must touch `turn_section`, unless that is `NO_SECTION`.
    """
    placements = play.placements
    squares = _free_squares(board, placements)
    axis = _axis_of(placements)
    lines = []
    along = board.line_through(squares[0], squares[-1], axis)
    if len(along) > 1:
        lines.append(_score(board, along, axis, placements, rescores))
    crosswise = other_axis(axis)
    for place, square in enumerate(squares):
        if board.has_neighbour(square, crosswise):
            crossing = board.line_through(square, square, crosswise)
            lines.append(_score(board, crossing, crosswise, [placements[place]], rescores))
    if not lines:
        raise Refusal(
            GinnyOReason.NOT_A_MELD,
            f"The tile on {placements[0].square_name()} would lie alone. "
            "Every tile must be in a set or a run.",
        )
    section = _section_touched(board, squares)
    if turn_section != NO_SECTION and section != turn_section:
        raise Refusal(
            GinnyOReason.OTHER_SECTION,
            "All the plays of a turn must be in one section. "
            f"Touch the one at {board.name_of(turn_section)}, or send `done`.",
        )
    if section == NO_SECTION:
        _check_new_section(board, squares)
        section = board.next_section()
    return Ruling(lines, section)


def _free_squares(board: Board, placements: list[Placement]) -> list[Square]:
    layout = board.layout
    squares: list[Square] = []
    for placement in placements:
        if placement.row >= layout.height or placement.column >= layout.width:
            raise Refusal(
                GinnyOReason.OFF_THE_BOARD,
                f"The board has no square {placement.square_name()}: "
                f"it runs from a1 to {layout.name(layout.size - 1)}.",
            )
        square = board.square_of(placement)
        if board.cards[square]:
            raise Refusal(
                GinnyOReason.SQUARE_TAKEN, f"There is a tile on {layout.name(square)} already."
            )
        if squares and squares[-1] == square:
            raise Refusal(
                GinnyOReason.SQUARE_TAKEN, f"The play lays two tiles on {layout.name(square)}."
            )
        squares.append(square)
    return squares


def _axis_of(placements: list[Placement]) -> Axis:
    first = placements[0]
    if first.row == placements[-1].row:
        return ACROSS
    for placement in placements:
        if placement.column != first.column:
            raise _not_in_one_line(placements)
    return DOWN


def _not_in_one_line(placements: list[Placement]) -> Refusal:
    apart = [
        f"{one.square_name()} and {other.square_name()}"
        for one in placements
        for other in placements
        if one.row != other.row and one.column != other.column
    ]
    return Refusal(
        GinnyOReason.NOT_IN_ONE_LINE,
        f"The tiles of a play must lie in one row or one column, but {apart[0]} share neither.",
    )


def _score(
    board: Board, squares: list[Square], axis: Axis, new: list[Placement], rescores: bool
) -> LineScore:
    placements = []
    laid = 0
    for square in squares:
        if board.cards[square]:
            placements.append(board.placement_at(square))
        elif board.square_of(new[laid]) == square:
            placements.append(new[laid])
            laid += 1
        else:
            raise Refusal(
                GinnyOReason.GAP_IN_PLAY, f"The play leaves a gap at {board.layout.name(square)}."
            )
    kind = kind_of([placement.card for placement in placements])
    if kind is None:
        raise Refusal(GinnyOReason.NOT_A_MELD, why_no_meld(placements))
    return LineScorer(board, squares, axis, rescores).explain(kind, placements, new)


def _section_touched(board: Board, squares: list[Square]) -> Section:
    touched = NO_SECTION
    for square in squares:
        for neighbours in board.layout.directions:
            section = board.sections[neighbours[square]]
            if section and touched and section != touched:
                raise Refusal(
                    GinnyOReason.JOINS_SECTIONS,
                    f"The play would join the section at {board.name_of(touched)} to the one at "
                    f"{board.name_of(section)}. It may touch only one.",
                )
            touched = touched or section
    return touched


def _check_new_section(board: Board, squares: list[Square]) -> None:
    layout = board.layout
    if not board.covered and layout.centre not in squares:
        raise Refusal(
            GinnyOReason.MUST_COVER_CENTRE,
            f"The first play must cover the centre, {layout.name(layout.centre)}.",
        )
    if not any(layout.is_red[square] for square in squares):
        raise Refusal(
            GinnyOReason.NOT_CONNECTED,
            f"The play from {layout.name(squares[0])} to {layout.name(squares[-1])} touches no "
            "tile on the board, so it must cover a red square to start a new section.",
        )
