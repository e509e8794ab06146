"""Connect's own Python client, with its default settings. It gzips every request."""

import pytest
from connectrpc.client import ConnectClientSync
from connectrpc.compat import google_protobuf_binary_codec, google_protobuf_json_codec
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType

from tablewright.v1 import referee_pb2 as pb
from tests.http_port.connect import SERVICE, method_of, reply_type


def called_with(request):
    method = method_of(request)
    info = MethodInfo(
        name=method.name,
        service_name=SERVICE.full_name,
        input=type(request),
        output=reply_type(method),
        idempotency_level=IdempotencyLevel.UNKNOWN,
        stream_type=StreamType.SERVER_STREAM if method.server_streaming else StreamType.UNARY,
    )
    return {"request": request, "method": info}


@pytest.mark.parametrize("codec", [google_protobuf_binary_codec, google_protobuf_json_codec])
def test_it_creates_ends_and_watches_a_game(server, codec, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ConnectClientSync(server.url, codec=codec()) as client:
        game = client.execute_unary(**called_with(pb.CreateGameRequest(ruleset="pepper")))
        host = {"token": game.tokens.host}
        abort = pb.ApplyRequest(state=game.update.state, action={"text": "abort"}, **host)
        aborted = client.execute_unary(**called_with(abort)).update
        watch = pb.WatchGameRequest(game_id=game.game_id, **host)
        replies = client.execute_server_stream(**called_with(watch))
        assert [reply.update for reply in replies] == [game.update, aborted]
