import random
from collections import Counter

import pytest

from tablewright_client import Client, IllegalAction, InvalidRequest, card_name
from tablewright_client.engine import LocalGame, sample, sample_games
from tests.clients.python.sheets import GINNY_O, PEPPER

OTHER_OF_COLOUR = {"C": "S", "S": "C", "D": "H", "H": "D"}
HEARTS_LED_TWICE = """North bid 4
East pass
South pass
West pass
North trump H
North play JH
East play 9H
South play TH
West play 9D
North play AH
East play QH
South play TS
"""


def names(cards):
    return [card_name(card) for card in cards]


def suit_in_play(card, trump):
    return trump if card[0] == "J" and OTHER_OF_COLOUR[card[1]] == trump else card[1]


def shown_voids(view):
    """(seat, suit) for each time that a seat has not followed, and the trump's letter."""
    trump, players, voids = " CDHS-"[view.trump], len(view.hand_sizes), set()
    for trick in view.tricks:
        suits = [suit_in_play(card, trump) for card in names(trick.cards)]
        voids |= {
            (seat % players, suits[0])
            for seat, suit in enumerate(suits, trick.leader)
            if suit != suits[0]
        }
    return voids, trump


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_pepper_sample_gives_the_same_view_and_nobody_a_suit_shown_void(players):
    game = LocalGame("pepper", players, table_rules={"hand_limit": 4}, seed=players)
    chooser, voids_tested = random.Random(players), 0
    while game.turn is not None:
        seat = chooser.randrange(players)
        view = game.view_of(seat)
        state = sample(view, game.position)
        guess = LocalGame.from_state(state)
        assert (guess.view_of(seat), guess.turn) == (view, game.turn)
        voids, trump = shown_voids(view.pepper)
        for void_seat, suit in voids:
            held = names(state.pepper.hands[void_seat].cards)
            assert suit not in [suit_in_play(card, trump) for card in held]
            voids_tested += void_seat != seat
        game.apply(chooser.choice(game.legal_actions()))
    assert voids_tested > 10


def test_once_the_others_show_out_of_trumps_the_left_bower_is_with_the_declarer():
    view = LocalGame.from_sheet(PEPPER + HEARTS_LED_TWICE).view_of(1)
    holders = Counter()
    for seed in range(300):
        hands = [names(hand.cards) for hand in sample(view, seed).pepper.hands]
        assert {"JD", "KH"} <= {*hands[0]}
        holders.update(seat for seat, hand in enumerate(hands) if "AS" in hand)
    # Eleven plain cards fill two places of North's, four of South's and five of West's.
    for seat, places in {0: 2, 2: 4, 3: 5}.items():
        assert holders[seat] == pytest.approx(300 * places / 11, abs=30)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_ginny_o_sample_gives_the_same_view_all_through_a_game(players):
    game, samples_that_differ = LocalGame("ginny-o", players, seed=players), 0
    while game.turn is not None:
        for seat in range(players):
            view = game.view_of(seat)
            state = sample(view, game.position)
            guess = LocalGame.from_state(state)
            assert (guess.view_of(seat), guess.turn) == (view, game.turn)
            samples_that_differ += state.ginny_o.racks != game.to_state().ginny_o.racks
        game.apply(game.suggest())
    assert samples_that_differ > 10


@pytest.mark.parametrize("sheet", [PEPPER, GINNY_O])
def test_the_seed_decides_the_sample(sheet):
    view = LocalGame.from_sheet(sheet).view_of(0)
    assert sample(view, 1) == sample(view, b"1")
    assert (
        len(
            {LocalGame.from_state(sample(view, s)).view_of(1).SerializeToString() for s in range(5)}
        )
        == 5
    )


def test_a_seat_in_a_refereed_game_can_sample_its_view(server):
    with Client(server.address) as client:
        host = client.create_game("pepper")
        seat = client.join_game(host.id, host.tokens.seats[host.turn])
        guess = LocalGame.from_state(sample(seat.view))
        assert guess.legal_actions() == [legal.text for legal in seat.legal_actions()]
        assert guess.view_of(seat.seat) == seat.view


@pytest.mark.parametrize("sheet", [PEPPER, GINNY_O])
def test_only_a_seat_in_a_running_game_has_anything_to_sample(sheet):
    game = LocalGame.from_sheet(sheet)
    with pytest.raises(InvalidRequest, match="view of a seat"):
        sample(game.view_of(None))
    game.apply("resign")
    with pytest.raises(IllegalAction, match="GAME_OVER"):
        sample(game.view_of(0))


@pytest.mark.parametrize(
    "sizes", [[6, 6, 6, 7], [6, 5, 7, 6], [6, -1, 6, 6], [6], [6, 6, 6, 10**9]]
)
def test_a_view_that_no_deal_gives_is_refused(sizes):
    view = LocalGame.from_sheet(PEPPER).view_of(0)
    view.pepper.hand_sizes[:] = sizes
    with pytest.raises(InvalidRequest):
        sample(view)


@pytest.mark.parametrize("sheet", [PEPPER, GINNY_O])
def test_sample_games_differ_and_are_ready_to_play(sheet):
    game = LocalGame.from_sheet(sheet)
    view = game.view_of(0)
    guesses = sample_games(view, 5, seed=1, events=game.events)
    states = [guess.to_bytes() for guess in guesses]
    assert [guess.to_bytes() for guess in sample_games(view, 3, seed=1)] == states[:3]
    assert sample_games(view, 1, seed=2)[0].to_bytes() not in states
    assert len({guess.view_of(1).SerializeToString() for guess in guesses}) == 5
    for guess, state in zip(guesses, states, strict=True):
        assert (guess.view_of(0), guess.turn) == (view, 0)
        restored = LocalGame.from_state(state)
        guess.play_out()
        restored.play_out()
        assert guess.to_bytes() == restored.to_bytes()


def test_sample_games_refuses_a_negative_count_and_another_games_events():
    view = LocalGame.from_sheet(GINNY_O).view_of(0)
    with pytest.raises(InvalidRequest, match="negative"):
        sample_games(view, -1)
    with pytest.raises(InvalidRequest, match="WRONG_GAME"):
        sample_games(view, 1, events=LocalGame("pepper").events)


def after_draws(*lines):
    """North has put back 2C 4D 5D, and drawn AC AD. Then come these lines."""
    sheet = GINNY_O + "North exchange 2C 4D 5D\nNorth draw AC AD\n"
    game, events = LocalGame.from_sheet(GINNY_O), []
    # A sheet's game keeps only its last events, so each move is read as a sheet of its own.
    for more in lines:
        sheet += more
        game = LocalGame.from_sheet(sheet)
        events += game.events
    return game.view_of(0), events


def put_back_on_souths_rack(view, events):
    racks = [guess.view_of(1).ginny_o.rack for guess in sample_games(view, 600, 1, events=events)]
    return Counter(len({"2C", "4D", "5D"} & {*names(rack)}) for rack in racks)


def test_a_tile_that_was_put_back_reaches_another_rack_only_by_a_later_draw():
    view, events = after_draws("South draw 2S\n")
    held = put_back_on_souths_rack(view, events)
    # South has drawn one tile, from a box of 40 that held the three.
    assert max(held) == 1
    assert held[1] == pytest.approx(600 * 3 / 40, abs=20)
    assert max(put_back_on_souths_rack(view, [])) > 1


def test_the_more_a_seat_has_drawn_since_the_more_of_them_it_may_hold():
    view, events = after_draws(
        "South draw 2S\n",
        "South exchange TH JH 3C 4S 6D 9C QD 2S\nSouth draw 3S 5S 6S 7S 8S 9S TS\nNorth draw AH\n",
    )
    held = put_back_on_souths_rack(view, events)
    # Its whole rack is new, and is any 7 of the 46 tiles that North cannot see.
    assert sum(held.elements()) == pytest.approx(600 * 3 * 7 / 46, abs=45)


def test_events_tell_a_sample_nothing_of_another_seats_tiles():
    one, other = (after_draws(f"South draw {tile}\n") for tile in ("2C", "2S"))
    assert put_back_on_souths_rack(*one) == put_back_on_souths_rack(*other)


@pytest.mark.parametrize("players", [2, 4])
def test_a_sample_with_events_gives_the_same_view_all_through_a_game(players):
    game = LocalGame("ginny-o", players, seed=players)
    events = game.events
    while game.turn is not None:
        view = game.view_of(game.position % players)
        for guess in sample_games(view, 3, game.position, events=events):
            assert LocalGame.from_state(guess.to_bytes()).view_of(view.seat) == view
        game.apply(game.suggest())
        events += game.events
