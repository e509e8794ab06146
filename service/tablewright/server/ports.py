"""Claiming the server's ports."""

import errno
import ipaddress
import socket
import sys
from contextlib import suppress
from typing import Final

from tablewright.server.settings import address

_MOST_FILES: Final = 2**20
_MOST_FILES_ON_MACOS: Final = 10_240
_OWN_FILES: Final = 256
"""For the log, the keys, the child processes, and connections that are being refused."""


class StartError(Exception):
    """The server cannot start. The message is one line for the operator."""


def resolve(host: str) -> str:
    """One address for a host: IPv4, if it has one."""
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise StartError(f"--host {host!r} is no address or known name.") from None
    return str(min(found, key=lambda each: each[0] != socket.AF_INET)[4][0])


def is_loopback(host: str) -> bool:
    return ipaddress.ip_address(host).is_loopback


def claim(host: str, port: int, flag: str) -> socket.socket:
    """Bind a port that nobody else holds. While the socket is open, only our own workers can join it."""
    claimed = bind(host, port, flag, is_shared=False)
    claimed.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 0)
    _share(claimed)
    return claimed


def bind(host: str, port: int, flag: str, *, is_shared: bool) -> socket.socket:
    bound = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    if is_shared:
        _share(bound)
    try:
        bound.bind((host, port))
    except OSError as error:
        bound.close()
        cause = f"it is in use. Choose another with {flag}"
        if error.errno != errno.EADDRINUSE:
            cause = str(error.strerror).lower()
        raise StartError(f"Cannot listen on {address(host, port)}: {cause}.") from None
    return bound


def _share(bound: socket.socket) -> None:
    if hasattr(socket, "SO_REUSEPORT"):
        bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)


def room_for_connections(ports: int) -> int:
    """Raise the limit on open files, and say how many connections each port may have."""
    if sys.platform == "win32":
        return _MOST_FILES // ports
    import resource

    limit, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in (_MOST_FILES, ceiling, _MOST_FILES_ON_MACOS):
        if 0 <= limit < wanted <= _MOST_FILES:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, ceiling))
                limit = wanted
    limit = limit if 0 <= limit < _MOST_FILES else _MOST_FILES
    return max(limit - _OWN_FILES, limit // 2) // ports
