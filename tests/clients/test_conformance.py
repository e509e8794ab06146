"""Every scenario of clients/conformance, through every client."""

from contextlib import closing

import pytest

from tablewright.v1.errors_pb2 import Reason
from tests.clients.drivers import DRIVERS, Driver, driver_command
from tests.clients.harness import run_scenario
from tests.clients.scenarios import CLASSES, SCENARIOS, STATUSES
from tests.clients.typescript.toolchain import chromium_driver_command
from tests.clients.venues import Venues


@pytest.fixture(scope="module")
def venues(tmp_path_factory, plugin_folders):
    with closing(Venues(tmp_path_factory.mktemp("venues"), plugin_folders)) as started:
        yield started


class SharedDriver:
    """One process serves all of a client's scenarios, unless one leaves it stuck."""

    def __init__(self, command):
        self._command = command
        self._driver = Driver(command)

    def ready(self):
        if self._driver.owes_answer:
            self._driver.close()
            self._driver = Driver(self._command)
        return self._driver

    def close(self):
        self._driver.close()


@pytest.fixture(scope="module", params=DRIVERS)
def language(request):
    with closing(SharedDriver(driver_command(request.param))) as shared:
        yield shared


@pytest.fixture(scope="module")
def page():
    with closing(SharedDriver(chromium_driver_command())) as shared:
        yield shared


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario.name)
def test_scenario(language, scenario, venues, tmp_path):
    run_scenario(scenario, language.ready(), venues, tmp_path)


@pytest.mark.parametrize(
    "scenario", [each for each in SCENARIOS if not each.not_in_browser], ids=lambda each: each.name
)
def test_scenario_in_chromium(page, scenario, venues, tmp_path):
    run_scenario(scenario, page.ready(), venues, tmp_path, in_browser=True)


def test_every_reason_and_status_reaches_the_caller_in_some_scenario():
    reasons = {name.removeprefix("REASON_") for name in Reason.keys()} - {"UNSPECIFIED"}  # noqa: SIM118
    refused = {step["refused"] for each in SCENARIOS for step in each.steps if "refused" in step}
    assert refused == reasons
    assert {STATUSES[reason] for reason in refused} == set(CLASSES)
