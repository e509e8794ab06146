"""Where a table holds its items. A sample may hold no more copies of one than real games do.

Nobody tells the tests what is in the deck. A table may rightly name a card twice, in a hand and in a
pass, and dice repeat all the time. So they count where samples hold copies, and fail if that is common
in samples and never happens in play, even with loaded dice.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import chain, combinations
from typing import Any, NamedTuple

from tablewright.engine.game import Game
from tablewright.games.plugins.deals import picked
from tablewright.games.plugins.moves import Dealt
from tablewright.games.plugins.table import PluginTable
from tablewright.testing._choosing import Chooser
from tablewright.testing._facts import fields_of
from tablewright.testing._playing import noting
from tablewright.testing._survey import Sight, Survey

__tracebackhide__ = True

_COMMON = 0.05
"""The share of samples in which a repeat must occur. One that is rarer may be rare in play too."""
_FEWEST = 3
_LOADED_STEPS = 5000
_LOADS = (0.95, 0.6, 0.0)

_Place = tuple[Any, ...]


class _Repeat(NamedTuple):
    copies: int
    """At least so many."""
    fields: tuple[str, ...]


def check_copies(samples: list[tuple[Sight, Game]], survey: Survey) -> None:
    items = {item for played in survey.games for item in played.items}
    examples: dict[_Repeat, list[tuple[Sight, str]]] = {}
    for sight, other in samples:
        for repeat, item in _repeats(other, items).items():
            examples.setdefault(repeat, []).append((sight, item))
    enough = max(_FEWEST, _COMMON * len(samples))
    suspects = {repeat for repeat, found in examples.items() if len(found) >= enough}
    steps = [sight.step for sight, _ in samples] + [step for _, step in survey.every_step]
    for game in chain([step.after for step in steps], _loaded_games(survey)):
        suspects -= _repeats(game, items).keys()
        if not suspects:
            return
    repeat = min(suspects, key=lambda each: (len(each.fields), each))
    (played, step, seat), item = examples[repeat][0]
    with played.at(step):
        raise AssertionError(
            f"From the view of seat {seat}, `sample` put {item} {repeat.copies} times or more in "
            f"`{'` and `'.join(repeat.fields)}`. No real game held so many copies of an item there.\n"
            "Share out only the items that the seat has not seen, and each only once."
        )


def _loaded_games(survey: Survey) -> Iterator[Game]:
    """The positions of more games, in which chance mostly gives the first item that it can."""
    played = survey.games[0]
    random, game, load = played.random("loaded"), played.new_game(), _LOADS[0]
    chooser = Chooser(survey.policy, random)

    def below(bound: int) -> int:
        return 0 if random.random() < load else random.randrange(bound)

    for _ in range(_LOADED_STEPS):
        table = game.table
        assert isinstance(table, PluginTable)
        with noting("This was in a game with loaded deals."):
            if game.outcome is not None or game.position > len(played.steps):
                game, load = played.new_game(), random.choice(_LOADS)
            elif deal := table.position.deal:
                game.receive(Dealt(deal.seat, picked(deal, below)), [])
            else:
                game.act(None, chooser.choose(game))
        yield game


def _repeats(game: Game, items: Collection[str]) -> dict[_Repeat, str]:
    """Within one field and across two, each with an item that repeats so."""
    held: dict[str, Counter[str]] = defaultdict(Counter)
    for place, item in placed_items(game, items):
        held[place[0]][item] += 1
    repeats = {
        _Repeat(copies, (name,)): item
        for name, counts in held.items()
        for item, count in counts.items()
        for copies in range(2, count + 1)
    }
    for one, two in combinations(held, 2):
        repeats |= {_Repeat(2, (one, two)): item for item in held[one] if item in held[two]}
    return repeats


def placed_items(game: Game, items: Collection[str]) -> Iterator[tuple[_Place, str]]:
    """Each with its field, and the list or the key within that. The order within a list is left out."""

    def within(place: _Place, data: Any) -> Iterator[tuple[_Place, str]]:
        if isinstance(data, dict):
            for key, each in data.items():
                yield from within((*place, key), each)
        elif isinstance(data, list):
            for index, each in enumerate(data):
                yield from within((*place, index) if isinstance(each, list | dict) else place, each)
        elif str(data) in items:  # A game may keep the item "6" as a number.
            yield place, str(data)

    for name, data in fields_of(game).items():
        if name not in ("rules", "scores") and not isinstance(data, int):
            yield from within((name,), data)
