"""What `replay` takes for a game, and for one ten times as long."""

import resource
import statistics
import subprocess

from tests.server.heavy_calls import long_sheet
from tests.servers import TABLEWRIGHT, clean_environment

FORMS = {"text": [], "page": ["--html", "-"], "last move": ["--move", "end"]}


def _seconds(sheet, options):
    """The processor time of the whole command, its start included."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(
        [*TABLEWRIGHT, "replay", sheet, *options],
        capture_output=True,
        env=clean_environment(),
        check=True,
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def replaying(folder, sizes, rounds):
    sheets = [folder / f"{size}.txt" for size in sizes]
    for size, sheet in zip(sizes, sheets, strict=True):
        sheet.write_text(long_sheet(size))
    figures = {}
    for form, options in FORMS.items():
        times = [[_seconds(sheet, options) for sheet in sheets] for _ in range(rounds)]
        figures[form] = {
            f"seconds at {size:,} moves": round(statistics.median(each), 2)
            for size, each in zip(sizes, zip(*times, strict=True), strict=True)
        } | {"ratio": round(statistics.median(long / short for short, long in times), 1)}
    return figures
