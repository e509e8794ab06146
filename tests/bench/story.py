"""What the story costs a server: python -m tests.bench.story

One caller plays the same refereed game again and again, one `Apply` at a time, asking for more or less.
"""

import json
import statistics
import tempfile
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

from google.protobuf.json_format import MessageToJson, ParseDict

from tablewright import compiled
from tablewright.v1 import referee_pb2 as pb
from tests.bench.measuring import cpu_seconds, family
from tests.plugins.installing import install_hearts, python_path
from tests.server.calls import Table
from tests.servers import Server

ROUNDS = 7
GAMES = {"pepper": {}, "ginny-o": {}, "hearts": {"target_score": "30"}}
ASKED = [pb.Include(), pb.Include(story=True), pb.Include(story=True, pictures=True)]


def new_table(server, ruleset):
    return Table(server, ruleset, player_count=4, table_rules=GAMES[ruleset], labels={"seed": "1"})


def bots_moves(table):
    while table.update.HasField("turn"):
        yield (action := table.request().action)
        table.do(action)


def in_json(connection):
    def apply(request):
        path, headers = "/tablewright.v1.RefereeService/Apply", {"content-type": "application/json"}
        connection.request("POST", path, MessageToJson(request, indent=None), headers)
        return ParseDict(json.load(connection.getresponse()), pb.ApplyResponse())

    return apply


def us_a_move(server, apply, table, moves, include):
    pids = family(server.process.pid)
    start = cpu_seconds(pids)
    for action in moves:
        table.update = apply(table.request(action, include=include)).update
    return (cpu_seconds(pids) - start) / len(moves) * 1e6


def measure(server, apply, ruleset):
    """A plain move's µs, and the median ratio to that of each other kind."""
    moves = list(bots_moves(new_table(server, ruleset)))
    rounds = [
        [us_a_move(server, apply, new_table(server, ruleset), moves, each) for each in ASKED]
        for _ in range(ROUNDS)
    ]
    figures = [(plain, story / plain, both / plain) for plain, story, both in rounds]
    return [statistics.median(column) for column in zip(*figures, strict=True)]


def main(folder):
    env = {"PYTHONPATH": python_path(install_hearts(folder / "plugins"))}
    with (
        Server(folder / "data", "--http-port", 0, env=env) as server,
        closing(HTTPConnection(server.url.removeprefix("http://"))) as connection,
    ):
        print(
            f"With the {compiled.description()}: a move's µs, and ratios with the story and pictures"
        )
        for ruleset in GAMES:
            for name, apply in [("gRPC", server.stub.Apply), ("JSON", in_json(connection))]:
                plain, story, both = measure(server, apply, ruleset)
                print(f"{ruleset:8} {name:5} {plain:6.0f} {story:5.2f} {both:5.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
