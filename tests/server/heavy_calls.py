"""Games and requests that cost a server far more than a move does, for the tests and the benchmark."""

import secrets

from tablewright.command_line.server_keys import Keyring, read_keys
from tablewright.engine.game import RESIGN
from tablewright.log.location import open_log
from tablewright.referee.running.referee import Referee
from tablewright.sheets.writer import event_lines
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.cards_pb2 import CARD_JOKER
from tablewright.v1.game_pb2 import Action, Script
from tests.bench.games import signed_game
from tests.games.playing import deal
from tests.server.calls import Table

EVERYTHING = pb.Include(seats=range(4), legal_actions=True)

_ENDLESS = {"target_score": "1000", "hand_limit": "1000"}
_WIDEST_BOARD = "/".join(["." * 26] * 12 + ["." * 12 + "*" + "." * 13] + ["." * 26] * 13)


def _reckless_moves(game, count):
    """Each hand is bid so high that it is lost, so nobody nears the target."""
    for _ in range(count):
        action, scores = game.legal_actions()[-1], game.table.scores
        yield action, event_lines(game, game.apply(None, action), scores)


def long_game(server, entries):
    """A finished game of Pepper, written straight into the log, and the request that created it."""
    fields = {"table_rules": _ENDLESS, "request_id": secrets.token_hex(16)}
    moves = _reckless_moves(deal("pepper", 4, "long", **_ENDLESS).game, entries - 2)
    actions = [*[action for action, _ in moves], RESIGN]
    key = read_keys(server.data / "keys.json").active
    with open_log(str(server.log), writable=True) as log:
        game_id = Referee(log, Keyring([key])).id_for(f".{fields['request_id']}".encode())
        assert log.create(*signed_game(key, game_id, "pepper", 4, "long", actions, **_ENDLESS))
    table = Table(server, **fields)  # As a repeat, it gets that game's tokens.
    assert table.id == game_id
    return table, pb.CreateGameRequest(ruleset="pepper", **fields)


def long_sheet(moves):
    start = deal("pepper", 4, "long", **_ENDLESS)
    played = [line for _, lines in _reckless_moves(start.game, moves) for line in lines]
    return "\n".join(start.sheet_lines + played)


def scripted_table(server, deals=2000):
    [dealt] = Table(server, open={"seed": b"script"}).update.events
    return Table(server, open={"script": Script(events=[dealt] * deals)})


def table_with_jokers(server, jokers):
    """A refereed game of Ginny-O, in which the seat to move has one joker or two."""
    labels = {"seed": {1: "9", 2: "21"}[jokers]}
    table = Table(server, "ginny-o", player_count=4, labels=labels, include={"seats": range(4)})
    assert jokers_to_move(table.update) == jokers
    return table


def wide_table(server, **fields):
    rules = {"board": _WIDEST_BOARD, "idle_round_limit": "1000"}
    seats = pb.Include(seats=range(4))
    return Table(server, "ginny-o", player_count=4, table_rules=rules, include=seats, **fields)


def exchange(table):
    """The host's move at a table whose last update has every seat's view. It asks for everything."""
    action = Action(ginny_o={"exchange": {"cards": _rack_to_move(table.update)[:1]}})
    return table.request(action, token=table.tokens.host, include=EVERYTHING)


def jokers_to_move(update):
    return list(_rack_to_move(update)).count(CARD_JOKER)


def _rack_to_move(update):
    return update.seat_views[update.turn].view.ginny_o.rack
