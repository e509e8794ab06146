"""Seeded whole games, and saying where in one a test has failed."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Any, TypeAlias

from tablewright.engine.actions import format_action
from tablewright.engine.chance import ByMove
from tablewright.engine.game import RESIGN, Game, new_game
from tablewright.games.plugins.moves import Dealt
from tablewright.games.refusal import Refusal
from tablewright.games.ruleset import Ruleset
from tablewright.games.table import Action, Event
from tablewright.sheets.writer import event_lines, header_lines
from tablewright.testing._choosing import Chooser
from tablewright.testing._facts import LISTED, Policy

__tracebackhide__ = True

MAX_MOVES = 10_000
_POSITIONS_LISTED = 200
_SHEET_LINES_SHOWN = 20

Rules: TypeAlias = tuple[tuple[str, str], ...]
Leaving: TypeAlias = Callable[[Game], int | None]
"""It names the seat that resigns in a position, if one does."""


@dataclass(frozen=True, eq=False)
class Step:
    """A move and the deals after it. A game's first step has no move. Neither game is ever changed."""

    before: Game
    action: Action | None
    events: list[Event]
    after: Game
    seat: int | None = None
    """Who resigns, if that is the move."""


def take_step(before: Game, action: Action | None, seat: int | None = None) -> Step:
    after = before.copy()
    events = after.settle([]) if action is None else after.apply(seat, action)
    return Step(before, action, events, after, seat)


@dataclass(eq=False)
class Playthrough:
    ruleset: Ruleset[Any]
    players: int
    rules: Rules
    seed: int
    steps: list[Step] = field(default_factory=list)

    @cached_property
    def actions(self) -> dict[str, Action]:
        """By their text, actions that were legal at some time. At most other times they are not."""
        steps = self.steps[:: len(self.steps) // _POSITIONS_LISTED + 1]
        listed = [each for step in steps for each in step.after.legal_actions(None, LISTED)]
        listed += [step.action for step in self.steps if step.action and step.seat is None]
        return {format_action(self.ruleset, action): action for action in listed}

    @cached_property
    def items(self) -> set[str]:
        """All that a plug-in has dealt."""
        events = [event for step in self.steps for event in step.events]
        return {item for event in events if isinstance(event, Dealt) for item in event.items}

    def new_game(self) -> Game:
        game = new_game(self.ruleset, self.players, [], dict(self.rules))
        game.chance = ByMove(f"{self.players} players, game {self.seed}".encode())
        return game

    def random(self, *purpose: object) -> Random:
        return Random(repr((self.players, self.seed, *purpose)))

    def sheet(self, last: Step) -> list[str]:
        lines = header_lines(last.after)
        for step in self.steps[: last.after.position + 1]:
            lines += event_lines(step.after, step.events, step.before.table.scores)
        return lines

    def at(self, step: Step | None) -> AbstractContextManager[None]:
        """Add the game so far to a failure."""
        return noting(lambda: "" if step is None else self._so_far(step))

    def _so_far(self, step: Step) -> str:
        lines = self.sheet(step)
        if len(lines) > _SHEET_LINES_SHOWN:
            lines = ["...", *lines[-_SHEET_LINES_SHOWN:]]
        return "\n    ".join([f"Game {self.seed + 1} so far:", *lines])


@contextmanager
def noting(note: str | Callable[[], str]) -> Iterator[None]:
    """Make a refusal a failure, and add a note to any. A plug-in's own exception stays as its cause."""
    try:
        try:
            yield
        except Refusal as refusal:
            raise AssertionError(refusal.message) from refusal.__cause__
    except Exception as failure:
        if text := note if isinstance(note, str) else note():
            failure.add_note(text)
        raise


def play(played: Playthrough, policy: Policy | None, leaving: Leaving | None = None) -> Playthrough:
    """Fill in its steps, to the end of the game."""
    with played.at(None):
        played.steps.append(take_step(played.new_game(), None))
    chooser = Chooser(policy, played.random())
    while (game := played.steps[-1].after).outcome is None:
        with played.at(played.steps[-1]):
            if game.position == MAX_MOVES:
                raise AssertionError(
                    f"The game has not ended after {MAX_MOVES} moves. Check `ending`. If it ends "
                    "only when it is played well, give your tests a `policy`, or `rules` that make "
                    "it shorter."
                )
            seat = leaving(game) if leaving else None
            action = chooser.choose(game) if seat is None else RESIGN
            played.steps.append(take_step(game, action, seat))
    return played
