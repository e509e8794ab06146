"""`tablewright games`."""

import sys
from pathlib import Path
from typing import Any

import click

from tablewright_replay.commands import options
from tablewright_replay.listing.filters import Filters, filter_options
from tablewright_replay.listing.table import GamesTable
from tablewright_replay.output.json_report import JsonReport
from tablewright_replay.output.terminal import open_console
from tablewright_replay.sources.walk import Walk


@click.command(
    cls=options.ReadingCommand,
    epilog="\b\nExample:\n  tablewright games --game pepper --player Ann --since 2027-01-01",
)
@filter_options
@options.json_option
@options.source_options
def games(
    sources: tuple[str, ...],
    data: Path,
    log: str | None,
    log_url_file: Path | None,
    as_json: bool,
    **filters: Any,
) -> None:
    """List games, oldest first.

    It takes the same sources as `audit`, but only repeats what a record or a log says.
    """
    console = open_console()
    table, document = GamesTable(console), JsonReport()
    with Walk(None if as_json else console) as walk, walk.carrying_on():
        places = options.locations(sources, data, log, log_url_file)
        for _, summary in Filters(**filters).choose(walk, places):
            if as_json:
                document.add(summary.as_json())
            else:
                table.add(summary)
    if as_json:
        document.close(walk.errors)
    elif table.is_empty() and not walk.errors:
        walk.tell("No games.")
    table.close()
    sys.exit(2 if walk.errors else 0)
