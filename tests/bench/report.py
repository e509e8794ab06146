"""The figures as tables, and as a chart."""

import math

from rich.console import Console
from rich.table import Table

_CHART_STYLE = """
text { font: 13px system-ui, sans-serif; fill: #24292f } .note { fill: #57606a; font-size: 12px }
.bar { fill: #2b6cb0 } line { stroke: #24292f }
"""


def shortfalls(figures):
    """A sentence for each figure that misses its target."""
    short = [
        f"{name} is {ratio:g} of {figures['peers'][name]}, and should be at least {least:g}."
        for name, ratio in figures.get("ratios", {}).items()
        if ratio < (least := figures["targets"][name])
    ]
    return short + [
        f"{name} is over its limit."
        for section in ("tables", "ledger", "standings", "stalls")
        for name, row in figures.get(section, {}).items()
        if row.get("met") == "NO"
    ]


def print_tables(figures):
    console = Console(highlight=False, markup=False)
    console.print(f"{figures['tablewright']}, on {figures['machine']}")
    if "ratios" in figures:
        rows = {
            name: {
                "over": figures["peers"][name],
                "ratio": ratio,
                "target": figures["targets"][name],
            }
            for name, ratio in figures["ratios"].items()
        }
        console.print(_table(rows))
    for section in (
        "rates",
        "growth",
        "replay",
        "bytes",
        "tables",
        "ledger",
        "standings",
        "stalls",
    ):
        if section in figures:
            console.print(_table(figures[section]))
    for sentence in figures["short"]:
        console.print(f"Short: {sentence}")


def _table(rows):
    columns = list({column: None for row in rows.values() for column in row})
    table = Table("", box=None, padding=(0, 1), caption=" ")
    table.columns[0].no_wrap = True
    for column in columns:
        table.add_column(column.replace("_", " "), justify="right")
    for name, row in rows.items():
        table.add_row(name, *[str(row.get(column, "")) for column in columns])
    return table


def chart(figures):
    """An SVG of each ratio, on a log scale."""
    level_x, doubling, bottom = 390, 48, 40 + 26 * len(figures["ratios"])
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 {bottom + 12}" role="img">',
        "<title>Our rate over each peer's</title>",
        f'<style>{_CHART_STYLE}</style><rect width="100%" height="100%" fill="#fff"/>',
        f'<text class="note" x="{level_x - 22}" y="22">the peer (right is faster; log scale)</text>',
    ]
    for row, (name, ratio) in enumerate(figures["ratios"].items()):
        y, length = 40 + 26 * row, doubling * math.log2(ratio)
        parts += [
            f'<text x="12" y="{y + 13}">{name}</text>',
            f'<rect class="bar" x="{level_x + min(length, 0):.0f}" y="{y}" '
            f'width="{max(abs(length), 2):.0f}" height="17"/>',
            f'<text x="{level_x + max(length, 0) + 8:.0f}" y="{y + 13}">{ratio:g} '
            f'<tspan class="note">of {figures["peers"][name]}</tspan></text>',
        ]
    parts.append(f'<line x1="{level_x}" x2="{level_x}" y1="30" y2="{bottom}"/></svg>')
    return "\n".join(parts) + "\n"
