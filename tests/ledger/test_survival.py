"""Whatever befalls the servers, every head that anyone was given stays consistent with the last.

Heads and leaves are taken from the HTTP port, and roots are worked out as RFC 6962 defines them.
"""

import random
import secrets
import threading
import urllib.request
from base64 import b64decode
from contextlib import ExitStack, suppress
from http.client import HTTPException
from itertools import chain

import grpc
import pytest

from tablewright.ledger.leaves import GameLeaf, Kind
from tablewright.log.errors import LogUnavailable
from tablewright.log.location import open_log
from tablewright.referee.keys.sequencer import NewLeaf, Sequencer
from tablewright.v1 import referee_pb2 as pb
from tests.failures.bots import wait_until
from tests.failures.test_standby import WAITING, name_standby
from tests.ledger.test_tree import root
from tests.operation.club import Club
from tests.postgres import Postgres
from tests.servers import free_ports


def fetch(server, path):
    with urllib.request.urlopen(f"{server.url}/ledger/{path}", timeout=30) as reply:
        return reply.read()


def leaves_at(server):
    size, leaves = int(fetch(server, "checkpoint").split()[1]), []
    for start in range(0, size, 256):
        part = f".p/{size - start}" if size - start < 256 else ""
        bundle = fetch(server, f"tile/entries/{start // 256:03}{part}")
        while bundle:
            end = 2 + int.from_bytes(bundle[:2], "big")
            leaves.append(bundle[2:end])
            bundle = bundle[end:]
    return leaves


class Crowd:
    """People who start and end games, keep every head that they see, and follow the feed, on any replica."""

    def __init__(self, club):
        self._club, self._stack, self._stop = club, ExitStack(), threading.Event()
        self.servers = [self._serve(), self._serve()]
        self.ended, self.heads, self.feed = [], set(), []
        jobs = [self._play, self._play, self._keep_head, self._follow]
        self._threads = [threading.Thread(target=self._repeat, args=[job]) for job in jobs]
        for thread in self._threads:
            thread.start()

    def kill_and_restart(self, number):
        self.servers[number].kill()
        self.servers[number] = self._serve()

    def carry_on(self):
        goals = len(self.ended) + 4, len(self.heads) + 2
        wait_until(
            lambda: len(self.ended) > goals[0] and len(self.heads) > goals[1], "play goes on"
        )

    def check(self):
        """Returns the leaves."""
        self._stop.set()
        for thread in self._threads:
            thread.join()
        with open_log(self._club.log, writable=False) as store:
            wait_until(lambda: not store.ledger.queued(1), "the queue is empty")
            games = list(store.catalogue.games())
        leaves = leaves_at(self.servers[0])
        told = [tuple(leaf.decode().split()[:2]) for leaf in leaves]
        assert sorted(told) == sorted(
            [("start", game.game_id) for game in games]
            + [("end", game.game_id) for game in games if not game.is_running]
        )
        assert {("end", game_id) for game_id in self.ended} <= set(told)
        assert len({head.split()[0] for head in self.heads}) == 1
        for _, size, top, *_ in map(bytes.split, self.heads):
            assert int(size) <= len(leaves)
            assert root(leaves[: int(size)]) == b64decode(top)
        while len(self.feed) < len(told):
            self._attempt(self._follow)
        assert [("end" if each.ended else "start", each.game.game_id) for each in self.feed] == told
        self._club.run("audit", *chain(*[["--ledger-head", path] for path in self.saved_heads()]))
        return leaves

    def saved_heads(self):
        for number, head in enumerate(sorted(self.heads)):
            (path := self._club.folder / f"head{number}.txt").write_bytes(head)
            yield path

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stop.set()
        self._stack.close()

    def _serve(self):
        return self._stack.enter_context(self._club.serve("--http-port", *free_ports(1)))

    def _repeat(self, job):
        while not self._stop.wait(0.02):
            self._attempt(job)

    def _attempt(self, job):
        with suppress(
            grpc.RpcError, OSError, HTTPException, ValueError
        ):  # The last: a closed channel.
            job(random.choice(self.servers))

    def _play(self, server):
        request = pb.CreateGameRequest(ruleset="pepper", request_id=secrets.token_urlsafe(24))
        game = server.stub.CreateGame(request, timeout=30)
        at = {"state": game.update.state, "token": game.tokens.host}
        server.stub.Apply(pb.ApplyRequest(action={"abort": {}}, **at), timeout=30)
        self.ended.append(game.game_id)

    def _keep_head(self, server):
        self.heads.add(fetch(server, "checkpoint"))

    def _follow(self, server):
        request = pb.WatchGamesRequest(after=self.feed[-1].place if self.feed else "")
        for reply in server.stub.WatchGames(request, timeout=1):
            self.feed.append(reply)


def test_heads_and_the_feed_hold_through_kills_a_rotation_and_a_backup(log, tmp_path):
    club = Club(tmp_path, log)
    with Crowd(club) as crowd:
        crowd.carry_on()
        crowd.kill_and_restart(0)
        new_key = club.invoke("keys", "add").stdout.strip()
        wait_until(lambda: all(new_key in each.stderr() for each in crowd.servers), "both have it")
        club.run("keys", "activate", new_key)
        club.run("backup", tmp_path / "backup.sqlite")
        crowd.kill_and_restart(1)
        crowd.carry_on()
        crowd.kill_and_restart(0)
        crowd.carry_on()
        leaves = crowd.check()
        sizes = {path: int(path.read_bytes().split()[1]) for path in crowd.saved_heads()}
    hints = {b64decode(head.split()[-1])[:4] for head in crowd.heads}
    assert len(hints) == 2, "both keys have signed heads"

    restored = Club(tmp_path, tmp_path / "restored.sqlite", club.keys_file)
    restored.run("restore", tmp_path / "backup.sqlite")
    with restored.serve("--http-port", *free_ports(1)) as server:
        after = leaves_at(server)
    kept = next(index for index, leaf in enumerate(after) if leaf.startswith(b"restored "))
    assert after[:kept] == leaves[:kept]
    assert min(sizes.values()) <= kept < max(sizes.values())
    for path, size in sizes.items():
        restored.run("audit", "--ledger-head", path, exit_code=int(size > kept))


def test_heads_and_the_feed_hold_through_a_failover(tmp_path):
    with Postgres() as primary, Postgres(standby_of=primary) as standby:
        club = Club(tmp_path, primary.url().replace("@", f"@127.0.0.1:{standby.port},"))
        name_standby(primary, "*")
        with Crowd(club) as crowd:
            crowd.carry_on()
            primary.stop(crash=True)
            standby.execute("SELECT pg_promote()")
            crowd.carry_on()
            crowd.check()


def test_a_head_that_only_the_primary_has_is_told_to_nobody(tmp_path):
    with Postgres() as primary:
        club = Club(tmp_path, primary.new_database())
        game_id = club.add_game()
        with open_log(club.log, writable=True) as store:
            leaf = NewLeaf(GameLeaf(Kind.START, game_id, store.read(game_id, 0)[0].hash()))
            rows = Sequencer(store).tip().grow([leaf], club.keyring().active)
            name_standby(primary, "lost")
            stop = threading.Event()

            def cut_waits_short():
                while not stop.wait(0.01):
                    primary.execute(f"SELECT pg_cancel_backend(pid) FROM {WAITING}")

            (cutter := threading.Thread(target=cut_waits_short)).start()
            try:
                with pytest.raises(LogUnavailable):
                    store.ledger.extend(rows, [])
                heads = "SELECT count(head) FROM tablewright.leaves"
                assert primary.execute(heads, club.log) == [(1,)]
                for read in (store.ledger.head, lambda: store.ledger.leaves_of(game_id)):
                    with pytest.raises(LogUnavailable):
                        read()
            finally:
                stop.set()
                cutter.join()
                name_standby(primary, "")
