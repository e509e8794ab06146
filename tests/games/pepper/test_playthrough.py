from pathlib import Path

from tablewright.engine.actions import parse_action
from tablewright.sheets.writer import event_lines
from tests.bench import released_pepper
from tests.games.pepper.tables import view_of
from tests.games.playing import deal, positions

PLAYTHROUGH = Path(__file__).with_name("playthrough.txt")


def released_move(game):
    """The released bot never changes, so a better bot of ours leaves this game as it is."""
    return parse_action(game.ruleset, released_pepper.choose(view_of(game), []))


def play_through():
    start = deal("pepper", 4, "playthrough", target_score=12)
    lines, scores = start.sheet_lines, start.game.table.scores
    for game, events in positions(start.game, released_move):
        lines += event_lines(game, events, scores)
        scores = game.table.scores
    return "\n".join(lines) + "\n"


def test_any_change_to_the_deals_or_the_notation_shows_as_a_diff():
    """This guards against change. The other tests say what is right."""
    assert play_through() == PLAYTHROUGH.read_text()
