"""The table that a `CreateGameRequest` asks for, and the tokens that its host is given."""

from tablewright.engine.game import Game
from tablewright.engine.setups import setup_of
from tablewright.games.refusal import Refusal
from tablewright.match.clock import stored_clock
from tablewright.match.hints import stored_hints
from tablewright.match.seating import stored_bots
from tablewright.record.events import event_of
from tablewright.record.player_signatures import check_player_key
from tablewright.referee.keys.keyring import Key
from tablewright.referee.keys.roles import HOST, SPECTATOR, Role, seat_role
from tablewright.referee.keys.tokens import issue_token
from tablewright.referee.reasons import ServiceReason
from tablewright.referee.signed_match import SignedMatch
from tablewright.server.calls.methods import CallInfo
from tablewright.v1.game_pb2 import Setup
from tablewright.v1.referee_pb2 import CreateGameRequest, Tokens


def requested_setup(request: CreateGameRequest, game: Game, call: CallInfo) -> Setup:
    setup, players = setup_of(game, request.labels), game.table.players
    if request.HasField("clock"):
        setup.clock.CopyFrom(stored_clock(request.clock))
    # One more than there are seats is enough to be refused, however many were sent.
    setup.bots.extend(stored_bots(request.bots[: players + 1], game))
    keys = request.player_keys[: players + 1]
    for seat, key in enumerate(keys):
        if key:
            check_player_key(key, f"`player_keys[{seat}]`")
    if any(keys) or len(keys) != players:
        setup.player_keys.extend(keys)
    setup.start_paused, setup.players_sign = request.start_paused, request.players_sign
    setup.hints = stored_hints(request.hints, request.players_sign)
    if request.event:
        if call.scope and not call.owner:
            raise Refusal(
                ServiceReason.NOT_PERMITTED,
                "Only an API key with a name may hold an event. The operator names one in the key file.",
            )
        setup.event = event_of(call.owner, request.event)
    return setup


def first_tokens(key: Key, first: SignedMatch) -> Tokens:
    match = first.match

    def token(role: Role) -> str:
        return issue_token(key, first.game_id, role.as_handed_out(match))

    seats = range(match.game.table.players)
    return Tokens(
        seats=["" if seat in match.seating.levels else token(seat_role(seat)) for seat in seats],
        spectator=token(SPECTATOR),
        host=token(HOST),
    )
