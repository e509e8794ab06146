"""Tokens: `tw1.ROLE.KEY_ID.MAC`. Checking one needs no look-up.

In a replacement, ROLE ends with its generation, as in `seat2-1`. Only a match can tell whether a token
has been replaced: see `Role.check_current`.
"""

import hmac
from typing import Final

from tablewright.games.refusal import Refusal
from tablewright.referee.keys.keyring import Key, Keyring
from tablewright.referee.keys.roles import ROLES, Role
from tablewright.referee.reasons import ServiceReason

_MAC_BYTES: Final = 16
_GENERATION_DIGITS: Final = 6
_ROLES: Final = {role.name: role for role in ROLES}


def issue_token(key: Key, game_id: str, role: Role) -> str:
    name = f"{role.name}-{role.generation}" if role.generation else role.name
    mac = key.token_mac(f"{game_id}.{name}".encode())
    return f"tw1.{name}.{key.key_id}.{mac[:_MAC_BYTES].hex()}"


def check_token(keyring: Keyring, game_id: str, token: str) -> Role:
    if not token:
        raise Refusal(
            ServiceReason.BAD_TOKEN, "A refereed game needs a token. CreateGame gave them out."
        )
    parts = token.split(".", 3)
    if len(parts) == 4 and token.isascii():
        role, key = _ROLES.get(parts[1]) or _later_role(parts[1]), keyring.by_id.get(parts[2])
        if role and key and hmac.compare_digest(token, issue_token(key, game_id, role)):
            return role
    raise Refusal(ServiceReason.BAD_TOKEN, "The token is not one of this game's.")


def _later_role(name: str) -> Role | None:
    first, _, generation = name.partition("-")
    if first in _ROLES and generation.isdigit() and len(generation) <= _GENERATION_DIGITS:
        return _ROLES[first].in_generation(int(generation))
    return None
