"""One position of a recorded game as an open state."""

from tablewright.facade.rules import NO_SEED, Scripted, write_state
from tablewright.v1.game_pb2 import OpenState, State
from tablewright_replay.errors import BadInput
from tablewright_replay.viewing.recording import Recording


def state_json(recording: Recording, move: int) -> str:
    """A `State` message. With a finished game's seed, the same moves bring the same deals again."""
    from tablewright_client._states import format_state  # Other replays need not load gRPC.

    game = recording.positions[recording.position_of(move)].game.copy()
    if game.awaits_players:
        raise BadInput("Nothing was dealt in this game, so it has no position to write.")
    if not recording.verdict.is_public() or isinstance(game.chance, Scripted):
        # The seed would tell every deal and draw to come, here or at another table.
        game.chance = NO_SEED
    game.settle([])
    return format_state(State(open=OpenState.FromString(write_state(game))))


def is_partly_chance(recording: Recording, move: int) -> bool:
    """Whether the state holds cards that the source does not give."""
    position = recording.position_of(move)
    is_partial = recording.partial_deals[position] is not None
    return is_partial or recording.positions[position].game.awaits_chance()
