"""The sources of the first release, from this copy's history."""

import subprocess

import pytest

from tests.clients.building import run
from tests.programs import ROOT, require

RELEASE = "5406a6033e39bee7af7f6a0a90858c3bcab4877b"


def unpack_release(folder, *paths):
    git = [require("git"), "-C", ROOT]
    if subprocess.run([*git, "cat-file", "-e", RELEASE], capture_output=True).returncode:
        pytest.skip(f"This copy's history lacks the first release, {RELEASE[:7]}")
    archive = folder / "release.tar"
    run(*git, "archive", "-o", archive, RELEASE, *paths)
    run("tar", "-xf", archive, "-C", folder)
