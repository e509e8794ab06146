"""What the auditor brings from elsewhere: the keys that it pins or owns, and players' receipts and keys."""

import json
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Final

from tablewright.audit.kept_heads import KeptHead
from tablewright.audit.player_keys import PlayerKey
from tablewright.games.refusal import quote
from tablewright.record.chain import signed_message, verifies

PUBLIC_KEYS_FORMAT: Final = "tablewright-public-keys"


@dataclass(frozen=True)
class Receipt:
    path: str
    game_id: str
    position: int
    digest: bytes
    key_id: str
    signature: bytes

    def doubt(self, keys: Mapping[str, bytes]) -> str | None:
        """Why the receipt is no evidence, unless one of these keys has signed it."""
        if self.key_id not in keys:
            return (
                f"The receipt {self.path} cannot be checked: its key {quote(self.key_id)} is not "
                "known here. If that is the server's, give it with --public-key."
            )
        message = signed_message(self.game_id, self.position, self.digest)
        if not verifies(keys[self.key_id], self.signature, message):
            return (
                f"The receipt {self.path} is forged or damaged: its signature for position "
                f"{self.position} does not hold."
            )
        return None


@dataclass(frozen=True)
class Trust:
    pinned: dict[str, bytes] = field(default_factory=dict)
    """If there are any, a game that another key has signed is unsound."""
    receipts: dict[str, list[Receipt]] = field(default_factory=dict)
    """By game id."""
    own: dict[str, bytes] = field(default_factory=dict)
    """The keys of the user's own server, unless others are pinned. They rule out no other server's."""
    any_signer: bool = False
    player_keys: list[PlayerKey] = field(default_factory=list)
    heads: list[KeptHead] = field(default_factory=list)
    """Those that came with the receipts."""

    def vouched_keys(self) -> dict[str, bytes]:
        return self.pinned or self.own


def format_public_keys(keys: Mapping[str, bytes]) -> str:
    listed = [
        {"key_id": key_id, "public_key": b64encode(key).decode()}
        for key_id, key in sorted(keys.items())
    ]
    return json.dumps({"format": PUBLIC_KEYS_FORMAT, "version": 1, "keys": listed}, indent=2) + "\n"
