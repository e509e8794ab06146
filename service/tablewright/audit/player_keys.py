"""What a game shows of a player's key that the auditor has brought."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from tablewright.audit.signing import CutStatus, SeatKey, Signing
from tablewright.checks.flaws import Fault, Flaw
from tablewright.engine.players import typed_name_key
from tablewright.match.roster import fingerprint


@dataclass(frozen=True)
class PlayerKey:
    public_key: bytes
    name: str | None = None
    """Any seat in this name is held to the key, even if the key never sat there."""

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.public_key)

    def is_for(self, player: str) -> bool:
        return self.name is not None and typed_name_key(self.name) == typed_name_key(player)


@dataclass(frozen=True)
class KeyCheck:
    """One seat that is in the player's name, or that the key held or was named for."""

    given: PlayerKey
    seat: int
    key: SeatKey | None
    """None if it had no place there."""
    other_keys: list[SeatKey]

    def has_sat(self) -> bool:
        return self.key is not None and self.key.sat_at is not None

    def moves(self) -> int:
        return 0 if self.key is None else self.key.moves

    def others_moves(self) -> int:
        return sum(key.moves for key in self.other_keys)

    def cut(self) -> CutStatus:
        return CutStatus.NONE if self.key is None else self.key.cut

    def faults(self) -> Iterator[Fault]:
        for other in self.other_keys:
            if other.first_move_at is not None:
                yield Fault(
                    Flaw.OTHER_PLAYER_KEY,
                    other.first_move_at,
                    f"This move for seat {self.seat} is signed by the key {other.fingerprint}, "
                    f"and not by {self.given.fingerprint}.",
                )

    def as_json(self) -> dict[str, Any]:
        return {
            "fingerprint": self.given.fingerprint,
            "name": self.given.name,
            "seat": self.seat,
            "sat": self.has_sat(),
            "moves": self.moves(),
            "other_keys_moves": self.others_moves(),
            "cut": self.cut(),
        }


def check_keys(
    keys: Sequence[PlayerKey], players: Sequence[str], signing: Signing | None
) -> Iterator[KeyCheck]:
    for given in keys:
        for seat, player in enumerate(players):
            held = [] if signing is None else signing.seats[seat].every_key()
            key = next((each for each in held if each.public_key == given.public_key), None)
            if key is not None or given.is_for(player):
                yield KeyCheck(given, seat, key, [each for each in held if each is not key])
