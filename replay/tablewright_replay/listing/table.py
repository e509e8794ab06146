"""The list of games: a table in a terminal, and tab-separated lines in a pipe."""

from typing import Final

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from tablewright.facade.commands import counted, safe
from tablewright_replay.listing.summary import Summary
from tablewright_replay.output.spreadsheet import inert

_HEADINGS: Final = [
    "#",
    "Id",
    "Game",
    "Created (UTC)",
    "Status",
    "Score",
    "Players",
    "Labels",
    "Event",
]
_SCORE: Final = _HEADINGS.index("Score")
_STATUS_STYLES: Final = {
    "running": "green",
    "aborted": "yellow",
    "damaged": "bold red",
    "cannot judge": "bold yellow",
}
_ROWS_IN_TABLE: Final = 200
"""A table is measured whole, so a long list is several."""
_SHORT_ID: Final = 8


class GamesTable:
    def __init__(self, console: Console) -> None:
        self._console = console
        self._rows: list[list[str]] = []
        self._games = 0

    def add(self, game: Summary) -> None:
        self._games += 1
        if self._console.is_terminal:
            self._rows.append([safe(cell) for cell in _cells(game)])
            if len(self._rows) == _ROWS_IN_TABLE:
                self._print_table()
            return
        if self._games == 1:
            print(*_HEADINGS, sep="\t")
        cells = _cells(game)
        # A score may start with a minus, and is no user's text.
        print(*(cell if at == _SCORE else inert(cell) for at, cell in enumerate(cells)), sep="\t")

    def close(self) -> None:
        if self._rows:
            self._print_table()
        if self._games and self._console.is_terminal:
            self._console.print(counted(self._games, "game"), style="dim")

    def is_empty(self) -> bool:
        return not self._games

    def _print_table(self) -> None:
        shown = [place for place in range(len(_HEADINGS)) if any(row[place] for row in self._rows)]
        columns = [Column(_HEADINGS[place], overflow="fold", no_wrap=place < 3) for place in shown]
        table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
        for number, game_id, ruleset, created, status, *rest in self._rows:
            cells = [
                Text(number, "dim"),
                Text(game_id[:_SHORT_ID], "bold"),
                *map(Text, [ruleset, created]),
                Text(status, _STATUS_STYLES.get(status, "")),
                *map(Text, rest),
            ]
            table.add_row(*(cells[place] for place in shown))
        self._console.print(table)
        self._rows = []


def _cells(game: Summary) -> list[str]:
    return [
        str(game.number or ""),
        game.game_id or "",
        game.ruleset or "",
        "" if game.created is None else f"{game.created:%Y-%m-%d %H:%M}",
        ((game.is_known and game.cut_short()) or game.status).replace("_", " "),
        " ".join(map(str, game.scores)),
        ", ".join(game.players),
        ", ".join(f"{key}={value}" for key, value in game.labels.items()),
        game.event,
    ]
