"""The rules in this process, with no server: for programs that play, search or learn.

It is the very code that the server runs, and it refuses with the same errors. An action is its text
in score-sheet notation, such as "play JH", so it prints, compares and hashes, and a `Game` on a server
takes it as it is. It also has an integer id, which is quicker.

A plug-in's game must be installed here too. If its code fails, its own exception is the error's cause.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Literal, Self, SupportsIndex, TypeAlias

from google.protobuf.message import DecodeError

from tablewright.engine import advice
from tablewright.engine.actions import (
    action_with_id,
    format_action,
    id_of,
    parse_action,
    read_action,
)
from tablewright.engine.chance import checked_seed
from tablewright.engine.game import RESIGN, Game, new_game
from tablewright.engine.open_state import read_state, write_state
from tablewright.engine.players import check_distinct
from tablewright.engine.rulesets import find_ruleset
from tablewright.engine.text_game import RANDOM, TextGame
from tablewright.engine.views import viewer_at, write_events, write_outcome, write_view
from tablewright.games import table
from tablewright.games.refusal import Reason, Refusal, quote
from tablewright.sheets.open_start import Start, start_from_deal, start_from_sheet
from tablewright.sheets.writer import event_lines
from tablewright.v1.game_pb2 import Event, OpenState, Outcome, Script, State, View
from tablewright.v1.referee_pb2 import LegalAction
from tablewright_client._actions import AnyAction, action_message
from tablewright_client._errors import from_rules
from tablewright_client._integers import plain_int, required_int
from tablewright_client._setup import (
    Players,
    Seed,
    TableRules,
    chance_of,
    count_and_names,
    rule_texts,
    seed_bytes,
)

__all__ = ["LocalGame", "sample", "sample_games", "step"]

AnyState: TypeAlias = State | OpenState | bytes

_PLAYERS = (*advice.LEVELS, RANDOM)


class LocalGame(TextGame):
    """An open game. It changes in place, and a refused action leaves it as it was."""

    def __init__(
        self,
        ruleset: str,
        players: Players = None,
        *,
        table_rules: TableRules = None,
        seed: Seed = None,
        script: Sequence[Event] | None = None,
    ) -> None:
        """Deal a game. `players` is their number, or their names.

        Deals and draws come from the `seed` or the `script`, or else from a random seed. The same
        arguments give the same game on a server.
        """
        setup = (ruleset, *count_and_names(players), rule_texts(table_rules))
        self._begin(partial(_deal, *setup, *chance_of(seed, script)))

    @classmethod
    def from_sheet(
        cls, sheet: str, *, seed: Seed = None, script: Sequence[Event] | None = None
    ) -> Self:
        """Go on from where the score sheet of one game stops."""
        local = cls.__new__(cls)
        local._begin(partial(start_from_sheet, sheet, *chance_of(seed, script)))
        return local

    @classmethod
    def from_state(cls, state: AnyState) -> Self:
        """Go on from an open game's state, or from an encoded `OpenState`. Its invariants are checked."""
        local = cls.__new__(cls)
        try:
            local._take(_read(state), [], None, [])
        except Refusal as refusal:
            raise from_rules(refusal) from refusal.__cause__
        return local

    def __repr__(self) -> str:
        return f"<LocalGame {self._game.ruleset.name} at position {self.position}>"

    @property
    def position(self) -> int:
        """The number of actions taken so far."""
        return self._game.position

    @property
    def scores(self) -> list[int]:
        """By side."""
        return self._game.table.scores.copy()

    @property
    def outcome(self) -> Outcome | None:
        """How the game ended. None while it runs."""
        outcome = self._game.outcome
        return None if outcome is None else Outcome.FromString(write_outcome(outcome))

    @property
    def events(self) -> list[Event]:
        """What led to this position, with nothing hidden."""
        written = write_events(self._game.ruleset, self._events, table.ALL_SEEING)
        return [Event.FromString(event) for event in written]

    def check(self, action: AnyAction) -> LegalAction:
        """A move of the seat to move, typed and as text, with its points. It is not made.

        A move that the rules forbid raises the error that `apply` would.
        """
        try:
            checked = advice.write_checked(self._game, None, _read_action(self._game, action))
        except Refusal as refusal:
            raise from_rules(refusal) from refusal.__cause__
        return LegalAction.FromString(checked)

    def id_of(self, action: AnyAction) -> int:
        """An action's id, whether or not it is legal here."""
        try:
            return id_of(self._game.ruleset, _read_action(self._game, action))
        except Refusal as refusal:
            raise from_rules(refusal) from refusal.__cause__

    def text_of(self, action_id: SupportsIndex) -> str:
        """The action with this id, whether or not it is legal here."""
        ruleset, number = self._game.ruleset, required_int(action_id, "An id is an integer")
        try:
            return format_action(ruleset, action_with_id(ruleset, number))
        except Refusal as refusal:
            raise from_rules(refusal) from refusal.__cause__

    def suggest(self, level: str = "quick") -> str:
        """A bot's move, chosen from the view of the seat to move. A view always gives the same move.

        The "quick" bot goes by rules of thumb, and the "strong" one searches.
        """
        try:
            return format_action(self._game.ruleset, advice.suggest(self._game, str(level)))
        except Refusal as refusal:
            raise from_rules(refusal) from refusal.__cause__

    def solve(self) -> dict[str, int]:
        """For each legal card, the tricks that the mover's side takes with best play, all cards seen.

        They count from here, the trick under way included. It is for Pepper with two sides.
        """
        try:
            solved = advice.solve(self._game)
        except Refusal as refusal:
            raise from_rules(refusal) from refusal.__cause__
        return {format_action(self._game.ruleset, action): tricks for action, tricks in solved}

    def play_out(
        self,
        player: str | Callable[[list[int]], SupportsIndex] = "quick",
        *,
        until: Literal["hand", "game"] = "hand",
        seed: Seed = None,
    ) -> None:
        """Let one player move for every seat, until the hand or the game ends.

        The player is "quick", "strong" or "random", whose choices come from the `seed`. It may also
        be a function, such as `random.choice`, that is given `legal_ids` and returns one. A game of
        Ginny-O is one hand. If a move fails, those before it stand.
        """
        if until not in ("hand", "game"):
            raise ValueError(f'`until` is "hand" or "game", not {until!r}.')
        player = player if callable(player) else str(player)
        try:
            if isinstance(player, str) and player not in _PLAYERS:
                known = f"Expected one of: {', '.join(_PLAYERS)}."
                raise Refusal(Reason.BAD_BOT, f"There is no player {quote(player)}. {known}")
            choices = checked_seed(seed_bytes(seed)) if player == RANDOM else b""
            self._play_out(player, until == "game", choices)
        except Refusal as refusal:
            raise from_rules(refusal) from refusal.__cause__

    def view_of(self, seat: SupportsIndex | None) -> View:
        """What a seat may know. None gives the public view."""
        viewer = plain_int(seat)
        try:
            if viewer is not None:
                self._game.check_seat(viewer)
            return View.FromString(write_view(self._game, viewer_at(self._game, viewer)))
        except Refusal as refusal:
            raise from_rules(refusal) from refusal.__cause__

    def to_state(self) -> OpenState:
        """The whole game, for `from_state` or a client's `resume_game`."""
        return OpenState.FromString(self.to_bytes())

    def to_bytes(self) -> bytes:
        """The same, encoded: for `step`, or to keep."""
        try:
            return write_state(self._game)
        except Refusal as refusal:
            raise from_rules(refusal) from refusal.__cause__

    def sheet(self) -> str:
        """The score sheet so far. It is made by playing the game again, so a move pays nothing for it."""
        if self._origin is None:
            raise ValueError("Only a game that began from a deal or a sheet has a score sheet.")
        start, outcome = self._origin(), self._game.outcome
        game, lines = start.game, start.sheet_lines
        withdrawn = self._game.table.withdrawn()[len(game.table.withdrawn()) :]
        resigners = iter([*withdrawn, outcome.resigned_seat if outcome else None])
        for each in self._history:
            action = parse_action(game.ruleset, each) if isinstance(each, str) else each
            scores, seat = game.table.scores, next(resigners) if action is RESIGN else None
            lines += event_lines(game, game.apply(seat, action), scores)
        return "".join(f"{line}\n" for line in lines)

    def copy(self) -> Self:
        """A game that goes its own way from here. After the same actions it gets the same deals."""
        twin = type(self).__new__(type(self))
        twin._take(self._game.copy(), self._events, self._origin, self._history.copy())
        return twin

    __copy__ = copy

    def __deepcopy__(self, _: object) -> Self:
        return self.copy()

    def __getstate__(self) -> tuple[Any, ...]:
        """The engine's objects may be compiled, and then they do not pickle."""
        ruleset = self._game.ruleset
        history = [
            each if isinstance(each, str) else format_action(ruleset, each)
            for each in self._history
        ]
        return self._origin, self.to_bytes(), history

    def __setstate__(self, pickled: tuple[Any, ...]) -> None:
        origin, state, history = pickled
        try:
            self._take(_read(state), [], origin, history)
        except Refusal as refusal:  # Its plug-in may not be installed here.
            raise from_rules(refusal) from refusal.__cause__

    def _typed_action(self, action: AnyAction) -> table.Action:
        return _read_action(self._game, action)

    def _error_for(self, refusal: Refusal) -> Exception:
        return from_rules(refusal)

    def _begin(self, origin: Callable[[], Start]) -> None:
        try:
            start = origin()
        except Refusal as refusal:
            raise from_rules(refusal) from refusal.__cause__
        self._take(start.game, start.events, origin, [])

    def _take(
        self,
        game: Game,
        events: list[table.Event],
        origin: Callable[[], Start] | None,
        history: list[Any],
    ) -> None:
        self._game = game
        self._events = events
        self._origin = origin
        self._history = history
        self.turn = game.turn()


def step(state: bytes, action: AnyAction) -> bytes:
    """From an encoded `OpenState` to the next: check it, act for the seat to move, and write it."""
    try:
        game = _read(state)
        game.apply(None, _read_action(game, action))
        return write_state(game)
    except Refusal as refusal:
        raise from_rules(refusal) from refusal.__cause__


def sample(view: View, seed: Seed = None) -> OpenState:
    """A state that gives a seat this view, with the cards that it cannot see placed by chance.

    In the built-in games, no seat gets a suit that it has shown to be void, and every such deal is
    equally likely. A plug-in samples in its own way, if it can. The seed places the cards, and makes
    the deals and draws to come. The state's position is 0.
    """
    _check_view(view)
    try:
        return OpenState.FromString(write_state(advice.sample(view, seed_bytes(seed))))
    except Refusal as refusal:
        raise from_rules(refusal) from refusal.__cause__


def sample_games(
    view: View, count: SupportsIndex, seed: Seed = None, *, events: Iterable[Event] = ()
) -> list[LocalGame]:
    """So many samples, as games that are ready to play. A longer list starts with the same ones.

    A Ginny-O view does not say which tiles the seat has put back. Give the latest `events`, in order
    and with no gap, and such a tile goes to another rack only by a draw that came after it. What the
    events show of other seats' tiles is not used.
    """
    _check_view(view)
    number = required_int(count, "`count` is an integer")
    try:
        games = advice.samples(view, number, seed_bytes(seed), _event_list(events))
    except Refusal as refusal:
        raise from_rules(refusal) from refusal.__cause__
    ready = [LocalGame.__new__(LocalGame) for _ in games]
    for local, game in zip(ready, games, strict=True):
        local._take(game, [], None, [])
    return ready


def _check_view(view: object) -> None:
    if not isinstance(view, View):
        raise TypeError(f"`view` is a whole View, as from `view_of`, not {type(view).__name__}.")


def _event_list(events: object) -> list[Event]:
    if isinstance(events, Iterable):
        listed = list(events)
        if all(isinstance(event, Event) for event in listed):
            return listed
    raise TypeError("`events` is one flat list of Event messages, as from `events`.")


def _deal(
    name: str,
    count: int,
    names: list[str],
    rules: dict[str, str],
    seed: bytes,
    script: Script | None,
) -> Start:
    ruleset = find_ruleset(name)
    game = new_game(ruleset, count or ruleset.default_player_count, names, rules)
    check_distinct(names)
    return start_from_deal(game, seed, script)


def _read_action(game: Game, action: AnyAction) -> table.Action:
    if isinstance(action, str):
        return parse_action(game.ruleset, action)
    return read_action(game.ruleset, action_message(action))


def _read(state: AnyState) -> Game:
    if type(state) is State:  # `isinstance` would add a twentieth to `step`.
        if not state.HasField("open"):
            raise Refusal(
                Reason.MALFORMED_REQUEST,
                "The state is not an open game's. Only a server can read a refereed game's.",
            )
        state = state.open
    try:
        return read_state(state if isinstance(state, OpenState) else OpenState.FromString(state))
    except DecodeError:
        raise Refusal(Reason.MALFORMED_REQUEST, "The state is garbled or cut off.") from None
