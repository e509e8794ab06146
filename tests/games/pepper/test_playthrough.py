from pathlib import Path

from tablewright.engine.actions import format_action
from tests.games.playing import deal, sheet_from

PLAYTHROUGH = Path(__file__).with_name("playthrough.txt").read_text()
PLAYERS = ("North", "East", "South", "West")


def recorded_player():
    """It stops at a move that is no longer legal, so that the sheet so far shows why."""
    lines = [line.split(" ", 1) for line in PLAYTHROUGH.splitlines()]
    moves = (move for name, move in lines if name in PLAYERS)

    def choose(game):
        legal = {format_action(game.ruleset, action): action for action in game.legal_actions()}
        return legal.get(next(moves, None))

    return choose


def test_any_change_to_the_deals_the_rules_or_the_notation_shows_as_a_diff():
    """This guards against change. The other tests say what is right."""
    start = deal("pepper", 4, "playthrough", target_score=12)
    assert sheet_from(start, recorded_player()) == PLAYTHROUGH
    assert start.game.outcome is not None
