"""Bots that play through failures, and the check that the log then holds all that they were told.

with Bots([address]) as bots:
    bots.wait_for_moves(20)
    ...  # Break something, and mend it.
bots.check_log(log)
"""

import itertools
import random
import secrets
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from tablewright.log.location import open_log
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.log_pb2 import Entry
from tablewright.v1.referee_pb2_grpc import RefereeServiceStub
from tests.servers import run_command

PATIENCE_SECONDS = 180

# A server that stops closes its connections, which cancels the calls on them.
_OUTCOME_UNKNOWN = {
    grpc.StatusCode.UNAVAILABLE,
    grpc.StatusCode.DEADLINE_EXCEEDED,
    grpc.StatusCode.CANCELLED,
}
_CHANNEL_OPTIONS = [
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 100),
]
_GAMES = [
    {"ruleset": "pepper", "player_count": 4, "table_rules": {"hand_limit": "1"}},
    {"ruleset": "pepper", "player_count": 3, "table_rules": {"hand_limit": "2"}},
    {"ruleset": "pepper", "player_count": 2, "table_rules": {"hand_limit": "2"}},
    {"ruleset": "ginny-o", "player_count": 2},
]


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.02)


def is_serving(server):
    reply = HealthStub(server.channel).Check(HealthCheckRequest(), timeout=60)
    return reply.status == HealthCheckResponse.SERVING


class Bots:
    """Each of `tables` threads plays game after game, and sends each call to any of the addresses.

    A call whose outcome is unknown is repeated. Any other refusal fails the test. Leaving the `with`
    block plays the games in hand to their ends.
    """

    def __init__(self, addresses, tables=4, api_key=None, credentials=None):
        self._channels = [
            grpc.secure_channel(address, credentials, _CHANNEL_OPTIONS)
            if credentials
            else grpc.insecure_channel(address, _CHANNEL_OPTIONS)
            for address in addresses
        ]
        self._stubs = [RefereeServiceStub(channel) for channel in self._channels]
        self._metadata = [("authorization", f"Bearer {api_key}")] if api_key else []
        self._lock = threading.Lock()
        self._finishing = self._giving_up = False
        self.acknowledged = {}
        """For each game, its (seat, action, receipt) in order. The first is the creation's."""
        self.moves = 0
        self.repeats = Counter()
        """The calls that had to be repeated, by method."""
        self._threads = ThreadPoolExecutor(tables)
        self._tables = [self._threads.submit(self._play, number) for number in range(tables)]

    def wait_for_moves(self, count):
        """Wait until so many more actions have been acknowledged."""
        goal = self.moves + count
        self.wait_until(lambda: self.moves >= goal, "the bots move")

    def wait_until(self, condition, what):
        """Fails at once if a bot does."""
        wait_until(lambda: condition() or any(table.done() for table in self._tables), what)
        for table in self._tables:
            if table.done():
                table.result()

    def check_log(self, log, others=()):
        """Each acknowledged action is in the log exactly once, each game is over, and the audit is clean.

        `others` are the ids of the games in the log that the bots did not play.
        """
        assert self.acknowledged
        with open_log(str(log), writable=False) as store:
            assert {game.game_id for game in store.catalogue.games()} == {
                *self.acknowledged,
                *others,
            }
            assert list(store.catalogue.games(running_only=True)) == []
            for game_id, acknowledged in self.acknowledged.items():
                links = list(store.links(game_id))
                entries = [Entry.FromString(link.entry) for link in links]
                assert [(link.position, link.digest(), link.signature) for link in links] == [
                    (receipt.position, receipt.digest, receipt.signature)
                    for _, _, receipt in acknowledged
                ]
                assert [(entry.seat, entry.action) for entry in entries[1:]] == [
                    (seat, action) for seat, action, _ in acknowledged[1:]
                ]
                assert entries[-1].events[-1].HasField("ended")
        audit = run_command("audit", "--log", log, "--trust-signer")
        assert audit.returncode == 0, audit.stdout + audit.stderr

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        self._finishing, self._giving_up = True, failure is not None
        self._threads.shutdown()
        for channel in self._channels:
            channel.close()
        if failure is None:
            for table in self._tables:
                table.result()

    def _play(self, number):
        chooser = random.Random(number)
        for game in itertools.islice(itertools.cycle(_GAMES), number, None):
            if self._finishing:
                return
            request = pb.CreateGameRequest(request_id=secrets.token_urlsafe(24), **game)
            created = self._call(chooser, "CreateGame", request)
            update = created.update
            acknowledged = self.acknowledged[created.game_id] = [(None, None, update.receipt)]
            while not update.HasField("outcome"):
                seat = update.turn
                at = {"state": update.state, "token": created.tokens.seats[seat]}
                action = self._call(chooser, "SuggestAction", pb.SuggestActionRequest(**at)).action
                update = self._call(chooser, "Apply", pb.ApplyRequest(action=action, **at)).update
                acknowledged.append((seat, action, update.receipt))
                with self._lock:
                    self.moves += 1

    def _call(self, chooser, method, request):
        deadline = time.monotonic() + PATIENCE_SECONDS
        is_first = True
        while True:
            assert not self._giving_up
            try:
                call = getattr(chooser.choice(self._stubs), method)
                return call(request, timeout=30, metadata=self._metadata)
            except grpc.RpcError as error:
                if error.code() not in _OUTCOME_UNKNOWN or time.monotonic() > deadline:
                    raise
            with self._lock:
                self.repeats[method] += is_first
            is_first = False
            time.sleep(0.05)
