"""The plan of sitting down with a key, at a table where players sign."""

from contextlib import suppress
from typing import TypeAlias

from tablewright.v1 import referee_pb2 as pb
from tablewright_client._errors import DataLoss, PermissionDenied, Refusal, TablewrightError
from tablewright_client._following import read_latest
from tablewright_client._handle import Progress
from tablewright_client._player_key import PlayerKey
from tablewright_client._playing import cut_if_due
from tablewright_client._retry import Retry, call
from tablewright_client._signer import Signer, claim
from tablewright_client._starting import get_game, progress_from
from tablewright_client._steps import Plan

Sitting: TypeAlias = tuple[Progress, pb.SitRequest]
Unfinished: TypeAlias = dict[tuple[str, str, bytes], Sitting]
"""By game, token and key, a client's sittings that may be in the log but gave no handle.

The game cannot be dealt without a cut that was promised, so a repeated call must have the same one.
"""


def sit(
    retry: Retry,
    unfinished: Unfinished,
    game_id: str,
    token: str,
    key: PlayerKey,
    include: pb.Include | None,
) -> Plan[Progress]:
    if not isinstance(key, PlayerKey):
        raise TypeError(f"`key` is a PlayerKey, not {type(key).__name__}.")
    asked = game_id, token, key.public_key
    begun = unfinished.pop(asked, None)
    progress, request = begun or (yield from _new(retry, game_id, token, key))
    is_seated = False
    try:
        reply: pb.SitResponse = yield from call(retry, "Sit", request)
        progress.token, is_seated = reply.token, True
        yield from read_latest(retry, progress, include)
        # The caller needs the handle, which has the cut and the proof. Its next call cuts, or fails.
        with suppress(TablewrightError):
            yield from cut_if_due(retry, progress, include)
    except BaseException as failure:
        if not isinstance(failure, DataLoss if is_seated else Refusal):
            unfinished[asked] = progress, request
        raise
    return progress


def _new(retry: Retry, game_id: str, token: str, key: PlayerKey) -> Plan[Sitting]:
    try:
        invited = yield from get_game(retry, game_id, token, None)
    except PermissionDenied as refusal:
        if refusal.reason != "BAD_TOKEN":
            raise
        # A key that still sits there may claim its seat with a token that has been replaced.
        token = (yield from call(retry, "Sit", claim(key, game_id, token))).token
        invited = yield from get_game(retry, game_id, token, None)
    progress = progress_from(invited, token)
    progress.signer = Signer(key, game_id, invited)
    return progress, progress.signer.sitting(token, invited.update.receipt)
