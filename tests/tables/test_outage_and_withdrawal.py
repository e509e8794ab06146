"""A resignation that the game goes on from must not swallow an outage."""

import asyncio

import pytest

from tablewright.engine.game import RESIGN, new_game
from tablewright.engine.rulesets import find_ruleset
from tablewright.match.deeds import BY_SEAT, Deed
from tablewright.referee.keys.roles import seat_role
from tests.plugins.installing import in_this_process
from tests.plugins.quitters import install_quitters
from tests.tables.replicas import START_MS, world_on


def test_a_withdrawal_that_is_the_first_call_after_an_outage_charges_the_mover_nothing(tmp_path):
    async def deadline_ms():
        async with world_on(str(tmp_path / "log.sqlite")) as world:
            replica = world.replica()
            replica.referee.timekeeper.on_outage = lambda: None
            dice = new_game(find_ruleset("quitters"), 4, [], {})
            signed = await replica.create(game=dice, bank_ms=5000)
            await world.wait(1000)
            world.now_ms += 600_000
            gone = await replica.referee.apply(signed, Deed(BY_SEAT, 3, RESIGN, ""), seat_role(3))
            return gone.match.deadline_ms()

    with in_this_process(install_quitters(tmp_path / "games")):
        assert asyncio.run(deadline_ms()) == pytest.approx(START_MS + 605_000, abs=2)
