"""No secret that a step of the manual makes in a checkout can reach a commit or an image."""

import re
import shutil
import subprocess

import pytest

from tests.programs import ROOT, require

_NAMES_A_SECRET = re.compile(
    r"(?:--(?:(?:keys|api-key|log-url|to-url|token)-file|tls-key) |tablewright backup )([\w./-]+)"
)
MADE_UNASKED = [
    "club/api-key",
    "club/log.sqlite",
    "club/log.sqlite-wal",
    "club/.keys.json.draft",
    "service/deploy/compose/secrets/postgres-password",
]


@pytest.fixture
def ignored(tmp_path):
    """Asks a new repository, so that neither the index nor a developer's own rules answer."""
    git = [require("git"), "-C", tmp_path, "-c", "core.excludesFile="]
    subprocess.run([*git, "init", "--quiet"], check=True)
    shutil.copy(ROOT / ".gitignore", tmp_path)

    def among(paths):
        asked = subprocess.run([*git, "check-ignore", *paths], capture_output=True, text=True)
        assert asked.stderr == ""
        return set(asked.stdout.splitlines())

    return among


def test_git_ignores_every_secret_of_the_manual_in_any_folder(ignored):
    pages = "".join(page.read_text() for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    steps = "".join(re.findall(r"```sh\n(.*?)```", pages, re.DOTALL))
    names = {name.lstrip("./") for name in _NAMES_A_SECRET.findall(steps)}
    assert names >= {"keys.json", "api-keys", "log-url", "monday.sqlite"}
    paths = {folder + name for name in [*names, *MADE_UNASKED] for folder in ("", "tests/")}
    assert ignored(paths) == paths


def test_git_ignores_no_tracked_file(ignored):
    tracked = subprocess.run([require("git"), "ls-files"], cwd=ROOT, capture_output=True, text=True)
    if tracked.returncode:
        pytest.skip("this is no git checkout")
    assert ignored(tracked.stdout.splitlines()) == set()


def test_dockers_build_leaves_out_the_same_secrets_after_all_that_it_lets_in():
    section = (ROOT / ".gitignore").read_text().partition("# Secrets")[2].partition("\n\n")[0]
    secrets = {f"**/{name.rstrip('/')}" for name in section.splitlines()[1:]}
    last_word = (ROOT / ".dockerignore").read_text().rpartition("\n!")[2].splitlines()
    assert secrets
    assert secrets <= set(last_word)
