"""Auditing the games of logs in several processes. The verdicts still come in order."""

import atexit
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from functools import cache, partial
from itertools import groupby
from typing import Final

from tablewright.facade import audit
from tablewright.facade.processes import parallel_map
from tablewright_replay.sources.walk import Walk

_GAMES_IN_BATCH: Final = 16


def audit_games(
    walk: Walk, games: Iterable[audit.RecordedGame], trust: audit.Trust, jobs: int
) -> Iterator[audit.Verdict]:
    """A game that cannot be read is reported to the walk, and has no verdict. Nor has one just archived."""
    for log, run in groupby(
        games, lambda game: game.log if isinstance(game, audit.LogGame) else None
    ):
        if log is not None and jobs > 1:
            rows = ((game.game_id, game.number) for game in run if isinstance(game, audit.LogGame))
            work = partial(_audit_row, log.name, log.location, trust)
            with walk.carrying_on():
                try:
                    for result in parallel_map(work, rows, jobs, _GAMES_IN_BATCH):
                        if isinstance(result, audit.Verdict):
                            yield result
                        elif result is not None:
                            walk.fail(result)
                except BrokenExecutor:
                    walk.fail(f"A process was killed, so the audit of {log.name} is not whole.")
        else:
            for game in run:
                with walk.carrying_on(), suppress(audit.GameArchived):
                    yield game.audit(trust)


@cache
def _log_at(name: str, location: str) -> audit.LogSource:
    """Open for the life of this process. A pool that is left open complains as Python exits."""
    store = audit.open_log(location, writable=False)
    atexit.register(store.close)
    return audit.LogSource(name, location, store)


def _audit_row(
    name: str, location: str, trust: audit.Trust, row: tuple[str, int | None]
) -> audit.Verdict | str | None:
    """The game's verdict, or the error that kept it from being read. None if it is archived."""
    try:
        return audit.LogGame(_log_at(name, location), *row).audit(trust)
    except audit.GameArchived:
        return None
    except audit.LogUnreadable as error:
        return str(error)
