"""The tiles of a game, and the sizes of a rack. A rack or the box is an ascending list of cards."""

from typing import Final

from tablewright.games.cards import DECK, JOKER, Card, Cards, count, mask_of, only, rank_of, suit_of

RACK_SIZE: Final = 7
MOST_TILES: Final = RACK_SIZE + 1
"""In a rack after its turn's first draw, and so in a play or an exchange."""
MOST_PLAYERS: Final = 4

_ONE_SET: Final = [*DECK, JOKER, JOKER]
_SAME_RANK: Final = [
    mask_of([other for other in DECK if rank_of(other) == rank_of(card)]) for card in range(JOKER)
]
_SAME_SUIT: Final = [
    mask_of([other for other in DECK if suit_of(other) == suit_of(card)]) for card in range(JOKER)
]


def is_tile(card: int) -> bool:
    return 1 <= card <= JOKER


def _sets_for(players: int) -> int:
    return 1 if players <= 2 else 2


_FULL_BOXES: Final = [sorted(_ONE_SET * _sets_for(players)) for players in range(MOST_PLAYERS + 1)]
_COPIES: Final = [[box.count(tile) for tile in range(JOKER + 1)] for box in _FULL_BOXES]


def full_box(players: int) -> list[Card]:
    """Like any box, it is not to be changed."""
    return _FULL_BOXES[players]


def copies_in_game(players: int) -> list[int]:
    """How many the game has of each tile, by card number."""
    return _COPIES[players].copy()


def first_lacking(tiles: list[Card], wanted: list[Card]) -> Card | None:
    """A tile that is wanted more often than `tiles` holds it. Both are ascending."""
    place = 0
    for tile in wanted:
        while place < len(tiles) and tiles[place] < tile:
            place += 1
        if place == len(tiles) or tiles[place] != tile:
            return tile
        place += 1
    return None


def without(tiles: list[Card], taken: list[Card]) -> list[Card]:
    """Both are ascending, and `tiles` lacks none of `taken`."""
    left = tiles.copy()
    place = 0
    for tile in taken:
        while left[place] != tile:
            place += 1
        left.pop(place)
    return left


def apart_from(cards: Cards, others: Cards) -> Cards:
    return cards & ~others


class Pool:
    """The tiles that a play may use. No meld has a card twice, so a second copy adds nothing."""

    def __init__(self, piles: list[list[Card]]) -> None:
        cards = jokers = 0
        for pile in piles:
            for tile in pile:
                if tile == JOKER:
                    jokers += 1
                else:
                    cards |= only(tile)
        self.cards: Cards = cards
        self.jokers = jokers

    def has(self, cards: Cards) -> bool:
        """With jokers for any that it lacks."""
        lacking = apart_from(cards, self.cards)
        return lacking == 0 or (self.jokers > 0 and count(lacking) <= self.jokers)

    def most_in_a_meld_with(self, choices: list[Card], limit: int) -> int:
        """No more of its tiles than this can be in a meld that holds one of the cards."""
        if self.jokers >= limit:
            return limit
        most = 0
        for card in choices:
            in_set = count(self.cards & _SAME_RANK[card])
            in_run = count(self.cards & _SAME_SUIT[card])
            most = max(most, max(in_set, in_run))
        return min(most + self.jokers, limit)
