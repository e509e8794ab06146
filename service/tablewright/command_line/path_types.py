"""The click types of every option, argument and variable that names a file or a folder.

Each expands `~`, which a shell leaves as it is in `--data=~/club`, as does a file of variables.
"""

import os
import re
from pathlib import Path
from typing import Any, Final

import click

_SECRET_ITSELF: Final = re.compile(r'://|^tw1\.|"secret"')


def expand_home(name: str) -> str:
    """A path that exists as it is written is kept: it may be a server's data, under a folder `~`."""
    # Path would drop a final slash, and spoil a URL.
    expanded = os.path.expanduser(name)  # noqa: PTH111
    if expanded != name and os.path.lexists(name):
        click.echo(
            f"Warning: using ./{name}, which exists, and not {expanded}. "
            f"Move it there, or write ./{name}.",
            err=True,
        )
        return name
    return expanded


class _Path(click.Path):
    def __init__(self, **checks: Any) -> None:
        super().__init__(path_type=Path, **checks)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        name = expand_home(os.fspath(value))
        if self.exists and _SECRET_ITSELF.search(name) and not os.path.lexists(name):
            # click's own refusal would quote it.
            self.fail("Expected the name of a file, not what it holds.", param, ctx)
        return super().convert(name, param, ctx)


FILE: Final = _Path(exists=True, dir_okay=False)
"""A file to read."""
FILE_TO_BE: Final = _Path(dir_okay=False)
"""A file that may not exist yet."""
FOLDER: Final = _Path(file_okay=False)
LOCATION: Final = click.types.FuncParamType(expand_home)
"""Unchecked text, which may be a path or something else, such as `-` or a URL."""


def given_files() -> list[Path]:
    """What the running command has been given as a `FILE`."""
    context = click.get_current_context()
    names = [each.name for each in context.command.params if each.type is FILE]
    return [path for name, path in context.params.items() if name in names and path is not None]
