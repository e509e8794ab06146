"""`tablewright restore`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Final

import click

from tablewright.checks.breaks import has_ended
from tablewright.command_line.log_options import log_location, log_options
from tablewright.command_line.path_types import LOCATION
from tablewright.command_line.server_keys import given_keys, keys_options
from tablewright.log.errors import LogUnreadable
from tablewright.log.location import NO_LOG, is_postgres, open_log
from tablewright.log.maintenance import Filling
from tablewright.log.values import StoredGame
from tablewright.operation.abort_entry import LOST_KEYS_WARNING, Aborter, DamagedGame, trusted_keys
from tablewright.operation.copying import Original, Tally, open_log_to_fill
from tablewright.operation.errors import one_line_errors
from tablewright.record.chain import Link
from tablewright.referee.keys.keyring import Key, Keyring
from tablewright.wording import counted

_NOTE: Final = "The log was restored from a backup."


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
    help="Leave out a running game that is too damaged to end, and do not stop at it.",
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
    A damaged backup is restored too, with a line for each fault and the exit code 1.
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
        with (
            open_log_to_fill(location) as target,
            target.maintenance.fill(source.identity) as filling,
        ):
            original = Original(source, keyring)
            tally = _restore(original, filling, keyring, trusted, skip_damaged)
    click.echo(
        f"Restored {counted(tally.games, 'game')} to {target.location}, "
        f"and ended {counted(tally.running, 'running game')}."
    )
    original.fail_if_damaged("The restore is made")


def _restore(
    original: Original,
    filling: Filling,
    keyring: Keyring,
    trusted: Mapping[str, bytes],
    skip_damaged: bool,
) -> Tally:
    tally, key = Tally(), keyring.active
    for game, links, derived in original.games():
        try:
            is_over = not game.is_running and has_ended(links)
            ending = [] if is_over else [_abort(game, links, key, trusted)]
        except LogUnreadable as error:
            if not skip_damaged:
                raise LogUnreadable(f"{error} --skip-damaged leaves it out.") from None
            if isinstance(error, DamagedGame):
                click.echo(f"Left out the damaged game {game.game_id}.", err=True)
            else:
                click.echo(f"{error} It is left out.", err=True)
            continue
        filling.add_game(game._replace(seed=None), links + ending, derived._replace(due=None))
        tally.add(game)
    original.copy_public_keys(filling)
    filling.add_public_key(key.key_id, key.public_key)
    return tally


def _abort(game: StoredGame, links: list[Link], key: Key, trusted: Mapping[str, bytes]) -> Link:
    aborter = Aborter(game.game_id, game.seed or b"", key, trusted)
    aborter.follow(links)
    append = aborter.sign(_NOTE)
    if append is None:
        raise DamagedGame(game.game_id)
    if aborter.caveat:
        click.echo(f"The game {game.game_id} is aborted. {aborter.caveat}", err=True)
    return append.link
