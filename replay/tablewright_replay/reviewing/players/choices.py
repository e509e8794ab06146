"""What one search says of a move: its loss, and whether it was the strong bot's own."""

from typing import NamedTuple

from tablewright.facade import rules
from tablewright_replay.renderers.critic import Critic
from tablewright_replay.reviewing.grades import Grade, grading_of


class Judgement(NamedTuple):
    loss: float
    is_the_bots: bool | None
    """An equivalent move counts as the bot's. None if every move is one, so there was no real choice."""


def judge(game: rules.Game, made: rules.Action, critic: Critic) -> Judgement:
    scale = critic.scale(game.table)
    appraisals = {each.action: each for each in rules.appraise(game, made)}
    worths = {action: each.worth for action, each in appraisals.items()}
    grading = grading_of(max(worths.values()) - worths[made], appraisals[made].error, scale)
    return Judgement(grading.loss, _is_the_bots(game, made, worths, critic))


def _is_the_bots(
    game: rules.Game, made: rules.Action, worths: dict[rules.Action, float], critic: Critic
) -> bool | None:
    if not critic.ranks_every_candidate:
        return made == rules.suggest(game, "strong")
    bots, scale = next(iter(worths)), critic.scale(game.table)
    if bots == made and len(game.legal_actions(None, len(worths) + 1)) > len(worths):
        # The bot weighs only some moves. This may be a better one, which it would never have tried.
        bots = rules.suggest(game, "strong")
    alike = {
        action
        for action, worth in worths.items()
        if grading_of(abs(worths[bots] - worth), 0, scale).grade is Grade.BEST
        or critic.are_equivalent(game.table, action, bots)
    }
    return None if len(alike) == len(worths) else made in alike
