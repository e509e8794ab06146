"""The operators' tables of settings, metrics and limits, against the code that they describe."""

import re
from pkgutil import resolve_name

import pytest

from tablewright.log.location import open_log
from tablewright.server.observability.game_counters import GameCounters
from tablewright.server.observability.log_gauges import LogGauges
from tablewright.server.observability.telemetry import Telemetry
from tablewright.server.serve_command import serve
from tests.deploy.dockerfile import image_environment
from tests.programs import ROOT

LIMITS = {
    "Their requests together": "tablewright.server.calls.limits:MAX_BYTES_IN_FLIGHT",
    "Costly calls waiting": "tablewright.server.calls.work_queues:MAX_WAITING",
    "Large requests waiting": "tablewright.server.calls.work_queues:MAX_WAITING",
    "Logged moves waiting": "tablewright.server.calls.offloading:MAX_WAITING_MOVES",
    "Seconds for one job": "tablewright.server.calls.work_queues:STUCK_SECONDS",
    "Reply with a sheet's lines": "tablewright.server.calls.limits:MAX_REPLY_BYTES",
    "Actions of one stream": "tablewright.server.calls.limits:STREAM_WINDOW",
    "Connections to PostgreSQL": "tablewright.log.postgres.pool:MAX_CONNECTIONS",
    "Message": "tablewright.server.calls.limits:MAX_MESSAGE_BYTES",
    "Actions in a batch": "tablewright.server.calls.limits:MAX_BATCH",
    "Reply to a batch": "tablewright.server.calls.limits:MAX_BATCH_REPLY_BYTES",
    "Entries in a game": "tablewright.referee.running.referee:MAX_ENTRIES",
    "Player's name": "tablewright.engine.players:MAX_NAME_LENGTH",
    "Labels": "tablewright.server.calls.limits:MAX_LABELS",
    "Label's key": "tablewright.server.calls.limits:MAX_LABEL_KEY",
    "Label's value": "tablewright.server.calls.limits:MAX_LABEL_VALUE",
    "Note": "tablewright.server.calls.limits:MAX_NOTE",
    "Seed": "tablewright.engine.chance:MAX_SEED_BYTES",
    "Events in a script": "tablewright.engine.open_state:MAX_SCRIPT_EVENTS",
    "Request id": "tablewright.server.calls.limits:MAX_REQUEST_ID",
    "Action as text": "tablewright.games.table:MAX_ACTION_LENGTH",
    "Line of a sheet": "tablewright.sheets.lines:MAX_LINE_LENGTH",
    "Words in one game": "tablewright.sheets.lines:MAX_WORDS_IN_GAME",
    "Page of legal actions": "tablewright.engine.advice:MAX_PAGE_SIZE",
    "Score sheets": "tablewright_replay.sources.opening:MAX_SHEET_BYTES",
    "Record": "tablewright_replay.sources.records:MAX_RECORD_BYTES",
    "Line of a record": "tablewright_replay.sources.records:MAX_LINE_BYTES",
    "Entries of one game": "tablewright.audit.signed_game:MAX_ENTRIES",
    "Log read from a pipe": "tablewright_replay.sources.opening:MAX_PIPED_LOG_BYTES",
    "Receipts": "tablewright_replay.audit.trust:MAX_FILE_BYTES",
}


def rows(page, heading):
    """The rows of a section's tables, by their first cell."""
    text = (ROOT / "docs" / page).read_text()
    section = text.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    lines = [line.split("|")[1:-1] for line in section.splitlines() if line.startswith("|")]
    return {first.strip(" `"): [cell.strip(" `") for cell in rest] for first, *rest in lines}


def test_every_flag_of_serve_is_listed_with_its_default_and_has_the_variable_that_its_name_gives():
    listed = {
        flag: row
        for flag, row in rows("settings.md", "Settings").items()
        if re.match(r"--\w", flag)
    }
    assert set(listed) == {option.opts[0] for option in serve.params}
    for option in serve.params:
        flag = option.opts[0]
        default, _ = listed[flag]
        assert option.envvar == "TABLEWRIGHT_" + flag[2:].replace("-", "_").upper()
        if type(option.default) in (int, str):
            assert default == str(option.default)


def test_the_images_defaults_are_listed():
    usual = {option.envvar: str(option.default) for option in serve.params}
    changed = {
        name: [value]
        for name, value in image_environment().items()
        if usual.get(name, value) != value
    }
    assert changed == {
        name: row for name, row in rows("deploying.md", "One container").items() if name in usual
    }


def test_every_metric_is_listed(tmp_path):
    registry = Telemetry("info").registry
    GameCounters(registry)
    with open_log(str(tmp_path / "log.sqlite"), writable=True) as store:
        registry.register(LogGauges(store, lambda: 0))
        served = {metric.name for metric in registry.collect()}
    listed = {name.removesuffix("_total") for name in rows("metrics.md", "Metrics") if "_" in name}
    assert listed == {name for name in served if name.startswith("tablewright_")}


@pytest.mark.parametrize(("subject", "constant"), LIMITS.items())
def test_a_limit_is_stated_as_it_is_enforced(subject, constant):
    [stated] = [
        row[0] for name, row in rows("settings.md", "Limits").items() if name.startswith(subject)
    ]
    number, unit = re.match(r"([\d,]+)( MiB)?", stated).groups()
    assert int(number.replace(",", "")) * (2**20 if unit else 1) == resolve_name(constant)
