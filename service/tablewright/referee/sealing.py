"""Sealed states: a version byte, the key's id and a nonce, then AES-256-GCM-SIV over the content.

The nonce is the start of the latest entry's hash. So sealing one position twice gives the same bytes,
as a repeated call must, and no two positions share a nonce.

The content is the place in the log, and then, by version:

1. An encoded `OpenState`. The match's position is the game's count of moves.
2. The match's position, the length of an encoded `OpenState`, that state, and zeros as padding.

A match is sealed in the lowest version that can hold it, so that older servers read all that they can.
"""

import struct
from typing import Final

from cryptography.exceptions import InvalidTag

from tablewright.engine.game import Game
from tablewright.engine.open_state import read_state, write_state
from tablewright.games.refusal import Reason, Refusal, quote
from tablewright.log.match import Match
from tablewright.referee.keys import Key, Keyring
from tablewright.referee.reasons import ServiceReason, cannot_referee
from tablewright.referee.signed_match import SignedMatch
from tablewright.v1.game_pb2 import OpenState

_PLAIN: Final = 1
_PADDED: Final = 2
_LATEST: Final = _PADDED
_NONCE_START: Final = 1 + 8
_HEADER_END: Final = _NONCE_START + 12

# The log's id, the game's id, and the latest entry's hash, digest, key id and signature.
_PLACE: Final = struct.Struct("16s16s32s32s8s64s")
_POSITION_AND_LENGTH: Final = struct.Struct(">II")
_AROUND_THE_TABLE: Final = 256
"""Room for the rest of an `OpenState`: the game's name and version, the moves, seed and outcome."""


def seal(key: Key, log_id: bytes, signed: SignedMatch) -> bytes:
    version, body = _write_match(signed.match)
    nonce = signed.link_hash[: _HEADER_END - _NONCE_START]
    header = bytes([version]) + bytes.fromhex(key.key_id) + nonce
    place = _PLACE.pack(
        log_id,
        bytes.fromhex(signed.game_id),
        signed.link_hash,
        signed.digest,
        bytes.fromhex(signed.key_id),
        signed.signature,
    )
    return header + key.sealer.encrypt(nonce, place + body, header)


def unseal(keyring: Keyring, log_id: bytes, sealed: bytes) -> SignedMatch:
    header = sealed[:_HEADER_END]
    key = keyring.by_id.get(header[1:_NONCE_START].hex())
    if key is None or len(header) < _HEADER_END or header[0] < _PLAIN:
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
        raise _broken("The sealed state belongs to another log.")
    match = _read_match(header[0], content[_PLACE.size :])
    return SignedMatch(game_id.hex(), match, link_hash, digest, key_id.hex(), signature)


def check_sealable(match: Match) -> None:
    """A plug-in may reject a state of its own making. Once logged, that would stop even an abort."""
    if match.game.ruleset.may_fail:
        _read_game(write_state(match.game))


def _write_match(match: Match) -> tuple[int, bytes]:
    """The version, and the content that follows the place."""
    game = match.game
    if game.given_names:  # They would only lengthen every sealed state.
        game = game.copy()
        game.given_names = []
    state, room = write_state(game), game.ruleset.state_room
    if not room and match.position == game.position:
        return _PLAIN, state
    length = room + _AROUND_THE_TABLE if room else len(state)
    assert len(state) <= length, "its length would tell of its cards"
    padded = state.ljust(length, b"\0")
    return _PADDED, _POSITION_AND_LENGTH.pack(match.position, len(state)) + padded


def _read_match(version: int, body: bytes) -> Match:
    if version == _PLAIN:
        game = _read_game(body)
        return Match(game, game.position, 0, None, [])
    position, length = _POSITION_AND_LENGTH.unpack_from(body)
    start: int = _POSITION_AND_LENGTH.size
    return Match(_read_game(body[start : start + length]), position, 0, None, [])


def _read_game(state: bytes) -> Game:
    message = OpenState.FromString(state)
    try:
        return read_state(message)
    except Refusal as refusal:
        if refusal.reason is Reason.UNKNOWN_RULESET:
            raise cannot_referee(refusal.message) from None
        if not message.HasField("plugin"):
            raise
        # The plug-in's own words may name hidden cards.
        raise Refusal(
            Reason.PLUGIN_FAULT,
            f"The plug-in for {quote(message.plugin.ruleset)} failed to read a state of its own.",
        ) from refusal


def _broken(message: str) -> Refusal:
    return Refusal(ServiceReason.BROKEN_SEAL, message)
