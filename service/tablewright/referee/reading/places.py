"""A place in the feed: a leaf's position, with enough to notice a ledger that has another leaf there.

Its origin is that of the leaf's own head. So a place stays the same after a restore that keeps its leaf.
"""

import re
from collections.abc import Sequence
from typing import Final, NamedTuple

from tablewright.games.refusal import Reason, Refusal, quote
from tablewright.ledger.heads import ORIGIN, SIZE, read_head
from tablewright.ledger.leaves import GameLeaf, read_leaf
from tablewright.ledger.tree import leaf_hash
from tablewright.log.ledger import NO_GAME, LeafRow, Ledger
from tablewright.referee.reasons import ServiceReason

PAGE: Final = 128

_MARK_BYTES: Final = 8
_PLACE: Final = re.compile(f"{ORIGIN}:({SIZE}):[0-9a-f]{{{2 * _MARK_BYTES}}}")


class PlacedLeaf(NamedTuple):
    place: str
    follows: str
    """The place before it, or "" if it is the first."""
    leaf: GameLeaf | None
    """None if it is about the log itself."""
    owner: str


def position_after(place: str) -> int:
    if not place:
        return 0
    if (found := _PLACE.fullmatch(place)) is None:
        raise Refusal(
            Reason.MALFORMED_REQUEST,
            f"{quote(place)} is no place in the feed. Give the `place` of a reply, or nothing.",
        )
    return int(found[1]) + 1


def read_places(ledger: Ledger, start: int) -> dict[int, PlacedLeaf]:
    """By position, up to a page of the leaves that a head covers. It stops short of any damage."""
    first = max(0, start - 1)
    rows = ledger.rows(first, PAGE + 1)
    if rows and not rows[-1].head and (covering := ledger.next_with_head(rows[-1].position)):
        rows[-1] = rows[-1]._replace(head=covering.head)
    places, leaves = _places_of(rows), {}
    for position, row in enumerate(rows[start - first :], start):
        leaf = row.game_leaf()
        is_whole = leaf or (row.game_id == NO_GAME and read_leaf(row.leaf))
        if not is_whole or row.position != position or position not in places:
            break
        leaves[position] = PlacedLeaf(
            places[position], places.get(position - 1, ""), leaf, row.owner
        )
    return leaves


def _places_of(rows: Sequence[LeafRow]) -> dict[int, str]:
    """A leaf has none if it is damaged, or if its head may be in a row that is missing."""
    places: dict[int, str] = {}
    origin, above = None, None
    for row in reversed(rows):
        if row.head:
            origin = head.tree.origin if (head := read_head(row.head)) else None
        elif row.position + 1 != above:
            origin = None
        above = row.position
        if origin and row.hashes.startswith(its_hash := leaf_hash(row.leaf)):
            places[row.position] = f"{origin}:{row.position}:{its_hash[:_MARK_BYTES].hex()}"
    return places


def place_lost() -> Refusal:
    return Refusal(
        ServiceReason.LOG_LOST_ENTRIES,
        "The ledger does not have this place: the log has been restored from an earlier backup, or "
        "is another log. Some games that you were told of may be gone. Tell the operator, and watch "
        "again with no `after`.",
    )


def leaf_damaged(position: int) -> Refusal:
    return Refusal(
        ServiceReason.LOG_LOST_ENTRIES,
        f"The ledger's leaf {position} is missing or damaged. Tell the operator.",
    )
