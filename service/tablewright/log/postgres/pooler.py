"""Recognising a connection pooler, before anything is set that would stay in one of its sessions."""

from typing import Any, Final

import psycopg

_TRIES: Final = 8
"""A busy pooler may hand out the same session twice by chance."""


def is_pooled(connection: psycopg.Connection[Any]) -> bool:
    """A pooler makes up the process id that it gives a client."""
    return _session_of(connection) != connection.info.backend_pid


def shares_sessions(one: psycopg.Connection[Any], other: psycopg.Connection[Any]) -> bool:
    """Whether the pooler lends a session to another client between two transactions."""
    own = _session_of(one)
    for _ in range(_TRIES):
        with other.transaction():
            if _session_of(other) == own or _session_of(one) != own:
                return True
    return False


def _session_of(connection: psycopg.Connection[Any]) -> object:
    return connection.execute("SELECT pg_backend_pid()", prepare=False).fetchall()[0][0]
