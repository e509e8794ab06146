"""What `replay` and `review` share: reading one game, writing a file of it, and how they end."""

import sys
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console
from rich.text import Text

from tablewright.games.refusal import quote
from tablewright.games.table import Viewer
from tablewright_replay.audit.report import verdict_text
from tablewright_replay.audit.trust import Trust, read_trust
from tablewright_replay.audit.verdict import Verdict
from tablewright_replay.errors import BadInput
from tablewright_replay.output.overwriting import check_output
from tablewright_replay.output.terminal import open_console, safe
from tablewright_replay.sources.picking import pick_game
from tablewright_replay.viewing.recording import Recording


def one_of(options: dict[str, bool]) -> None:
    given = [name for name, is_given in options.items() if is_given]
    if len(given) > 1:
        raise BadInput(f"Give {given[0]} or {given[1]}, not both.")


def read_game(
    places: Sequence[str],
    wanted: str | None,
    public_keys: tuple[str, ...],
    receipts: tuple[str, ...],
    output: str | None,
) -> tuple[Recording | None, Verdict, Trust]:
    """There is no recording if the audit vouches for no position. `output` is a file to be saved."""
    if output and output != "-":
        check_output(Path(output), [*places, *public_keys, *receipts])
    trust = read_trust(public_keys, receipts)
    with pick_game(places, wanted) as game:
        verdict = game.audit(trust)
        positions = list(game.positions(verdict))
    return Recording(positions, verdict) if positions else None, verdict, trust


def save(file: str, text: str) -> None:
    if file == "-":
        sys.stdout.buffer.write(text.encode())
        return
    try:
        Path(file).write_bytes(text.encode())
    except OSError as error:
        raise BadInput(f"Cannot write {file or quote(file)}: {error.strerror}.") from None
    remark(f"Wrote {file}.")


def warn_of_open_hands(verdict: Verdict, viewer: Viewer, remedy: str) -> None:
    """A page gets passed around, and a refereed game may still be in play."""
    if viewer.sees_all and verdict.game_id and not verdict.finished:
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
        raise BadInput(" ".join(errors))
    sys.exit(verdict.exit_code())
