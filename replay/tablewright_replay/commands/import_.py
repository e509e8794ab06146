"""`tablewright import`."""

import sys
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Final

import click
from rich.console import Console
from rich.text import Text

from tablewright.facade.audit import Importer, RecordGame, Verdict
from tablewright.facade.commands import log_options
from tablewright_replay.audit.report import verdict_text
from tablewright_replay.audit.trust import read_trust
from tablewright_replay.commands import options
from tablewright_replay.errors import BadInput
from tablewright_replay.output.json_report import JsonReport
from tablewright_replay.output.terminal import open_console
from tablewright_replay.sources.walk import Walk

_STYLES: Final = {"imported": "green", "present": "dim", "refused": "bold red"}


@click.command(
    "import",
    cls=options.ReadingCommand,
    epilog="\b\nExample:\n"
    "  tablewright import *.record.jsonl --public-key public-keys.json --log archive.sqlite",
)
@click.argument("records", nargs=-1, required=True, metavar="RECORD...")
@options.public_key_option
@click.option(
    "--trust-signer", is_flag=True, help="Accept whichever key has signed, and add it to the log."
)
@options.json_option
@log_options
def import_(
    records: tuple[str, ...],
    data: Path,
    log: str | None,
    log_url_file: Path | None,
    public_keys: tuple[str, ...],
    trust_signer: bool,
    as_json: bool,
) -> None:
    """Load finished records into a log.

    Each game is audited first, and goes in whole or not at all. Importing it twice is harmless.
    A game that this log has lost is put back, if it matches its leaves in the ledger.

    A server publishes every key in its log. So a signer that the log does not know yet needs
    --public-key or --trust-signer.
    """
    console, document = open_console(), JsonReport()
    results: Counter[str] = Counter()
    added_keys: list[str] = []
    in_rounds = set[str]()
    worst = 0
    with Walk(None if as_json else console) as walk, walk.carrying_on():
        [location] = options.locations((), data, log, log_url_file)
        _check_apart(records, location)
        trust = read_trust(data, public_keys, any_signer=trust_signer)
        with closing(Importer(location, trust)) as importer:
            added_keys = importer.added_keys
            for game in walk.every_game(records):
                if not isinstance(game, RecordGame):
                    walk.fail(f"{game.source} is no record. Make one with `export`, from a log.")
                    continue
                verdict, result = importer.audit(game), "refused"
                worst = max(worst, verdict.exit_code())
                if verdict.is_sound():
                    with walk.carrying_on():
                        result = "imported" if importer.load(game, verdict) else "present"
                results[result] += 1
                if result != "refused" and verdict.round is not None:
                    in_rounds.update(verdict.round.games)
                if as_json:
                    document.add(verdict.as_json() | {"result": result})
                else:
                    console.print(_result_text(verdict, result), soft_wrap=True)
            if lacking := sorted(filter(importer.lacks, in_rounds)):
                walk.tell(f"The log has only part of a round. It lacks {', '.join(lacking)}.")
    if as_json:
        document.close(walk.errors, added_keys=added_keys)
    elif results:
        _print_totals(console, results, added_keys)
    sys.exit(2 if walk.errors else worst)


def _check_apart(records: tuple[str, ...], location: str) -> None:
    """Opening a file of the log by itself would drop SQLite's locks on it."""
    own_files = {f"{Path(location).resolve()}{suffix}" for suffix in ("", "-wal", "-shm")}
    for record in records:
        if str(Path(record).resolve()) in own_files:
            raise BadInput(f"{record} is part of the log to import into, and no record.")


def _result_text(verdict: Verdict, result: str) -> Text:
    if not verdict.is_sound():
        return verdict_text(verdict)
    return Text.assemble((f"{result:8}", _STYLES[result]), f" {verdict.game_id}  {verdict.ruleset}")


def _print_totals(console: Console, results: Counter[str], added_keys: list[str]) -> None:
    console.print(
        f"\n{results['imported']:,} imported, {results['present']:,} already present, "
        f"{results['refused']:,} refused.",
        style="bold",
    )
    for key_id in added_keys:
        notice = f"The log now holds the key {key_id}, and its server will publish it."
        console.print(notice, style="yellow", soft_wrap=True)
