"""Running costly work in other processes, so that it stalls no other call.

A thread would not do: it would hold the interpreter's lock. Each kind of work has a queue of its own,
so that a flood of one kind sheds no other. The strong bot has processes of its own too, so that only a
search waits for a search, and so have each plug-in's bots, which may never answer. A process starts
when it is first needed.
"""

from typing import Final

from tablewright.engine.actions import read_written_action
from tablewright.engine.advice import DEFAULT_PAGE_SIZE, STRONG, suggest, write_legal_actions
from tablewright.engine.game import Game
from tablewright.engine.open_state import write_state
from tablewright.games.table import Action
from tablewright.match.duties import Duty
from tablewright.referee.pacing import Pacer
from tablewright.server.calls import costly_work
from tablewright.server.calls.open_games import create_open
from tablewright.server.calls.plugin_bots import PluginBots, ReportFailure
from tablewright.server.calls.process_pool import ProcessPool
from tablewright.server.calls.work_queues import MAX_WAITING, PROCESSES, Thinkers, WorkQueue
from tablewright.v1.referee_pb2 import CreateGameRequest

MAX_WAITING_MOVES: Final = 256

_SHORT_SHEET: Final = 256


class Offloader:
    def __init__(self, pacer: Pacer) -> None:
        """While tables are in play, a backlog of calls that can be shed is worked off slowly.

        At full speed the calls alone would fill the event loop. They would then queue inside gRPC,
        ahead of the moves, where nothing sheds them.
        """
        self.pacer = pacer
        self._shared = Thinkers(ProcessPool(PROCESSES), PROCESSES, pacer.is_in_play)
        self._strong = Thinkers(ProcessPool(PROCESSES), PROCESSES, pacer.is_in_play)
        self._by_plugin: dict[tuple[str, int], PluginBots] = {}
        pool, self._advice = self._shared.pool, self._shared.advice
        self._after_moves = WorkQueue(pool, PROCESSES, MAX_WAITING_MOVES)
        # One of these may take seconds, so they leave a process for the rest.
        self.large_requests = WorkQueue(pool, PROCESSES - 1, MAX_WAITING, pacer.is_in_play)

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

    async def bots_move(
        self, report: ReportFailure, game_id: str, game: Game, level: str, duty: Duty
    ) -> Action:
        """`report` is told of a plug-in's bot that has failed, for which another then moves."""
        if game.ruleset.may_fail:
            bots = self._bots_of(game)
            action = await bots.move(game_id, write_state(game), level, duty, report)
        elif (thinkers := self._thinkers_for(game, level)) is None:
            return suggest(game, level)
        else:
            queue = thinkers.moves(duty)
            action = await queue.run_admitted(costly_work.bots_move, write_state(game), level)
        return read_written_action(game.ruleset, action)

    async def create_open(self, request: CreateGameRequest) -> bytes:
        """For a request that is not large."""
        # What a game will cost to list is not known before it is dealt.
        if len(request.open.sheet) <= _SHORT_SHEET and not request.include.legal_actions:
            return create_open(request.SerializeToString())
        return await self._advice.run(create_open, request.SerializeToString())

    def close(self) -> None:
        plugins = [each for bots in self._by_plugin.values() for each in bots.by_level.values()]
        for thinkers in (self._shared, self._strong, *plugins):
            thinkers.pool.close()

    def _thinkers_for(self, game: Game, level: str) -> Thinkers | None:
        """None if the choice is quick enough for the event loop."""
        if game.ruleset.may_fail:
            return self._bots_of(game).for_hints(level)
        if level == STRONG:
            return self._strong
        return self._shared if game.table.is_costly() else None

    def _bots_of(self, game: Game) -> PluginBots:
        key = game.ruleset.name, game.ruleset.version
        if key not in self._by_plugin:
            self._by_plugin[key] = PluginBots(game.ruleset, self.pacer.is_in_play)
        return self._by_plugin[key]
