"""`tablewright audit`."""

import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Any

import click

from tablewright.facade.audit import GameArchived, RoundTally, Trust, Verdict, missing_games
from tablewright.facade.commands import LOCATION
from tablewright_replay.audit.kept_heads import read_kept_heads
from tablewright_replay.audit.ledger_options import ledger_options
from tablewright_replay.audit.ledger_report import LedgerOutcomes
from tablewright_replay.audit.ledger_site import Credentials
from tablewright_replay.audit.ledgers import LedgerAudit, LedgerRequest
from tablewright_replay.audit.parallel import audit_games
from tablewright_replay.audit.player_keys import KeyTally, read_player_keys
from tablewright_replay.audit.report import TextReport
from tablewright_replay.audit.round_report import round_lines
from tablewright_replay.audit.trust import read_trust
from tablewright_replay.commands import options
from tablewright_replay.output.json_report import JsonReport
from tablewright_replay.output.terminal import open_console
from tablewright_replay.sources.picking import tidy
from tablewright_replay.sources.walk import Walk
from tablewright_replay.viewing.findings import public_verdict


@click.command(
    cls=options.ReadingCommand,
    epilog="\b\nExamples:\n"
    "  tablewright audit\n"
    "  tablewright audit game.record.jsonl --public-key public-keys.json --receipt receipt.json\n"
    "  tablewright audit game.record.jsonl --public-key public-keys.json --player-key Ann=ann.key.json\n"
    "  tablewright audit *.record.jsonl --public-key public-keys.json \\\n"
    "      --ledger https://cards.example.org --event spring-league",
)
@options.game_option
@options.trust_options
@click.option(
    "--player-key",
    "player_keys",
    type=LOCATION,
    multiple=True,
    metavar="[NAME=]FILE|KEY",
    help="Check that this key signed every move in its player's name, and that its cut went into "
    "the deals: a player's key file, or a public key in base64. May be repeated.",
)
@click.option("--trust-signer", is_flag=True, help="Call a game sound whichever key has signed it.")
@click.option(
    "--jobs",
    type=click.IntRange(1, 61),
    default=1,
    metavar="N",
    help="Audit logs and records in this many processes.",
)
@ledger_options
@options.json_option
@options.source_options
def audit(
    sources: tuple[str, ...],
    data: Path,
    log: str | None,
    log_url_file: Path | None,
    wanted: str | None,
    public_keys: tuple[str, ...],
    receipts: tuple[str, ...],
    player_keys: tuple[str, ...],
    trust_signer: bool,
    jobs: int,
    ledger: str | None,
    ledger_heads: tuple[str, ...],
    event: str | None,
    as_json: bool,
    **credentials: Any,
) -> None:
    """Check games: chain, signatures, deals, moves and scores.

    A SOURCE is a score sheet, a record, a SQLite log, a postgresql:// URL, or - for standard input.
    With none, and no --ledger, the log that `serve` writes is read.

    A game's signer must be one of your own server's keys, or be given with --public-key.

    The exit code is 0 if all is sound, and 1 for a finding or an incomplete --event. It is 2 if
    nobody vouches for a signer, if this release cannot judge a game, if a source cannot be read, or
    if a --player-key has nothing to be checked against.
    """
    console = open_console()
    text, document = TextReport(console), JsonReport()
    worst, unanswered, ledgers = 0, list[str](), LedgerOutcomes()
    rounds = click.get_current_context().with_resource(closing(RoundTally()))
    with Walk(None if as_json else console) as walk, walk.carrying_on():
        places = options.locations(sources, data, log, log_url_file, may_be_none=ledger is not None)
        trust = read_trust(data, public_keys, receipts, trust_signer)
        trust.player_keys.extend(read_player_keys(player_keys))
        heads = [head for path in ledger_heads for head in read_kept_heads(path, walk.keys)]
        request = LedgerRequest(ledger, Credentials(**credentials), heads, event)
        tally = KeyTally(trust.player_keys)
        with closing(LedgerAudit(walk, trust, request, len(places), ledgers)) as of_ledgers:
            for verdict in map(public_verdict, _verdicts(walk, places, wanted, trust, jobs)):
                worst = max(worst, 2 if verdict.is_unverified() else verdict.exit_code())
                if as_json:
                    document.add(verdict.as_json())
                else:
                    text.add(verdict)
                tally.add(verdict)
                rounds.add(verdict)
                of_ledgers.add(verdict)
            unanswered += tally.unanswered()
            for finding in rounds.findings():
                walk.find(finding)
            of_ledgers.conclude()
    worst = max(worst, ledgers.exit_code(), int(bool(walk.findings)))
    # A finding may be the very reason why a key is not seen, so these errors do not outrank it.
    code = 2 if walk.errors else worst or 2 * bool(unanswered)
    for error in unanswered:
        walk.fail(error)
    if as_json:
        findings = list(map(asdict, walk.findings))
        not_given = [game_id for each in rounds.agreed() for game_id in each.not_given]
        document.close(walk.errors, log_findings=findings, not_given=not_given, **ledgers.as_json())
    else:
        text.close(len(walk.findings), chain(round_lines(rounds), ledgers.lines()))
    sys.exit(code)


def _verdicts(
    walk: Walk, places: list[str], wanted: str | None, trust: Trust, jobs: int
) -> Iterator[Verdict]:
    unmatched = dict(trust.receipts)
    prefix = "" if wanted is None else tidy(wanted)
    if wanted is None:
        games = walk.every_game(places)
    else:
        has_receipt = any(game_id.startswith(prefix) for game_id in unmatched)
        games, jobs = walk.wanted_game(places, wanted, may_be_missing=has_receipt), 1
    any_game = False
    for verdict in audit_games(walk, games, trust, jobs):
        any_game = True
        unmatched.pop(verdict.game_id or "", None)
        for error in verdict.receipt_errors:
            walk.fail(error)
        yield verdict

    if wanted is not None:
        for game_id in [each for each in unmatched if any_game or not each.startswith(prefix)]:
            for receipt in unmatched.pop(game_id):
                walk.fail(f"The receipt {receipt.path} is for another game than --game: {game_id}.")
    for log in walk.logs:
        for game_id in list(filter(log.has_archived, unmatched)):
            for receipt in unmatched.pop(game_id):
                news = GameArchived(game_id, log.name)
                walk.fail(f"{news} Give that too, to check the receipt {receipt.path}.")
    for verdict in missing_games(unmatched, trust.pinned or walk.keys | trust.own):
        for error in verdict.receipt_errors:
            walk.fail(error)
        if verdict.finding is not None:
            yield verdict
