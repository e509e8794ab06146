"""`~` is the home folder wherever a path is taken, even if no shell has expanded it."""

from pathlib import Path

import click
import pytest

from tablewright.cli import main
from tablewright.command_line import path_types
from tests.replay.command_line import run
from tests.replay.signed_games import SERVER, one_hand, save_keys, save_log, save_receipt
from tests.servers import Server

TYPES = [path_types.FILE, path_types.FILE_TO_BE, path_types.FOLDER, path_types.LOCATION]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ["home", "here"]:
        (tmp_path / name).mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path / "here")
    return tmp_path / "home"


def commands(group=main):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield from commands(command) if isinstance(command, click.Group) else [command]


def takes_a_path(parameter):
    words = f"{parameter.metavar} {parameter.name}".upper()
    return isinstance(parameter.type, click.Path) or any(
        word in words for word in ["FILE", "DIR", "PATH", "SOURCE", "BACKUP"]
    )


@pytest.mark.parametrize("command", list(commands()), ids=lambda command: command.name)
def test_every_path_has_a_type_that_expands_it(command):
    paths = filter(takes_a_path, command.params)
    assert [each.name for each in paths if each.type not in TYPES] == []


def test_a_server_keeps_its_data_under_the_home_folder(home):
    with Server("~/club", env={"TABLEWRIGHT_LOG": "~/logs/log.sqlite"}):
        assert (home / "club/keys.json").exists()
        assert (home / "logs/log.sqlite").exists()
    assert not list(Path().iterdir())


def test_sources_evidence_and_outputs_are_found_there(home):
    save_log(home / "log", one_hand())
    save_keys(home / "public", SERVER)
    save_receipt(home / "receipt", one_hand().links[3])
    (home / "url").write_text("~/log")
    assert run("audit", "~/log", "--public-key=~/public", "--receipt=~/receipt").exit_code == 0
    assert (
        run("export", "--output=~/out/", env={"TABLEWRIGHT_LOG_URL_FILE": "~/url"}).exit_code == 0
    )
    assert (home / f"out/{one_hand().id}.record.jsonl").exists()
    assert not list(Path().iterdir())


def test_data_that_is_already_under_a_folder_named_tilde_is_not_abandoned():
    key_id = run("keys", "init", "--data=./~/club").stdout.split("key ")[1][:16]
    listed = run("keys", "list", "--data=~/club")
    assert key_id in listed.stdout
    assert "using ./~/club, which exists" in listed.stderr
    assert not run("keys", "list", "--data=./~/club").stderr
