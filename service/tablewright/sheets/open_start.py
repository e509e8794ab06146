"""Starting an open game: from a deal, or from where a score sheet stops."""

from itertools import islice

from tablewright.engine.chance import ByMove
from tablewright.engine.game import Game
from tablewright.engine.open_state import read_script
from tablewright.games.refusal import Reason, Refusal
from tablewright.games.table import Event
from tablewright.sheets.games import split_games
from tablewright.sheets.reader import SheetReader
from tablewright.sheets.writer import event_lines, header_lines
from tablewright.v1.game_pb2 import Script


class Start:
    """A game that is ready for its next action, with what led there."""

    def __init__(
        self, game: Game, events: list[Event], sheet_lines: list[str], before: Game | None = None
    ) -> None:
        self.game = game
        self.before = before
        """The game before the last action, if there was one."""
        self.events = events
        self.sheet_lines = sheet_lines


def start_from_deal(game: Game, seed: bytes, script: Script | None = None) -> Start:
    """`game` is fresh from `new_game`."""
    game.chance = ByMove(seed)
    return _go_on(Start(game, [], header_lines(game)), script)


def start_from_sheet(text: str, seed: bytes, script: Script | None = None) -> Start:
    """The seed also places the cards of the last hand that the sheet has not shown."""
    games = list(islice(split_games(text), 2))
    if len(games) != 1:
        held = "more than one" if games else "no `game` line"
        raise Refusal(Reason.UNREADABLE_LINE, f"The sheet must hold one game, and it has {held}.")
    reader = SheetReader(games[0], ByMove(seed))
    lines: list[str] = []
    events: list[Event] = []
    before: Game | None = None
    last: Game | None = None
    try:
        for step in reader.steps():
            assert reader.game is not None
            if step.action is not None:
                events, before = [], last
            events = events + step.events
            lines += event_lines(reader.game, step.events, (last or reader.game).table.scores)
            last = reader.game.copy()
    except Refusal as refusal:
        raise refusal.reworded(f"Line {reader.line}: {refusal.message}") from None
    assert reader.game is not None
    return _go_on(Start(reader.game, events, header_lines(reader.game) + lines, before), script)


def _go_on(start: Start, script: Script | None) -> Start:
    game = start.game
    if script is not None:
        game.chance = read_script(game.ruleset, script)
    scores = game.table.scores
    events = game.settle([])
    lines = start.sheet_lines + event_lines(game, events, scores)
    return Start(game, start.events + events, lines, start.before)
