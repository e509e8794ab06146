"""What a running server looks at every second: its log, its other workers, and its key file."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Final

from grpc_health.v1 import health_pb2
from grpc_health.v1.health import aio

from tablewright.command_line.server_keys import read_keys
from tablewright.games.refusal import Refusal
from tablewright.log.errors import LogError
from tablewright.log.store import Store
from tablewright.referee.keys.keyring import KeysError, format_keys
from tablewright.referee.keys.needed import adopt_keys
from tablewright.referee.running.referee import Referee
from tablewright.server import SERVICE
from tablewright.server.observability.stalls import STALL_SECONDS, Heartbeats, MonitoredExecutor
from tablewright.server.observability.telemetry import Telemetry

LIVENESS: Final = "liveness"
"""The health of the processes alone: restarting them would not mend a log that is down."""

_INTERVAL_SECONDS: Final = 1.0
_HESITATION_SECONDS: Final = 0.5


class HealthMonitor:
    """Each check has a task of its own, so that one that hangs holds up no other."""

    def __init__(self, telemetry: Telemetry) -> None:
        self.health = aio.HealthServicer()
        self._telemetry = telemetry
        self._log_is_up = True
        self._stalled_workers: list[int] = []
        self._heartbeats: Heartbeats | None = None
        self._is_draining = False
        self._keys_fault = ""
        self._tasks: list[asyncio.Task[None]] = []
        self._check_thread = ThreadPoolExecutor(1, "log-check")
        self._check: asyncio.Future[str | None] | None = None

    def watch_log(self, store: Store) -> None:
        """Calls read the log in the loop's default executor, so that is watched as well."""
        executor = MonitoredExecutor()
        asyncio.get_running_loop().set_default_executor(executor)
        self._repeat(partial(self._check_log, store, executor))

    def watch_keys(self, referee: Referee, path: Path) -> None:
        self._repeat(partial(self._reload_keys, referee, path))

    def watch_workers(self, heartbeats: Heartbeats) -> None:
        """The kernel goes on handing connections to a stalled worker, so the others speak for it."""
        self._heartbeats = heartbeats
        self._repeat(partial(self._check_workers, heartbeats))

    def is_ready(self) -> bool:
        return not self._stalled_workers and self._log_is_up and not self._is_draining

    def can_take_moves(self) -> bool:
        """Clocks cannot wait until a worker is sure to have stalled, as a probe does."""
        workers = self._heartbeats
        return self._log_is_up and not (workers and workers.stalled_workers(_HESITATION_SECONDS))

    async def start(self) -> None:
        await self._report()

    async def drain(self) -> None:
        self._is_draining = True
        for task in self._tasks:
            task.cancel()
        await self._report()

    def close(self) -> None:
        """Wait for the last check, since the store is closed next."""
        self._check_thread.shutdown()

    def _repeat(self, check: Callable[[], Awaitable[None]]) -> None:
        async def run() -> None:
            while True:
                await asyncio.sleep(_INTERVAL_SECONDS)
                await check()

        self._tasks.append(asyncio.create_task(run()))

    async def _check_workers(self, heartbeats: Heartbeats) -> None:
        stalled = heartbeats.stalled_workers(STALL_SECONDS)
        if stalled == self._stalled_workers:
            return
        self._stalled_workers = stalled
        if stalled:
            self._telemetry.log.error("workers stalled", workers=stalled)
        else:
            self._telemetry.log.warning("workers running")
        await self._report()

    async def _check_log(self, store: Store, executor: MonitoredExecutor) -> None:
        fault = await self._fault_of(store)
        if fault is None and executor.is_stalled():
            fault = f"Every thread has waited {STALL_SECONDS} seconds for the log."
        if self._log_is_up == (fault is None):
            return
        self._log_is_up = fault is None
        if self._log_is_up:
            self._telemetry.log.warning("log up")
        else:
            self._telemetry.log.error("log down", cause=fault)
        await self._report()

    async def _fault_of(self, store: Store) -> str | None:
        """A check that hangs is waited for again, so that no others pile up behind it."""
        if self._check is None:
            loop = asyncio.get_running_loop()
            self._check = loop.run_in_executor(self._check_thread, _check, store)
        await asyncio.wait([self._check], timeout=STALL_SECONDS)
        if not self._check.done():
            return f"The log has not answered for {STALL_SECONDS} seconds."
        fault, self._check = self._check.result(), None
        return fault

    async def _reload_keys(self, referee: Referee, path: Path) -> None:
        """Keys that cannot serve the running games are not taken: the old ones stay in use."""
        try:
            keyring = await asyncio.to_thread(read_keys, path)
            if format_keys(keyring) != format_keys(referee.keyring):
                await asyncio.to_thread(adopt_keys, referee.store, keyring)
                referee.keyring = keyring
                self._telemetry.log.warning(
                    "keys loaded", active=keyring.active.key_id, keys=list(keyring.by_id)
                )
            self._keys_fault = ""
        except (KeysError, LogError, Refusal) as error:
            if str(error) != self._keys_fault:
                self._keys_fault = str(error)
                self._telemetry.log.error("keys not loaded", cause=str(error))

    async def _report(self) -> None:
        is_live, is_ready = not self._stalled_workers, self.is_ready()
        self._telemetry.log_up.set(self._log_is_up)
        statuses = health_pb2.HealthCheckResponse
        for name, serving in {LIVENESS: is_live, "": is_ready, SERVICE: is_ready}.items():
            await self.health.set(name, statuses.SERVING if serving else statuses.NOT_SERVING)


def _check(store: Store) -> str | None:
    try:
        store.check()
    except LogError as error:
        return str(error)
    except Exception as error:  # A bug must not leave health as it last was.
        return type(error).__name__
    return None
