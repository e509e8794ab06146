"""How a channel is set up: TLS, the API key, pings and reconnecting."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Final

import grpc

from tablewright_client._files import FileName

DEFAULT_ADDRESS: Final = "127.0.0.1:50051"

_LOOPBACK: Final = re.compile(
    r"(dns:(///)?|ipv[46]:)?(localhost|127(\.\d+){3}|\[::1\])(:\d+)?", re.IGNORECASE
)
_OPTIONS: Final = [
    # A watch may be silent for hours, so only pings can tell that its server has gone.
    ("grpc.keepalive_time_ms", 30_000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 10_000),
    ("grpc.http2.max_pings_without_data", 0),
    # By default gRPC waits up to two minutes before it reconnects, which is past any call's deadline.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1_000),
    ("grpc.use_local_subchannel_pool", 1),
]


@dataclass(frozen=True, kw_only=True)
class Tls:
    """TLS, from PEM files. With none, the server's certificate must come from a public authority."""

    ca: FileName | None = None
    """The authority that signed the server's certificate."""
    cert: FileName | None = None
    """For mutual TLS: the client's certificate chain."""
    key: FileName | None = None
    """Its private key."""

    def __post_init__(self) -> None:
        if (self.cert is None) != (self.key is None):
            raise ValueError("Mutual TLS needs both a certificate and its key.")


class Target:
    """A server, and all that it takes to call it."""

    def __init__(self, address: str, api_key: str | None, tls: Tls | None) -> None:
        self.address = address
        self.metadata = () if api_key is None else (("authorization", _bearer(api_key)),)
        self._credentials = tls and grpc.ssl_channel_credentials(
            _read_pem(tls.ca, "CERTIFICATE"),
            _read_pem(tls.key, "PRIVATE KEY"),
            _read_pem(tls.cert, "CERTIFICATE"),
        )

    def open_channel(self, library: Any) -> Any:
        """`library` is `grpc` or `grpc.aio`."""
        # A proxy named in the environment would reach its own loopback, not ours.
        use_proxy = not _LOOPBACK.fullmatch(self.address)
        options = [*_OPTIONS, ("grpc.enable_http_proxy", int(use_proxy))]
        if self._credentials is None:
            return library.insecure_channel(self.address, options)
        return library.secure_channel(self.address, self._credentials, options)


def _bearer(api_key: str) -> str:
    """gRPC would refuse a bad header with an error that quotes it."""
    key = api_key.strip()
    if not (key and key.isascii() and key.isprintable()):
        raise ValueError("An API key is one line of printable ASCII.")
    return f"Bearer {key}"


def _read_pem(path: FileName | None, label: str) -> bytes | None:
    if path is None:
        return None
    pem = Path(path).read_bytes()
    if f"{label}-----".encode() not in pem:
        raise ValueError(f"{path} holds no {label.lower()} in PEM.")
    return pem
