"""`WatchGame`: every position of a game, as it happens."""

from contextlib import aclosing
from typing import Final

from tablewright.games.refusal import Reason, Refusal
from tablewright.referee.keys.roles import Role
from tablewright.referee.reading.recent import Recent
from tablewright.referee.reading.shared_work import SharedWork
from tablewright.referee.reasons import ServiceReason
from tablewright.referee.signed_match import SignedMatch
from tablewright.server.calls.methods import CallInfo, Replies
from tablewright.server.calls.service import Service
from tablewright.server.calls.updates import Extras, read_extras
from tablewright.v1 import referee_pb2 as pb
from tablewright.wire import writers

_PAST_THE_END: Final = "WATCH_PAST_END"


class Watching:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._written = Recent()
        self._listing: SharedWork[tuple[bytes, Refusal | None]] = SharedWork()

    async def watch_game(
        self, request: pb.WatchGameRequest, call: CallInfo, replies: Replies
    ) -> None:
        start = request.from_position
        if start < 0:
            raise Refusal(Reason.MALFORMED_REQUEST, "`from_position` may not be negative.")
        stored, role = await self._service.find(request.game_id, request.token, call)
        watchers = self._service.referee.watchers
        with watchers.subscribe(stored) as feed:
            head = await watchers.head(feed)
            last = head.match
            role = await self._service.admit(role, head)
            # By the head, so that once a game is over any token may see every seat, at every position.
            extras = read_extras(request.include, last, role)
            if request.HasField("receipt"):
                await self._service.check_receipt(request.receipt, head, call)
            await replies.accept()
            if start > head.position + 1:
                # Anyone can name any position. Unlike a sealed state, it proves no loss to the operator.
                call.logged_as = _PAST_THE_END
                raise Refusal(
                    ServiceReason.LOG_LOST_ENTRIES,
                    f"The watch starts at position {start}, but the log ends at position "
                    f"{last.position}.",
                )
            async with aclosing(watchers.follow(feed, start, head)) as steps:
                async for signed in steps:
                    if not head.is_over():
                        role.check_current(signed.match)
                    update = await self._update(signed, role, extras, call)
                    now_ms = self._service.now_ms_for(signed)
                    await replies.write(writers.watch_game_response(update=update, now_ms=now_ms))

    async def _update(
        self, signed: SignedMatch, role: Role, extras: Extras, call: CallInfo
    ) -> bytes:
        referee, written = self._service.referee, self._written
        state_key = signed.link_hash, referee.key_of(signed).key_id
        key = state_key, role.name, role.is_after_round, extras.key()
        if (known := written.get(key)) is not None:
            return known

        async def write() -> tuple[bytes, Refusal | None]:
            sealed = written.get(state_key) or written.add(state_key, referee.seal(signed))
            notes = CallInfo(call.method)
            update = await self._service.sealed_update(signed, role, extras, notes, sealed=sealed)
            fault = notes.plugin_fault
            return written.add(key, update) if fault is None else update, fault

        # Only a listing may wait long, and so be under way when the next watcher asks for it.
        update, fault = await (self._listing.run(key, write) if extras.legal_actions else write())
        call.plugin_fault = fault or call.plugin_fault
        return update
