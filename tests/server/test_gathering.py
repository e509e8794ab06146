"""Open moves wait for each other only while that keeps the process busy. The clocks are the test's."""

import asyncio

from tablewright.server.calls.gathering import GROUP, SPELL, SPELLS_OF_REST, Gathering


class Load:
    def __init__(self):
        self.wall = self.busy = 0.0
        self.gathering = Gathering(lambda: self.wall, lambda: self.busy)

    async def spell(self, busy, seconds=0.02):
        """Whether the first of its moves had to wait."""
        self.wall += seconds
        self.busy += busy * seconds
        turns = [self.gathering.turn() for _ in range(SPELL)]
        await asyncio.gather(*filter(None, turns))
        return turns[0] is not None


def waits(*spells):
    async def run():
        load = Load()
        return [await load.spell(*spell) for spell in spells]

    return asyncio.run(run())


def test_a_server_with_time_to_spare_delays_nothing():
    assert waits(*[[0.8]] * 4) == [False] * 4


def test_a_saturated_server_gathers_until_that_leaves_it_idle_and_then_rests():
    assert waits([1], [0.75], [0.4], *[[1]] * (SPELLS_OF_REST + 1)) == [
        *[False, True, True],
        *[False] * SPELLS_OF_REST,
        True,
    ]


def test_a_lull_in_the_calls_earns_no_rest():
    assert waits([1], [0.01, 5], [1], [1]) == [False, True, False, True]


def test_a_full_group_goes_at_once_and_in_order_though_one_has_given_up():
    async def run():
        load, gone = Load(), []
        await load.spell(1)
        turns = [load.gathering.turn() for _ in range(GROUP)]
        for number, turn in enumerate(turns):
            turn.add_done_callback(lambda _, number=number: gone.append(number))
        turns[0].cancel()
        await asyncio.sleep(0)
        assert all(turn.done() for turn in turns)
        await asyncio.sleep(0)
        return gone

    assert asyncio.run(run()) == list(range(GROUP))
