"""What one search says of a move: its loss, and whether it was the strong bot's own."""

from typing import NamedTuple

from tablewright.facade import pepper, rules
from tablewright_replay.renderers.critic import Scale
from tablewright_replay.reviewing.grades import Grade, grading_of


class Judgement(NamedTuple):
    loss: float
    is_the_bots: bool | None
    """An equivalent move counts as the bot's. None if every move is one, so there was no real choice."""


def judge(game: rules.Game, made: rules.Action, scale: Scale) -> Judgement | None:
    """None for a forced move."""
    if len(game.legal_actions(None, 2)) == 1:
        return None
    appraisals = {each.action: each for each in rules.appraise(game, made)}
    worths = {action: each.worth for action, each in appraisals.items()}
    grading = grading_of(max(worths.values()) - worths[made], appraisals[made].error, scale)
    return Judgement(grading.loss, _is_the_bots(game, made, worths, scale))


def _is_the_bots(
    game: rules.Game, made: rules.Action, worths: dict[rules.Action, float], scale: Scale
) -> bool | None:
    bots = next(iter(worths))
    if bots == made and len(game.legal_actions(None, len(worths) + 1)) > len(worths):
        # The bot weighs only some moves. This may be a better one, which it would never have tried.
        bots = rules.suggest(game, "strong")
    alike = {
        action
        for action, worth in worths.items()
        if grading_of(abs(worths[bots] - worth), 0, scale).grade is Grade.BEST
        or are_touching(game.table, action, bots)
    }
    return None if len(alike) == len(worths) else made in alike


def are_touching(table: rules.Table, one: rules.Action, other: rules.Action) -> bool:
    """Two cards of a suit, with none between them that could still take a trick from either.

    The search nearly always finds them equal, but its playouts can part ways.
    """
    if not (isinstance(one, pepper.Play) and isinstance(other, pepper.Play)):
        return False
    assert isinstance(table, pepper.PepperTable)
    assert table.tricks is not None
    tricks, ranking = table.tricks, table.tricks.ranking
    if (suit := ranking.suit[one.card]) != ranking.suit[other.card]:
        return False
    powers = ranking.power[suit]
    low, high = sorted([powers[one.card], powers[other.card]])
    gone = sum(pepper.only(card) for trick in tricks.finished for card in trick.cards)
    rivals = ranking.follows[suit] & ~gone & ~table.hands[tricks.turn()]
    return not any(
        rivals & pepper.only(card) and low < power < high for card, power in enumerate(powers)
    )
