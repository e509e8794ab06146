"""The seeded whole games that the moves come from."""

from dataclasses import dataclass

from tablewright.checks.filing import refiled
from tablewright.engine.actions import format_action, write_action
from tablewright.engine.advice import suggest
from tablewright.engine.open_state import write_state
from tablewright.engine.setups import setup_of
from tablewright.match.deeds import BY_SEAT, Deed
from tablewright.match.match import Match
from tablewright.referee.keys.signing import now_ms, sign_creation, sign_deed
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
    match = Match(start.game, 0, now_ms(), None, start.events)
    links = [sign_creation(key, game_id, setup_of(match.game, {}), match)]
    while (game := match.game).outcome is None:
        action = suggest(game) if actions is None else actions[game.position]
        match = match.after(Deed(BY_SEAT, game.turn(), action, ""), now_ms())
        links.append(sign_deed(key, game_id, links[-1].hash(), match))
    return refiled(game_id, links), links
