"""How many cores this process may keep busy: its affinity, and the quotas of its cgroups."""

import math
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath


def usable_cores(process: Path = Path("/proc/self")) -> int:
    """A part of a core counts as a whole one, so that none of a quota goes unused."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limits = [cores or 1]
    with suppress(OSError, ValueError):  # This system has no cgroups, or none that we understand.
        limits += filter(None, map(_quota, _cpu_cgroups(process)))
    return min(limits)


def _cpu_cgroups(process: Path) -> Iterator[Path]:
    """The folders of the process's cgroups and of all above them, as far as they are mounted."""
    paths = {}
    for line in _lines(process / "cgroup"):
        _, controllers, path = line.split(":", 2)
        if not controllers or "cpu" in controllers.split(","):
            paths["cgroup" if controllers else "cgroup2"] = PurePosixPath(path)
    for line in _lines(process / "mountinfo"):
        _, _, _, root, mount_point, *_, kind, _, options = map(_unescape, line.split(" "))
        has_cpu = kind == "cgroup2" or "cpu" in options.split(",")
        if kind in paths and has_cpu and paths[kind].is_relative_to(root):
            inside = paths[kind].relative_to(root)
            yield from (Path(mount_point, each) for each in [inside, *inside.parents])


def _quota(cgroup: Path) -> int | None:
    """v2 writes "max" for no quota, and v1 writes -1."""
    for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
        with suppress(OSError, ValueError):
            quota, period = map(
                int, " ".join((cgroup / name).read_text() for name in names).split()
            )
            if quota > 0 and period > 0:
                return math.ceil(quota / period)
    return None


def _lines(path: Path) -> list[str]:
    return os.fsdecode(path.read_bytes()).splitlines()


def _unescape(field: str) -> str:
    """mountinfo writes a space or a backslash in octal."""
    return re.sub(r"\\([0-7]{3})", lambda match: chr(int(match[1], 8)), field)
