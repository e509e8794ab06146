"""What the commands tell the author of a plug-in that fails, or that was edited after games were played."""

import os
import re
import shutil
import tempfile
from pathlib import Path

import pytest

from tablewright.plugin import Deal
from tests.plugins.installing import in_this_process, install, python_path
from tests.plugins.shedding import CrazyEights
from tests.replay.command_line import assert_traceback_and_error, operators_home, run, run_json
from tests.replay.signed_games import Signed, one_hand, rewritten, save_log
from tests.replay.small_games import SHEET, Gems

DOUBT = " The installed plug-in may differ from the server's."
EDITED = """
from tests.replay.small_games import Gems

class Edited(Gems):
    def apply(self, action):
        return self.spoil()

    def spoil(self):
        raise LookupError(f"no {self.buried}\\x1b[2J\\nsound")
"""


def frames(text):
    return re.findall(r'File ".*?(\w+\.py)", line \d+, in (\S+)', text)


@pytest.fixture
def failing(plugin_folders, tmp_path, monkeypatch):
    """Gems fails at every move, and `log` has three games from before it did. `live` has one that runs."""
    with in_this_process(plugin_folders):
        games = [Signed("gems", 2, seed=seed).play() for seed in range(3)]
        games[0].save(tmp_path / "record")
        save_log(tmp_path / "log", *games)
        save_log(tmp_path / "live", Signed("gems", 2).play(1))
    (tmp_path / "sheet").write_text(SHEET)
    (tmp_path / "edited_gems.py").write_text(EDITED)
    folders = install(tmp_path, {"gems": "edited_gems:Edited"})
    monkeypatch.setenv("PYTHONPATH", python_path(folders))
    monkeypatch.chdir(tmp_path)
    operators_home()  # It makes a folder that outlives the test.
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with in_this_process(folders):
        yield
    assert not list(tmp_path.glob("tablewright-*"))
    assert "TABLEWRIGHT_TRACEBACKS" not in os.environ


@pytest.mark.parametrize(
    "command",
    [
        "match gems quick quick --jobs 2",
        "audit log sheet --jobs 1",
        "audit log --jobs 2",
        "replay record",
        "review sheet",
        "export log --format csv",
        "import record --log archive",
        "standings log",
        "games sheet",
        "play gems --data data",
    ],
)
def test_a_command_shows_the_plug_ins_own_frames_and_its_exception_once(failing, command):
    shown = run(*command.split(), input="auto\n").stderr
    assert frames(shown) == [("edited_gems.py", "apply"), ("edited_gems.py", "spoil")]
    assert re.search(r"\n  LookupError: no [a-z]+\d\\u\{1b\}\[2J\n  sound\n", shown)


def test_the_document_and_the_exit_code_still_give_only_the_type(failing):
    code, report = run_json("audit", "record")
    message = report["games"][0]["cannot_judge"]["message"]
    assert (code, report["errors"]) == (2, [])
    assert message == "The plug-in for Gems failed to take an action: it raised LookupError."


@pytest.mark.parametrize(
    "command", ["audit live --jobs 2", "replay sheet --seat Ann", "review sheet --seat Ann"]
)
def test_a_command_that_hides_cards_leaves_out_the_exceptions_text(failing, command):
    shown = run(*command.split()).stderr
    assert frames(shown)[-1] == ("edited_gems.py", "spoil")
    assert "LookupError (its text is left out" in shown
    assert not re.search(r"(jade|onyx|opal|ruby)\d", shown)


def test_so_does_play_if_its_server_may_have_moved_in_other_peoples_games(failing, tmp_path):
    data = shutil.copytree(
        Path(operators_home()["XDG_DATA_HOME"], "tablewright"), tmp_path / "data"
    )
    (data / "keys.json").chmod(0o600)
    save_log(data / "log.sqlite", Signed("pepper").play(1))
    shown = run("play", "gems", "--data", data, input="auto\n").stderr
    assert "LookupError (its text is left out" in shown


def test_a_command_works_with_nowhere_to_keep_a_traceback(failing, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", os.devnull)
    result = run("audit", "sheet")
    assert (result.exit_code, frames(result.stderr)) == (2, [])
    assert "it raised LookupError" in result.stdout


@pytest.mark.parametrize(
    ("line", "place"), [("size = {}['size']", "Game"), ("def start(self): {}['size']", "start")]
)
def test_a_plug_in_that_cannot_load_shows_its_traceback_to_whoever_asks_for_it(
    plugin_folders, tmp_path, line, place
):
    with in_this_process(plugin_folders):
        record = Signed("gems", 2).play().save(tmp_path / "record")
    module = f"unloadable_{place}"
    source = f"from tests.replay.small_games import Gems\nclass Game(Gems):\n    {line}"
    (tmp_path / f"{module}.py").write_text(source)
    with in_this_process(install(tmp_path, {"gems": f"{module}:Game"})):
        shown = assert_traceback_and_error(run("play", "gems"), "could not be loaded")
        assert frames(shown)[-1] == (f"{module}.py", place)
        assert shown.endswith("KeyError: 'size'")
        assert frames(run("audit", record).stderr) == frames(shown)
        assert frames(run("audit", "-", input=SHEET).stderr) == frames(shown)
        log = save_log(tmp_path / "log", one_hand())
        assert frames(run("audit", log).stderr) == []


def finding(source):
    code, report = run_json("audit", source)
    [found] = report["games"][0]["findings"]
    assert code == 1
    return found["reason"], found["message"]


APPLY = Gems.apply


def without_events(table, action):
    list(APPLY(table, action))


def with_a_bonus(table, action):
    table.scores[0] += 1
    return APPLY(table, action)


@pytest.mark.parametrize(
    ("name", "edit", "reason"),
    [
        ("apply", without_events, "WRONG_EVENTS"),
        ("apply", with_a_bonus, "WRONG_SCORE"),
        ("legal_actions", lambda table: ["show nothing"], "ILLEGAL_ACTION"),
        ("turn", lambda table: 1, "NOT_YOUR_TURN"),
        ("deal_due", lambda table: None if table.hands else Deal(["a", "b"], 2, 0), "WRONG_DEAL"),
    ],
)
def test_a_finding_that_an_edit_can_cause_says_so(
    plugins, tmp_path, monkeypatch, name, edit, reason
):
    record = Signed("gems", 2).play().save(tmp_path / "record")
    monkeypatch.setattr(Gems, name, edit)
    found, message = finding(record)
    assert (found, message.endswith(DOUBT)) == (reason, True)


def test_so_does_that_of_a_sheet(plugins, tmp_path, monkeypatch):
    (sheet := tmp_path / "sheet").write_text(SHEET)
    monkeypatch.setattr(Gems, "apply", with_a_bonus)
    reason, message = finding(sheet)
    assert reason == "WRONG_SCORE"
    assert message.endswith("plug-in may differ from the one that the game was played with.")


def test_so_does_a_snapshot_whose_fields_are_now_kept_in_another_order(tmp_path, monkeypatch):
    discard = CrazyEights.discard

    def under_the_pile(table, card, suit):
        discard(table, card, suit)
        table.discards.insert(0, table.discards.pop())

    with in_this_process(install(tmp_path, {"shedding": "tests.plugins.shedding:CrazyEights"})):
        game = Signed("shedding", 2)
        for _ in range(32):  # Seed 1. Nobody goes out, and the stock lasts.
            moves = game.game.legal_actions(None, 60)
            game.act(moves[0] if game.game.position % 4 == 3 else moves[-1])
        log = save_log(tmp_path / "log", game)
        monkeypatch.setattr(CrazyEights, "discard", under_the_pile)
        reason, message = finding(log)
    assert (reason, "snapshot" in message, message.endswith(DOUBT)) == ("MISFILED", True, True)


@pytest.mark.parametrize(
    ("game", "field", "reason"),
    [("pepper", "events", "WRONG_EVENTS"), ("gems", "seed", "WRONG_SEED")],
)
def test_a_finding_that_no_edit_can_cause_does_not(plugins, tmp_path, game, field, reason):
    signed = Signed(game, 2).play(1).abort()
    signed.links = rewritten(signed.links, 2, lambda entry: entry.ClearField(field))
    found, message = finding(signed.save(tmp_path / "record"))
    assert (found, "plug-in" in message) == (reason, False)
