"""Sealed states: a version byte, the key's id and a nonce, then AES-256-GCM-SIV over the content.

The nonce is the start of the latest entry's hash. So sealing one position twice gives the same bytes,
as a repeated call must, and no two positions share a nonce.

The content is the place in the log, the length of a `MatchState`, that message, and zeros if its length
could tell of hidden cards. older_states.py reads the earlier versions.
"""

import struct
from typing import Final

from cryptography.exceptions import InvalidTag

from tablewright.games.refusal import Reason, Refusal
from tablewright.match.match import Match
from tablewright.record.match_state import VERSION, padded_length, read_match, write_match
from tablewright.record.match_state_pb2 import MatchState
from tablewright.referee.keys.keyring import Key, Keyring
from tablewright.referee.keys.older_states import read_version_1, read_version_2
from tablewright.referee.reasons import ServiceReason, cannot_referee
from tablewright.referee.signed_match import SignedMatch

_FIRST: Final = 1
_LATEST: Final = 3
_NONCE_START: Final = 1 + 8
_HEADER_END: Final = _NONCE_START + 12

# The log's id, the game's id, and the latest entry's hash, digest, key id and signature.
_PLACE: Final = struct.Struct("16s16s32s32s8s64s")
_LENGTH: Final = struct.Struct(">I")


class OtherLog(Refusal):
    """One of our keys has sealed the state, so perhaps its log has taken the place of ours."""


def seal(key: Key, log_id: bytes, signed: SignedMatch) -> bytes:
    nonce = signed.link_hash[: _HEADER_END - _NONCE_START]
    header = bytes([_LATEST]) + bytes.fromhex(key.key_id) + nonce
    place = _PLACE.pack(
        log_id,
        bytes.fromhex(signed.game_id),
        signed.link_hash,
        signed.digest,
        bytes.fromhex(signed.key_id),
        signed.signature,
    )
    written, length = write_match(signed.match), padded_length(signed.match)
    assert not length or len(written) <= length, "its length would tell of its cards"
    content = b"".join([place, _LENGTH.pack(len(written)), written.ljust(length, b"\0")])
    return header + key.sealer.encrypt(nonce, content, header)


def unseal(keyring: Keyring, log_id: bytes, sealed: bytes) -> SignedMatch:
    header = sealed[:_HEADER_END]
    key = keyring.by_id.get(header[1:_NONCE_START].hex())
    if key is None or len(header) < _HEADER_END or header[0] < _FIRST:
        raise _broken("The sealed state is damaged, or was not sealed with this server's keys.")
    if header[0] > _LATEST:
        raise _broken(
            f"The sealed state is of version {header[0]}, and this server reads up to version "
            f"{_LATEST}. A later release has sealed it, or it is damaged."
        )
    try:
        content = key.sealer.decrypt(header[_NONCE_START:], sealed[_HEADER_END:], header)
    except InvalidTag:
        raise _broken("The sealed state has been altered or cut off.") from None
    its_log_id, game_id, link_hash, digest, key_id, signature = _PLACE.unpack_from(content)
    if its_log_id != log_id:
        raise OtherLog(ServiceReason.BROKEN_SEAL, "The sealed state belongs to another log.")
    try:
        match = _read_match(header[0], content[_PLACE.size :])
    except Refusal as refusal:
        if refusal.reason is Reason.UNKNOWN_RULESET:
            raise cannot_referee(refusal.message) from None
        raise
    return SignedMatch(game_id.hex(), match, link_hash, digest, key_id.hex(), signature)


def _read_match(version: int, body: bytes) -> Match:
    if version < _LATEST:
        return (read_version_1 if version == _FIRST else read_version_2)(body)
    [length] = _LENGTH.unpack_from(body)
    state = MatchState.FromString(body[_LENGTH.size : _LENGTH.size + length])
    if state.version > VERSION:
        raise _broken("A later release has sealed the state, and this server cannot read it.")
    return read_match(state)


def _broken(message: str) -> Refusal:
    return Refusal(ServiceReason.BROKEN_SEAL, message)
