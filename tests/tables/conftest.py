import sys
from contextlib import ExitStack

import pytest

from tests.postgres import log_in_each_store, new_log  # noqa: F401
from tests.servers import Server, run_command

A_MINUTE_FAST = """
import runpy, time
real = time.time_ns
time.time_ns = lambda: real() + 60 * 10**9
time.time = lambda: time.time_ns() / 1e9
runpy.run_module("tablewright", run_name="__main__")
"""


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def replicas(request, tmp_path_factory):
    """The second one's own clock is a minute fast. All that they have done must audit as sound."""
    folder = tmp_path_factory.mktemp("replicas")
    log, keys = new_log(request.param, folder), folder / "keys.json"
    run_command("keys", "init", "--keys-file", keys, check=True)
    settings = ["--log", log, "--keys-file", keys, "--timeout-grace", 0]
    with ExitStack() as stack:
        one = stack.enter_context(Server(folder, *settings))
        fast = [sys.executable, "-c", A_MINUTE_FAST]
        yield one, stack.enter_context(Server(folder, *settings, command=fast))
    audit = run_command("audit", "--log", log, "--data", folder)
    assert audit.returncode == 0, audit.stdout + audit.stderr
