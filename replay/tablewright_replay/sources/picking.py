"""Choosing the game that `--game` names."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from tablewright.facade.audit import GameArchived, LogSource, RecordedGame, Source
from tablewright.facade.rules import quote
from tablewright_replay.errors import BadInput
from tablewright_replay.sources.opening import open_source


@contextmanager
def pick_game(locations: Sequence[str], wanted: str | None) -> Iterator[RecordedGame]:
    """The game that `--game` names or, without it, the last game of the last source."""
    with ExitStack() as stack:
        sources = [stack.enter_context(open_source(location)) for location in locations]
        if wanted is None:
            game = sources[-1].last()
            if game is None:
                raise holds_no_game(sources[-1])
        else:
            wanted = tidy(wanted)
            matches = [match for source in sources for match in source.find(wanted)]
            if not matches:
                raise no_such_game(sources, wanted)
            game = unambiguous(matches, wanted)[-1]
        yield game


def tidy(wanted: str) -> str:
    if not wanted.strip():
        raise BadInput("--game needs an id or a number.")
    return wanted.strip().lower()


def unambiguous(matches: list[RecordedGame], wanted: str) -> list[RecordedGame]:
    """A number counts within each source. An id may be in several, but must be one id."""
    numbered = [game for game in matches if str(game.number) == wanted]
    ids = sorted({game.name() for game in matches})
    if len(ids) > 1 and not numbered:
        raise BadInput(f"More than one game's id starts with {quote(wanted)}: {', '.join(ids)}.")
    return numbered or matches


def holds_no_game(source: Source) -> BadInput:
    return BadInput(f"{source.name} holds no game.{source.when_empty}")


def no_such_game(sources: Sequence[Source], wanted: str) -> BadInput:
    is_number = wanted.isdigit() and len(wanted) < 8
    for source in () if is_number else sources:
        if isinstance(source, LogSource) and (gone := source.store.ledger.first_archived(wanted)):
            return BadInput(str(GameArchived(gone, source.name)))
    place = sources[0].name if len(sources) == 1 else "these sources"
    return BadInput(f"There is no game {quote(wanted)} in {place}.")
