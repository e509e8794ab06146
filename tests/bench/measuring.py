"""Clocks, and rounds that alternate between contestants."""

import statistics
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Round:
    count: int
    cpu: float
    wall: float
    latencies: list = field(default_factory=list)

    @property
    def rate(self):
        """For each second of processor time."""
        return self.count / self.cpu


def family(pid):
    """A process and all its descendants."""
    tasks = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for task in tasks for child in _text_of(task).split()]
    return [pid, *[each for child in children for each in family(child)]]


def _text_of(path):
    try:
        return path.read_text()
    except OSError:  # The thread has just ended.
        return ""


def cpu_seconds(pids):
    """User and system time of all threads, from Linux's clock for each process."""
    return sum(time.clock_gettime(~pid << 3 | 2) for pid in pids)


def cpu_of_each(pids):
    """Without those that have ended: PostgreSQL's processes come and go."""
    seconds = {}
    for pid in pids:
        with suppress(OSError):
            seconds[pid] = cpu_seconds([pid])
    return seconds


def resident_mib(pid):
    status = dict(
        line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines()
    )
    return int(status.get("VmRSS", "0").split()[0]) / 1024


async def time_server(pid, load):
    """`load` returns the latency of each call."""
    pids = family(pid)
    cpu, wall = cpu_seconds(pids), time.perf_counter()
    latencies = await load
    return Round(len(latencies), cpu_seconds(pids) - cpu, time.perf_counter() - wall, latencies)


def in_process(work):
    """A contestant, from a function that does some work and returns how much."""

    async def contestant():
        cpu, wall = time.process_time(), time.perf_counter()
        count = work()
        return Round(count, time.process_time() - cpu, time.perf_counter() - wall)

    return contestant


async def alternate(contestants, rounds):
    """After a round to warm up, run each in turn, so that a slow spell of the machine falls on all."""
    results = {name: [] for name in contestants}
    for number in range(rounds + 1):
        for name, contestant in contestants.items():
            result = await contestant()
            if number:
                results[name].append(result)
    return results


def ratio(ours, theirs):
    """The median, over the rounds, of the ratio within a round."""
    return statistics.median(a.rate / b.rate for a, b in zip(ours, theirs, strict=True))


def summary(rounds):
    figures = {
        "cpu_us": round(1e6 / statistics.median(each.rate for each in rounds), 2),
        "per_cpu_second": round(statistics.median(each.rate for each in rounds)),
        "per_wall_second": round(statistics.median(each.count / each.wall for each in rounds)),
    }
    latencies = [latency for each in rounds for latency in each.latencies]
    if len(latencies) > 1:
        percentiles = statistics.quantiles(latencies, n=100, method="inclusive")
        figures |= {
            "p50_ms": round(percentiles[49] * 1e3, 2),
            "p99_ms": round(percentiles[98] * 1e3, 2),
        }
    return figures


def scorecard(results, targets):
    """`targets` gives each of our contestants its peer, and the least ratio that we want."""
    return {
        "ratios": {
            ours: float(f"{ratio(results[ours], results[theirs]):.3g}")
            for ours, (theirs, _) in targets.items()
        },
        "peers": {ours: theirs for ours, (theirs, _) in targets.items()},
        "targets": {ours: least for ours, (_, least) in targets.items()},
        "rates": {name: summary(each) for name, each in results.items()},
    }


def against_target(measured, most):
    return {
        "ratio": round(measured, 2),
        "at_most": most,
        "met": "yes" if measured <= most else "NO",
    }
