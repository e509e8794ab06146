"""A new game's arguments, from Python's forms to the API's."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from operator import index
from typing import SupportsIndex, TypeAlias

from grpc import StatusCode

from tablewright.v1.game_pb2 import Event, Script
from tablewright_client._errors import InvalidRequest
from tablewright_client._integers import plain_int, required_int

Players: TypeAlias = SupportsIndex | Sequence[str] | None
"""How many, or their names in seat order. None is the game's default."""
TableRules: TypeAlias = Mapping[str, str | SupportsIndex] | None
Seed: TypeAlias = bytes | SupportsIndex | None
"""A number stands for its decimal digits, so 7 is b"7". None picks one at random."""


def count_and_names(players: Players) -> tuple[int, list[str]]:
    """The count is 0 if it is left to the game."""
    if isinstance(players, str):
        raise TypeError("`players` is a number or a list of names, not one string.")
    if players is None:
        return 0, []
    players = plain_int(players)
    if not players:
        raise InvalidRequest(StatusCode.INVALID_ARGUMENT, "BAD_PLAYERS", "A game needs players.")
    return (len(players), list(players)) if isinstance(players, Iterable) else (index(players), [])


def rule_texts(rules: TableRules) -> dict[str, str]:
    return {
        name: str(value).lower() if isinstance(value, bool) else str(plain_int(value))
        for name, value in (rules or {}).items()
    }


def seed_bytes(seed: Seed) -> bytes:
    if seed is None:
        return secrets.token_bytes(16)
    if isinstance(seed, bytes):
        return seed
    return b"%d" % required_int(seed, "`seed` is an integer or bytes")


def chance_of(seed: Seed, script: Sequence[Event] | None) -> tuple[bytes, Script | None]:
    """The seed is picked here: left to a server, each attempt of a call would get another."""
    if script is None:
        return seed_bytes(seed), None
    if seed is not None:
        raise ValueError("Give a seed or a script, not both.")
    return b"", Script(events=script)
