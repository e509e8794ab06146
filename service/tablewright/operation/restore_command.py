"""`tablewright restore`."""

from pathlib import Path

import click

from tablewright.command_line.log_options import log_location, log_options
from tablewright.command_line.path_types import LOCATION
from tablewright.command_line.server_keys import given_keys, keys_options
from tablewright.log.location import NO_LOG, is_postgres, open_log
from tablewright.operation.abort_entry import LOST_KEYS_WARNING, trusted_keys
from tablewright.operation.copying import Original, open_log_to_fill
from tablewright.operation.ending import add_queued_leaves
from tablewright.operation.errors import one_line_errors
from tablewright.operation.restoring import RestoredCopy
from tablewright.wording import counted


@click.command(
    epilog="\b\nExample:\n  tablewright restore monday.sqlite --data ./club --keys-file keys.json"
)
@click.argument("backup", type=LOCATION)
@click.option(
    "--lost-keys",
    is_flag=True,
    help="Trust the backup's own public keys, for running games whose keys the key file lacks.",
)
@click.option(
    "--skip-damaged",
    is_flag=True,
    help="Leave out a running game that is too damaged to end. Its leaf stays, to show the loss.",
)
@log_options
@keys_options
@one_line_errors()
def restore(
    backup: str,
    lost_keys: bool,
    skip_damaged: bool,
    data: Path,
    log: str | None,
    log_url_file: Path | None,
    keys_file: Path | None,
    keys: str | None,
) -> None:
    """Make a new or empty log from a backup, all or nothing. Stop the old log's servers first.

    Every running game is ended with a signed abort, since its players may have seen later draws.
    The ledger keeps its leaves, under a new origin. A damaged backup is restored too, with a line
    for each fault and the exit code 1.
    """
    keyring = given_keys(data, keys_file, keys)
    location = log_location(data, log, log_url_file)
    if location == NO_LOG:
        raise click.UsageError("Give --log a file or a URL to restore into.")
    with open_log(backup, writable=False) as source:
        if lost_keys:
            click.echo(LOST_KEYS_WARNING, err=True)
        trusted = trusted_keys(keyring, source, lost_keys)
        if not is_postgres(location):
            Path(location).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        original = Original(source, keyring)
        with open_log_to_fill(location) as target:
            with target.maintenance.fill(source.identity) as filling:
                copy = RestoredCopy(filling, original, keyring.active, trusted, skip_damaged)
                tally = original.copy(copy)
                copy.finish()
            add_queued_leaves(target, keyring.active)
    click.echo(
        f"Restored {counted(tally.games, 'game')} to {target.location}, "
        f"and ended {counted(tally.running, 'running game')}."
    )
    original.fail_if_damaged("The restore is made")
