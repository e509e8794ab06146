"""What a restore changes as it copies: it ends the running games, and builds the ledger again.

Only the text of each leaf is taken from the backup. So a restore also frees a ledger that is stuck.
"""

from collections.abc import Mapping, Sequence
from typing import Final

import click

from tablewright.checks.breaks import first_break, has_ended
from tablewright.checks.filing import valid_keys
from tablewright.checks.proofs import event_in
from tablewright.ledger.heads import Tree, first_origin, new_origin, read_head
from tablewright.ledger.leaves import GameLeaf, Kind, Restoration, read_leaf
from tablewright.ledger.tree import EMPTY_ROOT, HASH_BYTES, Frontier
from tablewright.log.errors import LogUnreadable
from tablewright.log.ledger import NO_GAME, LeafRow
from tablewright.log.maintenance import Filling
from tablewright.log.values import Derived, StoredGame
from tablewright.operation.abort_entry import Aborter, DamagedGame
from tablewright.operation.copying import Copy, Original
from tablewright.record.chain import Link
from tablewright.record.events import is_event
from tablewright.referee.keys.keyring import Key
from tablewright.referee.keys.sequencer import NewLeaf, Tip

_NOTE: Final = "The log was restored from a backup."


class RestoredCopy(Copy):
    def __init__(
        self,
        filling: Filling,
        original: Original,
        key: Key,
        trusted: Mapping[str, bytes],
        skip_damaged: bool,
    ) -> None:
        super().__init__(filling)
        self._original = original
        self._key = key
        self._trusted = trusted
        self._skip_damaged = skip_damaged
        self._keys = valid_keys(original.store) | dict(trusted)
        self._ledger = _RebuiltLedger(first_origin(original.store.identity.log_id), self._keys)
        self._left_out: dict[str, NewLeaf] = {}

    def add_leaves(self, rows: Sequence[LeafRow]) -> None:
        super().add_leaves([kept for row in rows if (kept := self._ledger.take(row))])

    def add_game(self, game: StoredGame, links: list[Link], derived: Derived) -> None:
        try:
            is_over = not game.is_running and has_ended(links)
            ending = [] if is_over else [self._abort(game, links)]
        except LogUnreadable as error:
            self._leave_out(game, links, error)
            return
        self.filling.add_game(game._replace(seed=None), links + ending, derived._replace(due=None))
        self.tally.add(game)

    def finish(self) -> None:
        """A game that is left out with no leaf gets its first, or nothing would show the loss."""
        if repairs := self._ledger.repairs():
            self._original.report(f"The ledger is damaged, and has been built again. {repairs}")
        self.filling.add_public_key(self._key.key_id, self._key.public_key)
        tip, leaves_of = (
            Tip(new_origin(), self._ledger.frontier),
            self._original.store.ledger.leaves_of,
        )
        starts = [leaf for game_id, leaf in self._left_out.items() if not leaves_of(game_id)]
        for leaf in NewLeaf(Restoration(self._ledger.tree())), *starts:
            self.filling.add_leaves(tip.grow([leaf], self._key))

    def _abort(self, game: StoredGame, links: list[Link]) -> Link:
        aborter = Aborter(game.game_id, game.seed or b"", self._key, self._trusted)
        aborter.follow(links)
        append = aborter.sign(_NOTE)
        if append is None:
            raise DamagedGame(game.game_id)
        if aborter.caveat:
            click.echo(f"The game {game.game_id} is aborted. {aborter.caveat}", err=True)
        return append.link

    def _leave_out(self, game: StoredGame, links: list[Link], error: LogUnreadable) -> None:
        if not self._skip_damaged:
            raise LogUnreadable(f"{error} --skip-damaged leaves it out.") from None
        if isinstance(error, DamagedGame):
            click.echo(f"Left out the damaged game {game.game_id}.", err=True)
        else:
            click.echo(f"{error} It is left out.", err=True)
        entry_hash = links[0].hash() if links else bytes(HASH_BYTES)
        start = GameLeaf(Kind.START, game.game_id, entry_hash, self._event_of(links))
        self._left_out[game.game_id] = NewLeaf(start, game.owner)

    def _event_of(self, links: list[Link]) -> str:
        is_signed = links and not first_break(links[:1], self._keys)
        return event if is_signed and is_event(event := event_in(links[0])) else ""


class _RebuiltLedger:
    """Of a sound ledger, every row comes out as it went in."""

    def __init__(self, origin: str, keys: Mapping[str, bytes]) -> None:
        self.frontier = Frontier()
        self._latest = Tree(origin, 0, EMPTY_ROOT)
        """By the last head that a key has signed."""
        self._is_latest_true = True
        self._keys = keys
        self._vouched = 0
        self._unreadable = self._rewritten = self._false_heads = 0

    def take(self, row: LeafRow) -> LeafRow | None:
        head = read_head(row.head or "")
        tree = head.tree if head and head.signer_among(self._keys) else None
        if tree:
            self._latest, self._is_latest_true = tree, False
        if (leaf := read_leaf(row.leaf)) is None:
            self._unreadable += 1
            return None
        kept = row._replace(
            position=self.frontier.size,
            game_id=leaf.game_id if isinstance(leaf, GameLeaf) else NO_GAME,
            hashes=self.frontier.add(row.leaf),
        )
        self._rewritten += kept != row
        if tree and (tree.size, tree.root) == (self.frontier.size, self.frontier.root()):
            self._vouched, self._is_latest_true = tree.size, True
            return kept
        self._false_heads += row.head is not None
        return kept._replace(head=None)

    def tree(self) -> Tree:
        """What the backup's latest head said. If the leaves no longer give that, it shows for good."""
        if not self._is_latest_true:
            return self._latest
        return Tree(self._latest.origin, self.frontier.size, self.frontier.root())

    def repairs(self) -> str:
        counts = {
            "Leaves left out as unreadable": self._unreadable,
            "Leaves with a new position, game or hashes": self._rewritten,
            "Heads left out as false": self._false_heads,
            "Leaves kept though no head vouches for them": self.frontier.size - self._vouched,
        }
        return " ".join(f"{what}: {count:,}." for what, count in counts.items() if count)
