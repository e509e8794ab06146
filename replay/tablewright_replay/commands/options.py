"""What the commands that read games share: their options, and how they fail."""

import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor
from functools import partial
from pathlib import Path
from typing import Any, Final

import click
from click.core import ParameterSource

from tablewright.facade.commands import (
    LOCATION,
    Command,
    LogError,
    SecretFileError,
    log_location,
    log_options,
    showing_tracebacks,
)
from tablewright.facade.rules import Refusal, quote
from tablewright_replay.errors import BadInput

# As a shell reports these signals. Click would exit with 1, which means a finding.
_INTERRUPTED: Final = 130
_PIPE_CLOSED: Final = 141


class ReadingCommand(click.Command):
    """Any failure is one line and exit 2. A closed pipe ends the command in silence.

    If a plug-in or a bot has failed, its traceback comes before that line.
    """

    def invoke(self, ctx: click.Context) -> Any:
        try:
            try:
                with showing_tracebacks(partial(click.echo, err=True)):
                    return super().invoke(ctx)
            finally:
                _flush()
        except KeyboardInterrupt:
            sys.exit(_INTERRUPTED)
        except BrokenPipeError:
            sys.exit(_PIPE_CLOSED)
        except click.UsageError:
            raise
        except (click.ClickException, LogError, Refusal, SecretFileError) as error:
            raise BadInput(str(error)) from None
        except BrokenExecutor:
            raise BadInput("One of the processes died, so there is no result.") from None
        except OSError as error:
            subject = f"{error.filename}: " if error.filename else ""
            raise BadInput(f"{subject}{error.strerror or error}.") from None


def _flush() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        # Python flushes once more as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def source_options(command: Command) -> Command:
    """Add `sources`, `data`, `log` and `log_url_file`. Pass all four to `locations`."""
    sources = click.argument("sources", nargs=-1, type=LOCATION, metavar="[SOURCE]...")
    return sources(log_options(command))


def locations(
    sources: Sequence[str],
    data: Path,
    log: str | None,
    log_url_file: Path | None,
    *,
    may_be_none: bool = False,
) -> list[str]:
    """The sources, and then the log, if `--log` names it or there is nothing else to read."""
    given_by = map(click.get_current_context().get_parameter_source, ["log", "log_url_file"])
    if (sources or may_be_none) and ParameterSource.COMMANDLINE not in given_by:
        return list(sources)
    try:
        return [*sources, log_location(data, log, log_url_file)]
    except (click.ClickException, SecretFileError) as error:
        raise BadInput(str(error)) from None


game_option: Callable[[Any], Any] = click.option(
    "--game",
    "wanted",
    metavar="ID",
    help="One game: its id, a unique start of its id, or its number in the file, from 1.",
)

json_option: Callable[[Any], Any] = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON document."
)

force_option: Callable[[Any], Any] = click.option(
    "--force", is_flag=True, help="Replace a file that differs, but never secret keys or a log."
)

include_running_option: Callable[[Any], Any] = click.option(
    "--include-running",
    is_flag=True,
    help="Show the hands of a game that is still running, though never its seed. Files get mode 0600.",
)

jobs_option: Callable[[Any], Any] = click.option(
    "--jobs",
    type=click.IntRange(1, 61),  # Windows can wait on no more.
    metavar="N",
    help="Work in this many processes. By default, one for each core.",
)

rule_option: Callable[[Any], Any] = click.option(
    "--rule", "rules", multiple=True, metavar="NAME=VALUE", help="A table rule. May be repeated."
)


def table_rules(given: tuple[str, ...]) -> dict[str, str]:
    """From the values of `rule_option`."""
    rules: dict[str, str] = {}
    for text in given:
        name, equals, value = text.partition("=")
        if not equals:
            raise BadInput(f"--rule takes NAME=VALUE, not {quote(text)}.")
        if name in rules:
            raise BadInput(f"The rule {quote(name)} is given twice.")
        rules[name] = value
    return rules


public_key_option: Callable[[Any], Any] = click.option(
    "--public-key",
    "public_keys",
    type=LOCATION,
    multiple=True,
    metavar="FILE|KEY",
    help="Trust only this signer: a file of public keys, or one key in base64. May be repeated.",
)

_receipt_option: Callable[[Any], Any] = click.option(
    "--receipt",
    "receipts",
    type=LOCATION,
    multiple=True,
    metavar="FILE",
    help="A player's receipt, which the game must agree with. May be repeated.",
)


def trust_options(command: Command) -> Command:
    """Add `public_keys` and `receipts`. Pass both to `read_trust`."""
    decorated: Command = public_key_option(_receipt_option(command))
    return decorated
