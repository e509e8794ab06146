"""Counting what happens in refereed games. Only the worker that has written an entry counts it."""

from collections import deque
from itertools import product
from typing import Final

from prometheus_client import CollectorRegistry, Counter

from tablewright.engine.rulesets import latest_rulesets
from tablewright.log.values import PAGE
from tablewright.match.deeds import BY_CLOCK
from tablewright.match.table_actions import Outage
from tablewright.referee.signed_match import SignedMatch
from tablewright.v1.game_pb2 import Ending

_ENDINGS: Final[dict[int, str]] = {
    number: name.removeprefix("ENDING_") for name, number in Ending.items() if number
}
"""All of a plug-in's own endings are one, since it may make up any number."""


class GameCounters:
    def __init__(self, registry: CollectorRegistry) -> None:
        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"tablewright_{name}", meaning, labels, registry=registry)

        self._started = counter("games_started", "The refereed games created.", "ruleset")
        self._ended = counter("games_ended", "The refereed games ended.", "ruleset", "ending")
        self._time_outs = counter("time_outs", "The times that a seat ran out of time.", "ruleset")
        self._given_back = counter(
            "time_given_back_seconds", "The time given back to games after outages."
        )
        self._last_ended: deque[str] = deque(maxlen=PAGE)
        # Prometheus sees no increase in a series whose first sample is already 1.
        for ruleset, ending in product(latest_rulesets(), _ENDINGS.values()):
            self._started.labels(ruleset)
            self._ended.labels(ruleset, ending)
            self._time_outs.labels(ruleset)

    def count(self, signed: SignedMatch) -> None:
        """The entry that has led to this position is in the log. Any thread may say so."""
        deed, game = signed.match.deed, signed.match.game
        if deed is None:
            self._started.labels(game.ruleset.name).inc()
        elif deed.sender == BY_CLOCK:
            if isinstance(deed.action, Outage):
                self._given_back.inc(deed.action.time_ms / 1000)
            else:
                self._time_outs.labels(game.ruleset.name).inc()
        # Two calls write the same bytes only for a table action with a request id, in the same
        # millisecond. That is never a start or the clock's, but a last cut's deal may end the game.
        if game.outcome is not None and signed.game_id not in self._last_ended:
            self._last_ended.append(signed.game_id)
            self._ended.labels(game.ruleset.name, _ENDINGS[game.outcome.ending.number]).inc()
