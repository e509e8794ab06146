"""What a game gives for learning must fit one action space, and one observation space."""

from collections import Counter
from typing import Any

from tablewright.engine.game import Game
from tablewright.games.plugins.faults import Contained
from tablewright.games.plugins.ruleset import PluginRuleset
from tablewright.games.plugins.table import PluginTable
from tablewright.testing._facts import CHOICES, gives, legal_texts, view_data
from tablewright.testing._survey import Survey

__tracebackhide__ = True


def every_action(new: Game) -> list[str] | None:
    if not isinstance(new.table, PluginTable) or not gives(new, "every_action"):
        return None
    with Contained(new.ruleset.title, "list every action"):
        return list(new.table.position.table().every_action())


def check_every_action(survey: Survey) -> None:
    first = survey.games[0]
    with first.at(None):
        listed = every_action(first.new_game())
    if listed is None:
        return
    counts = Counter(listed)
    if twice := [text for text, count in counts.items() if count > 1]:
        raise AssertionError(f"`every_action` lists `{twice[0]}` twice.")
    for played, step in survey.every_step:
        with played.at(step):
            legal = legal_texts(step.after, max(CHOICES, len(listed) + 1))
            if missing := [text for text in legal if text not in counts]:
                raise AssertionError(f"`{missing[0]}` is legal, but `every_action` lacks it.")


def check_encoding(survey: Survey) -> None:
    rules, length = survey.games[0].ruleset, None
    if not isinstance(rules, PluginRuleset) or not gives(survey.games[0].new_game(), "encode_view"):
        return
    for played, step, seat in survey.sights("encoding"):
        if seat is None:
            continue
        with played.at(step):
            with Contained(rules.title, f"encode the view of seat {seat}"):
                numbers = list(rules.game.encode_view(view_data(step.after, seat), seat))
            length = len(numbers) if length is None else length
            if len(numbers) != length:
                raise AssertionError(
                    f"`encode_view` gives {len(numbers)} numbers for seat {seat} here, and gave "
                    f"{length} before. It must always give as many at one table."
                )
            if wrong := [each for each in numbers if not _is_in_range(each)]:
                raise AssertionError(
                    f"`encode_view` gives {wrong[0]!r} for seat {seat}, at index "
                    f"{numbers.index(wrong[0])}. Each must be a number from -1 to 1."
                )


def _is_in_range(number: Any) -> bool:
    try:
        return bool(-1 <= number <= 1)
    except (TypeError, ValueError):
        return False
