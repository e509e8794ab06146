"""A game that is played in text. These are the calls of a playout, so they are compiled."""

from operator import index
from typing import Any, Final, SupportsIndex

from mypy_extensions import mypyc_attr

from tablewright.engine.actions import format_action, parse_action
from tablewright.engine.advice import suggest
from tablewright.engine.game import MAX_POSITION, Game
from tablewright.games.chance import Stream
from tablewright.games.refusal import Refusal
from tablewright.games.table import Event

RANDOM: Final = "random"

_CHOICES: Final = MAX_POSITION + 1
"""No game reaches this position, so a playout's choices owe nothing to a deal from the same seed."""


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

    @property
    def ended_hand(self) -> bool:
        """Whether the last action ended a hand, or the game. The next hand is then dealt already."""
        game = self._game
        return game.outcome is not None or (
            len(self._history) > 0 and game.ruleset.start_of_deal(self._events) is not None
        )

    def _play_out(self, player: str, whole_game: bool, seed: bytes) -> None:
        game, stream = self._game, Stream(seed, _CHOICES)
        while self.turn is not None:
            if player == RANDOM:
                actions = game.legal_actions()
                action = actions[stream.below(len(actions))]
            else:
                action = suggest(game, player)
            self._events = game.apply(None, action)
            self._history.append(format_action(game.ruleset, action))
            self.turn = game.turn()
            if not whole_game and self.ended_hand:
                return

    def _text_of(self, action: Any) -> str:
        raise NotImplementedError

    def _error_for(self, refusal: Refusal) -> Exception:
        raise NotImplementedError
