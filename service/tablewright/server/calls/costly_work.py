"""The work that is done in another process. It goes from encoded messages to encoded messages."""

from random import SystemRandom
from time import monotonic
from typing import Final

from tablewright.engine.actions import format_action, write_action
from tablewright.engine.advice import MAX_PAGE_SIZE, suggest, write_legal_actions
from tablewright.engine.chance import NO_SEED
from tablewright.engine.game import Game
from tablewright.engine.open_state import read_written_state, write_state
from tablewright.engine.setups import setup_of
from tablewright.games.refusal import Refusal
from tablewright.games.table import Action
from tablewright.server.calls.limits import PLUGIN_SECONDS_ELSEWHERE
from tablewright.server.calls.open_games import SharedState, apply_open, requested_game, view_open
from tablewright.server.calls.statuses import refused_result
from tablewright.v1 import game_pb2
from tablewright.v1 import referee_pb2 as pb
from tablewright.wire import writers

_BATCH_SECONDS: Final = 0.5
_TRYING_SECONDS: Final = 1.5 * PLUGIN_SECONDS_ELSEWHERE
"""Enough to get past one move that loops."""


def legal_actions(state: bytes, page_size: int, page_token: str) -> bytes:
    return write_legal_actions(read_written_state(state), page_size, page_token)


def suggestion(state: bytes, level: str) -> bytes:
    return write_suggestion(read_written_state(state), level)


def bots_move(state: bytes, level: str) -> bytes:
    game = read_written_state(state)
    return _tried(game, suggest(game, level))


def random_move(state: bytes) -> bytes:
    """For a bot that has failed. Any fixed choice could go round in a circle for ever."""
    game = read_written_state(state)
    actions = game.legal_actions(None, MAX_PAGE_SIZE)
    SystemRandom().shuffle(actions)  # A plug-in may have seeded the shared generator.
    fault = game.ruleset.blame("gave the seat to move no legal action")
    stop_at = monotonic() + _TRYING_SECONDS
    for action in actions:
        try:
            return _tried(game.copy(), action)
        except Refusal as refusal:
            fault = refusal
        if monotonic() > stop_at:  # Each of them may loop. The runner will come again.
            break
    assert fault is not None, "only a plug-in's bot fails"
    raise fault


def _tried(game: Game, action: Action) -> bytes:
    """An `Action`. It is taken here first, in case a plug-in fails or loops in taking it."""
    game.apply(None, action)
    game.check_storable()
    return write_action(game.ruleset, action)


def write_suggestion(game: Game, level: str) -> bytes:
    action = suggest(game, level)
    return pb.SuggestActionResponse(
        action=game_pb2.Action.FromString(write_action(game.ruleset, action)),
        text=format_action(game.ruleset, action),
    ).SerializeToString()


def without_script(state: bytes) -> bytes:
    """Check a state, and leave out what listings and hints have no use for."""
    game = read_written_state(state)
    game.chance = NO_SEED
    return write_state(game)


def setup(creation: bytes) -> bytes:
    game = requested_game(pb.CreateGameRequest.FromString(creation))
    return setup_of(game, {}).SerializeToString()


def view(request: bytes) -> bytes:
    return view_open(pb.GetViewRequest.FromString(request)).finish()


def move(written_request: bytes) -> bytes:
    return _update(written_request, None)


def _update(written_request: bytes, shared: SharedState | None) -> bytes:
    draft = apply_open(written_request, shared)
    assert draft is not None, "only open moves come here"
    return draft.finish()


def moves(shared_state: bytes, requests: list[bytes], room: int) -> list[bytes]:
    """An `ApplyResult` for each of the first requests: as many as there is room and time for."""
    shared, results = SharedState(shared_state), []
    stop_at = monotonic() + _BATCH_SECONDS
    for request in requests:
        try:
            results.append(writers.apply_result("update", _update(request, shared)))
        except Refusal as refusal:
            results.append(refused_result(refusal))
        room -= len(results[-1])
        if room <= 0 or monotonic() > stop_at:
            break
    return results
