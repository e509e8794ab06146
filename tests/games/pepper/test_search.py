import random
from itertools import product

import pytest

from tablewright.engine.advice import STRONG, appraise, sample, suggest
from tablewright.games.cards import count, mask_of, parse_card
from tablewright.games.pepper import search
from tablewright.games.pepper.bidding import Bidder
from tablewright.games.pepper.hidden_cards import Placings
from tablewright.games.pepper.likely_deals import LikelyDeals
from tablewright.games.pepper.stakes import POINT, Stakes
from tablewright.games.pepper.table_rules import tricks_in_hand
from tests.games.pepper.tables import HANDS, Pepper, as_seen, view_of
from tests.games.playing import deal

STYLES = ["open", "pass_is_final", "one_round"]


@pytest.mark.parametrize(("players", "style", "stuck"), list(product([2, 3, 4], STYLES, [0, 1])))
def test_both_bots_move_legally_at_every_table_whatever_the_others_do(players, style, stuck):
    rules = {"auction": style, "stick_the_dealer": ["false", "true"][stuck], "hand_limit": 2}
    if stuck:
        rules |= {"min_bid": tricks_in_hand(players) - 1, "target_score": 5}
    rng = random.Random(f"{players} {style}")
    game = deal("pepper", players, style, **rules).game
    while game.outcome is None:
        legal = game.legal_actions()
        moves = [
            suggest(game),
            search.search(as_seen(game), game.turn(), draws=2),
            rng.choice(legal),
        ]
        assert all(move in legal for move in moves)
        game.apply(None, rng.choice(moves))


def test_the_same_view_gets_the_same_appraisal_wherever_the_hidden_cards_are():
    game = Pepper().declare("H").play("JH 9H TH 9D JD QH QC TD AH QS TS 9S").game
    twin = sample(view_of(game), b"other cards")
    assert twin.table.hands != game.table.hands
    also = game.legal_actions()[0]
    appraised = appraise(game, also)
    assert appraised == appraise(twin, also)
    assert appraised[0].action is suggest(twin, STRONG)
    assert {each.action for each in appraised} == set(game.legal_actions())


def test_an_appraisal_counts_the_points_that_a_blunder_throws_away():
    """North can draw the last trump and cash its ace, for 6 to 0. The ace first may be trumped."""
    hands = ["JH JD AH KH QH AS", "TH 9H KS QS AC KC", "AD KD JS TS QC 9C", HANDS[4][3]]
    game = Pepper(hands=hands).declare("H", "small").game
    appraised = search.appraise(as_seen(game), 0, draws=100)
    best, worst = appraised[0], appraised[-1]
    assert (round(best.worth), best.error) == (6, 0)
    assert worst.action.text == "play AS"
    assert best.worth - worst.worth > worst.error > 0


def held_by_north(table, cards):
    """How many of these cards the seat to move expects North to have been dealt."""
    seen, wanted = as_seen(table.game), mask_of([parse_card(name) for name in cards.split()])
    deals = LikelyDeals(seen, table.turn, Bidder(seen.players, Stakes(seen))).draw(400, 100)
    return sum(each.times * count(each.hands[0] & wanted) for each in deals) / 100


def test_a_declarer_probably_holds_the_jack_of_the_suit_that_it_named():
    """By chance alone it would, under one time in three."""
    assert held_by_north(Pepper().declare("H", "4").play("AH"), "JH") > 0.6


def test_a_high_bid_shows_more_jacks_and_aces_than_a_pass():
    best = "JC JD JH JS AD AH AS"
    assert (
        held_by_north(Pepper().do("bid 5"), best) > held_by_north(Pepper().do("pass"), best) + 0.5
    )


def test_every_deal_that_agrees_with_the_voids_has_one_number():
    tricks = (
        Pepper()
        .declare("H")
        .play("JH 9H TH 9D JD QH QC TD AH QS TS 9S KH KS JS TC")
        .game.table.tricks
    )
    shown = mask_of([*tricks.played(), parse_card("AS"), parse_card("9C")])
    clubs = tricks.ranking.follows[1]
    placings = Placings(shown, [0, 2, 2, 2], [0, 0, 0, clubs])
    deals = {tuple(placings.deal(number)) for number in range(placings.total)}
    # West holds two of the three diamonds, and East any two of the four cards that remain.
    assert len(deals) == placings.total == 3 * 6
    assert not any(hands[3] & clubs for hands in deals)


def test_a_side_plays_for_points_until_the_target_is_within_reach_and_then_to_win():
    table = Pepper().game.table
    table.scores = [23, 23]
    assert Stakes(table).worth(0, 0, 4, 5, 1) == (5 - 1) * POINT
    assert Stakes(table).worth(1, 0, 4, 3, 3) == (3 + 6) * POINT
    table.scores = [26, 28]
    four, five, six = (Stakes(table).worth(0, 0, 4, won, 6 - won) for won in (4, 5, 6))
    assert five - four > 10 * (six - five) > 0  # Four tricks only tie, at 30 each.
