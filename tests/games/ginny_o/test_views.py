from collections import Counter

import pytest

from tablewright.games.ginny_o.table import IDLE_LIMIT
from tablewright.games.refusal import Reason, Refusal
from tablewright.games.stream import Stream
from tablewright.games.table import ALL_SEEING, SPECTATOR, Viewer
from tablewright.v1.ginny_o_pb2 import GINNY_O_MELD_RUN, GinnyOEvent, GinnyOView
from tests.games.ginny_o.positions import GINNY_O, SMALL_BOARD, Position, across, tiles, walk

HEARTS = across("g8", "7H JK=8H 9H")


def view_of(table, viewer):
    return GinnyOView.FromString(GINNY_O.messages.write_view(table, viewer))


def told(events, viewer):
    return [GinnyOEvent.FromString(GINNY_O.messages.write_event(event, viewer)) for event in events]


def test_a_seat_sees_its_rack_and_the_public_facts():
    table = Position(HEARTS, "AS", players=3, scores=[16, 0, 0], idle_turns=2).table
    view = view_of(table, Viewer(0))
    assert (view.rack, view.rack_sizes, view.box_size) == (table.racks[0], [8, 7, 7], 108 - 25)
    assert (view.scores, view.turn, view.drew, view.idle_turns) == ([16, 0, 0], 0, True, 2)
    assert (view.board.squares[111:114], view.board.jokers) == (tiles("7H 8H 9H"), [112])
    assert (view.rules.board[7], view.rules.idle_round_limit) == (".R..Y..*..Y..R.", 20)
    assert not view.revealed_racks


def test_a_spectator_sees_no_rack_until_all_is_revealed():
    table = Position().table
    assert not view_of(table, SPECTATOR).rack
    assert not view_of(table, SPECTATOR).revealed_racks
    assert [rack.cards for rack in view_of(table, ALL_SEEING).revealed_racks] == table.racks


def test_others_are_told_only_how_many_tiles_were_exchanged_and_drawn():
    events = Position("", "AS KS QS").do("exchange AS KS QS")
    assert told(events, SPECTATOR) == [
        GinnyOEvent(exchanged={"seat": 0, "count": 3}),
        GinnyOEvent(drew={"seat": 0, "count": 2}),
        GinnyOEvent(drew={"seat": 1, "count": 1}),
    ]
    own, other = told(events, Viewer(0)), told(events, Viewer(1))
    assert own[0].exchanged.tiles == tiles("QS KS AS")
    assert [len(event.drew.tiles) for event in own[1:] + other[1:]] == [2, 0, 0, 1]
    assert not other[0].exchanged.tiles


def test_everyone_is_told_a_play_and_its_reasons():
    position = Position(HEARTS, "TH JK", extensions_rescore=True)
    played = told(position.do("play TH@j8 JK=JH@k8"), SPECTATOR)[0].played
    assert [(each.square, each.joker) for each in played.placements] == [("j8", 0), ("k8", 1)]
    (line,) = played.lines
    reasons = [(tile.value, tile.factor) for tile in line.tiles]
    assert reasons == [(7, 0), (0, 0), (9, 0), (10, 1), (0, 2)]
    assert (line.meld, line.multiplier, line.rescored) == (GINNY_O_MELD_RUN, 1, 16)
    assert line.points == played.points == 26


@pytest.mark.parametrize(
    ("players", "rules"),
    [(2, {}), (3, {"board": SMALL_BOARD}), (4, {}), (2, {"several_plays": "true"})],
)
def test_a_sample_is_a_valid_state_that_gives_the_same_view_and_is_as_long(players, rules):
    for game, _ in walk(31, players, **rules):
        seat = game.position % players
        view = view_of(game.table, Viewer(seat))
        sampled = GINNY_O.advisor.sample(view, seat, [], Stream(b"sample", game.position))
        written = GINNY_O.messages.write_state(sampled)
        assert view_of(GINNY_O.messages.read_state(written), Viewer(seat)) == view
        assert len(written) == len(GINNY_O.messages.write_state(game.table))


def test_samples_give_every_unseen_tile_its_share():
    table = Position(HEARTS).table
    view = view_of(table, Viewer(0))
    samples = [GINNY_O.advisor.sample(view, 0, [], Stream(b"", seed)) for seed in range(860)]
    held = Counter(tile for sampled in samples for tile in sampled.racks[1])
    assert set(held) == set(table.box + table.racks[1])
    # Each of the 43 unseen tiles is expected 140 times, with a standard deviation under 11.
    assert all(95 < times < 185 for times in held.values())


def test_the_view_of_a_game_that_ended_below_zero_samples_as_over():
    position = Position("", "AS AH AD AC KS KH KD", idle_turns=39)
    position.do("exchange 2C")
    view = view_of(position.table, Viewer(1))
    assert view.scores[0] == -90
    assert GINNY_O.advisor.sample(view, 1, [], Stream(b"", 0)).ending() is IDLE_LIMIT


@pytest.mark.parametrize(
    "fields",
    [
        {"box_size": 1},
        {"rack_sizes": [8, -1], "box_size": 47},
        {"rack_sizes": [8, 2**31 - 1]},
        {"rack_sizes": [7, 8]},
        {"rack_sizes": [8, 6], "box_size": 40},
        {"rack_sizes": [8]},
        {"rack": [53] * 8},
        {"turn": 2},
    ],
)
def test_an_impossible_view_cannot_be_sampled(fields):
    view = view_of(Position().table, Viewer(0))
    for name in fields:
        view.ClearField(name)
    view.MergeFrom(GinnyOView(**fields))
    with pytest.raises(Refusal) as caught:
        GINNY_O.advisor.sample(view, 0, [], Stream(b"", 0))
    assert caught.value.reason is Reason.IMPOSSIBLE_STATE
