"""Measuring every chosen game that counts. Here a score sheet does, as it does not in standings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import repeat
from typing import cast

from tablewright.facade.audit import RecordedGame, SheetGame, SheetSource, Trust
from tablewright.v1.game_pb2 import Outcome, Setup
from tablewright_replay.audit.report import game_label
from tablewright_replay.export.formats import FORMATS
from tablewright_replay.jobs import share_out
from tablewright_replay.league.players import seats_of
from tablewright_replay.league.season import CountedGame, LeftOut, Season, Why
from tablewright_replay.league.walk import Choice, SeasonWalk
from tablewright_replay.listing.filters import Filters
from tablewright_replay.listing.summary import Summary
from tablewright_replay.reviewing.players.measuring import Measured, measure
from tablewright_replay.sources.walk import Walk


@dataclass(frozen=True)
class _SheetsAside(Filters):
    """It keeps back the sound sheets that it chooses."""

    sheets: list[SheetGame] = field(default_factory=list)

    def choose(self, walk: Walk, places: Sequence[str]) -> Iterator[tuple[RecordedGame, Summary]]:
        for game, summary in super().choose(walk, places):
            if isinstance(game, SheetGame) and summary.progress is not None:
                self.sheets.append(game)
            else:
                yield game, summary


def gather(choice: Choice, jobs: int | None) -> tuple[Season[Measured], Walk]:
    """The walk tells what went wrong with the sources."""
    names, filters = choice.filters.players, _SheetsAside(**vars(choice.filters))
    with SeasonWalk() as walk:
        signed = walk.season(replace(choice, filters=filters), partial(measure, names), jobs)
    has_sheets = filters.sheets and choice.event is None
    sheets = _measure_sheets(filters.sheets, names, jobs) if has_sheets else ()

    season, seen = Season[Measured]([], signed.left_out, signed.event), set[bytes]()
    for game, is_sheet in [*zip(signed.games, repeat(False)), *zip(sheets, repeat(True))]:
        if isinstance(game.result, str):
            season.left_out.append(
                LeftOut(game.game_id, Why.CANNOT_JUDGE, game.result, game.source)
            )
        elif not (is_sheet and game.result.digest in seen):
            seen.add(game.result.digest)
            season.games.append(cast(CountedGame[Measured], game))
    return season, walk


def _measure_sheets(
    sheets: list[SheetGame], names: Sequence[str], jobs: int | None
) -> Iterator[CountedGame[Measured | str]]:
    """A sheet that has been read cannot be pickled, so each travels as text."""
    verdicts = [sheet.audit(Trust()) for sheet in sheets]
    texts = [b"".join(FORMATS["sheet"].write(*each)) for each in zip(sheets, verdicts, strict=True)]
    results = share_out(partial(_measure_text, names), texts, jobs, "Sheets done")
    for sheet, verdict, result in zip(sheets, verdicts, results, strict=True):
        seats = list(seats_of(verdict, Setup(), Outcome()))
        yield CountedGame(
            game_label(verdict), sheet.source, verdict.ruleset or "", 0, seats, result
        )


def _measure_text(names: Sequence[str], text: bytes) -> Measured | str:
    [sheet] = SheetSource("", text.decode()).games()
    return measure(names, sheet, sheet.audit(Trust()))
