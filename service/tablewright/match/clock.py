"""A game's clock. It is told how much time has passed, and never looks for itself."""

from typing import Final

from tablewright.games.refusal import Refusal
from tablewright.match.reasons import TableReason
from tablewright.v1 import table_pb2

CLOCK: Final = "clock"
"""The feature that a game with a clock needs."""

SHORTEST_TURN_MS: Final = 10
LONGEST_MS: Final = 14 * 24 * 3600 * 1000


class Clock:
    """It changes in place, so a match changes only a copy."""

    def __init__(self, move_ms: int, increment_ms: int, forfeits: bool, banks: list[int]) -> None:
        self.move_ms = move_ms
        self.increment_ms = increment_ms
        self.forfeits = forfeits
        self.banks = banks
        """By seat, without the turn under way."""
        self.spent_ms = 0
        """In the turn under way."""
        self.aside_ms = 0
        """Of that turn, while the bot has held the seat. It is spent only if the seat returns in it."""

    def copy(self) -> "Clock":
        twin = Clock(self.move_ms, self.increment_ms, self.forfeits, self.banks[:])
        twin.spent_ms, twin.aside_ms = self.spent_ms, self.aside_ms
        return twin

    def left_ms(self, mover: int) -> int:
        return self.move_ms + self.banks[mover] - self.spent_ms

    def free_and_bank(self, seat: int, mover: int | None) -> tuple[int, int]:
        spent_ms = self.spent_ms if seat == mover else 0
        return max(self.move_ms - spent_ms, 0), self.banks[seat] - max(spent_ms - self.move_ms, 0)

    def spend(self, mover: int, time_ms: int) -> None:
        """A late seat runs up no debt."""
        self.spent_ms += min(time_ms, self.left_ms(mover))

    def take_back(self, mover: int) -> None:
        self.spend(mover, self.aside_ms)
        self.aside_ms = 0

    def end_turn(self, mover: int, earns_increment: bool) -> None:
        bank_ms = self.free_and_bank(mover, mover)[1]
        self.banks[mover] = bank_ms + (self.increment_ms if earns_increment else 0)
        self.spent_ms = self.aside_ms = 0

    def give(self, seat: int, time_ms: int) -> None:
        _check_range("time_ms", time_ms, 1)
        self.banks[seat] += time_ms


def stored_clock(setting: table_pb2.Clock) -> table_pb2.Clock:
    """As a setup holds it: checked, with its default filled in, and with no field that we do not know."""
    _check_range("clock.move_ms", setting.move_ms, 0)
    _check_range("clock.bank_ms", setting.bank_ms, 0)
    _check_range("clock.increment_ms", setting.increment_ms, 0)
    if setting.move_ms + setting.bank_ms < SHORTEST_TURN_MS:
        raise Refusal(
            TableReason.BAD_CLOCK,
            f"`clock.move_ms` and `clock.bank_ms` must come to {SHORTEST_TURN_MS} or more. "
            "For a game with no clock, leave out `clock`.",
        )
    if setting.on_timeout not in table_pb2.OnTimeout.values():
        raise Refusal(TableReason.BAD_CLOCK, f"There is no `on_timeout` {setting.on_timeout}.")
    return table_pb2.Clock(
        move_ms=setting.move_ms,
        bank_ms=setting.bank_ms,
        increment_ms=setting.increment_ms,
        on_timeout=setting.on_timeout or table_pb2.ON_TIMEOUT_BOT_MOVES,
    )


def new_clock(setting: table_pb2.Clock, players: int) -> Clock:
    forfeits = stored_clock(setting).on_timeout == table_pb2.ON_TIMEOUT_FORFEIT
    return Clock(setting.move_ms, setting.increment_ms, forfeits, [setting.bank_ms] * players)


def _check_range(name: str, time_ms: int, least: int) -> None:
    if not least <= time_ms <= LONGEST_MS:
        raise Refusal(
            TableReason.BAD_CLOCK,
            f"`{name}` is {time_ms}, and must be from {least} to {LONGEST_MS} (14 days).",
        )
