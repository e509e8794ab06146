"""The plans that read the log: catching up, watching a game or all games, and a record."""

from math import inf
from typing import Final

from grpc import StatusCode

from tablewright.v1 import referee_pb2 as pb
from tablewright_client._errors import PermissionDenied, TablewrightError, cut_off
from tablewright_client._handle import Progress
from tablewright_client._hosting import renew_token
from tablewright_client._playing import cut_if_due
from tablewright_client._retry import Attempts, Retry, call
from tablewright_client._steps import Attempt, Plan, Read, SeriesPlan

_END_OF_RECORD: Final = b'{"end": "tablewright-record"}\n'


def catch_up(retry: Retry, progress: Progress, include: pb.Include | None) -> Plan[pb.Update]:
    yield from read_latest(retry, progress, include)
    yield from cut_if_due(retry, progress, include)
    return progress.update


def read_latest(retry: Retry, progress: Progress, include: pb.Include | None) -> Plan[None]:
    request = pb.GetGameRequest(
        game_id=progress.refereed_id("later position"),
        token=progress.token,
        include=include,
        receipt=progress.update.receipt,
    )
    reply: pb.GetGameResponse = yield from call(retry, "GetGame", request)
    progress.advance(reply.update, reply.now_ms)
    # The first setup stays, since `sit` has checked the table against it.
    progress.setup, progress.sides = progress.setup or reply.setup, tuple(reply.sides)


def watch(
    retry: Retry, progress: Progress, from_position: int | None, include: pb.Include | None
) -> SeriesPlan[pb.Update]:
    request = pb.WatchGameRequest(
        game_id=progress.refereed_id("watch"),
        include=include,
        from_position=progress.update.position if from_position is None else from_position,
    )
    return _watch(Retry(retry.timeout, inf), progress, request)


def _watch(retry: Retry, progress: Progress, request: pb.WatchGameRequest) -> SeriesPlan[pb.Update]:
    while True:
        request.token = progress.token
        try:
            return (yield from _watch_with_one_token(retry, progress, request))
        except PermissionDenied as refusal:
            is_void = refusal.reason == "BAD_TOKEN"
            if not (is_void and (yield from renew_token(retry, progress, request.token))):
                raise


def _watch_with_one_token(
    retry: Retry, progress: Progress, request: pb.WatchGameRequest
) -> SeriesPlan[pb.Update]:
    attempts = Attempts(retry_for=inf)
    while True:
        yield from cut_if_due(retry, progress, request.include)
        request.receipt.CopyFrom(progress.update.receipt)
        stream = yield Attempt("WatchGame", request, None, streams=True)
        try:
            while isinstance(reply := (yield Read(stream)), pb.WatchGameResponse):
                update = reply.update
                if update.position > request.from_position:
                    break
                if update.position == request.from_position:
                    request.from_position += 1
                    attempts = Attempts(retry_for=inf)
                    progress.advance(update, reply.now_ms)
                    yield from cut_if_due(retry, progress, request.include)
                    yield update
                    if update.HasField("outcome"):
                        return
        finally:
            stream.cancel()
        if not isinstance(reply, TablewrightError):
            # Either the watch began after the end, or a proxy closed it and said nothing.
            latest = yield from catch_up(retry, progress, None)
            if latest.HasField("outcome") and latest.position < request.from_position:
                return
            reply = cut_off("watch")
        yield attempts.pause_after(reply)


def watch_games(request: pb.WatchGamesRequest) -> SeriesPlan[pb.WatchGamesResponse]:
    attempts = Attempts(retry_for=inf)
    while True:
        stream = yield Attempt("WatchGames", request, None, streams=True)
        try:
            while isinstance(reply := (yield Read(stream)), pb.WatchGamesResponse):
                request.after = reply.place
                attempts = Attempts(retry_for=inf)
                if reply.HasField("game"):
                    yield reply
        finally:
            stream.cancel()
        yield attempts.pause_after(reply or cut_off("feed"))


def record(retry: Retry, progress: Progress) -> Plan[bytes]:
    request = pb.GetRecordRequest(game_id=progress.refereed_id("record"), token=progress.token)
    attempts, timeout = Attempts(retry.retry_for), retry.timeout
    while True:
        content = bytearray()
        stream = yield Attempt("GetRecord", request, timeout, streams=True)
        try:
            while isinstance(reply := (yield Read(stream)), pb.GetRecordResponse):
                content += reply.chunk
        finally:
            stream.cancel()
        if reply is None and content.endswith(_END_OF_RECORD):
            return bytes(content)
        failure = reply or cut_off("record")
        if failure.code is StatusCode.DEADLINE_EXCEEDED:
            timeout *= 2  # A long record on a slow line would never fit in one attempt's time.
        yield attempts.pause_after(failure)
