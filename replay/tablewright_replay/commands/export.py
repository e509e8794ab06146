"""`tablewright export`."""

import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Final

import click

from tablewright.facade.audit import (
    GameArchived,
    LogSource,
    LogUnreadable,
    RecordedGame,
    SignedGame,
    Trust,
    Verdict,
    format_public_keys,
    waiting_sentence,
)
from tablewright.facade.commands import LOCATION, counted
from tablewright_replay.audit.report import finding_sentence
from tablewright_replay.audit.trust import read_trust
from tablewright_replay.commands import options
from tablewright_replay.errors import BadInput
from tablewright_replay.export.destinations import (
    STANDARD_OUTPUT,
    Destination,
    OutputSettings,
    open_destination,
)
from tablewright_replay.export.formats import FORMATS, Format
from tablewright_replay.listing.filters import Filters, filter_options
from tablewright_replay.output.json_report import JsonReport
from tablewright_replay.output.terminal import open_console
from tablewright_replay.sources.opening import open_source
from tablewright_replay.sources.walk import Walk

_KEYS: Final = "keys"
_FORMATS_BY_SUFFIX: Final = {".txt": "sheet", ".csv": "csv"}


@click.command(
    cls=options.ReadingCommand,
    epilog="\b\nExamples:\n"
    "  tablewright export --game 3fa8 --output game.record.jsonl\n"
    "  tablewright export --label room=final --format sheet --output sheets/\n"
    "  tablewright export --since 2027-01-01 --format results --output results.csv\n"
    "  tablewright export --format keys --output public-keys.json",
)
@click.option(
    "--format",
    "format_name",
    type=click.Choice([*FORMATS, _KEYS], case_sensitive=False),
    help="jsonl and csv have a line for each position, and results one for each player of a game. "
    "keys is the log's public keys. [default: sheet for a .txt output, csv for .csv, or else record]",
)
@click.option(
    "--output",
    "-o",
    type=LOCATION,
    metavar="FILE|DIR/",
    help="A file, or a folder for one file to a game. [default: standard output]",
)
@options.force_option
@options.include_running_option
@filter_options
@click.option("--json", "as_json", is_flag=True, help="Print what was written. It needs --output.")
@options.source_options
def export(
    sources: tuple[str, ...],
    data: Path,
    log: str | None,
    log_url_file: Path | None,
    format_name: str | None,
    output: str | None,
    force: bool,
    include_running: bool,
    as_json: bool,
    **filters: Any,
) -> None:
    """Write games as records, score sheets, JSON Lines, CSV or a table of results.

    It takes the same sources as `audit`, and audits each game first. One with a finding is written
    only as a record, and makes the exit code 1. So is one that this release cannot judge, with 2.
    """
    to_stdout = output is None or output in STANDARD_OUTPUT
    if as_json and to_stdout:
        raise click.UsageError("--json needs --output. For the games as JSON, use --format jsonl.")
    format_name = format_name or _FORMATS_BY_SUFFIX.get(Path(output or "").suffix.lower(), "record")
    places = options.locations(sources, data, log, log_url_file)
    document = JsonReport() if as_json else None
    with Walk(None if to_stdout or as_json else open_console()) as walk:
        run = _Export(walk, document, read_trust(data), include_running)
        with walk.carrying_on():
            if format_name == _KEYS:
                _export_keys(places, output, force)
            else:
                form = FORMATS[format_name]
                settings = OutputSettings(force, include_running, places, form.joiner)
                with closing(open_destination(output, settings)) as destination:
                    run.export_all(places, Filters(**filters), form, destination)
                if run.written and not to_stdout and not as_json:
                    walk.tell(f"Wrote {counted(run.written, 'game')} to {output}.")
    if document is not None:
        document.close(walk.errors, running_left_out=run.running)
    sys.exit(2 if walk.errors else max(run.exit_code, int(bool(walk.findings))))


class _Export:
    def __init__(
        self, walk: Walk, document: JsonReport | None, trust: Trust, include_running: bool
    ) -> None:
        self._walk = walk
        self._document = document
        self._trust = trust
        self._include_running = include_running
        self.written = self.running = self._unverified = 0
        self.exit_code = 0
        """The highest of the verdicts'."""
        self._awaited: set[str] = set()

    def export_all(
        self, places: list[str], filters: Filters, form: Format, destination: Destination
    ) -> None:
        walk = self._walk
        for game, summary in filters.choose(walk, places):
            with walk.carrying_on(), suppress(GameArchived):
                self._note_wait(game)
                if _is_secret(game, summary.progress) and not self._include_running:
                    self.running += 1
                else:
                    self._export(game, form, destination)
        walk.check_ledgers({})
        if self.written:
            has_left_out = self.exit_code and not form.keeps_unsound_games
            destination.finish(is_whole=not (walk.errors or walk.findings or has_left_out))
        elif self.running:
            raise BadInput(
                f"Nothing was written: {counted(self.running, 'running game')} would need "
                "--include-running."
            )
        elif not walk.errors and not self.exit_code:
            raise BadInput("No game matches, so nothing was written.")
        if self.running:
            walk.tell(f"Left out {counted(self.running, 'running game')}: see --include-running.")
        if self._unverified:
            games = counted(self._unverified, "game")
            walk.tell(
                f"UNVERIFIED: nobody vouches for the signer of {games}. See `audit --public-key`."
            )

    def _note_wait(self, game: RecordedGame) -> None:
        """Once for each round."""
        waits_for = game.claim.waits_for if isinstance(game, SignedGame) else ()
        if not self._awaited.issuperset(waits_for):
            self._awaited.update(waits_for)
            self._walk.tell(
                f"The game {game.game_id} counts as running. {waiting_sentence(waits_for)}"
            )

    def _export(self, game: RecordedGame, form: Format, destination: Destination) -> None:
        verdict, path = game.audit(self._trust), None
        is_kept = verdict.is_sound() or form.keeps_unsound_games
        if is_kept:
            stem = game.game_id or f"game-{self.written + 1}"
            path = destination.write(f"{stem}{form.suffix}", self._content(game, verdict, form))
            self.written += 1
            self._unverified += verdict.is_unverified()
        if not verdict.is_sound():
            self.exit_code = max(self.exit_code, verdict.exit_code())
            fate = "Written as it is" if is_kept else "Left out"
            cause = "with a finding" if verdict.finding else "since this release cannot judge it"
            self._walk.tell(f"{fate}, {cause}: {finding_sentence(verdict)}")
        if self._document is not None:
            self._document.add(verdict.as_json() | {"path": path})

    def _content(self, game: RecordedGame, verdict: Verdict, form: Format) -> bytes:
        try:
            return b"".join(form.write(game, verdict))
        except LogUnreadable as damage:
            if not isinstance(game, SignedGame):
                raise
            self._walk.fail(f"{damage} The record of {game.game_id} is written without a proof.")
            game.forgo_proof()
            return b"".join(form.write(game, verdict))


def _is_secret(game: RecordedGame, progress: str | None) -> bool:
    if not isinstance(game, SignedGame):
        return False
    return bool(game.claim.waits_for) or not (game.claim.finished or progress == "finished")


def _export_keys(places: list[str], output: str | None, force: bool) -> None:
    keys: dict[str, bytes] = {}
    for place in places:
        with open_source(place) as source:
            if not isinstance(source, LogSource):
                raise BadInput(
                    f"{source.name} is no log. Keys taken from a record would prove nothing about it."
                )
            keys |= source.keys()
    settings = OutputSettings(force, sources=places)
    with closing(open_destination(output, settings)) as destination:
        destination.write("public-keys.json", format_public_keys(keys).encode())
        destination.finish(is_whole=True)
