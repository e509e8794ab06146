"""A game that is played by text or by ids. These are the calls of a playout, so they are compiled."""

from operator import index
from typing import Any, Final, SupportsIndex

from mypy_extensions import mypyc_attr

from tablewright.engine.actions import action_with_id, id_of_text, parse_action
from tablewright.engine.advice import suggest
from tablewright.engine.game import MAX_POSITION, Game
from tablewright.games.refusal import Refusal
from tablewright.games.stream import Stream
from tablewright.games.table import Action, Event

RANDOM: Final = "random"

_CHOICES: Final = MAX_POSITION + 1
"""No game reaches this position, so a playout's choices owe nothing to a deal from the same seed."""


@mypyc_attr(allow_interpreted_subclasses=True)
class TextGame:
    """The base of the Python client's `LocalGame`, which knows the client's actions and errors."""

    _game: Game
    _events: list[Event]
    _history: list[Any]
    """The actions so far. Those from before a pickle are text."""
    turn: int | None
    """The seat to move. None once the game has ended."""

    def legal_actions(self, *, limit: SupportsIndex | None = None) -> list[str]:
        """What the seat to move may do, resigning and aborting aside, in a fixed order.

        Ginny-O's plays come best first, and with jokers there can be very many.
        """
        most = MAX_POSITION if limit is None else index(limit)
        if most <= 0 or self.turn is None:
            return []
        try:
            return self._game.ruleset.notation.format_legal(self._game.table, most)
        except Refusal as refusal:
            raise self._error_for(refusal) from refusal.__cause__

    def legal_ids(self) -> list[int]:
        """The ids of `legal_actions`, in the same order."""
        try:
            return [] if self.turn is None else _legal_ids(self._game)
        except Refusal as refusal:
            raise self._error_for(refusal) from refusal.__cause__

    def apply(self, action: Any, *, seat: SupportsIndex | None = None) -> None:
        """Take an action for the seat to move, and make the deals and draws that follow it.

        Another `seat` may only resign.
        """
        actor = None if seat is None else index(seat)
        try:
            if isinstance(action, str):
                _make(self, actor, parse_action(self._game.ruleset, action))
            else:
                _make(self, actor, self._typed_action(action))
        except Refusal as refusal:
            raise self._error_for(refusal) from refusal.__cause__

    def apply_id(self, action_id: Any, /) -> None:
        """As `apply`, for the action with this id."""
        try:
            _make(self, None, _action_with(self._game, action_id))
        except Refusal as refusal:
            raise self._error_for(refusal) from refusal.__cause__

    @property
    def ended_hand(self) -> bool:
        """Whether the last action ended a hand, or the game. The next hand is then dealt already."""
        return _ended_hand(self)

    def _play_out(self, player: Any, whole_game: bool, seed: bytes) -> None:
        """`player` is a bot's level, RANDOM, or a function that chooses from a list of ids."""
        game = self._game
        stream = Stream(seed, _CHOICES) if player == RANDOM else None
        while self.turn is not None:
            if stream is not None:
                action = _any_action(game, stream)
            elif isinstance(player, str):
                action = suggest(game, player)
            else:
                action = _action_with(game, player(_legal_ids(game)))
            _make(self, None, action)
            if not whole_game and _ended_hand(self):
                return

    def _typed_action(self, action: Any) -> Action:
        raise NotImplementedError

    def _error_for(self, refusal: Refusal) -> Exception:
        raise NotImplementedError


# As methods these would be looked up by name, since a subclass of plain Python might replace them.


def _make(local: TextGame, seat: int | None, action: Action) -> None:
    game = local._game
    local._events = game.apply(seat, action)
    local._history.append(action)
    local.turn = game.turn()


def _ended_hand(local: TextGame) -> bool:
    game, events = local._game, local._events
    if game.outcome is not None:
        return True
    may_have_dealt = len(events) > 1 and len(local._history) > 0
    return may_have_dealt and game.ruleset.notation.start_of_deal(events) is not None


def _legal_ids(game: Game) -> list[int]:
    if game.ruleset.actions_by_id:
        return game.table.legal_ids()
    return [
        id_of_text(text) for text in game.ruleset.notation.format_legal(game.table, MAX_POSITION)
    ]


def _action_with(game: Game, action_id: Any) -> Action:
    number = action_id if isinstance(action_id, int) else index(action_id)
    return action_with_id(game.ruleset, number)


def _any_action(game: Game, stream: Stream) -> Action:
    if listed := game.ruleset.actions_by_id:
        ids = game.table.legal_ids()
        return listed[ids[stream.below(len(ids))]]
    return game.table.any_action(stream)
