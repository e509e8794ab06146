"""Results: a row for each player of each game, from which a spreadsheet can make standings."""

import codecs
from collections.abc import Iterator
from itertools import islice
from typing import Final

from tablewright.facade.audit import RecordedGame, Verdict
from tablewright_replay.audit.report import game_label
from tablewright_replay.output.spreadsheet import csv_row, inert
from tablewright_replay.output.times import moment_of

# Without the byte order mark, Excel would take UTF-8 for the system's code page.
OPENING: Final = (
    codecs.BOM_UTF8 + b"game_id,game,date,labels,player,side,score,won,ending,moves,own_moves\r\n"
)


def write_results(game: RecordedGame, verdict: Verdict) -> Iterator[bytes]:
    labels = ", ".join(inert(f"{key}={value}") for key, value in sorted(verdict.labels.items()))
    ending = verdict.ending or "running"
    is_decided = verdict.finished and not verdict.is_aborted()
    for start in islice(game.positions(verdict), 1):
        about = [game_label(verdict), verdict.ruleset, _date(start.time_ms), labels]
        for seat, player in enumerate(verdict.players):
            side = start.game.table.side_of(seat)
            won = int(verdict.has_won(seat)) if is_decided else None
            sent = verdict.own_moves[seat]
            own = sent - verdict.other_keys_moves()[seat]
            moves = (
                sent + verdict.host_moves[seat] + verdict.timeouts[seat] + verdict.bot_moves[seat]
            )
            yield csv_row([*about, player, side, verdict.scores[side], won, ending, moves, own])


def _date(time_ms: int | None) -> str | None:
    """In UTC. With ISO's T and Z, Excel would take it for text."""
    moment = moment_of(time_ms)
    return None if moment is None else f"{moment:%Y-%m-%d %H:%M:%S}"
