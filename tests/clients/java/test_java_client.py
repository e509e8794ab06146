"""The Java client's own checks and tests, and its use from a fresh project."""

import re
from pathlib import Path

from tests.clients.building import ROOT, run
from tests.clients.go.saved_games import assert_both_games_audit
from tests.clients.java.toolchain import built_project, copy_project, java_command, maven

PROJECT = ROOT / "clients/java"


def test_the_source_is_formatted_and_its_tests_pass_against_a_real_server(server):
    goals = ["spotless:check", "surefire:test", "-DargLine=-XX:TieredStopAtLevel=1"]
    report = maven(*goals, cwd=built_project(), TABLEWRIGHT_TEST_ADDRESS=server.address)
    assert re.search(
        r"Tests run: [1-9]\d*, Failures: 0, Errors: 0, Skipped: 0$", report, re.MULTILINE
    )


def test_the_readme_program_plays_a_game(server, tmp_path):
    program = re.search(r"```java\n(.*?)```", (PROJECT / "README.md").read_text(), re.DOTALL)[1]
    (tmp_path / "FirstGame.java").write_text(program.replace("localhost:50051", server.address))
    assert run(*java_command("FirstGame.java"), cwd=tmp_path).startswith("scores [")
    assert len(list(tmp_path.glob("*.record.jsonl"))) == 1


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
