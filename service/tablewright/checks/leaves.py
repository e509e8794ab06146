"""Checking one game against its leaves. ledger_walk.py checks the ledger that they are in."""

from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from tablewright.checks.breaks import has_ended
from tablewright.checks.flaws import Fault, Flaw
from tablewright.checks.proofs import event_in
from tablewright.games.refusal import quote
from tablewright.ledger.leaves import GameLeaf, Kind, read_leaf
from tablewright.log.rows import GameRows
from tablewright.record.chain import Link

_ENDED: Final = "The entries stop here, but the ledger shows that the game has ended."


class Ends(NamedTuple):
    """All of a game that its leaves speak of."""

    first_hash: bytes
    last_hash: bytes
    entries: int
    event: str
    is_over: bool

    def contradiction(self, leaf: GameLeaf) -> Fault | None:
        if leaf.kind is Kind.START:
            if leaf.entry_hash != self.first_hash:
                return _rewritten(0, "first")
        elif not self.is_over:
            return Fault(Flaw.CUT_SHORT, self.entries, _ENDED)
        elif leaf.entry_hash != self.last_hash:
            return _rewritten(self.entries - 1, "last")
        if leaf.kind in (Kind.START, Kind.END) and leaf.event != self.event:
            where = f"the event {quote(leaf.event)}" if leaf.event else "no event"
            message = f"The game's `{leaf.kind}` leaf puts it in {where}, and its setup does not."
            return Fault(Flaw.WRONG_LEAF, self.entries, message)
        return None


def ends_of(links: Sequence[Link]) -> Ends:
    return Ends(links[0].hash(), links[-1].hash(), len(links), event_in(links[0]), has_ended(links))


def leaf_fault(rows: GameRows) -> Fault | None:
    """Of an unbroken chain, in a log that keeps a ledger. A leaf that is queued is no fault."""
    return min(filter(None, _faults(rows)), key=lambda fault: fault.position, default=None)


def _faults(rows: GameRows) -> Iterator[Fault | None]:
    if not rows.links:
        return
    ends, leaves = ends_of(rows.links), _leaves(rows)
    yield from map(ends.contradiction, leaves)
    if not ends.is_over and {Kind.END, Kind.IMPORTED} & set(rows.queued):
        yield Fault(Flaw.CUT_SHORT, ends.entries, _ENDED)
    played_here = [Kind.START, Kind.END] if ends.is_over else [Kind.START]
    due = played_here if rows.imported_proof is None else [Kind.IMPORTED]
    held = [*(leaf.kind for leaf in leaves if leaf.kind is not Kind.ARCHIVED), *rows.queued]
    if (Kind.IMPORTED in held) != (rows.imported_proof is not None) and held:
        message = "The ledger and the table `imports` disagree on whether the game was imported."
        yield Fault(Flaw.MISFILED, ends.entries, message)
    for kind in due:
        if kind not in held:
            message = f"The ledger has no `{kind}` leaf for the game, and none is queued."
            yield Fault(Flaw.MISSING_LEAF, ends.entries, message)
    if set(rows.queued) - set(due):
        message = "The game has a row in `leaf_queue` for a leaf that it cannot have."
        yield Fault(Flaw.MISFILED, ends.entries, message)
    if any(position < 0 for position, _ in rows.leaves):
        yield Fault(Flaw.MISFILED, ends.entries, "A leaf of the game has no place in the ledger.")


def _leaves(rows: GameRows) -> list[GameLeaf]:
    """Any other row under its id is a fault of the ledger, and not of this game."""
    leaves = (read_leaf(text) for _, text in rows.leaves)
    return [leaf for leaf in leaves if isinstance(leaf, GameLeaf) and leaf.game_id == rows.game_id]


def _rewritten(position: int, which: str) -> Fault:
    message = f"The ledger has another {which} entry: the game has been rewritten, here or earlier."
    return Fault(Flaw.REWRITTEN, position, message)
