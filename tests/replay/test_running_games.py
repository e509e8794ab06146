"""A running game in a log keeps its hands, and a command keeps the files that it finds."""

import stat

import pytest

from tests.replay.command_line import assert_one_error, run
from tests.replay.signed_games import Signed, one_hand, rewritten, save_log


@pytest.fixture
def log(tmp_path):
    return save_log(tmp_path / "log.sqlite", Signed().play(2))


@pytest.mark.parametrize("form", [[], ["--move", 1], ["--json"], ["--html", "-"]])
def test_it_is_shown_as_a_spectator_sees_it(log, form):
    shown = run("replay", log, *form)
    assert (shown.exit_code, shown.stdout) == (0, run("replay", log, "--spectator", *form).stdout)
    assert "--include-running" in shown.stderr
    assert shown.stdout != run("replay", log, "--include-running", *form).stdout


@pytest.mark.parametrize(
    "form", [["replay", "--seat", 0], ["replay", "--state", "-"], ["review", "--jobs", 1]]
)
def test_what_needs_a_hand_asks_for_the_flag(log, form):
    assert_one_error(run(*form, log), "still running", "--include-running")
    assert run(*form, log, "--include-running").exit_code == 0


def test_a_finding_names_none_of_its_cards(tmp_path):
    game = Signed().play(2)
    game.links = rewritten(
        game.links, 2, lambda entry: setattr(entry.action.pepper, "play", "CARD_JH")
    )
    log = save_log(tmp_path / "log.sqlite", game)
    for command in (["audit"], ["audit", "--json"], ["replay"]):
        result = run(*command, log)
        assert (result.exit_code, "JH" in result.output) == (1, False)
    assert "play JH" in run("replay", log, "--include-running").stdout


WRITERS = [["replay", "--html"], ["replay", "--state"], ["review", "--jobs", 1, "--html"]]


@pytest.mark.parametrize("writer", [*WRITERS, ["export", "--output"]])
def test_its_files_are_for_their_owner_alone(log, tmp_path, writer):
    file = tmp_path / "out"
    for _ in range(2):  # The second time, the file is there already.
        assert run(*writer, file, log, "--include-running").exit_code == 0
        assert stat.S_IMODE(file.stat().st_mode) == 0o600
        file.chmod(0o644)


@pytest.mark.parametrize("writer", WRITERS)
def test_another_file_is_replaced_only_by_force(tmp_path, writer):
    record, file = Signed().play(2).abort().save(tmp_path / "record"), tmp_path / "thesis"
    file.write_text("Chapter 1")
    refused = run(*writer, file, record)
    assert (refused.exit_code, file.read_text()) == (2, "Chapter 1")
    assert "--force" in refused.stderr
    assert run(*writer, file, record, "--force").exit_code == 0
    assert file.read_text() != "Chapter 1"
    assert run(*writer, file, record).exit_code == 0


@pytest.mark.parametrize("command", [["replay"], ["review", "--jobs", 1]])
def test_a_command_that_picks_one_of_several_games_says_so(tmp_path, command):
    log = save_log(tmp_path / "log.sqlite", one_hand(), one_hand(2), Signed(seed=3).abort())
    assert "the last of 3 games" in run(*command, log).stderr
    assert run(*command, log, "--game", 3).stderr == ""
    assert run(*command, Signed().abort().save(tmp_path / "record")).stderr == ""
