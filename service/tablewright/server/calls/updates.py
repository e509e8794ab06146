"""The `Update` message: a game at one position, as the caller may know it."""

from typing import Final

from tablewright.engine.game import Game
from tablewright.engine.open_state import write_state
from tablewright.engine.views import viewer_at, write_events, write_outcome, write_view
from tablewright.games.refusal import Reason, Refusal
from tablewright.games.table import ALL_SEEING, Event, Viewer
from tablewright.games.telling.teller import Teller
from tablewright.match.match import Match
from tablewright.match.roster import Roster
from tablewright.match.table_actions import TableAction
from tablewright.referee.keys.roles import Role
from tablewright.referee.reasons import ServiceReason
from tablewright.referee.signed_match import SignedMatch
from tablewright.story.narration import Narration, narration_of
from tablewright.story.tellers import teller_for
from tablewright.v1.referee_pb2 import Include
from tablewright.wire import writers


class Extras:
    """An `Include` message that has been checked."""

    def __init__(self, include: Include, seats: list[int], tells_all: bool) -> None:
        self.seats = seats
        self.legal_actions: bool = include.legal_actions
        self.sheet_lines: bool = include.sheet_lines
        self.story: bool = include.story
        self.pictures: bool = include.pictures
        self.tells_all = tells_all
        """Whether the story and the pictures hide nothing."""

    def needs_teller(self) -> bool:
        return self.story or self.pictures

    def key(self) -> tuple[tuple[int, ...], bool, bool, bool, bool]:
        """Equal for two that add the same to a refereed game's update."""
        return tuple(self.seats), self.legal_actions, self.story, self.pictures, self.tells_all


NO_EXTRAS: Final = Extras(Include(), [], tells_all=False)


def read_open_extras(include: Include, game: Game) -> Extras:
    """Check what a caller asks for. This comes before its action, so that a refusal changes nothing."""
    named = include.seats
    if len(named) > game.table.players:
        raise Refusal(Reason.MALFORMED_REQUEST, "`include` names more seats than the table has.")
    seats: list[int] = named[:]
    for seat in seats:
        game.check_seat(seat)
    return Extras(
        include, seats, game.outcome is not None and len(set(seats)) == game.table.players
    )


def read_extras(include: Include, match: Match, role: Role) -> Extras:
    """The same for a refereed game, where a token must have the right to it."""
    extras = read_open_extras(include, match.game)
    if not role.is_told_all(match):
        extras.tells_all = False
        for seat in extras.seats:
            if not role.may_see(seat):
                until = " until every game of the round has ended" if match.in_round else ""
                raise Refusal(
                    ServiceReason.NOT_PERMITTED,
                    f"This token may not see the cards of seat {seat}{until}.",
                )
    if extras.sheet_lines:
        raise Refusal(
            Reason.MALFORMED_REQUEST,
            "Sheet lines show every card, so only an open game gives them.",
        )
    return extras


def write_open_update(
    game: Game, seat: int | None, events: list[Event], extras: Extras, before: Game | None = None
) -> bytes:
    """An open game has no entries, so its position is its count of moves. Only a story needs `before`."""
    state, viewer = writers.state("open", write_state(game)), viewer_at(game, seat)
    narration = None
    if extras.needs_teller():
        narration = Narration(teller_for(game.ruleset, game.names()), game, events, before)
    start = _write(state, game.position, game, viewer, events, ALL_SEEING, extras, None, narration)
    return start if narration is None else start + _tell(narration, viewer, ALL_SEEING, extras)


def write_sealed_update(
    sealed: bytes,
    signed: SignedMatch,
    role: Role,
    extras: Extras,
    faults: list[Refusal] | None,
    teller: Teller | None = None,
) -> bytes:
    """With a list of `faults`, a view that a plug-in fails to give goes without its data."""
    match, game = signed.match, signed.match.game
    state, viewer = writers.state("sealed", sealed), Viewer(role.seat, role.is_told_all(match))
    action = None if match.deed is None else match.deed.action
    narration, actor = None, match.actor
    if role.is_told_only_scores(match):
        update = _write_scores(state, match)
        actor = actor if isinstance(action, TableAction) else None
    else:
        narration = None if teller is None else narration_of(match, teller)
        update = _write(
            state, match.position, game, viewer, match.events, viewer, extras, faults, narration
        )
    update += writers.update_end(
        commitment=game.chance.commitment(),
        receipt=signed.write_receipt(),
        time_ms=match.time_ms,
        sender=match.sender,
        acting_seat=actor,
        table_action=action.shown().SerializeToString()
        if isinstance(action, TableAction)
        else None,
        clocks=_write_clocks(match),
        deadline_ms=match.deadline_ms(),
        bot_seats=match.bot_seats(),
        paused=match.is_paused,
    )
    if narration is not None:
        update += _tell(narration, viewer, viewer, extras)
    return update if match.roster is None else update + _write_roster(match.roster)


def sheet_lines_field(lines: list[str]) -> bytes:
    return writers.update_end(sheet_lines=lines)


def legal_actions_field(page: bytes) -> bytes:
    return writers.update_end(legal_actions=page)


def _write(
    state: bytes,
    position: int,
    game: Game,
    viewer: Viewer,
    events: list[Event],
    witness: Viewer,
    extras: Extras,
    faults: list[Refusal] | None,
    narration: Narration | None,
) -> bytes:
    view, seat_views = write_view(game, viewer, faults), []
    for seat in extras.seats:
        its_viewer = Viewer(seat, viewer.sees_all)
        seat_view = writers.seat_view(
            view=write_view(game, its_viewer, faults),
            events=write_events(game.ruleset, events, its_viewer),
            story=narration.story_for(its_viewer) if narration is not None and extras.story else [],
        )
        seat_views.append(seat_view)
    return writers.update_start(
        state=state,
        position=position,
        scores=game.table.scores,
        turn=game.turn(),
        outcome=None if game.outcome is None else write_outcome(game.outcome),
        view=view,
        events=write_events(game.ruleset, events, witness),
        seat_views=seat_views,
    )


def _write_scores(state: bytes, match: Match) -> bytes:
    """Whose turn it is would tell who has won each trick, so it goes only with a running clock."""
    game = match.game
    return writers.update_start(
        state=state,
        position=match.position,
        scores=game.table.scores,
        turn=None if match.deadline_ms() is None else game.turn(),
        outcome=None if game.outcome is None else write_outcome(game.outcome),
    )


def _tell(narration: Narration, viewer: Viewer, witness: Viewer, extras: Extras) -> bytes:
    if extras.tells_all:
        viewer = witness = Viewer(viewer.seat, sees_all=True)
    return narration.write(viewer, witness, extras.story, extras.pictures)


def _write_clocks(match: Match) -> list[bytes]:
    if match.clock is None:
        return []
    times = [match.time_left(seat) for seat in range(len(match.clock.banks))]
    return [writers.seat_clock(free_ms=free_ms, bank_ms=bank_ms) for free_ms, bank_ms in times]


def _write_roster(roster: Roster) -> bytes:
    places = [
        writers.roster_place(
            public_key=key, cut_hash=roster.cut_hashes[seat], has_cut=roster.has_cut(seat)
        )
        for seat, key in enumerate(roster.keys)
    ]
    written = writers.roster(places=places, closed=roster.is_closed, dealt=roster.is_dealt())
    return writers.update_roster(roster=written)
