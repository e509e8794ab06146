"""`tablewright backup`."""

import os
import signal
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from tablewright.command_line.log_options import log_location, log_options
from tablewright.command_line.path_types import LOCATION
from tablewright.log.location import is_postgres, open_log
from tablewright.log.sqlite.store import SqliteStore
from tablewright.operation.copying import Copy, Original, Tally
from tablewright.operation.errors import one_line_errors
from tablewright.protected_files import check_replaceable
from tablewright.wording import counted


@click.command(epilog="\b\nExample:\n  tablewright backup monday.sqlite")
@click.argument("file", type=LOCATION)
@log_options
@one_line_errors()
def backup(file: str, data: Path, log: str | None, log_url_file: Path | None) -> None:
    """Copy the log to a new SQLite file. Servers may go on running.

    The copy holds the secrets of running games. It does not hold the keys: back those up apart.
    A damaged log is copied too, with a line for each fault and the exit code 1.
    """
    if is_postgres(file):
        raise click.UsageError("FILE is the backup to write. Give the log's URL with --log.")
    path = Path(file)
    if os.path.lexists(path):
        raise click.ClickException(f"{path} already exists, and a backup never overwrites.")
    check_replaceable(path)  # It may be the name of a log's journal.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that no draft is left.
    click.get_current_context().call_on_close(lambda: signal.signal(signal.SIGTERM, before))
    with open_log(log_location(data, log, log_url_file), writable=False) as source:
        original = Original(source)
        try:
            tally = _write_backup(original, path)
        except OSError as error:
            raise click.ClickException(f"Cannot write {path}: {error.strerror}.") from None
    click.echo(f"Backed up {counted(tally.games, 'game')} ({tally.running} running) to {path}.")
    click.echo("The keys are not in it: back up the key file apart.")
    original.fail_if_damaged("The backup is made")


def _write_backup(original: Original, path: Path) -> Tally:
    """The file appears only once it is whole."""
    with TemporaryDirectory(dir=path.parent, prefix=".tablewright-backup-") as folder:
        draft = Path(folder) / "draft.sqlite"
        with SqliteStore(draft, writable=True) as copy:
            copy.mark_as_backup()
            with copy.maintenance.fill(original.store.identity) as filling:
                tally = original.copy(Copy(filling))
        # Not a hard link, which the file system of many a backup disk lacks.
        path.touch(0o600, exist_ok=False)
        draft.replace(path)
    if os.name == "posix":
        descriptor = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    return tally
