"""The histogram of calls. The library's own takes two locks for each, which is 3% of a streamed move."""

import time
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from typing import Final

from prometheus_client.core import HistogramMetricFamily
from prometheus_client.registry import Collector

_NAME: Final = "tablewright_call_seconds"
_BOUNDS: Final = (0.0001, 0.00025, 0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1.0, 10.0)
_LABELS: Final = ("method", "reason")


class Series:
    __slots__ = ("counts", "created", "seconds")

    def __init__(self) -> None:
        self.counts = [0] * (len(_BOUNDS) + 1)
        self.seconds = 0.0
        self.created = time.time()

    def observe(self, seconds: float) -> None:
        self.counts[bisect_left(_BOUNDS, seconds)] += 1
        self.seconds += seconds


class CallTimes(Collector):
    """One thread writes to it. Any may collect."""

    def __init__(self) -> None:
        self._series: dict[tuple[str, str], Series] = {}

    def series(self, method: str, reason: str) -> Series:
        found = self._series.get((method, reason))
        if found is None:
            found = self._series[method, reason] = Series()
        return found

    def collect(self) -> Iterator[HistogramMetricFamily]:
        family = HistogramMetricFamily(
            _NAME,
            "The time taken by calls, by method and by reason (OK if accepted).",
            labels=_LABELS,
        )
        bounds = [*map(str, _BOUNDS), "+Inf"]
        for values, series in self._series.copy().items():
            buckets = list(zip(bounds, accumulate(series.counts.copy()), strict=True))
            family.add_metric(values, buckets, series.seconds)
            labels = dict(zip(_LABELS, values, strict=True))
            family.add_sample(f"{_NAME}_created", labels, series.created)
        yield family
