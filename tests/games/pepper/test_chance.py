from collections import Counter

import pytest

from tablewright.engine.advice import sample
from tablewright.engine.views import viewer_at, write_view
from tablewright.games.cards import cards_in, parse_card
from tablewright.games.pepper.hidden_cards import place
from tablewright.games.pepper.tricks import PACK, WHOLE_PACK
from tablewright.games.stream import Stream
from tablewright.v1.game_pb2 import View
from tests.games.pepper.tables import Pepper
from tests.games.playing import deal

DEALS = 3000

# The values that chi-squared exceeds once in a thousand, by degrees of freedom.
CRITICAL = {1: 10.83, 2: 13.82, 3: 16.27, 46: 81.40, 69: 111.06}


def chi_squared(counts, cells):
    expected = counts.total() / cells
    return (
        sum((n - expected) ** 2 / expected for n in counts.values())
        + (cells - len(counts)) * expected
    )


@pytest.mark.parametrize("players", [2, 3, 4])
def test_every_card_is_as_likely_to_go_to_any_hand_and_any_seat_to_deal(players):
    holders = max(players, 3)
    places, dealers = Counter(), Counter()
    for seed in range(DEALS):
        table = deal("pepper", players, seed).game.table
        hands = [*table.hands, WHOLE_PACK - sum(table.hands)][:holders]
        places.update((card, seat) for seat, hand in enumerate(hands) for card in cards_in(hand))
        dealers[table.dealer] += 1
    assert places.total() == 24 * DEALS
    # Hands have fixed sizes, which scales the statistic by 24/23.
    assert chi_squared(places, 24 * holders) * 23 / 24 < CRITICAL[23 * (holders - 1)]
    assert chi_squared(dealers, players) < CRITICAL[players - 1]


def test_a_bound_that_does_not_divide_the_words_has_no_bias():
    stream = Stream(b"thirds", 0)
    thirds = Counter(stream.below(3 << 30) >> 30 for _ in range(DEALS))
    assert chi_squared(thirds, 3) < CRITICAL[2]


def test_each_hand_of_a_game_is_a_new_deal():
    table = Pepper()
    deals = {tuple(table.do("pass, pass, pass, pass").game.table.hands) for _ in range(20)}
    assert len(deals) == 20


def test_hidden_cards_are_placed_uniformly_among_the_deals_that_voids_allow():
    a, b, c, d = [1 << card for card in PACK[:4]]
    deals = Counter(
        tuple(place(WHOLE_PACK - a - b - c - d, [2, 2], [a, 0], Stream(b"voids", n)))
        for n in range(900)
    )
    assert set(deals) == {(b | c, a | d), (b | d, a | c), (c | d, a | b)}
    assert chi_squared(deals, 3) < CRITICAL[2]


def test_a_sample_never_gives_a_seat_a_suit_that_it_has_shown_void():
    game = Pepper().declare("H").play("JH 9H TH 9D").game
    view = View.FromString(write_view(game, viewer_at(game, 0)))
    holders = Counter()
    for seed in range(60):
        hands = sample(view, bytes([seed])).table.hands
        holders.update(seat for seat in range(4) if hands[seat] >> parse_card("QH") & 1)
    assert set(holders) == {1, 2}
