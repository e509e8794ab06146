"""Looking for the largest state. Ordinary play seldom meets it, so here all seats keep to one habit."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from tablewright.engine.game import Game
from tablewright.games.plugins.moves import Move
from tablewright.games.plugins.table import PluginTable
from tablewright.testing._facts import choices
from tablewright.testing._playing import MAX_MOVES, Playthrough, Step, noting, take_step

__tracebackhide__ = True

_PATIENCE = 120
"""A habit is given up after so many moves in which the state has grown no larger."""
_COMPARED = 4

_Habit = Callable[[Game, list[str]], str]


def largest_state(games: list[Playthrough], verbs: list[str]) -> int:
    """Each habit starts from the first deal, and from the largest state that the games have met."""
    first = games[0], games[0].steps[0]
    running = [(each, step) for each in games for step in each.steps if step.after.outcome is None]
    largest = max(_size(step) for each in games for step in each.steps)
    for played, start in [first, max(running, key=lambda pair: _size(pair[1]), default=first)]:
        for name, habit in _habits(verbs, played.random("growing")).items():
            with noting(f"This was play that tries to grow the state: {name}."):
                largest = max(largest, _grow(played, start, habit))
    return largest


def _grow(played: Playthrough, start: Step, habit: _Habit) -> int:
    played = replace(played, steps=played.steps[: start.after.position + 1])
    largest = step = start
    for _ in range(MAX_MOVES):
        game = step.after
        if game.outcome is not None or game.position > largest.after.position + _PATIENCE:
            break
        with played.at(step):
            step = take_step(game, Move.of(habit(game, choices(game))))
        played.steps.append(step)
        largest = max(largest, step, key=_size)
    return _size(largest)


def _habits(verbs: list[str], random: Random) -> dict[str, _Habit]:
    habits: dict[str, _Habit] = {"the move that adds most": partial(_greediest, random)}
    for verb in verbs:
        habits[f"always `{verb}`, the first listed"] = partial(_always, verb, lambda each: each[0])
        habits[f"always `{verb}`, the last listed"] = partial(_always, verb, lambda each: each[-1])
        habits[f"always `{verb}`, the least"] = partial(_always, verb, partial(min, key=_amount))
    return habits


def _always(verb: str, pick: Callable[[list[str]], str], game: Game, texts: list[str]) -> str:
    return pick([text for text in texts if text.partition(" ")[0] == verb] or texts)


def _amount(text: str) -> list[tuple[int, str]]:
    """So that `bid 9 6` comes before `bid 10 1`."""
    return [(len(word), word) for word in text.split()[1:]]


def _greediest(random: Random, game: Game, texts: list[str]) -> str:
    tried = random.sample(texts, min(_COMPARED, len(texts)))
    return max(tried, key=lambda text: _size(take_step(game, Move.of(text))))


def _size(step: Step) -> int:
    assert isinstance(step.after.table, PluginTable)
    return len(step.after.table.position.state)


class Report:
    """A plug-in for pytest, which adds a line to its summary."""

    def __init__(self, line: str) -> None:
        self._line = line

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        terminalreporter.write_line(self._line)
