"""A plug-in's moves and deals as text."""

from collections.abc import Iterator
from typing import Final

from tablewright.games.notation import Notation
from tablewright.games.plugins.game import PluginGame
from tablewright.games.plugins.moves import Dealt, Move, Moved, Withdrew
from tablewright.games.plugins.table import PluginTable
from tablewright.games.statement import Statement
from tablewright.games.stream import Stream
from tablewright.games.table import Action, Event

DEAL: Final = "deal"
"""In a sheet, `deal North 2C 5H` is chance for a seat."""
CHANCE: Final = "chance"
"""And `chance 6` is chance for none."""


class PluginNotation(Notation[PluginTable]):
    def __init__(self, game: PluginGame) -> None:
        self._game = game
        self.seat_keywords = (DEAL,)
        self.chance_verbs = ()
        self.chance_keywords = (CHANCE,)
        self.action_verbs = tuple(game.rules.verbs)
        self.actions_by_text = {}

    def parse_action(self, verb: str, words: list[str]) -> Action:
        return self._game.read_move(verb, words)

    def format_action(self, action: Action) -> str:
        assert isinstance(action, Move)
        return action.text()

    def format_legal(self, table: PluginTable, limit: int) -> list[str]:
        return table.legal_texts(limit)

    def parse_chance(
        self, table: PluginTable, statement: Statement, ahead: Iterator[Statement], stream: Stream
    ) -> Event | None:
        return Dealt(statement.seat, self._game.read_words(DEAL, statement.words))

    def format_event(self, event: Event, names: list[str]) -> list[str]:
        if isinstance(event, Moved):
            return [f"{names[event.seat]} {event.move.text()}"]
        if isinstance(event, Withdrew):
            return [f"{names[event.seat]} resign"]
        if isinstance(event, Dealt):
            opening = CHANCE if event.seat is None else f"{DEAL} {names[event.seat]}"
            return [" ".join([opening, *event.items])]
        return []

    def start_of_deal(self, events: list[Event]) -> int | None:
        """Several deals in a row are taken for a new hand, unless they have a part in the score."""
        deals = [(index, event) for index, event in enumerate(events) if isinstance(event, Dealt)]
        if len(deals) < 2 or any(deal.scored for _, deal in deals):
            return None
        return deals[0][0]
