"""Referees and their runners on one real log, in one process, in a world whose time is passed in."""

import asyncio
from contextlib import asynccontextmanager

from tablewright.checks.playback import Playback
from tablewright.engine.advice import suggest
from tablewright.engine.game import new_game
from tablewright.engine.rulesets import find_ruleset
from tablewright.engine.setups import setup_of
from tablewright.log.location import open_log
from tablewright.match.clock import stored_clock
from tablewright.match.deeds import BY_SEAT, Deed
from tablewright.match.seating import stored_bots
from tablewright.referee.keys.keyring import Keyring, Status, new_key
from tablewright.referee.keys.roles import seat_role
from tablewright.referee.running.referee import MAX_ENTRIES
from tablewright.referee.running.runner import Runner
from tablewright.v1.log_pb2 import Entry
from tablewright.v1.table_pb2 import Bot, Clock
from tests.seeds import SeededReferee

START_MS = 1_800_000_000_000
KEYS = Keyring([new_key(Status.ACTIVE)])


class Replica:
    def __init__(self, world, grace_ms, skew_ms, max_entries):
        self.store = open_log(world.log, writable=True)
        self.store.heartbeat.now_ms = lambda: world.now_ms + world.step_ms
        self.store.add_public_key(KEYS.active.key_id, KEYS.active.public_key)
        self.referee = SeededReferee(self.store, KEYS, max_entries, lambda: world.now_ms + skew_ms)
        self.stuck = []
        self.choose = self.quick_bot
        self.runner = Runner(
            self.referee,
            lambda game_id, game, level, duty: self.choose(game, level, duty),
            lambda game_id, error: self.stuck.append(game_id),
            grace_ms,
        )

    async def quick_bot(self, game, level, duty):
        return suggest(game)

    async def create(self, bots=(), level=None, seed="", start_paused=False, game=None, **clock):
        game = game or new_game(find_ruleset("pepper"), 4, [], {"hand_limit": "1"})
        setup = setup_of(game, {"seed": seed} if seed else {})
        setup.start_paused = start_paused
        if clock:
            setup.clock.CopyFrom(stored_clock(Clock(**clock)))
        setup.bots.extend(stored_bots([Bot(seat=seat, level=level) for seat in bots], game))
        return await self.referee.create(game, setup, None)

    async def move(self, signed):
        game = signed.match.game
        deed = Deed(BY_SEAT, game.turn(), suggest(game), "")
        return await self.referee.apply(signed, deed, seat_role(game.turn()))

    async def latest(self, signed):
        reader = self.referee.reader
        return (await reader.latest(await reader.find(signed.game_id))).latest

    async def work(self):
        await self.runner.look()
        await self.finish_work()

    async def finish_work(self):
        """The runner has not been started, and so has no task that goes on for ever."""
        while self.runner._tasks:
            await asyncio.gather(*self.runner._tasks)
            await asyncio.sleep(0)

    async def stop(self):
        await self.runner.close()
        await self.referee.close()
        self.store.close()


class World:
    def __init__(self, log):
        self.log, self.now_ms, self.replicas = log, START_MS, []
        self.step_ms = 0
        """How wrong the store's clock is."""

    def replica(self, grace_ms=0, skew_ms=0, max_entries=MAX_ENTRIES):
        self.replicas.append(Replica(self, grace_ms, skew_ms, max_entries))
        return self.replicas[-1]

    async def stop(self, replica):
        self.replicas.remove(replica)
        await replica.stop()

    async def wait(self, time_ms, *, working=True):
        """Time passes with every replica up."""
        end_ms = self.now_ms + time_ms
        while True:
            for replica in self.replicas:
                await replica.runner.tick()
            if working:
                await asyncio.gather(*[replica.work() for replica in self.replicas])
            if self.now_ms == end_ms:
                return
            self.now_ms = min(self.now_ms + 1000, end_ms)

    def entries(self, signed):
        """They are played through the audit's rules first."""
        with open_log(self.log, writable=False) as store:
            links = list(store.links(signed.game_id))
        playback = Playback(signed.game_id, signed.match.game.chance.reveal())
        for link in links:
            playback.take(link)
        return [Entry.FromString(link.entry) for link in links]

    def senders(self, signed):
        return [entry.sender for entry in self.entries(signed)[1:]]


@asynccontextmanager
async def world_on(log):
    world = World(log)
    try:
        yield world
    finally:
        for replica in world.replicas:
            await replica.stop()
