"""A plug-in's bots, any of which may raise, choose wrongly, loop or end its process.

Where the strong bot fails, the quick one moves, and where that fails, a legal move is picked at random.
Each level has processes of its own, so a time-out or an absent seat never waits for a full search.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any, Final, TypeAlias

from tablewright.engine.advice import QUICK, STRONG
from tablewright.games.refusal import Refusal
from tablewright.games.ruleset import Ruleset
from tablewright.match.duties import Duty
from tablewright.processes.time_limit import TookTooLong
from tablewright.server.calls import costly_work, limits
from tablewright.server.calls.process_pool import ProcessPool, Result
from tablewright.server.calls.work_queues import PROCESSES, Thinkers
from tablewright.server.observability.faults import FaultTrace, trace_of

ReportFailure: TypeAlias = Callable[[str, str, str, Exception], None]
"""It takes the game's id, the plug-in's name and the bot's level."""

_REST_SECONDS: Final = 60
_PROCESS_LOST: Final = "ProcessLost"


class PluginBots:
    def __init__(self, ruleset: Ruleset[Any], should_rest: Callable[[], bool]) -> None:
        self._ruleset = ruleset
        seconds = {STRONG: limits.PLUGIN_SEARCH_SECONDS, QUICK: limits.PLUGIN_SECONDS_ELSEWHERE}
        # A hint may loop too, so hints leave a process for the seats.
        self.by_level = {
            level: Thinkers(_PluginPool(ruleset, seconds[level]), PROCESSES - 1, should_rest)
            for level in seconds
        }
        self._breakers = {level: _CircuitBreaker(ruleset) for level in seconds}

    def for_hints(self, level: str) -> Thinkers:
        return self.by_level[self._levels_from(level)[0]]

    async def move(
        self, game_id: str, state: bytes, level: str, duty: Duty, report: ReportFailure
    ) -> bytes:
        """An `Action` that the rules have taken. It fails only if none can be found."""
        for tried in self._levels_from(level):
            queue, guard = self.by_level[tried].moves(duty), self._breakers[tried].guard(game_id)
            try:
                return await queue.run_admitted(costly_work.bots_move, state, tried, guard=guard)
            except Exception as error:
                report(game_id, self._ruleset.name, tried, error)
        return await self.by_level[QUICK].moves(duty).run_admitted(costly_work.random_move, state)

    def _levels_from(self, level: str) -> list[str]:
        has_search = level == STRONG and self._ruleset.advisor.can_sample()
        return [STRONG, QUICK] if has_search else [QUICK]


class _PluginPool(ProcessPool):
    """It lays the loss of a process on the plug-in."""

    def __init__(self, ruleset: Ruleset[Any], plugin_seconds: float) -> None:
        super().__init__(PROCESSES, plugin_seconds)
        self._ruleset = ruleset

    async def run(self, seconds: float, work: Callable[..., Result], *arguments: Any) -> Result:
        fault = "ended the process that it ran in"
        for _ in range(2):  # The first may have been killed from outside.
            try:
                return await super().run(seconds, work, *arguments)
            except Refusal as refusal:
                if isinstance(refusal.__cause__, TimeoutError):
                    fault = f"gave no answer in {seconds:g} s"
                    break
                if not isinstance(refusal.__cause__, EOFError | OSError):
                    raise
        raise _blame(self._ruleset, fault) from FaultTrace(_PROCESS_LOST, [])


class _CircuitBreaker:
    """Leaves out a bot that has looped or lost its process, which costs seconds each time.

    That is for the one game, unless it has happened in several with no good move in between.
    """

    def __init__(self, ruleset: Ruleset[Any]) -> None:
        self._ruleset = ruleset
        self._rests_until: dict[str | None, float] = {}
        """By game, with None for all games."""
        self._in_a_row: set[str] = set()

    @contextmanager
    def guard(self, game_id: str) -> Iterator[None]:
        now = monotonic()
        self._rests_until = {key: end for key, end in self._rests_until.items() if end > now}
        if game_id in self._rests_until or None in self._rests_until:
            raise _blame(self._ruleset, "has a bot that is left out, since it has lately hung")
        try:
            yield
        except Refusal as refusal:
            if trace_of(refusal).kind in (TookTooLong.__name__, _PROCESS_LOST):
                self._in_a_row.add(game_id)
                is_general = len(self._in_a_row) >= PROCESSES
                self._rests_until[None if is_general else game_id] = monotonic() + _REST_SECONDS
            raise
        self._in_a_row.clear()


def _blame(ruleset: Ruleset[Any], fault: str) -> Refusal:
    refusal = ruleset.blame(fault)
    assert refusal is not None, "it is a plug-in"
    return refusal
