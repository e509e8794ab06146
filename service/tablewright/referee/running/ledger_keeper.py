"""Keeping the ledger up with the games, off the path of a move, and waiting for its leaves.

Every worker takes from the one queue, so what a dead one has left there is not held up.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Final

from tablewright.games.refusal import Refusal
from tablewright.ledger.leaves import Kind
from tablewright.log.ledger import LeafRow
from tablewright.log.store import Store
from tablewright.log.values import PAGE
from tablewright.referee.keys.keyring import Keyring
from tablewright.referee.keys.sequencer import Sequencer
from tablewright.referee.reasons import ServiceReason

ROUND_SECONDS: Final = 0.25
"""The leaves of this long share a head and a write, unless somebody waits for one."""
PATIENCE_SECONDS: Final = 5.0

_REST_SECONDS: Final = 0.02


class LedgerKeeper:
    def __init__(self, store: Store, keyring: Callable[[], Keyring]) -> None:
        self.size = 0
        """The leaves that the ledger had at the last look."""
        self.lag_ms = 0
        """How long the oldest leaf in the queue had then waited."""
        self._store = store
        self._keyring = keyring
        self._sequencer = Sequencer(store)
        self._thread = ThreadPoolExecutor(1, "ledger")
        self._is_wanted = asyncio.Event()
        self._round_over = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    def start(self, report: Callable[[Exception], None]) -> None:
        """`report` hears of a fault once, however many rounds in a row have it."""
        self._task = asyncio.create_task(self._keep_up(report))

    async def close(self) -> None:
        if self._task is not None:
            self._task.cancel()
        await asyncio.to_thread(self._thread.shutdown)

    async def next_round(self) -> None:
        """Return once `size` has been read again."""
        await self._round_over.wait()

    async def leaves_of(self, game_id: str, through: Kind) -> dict[Kind, LeafRow]:
        """A game's leaves, once it has one of this kind."""
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_SECONDS):
                while True:
                    round_over = self._round_over
                    leaves = await asyncio.to_thread(self._store.ledger.leaves_of, game_id)
                    if through in leaves:
                        return leaves
                    self._is_wanted.set()
                    await round_over.wait()
        raise Refusal(
            ServiceReason.LEDGER_BEHIND,
            f"The ledger does not yet have the game's {through}. Try again shortly.",
        )

    async def _keep_up(self, report: Callable[[Exception], None]) -> None:
        loop, fault = asyncio.get_running_loop(), ""
        while True:
            self._is_wanted.clear()
            try:
                is_behind, fault = await loop.run_in_executor(self._thread, self._round), ""
            except Exception as error:
                if str(error) != fault:
                    report(error)
                is_behind, fault = False, str(error)
            self._round_over.set()
            self._round_over = asyncio.Event()
            await asyncio.sleep(ROUND_SECONDS if fault else _REST_SECONDS)
            if not is_behind:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._is_wanted.wait(), ROUND_SECONDS - _REST_SECONDS)

    def _round(self) -> bool:
        """Return whether more is waiting."""
        queued = self._store.ledger.queued(PAGE)
        self.lag_ms = max(0, queued[0].waited_ms) if queued else 0
        is_taken = not queued or self._sequencer.take(queued, self._keyring().active)
        self.size = self._store.ledger.tree().size
        return len(queued) == PAGE or not is_taken
