"""A game must go the same way each time, or its record cannot be audited."""

import os
import pickle
import subprocess
import sys
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from functools import partial
from typing import Any, NamedTuple

from tablewright.engine.actions import format_action, parse_action
from tablewright.engine.rulesets import find_ruleset
from tablewright.games.plugins.moves import Move
from tablewright.games.plugins.ruleset import PluginRuleset
from tablewright.games.refusal import Refusal
from tablewright.games.table import ALL_SEEING, Action
from tablewright.testing._facts import Facts, difference, events_for, fields_of, told
from tablewright.testing._learning import every_action
from tablewright.testing._playing import Playthrough, Rules, Step, take_step

__tracebackhide__ = True

_HASH_SEEDS = ("1", "2")


class _Script(NamedTuple):
    """A game for another process, which has no policy to play it by."""

    game: str
    players: int
    rules: Rules
    seed: int
    moves: list[tuple[str, int | None, bool]]
    """Each with the seat if it resigns, and whether the game is then asked what it tells."""


def check_steps_again(steps: list[tuple[Playthrough, Step]]) -> None:
    """Backwards, so that whatever the game keeps outside its table is out of date."""
    facts = [_facts(played, step) for played, step in steps]
    for (played, step), first in reversed(list(zip(steps, facts, strict=True))):
        with played.at(step):
            again = take_step(step.before, step.action, step.seat)
            if found := difference(first, _facts(played, again)):
                raise AssertionError(
                    f"The last step was taken twice from the same state, and {found}.\n"
                    "Take all chance from `Deal`, never from `random` or a clock. Keep the whole "
                    "position in the table's fields, never in its class or its module."
                )


def check_in_other_processes(games: list[Playthrough], asked: Collection[Step]) -> None:
    scripts = [_script(played, asked) for played in games]
    with ThreadPoolExecutor() as pool:
        answers = pool.map(partial(_play_elsewhere, pickle.dumps(scripts)), _HASH_SEEDS)
        ours = [list(_follow(script)) for script in scripts]
    for theirs in answers:
        for played, here, there in zip(games, ours, theirs, strict=True):
            for step, one, other in zip(played.steps, here, there, strict=False):
                if found := difference(one, other):
                    with played.at(step):
                        raise AssertionError(
                            f"The game was played in two processes, and {found}.\n"
                            "The order of a set and the `hash` of a string differ between "
                            "processes. Sort a set before you loop over it."
                        )


def _play_elsewhere(asked: bytes, hash_seed: str) -> Any:
    variables = {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-c", f"from {__name__} import answer; answer()"]
    done = subprocess.run(command, input=asked, env=os.environ | variables, capture_output=True)
    if done.returncode:
        raise AssertionError(
            f"The game failed in another process:\n{done.stderr.decode(errors='replace')}"
        )
    return pickle.loads(done.stdout)


def _facts(played: Playthrough, step: Step, is_asked: bool = True) -> Facts:
    """What the step did and, if the game is asked, what it then tells the seat to move."""
    with played.at(step):
        game = step.after
        facts = {"events": events_for(ALL_SEEING, game, step.events), "state": fields_of(game)}
        return facts | told(game, game.turn()) if is_asked else facts


def _script(played: Playthrough, asked: Collection[Step]) -> _Script:
    rules = played.ruleset
    moves = [
        (format_action(rules, step.action), step.seat, step in asked)
        for step in played.steps
        if step.action
    ]
    return _Script(rules.name, played.players, played.rules, played.seed, moves)


def _follow(script: _Script) -> Iterator[Facts]:
    played = Playthrough(find_ruleset(script.game), script.players, script.rules, script.seed)
    with played.at(None):
        played.steps.append(step := take_step(played.new_game(), None))
        yield _facts(played, step) | {"every_action": every_action(step.before)}
        for text, seat, is_asked in script.moves:
            try:
                step = take_step(step.after, _action(played, text), seat)
            except Refusal as refusal:
                yield {"refusal": refusal.message}
                return
            played.steps.append(step)
            yield _facts(played, step, is_asked)


def _action(played: Playthrough, text: str) -> Action:
    """A plug-in's is not parsed, since a fault in `read_words` is for another test to explain."""
    if isinstance(played.ruleset, PluginRuleset) and text != "resign":
        return Move.of(text)
    return parse_action(played.ruleset, text)


def answer() -> None:
    """The other process's part: follow the games that were asked for, and give their facts."""
    with redirect_stdout(sys.stderr):  # The game may print.
        facts = [list(_follow(script)) for script in pickle.load(sys.stdin.buffer)]
    pickle.dump(facts, sys.stdout.buffer)
