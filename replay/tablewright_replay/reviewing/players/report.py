"""The players' rows, as a document and as text."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, Final

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from tablewright.facade.commands import counted, safe
from tablewright_replay.league.season import Season
from tablewright_replay.renderers.critic import POINTS, WIN_PERCENT
from tablewright_replay.reviewing.players.measuring import Measured
from tablewright_replay.reviewing.players.rows import Figure, Row

CAUTION: Final = (
    "Moving as the strong bot does, and choices that suit the hidden cards, are each a reason to "
    "inquire, and no proof of cheating."
)
_LOST: Final = {POINTS: "points lost\na decision", WIN_PERCENT: "chances lost\na decision, %"}
_OF_MOVES: Final = "Only a player's own moves count. Intervals are 95%, and need two games."
_NEAR_THE_TARGET: Final = " Losses near the target are in winning chances, which --json gives."
_OF_LOOKING: Final = (
    "The gain is how much better the choices were on the true deal than on others that fit the "
    "player's view, in points a hand. At most a share p of honest players look as suspect."
)


def document(season: Season[Measured], rows: list[Row]) -> dict[str, Any]:
    return {
        "event": season.event,
        "games": len(season.games),
        "players": [_row_as_json(row) for row in rows],
        "left_out": [game.as_json() for game in season.left_out],
        "remarks": list(season.players.remarks()),
        "caution": CAUTION,
    }


def _row_as_json(row: Row) -> dict[str, Any]:
    looking = row.suspicion
    return {
        "name": row.player.name,
        "key": row.player.fingerprint,
        "game": row.ruleset,
        "games": row.games,
        "decisions": row.decisions,
        "loss": {unit: figure and figure._asdict() for unit, figure in row.losses.items()},
        "as_strong_bot": row.as_the_bot and row.as_the_bot._asdict(),
        "looking": looking and {**looking._asdict(), "flagged": looking.is_flagged},
    }


def print_rows(console: Console, season: Season[Measured], rows: list[Row]) -> None:
    of_event = "" if season.event is None else f" of {safe(season.event)}"
    console.print(f"Reviewed {counted(len(season.games), 'game')}{of_event}.", style="bold")
    for ruleset, some in groupby(rows, lambda row: row.ruleset):
        _print_game(console, ruleset, list(some))
    if rows:
        console.print(f"\n{CAUTION}", style="yellow")
    for remark in season.players.remarks():
        console.print(safe(remark), style="yellow", soft_wrap=True)
    if season.left_out:
        console.print(f"\nLeft out: {counted(len(season.left_out), 'game')}.", style="bold")
    for game in season.left_out:
        why = game.why.replace("_", " ")
        console.print(safe(f"  {game.game}  {why}  {game.message}"), soft_wrap=True)


def _print_game(console: Console, ruleset: str, rows: list[Row]) -> None:
    unit = rows[0].unit
    headings = ["games", "decisions", _LOST[unit], "real\nchoices", "as the\nstrong bot"]
    table = _table(ruleset, headings)
    for row in rows:
        table.add_row(
            Text(safe(row.player.label)),
            f"{row.games:,}",
            f"{row.decisions:,}",
            _loss(row.losses[unit]),
            f"{row.as_the_bot.decisions if row.as_the_bot else 0:,}",
            _share(row.as_the_bot),
        )
    was_near = unit == POINTS and any(row.losses[WIN_PERCENT] for row in rows)
    _print_table(console, table, _OF_MOVES + _NEAR_THE_TARGET * was_near)

    table = _table("looking at the cards", ["hands", "gain", "95% interval", "p", ""])
    for row in rows:
        if (found := row.suspicion) is not None:
            table.add_row(
                Text(safe(row.player.label)),
                f"{found.hands:,}",
                f"{found.gain:+.2f}",
                "-" if found.low is None else f"{found.low:+.2f} to {found.high:+.2f}",
                f"{found.p:.2g}",
                Text("inquire" * found.is_flagged, "bold yellow"),
            )
    if table.row_count:
        _print_table(console, table, _OF_LOOKING)


def _table(title: str, headings: Sequence[str]) -> Table:
    figures = [Column(heading, justify="right", no_wrap=True) for heading in headings]
    return Table(Column(title, overflow="fold"), *figures, box=None, pad_edge=False)


def _print_table(console: Console, table: Table, legend: str) -> None:
    console.print("", table, Text(legend, "dim"), sep="\n")


def _loss(figure: Figure | None) -> str:
    if figure is None:
        return "-"
    interval = "" if figure.low is None else f" ({figure.low:.2f}-{figure.high:.2f})"
    return f"{figure.mean:.2f}{interval}"


def _share(figure: Figure | None) -> str:
    if figure is None:
        return "-"
    if figure.low is None or figure.high is None:
        return f"{figure.mean:.0%}"
    return f"{figure.mean:.0%} ({100 * figure.low:.0f}-{100 * figure.high:.0f})"
