"""Comparing a ledger, wherever it is read from, with the games and the heads that an audit has seen."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Final

from tablewright.audit.event_tally import EventTally
from tablewright.audit.kept_heads import KeptHead, forks, not_extended
from tablewright.audit.notebook import Notebook, Pairing, SoundGame
from tablewright.checks.flaws import Flaw
from tablewright.ledger.heads import Head, Tree
from tablewright.ledger.leaves import GameLeaf, Kind, Restoration, read_leaf
from tablewright.ledger.tree import Frontier

_HEADS_NAMED: Final = 5
"""A rebuilt ledger fails the head of every later record."""
_ENDINGS: Final = {Kind.END, Kind.IMPORTED}


class Comparison:
    """Call `read` first. The checks count only if the leaves that were read `give` a signed head's tree."""

    def __init__(self, notebook: Notebook, event: EventTally | None = None) -> None:
        self.faults: list[tuple[Flaw, str]] = []
        self.heads_extended = 0
        self.heads_unverified = 0
        self.unknown_leaves = 0
        self.archived = 0
        self.archived_checked = 0
        self._notebook = notebook
        self._event = event
        self._frontier = Frontier()
        self._restorations: list[Tree] = []
        self._not_extended: list[KeptHead] = []
        self._more_not_extended = 0

    def read(self, leaves: Iterable[bytes], head_keys: Mapping[str, bytes] | None = None) -> None:
        """With keys, it also holds the ledger to the kept heads that they have signed."""
        self._notebook.forget_leaves()
        ahead = iter(leaves)
        heads = () if head_keys is None else self._genuine_heads(head_keys)
        self.faults += forks(self._holding_to(heads, ahead))
        for text in ahead:
            self._take(text)

    def gives(self, tree: Tree) -> bool:
        return (tree.size, tree.root) == (self._frontier.size, self._frontier.root())

    def check_heads(self, latest: Head | None) -> None:
        size, origin = self._frontier.size, None if latest is None else latest.tree.origin
        for kept in self._not_extended:
            self.faults.append(not_extended(kept, size, origin, self._restorations))
        if more := self._more_not_extended:
            message = f"Nor does it extend {more:,} more of the kept heads."
            self.faults.append((Flaw.HEAD_NOT_EXTENDED, message))

    def check_games(self, is_queued: Callable[[str], bool] | None = None) -> None:
        """With `is_queued`, every game must have its leaves. Without, only archived ones are judged."""
        for pairing in self._notebook.pairings():
            kinds = {leaf.kind for leaf in pairing.leaves}
            is_present = any(_matches(copy, pairing.leaves) for copy in pairing.copies)
            self.archived_checked += is_present and Kind.ARCHIVED in kinds
            if is_queued is not None:
                self.faults += _mismatches(pairing, counts_cuts=True)
                self.faults += _lacks(pairing, is_queued)
            elif Kind.ARCHIVED in kinds:
                self.faults += _mismatches(pairing, counts_cuts=False)
            for event in {leaf.event for leaf in pairing.leaves}:
                if self._event is not None and self._event.follows(event):
                    self._event.add(event, pairing.game_id, Kind.END in kinds, is_present)

    def _genuine_heads(self, keys: Mapping[str, bytes]) -> Iterator[KeptHead]:
        for kept in self._notebook.heads():
            if kept.head.signer_among(keys):
                yield kept
            else:
                self.heads_unverified += 1

    def _holding_to(self, heads: Iterable[KeptHead], ahead: Iterator[bytes]) -> Iterator[KeptHead]:
        """Take leaves as far as each head in turn, and then pass it on."""
        for kept in heads:
            while (
                self._frontier.size < kept.head.tree.size
                and (text := next(ahead, None)) is not None
            ):
                self._take(text)
            if self.gives(kept.head.tree):
                self.heads_extended += 1
            elif len(self._not_extended) < _HEADS_NAMED:
                self._not_extended.append(kept)
            else:
                self._more_not_extended += 1
            yield kept

    def _take(self, text: bytes) -> None:
        self._frontier.add(text)
        leaf = read_leaf(text)
        if leaf is None:
            self.unknown_leaves += 1
        elif isinstance(leaf, Restoration):
            self._restorations.append(leaf.tree)
        else:
            self.archived += leaf.kind is Kind.ARCHIVED
            is_wanted = self._event is not None and self._event.follows(leaf.event)
            self._notebook.add_leaf(leaf, is_wanted)


def _matches(copy: SoundGame, leaves: list[GameLeaf]) -> bool:
    return not any(map(copy.ends.contradiction, leaves))


def _mismatches(pairing: Pairing, counts_cuts: bool) -> Iterator[tuple[Flaw, str]]:
    """A game that was running in a log may have ended since it was read."""
    for copy in pairing.copies:
        fault = next(filter(None, map(copy.ends.contradiction, pairing.leaves)), None)
        if fault and (fault.flaw is not Flaw.CUT_SHORT or (counts_cuts and not copy.is_live)):
            place = f"The game {pairing.game_id} in {copy.source}, position {fault.position}"
            yield fault.flaw, f"{place}: {fault.message}"


def _lacks(pairing: Pairing, is_queued: Callable[[str], bool]) -> Iterator[tuple[Flaw, str]]:
    has_ending = any(leaf.kind in _ENDINGS for leaf in pairing.leaves)
    for copy in pairing.copies:
        has_all = has_ending if copy.ends.is_over else bool(pairing.leaves)
        if not (has_all or copy.may_lag or is_queued(pairing.game_id)):
            lack = "no leaf for the end of" if pairing.leaves else "no leaf for"
            yield (
                Flaw.MISSING_LEAF,
                f"The ledger has {lack} the game {pairing.game_id} in {copy.source}.",
            )
