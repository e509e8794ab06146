"""`tablewright replay`."""

import json
import sys
from pathlib import Path

import click

from tablewright.facade.commands import LOCATION, note_secrets
from tablewright.facade.rules import ALL_SEEING, SPECTATOR, quote
from tablewright_replay.audit.trust import read_trust
from tablewright_replay.commands import one_game, options
from tablewright_replay.errors import BadInput
from tablewright_replay.export.destinations import STANDARD_OUTPUT
from tablewright_replay.output.terminal import open_console
from tablewright_replay.page.writer import write_page
from tablewright_replay.renderers.pen import Pen
from tablewright_replay.viewing import open_state, transcript
from tablewright_replay.viewing.document import moves_as_json
from tablewright_replay.viewing.findings import verdict_for
from tablewright_replay.viewing.recording import Recording
from tablewright_replay.viewing.stepper import Stepper


@click.command(
    cls=options.ReadingCommand,
    short_help="Show a recorded game, in the terminal or as a web page.",
    epilog="\b\nExamples:\n  tablewright replay\n  tablewright replay --step --seat North game.txt\n"
    "  tablewright replay --game 3fa8 --html game.html\n"
    "  tablewright replay --move 12 --state position.json",
)
@options.game_option
@click.option("--move", metavar="N|end", help="The table after N moves. 0 is the first deal.")
@click.option("--step", is_flag=True, help="Step back and forth by key.")
@click.option("--seat", metavar="NAME|N", help="Show only what this seat saw. Seats count from 0.")
@click.option("--spectator", is_flag=True, help="Show only what was public.")
@click.option(
    "--html", type=LOCATION, metavar="FILE", help="Write one web page that needs no network."
)
@click.option(
    "--state", type=LOCATION, metavar="FILE", help="Write the position as an open state, in JSON."
)
@options.force_option
@options.include_running_option
@options.json_option
@options.trust_options
@options.source_options
def replay(
    sources: tuple[str, ...],
    data: Path,
    log: str | None,
    log_url_file: Path | None,
    wanted: str | None,
    public_keys: tuple[str, ...],
    receipts: tuple[str, ...],
    move: str | None,
    step: bool,
    seat: str | None,
    spectator: bool,
    html: str | None,
    state: str | None,
    force: bool,
    include_running: bool,
    as_json: bool,
) -> None:
    """Show a recorded game move by move, with the audit's verdict.

    A SOURCE is a score sheet, a record or a log. With none, it reads the log that `serve` writes.
    With no --game, it shows the last game. A bad game is shown up to its finding, and the exit code
    is that of `audit --trust-signer`. A running game in a log is shown as a spectator sees it, unless
    you give --include-running. Without that, a game whose round is not over gets only its verdict.
    As a FILE, - is standard output.
    """
    one_game.one_of(
        {
            "--step": step,
            "--json": as_json,
            "--html": html is not None,
            "--state": state is not None,
        }
    )
    one_game.one_of(
        {"--seat": seat is not None, "--spectator": spectator, "--state": state is not None}
    )
    if step and not sys.stdout.isatty():
        raise BadInput("--step needs a terminal. Use --move N or --html FILE instead.")
    places = options.locations(sources, data, log, log_url_file)
    file = state if html is None else html
    one_game.check_file(file, *places, *public_keys, *receipts)
    trust = read_trust(data, public_keys, receipts)
    if spectator or seat is not None:
        note_secrets()
    recording, verdict = one_game.read_game(places, wanted, trust, include_running)
    if verdict.waits_for and not include_running:
        # Even what a spectator saw would tell a slower table its cards.
        withheld = f"{verdict.why_live()} Until then, its moves need --include-running."
        if file is not None or seat is not None or step:
            raise BadInput(withheld)
        one_game.remark(withheld)
        recording, spectator = None, True
    elif verdict.is_live and not (include_running or spectator):
        if seat is not None or state is not None:
            raise one_game.hidden_hands("--seat" if state is None else "--state")
        one_game.remark(
            "The game is still running, so this is a spectator's view: see --include-running."
        )
        spectator = True

    viewer = SPECTATOR if spectator or seat is not None else ALL_SEEING
    is_secret = verdict.is_live and include_running
    console = open_console(stderr=file in STANDARD_OUTPUT)
    moves = []
    if recording is not None:
        viewer = viewer if seat is None else recording.viewer_called(seat)
        at = None if move is None else _move_number(move, recording.last_move)
        if as_json:
            moves = moves_as_json(recording, viewer, at)
        elif html is not None:
            one_game.save(html, write_page(recording, viewer, at), force, is_secret)
            one_game.warn_of_open_hands(verdict, viewer, "--spectator")
        elif state is not None:
            _save_state(
                state, recording, recording.last_move if at is None else at, force, is_secret
            )
        elif step:
            viewer = Stepper(recording, viewer, console, at).run()
        elif at is None:
            transcript.print_game(recording, viewer, Pen(console, recording.names))
        else:
            transcript.print_move(recording, viewer, Pen(console, recording.names), at)
        for fault in recording.renderer.faults():
            one_game.remark(fault)
    elif not (as_json or verdict.positions):
        one_game.remark(
            "The audit vouches for no position of the game, so there is nothing to show."
        )

    shown = verdict_for(verdict, viewer)
    if as_json:
        click.echo(json.dumps(shown.as_json() | {"seat": viewer.seat, "moves": moves}, indent=2))
    else:
        one_game.print_verdict(console, shown)
    one_game.end(verdict, trust)


def _move_number(text: str, last: int) -> int:
    if text.lower() == "end":
        return last
    if text.isdecimal() and len(text) < 10 and int(text) <= last:
        return int(text)
    raise BadInput(f"There is no move {quote(text)}. Expected a number from 0 to {last}, or `end`.")


def _save_state(file: str, recording: Recording, move: int, force: bool, is_secret: bool) -> None:
    one_game.save(file, open_state.state_json(recording, move), force, is_secret)
    if open_state.is_partly_chance(recording, move):
        one_game.remark(
            "The sheet does not give every card of this position. Chance has placed the rest."
        )
