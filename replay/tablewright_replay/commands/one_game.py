"""What `replay` and `review` share: reading one game, writing a file of it, and how they end."""

import sys
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console
from rich.text import Text

from tablewright.facade.audit import Trust, Verdict
from tablewright.facade.commands import counted, safe
from tablewright.facade.rules import Viewer, quote
from tablewright_replay.audit.report import verdict_text
from tablewright_replay.errors import BadInput
from tablewright_replay.export.destinations import STANDARD_OUTPUT, OutputSettings, save_file
from tablewright_replay.output.overwriting import check_output
from tablewright_replay.output.terminal import open_console
from tablewright_replay.sources.picking import pick_game
from tablewright_replay.viewing.recording import Recording


def one_of(options: dict[str, bool]) -> None:
    given = [name for name, is_given in options.items() if is_given]
    if len(given) > 1:
        raise BadInput(f"Give {given[0]} or {given[1]}, not both.")


def read_game(
    places: Sequence[str],
    wanted: str | None,
    trust: Trust,
    include_running: bool,
    or_else: str = "",
) -> tuple[Recording | None, Verdict]:
    """There is no recording if the audit vouches for no position. `or_else` ends the remark on a choice."""
    with pick_game(places, wanted) as game:
        verdict = game.audit(trust)
        positions = list(game.positions(verdict))
    if wanted is None and (len(places) > 1 or game.number != 1):
        remark(
            f"This is the last of {counted(game.number or 0, 'game')} in {game.source}. "
            f"Choose another with --game{or_else}."
        )
    is_public = verdict.is_live and not include_running
    return Recording(positions, verdict, is_public) if positions else None, verdict


def hidden_hands(what: str) -> BadInput:
    return BadInput(
        f"The game is still running, and {what} shows cards that its players may not see. "
        "That needs --include-running."
    )


def check_file(file: str | None, *inputs: str) -> None:
    """Before the work, so that none is wasted."""
    if file and file not in STANDARD_OUTPUT:
        check_output(Path(file), inputs)


def save(file: str, text: str, force: bool, is_secret: bool) -> None:
    if file in STANDARD_OUTPUT:
        sys.stdout.buffer.write(text.encode())
        return
    try:
        save_file(Path(file), text.encode(), OutputSettings(force, is_secret))
    except OSError as error:
        raise BadInput(f"Cannot write {file or quote(file)}: {error.strerror}.") from None
    remark(f"Wrote {file}.")


def warn_of_open_hands(verdict: Verdict, viewer: Viewer, remedy: str) -> None:
    """A page gets passed around, and a refereed game may still be in play."""
    if verdict.waits_for:
        remark(f"{verdict.why_live()} Show the page to nobody until then.")
    elif viewer.sees_all and verdict.game_id and not verdict.finished:
        remark(f"The game is not over, and the page shows every hand: see {remedy}.")


def remark(sentence: str) -> None:
    open_console(stderr=True).print(Text(safe(sentence)), soft_wrap=True)


def print_verdict(console: Console, verdict: Verdict) -> None:
    console.print(verdict_text(verdict), soft_wrap=True)
    for caveat in verdict.caveats():
        console.print(safe(caveat), style="yellow", soft_wrap=True)


def end(verdict: Verdict, trust: Trust) -> None:
    errors = verdict.receipt_errors + [
        f"The receipt {receipt.path} is for another game: {game_id}."
        for game_id, receipts in trust.receipts.items()
        for receipt in receipts
        if game_id != verdict.game_id
    ]
    if errors:
        raise BadInput(" ".join(dict.fromkeys(errors)))
    sys.exit(verdict.exit_code())
