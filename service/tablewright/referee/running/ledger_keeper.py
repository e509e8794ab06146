"""Keeping the ledger up with the games, off the path of a move, and waiting for its leaves.

Every worker takes from the one queue, so what a dead one has left there is not held up.
"""

import asyncio
import random
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Final, TypeVar

from tablewright.games.refusal import Refusal
from tablewright.ledger.leaves import Kind
from tablewright.log.ledger import LeafRow
from tablewright.log.store import Store
from tablewright.log.values import PAGE
from tablewright.referee.keys.keyring import Keyring
from tablewright.referee.keys.sequencer import Sequencer
from tablewright.referee.reading.ledger_feed import LedgerFeed
from tablewright.referee.reading.shared_work import SharedWork
from tablewright.referee.reasons import ServiceReason

Result = TypeVar("Result")

ROUND_SECONDS: Final = 0.25
"""The leaves of this long share a head and a write, unless somebody waits for one."""
PATIENCE_SECONDS: Final = 5.0

_REST_SECONDS: Final = 0.02


class LedgerKeeper:
    def __init__(self, store: Store, keyring: Callable[[], Keyring], feed: LedgerFeed) -> None:
        self._store = store
        self._keyring = keyring
        self._feed = feed
        self._sequencer = Sequencer(store)
        self._thread = ThreadPoolExecutor(1, "ledger")
        self._is_wanted = asyncio.Event()
        self._waits: SharedWork[dict[Kind, LeafRow]] = SharedWork()
        self._awaited: dict[tuple[str, Kind], asyncio.Event] = {}
        self._task: asyncio.Task[None] | None = None

    def start(self, report: Callable[[Exception], None]) -> None:
        """`report` hears of a fault once, however many rounds in a row have it."""
        self._task = asyncio.create_task(self._keep_up(report))

    async def close(self) -> None:
        if self._task is not None:
            self._task.cancel()
        await asyncio.to_thread(self._thread.shutdown)

    async def leaves_of(self, game_id: str, through: Kind) -> dict[Kind, LeafRow]:
        """A game's leaves, once it has one of this kind. One read in a round serves all who wait."""
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_SECONDS):
                return await self._waits.run(
                    (game_id, through), lambda: self._wait(game_id, through)
                )
        raise Refusal(
            ServiceReason.LEDGER_BEHIND,
            f"The ledger does not yet have the game's {through}. Try again shortly.",
        )

    async def _wait(self, game_id: str, kind: Kind) -> dict[Kind, LeafRow]:
        while kind not in (
            leaves := await asyncio.to_thread(self._store.ledger.leaves_of, game_id)
        ):
            has_come = self._awaited[game_id, kind] = asyncio.Event()
            self._is_wanted.set()
            try:
                await has_come.wait()
            finally:
                if self._awaited.get((game_id, kind)) is has_come:
                    del self._awaited[game_id, kind]
        return leaves

    async def _keep_up(self, report: Callable[[Exception], None]) -> None:
        fault = ""
        while True:
            self._is_wanted.clear()
            try:
                (rest, goes_on), fault = await self._round(), ""
            except Exception as error:
                if str(error) != fault:
                    report(error)
                rest, goes_on, fault = ROUND_SECONDS, True, str(error)
            await asyncio.sleep(rest)
            if not goes_on:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._is_wanted.wait(), ROUND_SECONDS - _REST_SECONDS)

    async def _round(self) -> tuple[float, bool]:
        taking = self._in_thread(self._take)
        try:
            await asyncio.wait([taking])
            await self._look()  # Even after a fault: another worker may add what this one cannot.
            return taking.result()
        finally:
            if not taking.cancel():
                taking.exception()  # asyncio would print one that nobody has looked at.

    def _take(self) -> tuple[float, bool]:
        """Return how long to rest, and whether to go on straight after that."""
        queued = self._store.ledger.queued(PAGE)
        if not queued or self._sequencer.take(queued, self._keyring().active):
            return _REST_SECONDS, len(queued) == PAGE
        # The winner of a race is left to go on, and the two fall out of step.
        return random.uniform(_REST_SECONDS, ROUND_SECONDS), len(queued) < PAGE

    async def _look(self) -> None:
        """For the leaves that somebody here waits for, whichever worker has added them."""
        ledger = self._store.ledger
        if self._feed.watchers:
            self._feed.reach((await self._in_thread(ledger.tree)).size)
        if game_ids := list({game_id for game_id, _ in self._awaited}):
            for row in await self._in_thread(lambda: ledger.rows_for(game_ids)):
                leaf = row.game_leaf()
                if leaf and (has_come := self._awaited.get((leaf.game_id, leaf.kind))):
                    has_come.set()

    def _in_thread(self, work: Callable[[], Result]) -> asyncio.Future[Result]:
        return asyncio.get_running_loop().run_in_executor(self._thread, work)
