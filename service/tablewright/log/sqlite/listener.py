"""Noticing other processes' commits to a SQLite log, which has no notifications."""

import sqlite3
import threading
from typing import Final

from tablewright.log.listening import Audience
from tablewright.log.sqlite.writer import Writer

_INTERVAL_SECONDS: Final = 0.1


def listen(writer: Writer, audience: Audience, stop: threading.Event) -> None:
    """It asks the connection that writes, since to any other this process's own commits are news."""
    seen = None
    while not stop.is_set():
        try:
            version = writer.data_version()
        except sqlite3.Error as error:
            seen = None
            audience.not_listening(f"The log cannot be read: {error}.")
        else:
            if seen is None:
                audience.listening()
            elif version != seen:
                audience.look_everywhere()
            seen = version
        stop.wait(_INTERVAL_SECONDS)
