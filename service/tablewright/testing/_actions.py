"""The legal actions are accepted as they are typed, and all others are refused without a fault."""

from tablewright.engine.actions import format_action, parse_action, read_action, write_action
from tablewright.engine.advice import LEVELS, suggest, write_legal_actions
from tablewright.engine.game import Game
from tablewright.games.refusal import Reason, Refusal
from tablewright.games.table import Action
from tablewright.testing._facts import LISTED, difference, fields_of, refusal_of
from tablewright.testing._playing import Playthrough, Step, noting
from tablewright.v1 import game_pb2
from tablewright.v1.referee_pb2 import LegalActions

__tracebackhide__ = True

_TRIED = 6
"""How many legal actions are tried in each position, and how many others."""


def check_actions(played: Playthrough, step: Step) -> None:
    game, rules = step.after, played.ruleset
    if game.outcome is not None:
        return
    random, before = played.random("actions", game.position), fields_of(game)
    listed = game.legal_actions(None, LISTED)
    texts = [format_action(rules, action) for action in listed]
    if twice := [text for text in texts if texts.count(text) > 1]:
        raise AssertionError(f"`legal_actions` lists `{twice[0]}` twice.")
    for action in random.sample(listed, min(_TRIED, len(listed))):
        _check_legal(game, action)
    others = [text for text in played.actions if text not in texts]
    for text in random.sample(others, min(_TRIED, len(others))) + _mistyped(random.choice(texts)):
        _check_unlisted(game, text, texts)
    _check_pages(game, texts)
    if found := difference({"state": before}, {"state": fields_of(game)}):
        raise AssertionError(f"Trying actions on a copy has changed the game: {found}.")


def check_bots(played: Playthrough) -> None:
    """A search plays many samples on, so one move of each bot, from mid-game, shows much."""
    steps = [step for step in played.steps if len(step.after.legal_actions(None, 2)) > 1]
    for step in steps[len(steps) // 2 :][:1]:
        for level in LEVELS:
            with played.at(step), noting(f"The {level} bot was to move."):
                step.after.copy().apply(None, suggest(step.after, level))


def _check_legal(game: Game, action: Action) -> None:
    rules = game.ruleset
    text = format_action(rules, action)
    if cause := refusal_of(game, action):
        raise AssertionError(f"`legal_actions` lists `{text}`, and then refuses it. {cause}")
    try:
        message = game_pb2.Action.FromString(write_action(rules, action))
        readings = [parse_action(rules, text), read_action(rules, message)]
    except Refusal as refusal:
        raise AssertionError(
            f"`read_words` must accept the legal action `{text}`. {refusal.message}"
        ) from refusal.__cause__
    for read in readings:
        if write_action(rules, read) != write_action(rules, action):
            raise AssertionError(
                f"`legal_actions` lists `{text}`, but `read_words` makes it "
                f"`{format_action(rules, read)}`, so nobody can play it. Spell it the same way in both."
            )


def _mistyped(text: str) -> list[str]:
    verb, *words = text.split()
    return [verb, f"{verb} x", " ".join([verb, *words, *words[-1:]]), f"{text} 0"]


def _check_unlisted(game: Game, text: str, listed: list[str]) -> None:
    """It must be refused, and not be the cause of a fault."""
    try:
        action = parse_action(game.ruleset, text)
    except Refusal as refusal:
        if refusal.reason is Reason.PLUGIN_FAULT:
            raise AssertionError(
                f"`read_words` may raise only ValueError, even on `{text}`. {refusal.message}"
            ) from refusal.__cause__
        return
    is_unlisted = len(listed) < LISTED and format_action(game.ruleset, action) not in listed
    if refusal_of(game, action) is None and is_unlisted:
        raise AssertionError(f"`{text}` is accepted, but `legal_actions` does not list it.")


def _check_pages(game: Game, listed: list[str]) -> None:
    first = LegalActions.FromString(write_legal_actions(game, 2))
    paged = list(first.actions)
    if token := first.next_page_token:
        paged += LegalActions.FromString(write_legal_actions(game, 2, token)).actions
    if [action.text for action in paged] != listed[:4]:
        raise AssertionError("`legal_actions` must give its actions in the same order every time.")
