"""The plans of a game in progress: acting, looking, and asking for advice."""

from collections.abc import Iterable, Sequence
from typing import Final

from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import View
from tablewright_client._actions import AnyAction, action_message
from tablewright_client._errors import DataLoss, Refusal, TablewrightError, from_item
from tablewright_client._handle import Progress, new_request_id
from tablewright_client._integers import plain_int
from tablewright_client._retry import Attempts, Retry, attempt, call, may_repeat
from tablewright_client._steps import Plan
from tablewright_client._tables import bot_level

Results = list[pb.Update | TablewrightError]

_LARGEST_PAGE: Final = 1000
_OVERTAKEN: Final = ("NO_EFFECT", "GAME_OVER", "STALE_STATE")
"""A cut with such a refusal has been overtaken by an entry. The next update says if it is still due."""


def apply_request(
    progress: Progress,
    action: AnyAction,
    seat: int | None = None,
    note: str = "",
    include: pb.Include | None = None,
) -> pb.ApplyRequest:
    request = progress.acting(action_message(action), seat, note, include)
    if progress.sheet_lines is not None:
        request.include.sheet_lines = True
    return request


def apply(retry: Retry, progress: Progress, request: pb.ApplyRequest) -> Plan[pb.Update]:
    with progress.request_id() as request_id:
        request.request_id = request_id
        reply: pb.ApplyResponse = yield from call(retry, "Apply", request)
    progress.advance(reply.update)
    return reply.update


def cut_if_due(retry: Retry, progress: Progress, include: pb.Include | None) -> Plan[None]:
    request = progress.cutting()
    if request is None:
        return
    request.MergeFrom(pb.ApplyRequest(token=progress.token, include=include))
    try:
        reply: pb.ApplyResponse = yield from call(retry, "Apply", request)
    except Refusal as refusal:
        if refusal.reason not in _OVERTAKEN:
            raise
    else:
        progress.advance(reply.update)


def apply_batch(retry: Retry, moves: Sequence[tuple[Progress, AnyAction]]) -> Plan[Results]:
    requests, results = dict[int, pb.ApplyRequest](), dict[int, pb.Update | TablewrightError]()
    for place, move in enumerate(moves):
        try:
            request = requests[place] = apply_request(*move)
        except DataLoss as error:  # That handle signs no more.
            results[place] = error
        else:
            request.request_id = new_request_id() if request.state.sealed else ""
    sent = yield from _batch(retry, pb.ApplyBatchRequest(requests=requests.values()))
    for place, result in zip(requests, sent, strict=True):
        results[place] = result
        try:
            if isinstance(result, pb.Update):
                moves[place][0].advance(result)
        except TablewrightError as error:
            results[place] = error
    return [results[place] for place in range(len(moves))]


def try_actions(retry: Retry, progress: Progress, actions: Iterable[AnyAction]) -> Plan[Results]:
    if progress.game_id:
        raise ValueError("Only an open game lets you try an action without taking it.")
    requests = [pb.ApplyRequest(action=action_message(action)) for action in actions]
    return _batch(retry, pb.ApplyBatchRequest(requests=requests, state=progress.update.state.open))


def _batch(retry: Retry, batch: pb.ApplyBatchRequest) -> Plan[Results]:
    """An item whose outcome is unknown is sent again, without those that are settled."""
    attempts, results = Attempts(retry.retry_for), dict[int, pb.Update | TablewrightError]()
    pending = dict(enumerate(batch.requests))
    while pending:
        rest = pb.ApplyBatchRequest(requests=pending.values())
        if batch.HasField("state"):
            rest.state.CopyFrom(batch.state)
        failure = reply = yield from attempt(retry, "ApplyBatch", rest)
        if isinstance(reply, pb.ApplyBatchResponse):
            for place, item in zip(list(pending), reply.results, strict=True):
                result = item.update if item.HasField("update") else from_item(item.refusal)
                results[place] = result
                if isinstance(result, TablewrightError) and may_repeat(result):
                    failure = result
                else:
                    del pending[place]
        try:
            if pending:
                yield attempts.pause_after(failure)
        except TablewrightError:
            if not results:
                raise
            results |= dict.fromkeys(pending, attempts.given_up(failure))
            break
    return [results[place] for place in range(len(results))]


def view_of(retry: Retry, progress: Progress, seat: int | None) -> Plan[View]:
    request = pb.GetViewRequest(
        state=progress.update.state,
        token=progress.token,
        spectator=seat is None,
        include=None if seat is None else pb.Include(seats=[seat]),
    )
    reply: pb.GetViewResponse = yield from call(retry, "GetView", request)
    return reply.update.view if seat is None else reply.update.seat_views[0].view


def legal_actions(
    retry: Retry, progress: Progress, seat: int | None, limit: int | None, page_size: int
) -> Plan[list[pb.LegalAction]]:
    """Every page is of the same state, even if the handle moves on meanwhile."""
    request = pb.ListLegalActionsRequest(
        state=progress.update.state, token=progress.token, seat=seat
    )
    limit, page_size = plain_int(limit), plain_int(page_size)
    actions: list[pb.LegalAction] = []
    while limit is None or len(actions) < limit:
        request.page_size = page_size or _LARGEST_PAGE
        if limit is not None:
            request.page_size = min(request.page_size, limit - len(actions))
        reply: pb.ListLegalActionsResponse = yield from call(retry, "ListLegalActions", request)
        actions += reply.legal_actions.actions
        request.page_token = reply.legal_actions.next_page_token
        if not request.page_token:
            break
    return actions


def check(
    retry: Retry, progress: Progress, action: AnyAction, seat: int | None
) -> Plan[pb.LegalAction]:
    request = pb.CheckActionRequest(
        state=progress.update.state, action=action_message(action), token=progress.token, seat=seat
    )
    reply: pb.CheckActionResponse = yield from call(retry, "CheckAction", request)
    return reply.legal_action


def suggest(retry: Retry, progress: Progress, level: str, seat: int | None) -> Plan[pb.LegalAction]:
    request = pb.SuggestActionRequest(
        state=progress.update.state, token=progress.token, seat=seat, level=bot_level(level)
    )
    reply: pb.SuggestActionResponse = yield from call(retry, "SuggestAction", request)
    return pb.LegalAction(action=reply.action, text=reply.text)
