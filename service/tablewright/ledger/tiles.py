"""The tree as C2SP's tlog-tiles publishes it: tiles of 256 hashes, and bundles of 256 leaves."""

import re
from collections.abc import Iterable
from typing import Final, NamedTuple

from tablewright.ledger.tree import Subtree

CHECKPOINT: Final = "checkpoint"
"""The path of the latest head. All paths here are from the ledger's own URL."""
WIDTH: Final = 256

_HEIGHT: Final = 8
_LENGTH_BYTES: Final = 2
_PATH: Final = re.compile(
    r"tile/(entries|[0-9]{1,2})/((?:x[0-9]{3}/){0,6}[0-9]{3})(?:\.p/([0-9]{1,3}))?"
)


class Tile(NamedTuple):
    level: int | None
    """None for a bundle of the leaves themselves."""
    number: int
    width: int = WIDTH

    def path(self) -> str:
        *higher, lowest = [group.zfill(3) for group in f"{self.number:,}".split(",")]
        number = "".join(f"x{group}/" for group in higher) + lowest
        level = "entries" if self.level is None else self.level
        return f"tile/{level}/{number}" + (f".p/{self.width}" if self.width < WIDTH else "")

    def span(self) -> range:
        """The positions of the leaves that it covers. A tree has the tile once it has them all."""
        first, height = self.number * WIDTH, self._height()
        return range(first << height, (first + self.width) << height)

    def subtrees(self) -> list[Subtree]:
        """Those whose hashes it holds, in order."""
        height = self._height()
        return [Subtree(height, start + 2**height - 1) for start in self.span()[:: 2**height]]

    def _height(self) -> int:
        return _HEIGHT * (self.level or 0)


def read_tile_path(path: str) -> Tile | None:
    """None unless it is some tile's one spelling."""
    if (found := _PATH.fullmatch(path)) is None:
        return None
    level = None if found[1] == "entries" else int(found[1])
    tile = Tile(level, int(re.sub("[x/]", "", found[2])), int(found[3] or WIDTH))
    return tile if tile.width and (level or 0) < 64 and tile.path() == path else None


def write_bundle(leaves: Iterable[bytes]) -> bytes:
    return b"".join(len(leaf).to_bytes(_LENGTH_BYTES) + leaf for leaf in leaves)


def read_bundle(bundle: bytes) -> list[bytes] | None:
    """None if it is cut off."""
    leaves, stop = [], 0
    while stop < len(bundle):
        start = stop + _LENGTH_BYTES
        stop = start + int.from_bytes(bundle[stop:start])
        leaves.append(bundle[start:stop])
    return leaves if stop == len(bundle) else None
