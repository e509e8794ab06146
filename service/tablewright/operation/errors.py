"""How the operator's commands tell of a fault: in one line."""

from collections.abc import Iterator
from contextlib import contextmanager

import click

from tablewright.command_line.secret_files import SecretFileError
from tablewright.games.refusal import Refusal
from tablewright.log.errors import LogError
from tablewright.referee.keys.keyring import KeysError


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
