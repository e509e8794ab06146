"""Keeping what one watcher has needed for the next, in bounded memory."""

from collections import OrderedDict
from collections.abc import Hashable
from typing import Final

KEPT_BYTES: Final = 4 * 2**20

_KEY_BYTES: Final = 400


class Recent:
    """The oldest go first."""

    def __init__(self) -> None:
        self._by_key: OrderedDict[Hashable, bytes] = OrderedDict()
        self._size = 0

    def get(self, key: Hashable) -> bytes | None:
        return self._by_key.get(key)

    def add(self, key: Hashable, data: bytes) -> bytes:
        if key not in self._by_key:
            self._by_key[key] = data
            self._size += _KEY_BYTES + len(data)
        while self._size > KEPT_BYTES:
            self._size -= _KEY_BYTES + len(self._by_key.popitem(last=False)[1])
        return data
