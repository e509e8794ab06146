"""The ledger under `/ledger/`, as C2SP's tlog-tiles has it.

Callers with an API key and those without each wait in a queue of their own, for one thread. So a crowd
of strangers delays neither a move nor the operator's own audit.
"""

import asyncio
from collections.abc import Callable
from typing import Final

from tablewright.games.refusal import Refusal, quote
from tablewright.ledger.heads import Tree, first_origin, sign_head
from tablewright.ledger.tiles import CHECKPOINT, Tile, read_tile_path, write_bundle
from tablewright.ledger.tree import EMPTY_ROOT
from tablewright.log.errors import damaged_ledger
from tablewright.referee.reading.shared_work import SharedWork
from tablewright.referee.reasons import ServiceReason, overloaded
from tablewright.referee.running.referee import Referee
from tablewright.server import READ_LEDGER
from tablewright.server.calls import limits
from tablewright.server.calls.edge import Edge
from tablewright.server.calls.methods import CallInfo
from tablewright.server.calls.service import Service
from tablewright.server.http.exchange import Exchange
from tablewright.server.http.origins import Origins

PREFIX: Final = "/ledger/"

_TEXT: Final = b"text/plain; charset=utf-8"
_BINARY: Final = b"application/octet-stream"
_NOT_KEPT: Final = (b"cache-control", b"no-store")
# Not for ever, as the standard suggests: after a restore, the same paths have other tiles.
_KEPT_BRIEFLY: Final = ((b"cache-control", b"max-age=10"), (b"vary", b"origin"))
_NOT_THERE: Final = (ServiceReason.UNSUPPORTED_CALL, ServiceReason.OPEN_GAMES_ONLY)
_REST_SECONDS: Final = 0.005


class LedgerFiles:
    def __init__(self, service: Service, edge: Edge, origins: Origins, *, is_public: bool) -> None:
        self._service = service
        self._edge = edge
        self._origins = origins
        self._is_public = is_public
        self._with_key, self._without_key = _Readers(), _Readers()

    async def serve(self, exchange: Exchange, path: str) -> None:
        call, name = CallInfo(READ_LEDGER), path.removeprefix(PREFIX)
        try:
            self._origins.check(exchange)
            self._edge.identify(call, exchange.named_headers(), takes_guests=self._is_public)
            referee, tile = self._service.referee, read_tile_path(name)
            readers = self._with_key if call.scope else self._without_key
            if tile is not None:
                body = await readers.read(referee, tile, lambda: _tile(referee, tile))
            elif name == CHECKPOINT:
                # Never shared: a read that is under way may have missed a head that the caller has.
                body = await readers.read(referee, call, lambda: _checkpoint(referee))
            else:
                raise _not_there(f"Nothing is at {quote(path)}. Start from {PREFIX}{CHECKPOINT}.")
        except asyncio.CancelledError:
            self._edge.finish(call, "CANCELLED")
        except Exception as error:
            refusal = self._edge.fail(call, error)
            await exchange.refuse(refusal, 404 if refusal.reason in _NOT_THERE else 0, _NOT_KEPT)
        else:
            self._edge.finish(call, "OK")
            caching = _KEPT_BRIEFLY if tile and self._is_public else (_NOT_KEPT,)
            await exchange.respond(200, _BINARY if tile else _TEXT, body, *caching)


class _Readers:
    def __init__(self) -> None:
        self._count = 0
        self._turn = asyncio.Lock()
        self._reads: SharedWork[bytes] = SharedWork()

    async def read(self, referee: Referee, key: object, query: Callable[[], bytes]) -> bytes:
        async def in_turn() -> bytes:
            async with self._turn:
                if referee.pacer.is_in_play():
                    await asyncio.sleep(_REST_SECONDS)
                return await asyncio.to_thread(query)

        if self._count >= limits.MAX_LEDGER_READERS:
            raise overloaded("Too many callers are reading the ledger.")
        self._count += 1
        try:
            return await self._reads.run(key, in_turn)
        finally:
            self._count -= 1


def _checkpoint(referee: Referee) -> bytes:
    if (head := referee.store.ledger.head()) is None:
        key = referee.keyring.active
        empty = Tree(first_origin(referee.store.identity.log_id), 0, EMPTY_ROOT)
        head = sign_head(empty, key.public_key, key.sign)
    return head.note.encode()


def _tile(referee: Referee, tile: Tile) -> bytes:
    ledger, span = referee.store.ledger, tile.span()
    if span.stop > ledger.tree().size:
        raise _not_there(f"The ledger has too few leaves for {tile.path()}.")
    if tile.level is not None:
        hashes = ledger.hashes(subtrees := tile.subtrees())
        return b"".join(hashes[each] for each in subtrees)
    rows = ledger.rows(span.start, tile.width)
    if [row.position for row in rows] != list(span):
        raise damaged_ledger(referee.store.location, f"it lacks a leaf of {tile.path()}")
    return write_bundle(row.leaf for row in rows)


def _not_there(sentence: str) -> Refusal:
    return Refusal(ServiceReason.UNSUPPORTED_CALL, sentence)
