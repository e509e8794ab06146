"""Sitting down at a table where players sign, and the token that a seated key earns."""

from typing import Final, NamedTuple

from tablewright.games.refusal import Reason, Refusal
from tablewright.log.values import StoredGame
from tablewright.match.deeds import BY_SEAT, Deed, Signature
from tablewright.match.reasons import SigningReason
from tablewright.match.roster import Roster, no_signing
from tablewright.match.table_actions import Sit
from tablewright.record.player_signatures import check_claim, check_player_key, check_signature
from tablewright.referee.keys.roles import Role, player_role
from tablewright.referee.keys.tokens import issue_token
from tablewright.referee.reasons import ServiceReason
from tablewright.referee.running.referee import Referee
from tablewright.referee.signed_match import SignedMatch
from tablewright.v1.referee_pb2 import SitRequest

LAST_POSITION_TO_SIT_AGAIN: Final = 256
"""Or one key could fill the game with new cuts."""


class Sitting(NamedTuple):
    seat: int
    role: Role
    deed: Deed | None
    """None if its key is only after its token."""


def check_sitting(head: SignedMatch, role: Role, request: SitRequest) -> Sitting:
    """The log is known to hold the entry of the request's receipt."""
    roster, seat, key = head.match.roster, role.place, request.public_key
    if roster is None:
        raise no_signing()
    if seat is None:
        raise Refusal(ServiceReason.NOT_PERMITTED, "Sitting down takes a seat's invitation.")
    head.match.game.check_seat(seat)
    check_player_key(key, "`public_key`")
    check_claim(head.game_id, request.token, key, request.claim)
    if roster.keys[seat] == key:
        role = role.latest_in(head.match.seating)  # The key is proof enough.
    role.check_current(head.match)

    deed = _signed_sitting(head, roster, seat, request)
    if roster.keys[seat] != key:
        if deed is None:
            raise Refusal(SigningReason.WRONG_PLAYER_KEY, f"This key does not sit in seat {seat}.")
        head.match.game.check_running()
        roster.check_free(seat, key)
    elif not _would_change_cut(head, roster, seat, request.cut_hash):
        deed = None
    elif deed is not None and head.position >= LAST_POSITION_TO_SIT_AGAIN and not roster.is_closed:
        raise Refusal(Reason.LIMIT_EXCEEDED, "This table's keys have sat down again too often.")
    return Sitting(seat, role, deed)


async def sit(referee: Referee, stored: StoredGame, head: SignedMatch, sitting: Sitting) -> str:
    """The seat's real token."""
    token_key, (seat, role, deed) = await referee.token_key(stored), sitting
    if deed is not None:
        head = await referee.apply(head, deed, role)
    return issue_token(token_key, stored.game_id, player_role(seat).latest_in(head.match.seating))


def _signed_sitting(
    head: SignedMatch, roster: Roster, seat: int, request: SitRequest
) -> Deed | None:
    parts = [request.HasField("receipt"), bool(request.signature)]
    if not (any(parts) or request.cut_hash):
        return None
    if not (all(parts) and (request.cut_hash or head.match.in_round)):
        raise Refusal(
            Reason.MALFORMED_REQUEST,
            "A sitting needs `receipt`, `signature` and, outside a round, `cut_hash`.",
        )
    signature = Signature(request.receipt.position, b"", request.signature)
    deed = Deed(BY_SEAT, seat, Sit(request.public_key, request.cut_hash), "", signature)
    commitment = head.match.game.chance.commitment()
    check_signature(head.game_id, commitment, request.receipt.digest, roster, deed)
    return deed


def _would_change_cut(head: SignedMatch, roster: Roster, seat: int, cut_hash: bytes) -> bool:
    """If not, a key that sits already is only after its token."""
    return not head.is_over() and roster.owes_cut(seat) and cut_hash != roster.cut_hashes[seat]
