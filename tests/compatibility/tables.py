"""A set's two games with a clock, a bot and every table action. One is left waiting for a person."""

import json
import time
from functools import partial
from types import SimpleNamespace

from tablewright.record.snapshots import INTERVAL
from tablewright.referee.running.timekeeper import GAP_MS
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import Action
from tablewright.v1.log_pb2 import SENDER_CLOCK
from tests.server.calls import Table, eventually
from tests.servers import Server, run_command

API_KEY, OWNER = "a-key-that-guards-nothing", "club"
HOSTS_REQUEST_ID = "a-request-id-that-guards-nothing"
PEOPLE, BOT = (0, 1), 2
WEEK_MS = 7 * 24 * 3600 * 1000


def ids_in(files):
    """The first set has no such games."""
    path = files / "tables.json"
    games = json.loads(path.read_text()) if path.exists() else {}
    return {game["game_id"] for game in games.values()}


def serve(data, *arguments, **options):
    """Its stub sends the owner's API key."""
    (data / "api-keys").write_text(f"{API_KEY} {OWNER}\n")
    server = Server(data, "--api-key-file", data / "api-keys", *arguments, **options)
    metadata = [("authorization", f"Bearer {API_KEY}")]
    calls = {name: partial(call, metadata=metadata) for name, call in vars(server.stub).items()}
    server.stub = SimpleNamespace(**calls)
    return server


def play(folder, data):
    with serve(data, "--timeout-grace", 0) as server:
        (finished, _), (running, old_tokens) = _begin(server), _begin(server)
    time.sleep(GAP_MS / 1000)  # An outage.
    with serve(data) as server:
        finished.stub = running.stub = server.stub
        while _on_turn(finished).HasField("turn"):
            finished.do()
        while _on_turn(running).position <= INTERVAL:
            running.do()
    (folder / "table.sealed").write_bytes(running.state.sealed)
    record = "--game", finished.id, "--output", folder / "table.record.jsonl"
    run_command("export", "--data", data, *record, check=True)
    tokens = {"seats": list(running.tokens.seats), "host": running.tokens.host, **old_tokens}
    games = {
        "finished": {"game_id": finished.id, "scores": list(finished.update.scores)},
        "running": {
            "game_id": running.id,
            "tokens": tokens,
            "banks_ms": [clock.bank_ms for clock in running.update.clocks],
        },
    }
    (folder / "tables.json").write_text(json.dumps(games, indent=2) + "\n")


def _begin(server):
    """The table, and the tokens that seat 0 and the host had at first."""
    rules = {"hand_limit": "3", "target_score": "100"}
    clock = {"move_ms": 1500, "increment_ms": 100}
    table = Table(
        server,
        player_count=3,
        table_rules=rules,
        clock=clock,
        bots=[{"seat": BOT, "level": "BOT_LEVEL_STRONG"}],
        start_paused=True,
    )
    old_tokens = {"old": table.tokens.seats[0], "old_host": table.tokens.host}
    table.tokens.host = _replace(table, host=True, request_id=HOSTS_REQUEST_ID)
    by_host = partial(table.do, token=table.tokens.host)
    by_host("resume")
    next(reply for reply in table.watch() if reply.update.sender == SENDER_CLOCK)
    by_host("pause")
    for seat in PEOPLE:
        by_host(Action(table={"give_time": {"time_ms": WEEK_MS}}), seat=seat)
    for word in ("leave", "return"):
        table.do(word, token=table.tokens.seats[1])
    table.tokens.seats[0] = _replace(table, seat=0)
    by_host("resume")
    _on_turn(table)
    return table, old_tokens


def _replace(table, **fields):
    request = pb.ReplaceTokenRequest(game_id=table.id, token=table.tokens.host, **fields)
    return table.stub.ReplaceToken(request).token


def _on_turn(table):
    """Wait until the bot has moved, so that the game is over or a person is to move."""

    def latest():
        table.update = table.latest()
        return table.update.turn != BOT

    eventually(latest)
    return table.update
