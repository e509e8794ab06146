import random

import pytest

from tablewright.engine import advice
from tablewright.games.cards import JOKER
from tablewright.games.ginny_o.actions import Play
from tablewright.games.ginny_o.table import ALL_PASSED, NO_PLAY_LEFT
from tests.games.ginny_o.positions import THREE_SUITS, Position, across, dealt, suit, texts, walk

HEARTS = across("g8", "7H 8H 9H")


def choice(*args, **fields):
    return texts([advice.suggest(Position(*args, **fields).game)])[0]


def test_the_bot_beats_a_random_mover_in_95_percent_of_200_games():
    wins = 0
    for seed in range(200):
        game, chooser, bot = dealt(seed), random.Random(seed), seed % 2
        while game.outcome is None:
            is_bot = game.turn() == bot
            game.apply(
                None, advice.suggest(game) if is_bot else chooser.choice(game.legal_actions())
            )
        wins += game.outcome.winners == [bot]
    assert wins >= 190


@pytest.mark.parametrize("players", [2, 3, 4])
def test_bots_play_a_game_out_and_do_not_idle_it_away(players):
    for seed in range(4):
        game = dealt(seed, players)
        while game.outcome is None:
            game.apply(None, advice.suggest(game))
        assert game.outcome.ending in (ALL_PASSED, NO_PLAY_LEFT)


def test_it_takes_a_rich_play():
    played = choice(HEARTS, "AC AD AS 2D 5C 9S JD 6S").split()[1:]
    assert sorted(word[:2] for word in played) == ["AC", "AD", "AS"]


@pytest.mark.parametrize("meld", ["7C 8C 9C", "2C 3C 4C"])
def test_it_opens_with_the_meld_that_it_holds(meld):
    verb, *played = choice("", f"{meld} 2D 5H KS JD 3S").split()
    assert (verb, sorted(word[:2] for word in played)) == ("play", meld.split())


@pytest.mark.parametrize("rules", [{}, {"several_plays": "true"}])
def test_it_never_passes_up_a_play_that_needs_no_joker(rules):
    declined = 0
    for seed in range(6):
        for game, _ in walk(seed, **rules):
            if game.outcome is None and not isinstance(advice.suggest(game), Play):
                plays = [each for each in game.legal_actions() if isinstance(each, Play)]
                assert all(JOKER in play.tiles() for play in plays)
                declined += 1
    assert declined > 20


def test_it_does_not_spend_a_joker_on_a_few_points():
    laid = across("g8", "2H 3H 4H")
    assert "JK" not in choice(laid, "JK 5H 8C KD 9S QH 7D JC")


def test_it_discards_loose_tiles_and_keeps_a_pair():
    discarded = choice("", "KC KD 2H 5S 8H 3C 6D 9S").split()
    assert discarded[0] == "exchange"
    assert "2H" in discarded
    assert not {"KC", "KD"} & set(discarded)


def test_it_discards_a_second_copy():
    assert choice("", "KC KC KD QH QS AH AS JC", players=3).split().count("KC") == 1


def test_with_the_box_empty_it_plays_rather_than_passes():
    racks = [suit("S", "3579JK") + " JK", suit("S", "468TQA")]
    assert choice(THREE_SUITS + "2S@b9 JK=2C@b10", racks=racks, drew=False).startswith("play")
