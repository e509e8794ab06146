"""The alerts and the dashboard, before Prometheus's own tools."""

import json
import re
import subprocess
from pathlib import Path
from unittest.mock import ANY

import pytest
import yaml

from tablewright.v1.table_pb2 import ON_TIMEOUT_FORFEIT, Clock
from tests.deploy.prometheus import MONITORING, Prometheus
from tests.deploy.stack import COMPOSE, REPLICAS, compose_config
from tests.programs import require
from tests.server.calls import Table, eventually
from tests.servers import Server, free_ports, metrics

[GROUP] = yaml.safe_load((MONITORING / "alerts.yaml").read_text())["groups"]
RULES = {rule["alert"].removeprefix("Tablewright"): rule["expr"] for rule in GROUP["rules"]}
PANELS = {
    panel["title"]: re.sub(r"\$__range|\$__rate_interval", "1h", target["expr"])
    for panel in json.loads((MONITORING / "dashboard.json").read_text())["panels"]
    for [target] in [panel["targets"]]
}


def calls(reason):
    return f'tablewright_call_seconds_count{{reason="{reason}"}}'


# In promtool's notation, with a sample a minute. Each has a blip that is no cause for alarm.
HEALTHY = {
    "up{}": "1 0 1x18",
    "tablewright_log_up{}": "1 1 1x18",
    "tablewright_ledger_lag_seconds{}": "0.2 0.2 30 0.2x17",
    'tablewright_overdue_seconds{duty="BOT"}': "1 1 90 1x17",
    'tablewright_overdue_seconds{duty="TIME_OUT"}': "30x20",
    'tablewright_overdue_seconds{duty="BOTS_ALONE"}': "300x20",
    "tablewright_time_given_back_seconds_total{}": "0x20",
    "tablewright_stderr_lines_dropped_total{}": "7x20",
    **{calls(reason): "0+100x20" for reason in ("OK", "STALE_STATE", "UNSIGNED_RECEIPT")},
}
OVERDUE = [series for series in HEALTHY if "overdue" in series]
RISING, ONCE, GONE = "0+120x20", "0x17 1x2", "1 stale"
DEAD = dict.fromkeys(HEALTHY, GONE) | {"up{}": "1 0x19"}
TROUBLES = [
    # What differs on the first server and on the second, and the alerts that then fire.
    ({}, {}, []),
    (DEAD, {}, ["ServerDown"]),
    (DEAD, DEAD, ["ServerDown", "AllServersDown"]),
    (DEAD | {"up{}": GONE}, DEAD | {"up{}": GONE}, ["AllServersDown"]),
    (dict.fromkeys(HEALTHY, GONE) | {"up{}": "1x20", "tablewright_log_up{}": "1x20"}, {}, []),
    ({"tablewright_log_up{}": "1 0x19", "tablewright_ledger_lag_seconds{}": GONE}, {}, ["LogDown"]),
    *[({series: RISING}, {}, ["GamesStuck"]) for series in OVERDUE],
    ({"tablewright_ledger_lag_seconds{}": RISING}, {}, ["LedgerLagging"]),
    ({"tablewright_ledger_lag_seconds{}": GONE}, {}, ["GaugesMissing"]),
    (dict.fromkeys(OVERDUE, GONE), {}, ["GaugesMissing"]),
    ({calls("LOG_LOST_ENTRIES"): ONCE}, {}, ["EntriesLost"]),
    ({calls("INTERNAL_ERROR"): ONCE}, {}, ["Faults"]),
    ({calls("PLUGIN_FAULT"): ONCE}, {}, ["Faults"]),
    ({"tablewright_bot_failures_total{}": ONCE}, {}, ["BotsFailing"]),
    ({calls("LOG_UNAVAILABLE"): ONCE}, {}, ["LogUnavailable"]),
    ({calls("OVERLOADED"): ONCE}, {}, ["Overloaded"]),
    ({"tablewright_stderr_lines_dropped_total{}": ONCE}, {}, ["LinesDropped"]),
]


def promtool(*arguments):
    done = subprocess.run([require("promtool"), *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def rule_test(first, second, alerts):
    """No other alert fires at any time in twenty minutes, and these still do at their end."""
    inputs = [
        {"series": name.replace("{", f'{{job="tablewright",instance="{server}",'), "values": values}
        for server, changes in zip(REPLICAS, [first, second], strict=True)
        for name, values in (HEALTHY | changes).items()
    ]
    firing = 'ALERTS{alertstate="firing"}'
    samples = [{"labels": f'{{alertname="Tablewright{name}"}}', "value": 1} for name in alerts]
    checks = [
        {"expr": f"max by (alertname) ({each})", "eval_time": "20m", "exp_samples": samples}
        for each in (firing, f"max_over_time({firing}[20m])")
    ]
    return {"interval": "1m", "input_series": inputs, "promql_expr_test": checks}


def test_each_trouble_fires_its_own_alerts_and_no_other(tmp_path):
    assert {name for *_, alerts in TROUBLES for name in alerts} == set(RULES)
    tests = [rule_test(*trouble) for trouble in TROUBLES]
    file = tmp_path / "tests.yaml"
    file.write_text(json.dumps({"rule_files": [str(MONITORING / "alerts.yaml")], "tests": tests}))
    promtool("test", "rules", file)


def test_composes_prometheus_has_its_rules_and_scrapes_each_replica():
    promtool("check", "config", "--lint-fatal", MONITORING / "prometheus.yaml")
    read = compose_config(COMPOSE, "compose.monitoring.yaml")
    assert (read.returncode, read.stderr) == (0, "")
    stack = json.loads(read.stdout)
    service = stack["services"]["prometheus"]
    files = {
        each["target"]: Path(stack["configs"][each["source"]]["file"])
        for each in service["configs"]
    }
    config = yaml.safe_load(files["/etc/prometheus/prometheus.yml"].read_text())
    assert all(files[f"/etc/prometheus/{name}"].exists() for name in config["rule_files"])
    assert [port["host_ip"] for port in service["ports"]] == ["127.0.0.1"]
    [targets] = config["scrape_configs"][0]["static_configs"]
    for name, target in zip(REPLICAS, targets["targets"], strict=True):
        replica = stack["services"][name]
        assert target == f"{name}:{replica['environment']['TABLEWRIGHT_METRICS_PORT']}"
        assert replica["networks"].keys() & service["networks"].keys()


def test_the_dashboard_shows_the_games_played_and_the_alerts_show_a_kill(tmp_path):
    ports = free_ports(2)
    targets = [f"127.0.0.1:{port}" for port in ports]

    def replica(port):
        return Server(tmp_path / "data", "--metrics-port", port, "--timeout-grace", 0)

    def wait_for_scrapes(count):
        scrapes = "sum by (instance) (sum_over_time(up[1h]))"
        before = prometheus.query(scrapes)
        eventually(
            lambda: all(
                prometheus.query(scrapes).get(each, 0) >= before.get(each, 0) + count
                for each in targets
            )
        )

    with (
        Prometheus(tmp_path, targets) as prometheus,
        replica(ports[0]) as one,
        replica(ports[1]) as other,
    ):
        eventually(prometheus.is_ready)
        Table(one, open={}).do()  # So that there is a series of accepted moves.
        wait_for_scrapes(2)
        Table(one).do("resign")
        Table(other).do("resign")
        Table(other)
        Table(one, "ginny-o")
        Table(one, "ginny-o")
        late = Table(other, "ginny-o", clock=Clock(move_ms=10, on_timeout=ON_TIMEOUT_FORFEIT))
        eventually(lambda: late.latest().HasField("outcome"))
        # Prometheus stretches an increase by a scrape or two, which is little among this many.
        wait_for_scrapes(15)

        def about(values):
            return pytest.approx(values, rel=0.15)

        expected = {
            "Workers up": {"": 2},
            "Games running": {"": 3},
            "Games started": about({"": 6}),
            "Games ended": {"": 3},
            "Time-outs": {"": 1},
            "Time given back": {"": 0},
            "Running, by game": {"pepper": 1, "ginny-o": 2, "other": 0},
            "Starts a minute": about({"pepper": 3 / 60, "ginny-o": 3 / 60}),
            "Ends a minute": about({"RESIGNED pepper": 2 / 60, "TIMED_OUT ginny-o": 1 / 60}),
            "Time-outs a minute": about({"pepper": 0, "ginny-o": 1 / 60}),
            "Longest overdue": {"TIME_OUT": 0, "BOT": 0, "BOTS_ALONE": 0, "SEARCH": 0},
            "Ledger's lag": {"": 0},
            "Calls a second": {"OK": ANY},
            "A move's time, 99th percentile": {"": pytest.approx(5, abs=5)},
            "Open streams": dict.fromkeys(targets, 0),
            "Log's size": about({"": metrics(ports[0])["tablewright_log_size_bytes"]}),
            "Cores in use": dict.fromkeys(targets, ANY),
            "Memory": dict.fromkeys(targets, ANY),
        }
        for title, query in PANELS.items():
            prometheus.expect(query, expected.pop(title))
        assert not expected
        for selector in re.findall(r"tablewright_\w+(?:{.*?})?", " ".join(RULES.values())):
            prometheus.expect(f"group({selector})", {"": 1})
        for query in RULES.values():
            prometheus.expect(query, {})

        one.kill()
        eventually(lambda: prometheus.alerts() == {"TablewrightServerDown"})
        prometheus.expect(PANELS["Games running"], {"": 3})
        other.kill()
        eventually(lambda: "TablewrightAllServersDown" in prometheus.alerts())
        prometheus.expect(PANELS["Games running"], {})
