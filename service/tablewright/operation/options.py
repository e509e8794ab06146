"""What the operator's commands share: finding the keys, and telling of a fault in one line."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Final

import click

from tablewright.command_line.log_options import Command, setting
from tablewright.command_line.path_types import FILE_TO_BE
from tablewright.command_line.secret_files import SecretFileError
from tablewright.games.refusal import Refusal
from tablewright.log.location import open_log
from tablewright.log.store import LogError, Store
from tablewright.referee.keys.keyring import Keyring, KeysError, load_keys, parse_keys
from tablewright.wording import command_name

LOST_KEYS_WARNING: Final = (
    "Trusting the log's own public keys: a game forged by someone who could write to the log "
    "would be ended and signed like any other."
)

keys_file_option: Callable[[Any], Any] = setting(
    "--keys-file",
    type=FILE_TO_BE,
    help="The server's secret keys. [default: DIR/keys.json]",
)


def keys_options(command: Command) -> Command:
    """Add `keys_file` and `keys`. Pass both to `given_keys`."""
    text = setting("--keys", metavar="JSON", help="The content of a key file, in its place.")
    decorated: Command = keys_file_option(text(command))
    return decorated


def keys_path(data: Path, keys_file: Path | None) -> Path:
    return keys_file or data / "keys.json"


def given_keys(data: Path, keys_file: Path | None, keys: str | None) -> Keyring:
    if not keys:
        return load_keys(keys_path(data, keys_file))
    if keys_file:
        raise click.UsageError("Give --keys or --keys-file, not both.")
    return parse_keys(keys, "--keys")


def open_existing_log(location: str) -> Store:
    """For writing, but a mistyped location is refused, where a server would create a log."""
    open_log(location, writable=False).close()
    return open_log(location, writable=True)


def command_line(arguments: str) -> str:
    return f"`{command_name()} {arguments}`"


@contextmanager
def one_line_errors() -> Iterator[None]:
    """Also a decorator."""
    try:
        yield
    except (LogError, KeysError, Refusal, SecretFileError) as error:
        raise click.ClickException(str(error)) from None
    except BrokenPipeError:
        raise  # click ends quietly.
    except OSError as error:
        where = error.filename2 or error.filename or "a file"
        raise click.ClickException(f"Cannot write {where}: {error.strerror}.") from None


def open_log_to_fill(location: str) -> Store:
    """One that has games will refuse to be filled, and must not be migrated on the way to that."""
    with suppress(LogError), open_log(location, writable=False) as store:
        if not store.keeps_derived and store.count_games():
            return open_log(location, writable=False)
    return open_log(location, writable=True)
