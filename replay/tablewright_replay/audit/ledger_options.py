"""The options by which `audit` is given a ledger, kept heads and an event."""

from typing import Final

import click

from tablewright.facade.audit import is_event
from tablewright.facade.commands import LOCATION, Command, setting
from tablewright.facade.rules import quote


def _read_event(_context: click.Context, _option: click.Parameter, text: str | None) -> str | None:
    if text is not None and not is_event(text):
        raise click.BadParameter(
            f"No event can be named {quote(text)}. A name has up to 64 ASCII letters, digits and "
            "`-_.`, with single spaces between words, and may follow OWNER/."
        )
    return text


_OPTIONS: Final = [
    click.option(
        "--ledger",
        type=LOCATION,
        metavar="URL|LOG",
        help="A server's HTTP address, or its log. Its ledger must hold the games, and extend the "
        "heads that the records and receipts carry.",
    ),
    click.option(
        "--ledger-head",
        "ledger_heads",
        type=LOCATION,
        multiple=True,
        metavar="FILE",
        help="A head that the ledger must extend, or a record or receipts with one. May be repeated.",
    ),
    click.option(
        "--event",
        metavar="NAME",
        callback=_read_event,
        help="The event whose games are wanted. A ledger shows whether any is missing.",
    ),
    setting("--api-key", metavar="KEY", help="For a --ledger URL that asks for one."),
    setting(
        "--api-key-file",
        type=LOCATION,
        metavar="FILE",
        help="A file of API keys. The first is sent.",
    ),
    setting(
        "--tls-ca",
        type=LOCATION,
        metavar="FILE",
        help="The authority of that server's certificate, in PEM.",
    ),
    setting(
        "--tls-client-cert",
        type=LOCATION,
        metavar="FILE",
        help="Your certificate, if the server asks for one.",
    ),
    setting("--tls-client-key", type=LOCATION, metavar="FILE", help="Its private key."),
]


def ledger_options(command: Command) -> Command:
    """Add `ledger`, `ledger_heads`, `event`, and an argument for each field of `Credentials`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
