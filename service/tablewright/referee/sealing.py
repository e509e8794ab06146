"""Sealed states: a version byte, the key's id and a nonce, then AES-256-GCM-SIV over the rest.

The nonce is the start of the latest entry's hash. So sealing one position twice gives the same bytes,
as a repeated call must, and no two positions share a nonce.
"""

import struct
from typing import Final

from cryptography.exceptions import InvalidTag

from tablewright.engine.open_state import read_state, write_state
from tablewright.games.refusal import Refusal
from tablewright.referee.keys import Key, Keyring
from tablewright.referee.reasons import ServiceReason
from tablewright.referee.standing import Standing
from tablewright.v1.game_pb2 import OpenState

_VERSION: Final = b"\x01"
_NONCE_START: Final = 1 + 8
_HEADER_END: Final = _NONCE_START + 12

# The log's id, the game's id, and the latest entry's hash, digest, key id and signature.
# An encoded OpenState follows.
_PLACE: Final = struct.Struct("16s16s32s32s8s64s")


def seal(key: Key, log_id: bytes, standing: Standing) -> bytes:
    nonce = standing.link_hash[: _HEADER_END - _NONCE_START]
    header = _VERSION + bytes.fromhex(key.key_id) + nonce
    place = _PLACE.pack(
        log_id,
        bytes.fromhex(standing.game_id),
        standing.link_hash,
        standing.digest,
        bytes.fromhex(standing.key_id),
        standing.signature,
    )
    return header + key.sealer.encrypt(nonce, place + write_state(standing.game), header)


def unseal(keyring: Keyring, log_id: bytes, sealed: bytes) -> Standing:
    header = sealed[:_HEADER_END]
    key = keyring.by_id.get(header[1:_NONCE_START].hex())
    if key is None or len(header) < _HEADER_END or not header.startswith(_VERSION):
        raise Refusal(
            ServiceReason.BROKEN_SEAL,
            "The sealed state is damaged, or was not sealed with this server's keys.",
        )
    try:
        content = key.sealer.decrypt(header[_NONCE_START:], sealed[_HEADER_END:], header)
    except InvalidTag:
        raise Refusal(
            ServiceReason.BROKEN_SEAL, "The sealed state has been altered or cut off."
        ) from None
    its_log_id, game_id, link_hash, digest, key_id, signature = _PLACE.unpack_from(content)
    if its_log_id != log_id:
        raise Refusal(ServiceReason.BROKEN_SEAL, "The sealed state belongs to another log.")
    game = read_state(OpenState.FromString(content[_PLACE.size :]))
    return Standing(game_id.hex(), game, link_hash, digest, key_id.hex(), signature)
