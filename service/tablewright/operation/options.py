"""What the operator's commands share: opening the log, and telling of a fault in one line."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Final

import click

from tablewright.command_line.secret_files import SecretFileError
from tablewright.games.refusal import Refusal
from tablewright.log.errors import LogError
from tablewright.log.location import open_log
from tablewright.log.store import Store
from tablewright.referee.keys.keyring import KeysError
from tablewright.wording import command_name

LOST_KEYS_WARNING: Final = (
    "Trusting the log's own public keys: a game forged by someone who could write to the log "
    "would be ended and signed like any other."
)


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
        if not store.keeps_derived and store.catalogue.count():
            return open_log(location, writable=False)
    return open_log(location, writable=True)
