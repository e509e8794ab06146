"""The Go client's own checks and tests, and its use from a fresh project."""

import os
import re

import pytest

from tests.clients.building import run
from tests.clients.go.saved_games import assert_both_games_audit, assert_the_signed_game_audits
from tests.clients.go.toolchain import MODULE
from tests.programs import require

IMPORT_PATH = "github.com/tablewright/tablewright/clients/go"


def go(*arguments, cwd=MODULE, **variables):
    return run(require("go"), *arguments, cwd=cwd, env=os.environ | variables)


@pytest.fixture
def project(tmp_path):
    """Sets up a module around one program, as the README says to."""

    def set_up(program):
        (tmp_path / "main.go").write_text(program)
        go("mod", "init", "example.com/site", cwd=tmp_path)
        go("mod", "edit", "-replace", f"{IMPORT_PATH}={MODULE}", cwd=tmp_path)
        go("mod", "tidy", cwd=tmp_path)
        return tmp_path

    return set_up


def test_the_source_is_formatted():
    assert run(require("gofmt"), "-d", MODULE) == ""


def test_go_mod_is_tidy():
    assert go("mod", "tidy", "-diff") == ""


def test_go_vet_finds_nothing():
    assert go("vet", "./...") == ""


def test_staticcheck_finds_nothing():
    assert go("tool", "-modfile=tools/go.mod", "staticcheck", "./...") == ""


def test_the_go_tests_pass_against_a_real_server(plugin_server):
    address = plugin_server.address
    report = go("test", "-count=1", "-vet=off", "-v", "./...", TABLEWRIGHT_TEST_ADDRESS=address)
    assert "--- PASS: TestRealRecordsAreSoundAtEveryPlayerCount" in report
    assert "--- SKIP" not in report


def test_the_readme_program_plays_its_games_in_a_fresh_project(server, project):
    first, table, signing, *_ = re.findall(
        r"```go\n(.*?)```", (MODULE / "README.md").read_text(), re.DOTALL
    )
    program = first.replace("defer client.Close()\n", f"defer client.Close()\n{table}{signing}")
    folder = project(program.replace("localhost:50051", server.address))
    assert re.match(r"Ann's score -?\d+\nscores \[", go("run", ".", cwd=folder))
    assert len(list(folder.glob("*.record.jsonl"))) == 2
    assert_the_signed_game_audits(folder)


def test_the_example_plays_both_games_in_a_fresh_project_and_they_audit(server, project):
    folder = project((MODULE / "example/main.go").read_text())
    go("run", ".", server.address, cwd=folder)
    assert_both_games_audit(folder)
