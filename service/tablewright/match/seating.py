"""Who holds each seat of a refereed game: a bot, or the person with its latest token."""

from collections.abc import Sequence
from typing import Final

from tablewright.engine.advice import STRONG, read_level
from tablewright.engine.game import Game
from tablewright.games.refusal import Reason, Refusal
from tablewright.games.table import Table
from tablewright.match.duties import Duty
from tablewright.match.reasons import TableReason
from tablewright.v1 import table_pb2

BOTS: Final = "bots"
"""The feature that a game with bot seats needs."""

MAX_CHANGES: Final = 4
"""How often a seat may leave or return between two moves."""
MAX_REPLACEMENTS: Final = 256


class Seating:
    """Its attributes are replaced, never changed, and a match replaces only those of a copy."""

    def __init__(self, levels: dict[int, int]) -> None:
        self.levels = levels
        """The `BotLevel` of each seat that is a bot's from the start."""
        self.away: list[int] = []
        """The seats that the quick bot holds until they return."""
        self.finishing: int | None = None
        """The seat whose turn has timed out, while the bot plays the rest of it."""
        self.timed_out: list[int] = []
        """The seats that have timed out once since they last moved."""
        self.changes: list[int] = []
        """Since the last move, a seat for each time that it has left or returned."""
        self.replacements: list[tuple[int | None, bytes]] = []
        """For each token replaced, in order: its seat, or None for the spectator, and the request's hash."""
        self.host_replacements: list[bytes] = []
        """The request's hash for each replacement of the host's token, which those leave out."""

    def copy(self) -> "Seating":
        twin = Seating(self.levels)
        twin.away, twin.finishing, twin.timed_out = self.away, self.finishing, self.timed_out
        twin.changes, twin.replacements = self.changes, self.replacements
        twin.host_replacements = self.host_replacements
        return twin

    def is_bot(self, seat: int) -> bool:
        return seat in self.levels or seat in self.away or seat == self.finishing

    def level_of(self, seat: int) -> str:
        """The quick bot stands in for a person."""
        return read_level(self.levels.get(seat, table_pb2.BOT_LEVEL_QUICK))

    def duty_for(self, seat: int, table: Table) -> Duty:
        """For a seat that a bot holds."""
        gone = [each for each in table.withdrawn() if each not in self.levels]
        if len(self.levels) + len(self.away) + len(gone) == table.players:
            return Duty.BOTS_ALONE
        return Duty.SEARCH if self.level_of(seat) == STRONG else Duty.BOT

    def generation(self, seat: int | None) -> int:
        """How often the token of a seat, or with None the spectator's, has been replaced."""
        return len([each for each, _ in self.replacements if each == seat])

    def generation_from(self, request_hash: bytes) -> tuple[int | None, int] | None:
        """The seat and the generation of the token that a request has made, if it has."""
        seats = [seat for seat, _ in self.replacements]
        for index, (seat, its_hash) in enumerate(self.replacements):
            if request_hash and its_hash == request_hash:
                return seat, seats[: index + 1].count(seat)
        return None

    def check_person(self, seat: int) -> None:
        if seat in self.levels:
            raise Refusal(
                TableReason.SEAT_HELD_BY_BOT, f"Seat {seat} is a bot's for the whole game."
            )

    def check_present(self, seat: int) -> None:
        self.check_person(seat)
        if seat in self.away:
            raise Refusal(
                TableReason.SEAT_HELD_BY_BOT,
                f"The bot holds seat {seat}. Send `return` to take it back.",
            )
        if seat == self.finishing:
            raise Refusal(
                TableReason.SEAT_HELD_BY_BOT, "This turn has timed out, and the bot finishes it."
            )

    def after_move(self, seat: int, by_person: bool, by_clock: bool, ends_turn: bool) -> None:
        self.changes = []
        if ends_turn:
            self.finishing = None
        elif by_clock:
            self.finishing = seat
        if seat not in self.timed_out:
            self.timed_out = sorted([*self.timed_out, seat]) if by_clock else self.timed_out
        elif by_person or by_clock:
            self.timed_out = _without(self.timed_out, seat)
            self.away = sorted([*self.away, seat]) if by_clock else self.away

    def set_away(self, seat: int, is_away: bool, by_itself: bool) -> None:
        self.check_person(seat)
        if is_away == (seat in self.away):
            state = "has already left" if is_away else "has not left"
            raise Refusal(TableReason.NO_EFFECT, f"Seat {seat} {state}.")
        if by_itself:
            if self.changes.count(seat) >= MAX_CHANGES:
                raise Refusal(
                    Reason.LIMIT_EXCEEDED,
                    f"A seat may leave or return {MAX_CHANGES} times between two moves.",
                )
            self.changes = [*self.changes, seat]
        self.away = sorted([*self.away, seat]) if is_away else _without(self.away, seat)

    def replace_token(self, seat: int | None, request_hash: bytes) -> None:
        if seat is not None:
            self.check_person(seat)
        self._check_replacements()
        self.replacements = [*self.replacements, (seat, request_hash)]

    def replace_host_token(self, request_hash: bytes) -> None:
        self._check_replacements()
        self.host_replacements = [*self.host_replacements, request_hash]

    def _check_replacements(self) -> None:
        if len(self.replacements) + len(self.host_replacements) >= MAX_REPLACEMENTS:
            raise Refusal(
                Reason.LIMIT_EXCEEDED, f"A game's tokens may be replaced {MAX_REPLACEMENTS} times."
            )


AS_DEALT: Final = Seating({})
"""People in every seat, with their first tokens. Most games share this one object throughout."""


def new_seating(bots: Sequence[table_pb2.Bot], game: Game) -> Seating:
    levels: dict[int, int] = {}
    for bot in bots:
        game.check_seat(bot.seat)
        if bot.seat in levels:
            raise Refusal(Reason.BAD_BOT, f"`bots` names seat {bot.seat} twice.")
        read_level(bot.level)
        levels[bot.seat] = bot.level or table_pb2.BOT_LEVEL_QUICK
    return Seating(levels) if levels else AS_DEALT


def stored_bots(bots: Sequence[table_pb2.Bot], game: Game) -> list[table_pb2.Bot]:
    """As a setup holds them: checked, in seat order, and each with its level."""
    levels = new_seating(bots, game).levels
    return [
        table_pb2.Bot(seat=seat, level=table_pb2.BotLevel.ValueType(levels[seat]))
        for seat in sorted(levels)
    ]


def _without(seats: list[int], seat: int) -> list[int]:
    return [each for each in seats if each != seat]
