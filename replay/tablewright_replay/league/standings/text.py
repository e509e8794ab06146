"""The standings in a terminal or a pipe."""

import sys
from typing import Final

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from tablewright.facade.commands import safe
from tablewright.facade.rules import find_ruleset
from tablewright_replay.league.standings.columns import figures, headings
from tablewright_replay.league.standings.report import Report
from tablewright_replay.league.standings.rows import Row
from tablewright_replay.output.terminal import open_console

_WIDTH_IN_A_PIPE: Final = 1000
"""So that each player has one line."""


def print_standings(report: Report) -> None:
    console = open_console(width=None if sys.stdout.isatty() else _WIDTH_IN_A_PIPE)
    for ruleset, rows in report.tables.items():
        console.print(safe(find_ruleset(ruleset).title), style="bold")
        console.print(_table(ruleset, rows))
        console.print()
    print_notes(report, console)


def print_notes(report: Report, console: Console) -> None:
    for line in [report.summary(), *report.ledger_lines()]:
        console.print(line, soft_wrap=True)
    for heading, items in report.sections():
        console.print(f"\n{heading}", style="bold yellow")
        for game, sentence in items:
            subject = Text(game and f"{safe(game)}  ", "bold")
            console.print(Text.assemble("  ", subject, safe(sentence)), soft_wrap=True)


def _table(ruleset: str, rows: list[Row]) -> Table:
    columns = [Column("#", justify="right", no_wrap=True), Column("Player", overflow="fold")]
    for heading in headings(ruleset, rows):
        in_lines = heading.replace(" above the ", " above\nthe ").replace("Own ", "Own\n")
        columns.append(Column(in_lines, justify="right", no_wrap=True))
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.collapse_padding = True
    for row, cells in zip(rows, figures(rows), strict=True):
        table.add_row(str(row.place), Text(safe(row.player.label)), *cells)
    return table
