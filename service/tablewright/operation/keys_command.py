"""`tablewright keys`."""

import json
from pathlib import Path

import click

from tablewright.audit.trust import format_public_keys
from tablewright.command_line.log_options import data_option, log_location, log_options
from tablewright.command_line.server_keys import (
    given_keys,
    keys_file_option,
    keys_options,
    keys_path,
)
from tablewright.log.location import open_log
from tablewright.operation.errors import one_line_errors
from tablewright.operation.key_file import changing_keys, create_keys, find_key
from tablewright.referee.keys.keyring import KeysError, Status, new_key
from tablewright.referee.keys.needed import needed_keys
from tablewright.wording import counted, hint


@click.group(
    epilog="\b\nExample, a rotation:\n  tablewright keys add\n  tablewright keys activate NEW_ID\n"
    "  tablewright keys remove OLD_ID"
)
def keys() -> None:
    """Make and rotate the keys that sign entries, seal states and make tokens.

    A running server takes up a change to its key file within a second or two.
    """


@keys.command(epilog="\b\nExample:\n  tablewright keys init --keys-file keys.json")
@data_option
@keys_file_option
@one_line_errors()
def init(data: Path, keys_file: Path | None) -> None:
    """Make a key file with one active key. It never overwrites."""
    path = keys_path(data, keys_file)
    key = create_keys(path)
    click.echo(f"Made {path} with the active key {key.key_id}. Keep it secret, and back it up.")


@keys.command("list", epilog="\b\nExample:\n  tablewright keys list")
@data_option
@keys_options
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object for each key.")
@one_line_errors()
def list_(data: Path, keys_file: Path | None, keys: str | None, as_json: bool) -> None:
    """Print each key's id and status, oldest first."""
    for key in given_keys(data, keys_file, keys).by_id.values():
        fields = {"key_id": key.key_id, "status": key.status}
        click.echo(json.dumps(fields) if as_json else "  ".join(fields.values()))


@keys.command(epilog="\b\nExample:\n  tablewright keys activate $(tablewright keys add)")
@data_option
@keys_file_option
@one_line_errors()
def add(data: Path, keys_file: Path | None) -> None:
    """Add a key that is not in use yet, and print its id.

    With several replicas, wait until each has the new file before you activate it.
    """
    key = new_key(Status.ADDED)
    with changing_keys(keys_path(data, keys_file)) as keys:
        keys.append(key)
    click.echo(key.key_id)
    command = hint("keys", "activate", key.key_id)
    click.echo(f"Once every replica has this key, use `{command}`.", err=True)


@keys.command(epilog="\b\nExample:\n  tablewright keys activate 3fa8")
@click.argument("key_id")
@data_option
@keys_file_option
@one_line_errors()
def activate(key_id: str, data: Path, keys_file: Path | None) -> None:
    """Start to use a key, and retire the one that was active.

    A retired key still opens states and checks tokens. A unique prefix of KEY_ID is enough.
    """
    with changing_keys(keys_path(data, keys_file)) as keys:
        key = find_key(keys, key_id)
        [before] = [each for each in keys if each.status is Status.ACTIVE]
        before.status = Status.RETIRED
        key.status = Status.ACTIVE
    retired = "" if before is key else f", and {before.key_id} is retired"
    click.echo(f"The key {key.key_id} is active{retired}.")


@keys.command(epilog="\b\nExample:\n  tablewright keys remove 91c0")
@click.argument("key_id")
@log_options
@keys_file_option
@one_line_errors()
def remove(
    key_id: str, data: Path, log: str | None, log_url_file: Path | None, keys_file: Path | None
) -> None:
    """Destroy a key that is not active, and that no running game needs.

    The tokens that it made stop working, so the players of its finished games can no longer fetch
    them. The log keeps its public key, and those games still audit.
    """
    with changing_keys(keys_path(data, keys_file)) as keys:
        key = find_key(keys, key_id)
        if key.status is Status.ACTIVE:
            raise KeysError(f"The key {key.key_id} is active. Activate another first.")
        with open_log(log_location(data, log, log_url_file), writable=False) as store:
            if not any(each.key_id in store.public_keys() for each in keys):
                raise KeysError(f"The log {store.location} has never been served with these keys.")
            needing = (game_id for game_id, its in needed_keys(store) if key.key_id in its)
            if oldest := next(needing, None):
                games = counted(1 + sum(1 for _ in needing), "running game")
                raise KeysError(
                    f"The key {key.key_id} is needed by {games}, the oldest being {oldest}. "
                    "Wait for the end, or abort."
                )
        keys.remove(key)
    click.echo(f"Removed the key {key.key_id}.")


@keys.command(
    epilog="\b\nExample:\n  tablewright keys public > public-keys.json\n"
    "  tablewright audit --public-key public-keys.json"
)
@data_option
@keys_options
@one_line_errors()
def public(data: Path, keys_file: Path | None, keys: str | None) -> None:
    """Print the public keys, as the file that `audit --public-key` reads.

    They come from the key file, so a key that someone has slipped into the log is not among them.
    Nor is a removed one: keep the file from before each removal.
    """
    click.echo(format_public_keys(given_keys(data, keys_file, keys).public_keys()), nl=False)
