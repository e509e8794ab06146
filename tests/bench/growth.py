"""What changes at ten times the size, with two workers, and on PostgreSQL."""

import asyncio
import os
import statistics
import subprocess
import time
from contextlib import ExitStack
from hashlib import sha256
from itertools import chain

from tablewright.games.pepper.actions import SPEAK
from tablewright.games.pepper.auction import PASS
from tablewright.log.location import open_log
from tablewright.log.values import new_identity
from tablewright.referee.keys.keyring import Status, new_key
from tablewright.referee.keys.sequencer import Sequencer
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.referee_pb2_grpc import RefereeServiceStub
from tests.bench import load
from tests.bench.games import bot_games, signed_game
from tests.bench.measuring import alternate, cpu_of_each, cpu_seconds, family, resident_mib, summary
from tests.bench.replaying import replaying
from tests.postgres import Postgres
from tests.servers import TABLEWRIGHT, Server, clean_environment, run_command

MOVES_IN_A_HAND = 30


def _lanes(server, location=None, **rules):
    return [
        load.RefereedLane(server, location or server.log, **rules)
        for _ in range(load.GAMES_AT_ONCE)
    ]


async def _side_by_side(servers, lanes, rounds, moves):
    """Refereed streams on several servers, in alternating rounds."""
    channels = {
        name: [load.connect(each.address) for _ in range(8)] for name, each in servers.items()
    }
    contestants = {
        name: load.streamed(server, channels[name], lanes[name], moves)
        for name, server in servers.items()
    }
    results = await alternate(contestants, rounds)
    for channel in chain(*channels.values()):
        await channel.close()
    return {
        name: summary(results[name])
        | {"server_mib": round(sum(map(resident_mib, family(server.process.pid))), 1)}
        for name, server in servers.items()
    }


def fill(location, games):
    """Short games, of one hand thrown in: a log of whole ones this many would take an hour to sign."""
    key = new_key(Status.ACTIVE)
    with open_log(str(location), writable=True) as log:
        with log.maintenance.fill(new_identity()) as filling:
            filling.add_public_key(key.key_id, key.public_key)
            for number in range(games):
                game_id = sha256(b"%d" % number).hexdigest()[:32]
                filling.add_game(
                    *signed_game(key, game_id, "pepper", 4, number, [SPEAK[PASS]] * 4, hand_limit=1)
                )
        Sequencer(log).take_queue(key)


def audit_alone(location):
    # Sampled, since the peak that the kernel reports for a child starts at its parent's size.
    command = [*TABLEWRIGHT, "audit", "--json", "--trust-signer", location]
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=clean_environment()) as audit:
        while os.waitid(os.P_PID, audit.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None:
            peak = max(peak, resident_mib(audit.pid))
            time.sleep(0.05)
    assert audit.returncode == 0
    return {"audit_mib": round(peak, 1)}


async def games_in_log(folder, sizes, rounds, moves):
    audits = {}
    with ExitStack() as stack:
        servers = {}
        for size in sizes:
            (folder / str(size)).mkdir(parents=True)
            fill(folder / str(size) / "log.sqlite", size)
            audits[size] = audit_alone(folder / str(size) / "log.sqlite")
            servers[size] = stack.enter_context(Server(folder / str(size)))
        lanes = {size: _lanes(server) for size, server in servers.items()}
        figures = await _side_by_side(servers, lanes, rounds, moves)
    return {f"{size:,} games in the log": figures[size] | audits[size] for size in sizes}


async def _watch(stub, game, received):
    request = pb.WatchGameRequest(game_id=game.game_id, token=game.tokens.spectator)
    async for _ in stub.WatchGame(request):
        received.release()


async def watchers(folder, sizes, rounds, moves):
    """Watchers that wait, each on a game of its own, and then watchers of the games being played."""
    received, tasks, channels = asyncio.Semaphore(0), [], []

    async def watch(server, games):
        channels.append(load.connect(server.address))
        stub = RefereeServiceStub(channels[-1])
        for game in games:
            tasks.append(asyncio.create_task(_watch(stub, game, received)))
            await received.acquire()

    with ExitStack() as stack:
        servers = {size: stack.enter_context(Server(folder / str(size))) for size in sizes}
        for size, server in servers.items():
            create = pb.CreateGameRequest(ruleset="pepper")
            await watch(server, [server.stub.CreateGame(create) for _ in range(size)])
        lanes = {size: _lanes(server) for size, server in servers.items()}
        figures = await _side_by_side(servers, lanes, rounds, moves)

        for size, server in servers.items():
            played = _lanes(server)
            for lane in played:
                await lane.prepare(1)
            await watch(server, [played[n % len(played)].game for n in range(size)])
            cpu = cpu_seconds([server.process.pid])
            await load.streamed(server, channels[-1:], played, MOVES_IN_A_HAND)()
            for _ in range(size * MOVES_IN_A_HAND):
                await received.acquire()
            spent_us = (cpu_seconds([server.process.pid]) - cpu) * 1e6 / MOVES_IN_A_HAND
            figures[size]["update_cpu_us"] = round(
                (spent_us - len(played) * figures[size]["cpu_us"]) / size, 1
            )
        for task in tasks:
            task.cancel()
        for channel in channels:
            await channel.close()
    return {f"{size:,} watchers": figures[size] for size in sizes}


async def hands_in_game(folder, sizes, rounds):
    """The moves of the last few hands before a game reaches each length."""
    with ExitStack() as stack:
        servers = {size: stack.enter_context(Server(folder / str(size))) for size in sizes}
        lanes = {
            size: _lanes(servers[size], target_score="1000", hand_limit=str(size + 2))
            for size in sizes
        }
        for size, server in servers.items():
            async with load.connect(server.address) as channel:
                lead_in = max(size - rounds - 1, 1) * MOVES_IN_A_HAND
                await load.streamed(server, [channel], lanes[size], lead_in)()
        figures = await _side_by_side(servers, lanes, rounds, MOVES_IN_A_HAND)
    return {
        f"games of {size} hands": figures[size] | audit_alone(servers[size].log) for size in sizes
    }


async def workers_and_stores(folder, rounds, moves):
    keys = folder / "keys.json"
    folder.mkdir()
    run_command("keys", "init", "--keys-file", keys, check=True)
    with ExitStack() as stack:
        postgres = stack.enter_context(Postgres())
        servers, lanes = {}, {}
        for store in ("SQLite", "PostgreSQL"):
            for workers in (1, 2):
                name, data = f"{store}, {workers} worker(s)", folder / f"{store}{workers}"
                log = postgres.new_database() if store == "PostgreSQL" else data / "log.sqlite"
                settings = ["--log", log, "--keys-file", keys, "--workers", workers]
                servers[name] = stack.enter_context(Server(data, *settings))
                lanes[name] = _lanes(servers[name], log)
        figures = await _side_by_side(servers, lanes, rounds, moves)
        for name, server in servers.items():
            if name.startswith("PostgreSQL"):
                figures[name] |= await _database_cost(postgres, server, lanes[name], rounds * moves)
        return figures


async def _database_cost(postgres, server, lanes, moves):
    for lane in lanes:
        await lane.prepare(moves)
    channels = [load.connect(server.address) for _ in range(8)]
    backends = family(postgres.pid)
    before = cpu_of_each(backends)
    played = await load.streamed(server, channels, lanes, moves)()
    after = cpu_of_each(backends)
    for channel in channels:
        await channel.close()
    spent = sum(seconds - before[pid] for pid, seconds in after.items())
    return {"database_cpu_us": round(spent * 1e6 / played.count, 1)}


def sizes_in_bytes(folder):
    figures, key = {}, new_key(Status.ACTIVE)
    with Server(folder / "sealing") as server:
        for ruleset in ("pepper", "ginny-o"):
            states = [len(move.state) for move in chain(*bot_games(ruleset, 6))]
            sealed = server.stub.CreateGame(pb.CreateGameRequest(ruleset=ruleset)).update
            request = pb.CreateGameRequest(ruleset=ruleset, open={"seed": b"bench 0"})
            sealing = (
                len(sealed.state.sealed)
                - server.stub.CreateGame(request).update.state.open.ByteSize()
            )
            location, entries = folder / f"{ruleset}.sqlite", []
            with open_log(str(location), writable=True) as log:
                for number in range(60):
                    game_id = sha256(b"%d" % number).hexdigest()[:32]
                    stored, links = signed_game(key, game_id, ruleset, 2 + number % 3, number)
                    log.create(stored, links)
                    entries += [len(link.entry) + len(link.signature) for link in links]
            figures[ruleset] = {
                "open_state": round(statistics.mean(states)),
                "sealed_state": round(statistics.mean(states)) + sealing,
                "signed_entry": round(statistics.mean(entries)),
                "entry_on_disk": round(location.stat().st_size / len(entries)),
                "entries_in_a_game": round(len(entries) / 60),
            }
    return figures


async def grow(folder, rounds, moves, scale):
    """`scale` is the share of the full sizes to use."""

    def sizes(small):
        return [max(round(small * scale), 2), max(round(small * scale), 2) * 10]

    return {
        "growth": await games_in_log(folder / "games", sizes(10_000), rounds, moves)
        | await watchers(folder / "watchers", sizes(100), rounds, moves)
        | await hands_in_game(folder / "hands", sizes(10), rounds)
        | await workers_and_stores(folder / "workers", rounds, moves),
        "replay": replaying(folder, sizes(2500), min(rounds, 3)),
        "bytes": sizes_in_bytes(folder),
    }
