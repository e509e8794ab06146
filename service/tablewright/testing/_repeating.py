"""A game must go the same way each time, or its record cannot be audited."""

import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from functools import partial
from typing import Any

from tablewright.engine.rulesets import find_ruleset
from tablewright.games.table import ALL_SEEING
from tablewright.testing._facts import Facts, difference, events_for, state_of, told
from tablewright.testing._playing import Playthrough, Step, playthrough, take_step

__tracebackhide__ = True

_HASH_SEEDS = ("1", "2")


def check_each_step_again(played: Playthrough) -> None:
    """Backwards, so that whatever the game keeps outside its table is out of date."""
    facts = _all_facts(played)
    for step, first in reversed(list(zip(played.steps, facts, strict=True))):
        with played.at(step):
            if found := difference(first, _facts(played, take_step(step.before, step.action))):
                raise AssertionError(
                    f"The last step was taken twice from the same state, and {found}.\n"
                    "Take all chance from `Deal`, never from `random` or a clock. Keep the whole "
                    "position in the table's fields, never in its class or its module."
                )


def check_in_other_processes(games: list[Playthrough]) -> None:
    asked = [(each.ruleset.name, each.players, each.rules, each.seed) for each in games]
    with ThreadPoolExecutor() as pool:
        answers = pool.map(partial(_play_elsewhere, pickle.dumps(asked)), _HASH_SEEDS)
        ours = [_all_facts(played) for played in games]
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


def _facts(played: Playthrough, step: Step) -> Facts:
    with played.at(step):
        game = step.after
        events = events_for(ALL_SEEING, game, step.events)
        return {"events": events, "state": state_of(game)} | told(game, game.turn())


def _all_facts(played: Playthrough) -> list[Facts]:
    return [_facts(played, step) for step in played.steps]


def answer() -> None:
    """The other process's part: play the games that were asked for, and give their facts."""
    with redirect_stdout(sys.stderr):  # The game may print.
        facts = [
            _all_facts(playthrough(find_ruleset(name), players, rules, seed))
            for name, players, rules, seed in pickle.load(sys.stdin.buffer)
        ]
    pickle.dump(facts, sys.stdout.buffer)
