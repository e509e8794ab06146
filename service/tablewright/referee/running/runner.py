"""Running the tables: the bots' moves, the time-outs, and giving back outages.

The store says which games are due, and that is only a hint. A game is read from its signed entries, its
match says what is due, and compare-and-append settles a race with a player or another server. The server
that has just written an entry moves the next bot itself, so the others leave it a head start.
"""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Final, TypeAlias

from tablewright.engine.advice import QUICK
from tablewright.engine.game import RESIGN, Game
from tablewright.games.refusal import Refusal
from tablewright.games.table import Action
from tablewright.log.errors import LogError, LogUnavailable
from tablewright.log.schedule import LONGEST_HOLD_MS, Job
from tablewright.match.deeds import BY_BOT, BY_CLOCK, Deed
from tablewright.match.duties import Duty
from tablewright.referee.reasons import ServiceReason
from tablewright.referee.running.referee import Referee
from tablewright.referee.running.timekeeper import BEAT_MS, GAP_AT_START_MS, GAP_MS
from tablewright.referee.signed_match import SignedMatch

Choose: TypeAlias = Callable[[str, Game, str, Duty], Awaitable[Action]]
"""The move of the bot of a level, in the game with that id."""
Report: TypeAlias = Callable[[str | None, Exception], None]

_HOLD_MS: Final = 2000
_LONGEST_WAIT_MS: Final = LONGEST_HOLD_MS - 10_000
_BUSY_POLL_MS: Final = 50
_IDLE_POLL_MS: Final = 500
_CLAIM_AT_ONCE: Final = 64
_GIVE_BACK_AT_ONCE: Final = 16
_REST_ALONE_SECONDS: Final = 0.005
_MOVES_AT_A_TIME: Final = 128
"""Then a table of bots goes to the back of the queue, which also lets its host get a word in."""
_SLOW_MOVE_MS: Final = 1000
"""So does any table after a move that took this long, if others wait for a place."""


@dataclass(eq=False)
class _Lane:
    """Each duty has its own places, so that no crowd of one kind keeps out another."""

    duty: Duty
    places: int
    head_start_ms: int
    has_backlog: bool = False


class Runner:
    def __init__(self, referee: Referee, choose: Choose, report: Report, grace_ms: int) -> None:
        """`report` is told of each fault, and of the game that it keeps from being advanced."""
        self._referee = referee
        self._store = referee.store
        self._time = referee.timekeeper
        self._choose = choose
        self._report = report
        self._grace_ms = grace_ms
        self._lanes = {
            Duty.TIME_OUT: _Lane(Duty.TIME_OUT, 128, 0),
            Duty.BOT: _Lane(Duty.BOT, 512, 1000),
            Duty.BOTS_ALONE: _Lane(Duty.BOTS_ALONE, 8, 250),
            # Few, so that a server with a crowd of searches leaves the rest to the others.
            Duty.SEARCH: _Lane(Duty.SEARCH, 64, 1000),
        }
        self._pace_alone = referee.pacer.pace()
        self._turn_alone = asyncio.Lock()
        self._at_work: dict[str, SignedMatch | None] = {}
        """The games in hand, each with any later position that this server has written meanwhile."""
        self._tasks: set[asyncio.Task[None]] = set()
        self._is_closed = False
        self._is_anything_due = False
        self._is_giving_back = False
        self._last_tick_ms = self._time.ticks_ms()
        self._grace_ends_ms = self._last_tick_ms + grace_ms
        self._next_look_ms = 0
        self._wake = asyncio.Event()
        referee.on_appended = self._notice
        self._time.on_outage = self._begin_giving_back

    async def start(self) -> None:
        """Call this just before the server takes calls."""
        with suppress(LogError):  # The health check reports it.
            if await asyncio.to_thread(self._store.schedule.soonest):
                self._is_anything_due = True
                await self._time.beat(GAP_AT_START_MS)
        self._begin_grace()
        self._spawn(self._keep_time())
        self._spawn(self._keep_looking())

    async def close(self) -> None:
        """What is left undone is in the store, for the next server."""
        self._is_closed = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def tick(self) -> None:
        """Set the clock, and leave a heartbeat if any game could be owed time."""
        if not self._time.can_take_moves():
            return
        try:
            if self._is_anything_due:
                await self._time.beat()
            else:
                await self._time.set_clock(is_anything_due=False)
        except LogError:
            self._begin_grace()
        if self._has_stalled():
            self._begin_grace()
        self._last_tick_ms = self._time.ticks_ms()

    async def look(self) -> None:
        """Set to work on the games that are due, and note when to look again."""
        self._next_look_ms = self._time.now_ms() + _IDLE_POLL_MS
        soonest = await asyncio.to_thread(self._store.schedule.soonest)
        self._is_anything_due = bool(soonest)
        for lane in self._lanes.values():
            lane.has_backlog = False
            if lane.duty not in soonest or (lane.duty is Duty.TIME_OUT and self._is_in_grace()):
                continue
            ready_ms = soonest[lane.duty] + lane.head_start_ms
            if ready_ms <= self._time.now_ms():
                await self._claim(lane)
                ready_ms = self._time.now_ms() + _BUSY_POLL_MS
            self._look_by(ready_ms)

    async def _keep_time(self) -> None:
        while True:
            await asyncio.sleep(BEAT_MS / 1000)
            with self._surviving():
                await self.tick()

    async def _keep_looking(self) -> None:
        while True:
            with self._surviving():
                await self.look()
            # The time may be put back meanwhile, so the wait has a limit of its own.
            with suppress(TimeoutError):
                async with asyncio.timeout(_IDLE_POLL_MS / 1000):
                    await self._until_next_look()

    @contextmanager
    def _surviving(self) -> Iterator[None]:
        """A fault must not stop every clock and bot for good."""
        try:
            yield
        except LogError:
            self._begin_grace()
        except Exception as error:
            self._report(None, error)

    async def _until_next_look(self) -> None:
        while (wait_ms := self._next_look_ms - self._time.now_ms()) > 0:
            self._wake.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(wait_ms / 1000):
                    await self._wake.wait()

    def _look_by(self, time_ms: int) -> None:
        if time_ms < self._next_look_ms:
            self._next_look_ms = time_ms
            self._wake.set()

    def _begin_grace(self) -> None:
        self._last_tick_ms = self._time.ticks_ms()
        self._grace_ends_ms = self._last_tick_ms + self._grace_ms

    def _has_stalled(self) -> bool:
        return self._time.ticks_ms() - self._last_tick_ms > GAP_MS

    def _is_in_grace(self) -> bool:
        """Players need time to find a server that has just started, or can take moves again."""
        if not self._time.can_take_moves():
            return True
        if self._has_stalled():
            self._begin_grace()
        return self._time.ticks_ms() < self._grace_ends_ms

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        if self._is_closed:
            work.close()
            return
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    def _notice(self, signed: SignedMatch, last_lane: _Lane | None = None) -> None:
        """This server has written an entry. A game that was in a lane may keep its place there."""
        due, position = signed.match.due(), signed.match.position
        if due is None:
            return
        self._is_anything_due = True
        lane = self._lanes[due.duty]
        is_rest = due.duty is Duty.BOTS_ALONE and (position + 1) % _MOVES_AT_A_TIME == 0
        has_place = lane.places > 0 and (lane is last_lane or not lane.has_backlog)
        if signed.game_id in self._at_work:
            self._at_work[signed.game_id] = signed
        elif due.duty is not Duty.TIME_OUT and has_place and not is_rest:
            self._take_on(lane, Job(signed.game_id, position), signed)
        else:
            self._look_by(due.time_ms + lane.head_start_ms)

    async def _claim(self, lane: _Lane) -> None:
        now_ms, limit = self._time.now_ms(), min(lane.places, _CLAIM_AT_ONCE)
        jobs = []
        if limit > 0:
            times = now_ms - lane.head_start_ms, now_ms, now_ms + _HOLD_MS
            jobs = await asyncio.to_thread(self._store.schedule.claim, lane.duty, *times, limit)
        lane.has_backlog = len(jobs) >= limit
        for job in jobs:
            if job.game_id not in self._at_work:
                self._take_on(lane, job, None)

    def _take_on(self, lane: _Lane, job: Job, signed: SignedMatch | None) -> None:
        lane.places -= 1
        self._at_work[job.game_id] = None
        self._spawn(self._work(lane, job, signed))

    async def _work(self, lane: _Lane, job: Job, signed: SignedMatch | None) -> None:
        began_ms = self._time.ticks_ms()
        # A game that was claimed has a hold, and any other only its head start.
        held_ms = _HOLD_MS if signed is None else lane.head_start_ms
        try:
            with suppress(LogError):  # Its hold runs out, and some server tries again.
                with self._holding(job, held_ms):
                    wait_ms = await self._advance(job.game_id, signed)
                if wait_ms:
                    await self._hold(job, min(wait_ms, _LONGEST_WAIT_MS))
        finally:
            lane.places += 1
            newer = self._at_work.pop(job.game_id)
        if newer is not None:
            was_slow = self._time.ticks_ms() - began_ms > _SLOW_MOVE_MS
            self._notice(newer, None if was_slow else lane)
        if lane.has_backlog and lane.places > 0:
            self._look_by(self._time.now_ms())

    @contextmanager
    def _holding(self, job: Job, held_ms: int) -> Iterator[None]:
        """Otherwise another server would repeat a slow move. A long wait gets long holds, and so few."""
        loop, began_ms = asyncio.get_running_loop(), self._time.ticks_ms()
        timer: asyncio.TimerHandle

        def renew() -> None:
            nonlocal timer
            time_ms = min(_HOLD_MS + self._time.ticks_ms() - began_ms, _LONGEST_WAIT_MS)
            self._spawn(self._hold(job, time_ms))
            timer = loop.call_later(time_ms / 2 / 1000, renew)

        timer = loop.call_later(held_ms / 2 / 1000, renew)
        try:
            yield
        finally:
            timer.cancel()

    async def _hold(self, job: Job, time_ms: int) -> None:
        with suppress(LogError):  # A hold only shares out work.
            await asyncio.to_thread(self._store.schedule.hold, job, self._time.now_ms() + time_ms)

    async def _advance(self, game_id: str, signed: SignedMatch | None) -> int:
        """Do what is due. If that cannot be done, return how long to leave the game alone."""
        wait_ms = _LONGEST_WAIT_MS
        try:
            signed = signed or await self._latest(game_id)
            due = signed.match.due()
            if due is None:  # An entry has come since the claim, or else the row is wrong.
                return wait_ms
            late_ms = self._time.now_ms() - due.time_ms
            if due.duty is Duty.TIME_OUT and late_ms < 0:
                return -late_ms
            wait_ms = _HOLD_MS + max(late_ms, 0)  # So each failure about doubles the wait.
            await self._act(signed, due.duty)
        except LogUnavailable:
            raise
        except Exception as error:
            if not (isinstance(error, Refusal) and error.reason is ServiceReason.GAME_ARCHIVED):
                self._report(game_id, error)
            return wait_ms
        return 0

    async def _act(self, signed: SignedMatch, duty: Duty) -> None:
        game_id, game, clock = signed.game_id, signed.match.game, signed.match.clock
        if duty is Duty.BOTS_ALONE:
            await self._give_way_to_people()
        if duty is not Duty.TIME_OUT:
            seat = game.check_turn(None)
            action = await self._choose(game_id, game, signed.match.seating.level_of(seat), duty)
            deed = Deed(BY_BOT, seat, action, "")
        else:
            forfeits = clock is not None and clock.forfeits
            action = RESIGN if forfeits else await self._choose(game_id, game, QUICK, duty)
            deed = Deed(BY_CLOCK, game.turn(), action, "")
            if self._is_in_grace():
                return
        await self._referee.attempt(signed, deed)

    async def _give_way_to_people(self) -> None:
        """A stream of bots' entries would also keep the appender waiting for more, with a person's."""
        async with self._turn_alone:
            await self._pace_alone.step()
            if self._referee.pacer.is_in_play():
                await asyncio.sleep(_REST_ALONE_SECONDS)

    async def _latest(self, game_id: str) -> SignedMatch:
        reader = self._referee.reader
        return (await reader.latest(await reader.find(game_id))).latest

    def _begin_giving_back(self) -> None:
        if not self._is_giving_back:
            self._is_giving_back = True
            self._spawn(self._give_back_everywhere())

    async def _give_back_everywhere(self) -> None:
        after = ""
        try:
            with suppress(LogError):
                while game_ids := await asyncio.to_thread(self._store.schedule.timed_games, after):
                    for start in range(0, len(game_ids), _GIVE_BACK_AT_ONCE):
                        await self._give_back_to(game_ids[start : start + _GIVE_BACK_AT_ONCE])
                    after = game_ids[-1]
                self._time.repaid()
        finally:
            self._is_giving_back = False

    async def _give_back_to(self, game_ids: list[str]) -> None:
        """It passes over the games that this server cannot advance."""
        for fault in await asyncio.gather(*map(self._give_back, game_ids), return_exceptions=True):
            if isinstance(fault, LogUnavailable):
                raise fault

    async def _give_back(self, game_id: str) -> None:
        await self._referee.give_back(await self._latest(game_id))
