"""The server's settings, once they have been read and checked."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Tls:
    certificate: bytes
    private_key: bytes = field(repr=False)
    client_ca: bytes | None
    """If given, a caller needs a certificate from this authority."""
    certificate_file: Path
    private_key_file: Path
    """Python's `ssl` takes these two only as files."""


@dataclass(frozen=True)
class Settings:
    host: str
    port: int
    http_port: int | None
    origins: tuple[str, ...]
    health_port: int | None
    metrics_port: int | None
    workers: int
    log: str | None = field(repr=False)
    """None to serve open games only."""
    keys_file: Path
    keys_text: str | None = field(repr=False)
    """If given, it stands for the file."""
    api_keys: dict[str, str] = field(repr=False)
    """Each key, with its name or an empty one."""
    admit_tokens: bool
    """Whether the gRPC port takes guests, as the HTTP port always does."""
    public_ledger: bool
    tls: Tls | None
    max_calls: int
    max_streams: int
    max_entries: int
    timeout_grace: int
    drain_delay: int
    grace: int
    verbosity: str


def address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
