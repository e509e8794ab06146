"""A refereed game as its entries leave it, and who may add which entry.

The referee, a server's replay, the audit and the operator's abort all advance a game by `Match.after`.
A match never changes, and knows no I/O or key. It is told the time.

Two counts are kept apart. `Match.position` counts entries, and the log, receipts and watches go by it.
`Game.position` counts moves, and an open state holds it.
"""

from typing import Final

from tablewright.engine.chance import Scripted
from tablewright.engine.game import ABORT, RESIGN, Game
from tablewright.games.refusal import Refusal
from tablewright.games.table import TIMED_OUT, Action, Event
from tablewright.match.clock import CLOCK, Clock
from tablewright.match.duties import Due, Duty
from tablewright.match.reasons import Breach, TableReason
from tablewright.match.seating import AS_DEALT, BOTS, Seating
from tablewright.match.table_actions import (
    COME_BACK,
    HOST_TOKEN,
    HOST_TOKEN_REPLACED,
    LEAVE,
    PAUSE,
    TABLE_ACTIONS,
    GiveTime,
    Outage,
    TableAction,
    TokenReplaced,
)
from tablewright.v1 import log_pb2

BY_SEAT: Final[int] = log_pb2.SENDER_SEAT
BY_HOST: Final[int] = log_pb2.SENDER_HOST
BY_OPERATOR: Final[int] = log_pb2.SENDER_OPERATOR
BY_BOT: Final[int] = log_pb2.SENDER_BOT
BY_CLOCK: Final[int] = log_pb2.SENDER_CLOCK
SENDERS: Final[dict[int, str]] = {
    BY_SEAT: "seat",
    BY_HOST: "host",
    BY_OPERATOR: "operator",
    BY_BOT: "bot",
    BY_CLOCK: "clock",
}

START_PAUSED: Final = "start_paused"
"""The feature that a game which is created paused needs."""
TABLE_FEATURES: Final = frozenset([CLOCK, BOTS, START_PAUSED, TABLE_ACTIONS, HOST_TOKEN])
"""All that `Match.needs` can name, beside the features of the game and of its chance."""


class _Permit:
    """Who may send one kind of deed, and whether it names a seat. None leaves that open."""

    def __init__(self, senders: list[int], names_seat: bool | None, rule: str) -> None:
        self.senders = senders
        self.names_seat = names_seat
        self.rule = rule


# The table of who may send what.
_MOVE: Final = _Permit(
    [BY_SEAT, BY_HOST, BY_BOT, BY_CLOCK],
    True,
    "A move names its seat, and comes from that seat, the host, a bot or the clock.",
)
_RESIGNATION: Final = _Permit(
    [BY_SEAT, BY_HOST, BY_CLOCK],
    True,
    "A resignation names its seat, and comes from that seat, the host or the clock.",
)
_ABORT: Final = _Permit(
    [BY_HOST, BY_OPERATOR], False, "An abort comes from the host or the operator, for no seat."
)
_LEAVING: Final = _Permit(
    [BY_SEAT, BY_HOST], True, "A seat leaves and returns by its own word or the host's."
)
_PAUSING: Final = _Permit([BY_HOST], False, "Only the host pauses and resumes, for no seat.")
_TABLE_ACTIONS: Final = {
    "leave": _LEAVING,
    "return": _LEAVING,
    "pause": _PAUSING,
    "resume": _PAUSING,
    "give_time": _Permit([BY_HOST], True, "Only the host gives time, to a seat."),
    "token_replaced": _Permit([BY_HOST], None, "Only the host replaces a token."),
    HOST_TOKEN_REPLACED: _Permit(
        [BY_HOST], False, "Only the host replaces the host's token, for no seat."
    ),
    "outage": _Permit([BY_CLOCK], False, "Only the server gives back an outage, for no seat."),
}
_MAY_ADD_NOTE: Final = [BY_HOST, BY_OPERATOR]


class Deed:
    """An action, and who sent it for which seat."""

    def __init__(self, sender: int, seat: int | None, action: Action, note: str) -> None:
        self.sender = sender
        """A value of `Sender`."""
        self.seat = seat
        self.action = action
        self.note = note

    def is_move(self) -> bool:
        """A resignation and an abort are moves."""
        return not isinstance(self.action, TableAction)

    def gives_up(self) -> bool:
        return self.action is RESIGN or self.action is ABORT

    def broken_rule(self) -> str | None:
        """Why its sender may not send such a deed, for whichever seat."""
        permit = _permit_for(self.action)
        if self.sender not in permit.senders:
            return permit.rule
        if self.note and self.sender not in _MAY_ADD_NOTE:
            return "Only the host or the operator adds a note."
        return None


class Match:
    """Its parts are never changed, here or by a caller, once `after` has returned it.

    `time_ms`, `sender`, `actor`, `deed`, `events` and `game_before` are those of the latest entry. A
    sealed state and a snapshot keep only the first three.
    """

    def __init__(
        self, game: Game, position: int, time_ms: int, deed: Deed | None, events: list[Event]
    ) -> None:
        self.game = game
        self.position = position
        self.time_ms = time_ms
        self.sender = 0 if deed is None else deed.sender
        self.actor = None if deed is None else deed.seat
        self.deed = deed
        self.events = events
        self.game_before: Game | None = None
        self.clock: Clock | None = None
        self.seating = AS_DEALT
        self.is_paused = False

    def after(self, deed: Deed, time_ms: int) -> "Match":
        """The match one entry later. Raises Refusal if the sender, the table or the rules forbid it."""
        self.game.check_running()
        _check_sender(deed)
        if deed.seat is not None:
            self.game.check_seat(deed.seat)
        match = self._twin(self.game.copy(), self.position + 1, time_ms, deed, [])
        match.game_before = self.game
        if self.clock is not None:
            match.clock = self._clock_at(self.clock, time_ms, deed)
        action = deed.action
        if isinstance(action, TableAction):
            match._take_table_action(action, deed)
        else:
            match._take_move(deed)
        return match

    def with_script(self, chances: list[Event]) -> "Match":
        """For a reader that lacks the seed: the next entry is to make these deals and draws."""
        game = self.game.copy()
        game.chance = Scripted(chances)
        return self._twin(game, self.position, self.time_ms, self.deed, self.events)

    def needs(self) -> list[str]:
        """The features that the latest entry is the first to need."""
        deed = self.deed
        if deed is not None:
            is_first = self.position == self.game.position + 1 and not deed.is_move()
            features = [TABLE_ACTIONS] if is_first else []
            action = deed.action
            is_hosts = isinstance(action, TokenReplaced) and action.is_host
            if is_hosts and len(self.seating.host_replacements) == 1:
                return [HOST_TOKEN, *features]
            return features
        features = self.game.ruleset.features(self.game.table) + self.game.chance.features()
        features = features + ([] if self.clock is None else [CLOCK])
        features = features + ([START_PAUSED] if self.is_paused else [])
        return sorted(features + ([BOTS] if self.seating.levels else []))

    def time_for_next(self, now_ms: int) -> int:
        """With a clock, time never runs backwards."""
        return now_ms if self.clock is None else max(now_ms, self.time_ms)

    def timed_seat(self) -> int | None:
        """The seat whose time is running. Leaving does not stop it, or that would gain time."""
        turn = None if self.clock is None or self.is_paused else self.game.turn()
        return None if turn is None or turn in self.seating.levels else turn

    def deadline_ms(self) -> int | None:
        seat = self.timed_seat()
        if self.clock is None or seat is None or self.seating.is_bot(seat):
            return None
        return self.time_ms + self.clock.left_ms(seat)

    def time_left(self, seat: int) -> tuple[int, int]:
        """A seat's free time and its reserve, in a game with a clock."""
        assert self.clock is not None
        outcome = self.game.outcome
        if outcome is not None and outcome.ending is TIMED_OUT and outcome.resigned_seat == seat:
            return 0, 0
        return self.clock.free_and_bank(seat, self.game.turn())

    def bot_seats(self) -> list[int]:
        if self.seating is AS_DEALT:
            return []
        return [seat for seat in range(self.game.table.players) if self.seating.is_bot(seat)]

    def due(self) -> Due | None:
        if self.clock is None and self.seating is AS_DEALT:
            return None
        turn = None if self.is_paused else self.game.turn()
        if turn is not None and self.seating.is_bot(turn):
            return Due(self.seating.duty_for(turn, self.game.table.players), self.time_ms)
        deadline_ms = self.deadline_ms()
        return None if deadline_ms is None else Due(Duty.TIME_OUT, deadline_ms)

    def _twin(
        self, game: Game, position: int, time_ms: int, deed: Deed | None, events: list[Event]
    ) -> "Match":
        twin = Match(game, position, time_ms, deed, events)
        twin.clock, twin.seating, twin.is_paused = self.clock, self.seating, self.is_paused
        return twin

    def _clock_at(self, clock: Clock, time_ms: int, deed: Deed) -> Clock:
        """A copy that has run until a deed."""
        passed_ms, seat, action = time_ms - self.time_ms, self.timed_seat(), deed.action
        if passed_ms < 0:
            raise Refusal(Breach.WRONG_TIME, "The entry is older than the one before it.")
        if isinstance(action, Outage):
            if not 0 < action.time_ms <= passed_ms:
                raise Refusal(Breach.WRONG_TIME, "An outage must lie between two entries.")
            passed_ms -= action.time_ms
        clock = clock.copy()
        if seat is not None and self.seating.is_bot(seat):
            clock.aside_ms += passed_ms
        elif seat is not None:
            clock.spend(seat, passed_ms)
        return clock

    # The rest is for `after`, on a match that it has not yet returned and whose clock has run.

    def _take_move(self, deed: Deed) -> None:
        game, mover, by_clock = self.game, self.game.check_turn(None), deed.sender == BY_CLOCK
        if by_clock:
            self._check_time_out(deed)
        elif not deed.gives_up():
            self._check_holder(deed)
        elif deed.sender == BY_SEAT and deed.seat is not None:
            self.seating.check_person(deed.seat)  # A bot's seat has no token to resign with.
        is_forfeit = by_clock and deed.action is RESIGN
        acted = game.forfeit() if is_forfeit else game.act(deed.seat, deed.action)
        self.events = game.settle(acted)
        if self.clock is None and self.seating is AS_DEALT:
            return

        ends_turn = game.outcome is not None or not game.table.is_mid_turn()
        by_bot = deed.sender == BY_BOT
        if self.clock is not None and ends_turn:
            is_stand_in = by_bot and mover != self.seating.finishing
            self.clock.end_turn(mover, not (is_stand_in or deed.gives_up()))
        if not deed.gives_up() and (by_clock or self.seating is not AS_DEALT):
            self.seating = self.seating.copy()
            self.seating.after_move(mover, not (by_bot or by_clock), by_clock, ends_turn)

    def _check_holder(self, deed: Deed) -> None:
        seat = deed.seat
        assert seat is not None, "a move names its seat"
        if self.is_paused:
            raise Refusal(TableReason.GAME_PAUSED, "The host has paused the game.")
        if deed.sender != BY_BOT:
            self.seating.check_present(seat)
        elif not self.seating.is_bot(seat):
            raise Refusal(Breach.WRONG_SENDER, f"A bot moves for seat {seat}, which no bot holds.")

    def _check_time_out(self, deed: Deed) -> None:
        clock, deadline_ms = self.clock, self.deadline_ms()
        if clock is None or deadline_ms is None or deed.seat != self.game.turn():
            raise Refusal(
                Breach.EARLY_TIMEOUT, f"Seat {deed.seat} times out with no clock running."
            )
        if deadline_ms > self.time_ms:
            raise Refusal(
                Breach.EARLY_TIMEOUT,
                f"Seat {deed.seat} times out with {deadline_ms - self.time_ms} ms left.",
            )
        if clock.forfeits != (deed.action is RESIGN):
            result = "forfeits the game" if clock.forfeits else "is a move by the bot"
            raise Refusal(Breach.WRONG_SENDER, f"At this table, a time-out {result}.")

    def _take_table_action(self, action: TableAction, deed: Deed) -> None:
        seat = deed.seat
        if isinstance(action, TokenReplaced):
            self.seating = self.seating.copy()
            if action.is_host:
                self.seating.replace_host_token(action.request_hash)
            else:
                self.seating.replace_token(seat, action.request_hash)
        elif isinstance(action, Outage):
            if self.timed_seat() is None:
                raise Refusal(Breach.WRONG_TIME, "An outage is given back with no clock running.")
        elif seat is None:
            self._set_paused(action is PAUSE)
        elif isinstance(action, GiveTime):
            self._give_time(seat, action.time_ms)
        else:
            if action is LEAVE:
                self._check_no_forfeit_is_due(seat)
            elif self.clock is not None and seat == self.game.turn():
                self.clock.take_back(seat)
            self.seating = self.seating.copy()
            self.seating.set_away(seat, action is not COME_BACK, deed.sender == BY_SEAT)

    def _set_paused(self, is_paused: bool) -> None:
        if is_paused == self.is_paused:
            state = "is already paused" if is_paused else "is not paused"
            raise Refusal(TableReason.NO_EFFECT, f"The game {state}.")
        self.is_paused = is_paused

    def _give_time(self, seat: int, time_ms: int) -> None:
        if self.clock is None:
            raise Refusal(TableReason.NO_EFFECT, "The game has no clock.")
        self.seating.check_person(seat)
        self.clock.give(seat, time_ms)

    def _check_no_forfeit_is_due(self, seat: int) -> None:
        clock = self.clock
        is_mover = seat == self.game.turn() and not self.seating.is_bot(seat)
        if clock is not None and clock.forfeits and is_mover and not clock.left_ms(seat):
            raise Refusal(
                TableReason.OUT_OF_TIME, f"Seat {seat} is out of time, and may not leave."
            )


def new_match(
    game: Game,
    time_ms: int,
    clock: Clock | None = None,
    seating: Seating = AS_DEALT,
    is_paused: bool = False,
) -> Match:
    """Position 0, from a game that has its chance and waits for its first deal."""
    dealt = game.copy()
    match = Match(dealt, 0, time_ms, None, dealt.settle([]))
    match.clock, match.seating, match.is_paused = clock, seating, is_paused
    return match


def deed_in(game: Game, sender: int, seat: int | None, action: Action, note: str) -> Deed:
    """A caller's deed, as the log has it. With no seat, it is for the one to move."""
    if not _permit_for(action).names_seat:
        return Deed(sender, None, action, note)
    return Deed(sender, game.turn() if seat is None else seat, action, note)


def _permit_for(action: Action) -> _Permit:
    if isinstance(action, TableAction):
        return _TABLE_ACTIONS[action.name()]
    return _ABORT if action is ABORT else _RESIGNATION if action is RESIGN else _MOVE


def _check_sender(deed: Deed) -> None:
    permit = _permit_for(deed.action)
    if permit.names_seat is not None and permit.names_seat != (deed.seat is not None):
        raise Refusal(Breach.WRONG_SENDER, permit.rule)
    if rule := deed.broken_rule():
        raise Refusal(Breach.WRONG_SENDER, rule)
