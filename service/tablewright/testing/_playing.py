"""Seeded whole games, and saying where in one a test has failed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from random import Random
from typing import Any, TypeAlias

from tablewright.engine.actions import format_action
from tablewright.engine.advice import suggest
from tablewright.engine.chance import ByMove
from tablewright.engine.game import Game, new_game
from tablewright.games.refusal import Refusal
from tablewright.games.ruleset import Ruleset
from tablewright.games.table import Action, Event
from tablewright.sheets.writer import event_lines, header_lines

__tracebackhide__ = True

MAX_MOVES = 5000
LISTED = 40
"""How many legal actions are looked at in a position. A game may have millions."""
CHOICES = 1000
"""And how many a move is chosen from."""
_SHEET_LINES_SHOWN = 20

Rules: TypeAlias = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Step:
    """A move and the deals after it. A game's first step has no move. Neither game is ever changed."""

    before: Game
    action: Action | None
    events: list[Event]
    after: Game


def take_step(before: Game, action: Action | None) -> Step:
    after = before.copy()
    events = after.settle([]) if action is None else after.apply(None, action)
    return Step(before, action, events, after)


@dataclass
class Playthrough:
    ruleset: Ruleset[Any]
    players: int
    rules: Rules
    seed: int
    steps: list[Step] = field(default_factory=list)

    @cached_property
    def actions(self) -> dict[str, Action]:
        """By their text, actions that were legal at some time. At most other times they are not."""
        listed = [each for step in self.steps for each in step.after.legal_actions(None, LISTED)]
        return {format_action(self.ruleset, action): action for action in listed}

    def random(self, *purpose: object) -> Random:
        return Random(repr((self.players, self.seed, *purpose)))

    def sheet(self, last: Step) -> list[str]:
        lines = header_lines(last.after)
        for step in self.steps[: last.after.position + 1]:
            lines += event_lines(step.after, step.events, step.before.table.scores)
        return lines

    @contextmanager
    def at(self, step: Step | None) -> Iterator[None]:
        """Add the game so far to a failure. A plug-in's own exception stays as its cause."""
        try:
            try:
                yield
            except Refusal as refusal:
                raise AssertionError(refusal.message) from refusal.__cause__
        except Exception as failure:
            if step is not None:
                lines = self.sheet(step)
                if len(lines) > _SHEET_LINES_SHOWN:
                    lines = ["...", *lines[-_SHEET_LINES_SHOWN:]]
                failure.add_note("\n    ".join([f"Game {self.seed + 1} so far:", *lines]))
            raise


@lru_cache(maxsize=64)
def playthrough(ruleset: Ruleset[Any], players: int, rules: Rules, seed: int) -> Playthrough:
    played = Playthrough(ruleset, players, rules, seed)
    steps, random = played.steps, played.random()
    with played.at(None):
        start = new_game(ruleset, players, [], dict(rules))
        start.chance = ByMove(f"{players} players, game {seed}".encode())
        steps.append(take_step(start, None))
    while steps[-1].after.outcome is None:
        with played.at(steps[-1]):
            steps.append(take_step(steps[-1].after, _choose(steps[-1].after, random)))
    return played


def _choose(game: Game, random: Random) -> Action:
    """Mostly the bot's move, so that games go somewhere, and now and then any legal action."""
    if game.position == MAX_MOVES:
        raise AssertionError(
            f"The game has not ended after {MAX_MOVES} moves. Check `ending`, or set `rules` in "
            "your tests to make it shorter."
        )
    if not game.legal_actions(None, 1):
        raise AssertionError(
            f"Seat {game.turn()} is to move, and has no legal action. `turn` must skip such a seat, "
            "or `legal_actions` must let it pass."
        )
    if random.random() < 0.25:
        return random.choice(
            game.legal_actions(None, LISTED if game.table.is_costly() else CHOICES)
        )
    return suggest(game)
