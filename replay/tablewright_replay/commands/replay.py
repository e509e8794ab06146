"""`tablewright replay`."""

import json
import sys
from pathlib import Path

import click
from rich.text import Text

from tablewright.command_line.path_types import LOCATION
from tablewright.games.refusal import quote
from tablewright.games.table import ALL_SEEING, SPECTATOR
from tablewright_replay.audit.report import verdict_text
from tablewright_replay.audit.trust import Trust, read_trust
from tablewright_replay.audit.verdict import Verdict
from tablewright_replay.commands.options import (
    ReadingCommand,
    game_option,
    json_option,
    locations,
    source_options,
    trust_options,
)
from tablewright_replay.errors import BadInput
from tablewright_replay.output.overwriting import check_output
from tablewright_replay.output.terminal import open_console, safe
from tablewright_replay.page.writer import write_page
from tablewright_replay.renderers.pen import Pen
from tablewright_replay.sources.picking import pick_game
from tablewright_replay.viewing import analysis, transcript
from tablewright_replay.viewing.document import moves_as_json
from tablewright_replay.viewing.findings import verdict_for
from tablewright_replay.viewing.recording import Recording
from tablewright_replay.viewing.stepper import Stepper


@click.command(
    cls=ReadingCommand,
    short_help="Show a recorded game, in the terminal or as a web page.",
    epilog="\b\nExamples:\n  tablewright replay\n  tablewright replay --step --seat North game.txt\n"
    "  tablewright replay --game 3fa8 --html game.html\n"
    "  tablewright replay --move 12 --state position.json",
)
@game_option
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
@json_option
@trust_options
@source_options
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
    as_json: bool,
) -> None:
    """Show a recorded game move by move, with the audit's verdict.

    A SOURCE is a score sheet, a record or a log. With none, it reads the log that `serve` writes.
    With no --game, it shows the last game. A bad game is shown up to its finding, and the exit code
    is that of `audit`. As a FILE, - is standard output.
    """
    _one_of(
        {
            "--step": step,
            "--json": as_json,
            "--html": html is not None,
            "--state": state is not None,
        }
    )
    _one_of({"--seat": seat is not None, "--spectator": spectator, "--state": state is not None})
    if step and not sys.stdout.isatty():
        raise BadInput("--step needs a terminal. Use --move N or --html FILE instead.")
    places = locations(sources, data, log, log_url_file)
    file = state if html is None else html
    if file and file != "-":
        check_output(Path(file), [*places, *public_keys, *receipts])
    trust = read_trust(public_keys, receipts)
    with pick_game(places, wanted) as game:
        verdict = game.audit(trust)
        positions = list(game.positions(verdict))

    viewer = SPECTATOR if spectator or seat is not None else ALL_SEEING
    console = open_console(stderr=file == "-")
    moves = []
    if positions:
        recording = Recording(positions, verdict)
        viewer = viewer if seat is None else recording.viewer_called(seat)
        at = None if move is None else _move_number(move, recording.last_move)
        if as_json:
            moves = moves_as_json(recording, viewer, at)
        elif html is not None:
            _save(html, write_page(recording, viewer, at or 0))
            if viewer.sees_all and verdict.game_id and not verdict.finished:
                _remark("The game is not over, and the page shows every hand: see --spectator.")
        elif state is not None:
            _save_state(state, recording, recording.last_move if at is None else at)
        elif step:
            viewer = Stepper(recording, viewer, console, at or 0).run()
        elif at is None:
            transcript.print_game(recording, viewer, Pen(console, recording.names))
        else:
            transcript.print_move(recording, viewer, Pen(console, recording.names), at)
        for fault in recording.renderer.faults.values():
            _remark(fault)
    elif not as_json:
        _remark("The audit vouches for no position of the game, so there is nothing to show.")

    shown = verdict_for(verdict, viewer)
    if as_json:
        click.echo(json.dumps(shown.as_json() | {"seat": viewer.seat, "moves": moves}, indent=2))
    else:
        console.print(verdict_text(shown), soft_wrap=True)
        for caveat in verdict.caveats():
            console.print(safe(caveat), style="yellow", soft_wrap=True)
    _end(verdict, trust)


def _one_of(options: dict[str, bool]) -> None:
    given = [name for name, is_given in options.items() if is_given]
    if len(given) > 1:
        raise BadInput(f"Give {given[0]} or {given[1]}, not both.")


def _move_number(text: str, last: int) -> int:
    if text.lower() == "end":
        return last
    if text.isdecimal() and len(text) < 10 and int(text) <= last:
        return int(text)
    raise BadInput(f"There is no move {quote(text)}. Expected a number from 0 to {last}, or `end`.")


def _save(file: str, text: str) -> None:
    if file == "-":
        sys.stdout.buffer.write(text.encode())
        return
    try:
        Path(file).write_bytes(text.encode())
    except OSError as error:
        raise BadInput(f"Cannot write {file or quote(file)}: {error.strerror}.") from None
    _remark(f"Wrote {file}.")


def _save_state(file: str, recording: Recording, move: int) -> None:
    _save(file, analysis.state_json(recording, move))
    if analysis.is_partly_chance(recording, move):
        _remark("The sheet does not give every card of this position. Chance has placed the rest.")


def _remark(sentence: str) -> None:
    open_console(stderr=True).print(Text(safe(sentence)), soft_wrap=True)


def _end(verdict: Verdict, trust: Trust) -> None:
    errors = verdict.receipt_errors + [
        f"The receipt {receipt.path} is for another game: {game_id}."
        for game_id, receipts in trust.receipts.items()
        for receipt in receipts
        if game_id != verdict.game_id
    ]
    if errors:
        raise BadInput(" ".join(errors))
    sys.exit(verdict.exit_code())
