"""Whether the copies of a game tell one story."""

import os
import tempfile
from collections.abc import Iterable
from typing import Final

from tablewright.facade.audit import Link

_BYTES_OF_HASH: Final = 8


def history_of(chain: Iterable[Link]) -> bytes:
    """A copy that was made while its game ran has the start of the whole game's history."""
    return b"".join([link.hash()[:_BYTES_OF_HASH] for link in chain])


class Histories:
    """The longest of each game so far. They grow with the moves, so they are kept in a file."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._places: dict[str, tuple[int, int]] = {}

    def close(self) -> None:
        self._file.close()

    def agrees(self, game_id: str, history: bytes) -> bool:
        """With the copies that came before."""
        longest = b""
        if game_id in self._places:
            start, size = self._places[game_id]
            self._file.seek(start)
            longest = self._file.read(size)
            self._file.seek(0, os.SEEK_END)
        if len(history) > len(longest):
            self._places[game_id] = self._file.tell(), len(history)
            self._file.write(history)
        return history.startswith(longest) or longest.startswith(history)
