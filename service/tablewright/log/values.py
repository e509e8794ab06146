"""What is handed to a store, and what it hands back."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, NamedTuple

from tablewright.ledger.leaves import Kind
from tablewright.match.duties import Due
from tablewright.match.match import Match
from tablewright.record.chain import Link
from tablewright.record.snapshots import Snapshot

PAGE: Final = 128
"""The rows to read or append at once, so that memory stays flat and no lock is held for long."""

PROBE_BYTES: Final = 2**16
"""After a write has failed, a log counts as healthy again once it has taken a write of this size."""


@dataclass(frozen=True)
class Identity:
    """Made with the log, and kept by its backups and copies."""

    log_id: bytes
    """16 random bytes. A sealed state names them, and another log refuses it."""
    salt: bytes
    """32 secret bytes, which turn a request id into a game id."""

    def is_whole(self) -> bool:
        return (len(self.log_id), len(self.salt)) == (16, 32)


def new_identity() -> Identity:
    return Identity(secrets.token_bytes(16), secrets.token_bytes(32))


class StoredGame(NamedTuple):
    game_id: str
    created_ms: int
    seed: bytes | None
    """Kept beside the chain while the game runs. None once the last entry has revealed it."""
    owner: str = ""
    """The name of the API key that made it. It is not in the entries."""

    @property
    def is_running(self) -> bool:
        return self.seed is not None


def row_for(game_id: str, first: Match, owner: str = "") -> StoredGame:
    """For a new game. Its first deal may have ended it."""
    seed = first.game.chance.reveal() if first.game.outcome is None else None
    return StoredGame(game_id, first.time_ms, seed, owner)


class Derived(NamedTuple):
    """What is kept beside a game's entries. The first two can be rebuilt from them."""

    due: Due | None = None
    snapshots: Sequence[Snapshot] = ()
    imported_proof: bytes | None = None
    """For a game that was played in another log: the `ledger` of its record as JSON, or b""."""


NOTHING_DERIVED: Final = Derived()


class WholeGame(NamedTuple):
    row: StoredGame
    links: Sequence[Link]
    derived: Derived = NOTHING_DERIVED


class NewRows(NamedTuple):
    """What some games add to each table."""

    games: list[StoredGame]
    entries: list[tuple[str, int, bytes, bytes, bytes]]
    leaf_queue: list[tuple[str, str]]
    due: list[tuple[str, int, int, int]]
    snapshots: list[tuple[str, int, bytes]]
    imports: list[tuple[str, bytes]]


def rows_of(games: Sequence[WholeGame]) -> NewRows:
    rows = NewRows([], [], [], [], [], [])
    for row, links, (due, snapshots, imported_proof) in games:
        game_id, kinds = row.game_id, [Kind.START] if row.is_running else [Kind.START, Kind.END]
        if imported_proof is not None:
            kinds = [Kind.IMPORTED]
            rows.imports.append((game_id, imported_proof))
        rows.games.append(row)
        rows.entries.extend(map(entry_row, links))
        rows.leaf_queue.extend([(game_id, kind.value) for kind in kinds])
        rows.snapshots.extend([(game_id, *each) for each in dict(snapshots).items()])
        if due is not None:
            rows.due.append((game_id, links[-1].position, int(due.duty), due.time_ms))
    return rows


def entry_row(link: Link) -> tuple[str, int, bytes, bytes, bytes]:
    return link.game_id, link.position, link.entry, link.signature, link.hash()


class Append(NamedTuple):
    link: Link
    previous_hash: bytes
    ends_game: bool
    """If so, the game's seed and its row of `due` go, and its last leaf is queued."""
    due: Due | None = None
    """It replaces the game's row of `due`, and any hold on that."""
    was_due: bool = False
    """Whether the game has such a row, which goes if nothing replaces it."""
    snapshot: Snapshot | None = None

    def new_due(self) -> Due | None:
        return None if self.ends_game else self.due

    def clears_due(self) -> bool:
        return self.ends_game or (self.was_due and self.due is None)
