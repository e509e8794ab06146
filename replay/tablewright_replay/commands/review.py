"""`tablewright review`."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any, Final

import click

from tablewright.facade.commands import LOCATION, note_secrets
from tablewright.facade.rules import ALL_SEEING, SPECTATOR, latest_rulesets
from tablewright_replay.audit.trust import read_trust
from tablewright_replay.commands import one_game, options
from tablewright_replay.errors import BadInput
from tablewright_replay.export.destinations import STANDARD_OUTPUT
from tablewright_replay.league.walk import Choice
from tablewright_replay.listing.filters import Filters, filter_options
from tablewright_replay.output.terminal import open_console
from tablewright_replay.page.writer import write_page
from tablewright_replay.renderers.pen import Pen
from tablewright_replay.reviewing.document import review_as_json
from tablewright_replay.reviewing.players.gathering import gather
from tablewright_replay.reviewing.players.report import document, print_rows
from tablewright_replay.reviewing.players.rows import rows_of
from tablewright_replay.reviewing.report import print_review
from tablewright_replay.reviewing.review import Review
from tablewright_replay.viewing.findings import verdict_for

_OR_ALL: Final = ", or review all with a filter such as `--game pepper`"


@click.command(
    cls=options.ReadingCommand,
    short_help="Grade the moves of a recorded game, or the players of many.",
    epilog="\b\nExamples:\n  tablewright review\n  tablewright review --seat North --all game.txt\n"
    "  tablewright review --game 3fa8 --html review.html\n"
    "  tablewright review --game pepper *.record.jsonl --public-key public-keys.json\n"
    "  tablewright review --event spring-league --player Ann",
)
@filter_options
@click.option("--event", metavar="NAME", help="Only this event's games.")
@click.option("--seat", metavar="NAME|N", help="Review only this seat. Seats count from 0.")
@click.option("--all", "shows_all", is_flag=True, help="Print every move, and not only the faults.")
@click.option(
    "--html",
    type=LOCATION,
    metavar="FILE",
    help="Write the replay page, with the faults marked on its timeline.",
)
@options.force_option
@options.include_running_option
@options.json_option
@options.jobs_option
@options.trust_options
@options.source_options
def review(
    sources: tuple[str, ...],
    data: Path,
    log: str | None,
    log_url_file: Path | None,
    event: str | None,
    public_keys: tuple[str, ...],
    receipts: tuple[str, ...],
    seat: str | None,
    shows_all: bool,
    html: str | None,
    force: bool,
    include_running: bool,
    as_json: bool,
    jobs: int | None,
    **chosen: Any,
) -> None:
    """Compare each decision with the strong bot's, from what that seat could see.

    Of one game, it prints each inaccuracy, mistake and blunder with the better move, then a summary
    for each player. A SOURCE, the choice of the game and the exit code are as for `replay`.

    With --event, --player, --game NAME or any other filter, it reviews every game that matches. It
    gives each player's loss, how often they moved as the strong bot does and, where the game has a
    test for it, whether they seem to see the hidden cards. Those two figures are a reason to inquire,
    and no proof.
    """
    filters = Filters(**chosen)
    wanted = None if filters.game in latest_rulesets() else filters.game
    places = options.locations(sources, data, log, log_url_file)
    if event is not None or filters != Filters(wanted, (), (), (), None, None):
        _refuse_with_filters(
            {
                "--seat": seat is not None,
                "--all": shows_all,
                "--html": html is not None,
                "--include-running": include_running,
                "--receipt": bool(receipts),
            }
        )
        choice = Choice(places, filters, event, read_trust(data, public_keys))
        sys.exit(_review_players(choice, as_json, jobs))

    one_game.one_of({"--json": as_json, "--html": html is not None})
    one_game.check_file(html, *places, *public_keys, *receipts)
    trust = read_trust(data, public_keys, receipts)
    if seat is not None:
        note_secrets()
    recording, verdict = one_game.read_game(places, wanted, trust, include_running, _OR_ALL)
    if verdict.waits_for and not include_running:
        raise BadInput(f"{verdict.why_live()} Until then, a review needs --include-running.")
    if verdict.is_live and not include_running:
        raise one_game.hidden_hands("a review")

    viewer, reviewed = ALL_SEEING if seat is None else SPECTATOR, None
    if recording is not None:
        viewer = viewer if seat is None else recording.viewer_called(seat)
        reviewed = Review(recording, viewer, jobs)
    shown = verdict_for(verdict, viewer)
    if as_json:
        click.echo(json.dumps(shown.as_json() | review_as_json(reviewed), indent=2))
    else:
        console = open_console(stderr=html in STANDARD_OUTPUT)
        one_game.print_verdict(console, shown)
        if reviewed is None:
            one_game.remark("The audit vouches for no position, so there is nothing to review.")
        elif html is not None:
            page = write_page(reviewed.recording, viewer, None, reviewed)
            one_game.save(html, page, force, is_secret=verdict.is_live)
            one_game.warn_of_open_hands(verdict, viewer, "--seat")
        else:
            console.print()
            print_review(reviewed, Pen(console, reviewed.recording.names), shows_all)
        for fault in reviewed.recording.renderer.faults() if reviewed else ():
            one_game.remark(fault)
    one_game.end(verdict, trust)


def _refuse_with_filters(options: dict[str, bool]) -> None:
    for name, is_given in options.items():
        if is_given:
            raise BadInput(
                f"{name} is for one game, and a filter asks for many. Choose one with --game ID alone."
            )


def _review_players(choice: Choice, as_json: bool, jobs: int | None) -> int:
    """Return the exit code."""
    season, walk = gather(choice, jobs)
    rows = rows_of(season)
    worst = max(season.exit_code(), int(bool(walk.findings)))
    if not (season.games or walk.errors or worst):
        walk.fail(
            "No game that matches can be reviewed." if season.left_out else "No game matches."
        )
    if as_json:
        faults = {"log_findings": list(map(asdict, walk.findings)), "errors": walk.errors}
        click.echo(json.dumps(document(season, rows) | faults, indent=2))
    elif season.games or season.left_out:
        print_rows(open_console(), season, rows)
    return 2 if walk.errors else worst
