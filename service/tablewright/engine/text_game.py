"""A game that is played in text. These are the two calls of a playout, so they are compiled."""

from operator import index
from typing import Any, SupportsIndex

from mypy_extensions import mypyc_attr

from tablewright.engine.actions import parse_action
from tablewright.engine.game import MAX_POSITION, Game
from tablewright.games.refusal import Refusal
from tablewright.games.table import Event


@mypyc_attr(allow_interpreted_subclasses=True)
class TextGame:
    """The base of the Python client's `LocalGame`, which knows the client's actions and errors."""

    _game: Game
    _events: list[Event]
    _history: list[str]
    turn: int | None
    """The seat to move. None once the game has ended."""

    def legal_actions(self, *, limit: SupportsIndex | None = None) -> list[str]:
        """What the seat to move may do, resigning and aborting aside, in a fixed order.

        Ginny-O's plays come best first, and with jokers there can be very many.
        """
        most = MAX_POSITION if limit is None else index(limit)
        if most <= 0:
            return []
        game = self._game
        try:
            actions = game.legal_actions(None, most)
        except Refusal as refusal:
            raise self._error_for(refusal) from refusal.__cause__
        ruleset = game.ruleset
        return [ruleset.format_action(action) for action in actions]

    def apply(self, action: Any, *, seat: SupportsIndex | None = None) -> None:
        """Take an action for the seat to move, and make the deals and draws that follow it.

        Another `seat` may only resign.
        """
        game, actor = self._game, None if seat is None else index(seat)
        try:
            text = action if isinstance(action, str) else self._text_of(action)
            self._events = game.apply(actor, parse_action(game.ruleset, text))
        except Refusal as refusal:
            raise self._error_for(refusal) from refusal.__cause__
        self._history.append(text)
        self.turn = game.turn()

    def _text_of(self, action: Any) -> str:
        raise NotImplementedError

    def _error_for(self, refusal: Refusal) -> Exception:
        raise NotImplementedError
