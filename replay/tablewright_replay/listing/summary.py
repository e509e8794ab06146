"""A game in one row. Of a signed game it reads the first and the last entry, and checks neither."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Final

from tablewright.log.verification import read_entry
from tablewright.v1.game_pb2 import Ending
from tablewright_replay.audit.trust import Trust
from tablewright_replay.output.times import iso_time, moment_of
from tablewright_replay.sources.signed_game import Outline, SignedGame
from tablewright_replay.sources.source import RecordedGame

_ENDINGS: Final[dict[int, str]] = {
    number: name.removeprefix("ENDING_").lower() for name, number in Ending.items()
}


@dataclass
class Summary:
    source: str
    number: int | None
    game_id: str | None
    status: str = "damaged"
    """Or running, or finished."""
    ending: str | None = None
    ruleset: str | None = None
    players: list[str] = field(default_factory=list)
    labels: dict[str, str] = field(default_factory=dict)
    created: datetime | None = None
    updated: datetime | None = None
    position: int = 0
    scores: list[int] = field(default_factory=list)
    winners: list[int] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        return {
            "game_id": self.game_id,
            "game": self.ruleset,
            "status": self.status,
            "ending": self.ending,
            "players": self.players,
            "labels": self.labels,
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
    else:
        _from_sheet(summary, game)
    return summary


def _from_entries(summary: Summary, outline: Outline | None) -> None:
    if outline is None:
        return
    first, last = read_entry(outline.first), read_entry(outline.last)
    if first is None or last is None or not first.HasField("setup"):
        return
    summary.ruleset, summary.players = first.setup.ruleset, list(first.setup.players)
    summary.labels = dict(sorted(first.setup.labels.items()))
    summary.created, summary.updated = moment_of(first.time_ms), moment_of(last.time_ms)
    summary.position, summary.scores = last.position, list(last.scores)
    if last.events and last.events[-1].HasField("ended"):
        outcome = last.events[-1].ended
        summary.status, summary.ending = "finished", _ENDINGS.get(outcome.ending)
        summary.winners = list(outcome.winners)
    elif outline.is_running:
        summary.status = "running"


def _from_sheet(summary: Summary, game: RecordedGame) -> None:
    verdict = game.audit(Trust())
    summary.ruleset, summary.players = verdict.ruleset, verdict.players
    summary.position, summary.scores = max(verdict.positions - 1, 0), verdict.scores
    summary.winners, summary.ending = verdict.winners, verdict.ending
    if verdict.is_sound():
        summary.status = "finished" if verdict.finished else "running"
