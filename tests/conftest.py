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


def pytest_configure(config):
    config.pluginmanager.import_plugin("tests.name_file")


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """A server with the default settings, which many tests share."""
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running
