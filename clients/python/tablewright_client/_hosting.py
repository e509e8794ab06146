"""The plans of a site that hosts games: relaying moves, replacing tokens, and listing its games."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Literal, TypeAlias

from tablewright.v1 import referee_pb2 as pb
from tablewright_client._actions import AnyAction
from tablewright_client._errors import PermissionDenied
from tablewright_client._handle import Progress, new_request_id
from tablewright_client._playing import apply_request
from tablewright_client._retry import Retry, call
from tablewright_client._steps import Plan, SeriesPlan
from tablewright_client._tables import enum_value

Status: TypeAlias = Literal["running", "finished"] | None


def relay(
    retry: Retry, progress: Progress, seat: int, action: AnyAction, include: pb.Include | None
) -> Plan[pb.Update]:
    request = apply_request(progress, action, include=include)
    request.token = progress.token_of(seat)
    with progress.request_id() as request_id:
        request.request_id = request_id
        reply: pb.ApplyResponse = yield from call(retry, "Apply", request)
        # That update shows the seat's cards, and a site may show the host's view to anyone.
        as_host = pb.GetViewRequest(state=reply.update.state, token=progress.token)
        seen: pb.GetViewResponse = yield from call(retry, "GetView", as_host)
    progress.advance(seen.update, seen.now_ms)
    return reply.update


def replace_token(
    retry: Retry, progress: Progress, seat: int | Literal["host"] | None
) -> Plan[str]:
    if seat == "host":
        return (yield from _replace_host_token(retry, progress, progress.begin_host_replacement()))
    if isinstance(seat, str):
        raise ValueError("Expected a seat's number, 'host', or None for the spectators.")
    request = pb.ReplaceTokenRequest(
        game_id=progress.refereed_id("tokens"),
        token=progress.token,
        seat=seat,
        request_id=new_request_id(),
    )
    reply: pb.ReplaceTokenResponse = yield from call(retry, "ReplaceToken", request)
    progress.keep_token(seat, reply.token)
    return reply.token


def renew_token(retry: Retry, progress: Progress, refused: str) -> Plan[bool]:
    """Whether the handle has replaced a refused token itself.

    The refusal can overtake the reply that has the new token, or that reply can be lost.
    """
    request = progress.host_replacement
    if request is not None and request.token == refused:
        with suppress(PermissionDenied):
            yield from _replace_host_token(retry, progress, request)
    return progress.token != refused


def _replace_host_token(
    retry: Retry, progress: Progress, request: pb.ReplaceTokenRequest
) -> Plan[str]:
    reply: pb.ReplaceTokenResponse = yield from call(retry, "ReplaceToken", request)
    progress.end_host_replacement(request, reply.token)
    return reply.token


def list_games(
    retry: Retry,
    ruleset: str,
    status: Status,
    player: str,
    labels: Mapping[str, str] | None,
    created_from_ms: int | None,
    created_before_ms: int | None,
    page_size: int,
) -> SeriesPlan[pb.GameSummary]:
    request = pb.ListGamesRequest(
        ruleset=ruleset,
        player=player,
        labels=labels,
        created_from_ms=created_from_ms,
        created_before_ms=created_before_ms,
        page_size=page_size,
    )
    if status is not None:
        request.status = enum_value(pb.GameStatus, "status", status, "MALFORMED_REQUEST")
    while True:
        page: pb.ListGamesResponse = yield from call(retry, "ListGames", request)
        for game in page.games:  # noqa: UP028 (a plan is sent results, which a list cannot take)
            yield game
        if not page.next_page_token:
            return
        request.page_token = page.next_page_token
