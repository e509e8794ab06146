"""The gauges of the whole log. They are read when a scrape asks, and never kept for the next.

A figure that the log does not give in time is left out, so a scrape neither hangs nor shows an old one.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from time import monotonic
from typing import Final

from prometheus_client.core import GaugeMetricFamily, Metric

from tablewright.checks.playback import read_entry
from tablewright.engine.rulesets import latest_rulesets
from tablewright.log.errors import LogError
from tablewright.log.store import Store
from tablewright.log.values import PAGE
from tablewright.match.duties import Duty

PATIENCE_SECONDS: Final = 2.0

_OTHER: Final = "other"
"""Stands for the ruleset of a game whose plug-in this server lacks, or whose first entry is damaged."""


class LogGauges:
    def __init__(self, store: Store, now_ms: Callable[[], int]) -> None:
        self._store = store
        self._now_ms = now_ms
        self._thread = ThreadPoolExecutor(1, "log-gauges")
        self._names = {name: name for name in [*latest_rulesets(), _OTHER]}
        self._rulesets: dict[str, str] = {}
        """Of the running games, by id, so that each one's first entry is read once."""

    def collect(self) -> list[Metric]:
        gauges: list[Metric] = []
        try:
            reading = self._thread.submit(self._read, gauges, monotonic() + PATIENCE_SECONDS)
        except RuntimeError:  # It has been closed.
            return []
        if wait([reading], PATIENCE_SECONDS).done:
            reading.result()
        return gauges.copy()

    def close(self) -> None:
        """Wait for the last reading, since the store is closed next."""
        self._thread.shutdown()

    def _read(self, gauges: list[Metric], deadline: float) -> None:
        """Those that raise alerts come first, and the slowest last."""
        for read in (self._lag, self._overdue, self._size, lambda: self._running(deadline)):
            with suppress(LogError, TimeoutError):
                _check_time(deadline)
                gauges.append(read())

    def _lag(self) -> Metric:
        """By the queue itself, so it rises whatever has become of those who take from it."""
        waited_ms = max([0, *(each.waited_ms for each in self._store.ledger.queued(1))])
        return GaugeMetricFamily(
            "tablewright_ledger_lag_seconds",
            "How long the oldest leaf in the ledger's queue has waited.",
            waited_ms / 1000,
        )

    def _overdue(self) -> Metric:
        now_ms, soonest = self._now_ms(), self._store.schedule.soonest()
        return _gauge_by(
            "duty",
            "tablewright_overdue_seconds",
            "The longest that any game has now waited for a bot's move or a time-out that is due.",
            {duty.name: max(0, now_ms - soonest.get(duty, now_ms)) / 1000 for duty in Duty},
        )

    def _size(self) -> Metric:
        return GaugeMetricFamily(
            "tablewright_log_size_bytes", "The space that the log takes.", self._store.size_bytes()
        )

    def _running(self, deadline: float) -> Metric:
        """What it has read by the deadline is not lost, so a later scrape gets further."""
        running = self._store.catalogue.running_ids()
        for game_id in self._rulesets.keys() - running:
            del self._rulesets[game_id]
        unread = list(running - self._rulesets.keys())
        for start in range(0, len(unread), PAGE):
            _check_time(deadline)
            self._rulesets |= self._rulesets_of(unread[start : start + PAGE])
        counts = Counter(self._rulesets.values())
        return _gauge_by(
            "ruleset",
            "tablewright_games_running",
            "The refereed games that have not ended.",
            {name: counts[name] for name in self._names},
        )

    def _rulesets_of(self, game_ids: list[str]) -> dict[str, str]:
        rulesets = dict.fromkeys(game_ids, _OTHER)
        for link in self._store.ends(game_ids):
            if link.position == 0 and (entry := read_entry(link)):
                rulesets[link.game_id] = self._names.get(entry.setup.ruleset, _OTHER)
        return rulesets


def _check_time(deadline: float) -> None:
    if monotonic() > deadline:
        raise TimeoutError


def _gauge_by(label: str, name: str, meaning: str, values: Mapping[str, float]) -> Metric:
    gauge = GaugeMetricFamily(name, meaning, labels=[label])
    for label_value, value in values.items():
        gauge.add_metric([label_value], value)
    return gauge
