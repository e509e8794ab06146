"""The built-in games, under the tests that every game must pass and a few more."""

from collections import Counter

import pytest

from tablewright.engine.actions import format_action, parse_action
from tablewright.engine.advice import sample
from tablewright.engine.open_state import write_state
from tablewright.engine.rulesets import BUILT_IN
from tablewright.engine.views import viewer_at, write_events, write_view
from tablewright.games.cards import DECK, JOKER, card_name
from tablewright.games.table import ALL_SEEING
from tablewright.testing import GameTests
from tablewright.v1.game_pb2 import Event, OpenState, View
from tests.games.playing import deal, mixed_player, positions, refusal_of

TABLES = [(ruleset.name, players) for ruleset in BUILT_IN for players in ruleset.player_counts]
SHORT = {"pepper": {"hand_limit": 8}, "ginny-o": {"idle_round_limit": 3}}

every_table = pytest.mark.parametrize(("ruleset", "players"), TABLES)


class TestPepper(GameTests):
    game = "pepper"
    rules = SHORT["pepper"]
    games = 1


class TestGinnyO(GameTests):
    game = "ginny-o"
    rules = SHORT["ginny-o"]
    games = 1


class TestGinnyOWithSeveralPlays(TestGinnyO):
    rules = SHORT["ginny-o"] | {"several_plays": True}


def whole_game(ruleset, players, seed=1):
    return positions(deal(ruleset, players, seed, **SHORT[ruleset]).game, mixed_player(seed))


def is_canonical(message_type, written):
    return message_type.FromString(written).SerializeToString() == written


@every_table
def test_all_that_is_written_is_what_protobuf_would_write(ruleset, players):
    for game, events in whole_game(ruleset, players):
        assert is_canonical(OpenState, write_state(game))
        assert is_canonical(View, write_view(game, viewer_at(game, 0)))
        assert all(
            is_canonical(Event, each) for each in write_events(game.ruleset, events, ALL_SEEING)
        )


@every_table
def test_a_sample_moves_the_hidden_cards(ruleset, players):
    """Otherwise the kit would compare each game with itself."""
    game = deal(ruleset, players, 1).game
    other = sample(View.FromString(write_view(game, viewer_at(game, 0))), b"other")
    assert game.ruleset.messages.write_state(other.table) != game.ruleset.messages.write_state(
        game.table
    )


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("auction", ["open", "pass_is_final", "one_round"])
def test_pepper_accepts_exactly_what_it_lists_and_a_refusal_changes_nothing(players, auction):
    texts = [f"play {card_name(card)}" for card in (*DECK, JOKER)]
    texts += [f"bid {bid}" for bid in [*range(10), "small", "big"]]
    texts += ["pass", *[f"trump {suit}" for suit in ["C", "D", "H", "S", "none"]]]
    start = deal("pepper", players, 2, auction=auction, stick_the_dealer=players > 2, hand_limit=4)
    actions = {text: parse_action(start.game.ruleset, text) for text in texts}
    for game, _ in positions(start.game, mixed_player(2)):
        listed = {format_action(game.ruleset, action) for action in game.legal_actions()}
        before = write_state(game)
        for text, action in actions.items():
            trial = game.copy() if text in listed else game
            assert (refusal_of(trial.apply, None, action) is None) == (text in listed)
        assert write_state(game) == before


@pytest.mark.parametrize("players", [2, 3, 4])
def test_no_card_of_pepper_appears_or_vanishes(players):
    dealt = None
    for game, _ in whole_game("pepper", players):
        state = OpenState.FromString(write_state(game)).pepper
        cards = Counter([card for hand in state.hands for card in hand.cards] + list(state.played))
        if game.outcome is None:
            dealt = dealt if state.auction else cards
            assert cards == dealt
            assert len(cards) == cards.total() == (16 if players == 2 else 24)
