"""What the strong bot sees in a position. Its strength is for `tablewright match` to measure."""

from itertools import islice

import pytest

from tablewright.engine import advice
from tablewright.engine.actions import parse_action
from tablewright.games.cards import JOKER, mask_of
from tablewright.games.ginny_o.actions import PASS, Play
from tablewright.games.ginny_o.strong.draws import BATCH, Draws
from tablewright.games.ginny_o.strong.openings import openings_on, pool_of
from tablewright.games.ginny_o.strong.turns import Turn
from tablewright.games.refusal import Refusal
from tests.games.ginny_o.positions import (
    ALL_RED,
    GINNY_O,
    SMALL_BOARD,
    Position,
    across,
    dealt,
    texts,
    tiles,
    walk,
)

HEARTS = across("g8", "7H 8H 9H")


def choice(*args, **fields):
    return texts([advice.suggest(Position(*args, **fields).game, "strong")])[0]


def loss(position, text):
    """How much less than the best an action is worth, and the error of that."""
    action = parse_action(GINNY_O, text)
    found = advice.appraise(position.game, action)
    [own] = [each for each in found if each.action == action]
    return found[0].worth - own.worth, own.error


@pytest.mark.parametrize(
    ("top", "bottom", "safe"), [("R..B.....", "R........", "a9"), ("R........", "R..B.....", "a1")]
)
def test_of_two_equal_plays_it_makes_the_one_that_opens_no_blue_square(top, bottom, safe):
    """Three aces fit on either red corner. At one, the fourth ace could then follow onto blue."""
    rows = [top, *["........."] * 3, "....*....", *["........."] * 3, bottom]
    beside_blue = 3 if safe == "a9" else 5
    rows[beside_blue] = "B........"
    laid = across("d5", "2H 3H 4H")
    played = choice(laid, "AC AD AS 6D 9C JH 7S QS", board="/".join(rows))
    assert played.count("A") == 3
    assert f"@{safe}" in played


def test_it_does_not_spend_a_joker_on_a_few_points():
    assert "JK" not in choice(across("g8", "2H 3H 4H"), "JK 5H 8C KD 9S QH 7D JC")


def test_it_exchanges_loose_tiles_and_keeps_a_pair_of_aces():
    verb, *returned = choice("", "AC AD 2H 5S 8H 3C 6D 9S").split()
    assert verb == "exchange"
    assert "2H" in returned
    assert not {"AC", "AD"} & set(returned)


def test_it_waits_for_a_better_play_but_not_until_the_game_is_idled_away():
    position = (across("g8", "3H 4H 5H"), "2H 7C KD 9S QH 6D JC 3S")
    assert choice(*position).startswith("exchange")
    assert choice(*position, idle_round_limit=2, idle_turns=3) == "play 2H@f8"


def test_with_several_plays_it_plays_on_unless_its_tiles_are_worth_more_kept():
    mid_turn = {"several_plays": True, "turn_section": "h8"}
    others = "2C 3C 4C 5C 6C 7C 8C"
    rich = choice(HEARTS, racks=["TH JH 2S 4D", others], **mid_turn)
    assert sorted(word[:2] for word in rich.split()[1:]) == ["JH", "TH"]
    assert choice(HEARTS, racks=["JK KC 2S 4D", others], **mid_turn) == "done"


def test_with_several_plays_a_play_is_credited_with_what_can_follow_it():
    """TH JH lets the jacks cross at k8. With one play a turn, the other seat could get there first."""
    gaps = []
    for several in (False, True):
        position = Position(HEARTS, "TH JH JS JD 2C 4D 6S KC", several_plays=several)
        gaps.append(loss(position, "exchange 2C")[0])
    assert gaps[1] > gaps[0] + 5


def best_lead(table, budget):
    """By plain minimax over the rules, for seat 0. It raises StopIteration if the budget runs out."""
    next(budget)
    if table.ending() is not None:
        return table.scores[0] - table.scores[1]
    leads = [best_lead(after(table, action), budget) for action in table.legal_actions(None, 99)]
    return max(leads) if table.seat == 0 else min(leads)


def after(table, action):
    twin = table.copy()
    twin.apply(action, [])
    return twin


def test_in_a_small_end_game_of_two_it_knows_what_each_action_is_worth():
    checked = not_greedy = 0
    for seed in range(16, 28):
        game = dealt(seed)
        while game.outcome is None:
            table, actions = game.table, game.legal_actions(None, 5)
            if not table.drew and 2 <= len(actions) <= 4:
                sign, budget = 1 - 2 * table.seat, iter(range(40))
                try:
                    leads = [best_lead(after(table, action), budget) for action in actions]
                except StopIteration:
                    leads = []
                if leads:
                    found = advice.appraise(game, PASS)
                    so_far = table.scores[0] - table.scores[1]
                    exact = [sign * (lead - so_far) for lead in leads]
                    assert [each.worth for each in found] == [
                        exact[actions.index(each.action)] for each in found
                    ]
                    assert found[0].worth == max(exact)
                    checked += 1
                    not_greedy += exact[0] < max(exact)
            game.apply(None, advice.suggest(game))
    assert checked >= 10
    assert not_greedy


@pytest.mark.parametrize(
    ("players", "rules"),
    [
        (2, {"several_plays": "true", "extensions_rescore": "true"}),
        (3, {"board": SMALL_BOARD, "idle_round_limit": "2"}),
        (4, {}),
    ],
)
def test_its_moves_are_legal_and_head_an_appraisal_of_any_other(players, rules):
    games = [game.copy() for game, _ in walk(players, players, **rules) if game.outcome is None]
    for game in [*games[:: len(games) // 3], games[-players - 1]]:
        chosen, other = advice.suggest(game, "strong"), game.legal_actions(None, 40)[-1]
        game.copy().apply(None, chosen)
        found = advice.appraise(game, other)
        assert [each.action for each in found].count(other) == 1
        assert found[0].action in (chosen, other)
        assert found[0].error == 0
        assert sorted(found, key=lambda each: -each.worth) == found


def test_it_moves_with_four_jokers_on_the_widest_board():
    position = Position(across("a1", "7H 8H 9H"), "JK JK JK JK 2C 5D", players=3, board=ALL_RED)
    assert isinstance(advice.suggest(position.game, "strong"), Play)


def test_throwing_away_three_aces_is_a_loss_far_beyond_the_noise():
    position = Position(HEARTS, "AC AD AS 2D 5C 9S JD 6S")
    lost, error = loss(position, "exchange AC AD AS")
    assert lost > 45  # On a red square they score 90.
    assert 0 < error < lost / 10


@pytest.mark.parametrize("text", ["resign", "pass", "play KH@j8"])
def test_only_a_legal_move_can_be_appraised(text):
    with pytest.raises(Refusal):
        loss(Position(HEARTS, "AC AD AS 2D 5C 9S JD 6S"), text)


def gains(openings):
    return {opening.tiles: opening.gain for opening in openings.best}


def test_the_openings_of_a_rack_are_its_best_plays_of_up_to_three_tiles():
    for game, _ in islice(walk(1, board=SMALL_BOARD), 20):
        table = game.table.copy()
        rack = table.racks[table.seat] = [each for each in table.racks[table.seat] if each != JOKER]
        best = {}
        for play in table.legal_actions(None, 10**6):
            if isinstance(play, Play) and len(play.placements) <= 3:
                best.setdefault(mask_of(play.tiles()), table.points(play))
        assert gains(openings_on(table.board, pool_of(rack), False)) == best


def test_the_openings_after_a_play_are_nearly_all_of_a_fresh_search_and_none_is_false():
    same = total = 0
    for game, _ in islice(walk(2), 16):
        table, [play] = game.table, game.legal_actions(None, 1)
        if isinstance(play, Play):
            rack, unseen = table.racks[table.seat], table.box + table.racks[1 - table.seat]
            before = openings_on(table.board, pool_of(unseen + rack), False)
            turn = Turn(PASS, table.board, before, rack, 0).playing(play, False, unseen)
            fresh = gains(openings_on(turn.board, pool_of(unseen + turn.kept), False))
            assert all(gain <= fresh[each] for each, gain in gains(turn.openings).items())
            same += len(gains(turn.openings).items() & fresh.items())
            total += len(fresh)
    assert same > 0.95 * total > 0


def test_a_batch_of_draws_finds_an_opening_as_often_as_chance_would():
    """Only the ten of hearts plays, for 10 points. Two tiles of the six are drawn."""
    unseen = sorted(tiles("TH 2C 4C KD 3S QS"))
    best = openings_on(Position(HEARTS).table.board, pool_of(unseen), False).best
    draws = [Draws(unseen, batch) for batch in range(10)]
    found = sum(each.best_gains(best, [], 2) for each in draws)
    assert found == pytest.approx(10 * 10 * BATCH * 2 / 6, rel=0.15)
    assert draws[0].best_gains(best, tiles("TH"), 0) == 10 * BATCH
