"""Filling the other racks by chance, from what a seat can see and what it remembers.

A tile that the seat put back can be on another rack only if that seat has drawn since. A *time* here
is an event's place in the list.
"""

from typing import Any, Final

from tablewright.games.cards import JOKER, Card
from tablewright.games.ginny_o.state import resume
from tablewright.games.ginny_o.table import GinnyOTable
from tablewright.games.ginny_o.tiles import MOST_TILES
from tablewright.games.ginny_o.view import read_view
from tablewright.games.refusal import impossible_state
from tablewright.games.stream import Stream
from tablewright.v1.ginny_o_pb2 import GinnyOView

_LONG_AGO: Final = -1


def sample(view: GinnyOView, seat: int, events: list[Any], stream: Stream) -> GinnyOTable:
    """With no `GinnyOEvent`s to go on, each way to fill the racks is as likely as any."""
    table = read_view(view, seat)
    sizes: list[int] = view.rack_sizes[:]
    own, box = table.racks[seat], table.box.copy()
    if (
        not all(0 <= size <= MOST_TILES for size in sizes)
        or sizes[seat] != len(own)
        or view.box_size < 0
        or view.box_size + sum(sizes) != len(box) + len(own)
    ):
        raise impossible_state("the sizes of the racks and the box do not agree with the tiles")
    put_back: list[tuple[int, Card]] = []
    for time, tile in _put_back(seat, events):
        if tile in box:
            box.remove(tile)
            put_back.append((time, tile))
    draws = [
        (time, other)
        for other, size in enumerate(sizes)
        if other != seat
        for time in _times_drawn(other, size, events if put_back else [], stream)
    ]
    for time, other in sorted(draws):
        # The times are a guess. If the box runs dry, that tile must have been drawn later.
        while put_back and (put_back[0][0] < time or not box):
            box.append(put_back.pop(0)[1])
        table.racks[other].append(stream.take(box))
    table.racks = [sorted(rack) for rack in table.racks]
    table.box = sorted(box + [tile for _, tile in put_back])
    resume(table, view.phase)
    return table


def _put_back(seat: int, events: list[Any]) -> list[tuple[int, Card]]:
    """The tiles that the seat has exchanged and has not seen since, each with its time."""
    put_back: list[tuple[int, Card]] = []
    for time, event in enumerate(events):
        seen: list[Card] = []
        if event.HasField("exchanged") and event.exchanged.seat == seat:
            put_back += [(time, tile) for tile in event.exchanged.tiles]
        elif event.HasField("drew") and event.drew.seat == seat:
            seen = event.drew.tiles[:]
        elif event.HasField("played") and event.played.seat != seat:
            seen = [JOKER if each.joker else each.card for each in event.played.placements]
        for tile in seen:
            copies = [each for each in put_back if each[1] == tile]
            if copies:
                put_back.remove(copies[0])
    return put_back


def _times_drawn(seat: int, size: int, events: list[Any], stream: Stream) -> list[int]:
    """For each tile on another seat's rack, as if it gave up any tile as readily as any other.

    It goes back through the events, and reads only how many tiles each one moved.
    """
    times = [_LONG_AGO] * size
    gone = size
    rack = list(range(size))  # Indexes of `times`, and `gone` for each tile given up since.
    for time in range(len(events) - 1, -1, -1):
        event = events[time]
        if event.HasField("drew") and event.drew.seat == seat:
            for _ in range(min(event.drew.count, len(rack))):
                if (index := stream.take(rack)) != gone:
                    times[index] = time
        elif event.HasField("exchanged") and event.exchanged.seat == seat:
            rack += [gone] * min(event.exchanged.count, MOST_TILES)
        elif event.HasField("played") and event.played.seat == seat:
            rack += [gone] * len(event.played.placements)
    return times
