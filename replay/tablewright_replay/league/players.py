"""Telling players apart: by the seat's own key where it has one, and otherwise by name.

A name proves nothing, so it never joins two keys, or a key and a seat that was played without one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tablewright.facade.audit import Verdict
from tablewright.facade.rules import fingerprint, name_key, typed_name_key
from tablewright.v1.game_pb2 import Outcome, Setup
from tablewright.v1.table_pb2 import ON_TIMEOUT_FORFEIT


@dataclass(frozen=True, slots=True)
class Seat:
    """A person's seat in one game."""

    number: int
    name: str
    name_key: str
    key: bytes
    """Its own. Empty if it has none."""
    other_keys: tuple[bytes, ...]
    """Those that the host let in by a new invitation."""
    never_sat: bool
    """Whether players sign, and its own player did not come."""
    moves: int
    own_moves: int
    bot_moves: int
    """While it was away, and when its time ran out."""
    other_keys_moves: int

    def is_absent(self) -> bool:
        """Whether others played most of it. The host's moves are no sign: a site may send them all."""
        return self.never_sat or 2 * (self.bot_moves + self.other_keys_moves) > self.moves


def seats_of(verdict: Verdict, setup: Setup, outcome: Outcome) -> Iterator[Seat]:
    """Of a sound game. A seat that was a bot's from the start is nobody's."""
    bots, name_keys = {bot.seat for bot in setup.bots}, list(map(typed_name_key, verdict.players))
    if len(set(name_keys)) < len(name_keys):  # An old game's names may differ only so.
        name_keys = list(map(name_key, verdict.players))
    by_other_keys = verdict.other_keys_moves()
    forfeits = setup.clock.on_timeout == ON_TIMEOUT_FORFEIT
    for seat, name in enumerate(verdict.players):
        if seat in bots:
            continue
        signing = verdict.signing and verdict.signing.seats[seat]
        key = signing.key if signing else None
        by_server = verdict.bot_moves[seat] + verdict.timeouts[seat]
        has_forfeited = verdict.ending == "timed_out" and outcome.resigned_seat == seat
        has_forfeited |= forfeits and seat in verdict.withdrawn and verdict.timeouts[seat] > 0
        yield Seat(
            seat,
            name,
            name_keys[seat],
            key=key.public_key if key else b"",
            other_keys=tuple(other.public_key for other in signing.other_keys) if signing else (),
            never_sat=signing is not None and (key is None or key.sat_at is None),
            moves=verdict.own_moves[seat] + verdict.host_moves[seat] + by_server,
            own_moves=verdict.own_moves[seat] - by_other_keys[seat],
            bot_moves=by_server - has_forfeited,
            other_keys_moves=by_other_keys[seat],
        )


class Player(NamedTuple):
    name: str
    """As in their latest game. It is users' text."""
    key: bytes
    label: str
    """The name, and the key's fingerprint too if another player has that name."""

    @property
    def fingerprint(self) -> str | None:
        return fingerprint(self.key) if self.key else None


class Players:
    """Who sat in these seats, which come oldest first."""

    def __init__(self, seats: Iterable[Seat]) -> None:
        seats = list(seats)
        self._keys: defaultdict[str, dict[bytes, None]] = defaultdict(dict)
        """By name, the seats' own keys."""
        for seat in seats:
            if seat.key:
                self._keys[seat.name_key][seat.key] = None
        self._names: defaultdict[bytes | str, dict[str, str]] = defaultdict(dict)
        """By identity, each name that it has had, the latest last."""
        self._holders: defaultdict[str, dict[bytes, str]] = defaultdict(dict)
        """By name, each key that has played under it, or the empty one, with a spelling."""
        for seat in seats:
            identity = self._identity(seat)
            self._names[identity].pop(seat.name_key, None)
            self._names[identity][seat.name_key] = seat.name
            for key in (_key_of(identity), *seat.other_keys):
                self._holders[seat.name_key][key] = seat.name
        latest = {identity: [*names.items()][-1] for identity, names in self._names.items()}
        namesakes = Counter(key for key, _ in latest.values())
        self._players = {
            identity: _player(name, _key_of(identity), namesakes[key] > 1)
            for identity, (key, name) in latest.items()
        }

    def of(self, seat: Seat) -> Player:
        return self._players[self._identity(seat)]

    def called(self, name: str) -> list[Player]:
        """All who have played under a name, however it is typed."""
        wanted = typed_name_key(name)
        return [
            self._players[identity]
            for identity, names in self._names.items()
            if wanted in map(typed_name_key, names.values())
        ]

    def remarks(self) -> Iterator[str]:
        """Where names and keys do not go one to one. The sentences hold users' text."""
        for holders in self._holders.values():
            if len(holders) > 1:
                keys = " and ".join(map(_key_name, holders))
                yield f"The name {[*holders.values()][-1]} has played with {keys}."
        for identity, names in self._names.items():
            if len(names) > 1:
                key = fingerprint(_key_of(identity))
                yield f"The key {key} has played as {' and as '.join(names.values())}."

    def _identity(self, seat: Seat) -> bytes | str:
        """A seat that nobody took earns nothing, so it may go to the one key that has its name."""
        keys = self._keys.get(seat.name_key, {})
        if not seat.key and seat.never_sat and len(keys) == 1:
            return next(iter(keys))
        return seat.key or seat.name_key


def _key_of(identity: bytes | str) -> bytes:
    return identity if isinstance(identity, bytes) else b""


def _key_name(key: bytes) -> str:
    return f"key {fingerprint(key)}" if key else "no key"


def _player(name: str, key: bytes, has_namesake: bool) -> Player:
    return Player(name, key, f"{name} ({_key_name(key)})" if has_namesake else name)
