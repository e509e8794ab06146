import random

import pytest

from tablewright.engine.actions import format_action
from tablewright.engine.advice import LEVELS, QUICK, STRONG, suggest
from tablewright.games.cards import cards_in, mask_of, parse_card
from tablewright.games.pepper.search import search
from tablewright.games.pepper.table import TARGET_REACHED
from tablewright_client.engine import LocalGame
from tests.games.pepper.tables import HANDS, Pepper, as_seen
from tests.games.playing import deal, mixed_player, positions

ALL_TRUMPS = ["JH JD AH KH QH TH", "9H AD KD QD TD 9D", "AS KS QS JS TS 9S", "AC KC QC JC TC 9C"]


def hint(table, level=QUICK):
    """The strong bot gets a small budget, since plain Python is slow."""
    game = table.game
    action = suggest(game) if level == QUICK else search(as_seen(game), game.turn(), draws=100)
    return format_action(game.ruleset, action)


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


def test_the_bot_bids_big_pepper_on_sure_tricks_however_strong_the_others_seem():
    hands = ["JS JC AS KS QS TS", "JH JD AH KH AD AC", "QH TH 9H KD QD 9S", "TD 9D KC QC TC 9C"]
    assert hint(Pepper(hands=hands).do("bid small")) == "bid big"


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


@pytest.mark.parametrize(("level", "trump", "other"), [(QUICK, "9H", "JH"), (STRONG, "JH", "9H")])
def test_a_bot_throws_a_winner_of_its_own_rather_than_trump_its_partners_ace(level, trump, other):
    """The strong bot may spend a worthless trump to get the lead, so its trump is a sure trick."""
    hands = [
        f"9C KC QC {other} AH KH",
        "AC TC JD QH TH JS",
        "JC QD TD 9D TS 9S",
        f"{trump} AD KD AS KS QS",
    ]
    assert hint(Pepper(hands=hands).declare("H").play("9C AC JC"), level) != f"play {trump}"


def test_the_bot_never_trumps_a_card_of_its_partners_that_is_the_best_left_in_its_suit():
    chances = 0
    for game, _ in positions(deal("pepper", 4, 0, target_score=100).game, mixed_player(0)):
        tricks = game.table.tricks
        if tricks is None or len(tricks.current) < 2 or tricks.led() == tricks.trump:
            continue
        ranking, hand, partners = tricks.ranking, game.table.hands[game.turn()], tricks.current[-2]
        powers, suit = ranking.power[tricks.led()], ranking.follows[tricks.led()]
        left = cards_in(suit & ~mask_of(tricks.played()))
        is_best = all(powers[partners] >= powers[card] for card in left + tricks.current)
        has_choice = len({ranking.suit[card] == tricks.trump for card in cards_in(hand)}) == 2
        if is_best and has_choice and not hand & suit:
            chances += 1
            assert ranking.suit[suggest(game).card] != tricks.trump
    assert chances


@pytest.mark.parametrize("level", LEVELS)
def test_with_five_hearts_to_the_ace_a_bot_names_hearts_or_no_trump_and_never_its_void(level):
    game = LocalGame("pepper", 4, seed=826)
    hearts = {parse_card(name) for name in ["AH", "KH", "QH", "TH", "9H"]}
    while not hearts <= set(game.view_of(game.turn).pepper.hand):
        game.apply("pass")
    assert game.suggest() != "pass"
    for action in ["bid 4", "pass", "pass", "pass"]:
        game.apply(action)
    assert game.suggest(level) in ("trump H", "trump none")


# East's hand is too thin for four tricks.
THIN = ["JH JD AH KH AS 9C", "JS QS TS KD 9H QC", "TH AD QH JC 9S TC", "QD TD 9D KS AC KC"]


@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_overbids_rather_than_let_the_other_side_go_out(level):
    table = Pepper(hands=THIN).do("bid 4")
    assert hint(table, level) == "pass"
    table.game.table.scores = [26, 25]
    assert hint(table, level) != "pass"


def test_a_bot_that_needs_one_trick_to_win_takes_no_risk_for_more():
    hands = ["JH JD QH TH AS KS", "AH 9H AD QS AC KC", "KH KD JS TS QC 9C", HANDS[4][3]]
    table = Pepper(hands=hands)
    assert hint(table) == "bid big"
    table.game.table.scores = [29, 20]
    assert hint(table) != "bid big"


@pytest.mark.parametrize("level", LEVELS)
def test_the_last_seat_to_speak_takes_the_contract_with_a_good_hand(level):
    hands = [*HANDS[4][1:], HANDS[4][0]]
    assert hint(Pepper(hands=hands, auction="one_round").do("pass, pass, pass"), level) != "pass"


def test_the_bot_jumps_to_shut_opponents_out_only_while_they_can_still_bid():
    hands = [*HANDS[4][1:], HANDS[4][0]]
    assert hint(Pepper(hands=hands).do("bid 1, pass, bid 2")) in ("bid 4", "bid 5")
    assert hint(Pepper(hands=hands, auction="one_round").do("bid 1, pass, bid 2")) == "bid 3"


def test_with_three_players_the_strong_bot_does_not_bluff_in_the_hope_of_being_outbid():
    hands = ["9C TC 9D TD QD 9H TH 9S", "JH JD AH KH QH AS KS QC", "JC JS AC KC AD KD QS TS"]
    table = Pepper(3, hands=hands)
    table.game.table.scores = [24, 15, 15]
    assert hint(table, STRONG) == "pass"


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("scores", [[24, 24, 24], [15, 24, 20], [18, 18, 25]])
def test_three_players_near_the_target_do_not_outbid_each_other_up_to_a_pepper(level, scores):
    """No hand here can take eight tricks, and defenders score theirs whoever declares."""
    hands = ["JH AH TH 9D QD KS 9S TC", "JD KH QH 9H AD TD AS QC", "JC JS AC KC 9C KD QS TS"]
    table = Pepper(3, hands=hands)
    table.game.table.scores = scores
    while not (call := hint(table, level)).startswith("trump"):
        assert call not in ("bid small", "bid big")
        table.do(call)
