"""The benchmark still runs. What it measures is no test's business."""

import json
from xml.etree import ElementTree

from click.testing import CliRunner

from tests.bench import load
from tests.bench.__main__ import bench
from tests.bench.report import shortfalls


def test_the_rows_that_need_no_peer_installed_are_measured_and_drawn(tmp_path, monkeypatch):
    monkeypatch.setattr(load, "GAMES_AT_ONCE", 1)
    chart = tmp_path / "chart.svg"
    arguments = ["--quick", "--http", "--json", "--chart", str(chart)]
    ratios = json.loads(CliRunner().invoke(bench, arguments, catch_exceptions=False).stdout)[
        "ratios"
    ]
    assert list(ratios) == ["http_binary", "http_json"]
    assert set(ratios) < set(ElementTree.parse(chart).getroot().itertext())


def test_only_what_misses_its_target_is_called_short():
    figures = {
        "ratios": {"slow": 0.7, "level": 2},
        "targets": {"slow": 1, "level": 2},
        "peers": {"slow": "echo", "level": "echo"},
        "tables": {"late": {"met": "NO"}, "prompt": {"met": "yes"}},
    }
    assert shortfalls(figures) == [
        "slow is 0.7 of echo, and should be at least 1.",
        "late is over its limit.",
    ]
