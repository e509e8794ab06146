"""Guests' requests that are still on their way. They take no place among the calls or the streams."""

import asyncio
from typing import Any

from tablewright.server.calls import limits
from tablewright.server.calls.edge import Read


class Arrivals:
    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._waiting: dict[asyncio.Future[None], None] = {}
        """Oldest first. Each is completed to turn its request away."""

    async def whole(self, read: Read) -> bytes | None:
        """The encoded request, or None if the caller has ended its call without one."""
        # A read ends with its call. Were it cancelled, gRPC would never free what it had read.
        reading = asyncio.ensure_future(read())
        reading.add_done_callback(_note_as_seen)
        turned_away = self._join()
        either: list[asyncio.Future[Any]] = [reading, turned_away]
        try:
            await asyncio.wait(
                either,
                timeout=limits.PATIENCE_SECONDS,
                return_when=asyncio.FIRST_COMPLETED,
            )
        finally:
            self._waiting.pop(turned_away, None)
        if not reading.done():
            raise limits.too_many_arriving() if turned_away.done() else limits.too_slow()
        data = reading.result()
        if not isinstance(data, bytes):
            return None
        if len(data) > self._most_bytes:
            del data, reading, either  # gRPC keeps a refusal's frames until the collector comes.
            raise limits.too_long(self._most_bytes, is_guest=True)
        return data

    def _join(self) -> asyncio.Future[None]:
        if len(self._waiting) >= limits.MAX_UNFINISHED_REQUESTS:
            oldest = next(iter(self._waiting))
            del self._waiting[oldest]
            oldest.set_result(None)
        turned_away = asyncio.get_running_loop().create_future()
        self._waiting[turned_away] = None
        return turned_away


def _note_as_seen(reading: asyncio.Future[object]) -> None:
    """Otherwise asyncio would print the failure of a read that nobody waits for any more."""
    if not reading.cancelled():
        reading.exception()
