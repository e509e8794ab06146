import pytest

from tests.clients.plugins import install_both
from tests.plugins.installing import in_this_process, python_path
from tests.servers import Server


@pytest.fixture(scope="session")
def plugin_folders(tmp_path_factory):
    return install_both(tmp_path_factory.mktemp("plugins"))


@pytest.fixture
def installed(plugin_folders):
    with in_this_process(plugin_folders):
        yield


@pytest.fixture(scope="session")
def plugin_server(tmp_path_factory, plugin_folders):
    """The default settings, with Hearts and Brittle installed."""
    env = {"PYTHONPATH": python_path(plugin_folders)}
    with Server(tmp_path_factory.mktemp("server"), env=env) as running:
        yield running
