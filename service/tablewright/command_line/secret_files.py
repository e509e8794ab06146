"""Reading a file of secrets: API keys, a token, or a URL with a password.

It has a secret on each line. Blank lines, lines that start with `#`, and the space around a secret
are left out. No message shows any of its content.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Final

from tablewright.command_line.text_files import NotText, decode

_MOST_BYTES: Final = 2**20
_QUOTES: Final = tuple("\"'`‘’“”„«»")


class SecretFileError(Exception):
    """The message is one line for the user."""


@dataclass(frozen=True)
class Secret:
    text: str = field(repr=False)
    place: str
    """Such as "api-keys, line 3"."""

    def checked(self) -> str:
        if self.text.startswith(_QUOTES) and self.text.endswith(_QUOTES):
            raise SecretFileError(
                f"{self.place} is in quotes. Remove them, here and wherever else this secret is kept."
            )
        return self.text


def read_secrets(path: Path) -> list[Secret]:
    """All of them, and at least one."""
    return _without_comments(_lines(path), path)


def read_secret(path: Path) -> str:
    first, *others = _values(path)
    secret = first.checked()
    if others:
        raise SecretFileError(
            f"{others[0].place} is a second value, and one is expected. Start a comment with #."
        )
    return secret


def read_first_api_key(path: Path) -> str:
    """Without the name that may follow it."""
    first = _values(path)[0]
    return Secret(first.text.split()[0], first.place).checked()


def _values(path: Path) -> list[Secret]:
    lines = _lines(path)
    # A key or a file's name may start with `#`, so one word alone in its file is no comment.
    is_one_word = len(lines) == len(lines[0].text.split()) == 1
    return lines if is_one_word else _without_comments(lines, path)


def _lines(path: Path) -> list[Secret]:
    try:
        with path.open("rb") as file:
            text = decode(file.read(_MOST_BYTES))
    except OSError as error:
        raise SecretFileError(f"Cannot read {path}: {error.strerror}.") from None
    except NotText as error:
        raise SecretFileError(f"Cannot read {path}: {error}.") from None
    lines = [
        Secret(line.strip(), f"{path}, line {number}")
        for number, line in enumerate(text.splitlines(), 1)
        if line.strip()
    ]
    if not lines:
        raise SecretFileError(f"{path} is empty.")
    return lines


def _without_comments(lines: list[Secret], path: Path) -> list[Secret]:
    secrets = [line for line in lines if not line.text.startswith("#")]
    if not secrets:
        raise SecretFileError(f"{path} holds only comments.")
    return secrets
