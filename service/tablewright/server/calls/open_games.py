"""The calls on open games. They need no keys and no log, and never wait."""

import secrets

from tablewright.engine.actions import read_written_action
from tablewright.engine.advice import write_legal_actions
from tablewright.engine.game import ABORT, Game, new_game
from tablewright.engine.open_state import read_state, read_written_state
from tablewright.engine.players import check_distinct
from tablewright.engine.rulesets import find_ruleset
from tablewright.engine.setups import setup_of
from tablewright.games.refusal import Reason, Refusal
from tablewright.server.calls.updates import (
    NO_EXTRAS,
    Extras,
    legal_actions_field,
    read_open_extras,
    sheet_lines_field,
    write_open_update,
)
from tablewright.sheets.open_start import Start, start_from_deal, start_from_sheet
from tablewright.sheets.writer import event_lines
from tablewright.v1.referee_pb2 import (
    CreateGameRequest,
    CreateGameResponse,
    GetViewRequest,
    Include,
    Update,
)
from tablewright.wire import readers


class Draft:
    """An update and, if its legal actions are asked for and still to be added, its game."""

    def __init__(self, update: bytes, to_list: Game | None) -> None:
        self.update = update
        self.to_list = to_list

    def finish(self) -> bytes:
        """The whole update, however long its legal actions take to list."""
        if self.to_list is None:
            return self.update
        return self.update + legal_actions_field(write_legal_actions(self.to_list))


def _draft(update: bytes, game: Game, extras: Extras) -> Draft:
    return Draft(update, game if extras.legal_actions and game.turn() is not None else None)


class SharedState:
    """The state that a batch's calls share. It is read once, for the first that needs it."""

    def __init__(self, written: bytes) -> None:
        self._written = written
        self._game: Game | None = None
        self._refusal: Refusal | None = None

    def game(self) -> Game:
        if self._refusal is not None:
            raise self._refusal.reworded(self._refusal.message)
        if self._game is None:
            try:
                self._game = read_written_state(self._written)
            except Refusal as refusal:
                self._refusal = refusal.reworded(refusal.message)
                raise
        return self._game.copy()


def apply_open(written_request: bytes, shared: SharedState | None = None) -> Draft | None:
    """An `ApplyRequest`, as the protobuf library writes it. None if it has no open state."""
    request = readers.ApplyRequest(written_request)
    state = readers.State(request.state or b"")
    if state.open is not None:
        return _apply(request, read_written_state(state.open))
    return None if shared is None or state.sealed else _apply(request, shared.game())


def _apply(request: readers.ApplyRequest, game: Game) -> Draft:
    if request.signature:
        raise Refusal(Reason.REFEREED_GAMES_ONLY, "Only a refereed game takes a signature.")
    action = read_written_action(game.ruleset, request.action or b"")
    extras = NO_EXTRAS
    if request.include is not None:
        extras = read_open_extras(Include.FromString(request.include), game)
    seat = game.turn() if request.seat is None else request.seat
    scores, before = game.table.scores, game.copy() if extras.needs_teller() else None
    events = game.apply(seat, action)
    update = write_open_update(game, None if action is ABORT else seat, events, extras, before)
    if extras.sheet_lines:
        update += sheet_lines_field(event_lines(game, events, scores))
    return _draft(update, game, extras)


def view_open(request: GetViewRequest) -> Draft:
    game = read_state(request.state.open)
    extras = read_open_extras(request.include, game)
    update = write_open_update(game, None if request.spectator else game.turn(), [], extras)
    return _draft(update, game, extras)


def requested_game(request: CreateGameRequest) -> Game:
    """The game that a request describes, before its first deal."""
    ruleset = find_ruleset(request.ruleset)
    players = request.player_count or len(request.players) or ruleset.default_player_count
    game = new_game(ruleset, players, list(request.players), dict(request.table_rules))
    check_distinct(game.given_names)
    return game


def create_open(encoded_request: bytes) -> bytes:
    """From an encoded `CreateGameRequest` to its reply, so that it can run in another process."""
    request = CreateGameRequest.FromString(encoded_request)
    start = _start(request)
    game = start.game
    extras = read_open_extras(request.include, game)
    update = write_open_update(game, game.turn(), start.events, extras, start.before)
    if extras.sheet_lines:
        update += sheet_lines_field(start.sheet_lines)
    return CreateGameResponse(
        update=Update.FromString(_draft(update, game, extras).finish()),
        setup=setup_of(game, {}),
        sides=game.sides(),
    ).SerializeToString(deterministic=True)


def _start(request: CreateGameRequest) -> Start:
    if request.labels:
        raise Refusal(Reason.MALFORMED_REQUEST, "An open game is in no log, so it takes no labels.")
    if request.HasField("clock") or request.bots or request.start_paused or request.event:
        raise Refusal(
            Reason.REFEREED_GAMES_ONLY,
            "Only a refereed game has a clock, bots, an event or a paused start: leave out `open`.",
        )
    if request.players_sign or request.player_keys or request.hints:
        raise Refusal(
            Reason.REFEREED_GAMES_ONLY,
            "Only a refereed game has players who sign, or a limit on hints: leave out `open`.",
        )
    script = request.open.script if request.open.HasField("script") else None
    seed = request.open.seed if request.open.WhichOneof("chance") else secrets.token_bytes(16)
    if not request.open.sheet:
        return start_from_deal(requested_game(request), seed, script)
    if request.players or request.player_count or request.table_rules:
        raise Refusal(
            Reason.MALFORMED_REQUEST,
            "A sheet gives the players and the table rules: leave them out.",
        )
    start = start_from_sheet(request.open.sheet, seed, script)
    if request.ruleset and find_ruleset(request.ruleset).name != start.game.ruleset.name:
        raise Refusal(Reason.WRONG_GAME, f"The sheet is a game of {start.game.ruleset.title}.")
    return start
