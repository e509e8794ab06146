"""A refereed game as its entries leave it.

The referee, a server's replay, the audit and the operator's abort all advance a game by `Match.after`.
A match never changes, and knows no I/O or private key. It is told the time.

Two counts are kept apart. `Match.position` counts entries, and the log, receipts and watches go by it.
`Game.position` counts moves, and an open state holds it.
"""

from typing import Final

from tablewright.engine.chance import Scripted
from tablewright.engine.game import ABORT, RESIGN, Game
from tablewright.games.refusal import Refusal
from tablewright.games.table import TIMED_OUT, Event
from tablewright.match.clock import CLOCK, Clock
from tablewright.match.deeds import BY_BOT, BY_CLOCK, BY_SEAT, Deed
from tablewright.match.duties import Due, Duty
from tablewright.match.hints import HINTS
from tablewright.match.reasons import Breach, TableReason
from tablewright.match.roster import PLAYERS_SIGN, Roster, no_signing
from tablewright.match.rounds import SAME_DEALS
from tablewright.match.seating import AS_DEALT, BOTS
from tablewright.match.table_actions import (
    COME_BACK,
    HOST_TOKEN,
    PAUSE,
    TABLE_ACTIONS,
    Cut,
    GiveTime,
    Outage,
    Sit,
    TableAction,
    TokenReplaced,
)

START_PAUSED: Final = "start_paused"
"""The feature that a game which is created paused needs."""
TABLE_FEATURES: Final = frozenset(
    [CLOCK, BOTS, START_PAUSED, TABLE_ACTIONS, HOST_TOKEN, PLAYERS_SIGN, HINTS, SAME_DEALS]
)
"""All that `Match.needs` can name, beside the features of the game and of its chance."""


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
        self.roster: Roster | None = None
        """If players sign."""
        self.hints = 0
        """As in the setup."""
        self.in_round = False
        """Whether other games have its seed. Nobody then cuts, and its end makes nothing public."""

    def after(self, deed: Deed, time_ms: int) -> "Match":
        """The match one entry later. Raises Refusal if the sender, the table or the rules forbid it."""
        self.game.check_running()
        deed.check_sender()
        if deed.seat is not None:
            self.game.check_seat(deed.seat)
        match = self._twin(self.game.copy(), self.position + 1, time_ms, deed, [])
        match.game_before = None if self.game.awaits_players else self.game
        if self.roster is not None:
            match.roster = self.roster.admit(deed, match.position)
        elif deed.signed is not None:
            raise no_signing()
        if self.clock is not None:
            match.clock = self._clock_at(self.clock, time_ms, deed)
        action = deed.action
        if isinstance(action, TableAction):
            match._take_table_action(action, deed)
        elif action is ABORT and self.game.awaits_players:
            match.events = match.game.act(None, ABORT)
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
        features = features + ([] if self.roster is None else [PLAYERS_SIGN])
        features = features + ([HINTS] if self.hints else [])
        features = features + ([SAME_DEALS] if self.in_round else [])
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
        if seat in self.game.table.withdrawn():
            return 0, self.clock.banks[seat]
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
            return Due(self.seating.duty_for(turn, self.game.table), self.time_ms)
        deadline_ms = self.deadline_ms()
        return None if deadline_ms is None else Due(Duty.TIME_OUT, deadline_ms)

    def _twin(
        self, game: Game, position: int, time_ms: int, deed: Deed | None, events: list[Event]
    ) -> "Match":
        twin = Match(game, position, time_ms, deed, events)
        twin.clock, twin.seating, twin.is_paused = self.clock, self.seating, self.is_paused
        twin.roster, twin.hints, twin.in_round = self.roster, self.hints, self.in_round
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
        if deed.seat is not None and deed.action is RESIGN and game.outcome is None:
            self._go_on_without(deed.seat, mover)
            return

        ends_turn = game.outcome is not None or not game.table.is_mid_turn()
        by_bot = deed.sender == BY_BOT
        if self.clock is not None and ends_turn:
            is_stand_in = by_bot and mover != self.seating.finishing
            self.clock.end_turn(mover, not (is_stand_in or deed.gives_up()))
        if not deed.gives_up() and (by_clock or self.seating is not AS_DEALT):
            self.seating = self.seating.copy()
            self.seating.after_move(mover, not (by_bot or by_clock), by_clock, ends_turn)

    def _go_on_without(self, seat: int, mover: int) -> None:
        """A mover that keeps the turn has just the time that it had. One that loses it earns nothing."""
        if self.clock is not None and self.game.turn() != mover:
            self.clock.end_turn(mover, earns_increment=False)
        if seat in self.seating.away:
            self.seating = self.seating.copy()
            self.seating.set_away(seat, is_away=False, by_itself=False)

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
            self._replace_token(seat, action)
        elif isinstance(action, Outage):
            if self.timed_seat() is None:
                raise Refusal(Breach.WRONG_TIME, "An outage is given back with no clock running.")
        elif seat is None:
            self._set_paused(action is PAUSE)
        elif isinstance(action, GiveTime):
            self._give_time(seat, action.time_ms)
        elif isinstance(action, Sit):
            self._sit(seat, action)
        elif isinstance(action, Cut):
            self._cut(seat, action)
        else:
            self._set_away(seat, action is not COME_BACK, deed.sender == BY_SEAT)
        if self.roster is not None:
            self._close_if_full(self.roster)

    def _close_if_full(self, roster: Roster) -> None:
        if roster.close_if_full(self.seating, self.position) and self.in_round:
            roster.skip_cuts()
            self._deal()

    def _deal(self) -> None:
        self.game.awaits_players = False
        self.events = self.game.settle([])

    def _replace_token(self, seat: int | None, action: TokenReplaced) -> None:
        self.seating = self.seating.copy()
        if action.is_host:
            self.seating.replace_host_token(action.request_hash)
        else:
            self.seating.replace_token(seat, action.request_hash)
        if self.roster is not None and seat is not None:
            self.roster.invite_again(seat)

    def _set_away(self, seat: int, is_away: bool, by_itself: bool) -> None:
        self.game.check_still_in(seat)
        if is_away:
            self._check_no_forfeit_is_due(seat)
        elif self.clock is not None and seat == self.game.turn():
            self.clock.take_back(seat)
        self.seating = self.seating.copy()
        self.seating.set_away(seat, is_away, by_itself)

    def _sit(self, seat: int, sitting: Sit) -> None:
        """A player who takes an empty seat takes it from the bot, too."""
        roster = self.roster
        if roster is None:
            raise no_signing()
        self.seating.check_person(seat)
        if not roster.keys[seat] and seat in self.seating.away:
            self._set_away(seat, is_away=False, by_itself=False)
        roster.seat(seat, sitting.public_key, sitting.cut_hash, self.in_round)

    def _cut(self, seat: int, action: Cut) -> None:
        roster, game = self.roster, self.game
        if roster is None:
            raise no_signing()
        cuts = roster.take_cut(seat, action.cut, self.position)
        if cuts is not None:
            game.chance = game.chance.cut(roster.game_id, cuts)
            self._deal()

    def _set_paused(self, is_paused: bool) -> None:
        if is_paused == self.is_paused:
            state = "is already paused" if is_paused else "is not paused"
            raise Refusal(TableReason.NO_EFFECT, f"The game {state}.")
        self.is_paused = is_paused

    def _give_time(self, seat: int, time_ms: int) -> None:
        if self.clock is None:
            raise Refusal(TableReason.NO_EFFECT, "The game has no clock.")
        self.game.check_still_in(seat)
        self.seating.check_person(seat)
        self.clock.give(seat, time_ms)

    def _check_no_forfeit_is_due(self, seat: int) -> None:
        clock = self.clock
        is_mover = seat == self.game.turn() and not self.seating.is_bot(seat)
        if clock is not None and clock.forfeits and is_mover and not clock.left_ms(seat):
            raise Refusal(
                TableReason.OUT_OF_TIME, f"Seat {seat} is out of time, and may not leave."
            )


def new_match(game: Game, time_ms: int, roster: Roster | None = None) -> Match:
    """Position 0, from a game that has its chance and waits for its first deal."""
    first = game.copy()
    first.awaits_players = roster is not None
    match = Match(first, 0, time_ms, None, first.settle([]))
    match.roster = roster
    return match
