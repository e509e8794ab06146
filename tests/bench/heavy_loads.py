"""What one caller can do to keep a server busy. Each load runs in a process of its own.

A load is a function that is given the server, and returns its callers. Each caller makes its call
again as soon as it is answered or, if it is shed, after the pause that the Python client takes.
"""

import asyncio
import random
from functools import partial
from types import SimpleNamespace

import grpc
import uvloop

from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.referee_pb2_grpc import RefereeServiceStub
from tests.bench.load import METHOD
from tests.rounds.rounds import round_request
from tests.server import heavy_calls
from tests.server.calls import Table

_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 2.0


def _unary(server, method, request, callers):
    """Replies are left unparsed, so that the load takes little of the machine."""
    call = server.channel.unary_unary(METHOD + method)
    return [partial(call, request.SerializeToString())] * callers


def _streamed(server, method, request, callers):
    call, encoded = server.channel.unary_stream(METHOD + method), request.SerializeToString()

    async def read_all():
        async for _ in call(encoded):
            pass

    return [read_all] * callers


def resumed_watches(server):
    request = pb.WatchGameRequest(**server.long_game, from_position=server.entries - 1)
    return _streamed(server, "WatchGame", request, 200)


def whole_watches(server):
    return _streamed(server, "WatchGame", pb.WatchGameRequest(**server.long_game), 200)


def get_game(server):
    return _unary(server, "GetGame", pb.GetGameRequest(**server.long_game), 200)


def get_record(server):
    return _streamed(server, "GetRecord", pb.GetRecordRequest(**server.long_game), 200)


def repeated_creation(server):
    return _unary(server, "CreateGame", pb.CreateGameRequest.FromString(server.creation), 200)


def new_games(server):
    return _unary(server, "CreateGame", pb.CreateGameRequest(ruleset="pepper"), 200)


def rounds(server):
    return _unary(server, "CreateGames", round_request(200, clock={"bank_ms": 10**7}), 1)


def crowd(server):
    table, stub = (
        Table(server, table_rules={"hand_limit": "1000"}),
        RefereeServiceStub(server.channel),
    )
    watch = pb.WatchGameRequest(game_id=table.id, token=table.tokens.spectator)

    async def move():
        await asyncio.sleep(0.5)
        table.update = (await stub.Apply(table.request("pass"))).update

    return [move, *_streamed(server, "WatchGame", watch, 1000)]


def bot_tables(server):
    stub, bots = RefereeServiceStub(server.channel), [{"seat": seat} for seat in range(4)]

    async def deal():
        await asyncio.sleep(random.uniform(0, 2))
        await stub.CreateGame(pb.CreateGameRequest(ruleset="pepper", bots=bots))

    return [deal] * 200


def _scripted_batch(server, action):
    state = heavy_calls.scripted_table(server).state.open
    batch = pb.ApplyBatchRequest(state=state, requests=[{"action": {"text": action}}] * 1024)
    return _unary(server, "ApplyBatch", batch, 1)


def illegal_batch(server):
    return _scripted_batch(server, "play AS")


def legal_batch(server):
    return _scripted_batch(server, "pass")


def scripted_moves(server):
    return _unary(server, "Apply", heavy_calls.scripted_table(server).request("pass"), 32)


def scripted_stream(server):
    request = pb.ApplyStreamRequest(request=heavy_calls.scripted_table(server).request("pass"))
    call = server.channel.stream_stream(METHOD + "ApplyStream")

    async def send():
        async for _ in call(iter([request.SerializeToString()] * 64)):
            pass

    return [send]


def long_sheets(server):
    request = pb.CreateGameRequest(open={"sheet": heavy_calls.long_sheet(server.entries // 5)})
    return _unary(server, "CreateGame", request, 32)


def joker_views(server):
    table = heavy_calls.table_with_jokers(server, 2)
    request = pb.GetViewRequest(
        state=table.state, token=table.mover, include={"legal_actions": True}
    )
    return _unary(server, "GetView", request, 500)


def strong_hints(server):
    table = heavy_calls.table_with_jokers(server, 2)
    request = pb.SuggestActionRequest(
        state=table.state, token=table.mover, level="BOT_LEVEL_STRONG"
    )
    return _unary(server, "SuggestAction", request, 200)


def wide_batch(server):
    tables = [heavy_calls.wide_table(server) for _ in range(320)]
    stub = RefereeServiceStub(server.channel)

    async def send():
        batch = pb.ApplyBatchRequest(requests=map(heavy_calls.exchange, tables))
        for table, result in zip(tables, (await stub.ApplyBatch(batch)).results, strict=True):
            if result.HasField("update"):
                table.update = result.update

    return [send]


def empty_calls(server):
    """The control: these cost nothing but the calls themselves."""
    return _unary(server, "ListRulesets", pb.ListRulesetsRequest(), 200)


LOADS = {
    load.__name__: load
    for load in [
        resumed_watches,
        whole_watches,
        get_game,
        get_record,
        repeated_creation,
        new_games,
        rounds,
        crowd,
        bot_tables,
        illegal_batch,
        legal_batch,
        scripted_moves,
        scripted_stream,
        long_sheets,
        joker_views,
        strong_hints,
        wide_batch,
        empty_calls,
    ]
}


def generate(name, facts, orders):
    """Say when the load is ready, start it when told, and when told again say how its calls ended."""
    uvloop.run(_generate(LOADS[name], SimpleNamespace(**facts), orders))


async def _generate(load, server, orders):
    ended = {"answered": 0, "failed": 0}

    async def repeat(call):
        pause = _FIRST_PAUSE
        while True:
            try:
                await call()
            except grpc.aio.AioRpcError:
                ended["failed"] += 1
                await asyncio.sleep(pause * random.uniform(0.5, 1))
                pause = min(2 * pause, _LONGEST_PAUSE)
            else:
                ended["answered"] += 1
                pause = _FIRST_PAUSE

    with grpc.insecure_channel(server.address) as blocking:
        async with grpc.aio.insecure_channel(server.address) as server.channel:
            server.stub = RefereeServiceStub(blocking)
            callers = load(server)
            orders.send("ready")
            orders.recv()
            tasks = [asyncio.create_task(repeat(call)) for call in callers]
            await asyncio.to_thread(orders.recv)
            orders.send(ended)
            await asyncio.gather(*tasks)
