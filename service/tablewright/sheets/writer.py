"""Writing a game as a score sheet."""

from tablewright.engine.game import Game, Outcome
from tablewright.engine.setups import changed_rules
from tablewright.engine.words import quote_name
from tablewright.games.table import ABORTED, Event


def header_lines(game: Game) -> list[str]:
    """The game, its players, and the table rules that differ from the defaults."""
    ruleset = game.ruleset
    version = "" if ruleset.version == 1 else f" version {ruleset.version}"
    lines = [f"game {ruleset.name}{version}", "players " + " ".join(_quoted_names(game))]
    grids = [rule.name for rule in ruleset.table_rules if rule.is_grid]
    for name, value in changed_rules(game).items():
        lines += [f"rule {name} {row}" for row in (value.split("/") if name in grids else [value])]
    return lines


def event_lines(
    game: Game, events: list[Event], scores_before: list[int], *, spaced: bool = False
) -> list[str]:
    """The lines for the events that have just led to `game`, and its score if that has changed.

    The score comes before a new hand. With `spaced`, so does a blank line.
    """
    deal = game.ruleset.notation.start_of_deal(events)
    lines = _lines_for(game, events if deal is None else events[:deal])
    if game.table.scores != scores_before:
        lines.append("score " + " ".join([str(score) for score in game.table.scores]))
    if deal is not None:
        lines += ([""] if spaced else []) + _lines_for(game, events[deal:])
    return lines


def _lines_for(game: Game, events: list[Event]) -> list[str]:
    names = _quoted_names(game)
    lines = []
    for event in events:
        if not isinstance(event, Outcome):
            lines += game.ruleset.notation.format_event(event, names)
        elif event.resigned_seat is not None:
            lines.append(f"{names[event.resigned_seat]} resign")
        elif event.ending is ABORTED:
            lines.append("abort")
    return lines


def _quoted_names(game: Game) -> list[str]:
    keywords = game.ruleset.notation.seat_keywords + game.ruleset.notation.chance_keywords
    return [quote_name(name, keywords) for name in game.names()]
