"""The histogram of calls is exposed as the library's own would be."""

import re

from prometheus_client import CollectorRegistry, Histogram, generate_latest

from tablewright.server.observability.call_times import CallTimes

BUCKETS = (0.0001, 0.00025, 0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1.0, 10.0)
HELP = "The time taken by calls, by method and by reason (OK if accepted)."


def exposed(registry):
    return re.sub(rb"(_created\{.*\}) .*", rb"\1", generate_latest(registry))


def test_each_series_is_the_librarys():
    ours, theirs, times = CollectorRegistry(), CollectorRegistry(), CallTimes()
    ours.register(times)
    histogram = Histogram(
        "tablewright_call_seconds", HELP, ["method", "reason"], buckets=BUCKETS, registry=theirs
    )
    times.series("GetGame", "OVERLOADED")
    histogram.labels("GetGame", "OVERLOADED")
    for seconds in [0, *BUCKETS, 0.003, 0.003, 11]:
        times.series("Apply", "OK").observe(seconds)
        histogram.labels("Apply", "OK").observe(seconds)
    assert exposed(ours) == exposed(theirs)
