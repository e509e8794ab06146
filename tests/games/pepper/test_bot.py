import random

import pytest

from tablewright.engine.actions import format_action
from tablewright.engine.advice import suggest
from tablewright.games.pepper.table import TARGET_REACHED
from tests.games.pepper.tables import Pepper
from tests.games.playing import deal

ALL_TRUMPS = ["JH JD AH KH QH TH", "9H AD KD QD TD 9D", "AS KS QS JS TS 9S", "AC KC QC JC TC 9C"]


def hint(table):
    return format_action(table.game.ruleset, suggest(table.game))


def test_the_bot_beats_a_random_mover_in_95_percent_of_200_games():
    wins = 0
    for seed in range(200):
        rng, game = random.Random(seed), deal("pepper", 2 + seed % 3, seed).game
        side = seed % 2
        while game.outcome is None:
            is_bot = game.table.side_of(game.turn()) == side
            game.apply(None, suggest(game) if is_bot else rng.choice(game.legal_actions()))
        wins += game.outcome.winners == [side]
    assert wins >= 190


@pytest.mark.parametrize("players", [2, 3, 4])
def test_bots_play_a_game_to_its_target(players):
    for seed in range(4):
        game = deal("pepper", players, seed).game
        while game.outcome is None:
            game.apply(None, suggest(game))
        assert game.outcome.ending is TARGET_REACHED


def test_the_bot_bids_big_pepper_on_a_hand_that_cannot_lose_and_names_its_suit():
    table = Pepper(hands=ALL_TRUMPS)
    assert hint(table) == "bid big"
    assert hint(table.do("bid big")) == "trump H"


def test_the_bot_leaves_the_bid_to_its_partner():
    assert hint(Pepper().do("bid 1, pass")) == "pass"


def test_the_bot_does_not_trump_its_partners_ace():
    table = Pepper().declare("S").play("9C AC QC")
    assert hint(table) == "play TC"
    table = Pepper().do("pass, bid 1, pass, pass, pass, trump S").play("AC QC TC 9C")
    assert hint(table.play("KC AD")) != "play 9S"


# East's only trumps are the left bower and the ten that guards it, and East has no diamond.
GUARDED = ["JS AS KS AD TD AH", "JC TS 9H TH QC KC", "QS 9S QD JD KH QH", "KD 9D JH AC TC 9C"]


def test_a_defender_leaves_a_low_lead_to_its_partner_rather_than_bare_its_left_bower():
    assert hint(Pepper(hands=GUARDED).declare("S").play("TD")) == "play 9H"


def test_the_bot_bares_its_left_bower_to_trump_a_card_that_its_partner_cannot_beat():
    assert hint(Pepper(hands=GUARDED).declare("S").play("AD")) == "play TS"


def test_the_bot_trumps_a_low_lead_with_a_trump_that_guards_nothing():
    north, east, *others = GUARDED
    hands = [north.replace("JS", "JC"), east.replace("JC", "JS"), *others]
    assert hint(Pepper(hands=hands).declare("S").play("TD")) == "play TS"
