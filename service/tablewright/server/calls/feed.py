"""`WatchGames`: each start and each end of the caller's games."""

from contextlib import aclosing
from typing import Final

from tablewright.ledger.leaves import GameLeaf
from tablewright.record.events import event_of, is_event
from tablewright.server.calls.filters import SetupFilter, owner_of
from tablewright.server.calls.methods import CallInfo, Replies
from tablewright.server.calls.service import Service
from tablewright.v1.referee_pb2 import WatchGamesRequest, WatchGamesResponse

_MOST_PASSED_IN_SILENCE: Final = 256
"""Leaves. Else a watcher whose connection is cut each half minute might never get past others' games."""


async def watch_games(
    service: Service, request: WatchGamesRequest, call: CallInfo, replies: Replies
) -> None:
    feed, owner, setups = service.referee.feed, owner_of(call), SetupFilter(request)
    event = _as_in_setup(request.event, call.owner)

    def is_wanted(leaf: GameLeaf, its_owner: str) -> bool:
        return owner in (None, its_owner) and event in ("", leaf.event)

    passed = 0
    async with aclosing(feed.follow(request.after, is_wanted, replies.accept)) as written:
        async for place, reply in written:
            passed += 1
            if reply and (setups.takes_all() or _passes(reply, setups)):
                await replies.write(reply)
                passed = 0
            elif passed == _MOST_PASSED_IN_SILENCE:
                await replies.write(WatchGamesResponse(place=place).SerializeToString())
                passed = 0


def _as_in_setup(event: str, owner: str) -> str:
    return event if not event or ("/" in event and is_event(event)) else event_of(owner, event)


def _passes(encoded: bytes, setups: SetupFilter) -> bool:
    reply = WatchGamesResponse.FromString(encoded)
    return bool(reply.unavailable) or setups.accepts(reply.game.setup)
