"""Driving Tablewright's server: many games at once, each waiting for a reply before its next move."""

import asyncio
from collections import deque
from itertools import chain, cycle, islice
from time import perf_counter

import grpc

from tablewright.checks.playback import Playback
from tablewright.log.location import open_log
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import Action, OpenState, State
from tests.bench.games import bot_moves
from tests.bench.measuring import time_server
from tests.signing import players

GAMES_AT_ONCE = 32
BATCH = 256
METHOD = "/tablewright.v1.RefereeService/"


def connect(address):
    """A connection of its own, so that several are shared out among a server's workers."""
    return grpc.aio.insecure_channel(address, [("grpc.use_local_subchannel_pool", 1)])


def open_request(move):
    state = State(open=OpenState.FromString(move.state))
    return pb.ApplyRequest(state=state, action=Action.FromString(move.action))


class OpenLane:
    """One open game after another."""

    def __init__(self, games):
        self._requests = cycle([open_request(move) for move in chain(*games)])

    async def prepare(self, moves):
        pass

    def request(self):
        return next(self._requests)

    def take(self, update):
        assert update.position, "the move was refused"


class RefereedLane:
    """One refereed game after another.

    Their seeds are the server's secret, so the bots' moves are worked out beforehand from its log.
    That keeps the load generator light, and costs the server nothing.
    """

    def __init__(self, server, location, clock=None, **rules):
        self._stub, self._location, self._rules = server.stub, location, rules
        self._clock = clock
        self._coming = deque()
        self._state = None
        self.game = None

    async def prepare(self, moves):
        while len(self._coming) < moves:
            request = pb.CreateGameRequest(
                ruleset="pepper", table_rules=self._rules, clock=self._clock
            )
            self.game = created = self._stub.CreateGame(request)
            requests = [
                pb.ApplyRequest(
                    action=Action.FromString(move.action), token=created.tokens.seats[move.seat]
                )
                for move in _moves_to_come(self._location, created.game_id)
            ]
            requests[0].state.CopyFrom(created.update.state)
            self._coming += requests

    def request(self):
        request = self._coming.popleft()
        if not request.HasField("state"):
            request.state.sealed = self._state
        return request

    def take(self, update):
        assert update.position, "the move was refused"
        self._state = update.state.sealed


class SignedLane:
    """One game after another in which players sign. Sitting and cutting are not timed."""

    def __init__(self, server, location):
        self._stub, self._location = server.stub, location
        self._coming = deque()
        self._update = None

    async def prepare(self, moves):
        while len(self._coming) < moves:
            created = players.create(self._stub)
            seated = players.dealt(self._stub, created)
            first = seated[0].update()
            for move in _moves_to_come(self._location, created.game_id):
                self._coming.append((seated[move.seat], Action.FromString(move.action), first))
                first = None

    def request(self):
        player, action, first = self._coming.popleft()
        return player.acting(action, first or self._update)

    def take(self, update):
        assert update.position, "the move was refused"
        self._update = update


def _moves_to_come(location, game_id):
    with open_log(str(location), writable=False) as log:
        playback = Playback(game_id, log.game(game_id).seed)
        for link in log.links(game_id):
            playback.take(link)
    return bot_moves(playback.match.game.copy())


async def all_lanes(play, lanes):
    return list(
        chain(*await asyncio.gather(*[play(number, lane) for number, lane in enumerate(lanes)]))
    )


def _contestant(server, lanes, moves, play):
    async def contestant():
        for lane in lanes:
            await lane.prepare(moves)
        return await time_server(server.process.pid, all_lanes(play, lanes))

    return contestant


def unary(server, channels, lanes, moves):
    codecs = pb.ApplyRequest.SerializeToString, pb.ApplyResponse.FromString
    calls = [channel.unary_unary(METHOD + "Apply", *codecs) for channel in channels]

    async def play(number, lane):
        apply, latencies = calls[number % len(calls)], []
        for _ in range(moves):
            request, sent = lane.request(), perf_counter()
            lane.take((await apply(request)).update)
            latencies.append(perf_counter() - sent)
        return latencies

    return _contestant(server, lanes, moves, play)


def streamed(server, channels, lanes, moves):
    codecs = pb.ApplyStreamRequest.SerializeToString, pb.ApplyStreamResponse.FromString
    calls = [channel.stream_stream(METHOD + "ApplyStream", *codecs) for channel in channels]

    async def play(number, lane):
        stream, latencies = calls[number % len(calls)](), []
        for _ in range(moves):
            request, sent = pb.ApplyStreamRequest(request=lane.request()), perf_counter()
            await stream.write(request)
            lane.take((await stream.read()).result.update)
            latencies.append(perf_counter() - sent)
        await stream.done_writing()
        assert await stream.code() is grpc.StatusCode.OK
        return latencies

    return _contestant(server, lanes, moves, play)


def batched(server, channel, lanes, calls):
    """Each call holds the next moves of every game."""
    apply = channel.unary_unary(METHOD + "ApplyBatch")

    async def contestant():
        batches = [
            pb.ApplyBatchRequest(requests=[lane.request() for lane in islice(cycle(lanes), BATCH)])
            for _ in range(calls)
        ]
        requests, replies = [batch.SerializeToString() for batch in batches], []

        async def send():
            latencies = []
            for request in requests:
                sent = perf_counter()
                replies.append(await apply(request))
                latencies.append(perf_counter() - sent)
            return latencies

        result = await time_server(server.process.pid, send())
        results = [
            each for reply in replies for each in pb.ApplyBatchResponse.FromString(reply).results
        ]
        result.count = sum(each.HasField("update") for each in results)
        assert result.count == calls * BATCH, "a move was refused"
        return result

    return contestant
