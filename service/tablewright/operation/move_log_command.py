"""`tablewright move-log`.

A running game must never be open to writing in two logs. So the old log is marked as moved before the
copy is committed. Stopped between the two, the move leaves neither with games to serve, until it is
repeated.
"""

from pathlib import Path

import click

from tablewright.command_line.log_options import log_location, log_options
from tablewright.command_line.path_types import FILE
from tablewright.command_line.secret_files import read_secret
from tablewright.log.location import is_postgres
from tablewright.log.sqlite.moving import Destination, MovingSqliteStore
from tablewright.log.store import Store
from tablewright.operation.copying import Copy, Original, Tally, open_log_to_fill
from tablewright.operation.errors import one_line_errors
from tablewright.wording import counted


@click.command(
    "move-log",
    epilog="\b\nExample:\n  tablewright move-log --data ./club --to postgresql://referee@db/games",
)
@click.option("--to", metavar="URL", help="The postgresql:// URL of a database with no games.")
@click.option("--to-url-file", type=FILE, help="A file that holds --to, for a URL with a password.")
@log_options
@one_line_errors()
def move_log(
    to: str | None, to_url_file: Path | None, data: Path, log: str | None, log_url_file: Path | None
) -> None:
    """Move a SQLite log to PostgreSQL, with its running games. Stop its server first.

    States and tokens go on working under the same keys. The old file can be read afterwards, but
    never served. If the move is interrupted, repeat it. A damaged log is moved too, with a line for
    each fault and the exit code 1.
    """
    if (to is None) == (to_url_file is None):
        raise click.UsageError("Give either --to or --to-url-file.")
    url = read_secret(to_url_file) if to_url_file else to or ""
    location = log_location(data, log, log_url_file)
    if is_postgres(location) or not is_postgres(url):
        raise click.UsageError(
            "Give the SQLite file with --log, and a postgresql:// URL with --to."
        )
    with MovingSqliteStore(Path(location)) as source, open_log_to_fill(url) as target:
        original = Original(source)
        tally = move(source, target, original)
    if tally is None:
        click.echo(f"The log has already been moved to {target.location}.")
    else:
        games = counted(tally.games, "game")
        click.echo(f"Moved {games} ({tally.running} running) to {target.location}.")
    click.echo("Serve it with that URL as --log, and the same keys as --keys-file.")
    original.fail_if_damaged("The move is made")


def move(source: MovingSqliteStore, target: Store, original: Original) -> Tally | None:
    """None if it has been done before."""
    destination = Destination(target.location, target.identity.log_id)
    earlier = source.destination()
    if earlier is not None and target.identity == source.identity:
        target.check()  # The standby may not have it yet.
        return None
    if earlier is not None and earlier.empty_log_id != destination.empty_log_id:
        raise click.ClickException(
            f"The log {source.location} has been moved to another database, at {earlier.location}. "
            "If that is lost, use `restore` with this file as the backup."
        )
    with target.maintenance.fill(source.identity) as filling:
        tally = original.copy(Copy(filling))
        source.mark_as_moved(destination)
    return tally
