"""Clocks and bots on replicas that share a log, on both stores. Time is passed in."""

import asyncio

import pytest

from tablewright.engine.advice import suggest
from tablewright.games.refusal import Refusal
from tablewright.log.errors import LogUnavailable
from tablewright.match.deeds import BY_BOT, BY_CLOCK, BY_HOST, BY_SEAT, Deed
from tablewright.match.duties import Duty
from tablewright.match.table_actions import PAUSE, RESUME
from tablewright.referee.keys.roles import HOST
from tablewright.referee.running.timekeeper import BEAT_MS
from tests.tables.replicas import START_MS, world_on

FORFEIT = "ON_TIMEOUT_FORFEIT"
ALL_SEATS = range(4)


def in_a_world(test):
    def run(log):
        async def main():
            async with world_on(log) as world:
                await asyncio.wait_for(test(world), 120)

        asyncio.run(main())

    return run


@in_a_world
async def test_a_time_out_comes_once_and_on_time_whatever_the_replicas_clocks_say(world):
    slow, fast = world.replica(skew_ms=-60_000), world.replica(skew_ms=60_000)
    game = await fast.move(await slow.create(move_ms=3000))
    await world.wait(2000)
    game = await slow.move(game)
    await world.wait(2990)
    assert world.senders(game) == [BY_SEAT, BY_SEAT]
    await world.wait(20)
    assert world.senders(game) == [BY_SEAT, BY_SEAT, BY_CLOCK]
    times = [entry.time_ms - START_MS for entry in world.entries(game)]
    assert times == pytest.approx([0, 0, 2000, 5010], abs=2)


@in_a_world
async def test_no_clock_runs_and_no_bot_moves_until_a_paused_start_is_resumed(world):
    one, other = world.replica(), world.replica()
    timed = await one.create(start_paused=True, move_ms=3000)
    of_bots = await one.create(ALL_SEATS, start_paused=True)
    await world.wait(10_000)
    assert not one.store.schedule.soonest()
    for game in (timed, of_bots):
        assert world.senders(game) == []
        await other.referee.apply(game, Deed(BY_HOST, None, RESUME, ""), HOST)
    await world.wait(2990)
    assert (world.senders(timed), world.senders(of_bots)[:2]) == ([BY_HOST], [BY_HOST, BY_BOT])
    await world.wait(20)
    assert world.senders(timed) == [BY_HOST, BY_CLOCK]


@in_a_world
async def test_of_a_move_and_its_time_out_exactly_one_stands(world):
    one, other = world.replica(), world.replica()

    async def outcome_of(move):
        try:
            await move
        except Refusal as refusal:
            return refusal.code
        return "OK"

    async def late_move(game, rounds):
        for _ in range(rounds):
            await asyncio.to_thread(one.store.last, game.game_id)
        return await outcome_of(one.move(game))

    seen = set()
    for delay in [*range(12), None]:
        game = await one.create(move_ms=500)
        await world.wait(510, working=False)
        if delay is None:
            await other.work()
            told = await late_move(game, 0)
        elif not delay:
            told = await late_move(game, 0)
            await other.work()
        else:
            told, _ = await asyncio.gather(late_move(game, delay - 1), other.work())
        assert (told, world.senders(game)) in [("OK", [BY_SEAT]), ("STALE_STATE", [BY_CLOCK])]
        seen.add(told)
    assert seen == {"OK", "STALE_STATE"}
    assert one.stuck == other.stuck == []


@in_a_world
async def test_an_outage_is_given_back_to_every_clock_and_the_grace_holds_off_time_outs(world):
    first = world.replica()
    short = await first.create(move_ms=5000, on_timeout=FORFEIT)
    long = await first.create(bank_ms=10**6)
    await world.wait(2000)
    await world.stop(first)
    world.now_ms += 600_000

    second = world.replica(grace_ms=8000)
    await second.runner.look()
    await world.wait(0)
    deadlines = [(await second.latest(game)).match.deadline_ms() for game in (short, long)]
    assert deadlines == pytest.approx([START_MS + 605_000, START_MS + 1_600_000], abs=2)
    await world.wait(7990)
    assert len(world.entries(short)) == 2
    await world.wait(20)
    assert (await second.latest(short)).match.game.outcome.ending.name == "TIMED_OUT"


@in_a_world
async def test_a_move_or_a_time_out_that_is_the_first_call_after_an_outage_is_not_charged(world):
    replica = world.replica()
    replica.referee.timekeeper.on_outage = lambda: None
    moving = await replica.create(bank_ms=5000)
    waiting = await replica.create(bank_ms=5000, on_timeout=FORFEIT)
    await world.wait(1000)
    world.now_ms += 600_000
    moved = await replica.move(moving)
    assert moved.match.clock.banks[moving.match.game.turn()] == pytest.approx(4000, abs=2)
    assert (await replica.move(moving)).link_hash == moved.link_hash
    await replica.work()
    assert (await replica.latest(waiting)).match.deadline_ms() == pytest.approx(
        START_MS + 605_000, abs=2
    )
    assert replica.stuck == []


@in_a_world
async def test_a_rest_of_the_heartbeat_just_before_a_game_is_no_outage(world):
    replica = world.replica()
    await replica.referee.timekeeper.beat()
    await world.wait(1900)
    game = await replica.create(move_ms=5000)
    world.now_ms += BEAT_MS
    await world.wait(0)
    await replica.move(game)
    assert [entry.action.HasField("pepper") for entry in world.entries(game)] == [False, True]


@in_a_world
async def test_no_time_is_given_back_while_any_replica_is_up(world):
    first, second = world.replica(), world.replica()
    game = await first.create(move_ms=5000)
    await world.wait(1000)
    await world.stop(first)
    await world.wait(4010)
    assert [entry.action.HasField("pepper") for entry in world.entries(game)] == [False, True]
    assert second.stuck == []


@in_a_world
async def test_a_replica_that_has_just_got_its_log_back_times_nobody_out(world):
    replica = world.replica(grace_ms=3000)
    await world.wait(4000)
    game, beat = await replica.create(move_ms=1000), replica.store.heartbeat.beat

    def down(*_):
        raise LogUnavailable("It is down.")

    replica.store.heartbeat.beat = down
    await world.wait(500)
    replica.store.heartbeat.beat = beat
    await world.wait(2990)
    assert world.senders(game) == []
    await world.wait(20)
    assert world.senders(game) == [BY_CLOCK]


@in_a_world
async def test_bots_move_at_once_and_another_replica_takes_over_from_one_that_died(world):
    first, second = world.replica(), world.replica()
    whole = await first.create(bots=ALL_SEATS)
    await first.finish_work()
    assert (await second.latest(whole)).match.game.outcome is not None

    first.choose = lambda game, level, duty: asyncio.Event().wait()
    games = [await first.create(bots=ALL_SEATS) for _ in range(3)]
    await world.stop(first)
    await world.wait(3000)
    for game in games:
        assert (await second.latest(game)).match.game.outcome is not None
        assert set(world.senders(game)) == {BY_BOT}


@in_a_world
async def test_no_other_replica_repeats_a_slow_move(world):
    slow, other, asked = world.replica(), world.replica(), []
    slow.choose = lambda game, level, duty: asyncio.Event().wait()
    other.choose = lambda game, level, duty: (
        asked.append(game) or other.quick_bot(game, level, duty)
    )
    holds, hold = asyncio.Queue(), slow.store.schedule.hold
    loop = asyncio.get_running_loop()

    def hold_and_tell(job, until_ms):
        hold(job, until_ms)
        loop.call_soon_threadsafe(holds.put_nowait, until_ms)

    slow.store.schedule.hold = hold_and_tell
    game = await slow.create(bots=ALL_SEATS)
    for _ in range(2):
        while (until_ms := await asyncio.wait_for(holds.get(), 30)) < world.now_ms + 1000:
            pass
        await world.wait(until_ms - 100 - world.now_ms, working=False)
        await other.work()
    assert asked == []
    assert world.now_ms - game.match.time_ms > 5000

    await world.stop(slow)
    await world.wait(10_000)
    assert (await other.latest(game)).match.game.outcome is not None


@in_a_world
async def test_slow_tables_of_bots_alone_take_turns_with_those_that_wait(world):
    replica, thinking = world.replica(), asyncio.Queue()

    async def choose_when_told(game, level, duty):
        thinking.put_nowait((game, may_go_on := asyncio.Event()))
        await may_go_on.wait()
        return suggest(game)

    replica.choose = choose_when_told
    for _ in range(9):
        last = await replica.create(bots=ALL_SEATS)
    await world.wait(1500, working=False)
    await replica.runner.look()
    assert thinking.qsize() == 8
    [(_, may_go_on), *_] = [thinking.get_nowait() for _ in range(8)]
    may_go_on.set()
    while thinking.empty():
        await replica.runner.look()
    game, _ = thinking.get_nowait()
    assert game.chance.reveal() == last.match.game.chance.reveal()


@in_a_world
async def test_a_game_that_cannot_be_advanced_holds_up_no_other_and_is_tried_again(world):
    replica = world.replica()
    broken = await replica.create(move_ms=100)
    sound = await replica.create(move_ms=1500)

    async def fail_in_one_game(game, level, duty):
        if game.chance.reveal() == broken.match.game.chance.reveal():
            raise ValueError
        return suggest(game)

    replica.choose = fail_in_one_game
    await world.wait(2000)
    assert (replica.stuck, world.senders(sound)) == ([broken.game_id], [BY_CLOCK])
    replica.choose = replica.quick_bot
    await world.wait(2000)
    assert world.senders(broken)[0] == BY_CLOCK


@in_a_world
async def test_tables_of_bots_alone_leave_room_for_the_tables_of_people(world):
    replica, may_go_on, thinking = world.replica(), asyncio.Event(), []

    async def slow_when_alone(game, level, duty):
        if duty is Duty.BOTS_ALONE:
            thinking.append(game)
            await may_go_on.wait()
        return suggest(game)

    replica.choose = slow_when_alone
    for _ in range(30):
        await replica.create(bots=ALL_SEATS)
    of_people = await replica.create(bots=[1, 2, 3], seed="3", move_ms=100)
    while world.senders(of_people)[:4] != [BY_BOT, BY_BOT, BY_CLOCK, BY_BOT]:
        await world.wait(200, working=False)
        await replica.runner.look()
    assert len(thinking) == 8


@in_a_world
async def test_tables_that_wait_for_a_search_leave_room_for_quick_bots_and_time_outs(world):
    replica, searching, levels = world.replica(), [], set()

    async def never_done_searching(game, level, duty):
        levels.add((duty, level))
        if duty is Duty.SEARCH:
            searching.append(game)
            await asyncio.Event().wait()
        return suggest(game)

    replica.choose = never_done_searching
    for _ in range(70):
        strong = await replica.create([1, 2, 3], "BOT_LEVEL_STRONG", seed="1", move_ms=100)
    quick = await replica.create(bots=[1, 2, 3], seed="3", move_ms=100)
    assert (strong.match.game.turn(), quick.match.game.turn()) == (0, 2)
    wanted = {(Duty.SEARCH, "strong"), (Duty.BOT, "quick"), (Duty.TIME_OUT, "quick")}
    while len(searching) < 64 or wanted - levels or {BY_CLOCK, BY_BOT} - set(world.senders(quick)):
        await world.wait(200, working=False)
        await replica.runner.look()
    assert len(searching) == 64
    assert {level for duty, level in levels if duty in (Duty.BOT, Duty.TIME_OUT)} == {"quick"}
    await world.stop(replica)


@in_a_world
async def test_a_wrong_deadline_in_the_store_times_nobody_out(world):
    replica = world.replica()
    claim, soonest = replica.store.schedule.claim, replica.store.schedule.soonest
    replica.store.schedule.soonest = lambda: dict.fromkeys(soonest(), 0)
    replica.store.schedule.claim = lambda duty, due_by_ms, *rest: claim(duty, 2**60, *rest)
    game = await replica.create(move_ms=4000)
    await world.wait(3990)
    assert world.senders(game) == []
    await world.wait(20)
    assert (world.senders(game), replica.stuck) == ([BY_CLOCK], [])


@in_a_world
async def test_a_fault_in_looking_for_work_does_not_stop_the_runner(world):
    replica, timed_out = world.replica(), asyncio.Event()
    game = await replica.create(move_ms=100)
    await replica.runner.start()
    soonest = replica.store.schedule.soonest

    def fail_once():
        replica.store.schedule.soonest = soonest
        world.now_ms += 1000
        raise ValueError

    replica.store.schedule.soonest = fail_once
    replica.referee.on_appended = lambda signed: timed_out.set()
    await timed_out.wait()
    assert (replica.stuck, world.senders(game)) == ([None], [BY_CLOCK])


def banks(signed):
    return pytest.approx(signed.match.clock.banks, abs=10)


@in_a_world
async def test_a_step_forward_that_lasts_is_followed_and_costs_nobody_any_time(world):
    one, other = world.replica(), world.replica()
    game = await one.create(bank_ms=500_000)
    seat = game.match.game.turn()
    world.step_ms = 3_600_000
    await world.wait(59_000)
    assert other.referee.timekeeper.now_ms() == pytest.approx(world.now_ms, abs=2)
    await world.wait(2000)
    moved = await other.move(game)
    assert moved.match.time_ms == pytest.approx(world.now_ms + 3_600_000, abs=2)
    assert 500_000 - 61_000 <= moved.match.clock.banks[seat] <= 500_000 - 59_000


@in_a_world
async def test_games_go_on_at_their_pace_when_a_clock_that_was_fast_is_put_right(world):
    world.step_ms = 3_600_000
    first = world.replica()
    game = await first.create(move_ms=5000, on_timeout=FORFEIT)
    paused = await first.create(move_ms=5000, on_timeout=FORFEIT)
    paused = await first.referee.apply(paused, Deed(BY_HOST, None, PAUSE, ""), HOST)
    world.step_ms = 0
    await world.wait(2000)
    await world.stop(first)

    second = world.replica()
    await second.runner.look()
    await world.wait(2990)
    assert world.senders(game) == []
    await world.wait(20)
    assert world.senders(game) == [BY_CLOCK]

    await world.wait(20_000)
    fresh = await second.create(bank_ms=500_000)
    assert fresh.match.time_ms == pytest.approx(world.now_ms, abs=2), (
        "with none due, time went back"
    )
    await world.wait(1000)
    await second.referee.apply(paused, Deed(BY_HOST, None, RESUME, ""), HOST)
    await world.wait(4990)
    assert world.senders(paused) == [BY_HOST, BY_HOST]
    await world.wait(20)
    assert world.senders(paused) == [BY_HOST, BY_HOST, BY_CLOCK]
    bank_ms = (await second.move(fresh)).match.clock.banks[fresh.match.game.turn()]
    assert bank_ms == pytest.approx(500_000 - 6010, abs=10)


@in_a_world
async def test_a_replica_that_cannot_take_all_moves_charges_none_of_those_that_it_does(world):
    replica = world.replica()
    busy, quiet = await replica.create(bank_ms=5000), await replica.create(bank_ms=5000)
    replica.referee.timekeeper.can_take_moves = lambda: False
    for _ in range(3):
        await world.wait(6000)
        busy = await replica.move(busy)
    assert banks(busy) == [5000] * 4
    assert world.senders(quiet) == []
    replica.referee.timekeeper.can_take_moves = lambda: True
    assert banks(await replica.move(quiet)) == [5000] * 4


@in_a_world
async def test_a_games_clock_runs_just_while_some_replica_has_room_for_its_entries(world):
    roomy = world.replica()
    game = await roomy.create(bank_ms=60_000)
    world.replica(max_entries=2)
    await world.wait(5000)
    await world.stop(roomy)
    await world.wait(30_000)
    roomy = world.replica()
    await roomy.runner.look()
    await world.wait(4000)
    bank_ms = (await roomy.move(game)).match.clock.banks[game.match.game.turn()]
    assert bank_ms == pytest.approx(60_000 - 9000, abs=10)
