"""A game in progress: its table, its chance, whose turn it is, and how it ends.

This is the one path by which an action is applied, for the server, the replay and the audit alike.
"""

from typing import Any, Final

from tablewright.engine.chance import NO_SEED, Chance, Scripted
from tablewright.engine.players import check_names, check_player_count, default_names
from tablewright.games.refusal import Reason, Refusal, quote
from tablewright.games.ruleset import Ruleset
from tablewright.games.table import ABORTED, RESIGNED, TIMED_OUT, Action, Ending, Event, Table


class Resign(Action):
    pass


class Abort(Action):
    pass


RESIGN: Final[Action] = Resign()
ABORT: Final[Action] = Abort()

MAX_POSITION: Final = 2**31 - 1


class Outcome(Event):
    """How a game ended. It is the game's last event too."""

    def __init__(self, ending: Ending, winners: list[int], resigned_seat: int | None) -> None:
        self.ending = ending
        self.winners = winners
        self.resigned_seat = resigned_seat


def outcome_of(table: Table, ending: Ending, resigned_seat: int | None = None) -> Outcome:
    """Nobody wins an abort. Otherwise the game says who does."""
    return Outcome(ending, [] if ending is ABORTED else table.winners(resigned_seat), resigned_seat)


class Game:
    """It changes in place. A refused action leaves it as it was."""

    def __init__(self, ruleset: Ruleset[Any], table: Table, names: list[str]) -> None:
        self.ruleset = ruleset
        self.table = table
        self.given_names = names
        """Empty for the default names."""
        self.position = 0
        """The number of actions taken."""
        self.chance: Chance = NO_SEED
        self.outcome: Outcome | None = None
        self.awaits_players = False
        """Whether they have yet to sit and cut. There is then nothing to see, and only an abort to do."""

    def names(self) -> list[str]:
        return self.given_names or default_names(self.table.players)

    def sides(self) -> list[int]:
        return [self.table.side_of(seat) for seat in range(self.table.players)]

    def turn(self) -> int | None:
        return self.table.turn() if self.outcome is None and not self.awaits_players else None

    def awaits_chance(self) -> bool:
        return self.outcome is None and self.table.turn() is None and not self.awaits_players

    def copy(self) -> "Game":
        twin = Game(self.ruleset, self.table.copy(), self.given_names)
        twin.position = self.position
        twin.chance = self.chance
        twin.outcome = self.outcome
        twin.awaits_players = self.awaits_players
        return twin

    def apply(self, seat: int | None, action: Action) -> list[Event]:
        """Take an action, then the deals and draws after it. With no seat, the one to move acts."""
        if not (isinstance(self.chance, Scripted) or self.ruleset.may_fail):
            return self.settle(self.act(seat, action))
        # A script or a plug-in can fail after the action has been taken.
        trial = self.copy()
        events = trial.settle(trial.act(seat, action))
        self.table, self.position = trial.table, trial.position
        self.chance, self.outcome = trial.chance, trial.outcome
        return events

    def act(self, seat: int | None, action: Action) -> list[Event]:
        """Take an action, and leave any deal or draw due."""
        if seat is not None:
            self.check_seat(seat)
        self.check_running()
        if self.position == MAX_POSITION:
            raise Refusal(Reason.LIMIT_EXCEEDED, "The game's position cannot count any higher.")
        events: list[Event] = []
        if action is ABORT:
            self._end(outcome_of(self.table, ABORTED), events)
        elif action is RESIGN:
            self._give_up(self.check_turn(None) if seat is None else seat, RESIGNED, events)
        else:
            self.check_turn(seat)
            self.table.apply(action, events)
            self._end_if_over(events)
        self.position += 1
        return events

    def forfeit(self) -> list[Event]:
        """The seat to move loses on time, as if it had resigned."""
        events: list[Event] = []
        self._give_up(self.check_turn(None), TIMED_OUT, events)
        self.position += 1
        return events

    def receive(self, chance: Event, events: list[Event]) -> None:
        """Make one deal or draw."""
        self.check_running()
        if not self.awaits_chance():
            raise Refusal(Reason.IMPOSSIBLE_CHANCE, f"No deal or draw is due. {self._whose_turn()}")
        self.table.receive(chance, events)
        self._end_if_over(events)

    def settle(self, events: list[Event]) -> list[Event]:
        """Make every deal and draw that is due, and add to `events`."""
        if not self.awaits_chance():
            return events
        stream, made = self.chance.stream(self.position), 0
        while self.awaits_chance():
            self.receive(self.chance.choose(self.table, stream, made), events)
            made += 1
        self.chance = self.chance.after(made)
        return events

    def legal_actions(self, after: Action | None = None, limit: int = MAX_POSITION) -> list[Action]:
        return [] if self.turn() is None else self.table.legal_actions(after, limit)

    def check_storable(self) -> None:
        """Before a position is logged. One that could not be read back would stop even an abort."""
        if not self.awaits_players:
            self.ruleset.check_storable(self.table)

    def check_seat(self, seat: int) -> None:
        if not 0 <= seat < self.table.players:
            raise Refusal(
                Reason.NO_SUCH_SEAT,
                f"There is no seat {seat}: the seats are 0 to {self.table.players - 1}.",
            )

    def check_still_in(self, seat: int) -> None:
        if seat in self.table.withdrawn():
            raise Refusal(Reason.ILLEGAL_ACTION, f"The game has gone on without seat {seat}.")

    def check_running(self) -> None:
        if self.outcome is not None:
            raise Refusal(Reason.GAME_OVER, "The game is over.")

    def check_turn(self, seat: int | None) -> int:
        """Return the seat to move, if it is this one or none is named."""
        self.check_running()
        if self.awaits_players:
            raise Refusal(
                Reason.AWAITING_PLAYERS, "Nothing is dealt until every player has sat down and cut."
            )
        turn = self.table.turn()
        if turn is None:
            raise Refusal(Reason.WRONG_PHASE, "A deal or a draw is due before this action.")
        if seat is not None and seat != turn:
            raise Refusal(Reason.NOT_YOUR_TURN, self._whose_turn())
        return turn

    def _whose_turn(self) -> str:
        turn = self.check_turn(None)
        name = f" ({quote(self.given_names[turn])})" if self.given_names else ""
        return f"It is the turn of seat {turn}{name}."

    def _give_up(self, seat: int, ending: Ending, events: list[Event]) -> None:
        """The game goes on without the seat if its rules can, and otherwise ends."""
        self.check_still_in(seat)
        if self.awaits_chance() and self.table.copy().withdraw(seat, []):
            self.check_turn(None)  # Only a sheet can get here, so no game need be ready for it.
        if self.table.withdraw(seat, events):
            self._end_if_over(events)
        else:
            self._end(outcome_of(self.table, ending, seat), events)

    def _end_if_over(self, events: list[Event]) -> None:
        ending = self.table.ending()
        if ending is not None:
            self._end(outcome_of(self.table, ending), events)

    def _end(self, outcome: Outcome, events: list[Event]) -> None:
        self.outcome = outcome
        events.append(outcome)


def new_game(ruleset: Ruleset[Any], players: int, names: list[str], rules: dict[str, str]) -> Game:
    """A game before its first deal: give it its chance, then `settle` it.

    >>> from tablewright.engine.chance import ByDeal
    >>> from tablewright.engine.rulesets import find_ruleset
    >>> game = new_game(find_ruleset("pepper"), 3, [], {"target_score": "15"})
    >>> game.chance = ByDeal(b"example")
    >>> events = game.settle([])
    >>> [game.ruleset.notation.format_action(action) for action in game.legal_actions(limit=3)]
    ['pass', 'bid 1', 'bid 2']
    """
    check_player_count(ruleset, players)
    if names and len(names) != players:
        raise Refusal(Reason.BAD_PLAYERS, f"There are {players} players but {len(names)} names.")
    check_names(names)
    known = [rule.name for rule in ruleset.table_rules]
    for name in sorted(rules):
        if name not in known:
            expected = f"Expected one of: {', '.join(known)}." if known else "It has none."
            raise Refusal(
                Reason.BAD_TABLE_RULE, f"{ruleset.title} has no rule {quote(name)}. {expected}"
            )
    return Game(ruleset, ruleset.new_table(players, rules), names)
