"""The plan of sitting down with a key, at a table where players sign."""

from contextlib import suppress
from typing import TypeAlias

from tablewright.v1 import referee_pb2 as pb
from tablewright_client._errors import PermissionDenied, TablewrightError
from tablewright_client._following import read_latest
from tablewright_client._handle import Progress
from tablewright_client._player_key import PlayerKey
from tablewright_client._playing import cut_if_due
from tablewright_client._retry import Retry, call
from tablewright_client._signer import Signer, claim
from tablewright_client._starting import get_game, progress_from
from tablewright_client._steps import Plan

Unfinished: TypeAlias = dict[tuple[str, int, bytes], Signer]
"""By game, seat and key, the signers of a client's sittings that gave no handle.

The log may have the promise of such a cut, and could deal with no other, so a repeat has the same one.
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
    token, invited = yield from _look_at_seat(retry, game_id, token, key)
    progress, place = progress_from(invited, token), (game_id, invited.seat, key.public_key)
    signer = progress.signer = unfinished.pop(place, None) or Signer(key, game_id, invited)
    try:
        signer.admit(invited.update)
        request = signer.sitting(token, invited.update.receipt)
        seated: pb.SitResponse = yield from call(retry, "Sit", request)
        progress.token = seated.token
        if event := invited.setup.event:
            published = yield from call(retry, "GetPublicKeys", pb.GetPublicKeysRequest())
            signer.admit_first_leaf(seated.first_leaf, event, published.keys)
        yield from read_latest(retry, progress, include)
        # The handle passes over a reply that is older than its own.
        signer.admit_seated(progress.update)
        # The caller needs the handle, which has the cut and the proof. Its next call cuts, or fails.
        with suppress(TablewrightError):
            yield from cut_if_due(retry, progress, include)
    except BaseException:
        unfinished[place] = signer
        raise
    return progress


def _look_at_seat(
    retry: Retry, game_id: str, token: str, key: PlayerKey
) -> Plan[tuple[str, pb.GetGameResponse]]:
    """With the token that has served. A key that still sits there may claim a new one."""
    try:
        return token, (yield from get_game(retry, game_id, token, None))
    except PermissionDenied as refusal:
        if refusal.reason != "BAD_TOKEN":
            raise
    token = (yield from call(retry, "Sit", claim(key, game_id, token))).token
    return token, (yield from get_game(retry, game_id, token, None))
