"""Calls on a real server, in few words."""

import json
import sqlite3
import time
from base64 import b64decode
from contextlib import closing

import grpc
import pytest
from google.rpc import error_details_pb2, status_pb2

from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import Action
from tablewright.v1.log_pb2 import Entry

SHORT_RULES = {"pepper": {"hand_limit": "2"}, "ginny-o": {"idle_round_limit": "2"}}


def refusal(call, *arguments, **options):
    """The status and reason of a call that must be refused, as "STATUS REASON"."""
    with pytest.raises(grpc.RpcError) as caught:  # noqa: PT012
        reply = call(*arguments, **options)
        if isinstance(reply, grpc.Call):
            list(reply)
    error, info = caught.value, error_details_pb2.ErrorInfo()
    status = status_pb2.Status.FromString(
        dict(error.trailing_metadata())["grpc-status-details-bin"]
    )
    assert status.details[0].Unpack(info)
    assert (status.code, status.message, info.domain) == (
        error.code().value[0],
        error.details(),
        "tablewright",
    )
    assert status.message.endswith(".")
    return f"{error.code().name} {info.reason}"


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def entries_of(stub, game_id, token):
    chunks = stub.GetRecord(pb.GetRecordRequest(game_id=game_id, token=token))
    lines = b"".join(each.chunk for each in chunks).splitlines()[1:-1]
    return [Entry.FromString(b64decode(json.loads(line)["entry"])) for line in lines]


def log_lines(server):
    return [json.loads(line) for line in server.stderr().split("\n")[:-1] if line.startswith("{")]


def query(server, sql, *values):
    with closing(sqlite3.connect(server.log, timeout=30)) as log, log:
        return log.execute(sql, values).fetchall()


class Table:
    """A game on a server. Unless told otherwise, the seat to move does what the bot suggests."""

    def __init__(self, server, ruleset="pepper", created=None, **fields):
        self.stub = server.stub
        request = pb.CreateGameRequest(ruleset=ruleset, **fields)
        self.created = created or self.stub.CreateGame(request)
        self.id, self.tokens = self.created.game_id, self.created.tokens
        self.update = self.created.update

    @property
    def state(self):
        return self.update.state

    @property
    def mover(self):
        return self.tokens.seats[self.update.turn] if self.id else ""

    @property
    def waiter(self):
        return self.tokens.seats[(self.update.turn + 1) % len(self.tokens.seats)]

    def request(self, action=None, **fields):
        if action is None:
            hint = pb.SuggestActionRequest(state=self.state, token=self.mover)
            action = self.stub.SuggestAction(hint).action
        elif isinstance(action, str):
            action = Action(text=action)
        return pb.ApplyRequest(
            **{"state": self.state, "token": self.mover, "action": action} | fields
        )

    def do(self, action=None, **fields):
        self.update = self.stub.Apply(self.request(action, **fields)).update
        return self.update

    def refusal(self, action=None, **fields):
        return refusal(self.stub.Apply, self.request(action, **fields))

    def finish(self):
        while self.update.HasField("turn"):
            self.do()
        return self.update

    def latest(self, token=None, **fields):
        request = pb.GetGameRequest(game_id=self.id, token=token or self.tokens.host, **fields)
        return self.stub.GetGame(request).update

    def watch(self, token=None, stub=None, **fields):
        request = pb.WatchGameRequest(
            game_id=self.id, token=token or self.tokens.spectator, **fields
        )
        return (stub or self.stub).WatchGame(request, timeout=120)
