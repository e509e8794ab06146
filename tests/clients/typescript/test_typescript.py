import json
import re

import pytest

from tablewright import __version__
from tests.clients.building import ROOT, run
from tests.clients.typescript.toolchain import (
    SOURCE,
    built,
    new_project,
    readme_programs,
)
from tests.programs import require
from tests.servers import clean_environment, run_command


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A user's project outside the checkout, with the example and the README's programs."""
    build, folder = built(), tmp_path_factory.mktemp("typescript")
    scripts = [folder / "readme.ts", folder / "signed.ts"]
    for script, program in zip(scripts, readme_programs()[:2], strict=True):
        script.write_text(program.replace('"localhost:50051"', "process.argv[2]"))
    new_project(folder / "project", build, [*scripts, SOURCE / "examples/play.ts"])
    return folder / "project"


def test_it_passes_tsc_eslint_and_prettier():
    run(require("npm"), "run", "lint", cwd=built() / "package")


@pytest.mark.parametrize("tests", ["client", "interface", "keys", "signing"])
def test_its_own_tests_pass(plugin_server, tests):
    env = clean_environment(
        TABLEWRIGHT_SERVER=plugin_server.address, RECORDS_PAGE=str(ROOT / "docs/records.md")
    )
    command = [require("node"), "--test-reporter=tap", f"{tests}.test.js"]
    assert re.search(
        r"^# pass [1-9]", run(*command, cwd=built() / "project", env=env), re.MULTILINE
    )


def test_the_readme_prints_what_it_says(project, server):
    said = re.findall(r"console\.log\(.*// (.*)", (project / "readme.ts").read_text())
    assert said
    assert run(require("node"), "readme.js", server.address, cwd=project).splitlines() == said


def test_the_readmes_signed_game_audits_with_every_receipt(project, server):
    run(require("node"), "signed.js", server.address, cwd=project)
    assert (project / "ann.receipt.json").read_text().count("tablewright-receipt") > 2
    proofs = ["--receipt=ann.receipt.json", "--public-key=public-keys.json"]
    audit = run_command("audit", *proofs, "game.record.jsonl", cwd=project)
    assert audit.returncode == 0, audit.stdout + audit.stderr


def test_the_example_plays_both_games_in_a_new_project_and_they_audit(project, server):
    output = run(require("node"), "play.js", server.address, cwd=project)
    for ruleset in ("pepper", "ginny-o"):
        proofs = [f"--receipt={ruleset}.receipt.json", "--public-key=public-keys.json"]
        audit = run_command("audit", "--json", *proofs, f"{ruleset}.record.jsonl", cwd=project)
        assert audit.returncode == 0, audit.stdout + audit.stderr
        [game] = json.loads(audit.stdout)["games"]
        assert game["finished"]
        assert f"{ruleset} ended {' to '.join(map(str, game['scores']))} after" in output


def test_its_version_is_the_servers():
    assert json.loads((SOURCE / "package.json").read_text())["version"] == __version__


def test_the_lock_file_names_no_registry():
    packages = json.loads((SOURCE / "package-lock.json").read_text())["packages"]
    assert [name for name, package in packages.items() if "resolved" in package] == []
