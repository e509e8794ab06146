"""`WatchGame`: every position of a game, as it happens."""

from contextlib import aclosing
from typing import Final

from tablewright.games.refusal import Reason, Refusal
from tablewright.games.wire import Field
from tablewright.referee.reasons import ServiceReason
from tablewright.referee.roles import HOST
from tablewright.server.edge import CallInfo, Context, parse
from tablewright.server.service import Service
from tablewright.server.updates import read_extras
from tablewright.v1 import referee_pb2 as pb

_UPDATE: Final = Field(pb.WatchGameResponse, "update")
_PAST_THE_END: Final = "WATCH_PAST_END"


async def watch_game(service: Service, call: CallInfo, context: Context) -> None:
    request = parse(pb.WatchGameRequest, await context.read())
    start = request.from_position
    if start < 0:
        raise Refusal(Reason.MALFORMED_REQUEST, "`from_position` may not be negative.")
    stored, role = await service.find(request.game_id, request.token, call)
    archive = service.referee.archive
    role.check_current((await archive.latest(stored)).latest.match)
    first, last = await archive.first(stored), await archive.last_link(stored.game_id)
    # Once a game is over, any token may see every seat, at every position.
    sees_all = request.include.seats and stored.seed is None and archive.ends_game(last)
    extras = read_extras(
        request.include, first.latest.match.game, HOST if sees_all else role, is_open=False
    )
    await context.send_initial_metadata(())  # Tells a caller that resumes that it is connected.
    if start > last.position + 1:
        # Anyone can name any position. Unlike a sealed state, it proves no loss to the operator.
        call.logged_as = _PAST_THE_END
        raise Refusal(
            ServiceReason.LOG_LOST_ENTRIES,
            f"The watch starts at position {start}, but the log ends at position {last.position}.",
        )
    async with aclosing(archive.follow(stored, start, last.position)) as steps:
        async for step in steps:
            role.check_current(step.latest.match)
            update = await service.sealed_update(step.latest, role, extras, call)
            await context.write(_UPDATE.data(update))
