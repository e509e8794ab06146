"""The replies of a stream, by the Connect protocol."""

import asyncio
from collections.abc import Coroutine
from typing import Any

import orjson

from tablewright.games.refusal import Refusal
from tablewright.server.calls.edge import Edge
from tablewright.server.calls.methods import CallInfo
from tablewright.server.http.bodies import END_OF_STREAM, Bodies, enveloped
from tablewright.server.http.errors import error_of
from tablewright.server.http.exchange import Exchange


class Stream:
    """Its status is always 200, and any refusal is in its last message."""

    def __init__(
        self, exchange: Exchange, call: CallInfo, kind: bytes, bodies: Bodies, edge: Edge
    ) -> None:
        self._exchange = exchange
        self._call = call
        self._kind = kind
        self._bodies = bodies
        self._edge = edge
        self._is_accepted = False

    async def accept(self) -> None:
        if not self._is_accepted:
            # The last of these keeps nginx from holding replies back.
            headers = [(b"content-type", self._kind), (b"x-accel-buffering", b"no")]
            await self._exchange.start(200, headers)
            self._is_accepted = True

    async def write(self, reply: bytes) -> None:
        if self._kind.endswith(b"json"):
            reply = await self._bodies.as_json(self._call, reply)
        await self.accept()
        sending = self._exchange.write(enveloped(reply), is_last=False)
        await self._edge.counted(self._call, reply, sending)

    async def end(self, refusal: Refusal | None) -> None:
        await self.accept()
        last = orjson.dumps({} if refusal is None else {"error": error_of(refusal)})
        await self._exchange.write(enveloped(last, END_OF_STREAM), is_last=True)

    async def while_connected(self, work: Coroutine[Any, Any, None]) -> None:
        """A watch may have nothing to write for hours, so it would not notice that its caller has gone."""
        tasks = [asyncio.create_task(work), asyncio.create_task(self._exchange.read())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        done.pop().result()
