"""One pass over many games, in which each is read once, audited, and measured if it may count."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Final, Generic

from tablewright.facade.audit import EventTally, RecordedGame, SignedGame, Trust, Verdict
from tablewright.facade.processes import usable_cores
from tablewright_replay.audit.parallel import map_games
from tablewright_replay.errors import BadInput
from tablewright_replay.league.histories import Histories, history_of
from tablewright_replay.league.players import seats_of
from tablewright_replay.league.season import CountedGame, LeftOut, Result, Season, Why, left_out
from tablewright_replay.listing.filters import Filters
from tablewright_replay.output.terminal import open_console
from tablewright_replay.sources.walk import Walk
from tablewright_replay.viewing.findings import public_verdict

Measure = Callable[[SignedGame, Verdict], Result]
"""It is pickled, and so is its result, which is kept for every game and so should be small."""

_HEAD_START_S: Final = 3.0
"""Each process takes about half a second to start, which quick work that is over by then would not repay."""
_TWO_HISTORIES: Final = "The server has signed two different histories under this id."


@dataclass(frozen=True)
class Choice:
    """The games to go through, and whose signature counts."""

    places: Sequence[str]
    filters: Filters
    event: str | None
    trust: Trust


@dataclass(frozen=True)
class _Copy(Generic[Result]):
    """A game as one source has it."""

    verdict: Verdict
    history: bytes
    """Empty unless it is sound, and its signer is vouched for."""
    fate: CountedGame[Result] | LeftOut


class SeasonWalk(Walk):
    """Print nothing to standard output until it is closed, since its progress bar may be there."""

    def __init__(self) -> None:
        super().__init__(open_console())
        self._task = self._progress.add_task("Games done", total=None)

    def season(
        self,
        choice: Choice,
        measure: Measure[Result],
        jobs: int | None,
        *,
        is_quick: bool = False,
        each_verdict: Callable[[Verdict], None] = lambda _: None,
    ) -> Season[Result]:
        """By default there is a job for each core. A measure `is_quick` if it costs less than the audit."""
        tally = None if choice.event is None else EventTally(choice.event)
        games = self._chosen(choice, tally)
        work = partial(_examine, choice.trust, measure)
        stages = [(games, jobs or usable_cores())]
        if is_quick and jobs is None:
            stages.insert(0, (_for_a_time(games, _HEAD_START_S), 1))
        with closing(Histories()) as histories:
            copies = _Copies[Result](histories)
            for some, processes in stages:
                for copy in map_games(self, some, work, processes, is_quick=is_quick):
                    each_verdict(copy.verdict)
                    copies.add(copy)
                    self._progress.advance(self._task)
        return copies.season(tally)

    def _chosen(self, choice: Choice, tally: EventTally | None) -> Iterator[RecordedGame]:
        """A game too damaged to name its event may be of this one."""
        chosen = 0
        for game, summary in choice.filters.choose(self, choice.places):
            if tally is None or summary.ruleset is None or _may_mean(tally.asked, summary.event):
                chosen += 1
                yield game
        self._progress.update(self._task, total=chosen)


def _may_mean(asked: str, event: str) -> bool:
    return event == asked or event.endswith(f"/{asked}")


def _for_a_time(games: Iterable[RecordedGame], seconds: float) -> Iterator[RecordedGame]:
    end = time.monotonic() + seconds
    for game in games:
        yield game
        if time.monotonic() > end:
            return


def _examine(trust: Trust, measure: Measure[Result], game: RecordedGame) -> _Copy[Result]:
    verdict = public_verdict(game.audit(trust))
    is_sound = verdict.standing() == "sound"
    history = history_of(game.claim.chain) if isinstance(game, SignedGame) and is_sound else b""
    if reason := left_out(verdict):
        return _Copy(verdict, history, reason)
    assert isinstance(game, SignedGame)
    outline = SignedGame.outline(game)  # Of the entries that were audited, and not read anew.
    assert outline is not None
    first, last = outline.first, outline.last
    seats = list(seats_of(verdict, first.setup, last.events[-1].ended))
    about = game.game_id, game.source, first.setup.ruleset, first.time_ms
    return _Copy(verdict, history, CountedGame(*about, seats, measure(game, verdict)))


class _Copies(Generic[Result]):
    """Anyone can forge a copy, so only those that are sound and vouched for say what became of a game."""

    def __init__(self, histories: Histories) -> None:
        self._histories = histories
        self._fates: dict[str, CountedGame[Result] | LeftOut] = {}
        self._lengths: dict[str, int] = {}
        self._events: dict[str, str] = {}
        self._others: dict[LeftOut, None] = {}

    def add(self, copy: _Copy[Result]) -> None:
        game_id, fate = copy.verdict.game_id, copy.fate
        if game_id is None or not copy.history:
            assert isinstance(fate, LeftOut)
            self._others[fate] = None
            return
        earlier = self._fates.get(game_id)
        if isinstance(earlier, LeftOut) and earlier.why is Why.TWO_HISTORIES:
            return
        if not self._histories.agrees(game_id, copy.history):
            assert earlier is not None
            sources = " and ".join(dict.fromkeys(map(str, [earlier.source, fate.source])))
            fate = LeftOut(game_id, Why.TWO_HISTORIES, f"{_TWO_HISTORIES} See {sources}.", None)
        elif isinstance(earlier, CountedGame) or len(copy.history) < self._lengths.get(game_id, 0):
            return
        self._fates[game_id], self._lengths[game_id] = fate, len(copy.history)
        self._events[game_id] = copy.verdict.event

    def season(self, tally: EventTally | None) -> Season[Result]:
        season = Season[Result](event=None if tally is None else self._event_meant(tally))
        for game_id, fate in self._fates.items():
            if season.event in (None, self._events[game_id]):
                if isinstance(fate, LeftOut):
                    season.left_out.append(fate)
                else:
                    season.games.append(fate)
        season.games.sort(key=lambda game: (game.created_ms, game.game_id))
        season.left_out += self._others
        season.left_out.sort(key=lambda game: (list(Why).index(game.why), game.game))
        return season

    def _event_meant(self, tally: EventTally) -> str:
        for game_id, event in self._events.items():
            tally.add(event, game_id, has_ended=True, is_present=True)
        if len(meanings := tally.meanings()) > 1:
            raise BadInput(
                f"--event {tally.asked} could be {' or '.join(meanings)}. Give its owner too."
            )
        return tally.name()
