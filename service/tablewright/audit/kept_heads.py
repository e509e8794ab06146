"""Heads that somebody has kept. A ledger must extend each one that is genuine."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from tablewright.checks.flaws import Flaw
from tablewright.ledger.heads import Head, Tree
from tablewright.wording import counted


class KeptHead(NamedTuple):
    place: str
    """Where it is from, in words that can follow "the head in"."""
    head: Head


def forks(heads: Iterable[KeptHead]) -> Iterator[tuple[Flaw, str]]:
    """`heads` are in order of size."""
    for size, same_size in groupby(heads, lambda kept: kept.head.tree.size):
        places = {kept.head.tree.root: kept.place for kept in same_size}
        if len(places) > 1:
            one, other, *_ = places.values()
            yield (
                Flaw.FORKED_LEDGER,
                f"The heads in {one} and in {other} are both of size {size:,}, and have different "
                "roots: no ledger extends both.",
            )


def not_extended(
    kept: KeptHead, size: int, origin: str | None, restorations: Sequence[Tree]
) -> tuple[Flaw, str]:
    """`size` and `origin` are the ledger's. `restorations` are the trees that its backups held."""
    tree = kept.head.tree
    if size >= tree.size:
        fact = f"it has another root at size {tree.size:,}"
    else:
        fact = f"that has {counted(tree.size, 'leaf', 'leaves')}, and the ledger has {size:,}"
    earlier = [backup for backup in restorations if backup.size < tree.size]
    if backups := [backup for backup in earlier if backup.origin == tree.origin]:
        leaves = counted(backups[-1].size, "leaf", "leaves")
        cause = (
            f"It says that it was restored from a backup with {leaves}, which lost all later ones."
        )
    elif origin in (None, tree.origin):
        cause = "Games have been removed or changed since the head was signed."
    else:
        fate = "restored more than once, or replaced" if earlier else "replaced"
        cause = f"The head has another origin: it is another log's, or this ledger was {fate}."
    message = f"The ledger does not extend the head in {kept.place}: {fact}. {cause}"
    return Flaw.HEAD_NOT_EXTENDED, message
