"""A kill leaves all of a call's games, or none."""

import threading
from collections import Counter
from contextlib import suppress
from itertools import count

import grpc
import pytest

from tablewright.log.errors import LogError
from tablewright.log.location import open_log
from tablewright.log.values import StoredGame, WholeGame
from tablewright.v1.log_pb2 import Entry
from tests.log.chains import game_id, link
from tests.postgres import log_in_each_store  # noqa: F401
from tests.rounds.rounds import round_request
from tests.server.calls import eventually
from tests.servers import Server, run_command

TABLES = 40


def rounds_in(log):
    with open_log(log, writable=False) as store:
        firsts = [store.read(game.game_id, 0, 1)[0] for game in store.catalogue.games()]
    return Counter(Entry.FromString(first.entry).setup.round[0] for first in firsts)


def test_a_killed_server_leaves_whole_rounds_and_a_repeat_completes_the_rest(log, tmp_path):
    asked, answered = [], []

    def create_until_killed(stub, caller):
        with suppress(grpc.RpcError, ValueError):  # The second is for a channel that is closed.
            for number in count():
                asked.append(request := round_request(TABLES, request_id=f"{caller}/{number:032}"))
                answered.append((request, stub.CreateGames(request)))

    with Server(tmp_path, "--log", log, *keys_in(tmp_path)) as server:
        callers = [
            threading.Thread(target=create_until_killed, args=[server.stub, n]) for n in range(3)
        ]
        for caller in callers:
            caller.start()
        eventually(lambda: len(answered) >= 2)
        server.kill()
        for caller in callers:
            caller.join()
    # PostgreSQL may finish a commit while the log is being read.
    eventually(lambda: set(rounds_in(log).values()) == {TABLES})

    with Server(tmp_path, "--log", log, *keys_in(tmp_path)) as server:
        again = [(request, server.stub.CreateGames(request)) for request in asked]
    assert all(each in again for each in answered)
    assert list(rounds_in(log).values()) == [TABLES] * len(asked)


def keys_in(folder):
    if not (keys := folder / "keys.json").exists():
        run_command("keys", "init", "--keys-file", keys, check=True)
    return "--keys-file", keys


def test_a_write_that_fails_at_its_last_game_adds_none(log):
    def whole(number, *positions):
        links = [link(number, position) for position in positions]
        return WholeGame(StoredGame(game_id(number), 0, b"seed"), links)

    with open_log(log, writable=True) as store:
        with pytest.raises(LogError):
            store.create_all([whole(1, 0), whole(2, 0, 0)])
        assert store.create_all([whole(3, 0)])
        assert not store.create_all([whole(1, 0), whole(3, 0)])
        assert store.running_among([game_id(number) for number in (1, 2, 3)]) == [game_id(3)]
        assert (store.read(game_id(1), 0), len(store.ledger.queued(9))) == ([], 1)
