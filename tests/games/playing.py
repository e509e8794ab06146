"""Seeded games, for the tests of every game."""

import random

from tablewright.engine.advice import suggest
from tablewright.engine.game import new_game
from tablewright.engine.rulesets import find_ruleset
from tablewright.games.refusal import Refusal
from tablewright.sheets.open_start import start_from_deal
from tablewright.sheets.writer import event_lines


def deal(ruleset, players, seed, **rules):
    rules = {name: str(value) for name, value in rules.items()}
    return start_from_deal(new_game(find_ruleset(ruleset), players, [], rules), str(seed).encode())


def mixed_player(seed):
    """Mostly the bot, so that games go somewhere, and now and then any legal action."""
    rng = random.Random(seed)
    return lambda game: (
        rng.choice(game.legal_actions(None, 40)) if rng.random() < 0.25 else suggest(game)
    )


def positions(game, choose):
    """Each position of a game with the events that led to it, the last one too."""
    events = []
    while game.outcome is None:
        yield game, events
        events = game.apply(None, choose(game))
    yield game, events


def sheet_from(start, choose):
    """A game as a score sheet. It stops early if `choose` gives None."""
    game, lines = start.game, start.sheet_lines
    while game.outcome is None and (action := choose(game)) is not None:
        scores = game.table.scores
        lines += event_lines(game, game.apply(None, action), scores)
    return "\n".join(lines) + "\n"


def refusal_of(function, *arguments):
    """The refusal that a call raises, or None."""
    try:
        function(*arguments)
    except Refusal as refusal:
        return refusal
    return None
