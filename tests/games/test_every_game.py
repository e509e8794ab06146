"""What holds for every game, over seeded whole games at each player count."""

import subprocess
import sys
from collections import Counter

import pytest

from tablewright.engine.actions import format_action, parse_action, read_action, write_action
from tablewright.engine.advice import sample, suggest, write_legal_actions
from tablewright.engine.open_start import start_from_sheet
from tablewright.engine.open_state import read_state, write_state
from tablewright.engine.rulesets import BUILT_IN
from tablewright.engine.sheet_writer import event_lines
from tablewright.engine.views import viewer_at, write_events, write_view
from tablewright.games.cards import DECK, JOKER, card_name
from tablewright.games.table import ALL_SEEING, SPECTATOR
from tablewright.v1.game_pb2 import Action, Event, OpenState, View
from tablewright.v1.referee_pb2 import LegalActions
from tests.games.playing import deal, mixed_player, positions, refusal_of
from tests.programs import ROOT
from tests.servers import clean_environment

TABLES = [(ruleset.name, players) for ruleset in BUILT_IN for players in ruleset.player_counts]
SHORT = {"pepper": {"hand_limit": 8}, "ginny-o": {"idle_round_limit": 3}}

every_table = pytest.mark.parametrize(("ruleset", "players"), TABLES)


def whole_game(ruleset, players, seed=1):
    return positions(deal(ruleset, players, seed, **SHORT[ruleset]).game, mixed_player(seed))


def is_canonical(message_type, written):
    return message_type.FromString(written).SerializeToString() == written


@every_table
def test_all_that_is_written_is_what_protobuf_would_write_and_reads_back(ruleset, players):
    for game, events in whole_game(ruleset, players):
        state = write_state(game)
        assert is_canonical(OpenState, state)
        assert write_state(read_state(OpenState.FromString(state))) == state
        assert is_canonical(View, write_view(game, viewer_at(game, 0)))
        assert all(
            is_canonical(Event, each) for each in write_events(game.ruleset, events, ALL_SEEING)
        )


@every_table
def test_every_listed_action_is_accepted_and_reads_back_typed_and_as_text(ruleset, players):
    for game, _ in whole_game(ruleset, players):
        before, rules = write_state(game), game.ruleset
        for action in game.legal_actions(None, 12):
            written = write_action(rules, action)
            assert write_action(rules, read_action(rules, Action.FromString(written))) == written
            assert write_action(rules, parse_action(rules, format_action(rules, action))) == written
            game.copy().apply(game.turn(), action)
        assert write_state(game) == before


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


@every_table
def test_changing_what_a_seat_cannot_see_changes_nothing_that_it_is_told(ruleset, players):
    changed = 0
    for game, _ in whole_game(ruleset, players):
        if game.outcome is not None or game.position % 3:
            continue
        seat = game.turn()
        view = write_view(game, viewer_at(game, seat))
        other = sample(View.FromString(view), b"other")
        other.position, other.seed = game.position, bytes(len(game.seed))
        changed += game.ruleset.write_state(other.table) != game.ruleset.write_state(game.table)
        action = suggest(game)

        def told(each, seat=seat, action=action):
            after = each.copy()
            events = after.apply(seat, action)
            public = write_events(each.ruleset, events, SPECTATOR), write_view(after, SPECTATOR)
            return [
                write_view(each, viewer_at(each, seat)),
                write_view(each, SPECTATOR),
                write_legal_actions(each, 5),
                write_action(each.ruleset, suggest(each)),
                len(write_state(each)),
                after.outcome is None and (public, len(write_state(after))),
            ]

        assert told(other) == told(game)
    assert changed > 3


@every_table
def test_the_sheet_lines_of_a_game_replay_to_the_same_table(ruleset, players):
    start = deal(ruleset, players, 3, **SHORT[ruleset])
    lines, scores = start.sheet_lines, start.game.table.scores
    for game, events in positions(start.game, mixed_player(3)):
        lines += event_lines(game, events, scores)
        scores = game.table.scores
    replayed = start_from_sheet("\n".join(lines), game.seed).game
    replayed.given_names = []  # A sheet spells out the default names.
    assert write_state(replayed) == write_state(game)


@every_table
def test_pages_join_up_to_the_whole_list(ruleset, players):
    game = deal(ruleset, players, 4).game
    token, paged = "", []
    for _ in range(6):
        page = LegalActions.FromString(write_legal_actions(game, 3, token))
        paged += [action.text for action in page.actions]
        if not (token := page.next_page_token):
            break
    assert paged == [format_action(game.ruleset, action) for action in game.legal_actions(None, 18)]


def test_deals_legal_actions_and_hints_are_equal_under_any_hash_seed():
    program = """
from tests.games.test_every_game import *
import hashlib
digest = hashlib.sha256()
for name in SHORT:
    for game, _ in whole_game(name, 2):
        digest.update(write_state(game) + write_legal_actions(game, 10))
print(digest.hexdigest())
"""
    digests = {
        subprocess.check_output(
            [sys.executable, "-c", program], cwd=ROOT, env=clean_environment(PYTHONHASHSEED=seed)
        )
        for seed in (1, 2)
    }
    assert len(digests) == 1
