"""A long series of pictures, kept small: an item is stored only where it changes, and only once."""

import json
from collections.abc import Iterable
from typing import Any


class Tracks:
    """`film.js` reads these back."""

    def __init__(self) -> None:
        self._values: dict[str, int] = {}
        self._tracks: dict[tuple[int, ...], int] = {}

    def add(self, pictures: Iterable[dict[str, Any]]) -> dict[str, int]:
        """Return each item's track, in which frame numbers alternate with the values that start there."""
        tracks: dict[str, list[int]] = {}
        before: dict[str, Any] = {}
        for frame, picture in enumerate(pictures):
            for item in before | picture:
                if (value := picture.get(item)) != before.get(item):
                    number = self._values.setdefault(json.dumps(value), len(self._values))
                    tracks.setdefault(item, []).extend([frame, number])
            before = picture
        return {
            item: self._tracks.setdefault(tuple(track), len(self._tracks))
            for item, track in tracks.items()
        }

    def stored(self) -> dict[str, Any]:
        return {"values": [json.loads(value) for value in self._values], "tracks": [*self._tracks]}
