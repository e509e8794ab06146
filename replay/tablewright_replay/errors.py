"""The error that ends a command with one line and exit code 2."""

import click

from tablewright.facade.commands import safe


class BadInput(click.ClickException):
    """A file is missing, foreign, cut off or past a limit, or what was asked cannot be done."""

    exit_code = 2

    def __init__(self, message: str) -> None:
        super().__init__(safe(message))
