"""`tablewright archive`."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import click

from tablewright.command_line.dates import read_time
from tablewright.command_line.log_options import log_location, log_options
from tablewright.command_line.path_types import LOCATION
from tablewright.command_line.server_keys import given_keys, keys_options
from tablewright.log.location import is_postgres, open_log
from tablewright.log.sqlite.shrinking import shrink
from tablewright.operation.archive_file import Archive, check_is_apart
from tablewright.operation.archiving import Archiver
from tablewright.operation.errors import one_line_errors
from tablewright.referee.keys.keyring import KeysError
from tablewright.wording import counted


@click.command(epilog="\b\nExample:\n  tablewright archive --until 2026-12-31 --to 2026.sqlite")
@click.option(
    "--until",
    metavar="DATE",
    required=True,
    callback=read_time,
    help="Ended on or before this ISO date or time. UTC, unless it has an offset.",
)
@click.option(
    "--to",
    metavar="FILE",
    required=True,
    type=LOCATION,
    help="A new SQLite file, or an earlier archive of this log.",
)
@log_options
@keys_options
@one_line_errors()
def archive(
    until: datetime,
    to: str,
    data: Path,
    log: str | None,
    log_url_file: Path | None,
    keys_file: Path | None,
    keys: str | None,
) -> None:
    """Move finished games to another log, and free their space. Servers may go on running.

    A game is audited, and durable in FILE, before it is removed. If the command is interrupted,
    repeat it. A game that cannot be moved stays, with a line that says why and the exit code 1.
    A round is moved whole, once all of its games had ended by --until.
    """
    if is_postgres(to):
        raise click.UsageError("--to is the file to write. Give the log's URL with --log.")
    keyring = given_keys(data, keys_file, keys)
    location = log_location(data, log, log_url_file)
    check_is_apart(Path(to), location)
    with open_log(location, writable=False) as store:  # Or a mistyped location would get a new log.
        identity, known = store.identity, store.public_keys()
    if known and known.keys().isdisjoint(keyring.by_id):
        raise KeysError(f"No server of {store.location} has used these keys. Give its own.")
    until_ms = (until - datetime.fromtimestamp(0, UTC)) // timedelta(milliseconds=1)
    with (
        Archive(Path(to), identity, keyring.active) as target,
        open_log(location, writable=True) as store,
    ):
        archiver = Archiver(store, target, keyring.active)
        archiver.move_games(until_ms)
    click.echo(f"Archived {counted(archiver.moved, 'game')} to {to}.")
    if not is_postgres(location):
        shrink(Path(location))
    if archiver.left:
        raise click.ClickException(f"{counted(len(archiver.left), 'game')} could not be archived.")
