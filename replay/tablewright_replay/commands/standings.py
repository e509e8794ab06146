"""`tablewright standings`."""

import json
import sys
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import click

from tablewright.facade.audit import RoundTally, Verdict
from tablewright.facade.commands import LOCATION
from tablewright_replay.audit.kept_heads import read_kept_heads
from tablewright_replay.audit.ledger_options import ledger_options
from tablewright_replay.audit.ledger_report import LedgerOutcomes
from tablewright_replay.audit.ledger_site import Credentials
from tablewright_replay.audit.ledgers import LedgerAudit, LedgerRequest
from tablewright_replay.audit.trust import read_trust
from tablewright_replay.commands import one_game, options
from tablewright_replay.export.destinations import STANDARD_OUTPUT
from tablewright_replay.league.season import Season, Why
from tablewright_replay.league.standings.document import as_csv, as_document
from tablewright_replay.league.standings.page import write_page
from tablewright_replay.league.standings.report import Report
from tablewright_replay.league.standings.results import GameResult, result_of
from tablewright_replay.league.standings.text import print_notes, print_standings
from tablewright_replay.league.walk import Choice, SeasonWalk
from tablewright_replay.listing.filters import Filters, filter_options
from tablewright_replay.output.terminal import open_console


@click.command(
    cls=options.ReadingCommand,
    short_help="Audit games, and rank their players.",
    epilog="\b\nExamples:\n"
    "  tablewright standings --event spring-league --html standings.html\n"
    "  tablewright standings *.record.jsonl --public-key public-keys.json \\\n"
    "      --event spring-league --ledger https://cards.example.org",
)
@filter_options
@options.public_key_option
@ledger_options
@options.json_option
@click.option("--csv", "is_csv", is_flag=True, help="Print the rows as CSV.")
@click.option(
    "--html", type=LOCATION, metavar="FILE", help="Also write a page, with each deal's results."
)
@options.force_option
@options.jobs_option
@options.source_options
def standings(
    sources: tuple[str, ...],
    data: Path,
    log: str | None,
    log_url_file: Path | None,
    public_keys: tuple[str, ...],
    ledger: str | None,
    ledger_heads: tuple[str, ...],
    event: str | None,
    as_json: bool,
    is_csv: bool,
    html: str | None,
    force: bool,
    jobs: int | None,
    **rest: Any,
) -> None:
    """Rank players by their sound, finished games, and compare the tables that shared deals.

    It takes the sources and filters of `games`, and --event chooses one event's games. A game counts
    only if its signer is one of your own server's keys, or is given with --public-key. The others
    are listed, with the reason.

    The exit code is 1 for a finding, or for an --event that --ledger shows to be incomplete. It is 2
    if a source cannot be read, if a game cannot be judged, or if nobody vouches for any game.
    """
    is_page_printed = html in STANDARD_OUTPUT
    one_game.one_of({"--json": as_json, "--csv": is_csv, "--html -": is_page_printed})
    if ledger_heads and ledger is None:
        raise click.UsageError("--ledger-head needs --ledger.")
    one_game.check_file(html, *sources, *public_keys, *ledger_heads)
    filters = Filters(**{each.name: rest.pop(each.name) for each in fields(Filters)})
    season, ledgers = Season[GameResult](), LedgerOutcomes()
    with SeasonWalk() as walk, walk.carrying_on():
        places = options.locations(sources, data, log, log_url_file)
        choice = Choice(places, filters, event, read_trust(data, public_keys))
        heads = [head for path in ledger_heads for head in read_kept_heads(path, walk.keys)]
        request = LedgerRequest(ledger, Credentials(**rest), heads, event)
        season = _audited(walk, choice, request, jobs, ledgers)
    report = Report(season, ledgers)
    if as_json:
        findings = list(map(asdict, walk.findings))
        print(json.dumps(as_document(report) | {"log_findings": findings, "errors": walk.errors}))
    elif season.games or season.left_out or ledgers.event:
        _print(report, is_csv, is_page_printed)
    if html is not None and walk.errors:
        walk.tell("The standings are not whole, so no page is written.")
    elif html is not None:
        page = write_page(report, [f"{each.reason}: {each.message}" for each in walk.findings])
        one_game.save(html, page, force, is_secret=False)
    worst = max(season.exit_code(), ledgers.exit_code(), int(bool(walk.findings)))
    sys.exit(2 if walk.errors else worst)


def _audited(
    walk: SeasonWalk,
    choice: Choice,
    request: LedgerRequest,
    jobs: int | None,
    ledgers: LedgerOutcomes,
) -> Season[GameResult]:
    with ExitStack() as stack:
        rounds, of_ledger = stack.enter_context(closing(RoundTally())), None
        if request.location is not None:
            of_ledger = LedgerAudit(walk, choice.trust, request, len(choice.places), ledgers)
            stack.callback(of_ledger.close)

        def note(verdict: Verdict) -> None:
            rounds.add(verdict)
            if of_ledger is not None:
                of_ledger.add(verdict)

        season = walk.season(choice, result_of, jobs, is_quick=True, each_verdict=note)
        if of_ledger is not None:
            with walk.carrying_on():
                of_ledger.conclude()
            season.leave_out_named([finding.message for finding in walk.findings])
        for finding in rounds.findings():
            walk.find(finding)
    if not (season.games or walk.errors):
        _check_any(walk, [game.why for game in season.left_out])
    return season


def _check_any(walk: SeasonWalk, reasons: Sequence[Why]) -> None:
    """Empty standings are no fault while the games run, but must not hide a mistake in the command."""
    if not reasons:
        walk.fail("No game matches, so there are no standings.")
    elif {Why.UNVERIFIED, Why.UNSIGNED}.issuperset(reasons):
        walk.fail("Nobody vouches for any game. Give records or a log, with --public-key.")


def _print(report: Report, is_csv: bool, is_page_printed: bool) -> None:
    if is_csv:
        sys.stdout.buffer.write(as_csv(report))
    if is_csv or is_page_printed:
        print_notes(report, open_console(stderr=True))
    else:
        print_standings(report)
