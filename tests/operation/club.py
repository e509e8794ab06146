"""A log with its keys, for the tests of the operator's commands."""

import os
import secrets

import grpc
import pytest
from click.testing import CliRunner

from tablewright.cli import main
from tablewright.command_line.server_keys import read_keys
from tablewright.engine.chance import ByDeal
from tablewright.engine.game import new_game
from tablewright.engine.rulesets import find_ruleset
from tablewright.engine.setups import setup_of
from tablewright.log.location import open_log
from tablewright.log.values import StoredGame
from tablewright.match.deeds import Deed
from tablewright.match.match import new_match
from tablewright.referee.keys.needed import adopt_keys
from tablewright.referee.keys.signing import now_ms, sign_creation, sign_deed
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.log_pb2 import SENDER_SEAT, Entry
from tests.log.chains import contents
from tests.servers import Server


class Club:
    def __init__(self, folder, log, keys_file=None):
        self.folder, self.log = folder, str(log)
        self.keys_file = keys_file or folder / "keys.json"
        if keys_file is None:
            self.run("keys", "init")

    def run(self, *arguments, exit_code=0):
        """Run `tablewright` in this process, on the club's log and keys. Return all that it printed."""
        return self.invoke(*arguments, exit_code=exit_code).output

    def invoke(self, *arguments, exit_code=0):
        settings = {name: None for name in os.environ if name.startswith("TABLEWRIGHT_")} | {
            "TABLEWRIGHT_DATA": str(self.folder),
            "TABLEWRIGHT_LOG": self.log,
            "TABLEWRIGHT_KEYS_FILE": str(self.keys_file),
        }
        result = CliRunner().invoke(
            main, [*map(str, arguments)], env=settings, catch_exceptions=False
        )
        assert result.exit_code == exit_code, result.output
        return result

    def refusal(self, *arguments):
        [line] = self.run(*arguments, exit_code=1).splitlines()
        return line

    def serve(self, *arguments):
        return Server(self.folder, "--log", self.log, "--keys-file", self.keys_file, *arguments)

    def keyring(self):
        return read_keys(self.keys_file)

    def rotate(self):
        """Return the new key."""
        self.run("keys", "activate", self.invoke("keys", "add").stdout.strip())
        return self.keyring().active

    def add_game(self, moves=3, game_id=None, signers=None, to_the_end=False):
        """Write a game of Pepper as a server would. `signers` has the key of each entry."""
        game_id = game_id or secrets.token_hex(16)
        keys = iter(signers or [self.keyring().active] * (1000 if to_the_end else moves + 1))
        rules = {"hand_limit": "1" if to_the_end else "1000"}
        game = new_game(find_ruleset("pepper"), 4, [], rules)
        game.chance = ByDeal(b"the seed of every game of a club")
        match = new_match(game, now_ms())
        links = [sign_creation(next(keys), game_id, setup_of(game, {}), match)]
        for key in keys:
            if match.game.outcome is None:
                deed = Deed(SENDER_SEAT, match.game.turn(), match.game.legal_actions()[0], "")
                match = match.after(deed, now_ms())
                links.append(sign_deed(key, game_id, links[-1].hash(), match))
        with open_log(self.log, writable=True) as store:
            adopt_keys(store, self.keyring())
            seed = None if match.game.outcome else game.chance.reveal()
            assert store.create(
                StoredGame(game_id, Entry.FromString(links[0].entry).time_ms, seed), links
            )
        return game_id

    def entries(self, game_id):
        with open_log(self.log, writable=False) as store:
            return [Entry.FromString(link.entry) for link in store.links(game_id)]

    def running(self):
        with open_log(self.log, writable=False) as store:
            return {game.game_id for game in store.catalogue.games(running_only=True)}


def all_of(log):
    with open_log(str(log), writable=False) as store:
        games = {game: contents(store.links(game.game_id)) for game in store.catalogue.games()}
        return store.identity, store.public_keys(), games


class Table:
    """A refereed game of Pepper, as its players hold it. No hand is thrown in, so each is long."""

    def __init__(self, server, hands=1):
        self.request = pb.CreateGameRequest(
            ruleset="pepper",
            table_rules={"hand_limit": str(hands), "stick_the_dealer": "true"},
            request_id=secrets.token_urlsafe(24),
        )
        created = server.stub.CreateGame(self.request)
        self.game_id, self.tokens, self.update = created.game_id, created.tokens, created.update

    def move(self, server, count=1):
        for _ in range(count):
            at = {"state": self.update.state, "token": self.tokens.seats[self.update.turn]}
            action = server.stub.SuggestAction(pb.SuggestActionRequest(**at)).action
            self.update = server.stub.Apply(pb.ApplyRequest(action=action, **at)).update

    def refusal(self, server):
        """The status that the next move gets."""
        with pytest.raises(grpc.RpcError) as refusal:
            self.move(server)
        return refusal.value.code()

    def finish(self, *servers):
        while not self.update.HasField("outcome"):
            self.move(servers[self.update.position % len(servers)])

    def latest(self, server):
        request = pb.GetGameRequest(game_id=self.game_id, token=self.tokens.host)
        return server.stub.GetGame(request).update

    def watch(self, server):
        request = pb.WatchGameRequest(game_id=self.game_id, token=self.tokens.spectator)
        return (reply.update for reply in server.stub.WatchGame(request, timeout=120))
