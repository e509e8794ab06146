import random

import pytest

from tablewright.engine.advice import solve
from tablewright.games.cards import only
from tablewright.games.pepper.position import position_of, size
from tablewright.games.pepper.tricks import TRUMPS, WHOLE_PACK
from tablewright.games.refusal import Reason
from tests.games.pepper.tables import Pepper
from tests.games.playing import deal, refusal_of


def declared(players, seed):
    """A seeded deal before its first lead. The seeds go through every trump."""
    game = deal("pepper", players, seed).game
    game.apply(None, game.legal_actions()[-1])
    game.apply(None, game.legal_actions()[seed % len(TRUMPS)])
    return game


def minimax(table, action, side):
    """The tricks of a side in the whole hand, by trying every line on the table itself."""
    table, events = table.copy(), []
    table.apply(action, events)
    if table.tricks is None:
        return events[-1].tricks_won[side]
    best = max if table.side_of(table.turn()) == side else min
    return best(minimax(table, each, side) for each in table.legal_actions(None, 8))


@pytest.mark.parametrize(("players", "cards_left"), [(2, 9), (4, 13)])
def test_the_solver_agrees_with_a_plain_minimax(players, cards_left):
    for seed in range(20):
        rng, game = random.Random(seed), declared(players, seed)
        while sum(map(size, game.table.hands)) > cards_left - seed % 4:
            game.apply(None, rng.choice(game.legal_actions()))
        side = game.table.side_of(game.turn())
        won = game.table.tricks.won(2)[side]
        assert solve(game) == [
            (action, minimax(game.table, action, side) - won) for action in game.legal_actions()
        ]


def test_drawing_trumps_takes_every_trick_and_any_other_lead_lets_a_small_trump_win():
    hands = ["JH JD AH AS KS QS", "9H AD KD QD TD 9D", "KH QH JS TS 9S 9C", "TH AC KC QC JC TC"]
    solved = {action.text: won for action, won in solve(Pepper(hands=hands).declare("H").game)}
    assert solved == {f"play {card}": 5 if "S" in card else 6 for card in hands[0].split()}


def test_the_solver_refuses_three_sides_and_a_hand_with_no_trump_yet():
    assert refusal_of(solve, Pepper(3).declare("H").game).reason is Reason.BAD_PLAYERS
    assert refusal_of(solve, Pepper().game).reason is Reason.WRONG_PHASE


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_fast_form_of_a_hand_keeps_the_rules_of_the_table(players):
    for seed in range(50):
        rng, table = random.Random(seed), declared(players, seed).table
        position, tricks, sides = position_of(table), table.tricks, len(table.scores)
        order = position.order
        while table.tricks is not None:
            playable = tricks.playable(table.hands[tricks.turn()])
            assert position.mover.number == table.turn()
            assert position.playable() == order.bits(playable)
            action = rng.choice(table.legal_actions(None, 8))
            assert order.card(order.bits(only(action.card))) == action.card
            position.play(order.bits(only(action.card)))
            table.apply(action, [])
            assert [position.won_by(side) for side in range(sides)] == tricks.won(sides)
        for seat, voids in zip(position.seats, tricks.voids, strict=True):
            assert seat.voids & order.bits(WHOLE_PACK) == order.bits(voids)
