"""A table's figures as people read them, in a terminal and on the page alike."""

from collections.abc import Sequence
from fractions import Fraction

from tablewright_replay.league.standings.rows import Row
from tablewright_replay.renderers.lookup import duplicate_of


def headings(ruleset: str, rows: Sequence[Row]) -> list[str]:
    """For what follows the place and the name."""
    above = f"{'Points' if duplicate_of(ruleset) else 'Wins'} above the field"
    compared = ["Score", "Matchpoints", above] if _any_compared(rows) else []
    return [*compared, "Games", "Wins", "Points", "Own moves"]


def figures(rows: Sequence[Row]) -> list[list[str]]:
    blank = ["", "", ""] if _any_compared(rows) else []
    return [
        [*(_compared(row) or blank), str(row.games), str(row.wins), str(row.points), _own(row)]
        for row in rows
    ]


def halves(matchpoints: Fraction) -> str:
    """
    >>> halves(Fraction(3, 2)), halves(Fraction(10))
    ('1.5', '10')
    """
    return f"{float(matchpoints):.1f}".removesuffix(".0")


def signed(above_field: Fraction) -> str:
    return f"{float(above_field):+.2f}" if above_field else "0.00"


def _any_compared(rows: Sequence[Row]) -> bool:
    return any(row.total.available for row in rows)


def _compared(row: Row) -> list[str]:
    total, share = row.total, row.total.share()
    if share is None:
        return []
    matchpoints = f"{halves(total.matchpoints)} of {total.available}"
    return [f"{float(share):.1%}", matchpoints, signed(total.above_field)]


def _own(row: Row) -> str:
    """Rounded down, so that 100% means every one."""
    return f"{100 * row.own_moves // row.moves}%" if row.moves else ""
