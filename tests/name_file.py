"""Tells the servers that last for the whole run which test is running. seeds.py says why.

It is a plug-in, since pytest calls no hook of a conftest.py in this folder for such a fixture.
"""

from pathlib import Path
from tempfile import NamedTemporaryFile

import pytest

_FILE = NamedTemporaryFile()  # noqa: SIM115


def pytest_runtest_logstart(nodeid):
    Path(_FILE.name).write_text(nodeid)


@pytest.hookimpl(wrapper=True)
def pytest_fixture_setup(fixturedef):
    with pytest.MonkeyPatch.context() as patch:
        if fixturedef.scope == "session":
            patch.setenv("TEST_NAME_FILE", _FILE.name)
        return (yield)


def pytest_unconfigure():
    _FILE.close()
