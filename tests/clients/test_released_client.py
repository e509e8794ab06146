"""The client of the first release, which knows no clock, bot or table action, at a table with all three."""

import sys
from itertools import count

import pytest

from tablewright_client import Client, Clock
from tests.clients.building import run
from tests.clients.drivers import Driver
from tests.clients.release import unpack_release
from tests.servers import clean_environment, run_command

DRIVER = "tests/clients/python/driver.py"


@pytest.fixture
def released_driver(tmp_path):
    unpack_release(tmp_path, "service", "clients/python", DRIVER)
    path = f"{tmp_path / 'service'}:{tmp_path / 'clients/python'}"
    where = "import tablewright as a, tablewright_client as b; print(a.__file__, b.__file__)"
    loaded = run(sys.executable, "-P", "-c", where, env=clean_environment(PYTHONPATH=path))
    assert loaded.count(str(tmp_path)) == 2
    with Driver([sys.executable, "-P", tmp_path / DRIVER, "blocking"], PYTHONPATH=path) as driver:
        yield driver


def test_it_finishes_a_game_with_a_clock_bots_a_pause_and_a_leaver(
    released_driver, server, tmp_path
):
    finish_a_game(released_driver, server, tmp_path)


def finish_a_game(driver, server, folder):
    """The driver plays North and, until it leaves, West. The host interrupts North's first turn."""
    with Client(server.address) as client:
        clock = Clock(move_ms=600_000)
        host = client.create_game("pepper", table_rules={"hand_limit": 2}, clock=clock, bots=[1, 2])
        driver.ask("connect", address=server.address)
        driver.ask("join", game="north", gameId=host.id, token=host.tokens.seats[0])
        driver.ask("join", game="west", gameId=host.id, token=host.tokens.seats[3])
        driver.ask("apply", game="west", action={"text": "leave"})
        driver.ask("watch", game="north")
        turns = count()
        while "update" in driver.ask("next", game="north"):
            if driver.ask("look", game="north")["update"].get("turn") != 0:
                continue
            action = driver.ask("suggest", game="north")["action"]
            if next(turns) == 0:
                host.pause()
                driver.send({"do": "apply", "game": "north", "action": action})
                refusal = driver.answer()["error"]
                assert (refusal["class"], refusal["status"]) == (
                    "illegal_action",
                    "FAILED_PRECONDITION",
                )
                assert "paused" in refusal["message"]
                host.give_time(0, 1000)
                host.resume()
            driver.ask("apply", game="north", action=action)
        last = host.catch_up()

    assert next(turns) > 0
    assert last.HasField("outcome")
    assert last.bot_seats == [1, 2, 3]
    assert driver.ask("look", game="north")["update"]["scores"] == last.scores
    driver.ask("save", game="north", kind="record", path=f"{folder}/game.record.jsonl")
    driver.ask("save", game="north", kind="receipt", path=f"{folder}/receipt.json")
    audit = run_command(
        "audit", "--data", server.data, "--receipt=receipt.json", "game.record.jsonl", cwd=folder
    )
    assert audit.returncode == 0, audit.stdout + audit.stderr
