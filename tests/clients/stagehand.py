"""The steps that the harness takes itself. Each public method is one."""

import json
import re
import sqlite3
import time
from base64 import b64encode
from contextlib import closing
from functools import cache
from urllib.parse import urlsplit

import grpc
from click.testing import CliRunner
from google.protobuf.json_format import ParseDict

from tablewright.cli import main
from tablewright.server.calls.listing import MAX_GAMES_SCANNED
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import State
from tablewright.v1.log_pb2 import Entry
from tablewright_client.engine import LocalGame
from tests.clients import first_leaves
from tests.clients.drivers import as_json
from tests.clients.http_proxy import HttpProxy
from tests.clients.proxy import Fault, Forgery, Proxy
from tests.plugins.installing import in_this_process
from tests.signing.players import Player

_PATIENCE_SECONDS = 60


def wait_until(condition):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.01)


@cache
def _buried_game(server):
    """A game under more games than a page looks at. They are made once for all clients."""
    pepper = pb.CreateGameRequest(ruleset="pepper")
    game = server.stub.CreateGame(pb.CreateGameRequest(ruleset="pepper", labels={"buried": "yes"}))
    time.sleep(0.002)
    for _ in range(0, MAX_GAMES_SCANNED, 20):
        calls = [server.stub.CreateGame.future(pepper) for _ in range(20)]
        end_ms = 1 + max(call.result().update.time_ms for call in calls)
    time.sleep(0.002)
    span = {"createdFromMs": str(game.update.time_ms), "createdBeforeMs": str(end_ms)}
    return {"id": game.game_id, "request": {"labels": {"buried": "yes"}, **span}}


@cache
def _disagreement():
    """Found afresh in each run, since the bots may change. Late in a hand, a search is short."""
    for seed in range(100):
        game = LocalGame("pepper", 2, seed=seed, table_rules={"hand_limit": 1})
        while game.outcome is None:
            moves = {"quick": game.suggest()}
            moves["strong"] = game.suggest("strong") if game.position >= 10 else moves["quick"]
            if moves["quick"] != moves["strong"]:
                actions = {level: as_json(game.check(move).action) for level, move in moves.items()}
                return {"state": as_json(State(open=game.to_state())), **actions}
            game.apply(moves["quick"])
    raise AssertionError("The two bots always agree.")


class Stagehand:
    """A step's `game` arrives here as the answer to that game's `create`."""

    def __init__(self, scenario, venues, folder, cleanup, in_browser):
        self._venues, self._venue = venues, scenario.server
        self._folder, self._cleanup = folder, cleanup
        self._server = venues.running(scenario.server)
        self._journal_start = len(self._server.stderr())
        self._proxy = None
        self.address = urlsplit(self._server.url).netloc if in_browser else self._server.address
        if scenario.server == "plugins":
            cleanup.enter_context(in_this_process(venues.plugin_folders))  # For `audit`.
        if scenario.proxy:
            proxy = HttpProxy(self._server.url) if in_browser else Proxy(self._server.channel)
            self._proxy = cleanup.enter_context(closing(proxy))
            self.address = self._proxy.address
        elif "tls" in scenario.server:
            self.address = f"localhost:{self._server.port}"

    # The other players

    def move(self, game, times=1):
        stub, host = self._server.stub, game["tokens"]["host"]
        update = self._latest(game)
        for _ in range(times):
            hint = stub.SuggestAction(pb.SuggestActionRequest(state=update.state, token=host))
            request = pb.ApplyRequest(state=update.state, token=host, action=hint.action)
            update = stub.Apply(request).update
        return {"update": as_json(update)}

    def abort(self, game):
        request = pb.ApplyRequest(state=self._latest(game).state, token=game["tokens"]["host"])
        request.action.abort.SetInParent()
        return {"update": as_json(self._server.stub.Apply(request).update)}

    def play_seat(self, game, seat):
        stub, token = self._server.stub, game["tokens"]["seats"][seat]
        watch = pb.WatchGameRequest(game_id=game["gameId"], token=token)
        for reply in stub.WatchGame(watch, timeout=2 * _PATIENCE_SECONDS):
            update = reply.update
            if update.HasField("turn") and update.turn == seat:
                hint = stub.SuggestAction(pb.SuggestActionRequest(state=update.state, token=token))
                stub.Apply(pb.ApplyRequest(state=update.state, token=token, action=hint.action))
        return {"update": as_json(update)}

    def sit(self, game, seat):
        """The reply of Sit, to a new key."""
        stub, created = self._server.stub, pb.CreateGameResponse(game_id=game["gameId"])
        player = Player(stub, created, seat, token=game["tokens"]["seats"][seat])
        return as_json(stub.Sit(player.sitting()))

    def list_actions(self, game):
        request = ParseDict({"state": game["update"]["state"]}, pb.ListLegalActionsRequest())
        request.page_size, actions, pages = 1000, [], 0
        while request.page_token or not pages:
            page = self._server.stub.ListLegalActions(request).legal_actions
            actions += map(as_json, page.actions)
            request.page_token, pages = page.next_page_token, pages + 1
        return {"actions": actions, "paged": pages > 1}

    def bury_game(self):
        """A game's `id`, and a `request` that lists it after an empty page."""
        return _buried_game(self._server)

    def find_disagreement(self):
        """An open `state` in which the two bots differ, and the `quick` and the `strong` action."""
        return _disagreement()

    def repeat(self, request, times):
        return {"requests": [request] * times}

    def same(self, values):
        first, second = values
        assert first == second

    def lowest(self, scores):
        return {"seats": [seat for seat, score in enumerate(scores) if score == min(scores)]}

    def between(self, least, most, values):
        assert all(least <= value <= most for value in values), values

    def mentions(self, paragraphs, word):
        assert any(word in paragraph for paragraph in paragraphs), paragraphs

    def hold_stream(self, game):
        """Take up one of the server's streams, until `release_stream`."""

        def is_held():
            request = pb.WatchGameRequest(game_id=game["gameId"], token=game["tokens"]["host"])
            self._held = self._server.stub.WatchGame(request)
            self._cleanup.callback(self._held.cancel)
            try:
                return next(self._held)
            except grpc.RpcError:
                return False  # An earlier scenario's stream is still closing.

        wait_until(is_held)

    def release_stream(self):
        self._held.cancel()

    def wait(self, ms):
        time.sleep(ms / 1000)

    # The server and its log

    def stop_server(self):
        self._server.stop()

    def start_server(self):
        self._server = self._venues.running(self._venue)
        self._journal_start = 0

    def await_refusal(self, method, reason, times=1):
        def count():
            lines = self._server.stderr()[self._journal_start :].split("\n")[:-1]
            calls = [json.loads(line) for line in lines if line.startswith("{")]
            return sum((c.get("method"), c.get("reason")) == (method, reason) for c in calls)

        wait_until(lambda: count() >= times)

    def count_games(self):
        [(games,)] = self._sql("SELECT count(*) FROM games")
        return {"games": games, "oneMore": games + 1}

    def count_entries(self, game):
        [(entries,)] = self._sql("SELECT count(*) FROM entries WHERE game_id = ?", game["gameId"])
        return {"entries": entries}

    def read_entry(self, game, position):
        query = "SELECT entry FROM entries WHERE game_id = ? AND position = ?"
        [(entry,)] = self._sql(query, game["gameId"], position)
        return as_json(Entry.FromString(entry))

    def first_head(self, game):
        """The `head` that first covered the game's start."""
        [(head,)] = self._sql(
            "SELECT head FROM leaves WHERE head IS NOT NULL AND position >= "
            "(SELECT min(position) FROM leaves WHERE game_id = ?) ORDER BY position LIMIT 1",
            game["gameId"],
        )
        return {"head": head}

    def prove_start(self, game):
        """A `firstLeaf` under the ledger's latest head."""
        return {"firstLeaf": first_leaves.under_latest_head(self._server.log, game["gameId"])}

    def archive(self):
        """Every finished game of the server."""
        arguments = ["archive", "--data", self._server.data, "--until", "2999-12-31"]
        arguments += ["--to", self._folder / "archive.sqlite"]
        result = CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False)
        assert result.exit_code == 0, result.output

    def roll_back(self, game, to):
        self._sql("DELETE FROM entries WHERE game_id = ? AND position > ?", game["gameId"], to)

    def break_log(self):
        self._cleanup.callback(self.mend_log)
        self._sql(
            "CREATE TRIGGER broken BEFORE INSERT ON entries BEGIN SELECT RAISE(ABORT, 'down'); END"
        )

    def mend_log(self):
        self._sql("DROP TRIGGER IF EXISTS broken")

    # The proxy

    def fail(self, method, times=1, **fault):
        """Have the proxy fail the next attempts at a method, as a `Fault` says."""
        self._proxy.faults[method].extend([Fault(**fault)] * times)

    def forge(self, method, **changes):
        """Have the proxy change an attempt at a method, as a `Forgery` says: the next, or in turn."""
        self._proxy.forgeries[method].append(Forgery(**changes))

    def forge_first_leaf(self, how):
        """In the next reply of Sit. first_leaves.py has the ways."""
        self.forge("Sit", replies=first_leaves.CHANGES[how])

    def use_replica(self):
        """Cut the calls under way, and send the next to another server of the `replicated` log."""
        self._proxy.forward_to(self._venues.running("replica"))
        self.cut()

    def drop_receipts(self):
        self._proxy.drops_receipts = True

    def cut(self):
        self._proxy.relay.cut()

    def attempts(self, method, least, most=None):
        requests = self._proxy.requests.pop(method, [])
        assert least <= len(requests) <= (most or least)
        # Compared as messages, since the bytes of a map may come in any order.
        kind = getattr(pb, f"{method}Request")
        first, *others = map(kind.FromString, requests)
        return {"identical": all(other == first for other in others)}

    def no_attempts(self, method):
        assert not self._proxy.requests[method]

    def await_no_calls(self):
        wait_until(lambda: not self._proxy.calls_under_way)

    # Saved files

    def audit(self, file, receipt=None, keys=None, finding=None):
        arguments = ["audit", "--json", self._folder / file]
        arguments += ["--receipt", self._folder / receipt] if receipt else []
        arguments += ["--public-key", self._folder / keys] if keys else ["--trust-signer"]
        result = CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False)
        assert result.exit_code == int(finding is not None), result.output
        [game] = json.loads(result.stdout)["games"]
        assert [each["reason"] for each in game["findings"]] == ([finding] if finding else [])
        return game

    def read(self, file):
        text = (self._folder / file).read_bytes().decode()
        return {"text": text, "json": json.loads(text) if file.endswith(".json") else None}

    def read_receipts(self, file):
        """Their `text`, `positions` and `heads`. Each must be laid out as a lone receipt is."""
        texts = re.findall(r"\{.*?\}\n", (self._folder / file).read_text(), re.DOTALL)
        receipts = [json.loads(text) for text in texts]
        laid_out = "".join(json.dumps(receipt, indent=2) + "\n" for receipt in receipts)
        assert (self._folder / file).read_text() == laid_out
        return {
            "text": laid_out,
            "positions": [receipt["position"] for receipt in receipts],
            "heads": [receipt.get("ledger_head") for receipt in receipts],
        }

    def write(self, file, text):
        (self._folder / file).write_bytes(text.encode())

    def list_files(self):
        return {"files": sorted(path.name for path in self._folder.iterdir())}

    def list_keys(self):
        keys = self._server.stub.GetPublicKeys(pb.GetPublicKeysRequest()).keys
        return {
            "keys": [
                {"key_id": key.key_id, "public_key": b64encode(key.public_key).decode()}
                for key in keys
            ]
        }

    def _latest(self, game):
        request = pb.GetGameRequest(game_id=game["gameId"], token=game["tokens"]["host"])
        return self._server.stub.GetGame(request).update

    def _sql(self, statement, *values):
        with closing(sqlite3.connect(self._server.log, _PATIENCE_SECONDS)) as log, log:
            return log.execute(statement, values).fetchall()
