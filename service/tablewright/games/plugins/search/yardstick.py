"""Judging a position of a game that nobody has explained."""

from typing import Final

from tablewright import plugin

WIN: Final = 10_000


def worth(table: plugin.Table, side: int) -> int:
    if table.ending() is None:
        return WIN // len(table.scores)
    winners = set(table.winners(None))
    return WIN // len(winners) if side in winners else 0
