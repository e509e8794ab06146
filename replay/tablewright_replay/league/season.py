"""Which of the audited games count, and why the others do not."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cached_property
from typing import Any, Final, Generic, TypeVar

from tablewright.facade.audit import Verdict
from tablewright.facade.commands import counted
from tablewright_replay.audit.report import game_label
from tablewright_replay.league.players import Players, Seat

Result = TypeVar("Result")


class Why(StrEnum):
    UNSOUND = auto()
    TWO_HISTORIES = auto()
    CANNOT_JUDGE = auto()
    UNVERIFIED = auto()
    UNSIGNED = auto()
    ABORTED = auto()
    UNDEALT = auto()
    UNFINISHED = auto()


_EXIT_CODES: Final = {Why.UNSOUND: 1, Why.TWO_HISTORIES: 1, Why.CANNOT_JUDGE: 2}


@dataclass(frozen=True, slots=True)
class LeftOut:
    game: str
    """Its id, or a sheet's place."""
    why: Why
    message: str
    """A sentence, which names no hidden card but may hold users' text."""
    source: str | None

    def as_json(self) -> dict[str, Any]:
        return {
            "game_id": self.game,
            "reason": self.why,
            "message": self.message,
            "source": self.source,
        }


def left_out(verdict: Verdict) -> LeftOut | None:
    """None if the game may count, as far as this one copy shows."""
    if cause := verdict.finding or verdict.unjudged:
        why = Why.UNSOUND if verdict.finding else Why.CANNOT_JUDGE
        message = f"At {cause.place()}: {cause.reason}: {cause.message}"
    elif verdict.game_id is None:
        why, message = Why.UNSIGNED, "A score sheet is not signed: anyone could have written it."
    elif verdict.is_unverified():
        why = Why.UNVERIFIED
        message = f"Nobody vouches for its signer, key {verdict.key_id}: see --public-key."
    elif verdict.signing is not None and not verdict.signing.is_dealt:
        why = Why.UNDEALT
        message = f"It {'was aborted before' if verdict.finished else 'waits for'} its first deal."
    elif verdict.is_aborted():
        why, message = Why.ABORTED, "It has no result."
    elif not verdict.finished:
        why, message = Why.UNFINISHED, "It has not ended."
    elif verdict.is_live:
        why = Why.UNFINISHED
        message = (
            f"It has ended, but its round waits for {counted(len(verdict.waits_for), 'game')}."
        )
    else:
        return None
    return LeftOut(game_label(verdict), why, message, verdict.source)


@dataclass(frozen=True, slots=True)
class CountedGame(Generic[Result]):
    game_id: str
    source: str
    ruleset: str
    created_ms: int
    seats: list[Seat]
    """Those of people. A bot's is not among them."""
    result: Result


@dataclass
class Season(Generic[Result]):
    games: list[CountedGame[Result]] = field(default_factory=list)
    """Each once, oldest first, whatever the order of the sources."""
    left_out: list[LeftOut] = field(default_factory=list)
    event: str | None = None
    """With its owner, if the games have one."""

    @cached_property
    def players(self) -> Players:
        return Players(seat for game in self.games for seat in game.seats)

    def leave_out_named(self, findings: Sequence[str]) -> None:
        """The copies that a ledger contradicts, by its findings' messages. Call it before `players`."""
        games, self.games, unsound = self.games, [], []
        for game in games:
            copy = f"game {game.game_id} in {game.source}"
            if message := next((each for each in findings if copy in each), None):
                unsound.append(LeftOut(game.game_id, Why.UNSOUND, message, game.source))
            else:
                self.games.append(game)
        self.left_out[:0] = unsound

    def exit_code(self) -> int:
        return max((_EXIT_CODES.get(game.why, 0) for game in self.left_out), default=0)
