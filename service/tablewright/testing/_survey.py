"""The games at one table, and where in them to spend a budget.

A costly check cannot be made in every position, for every viewer. It gets an even spread of them, and
those that are unusual: where something rare has happened, or a view has a shape that few others have.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from tablewright.games.plugins.moves import Happened, Moved
from tablewright.games.plugins.ruleset import PluginRuleset
from tablewright.games.table import Event
from tablewright.testing._facts import Policy, fields_of, view_data
from tablewright.testing._playing import Playthrough, Step

__tracebackhide__ = True

_RARE = 0.03
"""The greatest share of the steps that an unusual kind may have."""
_GOLDEN = (5**0.5 - 1) / 2
"""Its multiples fall evenly between whole numbers, and in step with no game's rhythm."""


class Sight(NamedTuple):
    """A step, as a seat or a spectator sees it."""

    played: Playthrough
    step: Step
    seat: int | None


class Survey:
    def __init__(self, games: list[Playthrough], policy: Policy | None, budget: int) -> None:
        self.games = games
        self.policy = policy
        self.every_step = [(played, step) for played in games for step in played.steps]
        self.budget = budget

    def steps(self, purpose: str) -> list[tuple[Playthrough, Step]]:
        unusual = [(played, step) for played, step, _ in self.unusual]
        return list(dict.fromkeys(self._spread(purpose) + unusual))

    def sights(self, purpose: str) -> list[Sight]:
        """As many viewers of each step as the budget allows. The seat to move is favoured."""
        random, viewers = self.games[0].random(purpose), self._viewers()
        count = min(max(1, self.budget // len(self.every_step)), len(viewers))
        sights = []
        for played, step in self._spread(purpose):
            seats = random.sample(viewers, count)
            if step.after.turn() not in seats and random.random() < 0.4:
                seats[0] = step.after.turn()
            sights += [Sight(played, step, seat) for seat in viewers if seat in seats]
        return list(dict.fromkeys(sights + self.unusual))

    @cached_property
    def unusual(self) -> list[Sight]:
        """One of each kind, from the rarest kinds."""
        kinds: dict[Hashable, list[Sight]] = defaultdict(list)
        for played, step in self.every_step:
            with played.at(step):
                for seat, kind in self._kinds(played, step):
                    kinds[seat, kind].append(Sight(played, step, seat))
        random = self.games[0].random("unusual")
        rare = [each for each in kinds.values() if len(each) <= _RARE * len(self.every_step)]
        rarest = sorted(rare, key=len)[: self.budget // 2]
        return list(dict.fromkeys(random.choice(sights) for sights in rarest))

    def _kinds(self, played: Playthrough, step: Step) -> Iterator[tuple[int | None, Hashable]]:
        game, happened = step.after, frozenset(map(_kind_of_event, step.events))
        is_plugin = isinstance(game.ruleset, PluginRuleset)
        if is_plugin:
            yield game.turn(), _shape(fields_of(game), played)
        for number, seat in enumerate(self._viewers(), game.position + played.seed):
            yield seat, happened
            if is_plugin and number % 2:  # Views are the dearest part, and a shape tends to last.
                yield seat, _shape(view_data(game, seat), played)

    def _viewers(self) -> list[int | None]:
        return [None, *range(self.games[0].players)]

    def _spread(self, purpose: str) -> list[tuple[Playthrough, Step]]:
        """Each purpose gets another."""
        start, share = self.games[0].random(purpose).random(), self.budget / len(self.every_step)
        steps = enumerate(self.every_step)
        return [each for index, each in steps if (start + index * _GOLDEN) % 1 < share]


def _kind_of_event(event: Event) -> Hashable:
    if isinstance(event, Moved):
        return "moved", event.move.verb
    return event.name if isinstance(event, Happened) else type(event).__name__


def _shape(data: Any, played: Playthrough) -> Hashable:
    """Data without its particulars, such as which cards a hand holds and how many.

    A secret that is shown only now and then may leave a 0 in its place, so that counts as a shape too.
    """
    items, players = played.items, played.players

    def shape(value: Any) -> Hashable:
        kind = type(value)
        if kind is str:
            return "item" if value in items else "word" if value else ""
        if kind is int:
            return "negative" if value < 0 else "number"
        if kind is list:
            parts = tuple(map(shape, value))
            different = frozenset(parts)
            return parts if len(different) > 1 and len(parts) == players else different
        if kind is dict:
            return frozenset(zip(value, map(shape, value.values()), strict=True))
        return repr(value)

    return shape(data), frozenset(key for key, value in data.items() if value == 0)
