"""`tablewright abort`."""

from itertools import islice
from pathlib import Path
from typing import Final

import click

from tablewright.audit.log_source import GameArchived
from tablewright.audit.rounds import awaited, waiting_sentence
from tablewright.checks.filing import ids_starting
from tablewright.command_line.log_options import log_location, log_options
from tablewright.command_line.server_keys import given_keys, keys_options
from tablewright.log.errors import LogUnreadable
from tablewright.log.location import open_log
from tablewright.log.store import Store
from tablewright.operation.abort_entry import LOST_KEYS_WARNING, trusted_keys
from tablewright.operation.ending import GameEnder, add_queued_leaves
from tablewright.operation.errors import one_line_errors
from tablewright.referee.keys.keyring import Keyring, KeysError
from tablewright.referee.keys.needed import needed_keys
from tablewright.wording import counted

MAX_NOTE: Final = 256
"""As for a host's note."""


def _check_note(context: click.Context, option: click.Parameter, note: str) -> str:
    if len(note) > MAX_NOTE or not note.isprintable():
        raise click.BadParameter(f"Give one line of up to {MAX_NOTE} printable characters.")
    return note


@click.command(
    epilog="\b\nExamples:\n  tablewright abort 4be1 --note 'The table was abandoned.'\n"
    "  tablewright abort --lost-keys"
)
@click.argument("game_id", required=False)
@click.option(
    "--note", default="", callback=_check_note, help="Why. Players can read it in the record."
)
@click.option(
    "--lost-keys",
    is_flag=True,
    help="Trust the log's own public keys. With no GAME_ID, end every running game "
    "that needs a key which the key file lacks.",
)
@click.option(
    "--as-damaged",
    is_flag=True,
    help="Close the game without vouching for it, as when a key that you do not know has signed it.",
)
@log_options
@keys_options
@one_line_errors()
def abort(
    game_id: str | None,
    note: str,
    lost_keys: bool,
    as_damaged: bool,
    data: Path,
    log: str | None,
    log_url_file: Path | None,
    keys_file: Path | None,
    keys: str | None,
) -> None:
    """End a running game with no winner, without its token. Servers may go on running.

    A unique prefix of GAME_ID is enough. The entry is signed with the active key. A damaged game is
    mended if its entries are sound, and otherwise closed, without vouching for them.
    """
    if game_id == "" or (game_id is None and (as_damaged or not lost_keys)):
        raise click.UsageError("Give the id of a game.")
    keyring = given_keys(data, keys_file, keys)
    location = log_location(data, log, log_url_file)
    open_log(location, writable=False).close()  # Or a mistyped location would get a new log.
    with open_log(location, writable=True) as store:
        if lost_keys:
            click.echo(LOST_KEYS_WARNING, err=True)
        if game_id is None:
            note = note or "The game's keys were lost."
        ender = GameEnder(store, keyring.active, trusted_keys(keyring, store, lost_keys), note)
        if game_id is None:
            _end_stranded(store, keyring, ender)
            return
        game_id = _find(store, game_id)
        done = ender.end(game_id, as_damaged=as_damaged)
        waits_for = awaited(store, store.catalogue.rows_of(game_id, 1))
        wait = f" {waiting_sentence(waits_for)}" if waits_for else ""
        if done is None:
            raise click.ClickException(f"The game {game_id} is already over.{wait}")
        click.echo(done + wait)
        add_queued_leaves(store, keyring.active)


def _find(store: Store, prefix: str) -> str:
    found = list(islice(ids_starting(store, prefix.lower()), 2))
    if not found:
        if archived := store.ledger.first_archived(prefix.lower()):
            raise GameArchived(archived, store.location)
        raise click.ClickException(f"No game's id in {store.location} starts with {prefix[:40]!r}.")
    if len(found) > 1:
        raise click.ClickException(
            f"More than one game's id starts with {prefix!r}: {found[0]} and {found[1]}, for a start."
        )
    return found[0]


def _end_stranded(store: Store, keyring: Keyring, ender: GameEnder) -> None:
    """A game that cannot be ended does not hold up the others."""
    ended = left = 0
    for game_id, key_ids in needed_keys(store):
        try:
            if key_ids - keyring.by_id.keys() and (done := ender.end(game_id)):
                ended += 1
                click.echo(done)
        except (LogUnreadable, KeysError) as error:
            left += 1
            click.echo(error, err=True)
    click.echo(f"Ended {counted(ended, 'running game')}.")
    add_queued_leaves(store, keyring.active)
    if left:
        raise click.ClickException(f"{counted(left, 'game')} could not be ended.")
