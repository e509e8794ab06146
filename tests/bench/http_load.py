"""Moves over the HTTP port, and the same requests to an empty handler."""

import asyncio
from base64 import b64decode
from contextlib import ExitStack
from functools import partial
from itertools import cycle
from time import perf_counter
from types import SimpleNamespace
from urllib.parse import urlsplit

import orjson
from google.protobuf.json_format import MessageToDict

from tablewright.v1 import referee_pb2 as pb
from tests.bench import load
from tests.bench.games import bot_games
from tests.bench.measuring import alternate, scorecard, time_server
from tests.bench.peer_servers import start_empty_http
from tests.servers import Server

TARGETS = {"http_binary": ("empty_http_binary", 0.5), "http_json": ("empty_http_json", 0.25)}

_API_KEY = "the-benchmark's-key"


def _written(request, codec):
    body = orjson.dumps(MessageToDict(request)) if codec == "json" else request.SerializeToString()
    head = (
        f"POST {load.METHOD}Apply HTTP/1.1\r\nhost: localhost\r\nconnect-protocol-version: 1\r\n"
        f"content-type: application/{codec}\r\ncontent-length: {len(body)}\r\n\r\n"
    )
    return head.encode() + body


class _OpenLane:
    """Its requests are written beforehand and its replies are not parsed, so the load stays light."""

    def __init__(self, requests):
        self.request = cycle(requests).__next__

    async def prepare(self, moves):
        pass

    def take(self, reply):
        pass


class _TokenLane(load.RefereedLane):
    def request(self):
        return _written(super().request(), "json")

    def take(self, reply):
        update = orjson.loads(reply)["update"]
        state = {"sealed": b64decode(update["state"]["sealed"])}
        super().take(pb.Update(position=update["position"], state=state))


async def _reply(reader):
    head = await reader.readuntil(b"\r\n\r\n")
    body = await reader.readexactly(int(head.partition(b"content-length:")[2].partition(b"\r")[0]))
    assert head.startswith(b"HTTP/1.1 200"), body
    return body


def _posted(pid, port, lanes, moves):
    """Each game has a connection of its own, which is opened before the clock starts."""

    async def contestant():
        for lane in lanes:
            await lane.prepare(moves)
        connections = [await asyncio.open_connection("127.0.0.1", port) for _ in lanes]

        async def play(number, lane):
            (reader, writer), latencies = connections[number], []
            for _ in range(moves):
                request, sent = lane.request(), perf_counter()
                writer.write(request)
                lane.take(await _reply(reader))
                latencies.append(perf_counter() - sent)
            return latencies

        try:
            return await time_server(pid, load.all_lanes(play, lanes))
        finally:
            for _, writer in connections:
                writer.close()

    return contestant


def contestants(stack, folder, games, moves):
    """`games` are those of `open_unary`."""

    def start(name, *arguments):
        server = stack.enter_context(Server(folder / name, "--http-port", 0, *arguments))
        return server, (server.process.pid, urlsplit(server.url).port)

    (_, ours), empty, found = start("http"), start_empty_http(stack), {}
    for name, codec in (("binary", "proto"), ("json", "json")):
        written = [[_written(load.open_request(move), codec) for move in game] for game in games]
        found[f"http_{name}"] = _posted(*ours, list(map(_OpenLane, written)), moves)
        found[f"empty_http_{name}"] = _posted(*empty, list(map(_OpenLane, written)), moves)

    keyed, address = start("http-keyed", "--api-key", _API_KEY)
    create = partial(keyed.stub.CreateGame, metadata=[("authorization", f"Bearer {_API_KEY}")])
    site = SimpleNamespace(stub=SimpleNamespace(CreateGame=create))
    found["http_token"] = _posted(*address, [_TokenLane(site, keyed.log) for _ in games], moves)
    return found


async def compare_http(folder, rounds, moves):
    """The comparison's HTTP rows alone."""
    with ExitStack() as stack:
        games = bot_games("pepper", load.GAMES_AT_ONCE)
        return scorecard(await alternate(contestants(stack, folder, games, moves), rounds), TARGETS)
