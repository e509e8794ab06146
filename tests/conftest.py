from pathlib import Path
from tempfile import NamedTemporaryFile

import pytest
from hypothesis import HealthCheck, settings

from tests.servers import Server

pytest.register_assert_rewrite("tests.http_port.connect", "tests.packaging.plugin_package")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

_TEST_NAME = NamedTemporaryFile()  # noqa: SIM115  # seeds.py says what it is for.


def pytest_runtest_logstart(nodeid):
    Path(_TEST_NAME.name).write_text(nodeid)


@pytest.hookimpl(wrapper=True)
def pytest_fixture_setup(fixturedef):
    with pytest.MonkeyPatch.context() as patch:
        if fixturedef.scope == "session":
            patch.setenv("TEST_NAME_FILE", _TEST_NAME.name)
        return (yield)


def pytest_unconfigure():
    _TEST_NAME.close()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A server with the default settings, which many tests share."""
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running
