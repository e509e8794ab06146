"""The ledger's tables: its leaves, the queue for them, and what imported games came with.

A leaf is queued by the write that adds its entry, so no kill comes between the two. Leaves go in a batch
at a time, and the last row of each batch has the head that was signed for it.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from tablewright.ledger.heads import Head, Tree, first_origin, read_head
from tablewright.ledger.leaves import GameLeaf, Kind, read_leaf
from tablewright.ledger.proofs import Proof, ProvenLeaf
from tablewright.ledger.tree import EMPTY_ROOT, HASH_BYTES, Subtree, inclusion_paths
from tablewright.log.catalogue import is_id_prefix
from tablewright.log.database import Database
from tablewright.log.errors import damaged_ledger

MOST_LEAVES: Final = 256
"""In one batch, and in one read."""
NO_GAME: Final = ""
"""The `game_id` of a leaf that is about the log itself."""


class LeafRow(NamedTuple):
    position: int
    game_id: str
    owner: str
    """The game's. It is no part of the leaf, and lets the feed go by owner once the game is archived."""
    leaf: bytes
    hashes: bytes
    """Of the subtrees that this leaf completes, as `Frontier.add` gives them."""
    head: str | None

    def game_leaf(self) -> GameLeaf | None:
        leaf = read_leaf(self.leaf)
        return leaf if isinstance(leaf, GameLeaf) and leaf.game_id == self.game_id else None


class Queued(NamedTuple):
    game_id: str
    kind: str
    """That of the leaf which is due."""
    owner: str
    waited_ms: int


class Ledger(ABC):
    """What a writable store reads from it is durable."""

    _db: Database

    @abstractmethod
    def queued(self, limit: int) -> list[Queued]:
        """Those that have waited longest."""

    @abstractmethod
    def extend(
        self, rows: Sequence[LeafRow], dequeued: Sequence[Queued], removed: Sequence[str] = ()
    ) -> bool:
        """Durably add a batch, shorten the queue and remove these games: all of it, or nothing.

        False if the batch's first position is taken. There may be no rows. Of a long game, some rows are
        left for `Maintenance.clear_remains`.
        """

    @abstractmethod
    def rows(self, start: int, limit: int = MOST_LEAVES) -> list[LeafRow]:
        """From a position on, in order."""

    @abstractmethod
    def rows_at(self, positions: Sequence[int]) -> list[LeafRow]:
        """In any order."""

    @abstractmethod
    def rows_for(self, game_ids: Sequence[str]) -> list[LeafRow]:
        """In order."""

    @abstractmethod
    def last(self) -> LeafRow | None: ...

    @abstractmethod
    def next_with_head(self, position: int) -> LeafRow | None:
        """The first row from this position on that has a head."""

    @abstractmethod
    def imported_proof(self, game_id: str) -> bytes | None:
        """The JSON that an imported game's record had, or b"". None if the game was played here."""

    @abstractmethod
    def _archived(self, prefix: str) -> list[LeafRow]:
        """At most one `archived` leaf, of a game whose id starts so."""

    def head(self) -> Head | None:
        """The latest, unless there are no leaves. Its signature is the caller's to check."""
        row = self.last()
        return None if row is None else self._head_of(row)

    def tree(self) -> Tree:
        head = self.head()
        return head.tree if head else Tree(first_origin(self._db.identity.log_id), 0, EMPTY_ROOT)

    def walk(self, start: int, stop: int) -> Iterator[list[LeafRow]]:
        """The rows between two positions, a page at a time. Of a damaged ledger, some may be missing."""
        while page := [row for row in self.rows(start) if start <= row.position < stop]:
            yield page
            start = page[-1].position + 1

    def hashes(self, subtrees: Sequence[Subtree]) -> dict[Subtree, bytes]:
        rows = self.rows_at(sorted({each.last for each in subtrees})) if subtrees else []
        stored, hashes = {row.position: row.hashes for row in rows}, {}
        for each in subtrees:
            start = each.height * HASH_BYTES
            hashes[each] = stored.get(each.last, b"")[start : start + HASH_BYTES]
            if len(hashes[each]) != HASH_BYTES:
                raise damaged_ledger(self._db.location, f"it lacks a hash at leaf {each.last}")
        return hashes

    def leaves_of(self, game_id: str) -> dict[Kind, LeafRow]:
        rows = reversed(self.rows_for([game_id]))
        return {leaf.kind: row for row in rows if (leaf := row.game_leaf())}

    def is_archived(self, game_id: str) -> bool:
        return Kind.ARCHIVED in self.leaves_of(game_id)

    def first_archived(self, prefix: str) -> str | None:
        """The id of an archived game that starts so."""
        rows = self._archived(prefix) if is_id_prefix(prefix) else []
        return next((row.game_id for row in rows if row.game_leaf()), None)

    def prove(self, rows: Sequence[LeafRow]) -> Proof:
        """Under the first head that covers them all, so that the proof never changes."""
        latest = max(rows)
        covering = latest if latest.head else self.next_with_head(latest.position)
        head = self._head_of(covering or latest)
        paths = inclusion_paths([row.position for row in rows], head.tree.size, self.hashes)
        leaves = zip(rows, paths, strict=True)
        return Proof(head, [ProvenLeaf(row.position, row.leaf, path) for row, path in leaves])

    def _head_of(self, row: LeafRow) -> Head:
        head = read_head(row.head or "")
        if head is None or head.tree.size != row.position + 1:
            raise damaged_ledger(self._db.location, f"it lacks the head at leaf {row.position}")
        return head
