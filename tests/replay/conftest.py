import pytest

from tests.plugins.installing import in_this_process, python_path
from tests.replay import small_games
from tests.servers import Server


@pytest.fixture(scope="session")
def plugin_folders(tmp_path_factory):
    return small_games.install(tmp_path_factory.mktemp("plugins"))


@pytest.fixture
def plugins(plugin_folders):
    """Hearts and the small games, installed for one test."""
    with in_this_process(plugin_folders):
        yield


@pytest.fixture(scope="module")
def plugin_server(plugin_folders, tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin-server")
    with Server(folder, env={"PYTHONPATH": python_path(plugin_folders)}) as running:
        yield running
