"""A game in one row. Of a signed game it reads the first and the last entry, and checks neither."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Final

from tablewright.facade.audit import Outline, RecordedGame, SheetGame, SignedGame, Trust
from tablewright.facade.rules import is_installed
from tablewright.v1.game_pb2 import Ending
from tablewright_replay.output.times import iso_time, moment_of

CANNOT_JUDGE: Final = "cannot_judge"

_LONGEST_NAME: Final = 40
_ENDINGS: Final[dict[int, str]] = {
    number: name.removeprefix("ENDING_").lower() for name, number in Ending.items()
}


@dataclass
class Summary:
    source: str
    number: int | None
    game_id: str | None
    progress: str | None = None
    """Running or finished, if the source tells which."""
    is_known: bool = True
    """Whether its game, at its version of the rules, is installed."""
    ending: str | None = None
    ruleset: str | None = None
    players: list[str] = field(default_factory=list)
    labels: dict[str, str] = field(default_factory=dict)
    event: str = ""
    created: datetime | None = None
    updated: datetime | None = None
    position: int = 0
    scores: list[int] = field(default_factory=list)
    winners: list[int] = field(default_factory=list)

    @property
    def status(self) -> str:
        if self.is_known:
            return self.progress or "damaged"
        # A sheet cannot be followed without its rules. Entries say how far they have got.
        return CANNOT_JUDGE if self.progress or self.game_id is None else "damaged"

    def cut_short(self) -> str | None:
        """Resigned, timed out or aborted, if it was."""
        return self.ending if self.ending in ("resigned", "timed_out", "aborted") else None

    def as_json(self) -> dict[str, Any]:
        return {
            "game_id": self.game_id,
            "game": self.ruleset,
            "status": self.status,
            "ending": self.ending,
            "players": self.players,
            "labels": self.labels,
            "event": self.event or None,
            "created": iso_time(self.created),
            "updated": iso_time(self.updated),
            "position": self.position,
            "scores": self.scores,
            "winners": self.winners,
            "source": self.source,
            "number": self.number,
        }


def summarise(game: RecordedGame) -> Summary:
    summary = Summary(game.source, game.number, game.game_id)
    if isinstance(game, SignedGame):
        _from_entries(summary, game.outline())
    elif isinstance(game, SheetGame):
        _from_sheet(summary, game)
    return summary


def _from_entries(summary: Summary, outline: Outline | None) -> None:
    if outline is None:
        return
    first, last = outline.first, outline.last
    summary.ruleset, summary.players = first.setup.ruleset, list(first.setup.players)
    summary.is_known = is_installed(first.setup.ruleset, first.setup.rules_version)
    summary.labels = dict(sorted(first.setup.labels.items()))
    summary.event = first.setup.event
    summary.created, summary.updated = moment_of(first.time_ms), moment_of(last.time_ms)
    summary.position, summary.scores = last.position, list(last.scores)
    if last.events and last.events[-1].HasField("ended"):
        outcome = last.events[-1].ended
        summary.progress = "finished"
        summary.ending = outcome.plugin_ending.lower() or _ENDINGS.get(outcome.ending)
        summary.winners = list(outcome.winners)
    elif outline.is_running:
        summary.progress = "running"


def _from_sheet(summary: Summary, game: SheetGame) -> None:
    verdict = game.audit(Trust())
    summary.ruleset, summary.players = verdict.ruleset, verdict.players
    summary.position, summary.scores = max(verdict.positions - 1, 0), verdict.scores
    summary.winners, summary.ending = verdict.winners, verdict.ending
    if verdict.is_sound():
        summary.progress = "finished" if verdict.finished else "running"
    elif verdict.unjudged is not None:
        summary.is_known = False
        summary.ruleset = verdict.ruleset or game.game_named()[:_LONGEST_NAME]
