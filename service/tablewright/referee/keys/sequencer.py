"""Adding leaves to a log's ledger, and signing its heads. Every method blocks.

Any number of processes may do so at once. A batch goes in only if its first position is free, and a head
is told to nobody until it is in the log. So no two heads that anyone has seen disagree.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tablewright.checks.breaks import has_ended, signer_of
from tablewright.checks.filing import valid_keys
from tablewright.checks.playback import read_entry
from tablewright.ledger.heads import Tree, first_origin, sign_head
from tablewright.ledger.leaves import GameLeaf, Kind, Restoration
from tablewright.ledger.tree import Frontier, frontier_at
from tablewright.log.errors import damaged_ledger
from tablewright.log.ledger import NO_GAME, LeafRow, Queued
from tablewright.log.store import Store
from tablewright.log.values import PAGE
from tablewright.record.chain import Link
from tablewright.record.events import is_event
from tablewright.referee.keys.keyring import Key


class NewLeaf(NamedTuple):
    leaf: GameLeaf | Restoration
    owner: str = ""


class Tip(NamedTuple):
    """The end of a ledger."""

    origin: str
    frontier: Frontier

    def grow(self, leaves: Sequence[NewLeaf], key: Key) -> list[LeafRow]:
        """The rows that add these leaves, under one head. The frontier moves past them."""
        frontier, rows = self.frontier, []
        for leaf, owner in leaves:
            game_id, text = leaf.game_id if isinstance(leaf, GameLeaf) else NO_GAME, leaf.text()
            rows.append(LeafRow(frontier.size, game_id, owner, text, frontier.add(text), None))
        if rows:
            tree = Tree(self.origin, frontier.size, frontier.root())
            rows[-1] = rows[-1]._replace(head=sign_head(tree, key.public_key, key.sign).note)
        return rows


class Sequencer:
    """A key that is given to it must be among the log's public keys."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._keys: Mapping[str, bytes] = {}

    def take_queue(self, key: Key) -> None:
        """Add the leaves that are queued now."""
        while queued := self._store.ledger.queued(PAGE):
            if self.take(queued, key) and len(queued) < PAGE:
                return

    def take(self, queued: Sequence[Queued], key: Key) -> bool:
        """Take up to PAGE from the queue. False if another process has added leaves first."""
        tip = self.tip()  # First: if the batch then goes in, no other leaf has come meanwhile.
        return self._store.ledger.extend(tip.grow(list(self._leaves_for(queued)), key), queued)

    def tip(self) -> Tip:
        """The next head will vouch for the stored hashes, so they must give the latest one."""
        ledger, location = self._store.ledger, self._store.location
        if (head := ledger.head()) is None:
            return Tip(first_origin(self._store.identity.log_id), Frontier())
        if head.signer_among(self._keys) is None and head.signer_among(self._read_keys()) is None:
            raise damaged_ledger(location, "none of the log's keys has signed its latest head")
        frontier = frontier_at(head.tree.size, ledger.hashes)
        if frontier.root() != head.tree.root:
            raise damaged_ledger(location, "its hashes do not give its latest head")
        return Tip(head.tree.origin, frontier)

    def _leaves_for(self, queued: Sequence[Queued]) -> Iterator[NewLeaf]:
        """An end brings its start with it, so the order of the queue does not matter.

        What is queued twice, or for an entry that the log lacks, gets no leaf. The audit reports that game.
        """
        game_ids = list({each.game_id: None for each in queued})
        ends: defaultdict[str, list[Link]] = defaultdict(list)
        for link in sorted(self._store.ends(game_ids), key=lambda link: link.position):
            ends[link.game_id].append(link)
        kinds: defaultdict[str, set[Kind]] = defaultdict(set)
        for row in self._store.ledger.rows_for(game_ids):
            if leaf := row.game_leaf():
                kinds[leaf.game_id].add(leaf.kind)
        for game_id, kind, owner, _ in queued:
            links, taken = ends[game_id], kinds[game_id]
            for due in _kinds_due(kind, taken, links):
                taken.add(due)
                link = links[0] if due is Kind.START else links[-1]
                event = "" if due is Kind.IMPORTED else self._event_of(links[0])
                yield NewLeaf(GameLeaf(due, game_id, link.hash(), event), owner)

    def _event_of(self, first: Link) -> str:
        """Only an entry that the log's keys have signed can put a game in an event."""
        entry = read_entry(first)
        if entry is None or not is_event(entry.setup.event) or entry.game_id != first.game_id:
            return ""
        is_signed = signer_of(first, self._keys) or signer_of(first, self._read_keys())
        return entry.setup.event if is_signed else ""

    def _read_keys(self) -> Mapping[str, bytes]:
        self._keys = valid_keys(self._store)
        return self._keys


def _kinds_due(queued: str, taken: set[Kind], ends: Sequence[Link]) -> list[Kind]:
    if not ends or taken - {Kind.START}:
        return []
    if queued == Kind.IMPORTED:
        return [] if taken else [Kind.IMPORTED]
    start = [] if taken else [Kind.START]
    # A closing entry is known by all the entries before it, and the queue has only these two.
    last = ends[-1]
    is_over = has_ended([last]) or (last.position > 0 and _follows_nothing(last))
    return [*start, Kind.END] if queued == Kind.END and is_over else start


def _follows_nothing(link: Link) -> bool:
    entry = read_entry(link)
    return entry is not None and not entry.previous_hash
