"""Every scenario of clients/conformance, through every client."""

from contextlib import closing
from types import SimpleNamespace

import pytest

from tablewright.v1.errors_pb2 import Reason
from tests.clients.drivers import DRIVERS, Driver, driver_command
from tests.clients.harness import run_scenario
from tests.clients.scenarios import CLASSES, SCENARIOS, STATUSES
from tests.clients.venues import Venues


@pytest.fixture(scope="module")
def venues(tmp_path_factory, plugin_folders):
    with closing(Venues(tmp_path_factory.mktemp("venues"), plugin_folders)) as started:
        yield started


@pytest.fixture(scope="module", params=DRIVERS)
def language(request):
    command = driver_command(request.param)
    shared = SimpleNamespace(command=command, driver=Driver(command))
    yield shared
    shared.driver.close()


@pytest.fixture
def driver(language):
    """One process serves all of a language's scenarios, unless one leaves it stuck."""
    if language.driver.owes_answer:
        language.driver.close()
        language.driver = Driver(language.command)
    return language.driver


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario.name)
def test_scenario(driver, scenario, venues, tmp_path):
    run_scenario(scenario, driver, venues, tmp_path)


def test_every_reason_and_status_reaches_the_caller_in_some_scenario():
    reasons = {name.removeprefix("REASON_") for name in Reason.keys()} - {"UNSPECIFIED"}  # noqa: SIM118
    refused = {step["refused"] for each in SCENARIOS for step in each.steps if "refused" in step}
    assert refused == reasons
    assert {STATUSES[reason] for reason in refused} == set(CLASSES)
