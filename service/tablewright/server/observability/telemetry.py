"""The server's own log lines and metrics. Neither ever holds a state, a token, a card or a caller's text."""

import asyncio
import time
from functools import cache
from itertools import product
from typing import Any, Final

import orjson
import structlog
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from structlog.typing import EventDict, FilteringBoundLogger

from tablewright.games.refusal import Reason
from tablewright.referee.reasons import ServiceReason
from tablewright.server import READ_LEDGER
from tablewright.server.observability.bot_failures import BotFailures
from tablewright.server.observability.output import ATOMIC_BYTES, stderr_writer
from tablewright.v1 import referee_pb2 as pb

LEVELS: Final = ("info", "warning", "error")

_FLUSH_SECONDS: Final = 0.05
_BUCKETS_SECONDS: Final = (0.0001, 0.00025, 0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1.0, 10.0)
_ALARMING: Final = {
    reason.name
    for reason in (
        ServiceReason.LOG_LOST_ENTRIES,
        ServiceReason.LOG_UNAVAILABLE,
        ServiceReason.INTERNAL_ERROR,
        Reason.PLUGIN_FAULT,
    )
}
_ALERTED_ON: Final = sorted({*_ALARMING, ServiceReason.OVERLOADED.name})


class _Lines:
    """Gathers lines until `flush`, since a system call for each costs more than a move does."""

    def __init__(self) -> None:
        self._pending = bytearray()

    def info(self, line: bytes) -> None:
        if len(self._pending) + len(line) > ATOMIC_BYTES:
            self.flush()
        self._pending += line

    def error(self, line: bytes) -> None:
        self.flush()
        self._pending += line
        self.flush()

    warning = error

    def flush(self) -> None:
        if self._pending:
            stderr_writer().write(bytes(self._pending))
            self._pending.clear()


def _render(_: Any, level: str, fields: EventDict) -> bytes:
    fields["level"] = level
    while len(line := orjson.dumps(fields, option=orjson.OPT_APPEND_NEWLINE)) > ATOMIC_BYTES:
        _halve_longest(fields)
    return line


def _halve_longest(fields: EventDict) -> None:
    """The end is kept, since that is where a traceback says most."""
    name = max(fields, key=lambda each: len(str(fields[each])))
    fields[name] = fields[name][(len(fields[name]) + 1) // 2 :]


class Telemetry:
    def __init__(self, level: str) -> None:
        self._lines = _Lines()
        self._logs_calls = level == "info"
        self.log: FilteringBoundLogger = structlog.wrap_logger(
            self._lines,
            processors=[structlog.processors.MaybeTimeStamper(), _render],
            wrapper_class=structlog.make_filtering_bound_logger(level),
        ).bind()
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        registry.register(stderr_writer().dropped)
        times = Histogram(
            "tablewright_call_seconds",
            "The time taken by calls, by method and by reason (OK if accepted).",
            ["method", "reason"],
            buckets=_BUCKETS_SECONDS,
            registry=registry,
        )
        self._times = cache(times.labels)
        # Prometheus sees no increase in a series whose first sample is already 1.
        methods = pb.DESCRIPTOR.services_by_name["RefereeService"].methods_by_name
        for method, reason in product([*methods, READ_LEDGER], _ALERTED_ON):
            self._times(method, reason)
        self._ended: list[tuple[str, str, float, str | None, str | None, float]] = []
        self.batched = Counter(
            "tablewright_batched_actions", "The actions sent in batches.", registry=registry
        )
        self.calls = Gauge("tablewright_calls_in_flight", "The calls in flight.", registry=registry)
        self.streams = Gauge("tablewright_open_streams", "The open streams.", registry=registry)
        self.log_up = Gauge("tablewright_log_up", "1 while the log is healthy.", registry=registry)
        self.bot_failures = BotFailures(self.log, registry)
        self._stuck = Counter(
            "tablewright_stuck_games",
            "The times that a bot's move or a time-out could not be made.",
            registry=registry,
        )

    def game_stuck(self, game: str | None, reason: str) -> None:
        self._stuck.inc()
        self.log.warning("game stuck", game=game, reason=reason)

    def call_ended(
        self, method: str, reason: str, seconds: float, game: str | None, trace_id: str | None
    ) -> None:
        """Calls are written up a moment later, together, which costs a fraction of one at a time."""
        if not self._ended:
            asyncio.get_running_loop().call_later(_FLUSH_SECONDS, self.flush)
        self._ended.append((method, reason, seconds, game, trace_id, time.time()))

    def flush(self) -> None:
        ended, self._ended = self._ended, []
        for method, reason, seconds, game, trace_id, timestamp in ended:
            self._times(method, reason).observe(seconds)
            fields: dict[str, Any] = {
                "method": method,
                "game": game,
                "reason": reason,
                "duration_us": int(seconds * 1e6),
                "trace_id": trace_id,
                "timestamp": timestamp,
                "event": "call",
            }
            if reason in _ALARMING:
                self.log.warning(**fields)
            elif self._logs_calls:
                self._lines.info(_render(None, "info", fields))  # At half of structlog's cost.
        self._lines.flush()
