"""A sample must look the same to its seat. In a built-in game, this is the test of hidden cards."""

from tablewright.engine.advice import sample, suggest
from tablewright.engine.chance import ByMove
from tablewright.engine.game import Game
from tablewright.engine.open_state import write_state
from tablewright.games.plugins.ruleset import PluginRuleset
from tablewright.games.refusal import Refusal
from tablewright.games.table import SPECTATOR
from tablewright.testing._facts import Facts, difference, events_for, told, view_of
from tablewright.testing._playing import Playthrough, Step, take_step

__tracebackhide__ = True


_TRIED = 4


def check_sample(played: Playthrough, step: Step) -> None:
    game, rules = step.after, played.ruleset
    is_plugin = isinstance(rules, PluginRuleset)
    if game.outcome is not None or not rules.advisor.can_sample():
        return
    random = played.random("sample", game.position)
    seat = game.check_turn(None) if game.position % 2 else random.randrange(played.players)
    try:
        other = sample(view_of(game, seat), random.randbytes(8))
    except Refusal as refusal:
        raise AssertionError(
            f"`sample` gave no possible table for the view of seat {seat}. {refusal.message}"
        ) from refusal.__cause__
    other.position, other.chance = game.position, ByMove(bytes(len(game.chance.reveal())))
    tries = random.sample(list(played.actions.values()), min(_TRIED, len(played.actions)))
    one, two = (told(each, seat, tries) | {"public": view_of(each, None)} for each in (game, other))
    if not is_plugin:
        one, two = one | _built_in_facts(game, seat), two | _built_in_facts(other, seat)
    if found := difference(one, two):
        raise AssertionError(
            f"Seat {seat} can tell this game from one that `sample` made of its view: {found}.\n"
            "`sample` must restore all that the view holds, and the view must hold all that the seat knows."
        )


def _built_in_facts(game: Game, seat: int) -> Facts:
    """A built-in game's states are not padded, and a move reveals nothing that its seat does not hold."""
    facts: Facts = {"length": len(write_state(game))}
    if seat == game.turn():
        step = take_step(game, suggest(game))
        facts["next"] = step.after.outcome is None and [
            events_for(SPECTATOR, game, step.events),
            view_of(step.after, None),
            len(write_state(step.after)),
        ]
    return facts
