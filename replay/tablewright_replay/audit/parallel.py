"""Auditing signed games in several processes. The results still come in order."""

import atexit
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache, partial
from itertools import groupby
from operator import methodcaller
from typing import Any, Final, TypeVar

from tablewright.facade import audit
from tablewright.facade.processes import parallel_map
from tablewright_replay.sources.walk import Walk

Game = TypeVar("Game", bound=audit.RecordedGame)
Result = TypeVar("Result")
_Opener = Callable[[], audit.SignedGame]
"""How a game travels to another process."""

_GAMES_IN_BATCH: Final = 16


def audit_games(
    walk: Walk, games: Iterable[audit.RecordedGame], trust: audit.Trust, jobs: int
) -> Iterator[audit.Verdict]:
    return map_games(walk, games, methodcaller("audit", trust), jobs, is_quick=True)


def map_games(
    walk: Walk, games: Iterable[Game], work: Callable[[Game], Result], jobs: int, *, is_quick: bool
) -> Iterator[Result]:
    """A game that cannot be read is reported to the walk, and has no result. Nor has one just archived.

    `work` is pickled. If it takes little more than an audit, a log's games are handed out in batches.
    Records never are: each travels whole, and many batches are under way at once.
    """
    for kind, run in groupby(games, _kind_of):
        if jobs == 1 or kind is audit.SheetGame:
            for game in run:
                with walk.carrying_on(), suppress(audit.GameArchived):
                    yield work(game)
            continue
        log = kind if isinstance(kind, audit.LogSource) else None
        batch_size = _GAMES_IN_BATCH if log is not None and is_quick else 1
        outcomes = parallel_map(partial(_attempt, work), map(_opener, run), jobs, batch_size)
        with walk.carrying_on(), closing(outcomes):
            try:
                for outcome in outcomes:
                    if isinstance(outcome, str):
                        walk.fail(outcome)
                    else:
                        yield from outcome
            except BrokenExecutor:
                name = "the records" if log is None else log.name
                walk.fail(f"A process was killed, so the audit of {name} is not whole.")


def _kind_of(game: audit.RecordedGame) -> object:
    return game.log if isinstance(game, audit.LogGame) else type(game)


def _opener(game: audit.RecordedGame) -> _Opener:
    if isinstance(game, audit.LogGame):
        return partial(_log_game, game.log.name, game.log.location, game.game_id, game.number)
    assert isinstance(game, audit.RecordGame)
    # A compiled `Link` cannot be pickled, nor can a proof that is nested as deep as JSON allows.
    bare = replace(game.claim, chain=[], carried_proof=game.claim.ledger)
    links = [(link.entry, link.signature) for link in game.claim.chain]
    return partial(_record_game, game.source, game.number or 0, bare, links)


def _log_game(name: str, location: str, game_id: str, number: int | None) -> audit.LogGame:
    return audit.LogGame(_log_at(name, location), game_id, number)


@cache
def _log_at(name: str, location: str) -> audit.LogSource:
    """Open for the life of this process. A pool that is left open complains as Python exits."""
    store = audit.open_log(location, writable=False)
    atexit.register(store.close)
    return audit.LogSource(name, location, store)


def _record_game(
    source: str, number: int, bare: audit.Claim, links: list[tuple[bytes, bytes]]
) -> audit.RecordGame:
    chain = [audit.Link(bare.game_id, position, *link) for position, link in enumerate(links)]
    return audit.RecordGame(source, number, replace(bare, chain=chain))


def _attempt(work: Callable[[Any], Result], open_game: _Opener) -> list[Result] | str:
    """The game's one result, none if it is archived, or the error that kept it from being read."""
    try:
        return [work(open_game())]
    except audit.GameArchived:
        return []
    except audit.LogUnreadable as error:
        return str(error)
