"""The options by which every command finds the data folder and the log."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from tablewright.command_line.path_types import FILE, FOLDER, LOCATION, expand_home
from tablewright.command_line.secret_files import read_secret

Command = TypeVar("Command", bound=Callable[..., Any])


def setting(*declarations: str, **attributes: Any) -> Callable[[Command], Command]:
    """An option that is also a variable: `--max-calls` is TABLEWRIGHT_MAX_CALLS."""
    variable = "TABLEWRIGHT_" + declarations[0].removeprefix("--").replace("-", "_").upper()
    attributes.setdefault("show_default", not attributes.get("is_flag"))
    return click.option(*declarations, envvar=variable, show_envvar=True, **attributes)


def default_data_folder() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "tablewright"


data_option: Callable[[Any], Any] = setting(
    "--data",
    type=FOLDER,
    default=default_data_folder,
    show_default="~/.local/share/tablewright",
    metavar="DIR",
    help="The folder of the log and the keys.",
)


def log_options(command: Command) -> Command:
    """Add `data`, `log` and `log_url_file`. Pass all three to `log_location`."""
    for option in [
        setting(
            "--log-url-file", type=FILE, help="A file that holds --log, for a URL with a password."
        ),
        setting(
            "--log",
            type=LOCATION,
            metavar="PATH|URL",
            help="A SQLite file or a postgresql:// URL. [default: DIR/log.sqlite]",
        ),
        data_option,
    ]:
        command = option(command)
    return command


def log_location(data: Path, log: str | None, log_url_file: Path | None) -> str:
    if log_url_file is None:
        return log or str(data / "log.sqlite")
    if log:
        raise click.UsageError("Give --log or --log-url-file, not both.")
    return expand_home(read_secret(log_url_file))
