from tests.tables.conftest import replicas  # noqa: F401
