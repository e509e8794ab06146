"""Auditing the games of logs in several processes. The verdicts still come in order."""

import atexit
import multiprocessing
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from itertools import groupby, islice
from typing import Final

from tablewright.log.location import open_log
from tablewright.log.store import LogUnreadable
from tablewright.processes.orphans import die_with_parent
from tablewright_replay.audit.trust import Trust
from tablewright_replay.audit.verdict import Verdict
from tablewright_replay.errors import BadInput
from tablewright_replay.sources.logs import LogGame, LogSource
from tablewright_replay.sources.source import RecordedGame
from tablewright_replay.sources.walk import Walk

_GAMES_IN_BATCH: Final = 16
_BATCHES_FOR_EACH_JOB: Final = 3

_Batch = list[tuple[str, int | None]]


def audit_games(
    walk: Walk, games: Iterable[RecordedGame], trust: Trust, jobs: int
) -> Iterator[Verdict]:
    """A game that cannot be read is reported to the walk, and has no verdict."""
    for log, run in groupby(games, lambda game: game.log if isinstance(game, LogGame) else None):
        if log is not None and jobs > 1:
            rows = ((game.game_id, game.number) for game in run if isinstance(game, LogGame))
            with walk.carrying_on():
                for result in _in_processes(log, rows, trust, jobs):
                    if isinstance(result, Verdict):
                        yield result
                    else:
                        walk.fail(result)
        else:
            for game in run:
                with walk.carrying_on():
                    yield game.audit(trust)


def _in_processes(
    log: LogSource, rows: Iterator[tuple[str, int | None]], trust: Trust, jobs: int
) -> Iterator[Verdict | str]:
    """Only a few batches are under way at once, so memory stays flat."""
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), die_with_parent)
    under_way: deque[Future[list[Verdict | str]]] = deque()
    try:
        while batch := list(islice(rows, _GAMES_IN_BATCH)):
            under_way.append(pool.submit(_audit_batch, log.name, log.location, batch, trust))
            if len(under_way) == jobs * _BATCHES_FOR_EACH_JOB:
                yield from under_way.popleft().result()
        while under_way:
            yield from under_way.popleft().result()
    except BrokenProcessPool:
        raise BadInput(f"A process was killed, so the audit of {log.name} is not whole.") from None
    finally:
        pool.shutdown(cancel_futures=True)


@cache
def _log_at(name: str, location: str) -> LogSource:
    """Open for the life of this process. A pool that is left open complains as Python exits."""
    store = open_log(location, writable=False)
    atexit.register(store.close)
    return LogSource(name, location, store)


def _audit_batch(name: str, location: str, batch: _Batch, trust: Trust) -> list[Verdict | str]:
    """A verdict for each game, or the error that kept it from being read."""
    results: list[Verdict | str] = []
    for game_id, number in batch:
        try:
            results.append(LogGame(_log_at(name, location), game_id, number).audit(trust))
        except (BadInput, LogUnreadable) as error:
            results.append(str(error))
    return results
