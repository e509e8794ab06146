from tests.postgres import log_in_each_store  # noqa: F401
