"""The figures as tables, and as a chart."""

import math

from rich.console import Console
from rich.table import Table

_CHART_STYLE = """
text { font: 13px system-ui, sans-serif; fill: #24292f } .note { fill: #57606a; font-size: 12px }
.met { fill: #2b6cb0 } .missed { fill: #c05621 } line { stroke: #24292f }
"""


def print_tables(figures):
    console = Console()
    console.print(f"{figures['tablewright']}, on {figures['machine']}", highlight=False)
    if "ratios" in figures:
        rows = {
            name: {
                "ratio": ratio,
                "target": least,
                "met": "yes" if ratio >= least else "NO",
            }
            for (name, ratio), least in zip(
                figures["ratios"].items(), figures["targets"].values(), strict=True
            )
        }
        for name, ratio in figures.get("ratios_to_tuned_echo", {}).items():
            rows[name]["to_tuned_echo"] = ratio
        console.print(_table(rows))
    for section in ("rates", "growth", "bytes", "tables", "stalls"):
        if section in figures:
            console.print(_table(figures[section]))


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
    """An SVG of each ratio over its target, on a log scale."""
    shares = {name: ratio / figures["targets"][name] for name, ratio in figures["ratios"].items()}
    target_x, doubling, bottom = 250, 55, 40 + 26 * len(shares)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 {bottom + 12}" role="img">',
        "<title>Each measured ratio beside its target</title>",
        f'<style>{_CHART_STYLE}</style><rect width="100%" height="100%" fill="#fff"/>',
        f'<text class="note" x="{target_x - 18}" y="22">target (right is faster; log scale)</text>',
    ]
    for row, (name, share) in enumerate(shares.items()):
        y, length = 40 + 26 * row, doubling * math.log2(share)
        label = f"{figures['ratios'][name]:g} (target {figures['targets'][name]:g})"
        parts += [
            f'<text x="12" y="{y + 13}">{name}</text>',
            f'<rect class="{"met" if share >= 1 else "missed"}" x="{target_x + min(length, 0):.0f}" '
            f'y="{y}" width="{max(abs(length), 2):.0f}" height="17"/>',
            f'<text x="{target_x + max(length, 0) + 8:.0f}" y="{y + 13}">{label}</text>',
        ]
    parts.append(f'<line x1="{target_x}" x2="{target_x}" y1="30" y2="{bottom}"/></svg>')
    return "\n".join(parts) + "\n"
