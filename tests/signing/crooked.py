"""A crooked operator. It has a real server's keys and log, and stands between that server and the players."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import grpc
from google.protobuf.message_factory import GetMessageClass

from tablewright.checks.playback import Playback
from tablewright.engine.game import ABORT
from tablewright.log.location import open_log
from tablewright.log.values import Append
from tablewright.match.deeds import BY_HOST, Deed
from tablewright.referee.keys.keyring import parse_keys
from tablewright.referee.keys.signing import sign_deed
from tablewright.v1 import referee_pb2 as pb
from tests.log.editing import opened
from tests.postgres import new_log
from tests.replay.command_line import AS_A_STRANGER, run, run_json
from tests.replay.signed_games import in_base64, save_keys, save_record
from tests.servers import Server

_SERVICE = pb.DESCRIPTOR.services_by_name["RefereeService"]


class Front:
    """What players call. It notes each request, and passes it to the real server by way of `meddle`."""

    def __init__(self, stub):
        self._stub = stub
        self.behave()
        handlers = {method.name: self._handler(method) for method in _SERVICE.methods}
        service = grpc.method_handlers_generic_handler(_SERVICE.full_name, handlers)
        self._server = grpc.server(ThreadPoolExecutor(4), [service])
        self.address = f"127.0.0.1:{self._server.add_insecure_port('127.0.0.1:0')}"
        self._server.start()

    def behave(self):
        self.heard = []
        self.meddle = lambda request, forward: forward(request)

    def actions(self):
        return [request for request in self.heard if isinstance(request, pb.ApplyRequest)]

    def close(self):
        self._server.stop(0).wait()

    def _handler(self, method):
        def replies(request, context):
            self.heard.append(type(request).FromString(request.SerializeToString()))
            try:
                reply = self.meddle(request, getattr(self._stub, method.name))
                if reply is None:
                    context.abort(grpc.StatusCode.UNAVAILABLE, "It never came.")
                if method.server_streaming:
                    context.add_callback(reply.cancel)
                yield from reply if method.server_streaming else [reply]
            except grpc.RpcError as error:
                context.set_trailing_metadata(error.trailing_metadata())
                context.abort(error.code(), error.details())

        codec = GetMessageClass(method.input_type).FromString, lambda m: m.SerializeToString()
        if method.server_streaming:
            return grpc.unary_stream_rpc_method_handler(replies, *codec)
        return grpc.unary_unary_rpc_method_handler(lambda *call: next(replies(*call)), *codec)


class Books:
    """One game in the log. To get a deed past the table's rules, bend `match` before writing it."""

    def __init__(self, operator, game_id):
        self._store, self._key = operator.store, operator.key
        self.secret = self._store.game(game_id).seed
        playback = Playback(game_id, self.secret, is_own=True)
        for link in self._store.links(game_id):
            self.match, self._last = playback.take(link), link

    def write(self, deed):
        self.match, last = self.match.after(deed, self.match.time_ms), self._last
        self._last = sign_deed(self._key, last.game_id, last.hash(), self.match)
        ends_game = self.match.game.outcome is not None
        assert self._store.append([Append(self._last, last.hash(), ends_game)]) == [True]
        return self

    def abort(self):
        return self.write(Deed(BY_HOST, None, ABORT, ""))


class Operator(ExitStack):
    def __init__(self, store, folder):
        super().__init__()
        self._log, self._folder, keys = new_log(store, folder), folder, folder / "keys.json"
        assert run("keys", "init", "--keys-file", keys).exit_code == 0
        self.key = parse_keys(keys.read_text(), keys.name).active
        server = self.enter_context(Server(folder, "--log", self._log, "--keys-file", keys))
        self.stub = server.stub
        """Its own way to the real server."""
        self.store = self.enter_context(open_log(self._log, writable=True))
        self.front = Front(self.stub)
        self.callback(self.front.close)

    def books(self, game_id):
        return Books(self, game_id)

    def as_host(self, created, action, **fields):
        host = {"token": created.tokens.host}
        state = self.stub.GetGame(pb.GetGameRequest(game_id=created.game_id, **host)).update.state
        self.stub.Apply(pb.ApplyRequest(state=state, action={"text": action}, **host, **fields))

    def go_back(self, game_id, position):
        with opened(self._log) as log:
            log.execute("DELETE FROM entries WHERE game_id = ? AND position > ?", game_id, position)

    def audit(self, game_id, *players, key=None):
        """The real command's report on the game's record, with these players' receipts and key."""
        links = list(self.store.links(game_id))
        is_over = not self.store.game(game_id).is_running
        record = save_record(self._folder / "record.jsonl", links, [self.key], is_over)
        options = ["--public-key", save_keys(self._folder / "public.json", self.key)]
        for number, player in enumerate(players):
            player.save_receipt(path := self._folder / f"{player.id}-{number}.json")
            options += ["--receipt", path]
        if key is not None:
            options += ["--player-key", f"Ann={in_base64(key.public_key)}"]
        _, report = run_json("audit", record, *options, env=AS_A_STRANGER)
        assert report["errors"] == []
        return report["games"]

    def findings(self, game_id, *players, key=None):
        games = self.audit(game_id, *players, key=key)
        return [(each["reason"], each["position"]) for game in games for each in game["findings"]]
