"""The seeded stream behind every deal and draw. docs/records.md specifies it, with test vectors."""

from hashlib import sha256
from typing import Final

from mypy_extensions import i64

_LABEL: Final = b"tablewright/v1/chance"
_WORD_VALUES: Final = 1 << 32


class Stream:
    """SHA-256 in counter mode, read as big-endian 32-bit words."""

    def __init__(self, seed: bytes, number: int, label: bytes = _LABEL) -> None:
        self._prefix = label + bytes([len(seed)]) + seed + number.to_bytes(4, "big")
        self._blocks = 0
        self._block = b""
        self._offset: i64 = 0

    def _word(self) -> i64:
        if self._offset == len(self._block):
            self._block = sha256(self._prefix + self._blocks.to_bytes(4, "big")).digest()
            self._blocks += 1
            self._offset = 0
        word: i64 = 0
        for at in range(self._offset, self._offset + 4):
            word = word << 8 | self._block[at]
        self._offset += 4
        return word

    def below(self, bound: i64) -> i64:
        """A uniform number from 0 to `bound - 1`. Words that would bias it are skipped."""
        while True:
            word = self._word()
            number = word % bound
            if word - number + bound <= _WORD_VALUES:
                return number

    def take(self, items: list[int]) -> int:
        """Remove a uniformly chosen item. The others keep their order."""
        return items.pop(self.below(len(items)))
