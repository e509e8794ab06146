"""The Java client's own checks and tests, and its use from a fresh project."""

import re
from pathlib import Path

from tests.clients.building import ROOT, run
from tests.clients.go.saved_games import assert_both_games_audit, assert_the_signed_game_audits
from tests.clients.java.toolchain import built_project, copy_project, java_command, maven

PROJECT = ROOT / "clients/java"


def test_the_source_is_formatted_and_its_tests_pass_against_a_real_server(server):
    goals = ["spotless:check", "surefire:test", "-DargLine=-XX:TieredStopAtLevel=1"]
    report = maven(*goals, cwd=built_project(), TABLEWRIGHT_TEST_ADDRESS=server.address)
    assert re.search(
        r"Tests run: [1-9]\d*, Failures: 0, Errors: 0, Skipped: 0$", report, re.MULTILINE
    )


def run_readme_program(name, server, folder):
    programs = re.findall(r"```java\n(.*?)```", (PROJECT / "README.md").read_text(), re.DOTALL)
    [program] = [each for each in programs if f"class {name} " in each]
    (folder / f"{name}.java").write_text(program.replace("localhost:50051", server.address))
    return run(*java_command(f"{name}.java"), cwd=folder)


def test_the_readme_program_plays_a_game(server, tmp_path):
    assert run_readme_program("FirstGame", server, tmp_path).startswith("scores [")
    assert len(list(tmp_path.glob("*.record.jsonl"))) == 1


def test_the_readme_table_plays_to_its_end(server, tmp_path):
    assert re.fullmatch(r"Ann's score -?\d+\n", run_readme_program("FirstTable", server, tmp_path))


def test_the_readme_player_signs_a_game_that_audits(server, tmp_path):
    run_readme_program("SignedGame", server, tmp_path)
    assert_the_signed_game_audits(tmp_path)


def repository_without_the_client(folder):
    """Maven's option for a new local repository. It shares all other downloads with the usual one."""
    folder.mkdir()
    for group in Path.home().glob(".m2/repository/*"):
        if group.name != "dev":
            (folder / group.name).symlink_to(group)
    return f"-Dmaven.repo.local={folder}"


def test_it_installs_in_a_users_ci_and_then_the_example_plays_games_that_audit(server, tmp_path):
    repository = repository_without_the_client(tmp_path / "repository")
    project = copy_project(tmp_path / "clone")
    maven(repository, "install", cwd=project, CI="true")

    folder = (project / "example").rename(tmp_path / "site")
    maven(repository, "compile", "exec:java", f"-Dexec.args={server.address}", cwd=folder)
    assert_both_games_audit(folder)
