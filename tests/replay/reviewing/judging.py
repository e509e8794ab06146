"""Reviewing a game, or one move, in this process."""

import json
from itertools import islice

from tablewright.engine.actions import parse_action
from tablewright_replay.renderers.lookup import renderer_for
from tablewright_replay.reviewing.appraising import answer_to, is_forced, question_of
from tablewright_replay.reviewing.grades import grading_of
from tests.replay.command_line import run


def review(source, *arguments, jobs=1):
    """The source is the text of a sheet, or a path."""
    is_sheet = isinstance(source, str)
    arguments = ["review", "-" if is_sheet else source, "--jobs", jobs, *arguments]
    return run(*arguments, input=source.encode() if is_sheet else None)


def reviewed(source, *arguments, jobs=1):
    """The JSON document of a sound game."""
    result = review(source, "--json", *arguments, jobs=jobs)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def scale_of(game):
    return renderer_for(game.ruleset, game.names()).critic.scale(game.table)


def judge(game, action):
    """The grading of a move and the best move, or None if it is forced."""
    if is_forced(game):
        return None
    answer = answer_to(question_of(game, action, False))
    grading = grading_of(answer.gap, answer.error, scale_of(game))
    return grading, parse_action(game.ruleset, answer.best)


def judge_planted(plant, games, count):
    """The gradings of the first so many moves that `plant` finds in these positions."""
    moves = ((game, action) for game in games if (action := plant(game)) is not None)
    return [judge(game, action)[0] for game, action in islice(moves, count)]
