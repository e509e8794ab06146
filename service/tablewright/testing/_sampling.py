"""A sample must look the same to its seat. In a built-in game, this is the test of hidden cards."""

from tablewright.engine.advice import sample, suggest
from tablewright.engine.chance import ByMove
from tablewright.engine.game import Game
from tablewright.engine.open_state import write_state
from tablewright.games.plugins.ruleset import PluginRuleset
from tablewright.games.refusal import Refusal
from tablewright.games.table import SPECTATOR, Viewer
from tablewright.testing._copies import check_copies, placed_items
from tablewright.testing._facts import Facts, difference, events_for, fields_of, told, view_of
from tablewright.testing._hiding import is_hidden
from tablewright.testing._playing import take_step
from tablewright.testing._survey import Sight, Survey

__tracebackhide__ = True

_TRIED = 12
_SEEDS = 8
"""How many seeds must all give one table, before `sample` is said to ignore them."""


def check_samples(survey: Survey) -> None:
    rules = survey.games[0].ruleset
    if not rules.advisor.can_sample():
        return
    samples = []
    for sight in survey.sights("sample"):
        if _can_sample(sight):
            with sight.played.at(sight.step):
                samples.append((sight, _sample(sight)))
                _check_looks_the_same(*samples[-1])
    if samples and isinstance(rules, PluginRuleset):
        check_copies(samples, survey)
        _check_chance(samples)


def _can_sample(sight: Sight) -> bool:
    game = sight.step.after
    return game.outcome is None and sight.seat not in [None, *game.table.withdrawn()]


def _sample(sight: Sight, number: int = 0) -> Game:
    played, step, seat = sight
    random = played.random("sample", step.after.position, seat, number)
    try:
        return sample(view_of(step.after, seat), random.randbytes(8))
    except Refusal as refusal:
        raise AssertionError(
            f"`sample` gave no possible table for the view of seat {seat}. {refusal.message}"
        ) from refusal.__cause__


def _check_looks_the_same(sight: Sight, other: Game) -> None:
    played, step, seat = sight
    game, random = step.after, played.random("tries", step.after.position)
    other.position, other.chance = game.position, ByMove(bytes(len(game.chance.reveal())))
    tries = random.sample(list(played.actions.values()), min(_TRIED, len(played.actions)))
    one, two = (told(each, seat, tries) | {"public": told(each, None)} for each in (game, other))
    if not isinstance(game.ruleset, PluginRuleset):
        one, two = one | _built_in_facts(game, seat), two | _built_in_facts(other, seat)
    if found := difference(one, two):
        raise AssertionError(
            f"Seat {seat} can tell this game from one that `sample` made of its view: {found}.\n"
            "`sample` must restore all that the view holds, and the view must hold all that the seat knows."
        )


def _check_chance(samples: list[tuple[Sight, Game]]) -> None:
    """One seed must give one table. Where a sample has had to guess, others must give others."""
    guesses = [(sight, other) for sight, other in samples if _is_a_guess(sight, other)]
    guesses = guesses[:: len(guesses) // _SEEDS + 1]
    for sight, other in guesses:
        with sight.played.at(sight.step):
            if found := difference(fields_of(other), fields_of(_sample(sight))):
                raise AssertionError(
                    f"`sample` was called twice with the same view and `random`, and {found}.\n"
                    "Take all its chance from the `random` that it is given."
                )
    for sight, other in guesses:
        with sight.played.at(sight.step):
            if any(fields_of(_sample(sight, n)) != fields_of(other) for n in range(1, _SEEDS)):
                return
    if guesses:
        raise AssertionError(
            "`sample` gives the same table whatever its `random`, so a bot would be sure of cards "
            "that it cannot see. Place the hidden items with `random`."
        )


def _is_a_guess(sight: Sight, other: Game) -> bool:
    """Whether something is hidden from the seat, and the sample has put other items there."""
    played, step, seat = sight
    events = (each for past in played.steps[: step.after.position + 1] for each in past.events)
    if not any(is_hidden(event, Viewer(seat)) for event in events):
        return False
    real, guessed = (set(placed_items(each, played.items)) for each in (step.after, other))
    return not guessed <= real


def _built_in_facts(game: Game, seat: int | None) -> Facts:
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
