"""The benchmark still runs. What it measures is no test's business."""

import json
import os
import subprocess
import sys
from xml.etree import ElementTree

from tests.bench.report import shortfalls
from tests.programs import ROOT, require

RATIOS = """open_unary refereed_unary batch open_stream refereed_stream http_binary http_json
pepper_step ginny_o_step pepper_playout pepper_rollout pepper_sample
ginny_o_plays ginny_o_jokers audit"""


def bench(*arguments):
    command = [sys.executable, "-m", "tests.bench", "--quick", "--json", *arguments]
    few_games = os.environ | {"TABLEWRIGHT_BENCH_GAMES": "3"}
    return json.loads(subprocess.check_output(command, cwd=ROOT, env=few_games))


def test_the_comparison_gives_every_ratio_and_a_chart(tmp_path):
    require("npm")
    ratios = bench("--chart", tmp_path / "chart.svg")["ratios"]
    assert list(ratios) == RATIOS.split()
    assert all(ratio > 0 for ratio in ratios.values())
    assert set(ratios) < set(ElementTree.parse(tmp_path / "chart.svg").getroot().itertext())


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


def test_the_http_rows_run_alone():
    figures = bench("--http")
    assert list(figures["ratios"]) == ["http_binary", "http_json"]
    assert figures["rates"]["http_token"]["cpu_us"] > 0


def test_growth_is_measured_at_two_sizes_of_each_kind_and_on_each_store():
    require("initdb")
    measured = bench("--growth")
    growth = measured["growth"]
    assert [row["ratio"] > 0 for row in measured["replay"].values()] == [True] * 3
    assert len(growth) == 10
    assert all(figures["cpu_us"] > 0 for figures in growth.values())


def test_tables_are_measured_on_each_store():
    require("initdb")
    tables = bench("--tables")["tables"]
    assert len(tables) == 9
    assert all("ratio" in figures or figures["p99_ms"] > 0 for figures in tables.values())


def test_moves_are_timed_under_a_heavy_load():
    [figures] = bench("--load", "resumed_watches")["stalls"].values()
    assert figures["ratio"] > 0
