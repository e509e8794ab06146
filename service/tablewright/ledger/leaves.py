"""A leaf: one line of ASCII, which says that something has happened to a game or to the log."""

import re
from base64 import b64decode, b64encode
from enum import StrEnum
from typing import Final, NamedTuple

from tablewright.ledger.heads import HASH, ORIGIN, SIZE, Tree
from tablewright.record.events import EVENT


class Kind(StrEnum):
    """A game has at most one leaf of each kind: a start and an end, or else an import."""

    START = "start"
    END = "end"
    IMPORTED = "imported"
    ARCHIVED = "archived"


class GameLeaf(NamedTuple):
    kind: Kind
    game_id: str
    entry_hash: bytes
    """Of the game's first entry for a start, and otherwise of its last."""
    event: str = ""

    def text(self) -> bytes:
        line = f"{self.kind} {self.game_id} {b64encode(self.entry_hash).decode()} {self.event}"
        return line.rstrip().encode()


class Restoration(NamedTuple):
    """The log was restored from a backup, whose ledger was this tree."""

    tree: Tree

    def text(self) -> bytes:
        return " ".join(["restored", *self.tree.text().split()]).encode()


_OF_A_GAME: Final = re.compile(f"({'|'.join(Kind)}) ([0-9a-f]{{32}}) ({HASH})(?: ({EVENT}))?")
_RESTORATION: Final = re.compile(f"restored ({ORIGIN}) ({SIZE}) ({HASH})")


def read_leaf(text: bytes) -> GameLeaf | Restoration | None:
    line = text.decode("ascii", errors="replace")
    if found := _OF_A_GAME.fullmatch(line):
        return GameLeaf(Kind(found[1]), found[2], b64decode(found[3]), found[4] or "")
    if found := _RESTORATION.fullmatch(line):
        return Restoration(Tree(found[1], int(found[2]), b64decode(found[3])))
    return None
