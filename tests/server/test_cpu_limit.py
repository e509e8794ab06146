"""`--workers 0` under affinity, and under the cgroup files of each kind of container."""

import os

import pytest

from tablewright.processes.cpu_limit import usable_cores
from tests.programs import require
from tests.server.processes import needs_proc, workers_of
from tests.servers import TABLEWRIGHT, Server

V2 = "cgroup2 cgroup2 rw,nsdelegate"
V1 = "cgroup cgroup rw,cpu,cpuacct"


def v1_quota(folder, microseconds):
    return {f"{folder}/cpu.cfs_quota_us": microseconds, f"{folder}/cpu.cfs_period_us": 100000}


@pytest.fixture
def machine_of_64(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)


@pytest.mark.usefixtures("machine_of_64")
@pytest.mark.parametrize(
    ("cgroup", "root", "kind", "files", "cores"),
    [
        ("0::/", "/", V2, {"cpu.max": "200000 100000"}, 2),
        ("0::/", "/", V2, {"cpu.max": "250000 100000"}, 3),
        ("0::/", "/", V2, {"cpu.max": "1000 100000"}, 1),
        ("0::/", "/", V2, {"cpu.max": "9900000 100000"}, 64),
        ("0::/", "/", V2, {"cpu.max": "max 100000"}, 64),
        ("0::/", "/", V2, {"cpu.max": "garbled"}, 64),
        ("0::/pod/app", "/", V2, {"pod/cpu.max": "4 1", "pod/app/cpu.max": "max 1"}, 4),
        ("0::/pod/app", "/", V2, {"pod/cpu.max": "4 1", "pod/app/cpu.max": "3 1"}, 3),
        ("0::/pod/app", "/", V2, {"other/cpu.max": "1 1"}, 64),
        ("4:cpu,cpuacct:/docker/a\n0::/", "/docker/a", V1, v1_quota(".", 150000), 2),
        ("4:cpu,cpuacct:/club\n3:cpuset:/", "/", V1, v1_quota("club", 500000), 5),
        ("4:cpu,cpuacct:/", "/", V1, v1_quota(".", -1), 64),
        ("4:cpu,cpuacct:/docker/a", "/docker/b", V1, v1_quota(".", 100000), 64),
    ],
)
def test_the_tightest_quota_counts_rounded_up(tmp_path, cgroup, root, kind, files, cores):
    mounts = [
        "22 1 8:1 / / rw,relatime - ext4 /dev/sda1 rw",
        f"30 22 0:26 {root} {tmp_path}/cgroup\\040fs ro,nosuid shared:4 - {kind}",
    ]
    (tmp_path / "mountinfo").write_text("\n".join(mounts) + "\n")
    (tmp_path / "cgroup").write_text(cgroup + "\n")
    for name, content in files.items():
        path = tmp_path / "cgroup fs" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{content}\n")
    assert usable_cores(tmp_path) == cores


@pytest.mark.usefixtures("machine_of_64")
def test_with_no_cgroups_every_core_counts(tmp_path):
    assert usable_cores(tmp_path) == 64


@needs_proc
def test_a_server_bound_to_one_core_is_one_process(tmp_path):
    bound = [require("taskset"), "--cpu-list", min(os.sched_getaffinity(0)), *TABLEWRIGHT]
    with Server(tmp_path, "--log", "none", "--workers", 0, command=bound) as server:
        assert workers_of(server) == []
