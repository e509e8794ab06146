"""Telling the operator of a plug-in's bot that fails, which it may do at every move of every game."""

from time import monotonic
from typing import Final

from prometheus_client import CollectorRegistry, Counter
from structlog.typing import FilteringBoundLogger

from tablewright.games.refusal import Reason, Refusal
from tablewright.server.observability.faults import trace_of

GAMES_A_MINUTE: Final = 10
"""For each bot. Each of them gets one line."""


class BotFailures:
    def __init__(self, log: FilteringBoundLogger, registry: CollectorRegistry) -> None:
        self._log = log
        self._count = Counter(
            "tablewright_bot_failures",
            "The times that a plug-in's bot gave no move, so that another was sought.",
            registry=registry,
        )
        self._logged: dict[tuple[str, str], set[str]] = {}
        self._minute_ends = 0.0

    def report(self, game_id: str, plugin: str, level: str, error: Exception) -> None:
        self._count.inc()
        if monotonic() > self._minute_ends:
            self._logged, self._minute_ends = {}, monotonic() + 60
        logged = self._logged.setdefault((plugin, level), set())
        if game_id in logged or len(logged) >= GAMES_A_MINUTE:
            return
        logged.add(game_id)
        # Only this reason's sentence is sure to quote nothing hidden.
        is_blame = isinstance(error, Refusal) and error.reason is Reason.PLUGIN_FAULT
        trace = trace_of(error)
        self._log.error(
            "bot failed",
            game=game_id,
            ruleset=plugin,
            bot=level,
            cause=str(error) if is_blame else f"It raised {trace.kind}.",
            exception=trace.kind,
            at=trace.places,
        )
