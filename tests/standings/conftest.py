from tests.replay.conftest import plugin_folders, plugins  # noqa: F401
