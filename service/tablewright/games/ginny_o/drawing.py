"""Drawing tiles by chance. Records depend on every step: docs/ginny-o.md specifies them."""

from tablewright.games.cards import JOKER, Card, rank_of
from tablewright.games.stream import Stream


def draw_tiles(box: list[Card], count: int, stream: Stream) -> list[Card]:
    """Ascending. The box is left as it is."""
    left = box.copy()
    return sorted([stream.take(left) for _ in range(count)])


def draw_for_first(full_box: list[Card], players: int, stream: Stream) -> int:
    """The highest rank starts, and a joker is the lowest. Seats tied for the highest draw again."""
    box = full_box.copy()
    seats = list(range(players))
    while len(seats) > 1:
        if len(box) < len(seats):
            box = full_box.copy()
        tiles = [stream.take(box) for _ in seats]
        ranks = [0 if tile == JOKER else rank_of(tile) for tile in tiles]
        seats = [seat for place, seat in enumerate(seats) if ranks[place] == max(ranks)]
    return seats[0]
