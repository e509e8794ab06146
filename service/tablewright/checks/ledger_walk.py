"""Accounting for every row of a log's ledger, a page at a time. leaves.py checks each game against it.

Servers may add leaves meanwhile, and `archive` may remove games. Each does so in one transaction, and
no leaf ever changes, so the walk goes as far as the head that was the latest when it began.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Final

from tablewright.checks.flaws import Flaw
from tablewright.ledger.heads import Head, Tree, read_head
from tablewright.ledger.leaves import GameLeaf, Kind, Restoration, read_leaf
from tablewright.ledger.tree import Frontier
from tablewright.log.ledger import NO_GAME, LeafRow
from tablewright.log.store import Store
from tablewright.record.chain import is_game_id, is_id_of

_FOLLOWS: Final[dict[Kind, list[Kind | None]]] = {
    Kind.START: [None],
    Kind.IMPORTED: [None],
    Kind.END: [Kind.START],
    Kind.ARCHIVED: [Kind.END, Kind.IMPORTED],
}
"""What a game's leaf before it may be."""
_LOWEST: Final = -(2**63)


class LedgerWalk:
    """Making one walks the ledger. With `pinned` keys, one of them must have signed the latest head."""

    def __init__(self, store: Store, pinned: Mapping[str, bytes] | None = None) -> None:
        self.faults: list[tuple[Flaw, str]] = []
        self.size = 0
        self.head: Head | None = None
        """The latest, if it is that of the leaves and a key has signed it."""
        self.signer: str | None = None
        self.keys = dict(pinned or {})
        self.started = 0
        self.archived = 0
        """How many games have been moved to an archive."""
        self._store = store
        self._frontier: Frontier | None = Frontier()
        """None from the first break in the tree, which would spoil every later hash."""
        self._origin: str | None = None
        self._is_restored = False
        self._first_seen: dict[tuple[Flaw, str], int] = {}
        self._times_seen = Counter[tuple[Flaw, str]]()
        if (last := store.ledger.last()) is None:
            return
        # After the last row: a key is in the log before it signs.
        self.keys |= {name: key for name, key in store.public_keys().items() if is_id_of(name, key)}
        self.size = max(last.position + 1, 0)
        for page in store.ledger.walk(_LOWEST, self.size):
            self._check_page(page)
        self._check_end(last, pinned or {})

    def _check_page(self, page: Sequence[LeafRow]) -> None:
        by_game: defaultdict[str, list[LeafRow]] = defaultdict(list)
        game_ids = {row.game_id for row in page if is_game_id(row.game_id)}
        for row in self._store.ledger.rows_for(list(game_ids)):
            by_game[row.game_id].append(row)
        for row in page:
            leaf = read_leaf(row.leaf)
            if leaf is None:
                self._note(row, "is no leaf that this release knows", Flaw.WRONG_LEAF)
            elif row.game_id != (leaf.game_id if isinstance(leaf, GameLeaf) else NO_GAME):
                self._note(row, "is kept under the wrong `game_id`", Flaw.MISFILED)
            elif isinstance(leaf, GameLeaf):
                self._check_game_leaf(row, leaf, by_game[row.game_id])
            else:
                self._check_restoration(row, leaf)
            self._check_hashes(row)
            if row.head is not None:
                self._check_head(row, read_head(row.head))

    def _check_game_leaf(self, row: LeafRow, leaf: GameLeaf, its_rows: Sequence[LeafRow]) -> None:
        leaves = [(other, its_leaf) for other in its_rows if (its_leaf := other.game_leaf())]
        earlier = [each for each in leaves if each[0].position < row.position]
        row_before, before = earlier[-1] if earlier else (None, None)
        if (before and before.kind) not in _FOLLOWS[leaf.kind]:
            self._note(row, "is repeated, or out of its game's order", Flaw.WRONG_LEAF)
        elif leaf.event != _event_due(leaf, before) or _archives_another(leaf, before):
            self._note(row, "disagrees with its game's other leaves", Flaw.WRONG_LEAF)
        else:
            self.started += leaf.kind is Kind.START
            self.archived += leaf.kind is Kind.ARCHIVED
        if row_before is not None:
            self._check_owner(row, row_before.owner)
        elif all(each.kind is not Kind.ARCHIVED for _, each in leaves):
            self._find_game(row)

    def _find_game(self, row: LeafRow) -> None:
        """One with entries and no row in `games` is a fault of that game."""
        store, game_id = self._store, row.game_id
        if (game := store.game(game_id)) is not None:
            self._check_owner(row, game.owner)
        elif not store.heads([game_id]) and Kind.ARCHIVED not in store.ledger.leaves_of(game_id):
            message = (
                f"Leaf {row.position} is of the game {game_id}, which the log no longer holds."
            )
            self.faults.append((Flaw.GAME_MISSING, message))

    def _check_owner(self, row: LeafRow, owner: str) -> None:
        if row.owner != owner:
            self._note(row, "has another `owner` than its game", Flaw.MISFILED)

    def _check_restoration(self, row: LeafRow, leaf: Restoration) -> None:
        self._check_owner(row, "")
        self._is_restored = True
        if (frontier := self._frontier) is not None:
            before = Tree(self._origin or leaf.tree.origin, frontier.size, frontier.root())
            if leaf.tree != before:
                self._note(row, "names another tree than the one before it", Flaw.WRONG_LEAF)

    def _check_hashes(self, row: LeafRow) -> None:
        if self._frontier is None:
            return
        if row.position != self._frontier.size:
            self._note(row, f"stands where leaf {self._frontier.size} should")
            self._frontier = None
        elif row.hashes != self._frontier.add(row.leaf):
            self._note(row, "does not give the hashes that are stored with it")
            self._frontier = None

    def _check_head(self, row: LeafRow, head: Head | None) -> None:
        frontier, self.head = self._frontier, None
        self.signer = None if head is None else head.signer_among(self.keys)
        if head is None:
            self._note(row, "has a head that cannot be read")
            return
        if self.signer is None:
            self._note(row, "has a head that none of the log's keys has signed")
        elif frontier is not None and head.tree[1:] != (frontier.size, frontier.root()):
            self._note(row, "has a head of another tree")
        elif self._origin not in (None, head.tree.origin) and not self._is_restored:
            self._note(row, "has a head with a new origin, and follows no `restored` leaf")
        elif frontier is not None:
            self.head = head
        self._origin, self._is_restored = head.tree.origin, False

    def _check_end(self, last: LeafRow, pinned: Mapping[str, bytes]) -> None:
        if last.head is None:
            self._note(last, "is the last, and has no head")
            self.head = None
        for (flaw, fault), position in self._first_seen.items():
            more = self._times_seen[flaw, fault] - 1
            others = f" The same is true of {more:,} more." if more else ""
            self.faults.append((flaw, f"Leaf {position} of the ledger {fault}.{others}"))
        if self.head is not None and pinned and self.head.signer_among(pinned) is None:
            message = (
                f"No pinned key has signed the ledger's latest head. The key {self.signer} has."
            )
            self.faults.append((Flaw.UNTRUSTED_KEY, message))

    def _note(self, row: LeafRow, fault: str, flaw: Flaw = Flaw.BROKEN_LEDGER) -> None:
        self._first_seen.setdefault((flaw, fault), row.position)
        self._times_seen[flaw, fault] += 1


def _event_due(leaf: GameLeaf, before: GameLeaf | None) -> str:
    if before is not None:
        return before.event
    return leaf.event if leaf.kind is Kind.START else ""


def _archives_another(leaf: GameLeaf, before: GameLeaf | None) -> bool:
    return (
        leaf.kind is Kind.ARCHIVED and before is not None and leaf.entry_hash != before.entry_hash
    )
