"""The server's secret keys, as `serve`, the operator's commands and `audit` find and read them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from tablewright.command_line.log_options import Command, setting
from tablewright.command_line.path_types import FILE_TO_BE
from tablewright.command_line.text_files import NotText, decode
from tablewright.referee.keys.keyring import Keyring, KeysError, parse_keys

keys_file_option: Callable[[Any], Any] = setting(
    "--keys-file", type=FILE_TO_BE, help="The server's secret keys. [default: DIR/keys.json]"
)


def keys_options(command: Command) -> Command:
    """Add `keys_file` and `keys`. Pass both to `given_keys`."""
    text = setting("--keys", metavar="JSON", help="The content of a key file, in its place.")
    decorated: Command = keys_file_option(text(command))
    return decorated


def keys_path(data: Path, keys_file: Path | None) -> Path:
    return keys_file or data / "keys.json"


def given_keys(data: Path, keys_file: Path | None, keys: str | None) -> Keyring:
    if keys and keys_file:
        raise click.UsageError("Give --keys or --keys-file, not both.")
    return read_keys(keys_path(data, keys_file), keys)


def read_keys(path: Path, text: str | None = None, text_name: str = "--keys") -> Keyring:
    """Text, if there is any, stands for the file."""
    if text:
        return parse_keys(text, text_name)
    try:
        with path.open("rb") as file:
            return parse_keys(decode(file.read(2**20)), str(path))
    except OSError as error:
        raise KeysError(f"Cannot read the keys at {path}: {error.strerror}.") from None
    except NotText as error:
        raise KeysError(f"Cannot read the keys at {path}: {error}.") from None
