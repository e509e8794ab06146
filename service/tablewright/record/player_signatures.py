"""What a player signs, and checking it. docs/records.md specifies each message."""

from typing import Final

from nacl.bindings import crypto_core_ed25519_is_valid_point

from tablewright.games.refusal import Refusal
from tablewright.match.deeds import Deed
from tablewright.match.reasons import SigningReason
from tablewright.match.roster import KEY_BYTES, Roster
from tablewright.match.table_actions import Cut, Sit
from tablewright.record.chain import verifies

_SITTING: Final = b"tablewright/v1/sitting"
_CUTTING: Final = b"tablewright/v1/cutting"
_ACTION: Final = b"tablewright/v1/action"
_CLAIM: Final = b"tablewright/v1/claim"


def check_signature(
    game_id: str, commitment: bytes, digest: bytes, roster: Roster, deed: Deed
) -> None:
    """`digest` is that of the entry which the deed answers."""
    seat, signed, action = deed.seat, deed.signed, deed.action
    assert seat is not None, "only a seat signs"
    assert signed is not None
    key, label, body = roster.keys[seat], _ACTION, signed.spelling
    if isinstance(action, Sit):
        key, label, body = action.public_key, _SITTING, action.public_key + action.cut_hash
    elif isinstance(action, Cut):
        label, body = _CUTTING, action.cut + roster.promises()
    place = [game_id.encode(), commitment, bytes([seat]), signed.answers.to_bytes(4, "big"), digest]
    if not verifies(key, signed.signature, b"".join([label, *place, body])):
        raise Refusal(
            SigningReason.WRONG_SIGNATURE,
            f"The key of seat {seat} has not signed this, in this game, at position {signed.answers}.",
        )


def check_claim(game_id: str, token: str, key: bytes, signature: bytes) -> None:
    """No entry keeps a claim, so nothing that a host or a player is shown can stand in for one."""
    if not verifies(key, signature, _CLAIM + game_id.encode() + token.encode()):
        raise Refusal(
            SigningReason.WRONG_SIGNATURE, "The key has not signed a claim to this token."
        )


def check_player_key(key: bytes, name: str) -> None:
    """Anybody could sign for a key of small order, and nobody for one that is off the curve."""
    if len(key) != KEY_BYTES:
        raise Refusal(
            SigningReason.BAD_PLAYER_KEY,
            f"{name} has {len(key)} bytes, and an Ed25519 public key has {KEY_BYTES}.",
        )
    if not crypto_core_ed25519_is_valid_point(key):
        raise Refusal(
            SigningReason.BAD_PLAYER_KEY, f"{name} is weak, or is no Ed25519 public key at all."
        )
