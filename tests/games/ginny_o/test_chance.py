from collections import Counter
from hashlib import sha256
from itertools import count
from pathlib import Path

import pytest

from tablewright.engine.actions import parse_action
from tablewright.engine.game import new_game
from tablewright.games.cards import JOKER, card_names
from tablewright.games.ginny_o import drawing
from tablewright.games.ginny_o.events import Drew, FirstChosen, RackDrawn
from tablewright.games.refusal import Reason, Refusal
from tablewright.games.stream import Stream
from tablewright.sheets.open_start import start_from_deal
from tablewright.v1.ginny_o_pb2 import GinnyOEvent
from tests.games.ginny_o.positions import GINNY_O, dealt, suit, tiles

CLUBS, HEARTS = tiles(suit("C", "2345678")), tiles(suit("H", "2345678"))
OPENING = [FirstChosen(1), RackDrawn(1, HEARTS), RackDrawn(0, CLUBS), Drew(1, tiles("AS"))]

# The chi-squared value that a fair draw passes one time in a thousand, by degrees of freedom.
ONE_IN_A_THOUSAND = {1: 10.83, 2: 13.82, 3: 16.27, 52: 89.27}


def chi_squared(seen, weights):
    total = sum(seen.values()) / sum(weights.values())
    return sum(
        (seen[key] - total * weight) ** 2 / (total * weight) for key, weight in weights.items()
    )


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_first_seat_and_the_tiles_are_drawn_uniformly(players):
    tables = [dealt(seed, players).table for seed in range(1500)]
    firsts = Counter(table.seat for table in tables)
    assert chi_squared(firsts, dict.fromkeys(range(players), 1)) < ONE_IN_A_THOUSAND[players - 1]
    for seat in range(players):
        held = Counter(tile for table in tables for tile in table.racks[seat])
        weights = dict.fromkeys(range(1, JOKER), 1) | {JOKER: 2}
        assert chi_squared(held, weights) < ONE_IN_A_THOUSAND[52]


def documented_draws(seed, position):
    """`take` as docs/ginny-o.md and docs/records.md give it."""
    prefix = b"tablewright/v1/chance" + bytes([len(seed)]) + seed + position.to_bytes(4, "big")
    blocks = (sha256(prefix + number.to_bytes(4, "big")).digest() for number in count())
    words = (
        int.from_bytes(block[at : at + 4], "big") for block in blocks for at in range(0, 32, 4)
    )
    return lambda box: box.pop(next(w for w in words if w < 2**32 - 2**32 % len(box)) % len(box))


@pytest.mark.parametrize("players", [2, 3, 4])
def test_every_draw_follows_the_documented_steps(players):
    ties = 0
    for seed in range(60):
        whole = sorted([*range(1, 54), 53] * (1 if players == 2 else 2))
        take, box, seats = documented_draws(str(seed).encode(), 0), whole.copy(), range(players)
        while len(seats) > 1:
            ranks = {seat: 0 if (t := take(box)) == 53 else (t - 1) % 13 + 2 for seat in seats}
            seats = [seat for seat in seats if ranks[seat] == max(ranks.values())]
            ties += len(seats) > 1
        first, box = seats[0], whole.copy()
        racks = [[take(box) for _ in range(7)] for _ in range(players)]
        racks[first].append(take(box))
        game = dealt(seed, players)
        assert (game.turn(), game.table.racks) == (first, [sorted(rack) for rack in racks])

        put_back = racks[first][:3]
        game.apply(None, parse_action(GINNY_O, f"exchange {card_names(put_back)}"))
        take, box = documented_draws(str(seed).encode(), 1), sorted(box + put_back)
        racks[first] = [*racks[first][3:], take(box), take(box)]
        racks[(first + 1) % players].append(take(box))
        assert game.table.racks == [sorted(rack) for rack in racks]
    assert ties


def test_the_example_in_the_docs_is_what_its_seed_draws():
    page = (Path(__file__).parents[3] / "docs" / "ginny-o.md").read_text()
    lines = start_from_deal(new_game(GINNY_O, 2, [], {}), b"example").sheet_lines
    assert "\n".join(lines[2:]) + "\n```" in page


def test_seats_that_tie_until_the_box_runs_short_draw_on_from_a_full_one():
    # With two jokers and an ace in the box, a tie leaves one tile for two seats.
    firsts = Counter(
        drawing.draw_for_first([JOKER, JOKER, *tiles("AS")], 2, Stream(bytes([seed]), 0))
        for seed in range(200)
    )
    assert chi_squared(firsts, {0: 1, 1: 1}) < ONE_IN_A_THOUSAND[1]


def after(events):
    game = new_game(GINNY_O, 2, [], {})
    for event in events:
        game.receive(event, [])
    return game


def test_racks_may_be_given_in_any_order_of_seats():
    game = after(OPENING)
    assert (game.turn(), game.table.racks) == (1, [CLUBS, HEARTS + tiles("AS")])


@pytest.mark.parametrize(
    ("done", "chance"),
    [
        (0, FirstChosen(2)),
        (0, FirstChosen(-1)),
        (0, RackDrawn(0, CLUBS)),
        (0, Drew(0, tiles("AS"))),
        (1, FirstChosen(0)),
        (1, RackDrawn(2, CLUBS)),
        (1, RackDrawn(0, CLUBS[:6])),
        (1, RackDrawn(0, CLUBS + tiles("AS"))),
        (1, RackDrawn(0, tiles("2C 2C 3C 4C 5C 6C 7C"))),
        (1, RackDrawn(0, tiles("2C 3C 4C 5C JK JK JK"))),
        (2, RackDrawn(1, CLUBS)),
        (2, RackDrawn(0, HEARTS)),
        (2, Drew(1, tiles("AS"))),
        (3, RackDrawn(0, tiles(suit("S", "2345678")))),
        (3, Drew(0, tiles("AS"))),
        (3, Drew(1, [])),
        (3, Drew(1, tiles("KS AS"))),
        (3, Drew(1, tiles("2C"))),
        (4, Drew(1, tiles("KS"))),
    ],
)
def test_a_draw_that_cannot_happen_is_refused_and_changes_nothing(done, chance):
    game = after(OPENING[:done])
    before, events = GINNY_O.messages.write_state(game.table), []
    with pytest.raises(Refusal) as caught:
        game.receive(chance, events)
    assert caught.value.reason is Reason.IMPOSSIBLE_CHANCE
    assert (GINNY_O.messages.write_state(game.table), events) == (before, [])


@pytest.mark.parametrize(
    "fields",
    [
        {"first_chosen": {"seat": -1}},
        {"rack_drawn": {"seat": 4, "tiles": CLUBS}},
        {"drew": {"tiles": [0]}},
        {"drew": {"tiles": [54]}},
        {"drew": {"count": 1}},
        {"drew": {"count": 2, "tiles": [1]}},
        {"drew": {"tiles": [1] * 8}},
    ],
)
def test_a_script_cannot_hold_a_draw_that_no_table_could_take(fields):
    with pytest.raises(Refusal) as caught:
        GINNY_O.messages.read_chance(GinnyOEvent(**fields))
    assert caught.value.reason is Reason.IMPOSSIBLE_CHANCE


def test_a_script_may_leave_out_the_count_and_an_exchange_is_no_chance():
    drew = GINNY_O.messages.read_chance(GinnyOEvent(drew={"seat": 1, "tiles": [9, 3]}))
    assert (drew.seat, drew.tiles) == (1, [3, 9])
    assert GINNY_O.messages.read_chance(GinnyOEvent(exchanged={"tiles": [9]})) is None
