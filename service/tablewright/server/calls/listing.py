"""`ListGames`. A page ends when it is full, or has looked at enough games."""

import asyncio
import hmac
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections import defaultdict
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from functools import partial
from typing import Final, TypeAlias, TypeVar

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCMSIV

from tablewright.checks.filing import valid_keys
from tablewright.engine.players import typed_name_key
from tablewright.games.refusal import Reason, Refusal
from tablewright.log.store import Store
from tablewright.log.values import StoredGame
from tablewright.record.chain import Link
from tablewright.referee.reading.summaries import summarise
from tablewright.server.calls import limits
from tablewright.server.calls.filters import SetupFilter, owner_of
from tablewright.server.calls.methods import CallInfo
from tablewright.server.calls.service import Service
from tablewright.v1 import referee_pb2 as pb

DEFAULT_PAGE_SIZE: Final = 50
MAX_PAGE_SIZE: Final = 100
MAX_GAMES_SCANNED: Final = 500
FULL_PAGE_BYTES: Final = 2**20
"""The game that passes this came in one request, so the page still fits in a reply."""

_MAX_PLAYER: Final = 256
"""More than a name, which may be typed with its accents as characters of their own."""
_GAMES_AT_ONCE: Final = 25
_END_OF_TIME_MS: Final = 2**63 - 1
_RUNNING: Final[dict[int, bool | None]] = {
    pb.GAME_STATUS_UNSPECIFIED: None,
    pb.GAME_STATUS_RUNNING: True,
    pb.GAME_STATUS_FINISHED: False,
}

Place: TypeAlias = tuple[int, str]
"""A game's `created_ms` and id, which never change. So new games do not shift the later pages."""
Result = TypeVar("Result")


def _malformed(sentence: str) -> Refusal:
    return Refusal(Reason.MALFORMED_REQUEST, sentence)


class _Filters:
    def __init__(self, request: pb.ListGamesRequest) -> None:
        if request.status not in _RUNNING:
            raise _malformed(f"There is no status {request.status}. Give running or finished.")
        limits.check_length("The player", request.player, _MAX_PLAYER)
        if request.player.isspace():
            raise _malformed("The player's name is blank. Leave it empty for any player.")
        self.setups = SetupFilter(request)
        self.running = _RUNNING[request.status]
        self.player = typed_name_key(request.player) if request.player else None
        self.from_ms = request.created_from_ms
        has_end = request.HasField("created_before_ms")
        self.before_ms = request.created_before_ms if has_end else _END_OF_TIME_MS
        if min(self.from_ms, self.before_ms) < 0:
            raise _malformed("A time may not be negative. Give milliseconds since 1970 UTC.")
        if self.from_ms > self.before_ms:
            raise _malformed("`created_from_ms` may not be later than `created_before_ms`.")

    def accept(self, game: pb.GameSummary) -> bool:
        """The store has gone by status and time already, but by columns that nobody signs."""
        setup = game.setup
        return (
            self.setups.accepts(setup)
            and self.running in (None, not game.HasField("outcome"))
            and self.from_ms <= game.created_ms < self.before_ms
            and (self.player is None or self.player in map(typed_name_key, setup.players))
        )


class _PageTokens:
    """A token is a place, encrypted for one log, one owner and one set of filters."""

    _NONCE: Final = bytes(12)  # AES-GCM-SIV then shows only whether two tokens are the same.

    def __init__(self, store: Store, owner: str, request: pb.ListGamesRequest) -> None:
        # The salt is the same on every replica, and outlasts a rotation of the keys.
        self._cipher = AESGCMSIV(hmac.digest(store.identity.salt, b"tablewright/v1/page", "sha256"))
        question = [owner, request.ruleset, request.status, request.player]
        question += [sorted(request.labels.items())]
        question += [request.created_from_ms, request.created_before_ms]
        self._question = ascii(question).encode()

    def write(self, game: StoredGame) -> str:
        place = f"{game.created_ms} {game.game_id}".encode()
        return urlsafe_b64encode(self._cipher.encrypt(self._NONCE, place, self._question)).decode()

    def read(self, token: str) -> Place:
        try:
            place = self._cipher.decrypt(self._NONCE, urlsafe_b64decode(token), self._question)
        except (ValueError, InvalidTag):
            raise _malformed(
                "The page token is not from this list. Send the last page's, with the same filters."
            ) from None
        created_ms, _, game_id = place.decode().partition(" ")
        return int(created_ms), game_id


class GameLister:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._reading = asyncio.Lock()

    async def list_games(self, request: pb.ListGamesRequest, call: CallInfo) -> bytes:
        store, owner = self._service.referee.store, owner_of(call)
        if request.page_size < 0:
            raise _malformed("The page size may not be negative.")
        size = min(request.page_size or DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)
        filters, tokens = _Filters(request), _PageTokens(store, call.owner, request)
        before = tokens.read(request.page_token) if request.page_token else (filters.before_ms, "")

        # One more than is scanned, to tell whether another page follows.
        newest = await self._read(
            lambda: store.catalogue.newest(owner, filters.running, before, MAX_GAMES_SCANNED + 1)
        )
        games = [game for game in newest if game.created_ms >= filters.from_ms]
        page, page_bytes, scanned = pb.ListGamesResponse(), 0, 0
        async with aclosing(self._scan(store, games[:MAX_GAMES_SCANNED], filters)) as summaries:
            async for summary in summaries:
                scanned += 1
                if summary is not None:
                    page.games.append(summary)
                    page_bytes += summary.ByteSize()
                if len(page.games) == size or page_bytes >= FULL_PAGE_BYTES:
                    break
        if scanned < len(games):
            page.next_page_token = tokens.write(games[scanned - 1])
        return page.SerializeToString(deterministic=True)

    async def _scan(
        self, store: Store, games: list[StoredGame], filters: _Filters
    ) -> AsyncGenerator[pb.GameSummary | None, None]:
        """Each game's summary, or None if it is damaged or not wanted."""
        # Not the keyring: a finished game's key may have been removed from that.
        public_keys = await self._read(lambda: valid_keys(store))
        pace = self._service.pacer.pace("ListGames")  # All lists share one place, as a game does.
        for start in range(0, len(games), _GAMES_AT_ONCE):
            batch = games[start : start + _GAMES_AT_ONCE]
            links: defaultdict[str, list[Link]] = defaultdict(list)
            for link in await self._read(partial(store.ends, [game.game_id for game in batch])):
                links[link.game_id].append(link)
            for game in batch:
                await pace.step()
                yield summarise(game, links[game.game_id], public_keys, filters.accept)

    async def _read(self, query: Callable[[], Result]) -> Result:
        """One at a time, or a flood of lists would take every thread and connection."""
        async with self._reading:
            return await asyncio.to_thread(query)
