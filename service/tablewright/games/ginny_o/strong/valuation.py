"""What a turn is worth: its points, and a weighted sum of features of what it leaves behind.

Worth is the lead that the seat can expect to add by the end of the game. It is counted in whole
numbers, so that every platform comes to the same choice. Each feature is a total over a batch of samples.
"""

from typing import Final

from tablewright.games.cards import JOKER, Card, count, holds, mask_of, only
from tablewright.games.ginny_o.scoring import rack_value
from tablewright.games.ginny_o.strong.draws import BATCH, Draws
from tablewright.games.ginny_o.strong.openings import Openings
from tablewright.games.ginny_o.strong.turns import Turn
from tablewright.games.ginny_o.strong.weights import BOX_SIZES, MORE_PLAYERS, TWO_PLAYERS
from tablewright.games.ginny_o.table import GinnyOTable
from tablewright.games.ginny_o.tiles import RACK_SIZE, apart_from

POINT: Final = BATCH * 100

SAMPLED_FEATURES: Final = ["prospect", "threat"]
FIXED_FEATURES: Final = [
    "constant",
    "tiles_kept",
    "second_copies",
    "returned_value",
    "jokers",
    "value",
    "rival_jokers",
    "rival_value",
    "ready",
    "one_short",
    "two_short",
    "stranded_value",
]


class Valuation:
    def __init__(self, table: GinnyOTable, sizes: list[int]) -> None:
        """The table's box holds all that the seat to move cannot see. `sizes` are those of the racks."""
        self._unseen = table.box
        self._unseen_cards = mask_of(table.box)
        self._unseen_jokers = table.box.count(JOKER)
        self._unseen_value = rack_value(table.box)
        self._rival_sizes = sizes[table.seat + 1 :] + sizes[: table.seat]
        self._box_size = len(table.box) - sum(self._rival_sizes)
        self.weights: dict[str, list[int]] = TWO_PLAYERS if table.players == 2 else MORE_PLAYERS
        self._blends: dict[int, list[int]] = {}
        self._batches: list[Draws] = []
        self._threats: dict[tuple[Openings, int, int], int] = {}

    def results(self, turn: Turn, batches: int) -> list[int]:
        """Its worth in each batch of samples."""
        weights = self._weights_at(self.box_after(turn))
        fixed = turn.points * POINT
        for index, feature in enumerate(self.fixed_features(turn)):
            fixed += weights[len(SAMPLED_FEATURES) + index] * feature
        return [
            fixed + weights[0] * self.prospect(turn, batch) + weights[1] * self.threat(turn, batch)
            for batch in range(batches)
        ]

    def box_after(self, turn: Turn) -> int:
        return max(self._box_size + len(turn.returned) - _refill(turn), 0)

    def prospect(self, turn: Turn, batch: int) -> int:
        """The seat's own best opening on its next turn."""
        return self._draws(batch).best_gains(turn.openings.best, turn.kept, self._drawn(turn))

    def threat(self, turn: Turn, batch: int) -> int:
        """The next seat's best opening. Every exchange leaves the same."""
        size = self._rival_sizes[0] + min(self.box_after(turn), 1)
        key = (turn.openings, size, batch)
        if key not in self._threats:
            self._threats[key] = self._draws(batch).best_gains(turn.openings.best, [], size)
        return self._threats[key]

    def fixed_features(self, turn: Turn) -> list[int]:
        """In the order of `FIXED_FEATURES`. Tiles that are yet to be seen count at their average."""
        kept, unseen = turn.kept, max(len(self._unseen), 1)
        jokers, drawn = kept.count(JOKER), self._drawn(turn)
        different = count(apart_from(mask_of(kept), only(JOKER)))
        rival_tiles = BATCH * sum(self._rival_sizes) // len(self._rival_sizes)
        return [
            BATCH,
            BATCH * len(kept),
            BATCH * (len(kept) - jokers - different),
            BATCH * rack_value(turn.returned),
            BATCH * jokers + BATCH * self._unseen_jokers * drawn // unseen,
            BATCH * rack_value(kept) + BATCH * self._unseen_value * drawn // unseen,
            self._unseen_jokers * rival_tiles // unseen,
            self._unseen_value * rival_tiles // unseen,
            *self._uses(turn),
        ]

    def _uses(self, turn: Turn) -> list[int]:
        """The kept tiles' shares of their best openings, with no joker: those that the rack can make
        now, and what they would add with one tile more, or two. Last, the value of the tiles that no
        single draw would help.
        """
        held = mask_of(turn.kept)
        available = apart_from(held | self._unseen_cards, only(JOKER))
        by_lack = [[0] * (JOKER + 1) for _ in range(3)]
        for opening in turn.openings.best:
            if opening.tiles & held and not apart_from(opening.tiles, available):
                shares = by_lack[count(apart_from(opening.tiles, held))]
                share = BATCH * opening.gain // opening.size
                shares[opening.first] = max(shares[opening.first], share)
                shares[opening.second] = max(shares[opening.second], share)
                shares[opening.third] = max(shares[opening.third], share)
        ready = one_short = two_short = 0
        stranded: list[Card] = []
        for tile in turn.kept:
            now, with_one, with_two = by_lack[0][tile], by_lack[1][tile], by_lack[2][tile]
            if not now and not with_one:
                stranded.append(tile)
            if holds(held, tile):
                held = apart_from(held, only(tile))  # A second copy adds nothing.
                ready += now
                one_short += max(with_one - now, 0)
                two_short += max(with_two - max(now, with_one), 0)
        return [ready, one_short, two_short, BATCH * rack_value(stranded)]

    def _drawn(self, turn: Turn) -> int:
        """How many unseen tiles the seat will have drawn when it next moves."""
        draws_again = self.box_after(turn) > len(self._rival_sizes)
        return min(_refill(turn), self._box_size) + int(draws_again)

    def _draws(self, batch: int) -> Draws:
        while len(self._batches) <= batch:
            self._batches.append(Draws(self._unseen, len(self._batches)))
        return self._batches[batch]

    def _weights_at(self, box_size: int) -> list[int]:
        if box_size not in self._blends:
            shares = shares_at(box_size)
            self._blends[box_size] = [
                sum([self.weights[name][index] * share for index, share in enumerate(shares)])
                // 100
                for name in SAMPLED_FEATURES + FIXED_FEATURES
            ]
        return self._blends[box_size]


def shares_at(box_size: int) -> list[int]:
    """In percent, how much the weight at each of `BOX_SIZES` counts.

    >>> shares_at(19), shares_at(80)
    ([0, 0, 50, 50], [0, 0, 0, 100])
    """
    shares = [0] * len(BOX_SIZES)
    for index in range(len(BOX_SIZES) - 1):
        low, high = BOX_SIZES[index], BOX_SIZES[index + 1]
        if box_size < high:
            shares[index + 1] = 100 * (box_size - low) // (high - low)
            shares[index] = 100 - shares[index + 1]
            return shares
    shares[-1] = 100
    return shares


def _refill(turn: Turn) -> int:
    return max(RACK_SIZE - len(turn.kept), 0)
