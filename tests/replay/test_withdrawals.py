"""The commands, on signed games that have gone on without a seat."""

import csv
import io

import pytest

from tablewright.plugin import Table
from tablewright.v1.table_pb2 import Clock
from tests.plugins.installing import in_this_process
from tests.plugins.quitters import Quitters, install_quitters
from tests.replay.command_line import run, run_json
from tests.replay.signed_games import Signed

NAMES = ["Ann", "Bo", "Cy", "Di"]


@pytest.fixture(scope="module", autouse=True)
def quitters(tmp_path_factory):
    with in_this_process(install_quitters(tmp_path_factory.mktemp("games"))):
        yield


@pytest.fixture(scope="module")
def record(quitters, tmp_path_factory):
    """Cy resigns out of turn, and Di then loses on time. Bo resigns last, so Ann wins."""
    game = Signed("quitters", NAMES, clock=Clock(move_ms=5000, on_timeout="ON_TIMEOUT_FORFEIT"))
    game.act("bid 1 1").act("resign", 2).time_out().act("bid 1 2").act("resign", 1)
    return game.save(tmp_path_factory.mktemp("records") / "game.record.jsonl")


def test_the_record_and_its_sheet_audit_alike(record, tmp_path):
    sheet = tmp_path / "game.txt"
    sheet.write_text(run("export", "--format", "sheet", record).stdout)
    assert "\nDi resign  # sent by the clock\n" in sheet.read_text()
    code, report = run_json("audit", record, sheet)
    assert (code, len(report["games"])) == (0, 2)
    for game in report["games"]:
        assert (game["ending"], game["winners"], game["positions"]) == ("resigned", [0], 6)
        assert (game["own_moves"], game["timeouts"]) == ([2, 1, 1, 0], [0, 0, 0, 1])


def test_a_replay_tells_each_going_and_shows_the_seat_no_later_dice(record):
    told = " ".join(run("replay", record, "--seat", "Cy").stdout.split())
    after = told[told.index("Cy resigns. The others play on.") : told.index("Bo resigns.")]
    assert "Time is up, and Di loses on time. The others play on." in after
    assert after.count("Chance gives") == after.count("5 hidden items") == 3 + 2


def standings(record):
    code, report = run_json("standings", record)
    assert (code, report["absences"]) == (0, [])
    return {row["player"]: row["wins"] for row in report["standings"]}


def test_a_loss_on_time_is_a_loss_and_no_absence(record):
    assert standings(record) == {"Ann": 1, "Bo": 0, "Cy": 0, "Di": 0}


def test_a_seat_that_has_withdrawn_has_no_part_in_its_sides_win(tmp_path):
    game = Signed("partner-quitters", NAMES).act("resign", 2).act("resign", 1).act("resign", 3)
    assert game.game.outcome.winners == [0]
    record = game.save(tmp_path / "game.record.jsonl")
    assert standings(record) == {"Ann": 1, "Bo": 0, "Cy": 0, "Di": 0}
    results = csv.DictReader(io.StringIO(run("export", "--format", "results", record).stdout))
    assert [row["won"] for row in results] == ["1", "0", "0", "0"]
    assert "won by Ann" in (report := run("audit", record).stdout)
    assert "Ann and Cy" not in report
    told = " ".join(run("replay", record).stdout.split())
    assert "Di resigns. Ann wins." in told
    assert "Cy win" not in told


def test_a_record_from_before_a_game_could_go_on_is_told_that_the_plug_in_may_differ(
    tmp_path, monkeypatch
):
    with monkeypatch.context() as earlier, in_this_process(install_quitters(tmp_path / "old")):
        earlier.setattr(Quitters, "go_on_without", Table.go_on_without)
        record = Signed("quitters", NAMES).act("resign", 2).save(tmp_path / "game.record.jsonl")
    code, report = run_json("audit", record)
    [finding] = report["games"][0]["findings"]
    assert (code, finding["message"]) == (
        1,
        "The entry's `needs` must name plugins and withdrawals. "
        "The installed plug-in may differ from the server's.",
    )
