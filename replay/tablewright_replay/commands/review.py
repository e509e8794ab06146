"""`tablewright review`."""

import json
from pathlib import Path

import click

from tablewright.facade.commands import LOCATION
from tablewright.facade.rules import ALL_SEEING, SPECTATOR
from tablewright_replay.audit.trust import read_trust
from tablewright_replay.commands import one_game, options
from tablewright_replay.export.destinations import STANDARD_OUTPUT
from tablewright_replay.output.terminal import open_console
from tablewright_replay.page.writer import write_page
from tablewright_replay.renderers.pen import Pen
from tablewright_replay.reviewing.document import review_as_json
from tablewright_replay.reviewing.report import print_review
from tablewright_replay.reviewing.review import Review
from tablewright_replay.viewing.findings import verdict_for


@click.command(
    cls=options.ReadingCommand,
    short_help="Grade the moves of a recorded game, and show where it was lost.",
    epilog="\b\nExamples:\n  tablewright review\n  tablewright review --seat North --all game.txt\n"
    "  tablewright review --game 3fa8 --html review.html",
)
@options.game_option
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
    wanted: str | None,
    public_keys: tuple[str, ...],
    receipts: tuple[str, ...],
    seat: str | None,
    shows_all: bool,
    html: str | None,
    force: bool,
    include_running: bool,
    as_json: bool,
    jobs: int | None,
) -> None:
    """Compare each decision with the strong bot's, from what that seat could see.

    It prints each inaccuracy, mistake and blunder with the better move, then a summary for each
    player. A SOURCE, the choice of the game and the exit code are as for `replay`.
    """
    one_game.one_of({"--json": as_json, "--html": html is not None})
    places = options.locations(sources, data, log, log_url_file)
    one_game.check_file(html, *places, *public_keys, *receipts)
    trust = read_trust(data, public_keys, receipts)
    recording, verdict = one_game.read_game(places, wanted, trust, include_running)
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
    one_game.end(verdict, trust)
