"""The `Update` message: a game at one position, as the caller may know it."""

from typing import Final

from tablewright.engine.game import Game
from tablewright.engine.open_state import write_state
from tablewright.engine.views import viewer_at, write_events, write_outcome, write_view
from tablewright.games.refusal import Reason, Refusal
from tablewright.games.table import ALL_SEEING, Event, Viewer
from tablewright.match.match import Match
from tablewright.match.table_actions import TableAction
from tablewright.referee.keys.roles import Role
from tablewright.referee.reasons import ServiceReason
from tablewright.referee.signed_match import SignedMatch
from tablewright.v1.game_pb2 import State
from tablewright.v1.referee_pb2 import Include, SeatView, Update
from tablewright.v1.table_pb2 import SeatClock
from tablewright.wire.fields import Field

_SEALED: Final = Field(State, "sealed")
_OPEN: Final = Field(State, "open")
_STATE: Final = Field(Update, "state")
_POSITION: Final = Field(Update, "position")
_SCORES: Final = Field(Update, "scores")
_TURN: Final = Field(Update, "turn")
_OUTCOME: Final = Field(Update, "outcome")
_VIEW: Final = Field(Update, "view")
_EVENTS: Final = Field(Update, "events")
_SEAT_VIEWS: Final = Field(Update, "seat_views")
_COMMITMENT: Final = Field(Update, "commitment")
_RECEIPT: Final = Field(Update, "receipt")
_SHEET_LINES: Final = Field(Update, "sheet_lines")
_LEGAL_ACTIONS: Final = Field(Update, "legal_actions")
_TIME_MS: Final = Field(Update, "time_ms")
_SENDER: Final = Field(Update, "sender")
_ACTING_SEAT: Final = Field(Update, "acting_seat")
_TABLE_ACTION: Final = Field(Update, "table_action")
_CLOCKS: Final = Field(Update, "clocks")
_DEADLINE_MS: Final = Field(Update, "deadline_ms")
_BOT_SEATS: Final = Field(Update, "bot_seats")
_PAUSED: Final = Field(Update, "paused")
_FREE_MS: Final = Field(SeatClock, "free_ms")
_BANK_MS: Final = Field(SeatClock, "bank_ms")
_SEATS_VIEW: Final = Field(SeatView, "view")
_SEATS_EVENTS: Final = Field(SeatView, "events")


class Extras:
    """An `Include` message that has been checked."""

    def __init__(self, seats: list[int], legal_actions: bool, sheet_lines: bool) -> None:
        self.seats = seats
        self.legal_actions = legal_actions
        self.sheet_lines = sheet_lines


NO_EXTRAS: Final = Extras([], legal_actions=False, sheet_lines=False)


def read_extras(include: Include, game: Game, role: Role, is_open: bool) -> Extras:
    """Check what a caller asks for. This comes before its action, so that a refusal changes nothing."""
    named = include.seats
    if len(named) > game.table.players:
        raise Refusal(Reason.MALFORMED_REQUEST, "`include` names more seats than the table has.")
    seats: list[int] = named[:]
    for seat in seats:
        game.check_seat(seat)
        if not role.may_see(seat) and game.outcome is None:
            raise Refusal(
                ServiceReason.NOT_PERMITTED, f"This token may not see the cards of seat {seat}."
            )
    if include.sheet_lines and not is_open:
        raise Refusal(
            Reason.MALFORMED_REQUEST,
            "Sheet lines show every card, so only an open game gives them.",
        )
    return Extras(seats, include.legal_actions, include.sheet_lines)


def write_open_update(game: Game, seat: int | None, events: list[Event], extras: Extras) -> bytes:
    """An open game has no entries, so its position is its count of moves."""
    state, viewer = _OPEN.data(write_state(game)), viewer_at(game, seat)
    return _write(state, game.position, game, viewer, events, ALL_SEEING, extras, None)


def write_sealed_update(
    sealed: bytes,
    signed: SignedMatch,
    seat: int | None,
    extras: Extras,
    faults: list[Refusal] | None,
) -> bytes:
    """With a list of `faults`, a view that a plug-in fails to give goes without its data."""
    match, game = signed.match, signed.match.game
    state, viewer = _SEALED.data(sealed), viewer_at(game, seat)
    return b"".join(
        [
            _write(state, match.position, game, viewer, match.events, viewer, extras, faults),
            _COMMITMENT.data(game.chance.commitment()),
            _RECEIPT.data(signed.write_receipt()),
            _TIME_MS.number(match.time_ms),
            _SENDER.number(match.sender),
            _ACTING_SEAT.optional(match.actor),
            _write_table(match),
        ]
    )


def sheet_lines_field(lines: list[str]) -> bytes:
    return _SHEET_LINES.texts(lines)


def legal_actions_field(page: bytes) -> bytes:
    return _LEGAL_ACTIONS.data(page)


def _write(
    state: bytes,
    position: int,
    game: Game,
    viewer: Viewer,
    events: list[Event],
    witness: Viewer,
    extras: Extras,
    faults: list[Refusal] | None,
) -> bytes:
    fields = [
        _STATE.data(state),
        _POSITION.number(position),
        _SCORES.numbers(game.table.scores),
        _TURN.optional(game.turn()),
        b"" if game.outcome is None else _OUTCOME.data(write_outcome(game.outcome)),
        _VIEW.data(write_view(game, viewer, faults)),
        _EVENTS.each(write_events(game.ruleset, events, witness)),
    ]
    for seat in extras.seats:
        its_viewer = viewer_at(game, seat)
        its_events = _SEATS_EVENTS.each(write_events(game.ruleset, events, its_viewer))
        its_view = _SEATS_VIEW.data(write_view(game, its_viewer, faults))
        fields.append(_SEAT_VIEWS.data(its_view + its_events))
    return b"".join(fields)


def _write_table(match: Match) -> bytes:
    deed, clock, fields = match.deed, match.clock, []
    if deed is not None and isinstance(deed.action, TableAction):
        fields.append(_TABLE_ACTION.data(deed.action.write()))
    if clock is not None:
        for seat in range(len(clock.banks)):
            free_ms, bank_ms = match.time_left(seat)
            fields.append(_CLOCKS.data(_FREE_MS.number(free_ms) + _BANK_MS.number(bank_ms)))
        fields.append(_DEADLINE_MS.optional(match.deadline_ms()))
    fields.append(_BOT_SEATS.numbers(match.bot_seats()))
    fields.append(_PAUSED.number(int(match.is_paused)))
    return b"".join(fields)
