"""Running costly work in other processes, so that it stalls no other call.

A thread would not do: it would hold the interpreter's lock. Each kind of work has a queue of its own,
so that a flood of one kind sheds no other. The strong bot has processes of its own too, so that only a
search waits for a search, and so has each plug-in's bot, which may never answer. A process starts when
it is first needed.
"""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from typing import Any, Final

from tablewright.engine.actions import read_written_action
from tablewright.engine.advice import DEFAULT_PAGE_SIZE, STRONG, suggest, write_legal_actions
from tablewright.engine.game import Game
from tablewright.engine.open_state import write_state
from tablewright.games.table import Action
from tablewright.match.duties import Duty
from tablewright.referee.pacing import Pacer
from tablewright.referee.reasons import overloaded
from tablewright.server.calls import costly_work
from tablewright.server.calls.open_games import create_open
from tablewright.server.calls.process_pool import ProcessPool, Result
from tablewright.v1.referee_pb2 import CreateGameRequest

MAX_WAITING: Final = 64
MAX_WAITING_MOVES: Final = 256
STUCK_SECONDS: Final = 30

_PROCESSES: Final = 2
_SHORT_SHEET: Final = 256
_REST_SECONDS: Final = 0.005


class _Queue:
    def __init__(
        self,
        pool: ProcessPool,
        at_once: int,
        most_waiting: int,
        should_rest: Callable[[], bool] = lambda: False,
    ) -> None:
        self._pool = pool
        self._at_work = asyncio.Semaphore(at_once)
        self._most_waiting = most_waiting
        self._waiting = 0
        self._should_rest = should_rest

    def check_room(self) -> None:
        if self._waiting >= self._most_waiting:
            raise overloaded("Too many costly calls are waiting.")

    async def run(self, work: Callable[..., Result], *arguments: Any) -> Result:
        self.check_room()
        return await self.run_admitted(work, *arguments)

    async def run_admitted(self, work: Callable[..., Result], *arguments: Any) -> Result:
        """A job that has begun is finished even if its caller leaves: a new process costs more."""
        self._waiting += 1
        try:
            await self._at_work.acquire()
            job = asyncio.create_task(self._pool.run(STUCK_SECONDS, work, *arguments))
            job.add_done_callback(self._end)
            await asyncio.wait([job])
            return job.result()
        finally:
            self._waiting -= 1

    def _end(self, job: asyncio.Task[Any]) -> None:
        if self._waiting > _PROCESSES and self._should_rest():
            asyncio.get_running_loop().call_later(_REST_SECONDS, self._at_work.release)
        else:
            self._at_work.release()
        if not job.cancelled():
            job.exception()  # asyncio would print one that nobody has looked at.


class _Thinkers:
    """Processes that choose moves. The runner bounds how many bots wait."""

    def __init__(self, should_rest: Callable[[], bool]) -> None:
        self.pool = ProcessPool(_PROCESSES)
        self.advice = _Queue(self.pool, _PROCESSES, MAX_WAITING, should_rest)
        self.bots = _Queue(self.pool, _PROCESSES, 0)
        self.bots_alone = _Queue(self.pool, _PROCESSES - 1, 0, should_rest)


class Offloader:
    def __init__(self, pacer: Pacer) -> None:
        """While tables are in play, a backlog of calls that can be shed is worked off slowly.

        At full speed the calls alone would fill the event loop. They would then queue inside gRPC,
        ahead of the moves, where nothing sheds them.
        """
        self.pacer = pacer
        self._shared = _Thinkers(pacer.is_in_play)
        self._strong = _Thinkers(pacer.is_in_play)
        self._by_plugin = defaultdict[str, _Thinkers](lambda: _Thinkers(pacer.is_in_play))
        pool, self._advice = self._shared.pool, self._shared.advice
        self._after_moves = _Queue(pool, _PROCESSES, MAX_WAITING_MOVES)
        # One of these may take seconds, so they leave a process for the rest.
        self.large_requests = _Queue(pool, _PROCESSES - 1, MAX_WAITING, pacer.is_in_play)

    async def legal_actions(self, game: Game, page_size: int = 0, page_token: str = "") -> bytes:
        if not game.table.is_costly() and page_size <= DEFAULT_PAGE_SIZE:
            return write_legal_actions(game, page_size, page_token)
        return await self._advice.run(
            costly_work.legal_actions, write_state(game), page_size, page_token
        )

    def admit_move(self, game: Game) -> None:
        """For an action that asks for legal actions, which cannot be shed once it is in the log.

        This looks at no card, or a caller could learn from being shed what the action would draw.
        """
        has_few_actions = bool(game.ruleset.notation.actions_by_text)
        if not has_few_actions:
            self._after_moves.check_room()

    async def legal_actions_after_move(self, game: Game) -> bytes:
        """The move has been through `admit_move`."""
        if not game.table.is_costly():
            return write_legal_actions(game)
        return await self._after_moves.run_admitted(
            costly_work.legal_actions, write_state(game), 0, ""
        )

    async def suggestion(self, game: Game, level: str) -> bytes:
        if (thinkers := self._thinkers_for(game, level)) is None:
            return costly_work.write_suggestion(game, level)
        return await thinkers.advice.run(costly_work.suggestion, write_state(game), level)

    async def bots_move(self, game: Game, level: str, duty: Duty) -> Action:
        if (thinkers := self._thinkers_for(game, level)) is None:
            return suggest(game, level)
        queue = thinkers.bots_alone if duty is Duty.BOTS_ALONE else thinkers.bots
        action = await queue.run_admitted(costly_work.bots_move, write_state(game), level)
        return read_written_action(game.ruleset, action)

    async def create_open(self, request: CreateGameRequest) -> bytes:
        """For a request that is not large."""
        # What a game will cost to list is not known before it is dealt.
        if len(request.open.sheet) <= _SHORT_SHEET and not request.include.legal_actions:
            return create_open(request.SerializeToString())
        return await self._advice.run(create_open, request.SerializeToString())

    def close(self) -> None:
        for thinkers in (self._shared, self._strong, *self._by_plugin.values()):
            thinkers.pool.close()

    def _thinkers_for(self, game: Game, level: str) -> _Thinkers | None:
        """None if the choice is quick enough for the event loop."""
        if game.ruleset.may_fail:
            return self._by_plugin[game.ruleset.name]
        if level == STRONG:
            return self._strong
        return self._shared if game.table.is_costly() else None
