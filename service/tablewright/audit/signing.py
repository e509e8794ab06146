"""Who signed what, in a game where players sign. `match/own_keys.py` says which key is a seat's own."""

from base64 import b64encode
from dataclasses import asdict, dataclass, replace
from enum import StrEnum, auto
from typing import Any

from tablewright.match.deeds import Deed
from tablewright.match.match import Match
from tablewright.match.own_keys import OwnKeys
from tablewright.match.roster import Roster, fingerprint
from tablewright.match.table_actions import Cut, Sit, TokenReplaced
from tablewright.v1.table_pb2 import Hints


class CutStatus(StrEnum):
    IN_DEALS = auto()
    RECORDED = auto()
    """It is revealed, but nothing has been dealt, or there is no seed to check the deals by."""
    PROMISED = auto()
    NONE = auto()


@dataclass
class SeatKey:
    """One key in one seat."""

    public_key: bytes
    sat_at: int | None = None
    """None for a named key that never came."""
    moves: int = 0
    first_move_at: int | None = None
    cut: CutStatus = CutStatus.NONE

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.public_key)

    def as_json(self) -> dict[str, Any]:
        in_base64 = b64encode(self.public_key).decode()
        return {"fingerprint": self.fingerprint, **asdict(self), "public_key": in_base64}


@dataclass(frozen=True)
class SigningSeat:
    is_bots: bool
    is_named: bool
    key: SeatKey | None
    """Its own."""
    other_keys: list[SeatKey]

    def every_key(self) -> list[SeatKey]:
        return ([] if self.key is None else [self.key]) + self.other_keys

    def as_json(self) -> dict[str, Any]:
        return {
            "bot": self.is_bots,
            "named": self.is_named,
            "key": self.key and self.key.as_json(),
            "other_keys": [key.as_json() for key in self.other_keys],
        }


@dataclass
class Invitation:
    """One that the host has made in place of a seat's token."""

    position: int
    seat: int
    taken_at: int | None = None
    taken_by: str | None = None
    """A fingerprint."""


@dataclass(frozen=True)
class Signing:
    hints: str
    """None, quick or any."""
    is_closed: bool
    is_dealt: bool
    seats: list[SigningSeat]
    invitations: list[Invitation]

    def as_json(self) -> dict[str, Any]:
        return {
            "hints": self.hints,
            "closed": self.is_closed,
            "dealt": self.is_dealt,
            "seats": [seat.as_json() for seat in self.seats],
            "invitations": [asdict(each) for each in self.invitations],
        }


class SeatHistory:
    """Which keys have held each seat. It is shown each sound entry's match in turn."""

    def __init__(self) -> None:
        self._own_keys = OwnKeys()
        self._seated: dict[tuple[int, bytes], SeatKey] = {}
        """By seat and key, in the order of their sitting down."""
        self._invitations: list[Invitation] = []
        self._untaken: dict[int, Invitation] = {}

    def note(self, match: Match) -> None:
        roster, deed = match.roster, match.deed
        if roster is None or deed is None or (seat := deed.seat) is None:
            return
        if deed.signed is not None:
            self._note_signed(deed, seat, roster.keys[seat], match.position)
        if deed.is_move():
            return
        self._note_invitation(deed, seat, roster, match.position)
        self._own_keys.note(roster)

    def keys_behind(self, match: Match) -> tuple[bytes, bytes]:
        """The key that has signed the latest entry, and its seat's own. Both are empty if none has."""
        roster, deed = match.roster, match.deed
        if roster is None or deed is None or deed.signed is None or deed.seat is None:
            return b"", b""
        return roster.keys[deed.seat], self._own_keys.of(roster, deed.seat)

    def signing(self, match: Match, deals_checked: bool) -> Signing:
        """As far as `match`, the last that it was shown."""
        roster = match.roster
        assert roster is not None
        keys: list[dict[bytes, SeatKey]] = [
            {key: SeatKey(key)} if key else {} for key in roster.named_keys
        ]
        for (seat, key), seated in self._seated.items():
            keys[seat][key] = replace(seated, cut=_cut_of(seated, seat, roster, deals_checked))
        seats = []
        for seat, held in enumerate(keys):
            own = held.pop(self._own_keys.of(roster, seat), None)
            is_bots, is_named = seat in match.seating.levels, bool(roster.named_keys[seat])
            seats.append(SigningSeat(is_bots, is_named, own, list(held.values())))
        hints = hints_name(match)
        return Signing(hints, roster.is_closed, roster.is_dealt(), seats, self._invitations)

    def _note_signed(self, deed: Deed, seat: int, key: bytes, position: int) -> None:
        """A key's first entry in a seat is its sitting."""
        seated = self._seated.setdefault((seat, key), SeatKey(key, position))
        if deed.is_move():
            seated.moves += 1
            seated.first_move_at = seated.first_move_at or position
        elif isinstance(deed.action, Cut):
            seated.cut = CutStatus.RECORDED

    def _note_invitation(self, deed: Deed, seat: int, roster: Roster, position: int) -> None:
        """A seat with a named key is open to no other, whatever becomes of its token."""
        if isinstance(deed.action, TokenReplaced) and not roster.named_keys[seat]:
            self._untaken[seat] = Invitation(position, seat)
            self._invitations.append(self._untaken[seat])
        elif isinstance(deed.action, Sit) and (invitation := self._untaken.pop(seat, None)):
            invitation.taken_at, invitation.taken_by = position, fingerprint(roster.keys[seat])


def hints_name(match: Match) -> str:
    return Hints.Name(Hints.ValueType(match.hints)).removeprefix("HINTS_").lower()


def _cut_of(key: SeatKey, seat: int, roster: Roster, deals_checked: bool) -> CutStatus:
    if key.cut is CutStatus.RECORDED:
        return CutStatus.IN_DEALS if roster.is_dealt() and deals_checked else CutStatus.RECORDED
    is_owed = roster.keys[seat] == key.public_key and roster.owes_cut(seat)
    return CutStatus.PROMISED if is_owed else CutStatus.NONE
