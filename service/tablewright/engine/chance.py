"""Where a game's deals and draws come from: a seed, by move or by deal, or a script.

A refereed game commits to a secret in its first entry, and reveals it in its last. That is its seed,
unless players have cut. docs/records.md specifies all this, and the streams.
"""

import secrets
from hashlib import sha256
from typing import Final

from tablewright.games.refusal import Reason, Refusal
from tablewright.games.stream import Stream
from tablewright.games.table import Event, Table

DEAL_STREAMS: Final = "deal_streams"
"""The feature that a game needs if its chance goes by deal."""

MAX_SEED_BYTES: Final = 64

_BY_DEAL_LABEL: Final = b"tablewright/v2/chance"
_COMMITMENT_LABEL: Final = b"tablewright/v1/commitment"
_SHUFFLE_LABEL: Final = b"tablewright/v1/shuffle"


class Chance:
    """It never changes. All the deals and draws that follow one move come from one of its streams."""

    def __init__(self, seed: bytes, secret: bytes = b"") -> None:
        self.seed = checked_seed(seed)
        self._secret = secret or seed

    def stream(self, moves: int) -> Stream:
        return Stream(self.seed, moves)

    def choose(self, table: Table, stream: Stream, made: int) -> Event:
        """The deal or draw that is due, after `made` others from the same stream."""
        return table.roll(stream)

    def after(self, made: int) -> "Chance":
        """What is left once a stream has served for so many."""
        return self

    def cut(self, game_id: str, cuts: list[bytes]) -> "Chance":
        """Once the players have cut. `cuts` is by seat, and empty for a seat that had no part."""
        parts = [_SHUFFLE_LABEL, game_id.encode(), bytes([len(self._secret)]), self._secret]
        parts += [bytes([seat]) + cut for seat, cut in enumerate(cuts) if cut]
        return ByDeal(sha256(b"".join(parts)).digest(), 0, self._secret)

    def features(self) -> list[str]:
        return []

    def commitment(self) -> bytes:
        return _commitment_to(self._secret)

    def reveal(self) -> bytes:
        """The secret, which with any cuts tells every card."""
        return self._secret


class ByMove(Chance):
    """The count of moves picks the stream, so whoever knows the seed can steer the deals.

    It is for open games, whose seed is no secret, and for refereed games that lack `deal_streams`.
    """


class ByDeal(Chance):
    """The count of streams used so far picks the next, so a longer auction changes no later hand."""

    def __init__(self, seed: bytes, deals: int = 0, secret: bytes = b"") -> None:
        super().__init__(seed, secret)
        self.deals = deals

    def stream(self, moves: int) -> Stream:
        return Stream(self.seed, self.deals, _BY_DEAL_LABEL)

    def after(self, made: int) -> Chance:
        return ByDeal(self.seed, self.deals + 1, self._secret)

    def features(self) -> list[str]:
        return [DEAL_STREAMS]


class Scripted(Chance):
    """Deals and draws that are given: by a caller, or by the entries of a game whose seed is secret."""

    def __init__(self, events: list[Event], stands_for: Chance | None = None) -> None:
        super().__init__(b"")
        self.events = events
        self._stands_for = stands_for

    def choose(self, table: Table, stream: Stream, made: int) -> Event:
        if made == len(self.events):
            raise Refusal(
                Reason.SCRIPT_EXHAUSTED, "A deal or a draw is due, and the script has run out."
            )
        return self.events[made]

    def after(self, made: int) -> Chance:
        return Scripted(self.events[made:], self._stands_for)

    def cut(self, game_id: str, cuts: list[bytes]) -> Chance:
        return self

    def features(self) -> list[str]:
        return [] if self._stands_for is None else self._stands_for.features()


def checked_seed(seed: bytes) -> bytes:
    if len(seed) > MAX_SEED_BYTES:
        raise Refusal(Reason.LIMIT_EXCEEDED, f"A seed has at most {MAX_SEED_BYTES} bytes.")
    return seed


NO_SEED: Final[Chance] = ByMove(b"")
"""It tells nothing of any real game's cards."""


def random_seed() -> bytes:
    return secrets.token_bytes(32)


def opens(commitment: bytes, seed: bytes) -> bool:
    return 0 < len(seed) <= MAX_SEED_BYTES and _commitment_to(seed) == commitment


def chance_named(features: list[str], seed: bytes) -> Chance:
    """That of a refereed game at its start, by the features in its first entry."""
    return ByDeal(seed) if DEAL_STREAMS in features else ByMove(seed)


def _commitment_to(seed: bytes) -> bytes:
    return sha256(_COMMITMENT_LABEL + seed).digest()
