"""The options by which a command reaches a server, and its failures as one line each."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

from tablewright.facade.commands import FILE, read_first_api_key, setting
from tablewright_client import Client, TablewrightError, Tls, Unauthenticated, Unavailable
from tablewright_client._channel import DEFAULT_ADDRESS
from tablewright_replay.errors import BadInput

_OPTIONS = [
    setting("--server", metavar="HOST:PORT", help="The server's address."),
    setting("--api-key", metavar="KEY", help="The server's API key, if it asks for one."),
    setting("--api-key-file", type=FILE, help="A file of API keys. The first is sent."),
    setting("--tls", is_flag=True, help="Use TLS. Each of the next three implies it."),
    setting("--tls-ca", type=FILE, help="The authority of the server's certificate, in PEM."),
    # --tls-cert and --tls-key, with their variables, are the server's own.
    setting("--tls-client-cert", type=FILE, help="Your certificate, if the server asks for one."),
    setting("--tls-client-key", type=FILE, help="Its private key."),
    setting(
        "--retry-for",
        type=click.FloatRange(0, 3600),
        default=10.0,
        metavar="SECONDS",
        help="How long to keep trying while the server does not answer.",
    ),
]


@dataclass(frozen=True)
class Connection:
    """What the options said. `server` is None if none was named."""

    server: str | None
    api_key: str | None = field(repr=False)
    api_key_file: Path | None
    tls: bool
    tls_ca: Path | None
    tls_client_cert: Path | None
    tls_client_key: Path | None
    retry_for: float

    @contextmanager
    def client(self) -> Iterator[Client]:
        """A client of --server, or else of the address at which `serve` listens by default."""
        address = self.server or DEFAULT_ADDRESS
        if "://" in address and address.lower().startswith(("http", "grpc")):
            raise BadInput("--server takes HOST:PORT, not a URL. For https, add --tls.")
        try:
            client = Client(
                address, api_key=self._api_key(), tls=self._tls(), retry_for=self.retry_for
            )
        except (ValueError, OSError) as error:
            raise BadInput(str(error)) from None
        with client, one_line_errors(address):
            yield client

    def _api_key(self) -> str | None:
        if self.api_key_file is None:
            return self.api_key
        if self.api_key:
            raise BadInput("Give --api-key or --api-key-file, not both.")
        return read_first_api_key(self.api_key_file)

    def _tls(self) -> Tls | None:
        if not (self.tls or self.tls_ca or self.tls_client_cert or self.tls_client_key):
            return None
        return Tls(ca=self.tls_ca, cert=self.tls_client_cert, key=self.tls_client_key)


def server_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options. The command gets them as one argument, `connection`."""

    @wraps(command)
    def with_connection(**options: Any) -> None:
        given = {each.name: options.pop(each.name) for each in fields(Connection)}
        command(connection=Connection(**given), **options)

    decorated: Callable[..., None] = with_connection
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


@contextmanager
def one_line_errors(address: str) -> Iterator[None]:
    """End the command with a sentence if a call fails."""
    try:
        yield
    except TablewrightError as error:
        raise BadInput(_sentence(error, address)) from None


def _sentence(error: TablewrightError, address: str) -> str:
    if isinstance(error, Unauthenticated):
        return f"The server at {address} needs a valid API key: give --api-key-file or --api-key."
    if error.reason:
        return error.message
    if isinstance(error, Unavailable):
        cause = error.message.rsplit(": ", 1)[-1].strip().rstrip(".")
        return f"No answer from {address} ({cause}). Check --server, and whether it needs --tls."
    return f"{address} does not answer as Tablewright does ({error})."
