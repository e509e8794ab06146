"""The evidence that a Pepper player looks at the cards. tests/bench/peeking.py measures its rates."""

import pickle
from itertools import islice
from math import log

import pytest

from tablewright.engine.advice import suggest
from tablewright.facade.audit import SheetSource, Trust
from tablewright.games.cards import mask_of, parse_card
from tablewright.games.pepper.auction import BIG_PEPPER, PASS, Auction
from tablewright.games.pepper.events import Dealt
from tablewright.games.pepper.position import position_of
from tablewright.games.pepper.table import PepperTable
from tablewright.games.pepper.table_rules import parse_rules
from tablewright_replay.renderers.evidence import Evidence
from tablewright_replay.renderers.pepper.peeking.alike_deals import alike_deals
from tablewright_replay.renderers.pepper.peeking.bets import evidence_of_hand
from tablewright_replay.renderers.pepper.peeking.call_losses import loss_of_call
from tablewright_replay.renderers.pepper.peeking.card_losses import (
    tricks_lost_to_best_play,
    tricks_lost_to_quick_bots,
)
from tablewright_replay.renderers.pepper.peeking.streaks import Streak
from tablewright_replay.reviewing.suspicion import evidence_of, suspicion_of
from tablewright_replay.viewing.recording import Recording
from tests.games.playing import deal, sheet_from
from tests.replay.reviewing import sheets
from tests.replay.reviewing.pepper_players import CHEATS, hands_played, moves_of, quick


def recorded(sheet, is_public=False):
    (game,) = SheetSource("sheet", sheet).games()
    verdict = game.audit(Trust())
    return Recording(list(game.positions(verdict)), verdict, is_public)


def evidence_of_seat(recording, seat):
    return evidence_of(
        recording, [each.number for each in recording.positions if each.seat == seat]
    )


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_script_that_always_looks_is_flagged_and_the_last_seat_is_not(players):
    table = [CHEATS["always, by playout"]] + [quick] * (players - 1)
    hands = list(islice(hands_played(table, "looking"), 40))
    cheat, honest = (
        suspicion_of(sum((evidence_of_hand(moves_of(seat, hand)) for hand in hands), Evidence()))
        for seat in (0, players - 1)
    )
    assert cheat.is_flagged
    assert cheat.low > 0
    assert not honest.is_flagged


@pytest.mark.parametrize("players", [2, 3, 4])
def test_quick_bots_would_have_made_the_same_moves_in_every_alike_deal(players):
    compared = 0
    for hand in islice(hands_played([quick] * players, "alike"), 0, 40, 20):
        start = hand[0][0]
        for number, (table, _) in islice(enumerate(hand), 0, None, 3):
            true, *others = alike_deals(table)
            assert true == start.hands
            assert true not in others
            for hands in others[:4]:
                assert hands[table.turn()] == true[table.turn()]
                again = PepperTable(start.rules, players)
                again.scores = start.scores
                again.receive(Dealt(start.dealer, hands), [])
                for _, made in hand[:number]:
                    assert quick(again, None) is made
                    again.apply(made, [])
                compared += 1
    assert compared > 20


def test_in_the_auction_a_partner_keeps_its_hand_once_it_has_spoken():
    hand = next(hands_played([quick] * 4, "partners"))
    first, third = hand[0][0], hand[2][0]
    assert len({hands[third.turn()] for hands in alike_deals(first)}) > 1
    assert {hands[first.turn()] for hands in alike_deals(third)} == {first.hands[first.turn()]}


def test_a_pass_with_every_trick_loses_them_and_a_bid_with_none_loses_its_stake():
    best = mask_of(list(map(parse_card, ["JH", "JD", "AH", "KH", "QH", "TH", "9H", "AS"])))
    poor = mask_of(list(map(parse_card, ["9S", "TS", "QS", "9C", "TC", "QC", "9D", "TD"])))
    high = mask_of(list(map(parse_card, ["AS", "KS", "JS", "AC", "KC", "JC", "AD", "JD"])))
    opening = Auction(parse_rules(2, {}), 2, 1)
    assert loss_of_call(opening, 2, PASS, [best, poor]) == 8
    assert loss_of_call(opening, 2, BIG_PEPPER, [best, poor]) == 0
    assert loss_of_call(opening, 2, BIG_PEPPER, [poor, high]) > 16


@pytest.mark.parametrize("judge", [tricks_lost_to_best_play, tricks_lost_to_quick_bots])
def test_a_guess_loses_a_trick_only_on_the_deal_where_it_is_wrong(judge):
    right, wrong = (recorded(sheet) for sheet in (sheets.RIGHT_GUESS, sheets.WRONG_GUESS))
    now = position_of(right.positions[sheets.THE_GUESS - 1].game.table)
    deals = [each.positions[0].game.table.hands for each in (right, wrong)]
    assert [judge(now, parse_card("AS"), hands) for hands in deals] == [0, 1]


def payout(*moves):
    """Each move is its losses on four deals, of which the first is true."""
    streak = Streak()
    for losses in moves:
        streak.follow(losses.__getitem__, range(4), losses)
    return streak.payout


def test_a_streak_pays_the_odds_less_the_margin_and_only_once_for_one_risk():
    even = 1 / (1 - 0.85 / 2)
    assert payout([0, 0, 2, 9]) == pytest.approx(even)
    assert payout([0, 0, 2, 9], [0, 0, 1, 1]) == pytest.approx(even)
    assert payout([0, 0, 2, 9], [0, 1, 1, 0]) == pytest.approx(even**2)
    assert payout([0, 0, 2, 9], [1, 0, 0, 0]) == 0
    assert payout([1, 1, 1, 1]) == payout([0, 0, 0, 0]) == 1


def test_the_bets_share_the_one_percent():
    bets = 9

    def with_one_bet_at(money):
        return suspicion_of(Evidence(1, 0, 0, (log(money),) + (-1000,) * (bets - 1)))

    assert with_one_bet_at(50 * bets).p == pytest.approx(0.02)
    assert not with_one_bet_at(99 * bets).is_flagged
    assert with_one_bet_at(101 * bets).is_flagged
    assert with_one_bet_at(1).p == 1
    assert suspicion_of(Evidence(1, 0, 0, (5000,) * bets)).p == 0


def test_the_gain_is_the_mean_of_the_hands_with_its_interval():
    found = suspicion_of(Evidence(1, 1, 1, (0,)) + Evidence(1, 3, 9, (0,)))
    assert found[:4] == pytest.approx((2, 2, 2 - 1.96, 2 + 1.96))
    assert suspicion_of(Evidence(1, 3, 9, (0,))).low is None
    assert suspicion_of(Evidence()) is None


def test_a_game_gives_the_same_evidence_each_time_and_none_while_it_is_secret():
    sheet = sheet_from(deal("pepper", 4, "same", hand_limit=3), suggest)
    evidence = evidence_of_seat(recorded(sheet), 0)
    assert evidence.hands == 3
    assert evidence.squares > 0
    assert pickle.loads(pickle.dumps(evidence)) == evidence_of_seat(recorded(sheet), 0)
    assert evidence_of_seat(recorded(sheet, is_public=True), 0) == Evidence()


def test_made_up_cards_a_resignation_and_another_game_give_no_evidence():
    assert evidence_of_seat(recorded(sheets.ONE_HAND_SHOWN), 0) == Evidence()
    resigned = recorded(sheets.WRONG_TRUMP_AND_RESIGNED)
    assert evidence_of(resigned, [resigned.last_move]) == Evidence()
    ginny_o = sheet_from(
        deal("ginny-o", 2, 1), lambda game: None if game.position else suggest(game)
    )
    assert evidence_of(recorded(ginny_o), [1]) == Evidence()
