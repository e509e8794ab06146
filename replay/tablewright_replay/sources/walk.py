"""Going through the games of several sources. One bad game or source does not stop the others."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Self

from rich.console import Console
from rich.progress import Progress

from tablewright.facade.audit import (
    LedgerWalk,
    LogFinding,
    LogSource,
    LogUnavailable,
    RecordedGame,
    Source,
)
from tablewright.facade.commands import LogError, safe
from tablewright_replay.errors import BadInput
from tablewright_replay.output.progress import progress_bar
from tablewright_replay.output.terminal import open_console
from tablewright_replay.sources.opening import open_source
from tablewright_replay.sources.picking import holds_no_game, no_such_game, tidy, unambiguous


class Walk:
    """`console` is the one that prints to standard output, if nothing else writes there meanwhile."""

    def __init__(self, console: Console | None) -> None:
        self.errors: list[str] = []
        self.findings: list[LogFinding] = []
        self.keys: dict[str, bytes] = {}
        """Of every source so far."""
        self.logs: list[LogSource] = []
        """Those among them, which are still open."""
        self._walked_logs: list[LogSource] = []
        self._open_logs = ExitStack()
        self._log_is_down = False
        self._progress = _progress_bar(console)

    def __enter__(self) -> Self:
        if not self._progress.disable:
            self._open_logs.enter_context(self._progress)
        return self

    def __exit__(self, *_: object) -> None:
        self._open_logs.close()

    def tell(self, sentence: str) -> None:
        """Say something on standard error, clear of the progress bar."""
        print(safe(sentence), file=sys.stderr)

    def fail(self, message: str) -> None:
        # One damaged page of a log fails many games in the same words.
        if safe(message) not in self.errors[-1:]:
            self.errors.append(safe(message))
            self.tell(f"Error: {message}")

    def find(self, finding: LogFinding) -> None:
        self.findings.append(finding)
        self.tell(f"UNSOUND {finding.source}: {finding.reason}: {finding.message}")

    @contextmanager
    def carrying_on(self) -> Iterator[None]:
        """Report bad input, and go on after the block."""
        try:
            yield
        except (BadInput, LogError) as error:
            self._log_is_down = isinstance(error, LogUnavailable)
            self.fail(str(error))

    def every_game(
        self, locations: Sequence[str], *, empty_log_is_fine: bool = False
    ) -> Iterator[RecordedGame]:
        for location in locations:
            with self.carrying_on(), self._opened(location) as source:
                total = None if self._progress.disable else source.count()
                task = self._progress.add_task(safe(source.name), total=total)
                is_empty, self._log_is_down = True, False
                for game in source.games():
                    is_empty = False
                    yield game
                    self._progress.advance(task)
                    if self._log_is_down:
                        break
                self._progress.remove_task(task)
                for finding in source.findings():
                    self.find(finding)
                if isinstance(source, LogSource):
                    self._walked_logs.append(source)
                    is_empty &= not (empty_log_is_fine or source.store.ledger.last())
                if is_empty:
                    raise holds_no_game(source)

    def check_ledgers(self, pinned: Mapping[str, bytes]) -> None:
        """Of the logs that `every_game` has gone through."""
        for log in self._walked_logs:
            with self.carrying_on():
                self.check_ledger(log, pinned)

    def check_ledger(self, log: LogSource, pinned: Mapping[str, bytes]) -> LedgerWalk:
        """After its games, so that one which was archived meanwhile is counted."""
        log.ledger = LedgerWalk(log.store, pinned)
        for flaw, message in log.ledger.faults:
            self.find(LogFinding(log.name, flaw.name, message))
        return log.ledger

    def wanted_game(
        self, locations: Sequence[str], wanted: str, *, may_be_missing: bool = False
    ) -> Iterator[RecordedGame]:
        """The game that `--game` names, from each source that has it."""
        wanted = tidy(wanted)
        matches: list[RecordedGame] = []
        searched = []
        for location in locations:
            with self.carrying_on(), self._opened(location) as source:
                matches += source.find(wanted)
                searched.append(source)
        if searched and not matches and not may_be_missing:
            raise no_such_game(searched, wanted)
        yield from unambiguous(matches, wanted)

    @contextmanager
    def _opened(self, location: str) -> Iterator[Source]:
        """A log stays open, since its games are read lazily."""
        with ExitStack() as stack:
            source = stack.enter_context(open_source(location))
            if isinstance(source, LogSource):
                self._open_logs.push(stack.pop_all())
                self.logs.append(source)
                self.keys |= source.keys()
            yield source
            self.keys |= source.keys()


def _progress_bar(console: Console | None) -> Progress:
    """A bar shares a terminal only with what is printed through its own console."""
    if console is not None and sys.stdout.isatty():
        return progress_bar(console, sys.stderr.isatty())
    return progress_bar(open_console(stderr=True), sys.stderr.isatty() and not sys.stdout.isatty())
