import pytest

from tablewright.log.location import open_log
from tests.postgres import log_in_each_store  # noqa: F401


@pytest.fixture
def store(log):
    with open_log(log, writable=True) as opened:
        yield opened
