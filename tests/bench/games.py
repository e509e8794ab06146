"""The seeded whole games that the moves come from."""

from dataclasses import dataclass

from tablewright.engine.actions import format_action, write_action
from tablewright.engine.advice import suggest
from tablewright.engine.open_state import write_state
from tablewright.engine.setups import setup_of
from tablewright.log.entries import write_creation, write_deed
from tablewright.log.filing import refiled
from tablewright.referee.referee import deed_of
from tablewright.referee.roles import seat_role
from tablewright.referee.signing import sign_entry
from tests.games.playing import deal


@dataclass
class Move:
    state: bytes
    seat: int
    action: bytes
    text: str


def bot_moves(game):
    """The bots' moves from here to the end, each with the state before it."""
    moves = []
    while game.outcome is None:
        action, rules = suggest(game), game.ruleset
        written = write_action(rules, action), format_action(rules, action)
        moves.append(Move(write_state(game), game.turn(), *written))
        game.apply(None, action)
    return moves


def bot_games(ruleset, count):
    """At two, three and four players in turn, or for Pepper at four, as euchre is."""
    players = [4] if ruleset == "pepper" else [2, 3, 4]
    return [
        bot_moves(deal(ruleset, players[n % len(players)], f"bench {n}").game) for n in range(count)
    ]


def signed_game(key, game_id, ruleset, players, seed, actions=None, **rules):
    """A finished game as the referee would log it: the bots', unless its actions are given."""
    start = deal(ruleset, players, seed, **rules)
    game = start.game
    creation = write_creation(setup_of(game, {}), game.seed)
    links = [sign_entry(key, game_id, b"", creation, game, start.events)]
    while game.outcome is None:
        action = suggest(game) if actions is None else actions[game.position]
        deed = deed_of(game, seat_role(game.turn()), game.turn(), action, "")
        events = game.apply(deed.seat, action)
        links.append(
            sign_entry(key, game_id, links[-1].hash(), write_deed(game, deed), game, events)
        )
    return refiled(game_id, links), links
