"""`./run bench`. docs/performance.md gives the method."""

import json
import os
import platform
import sys
import tempfile
from pathlib import Path

import click
import uvloop

from tablewright import __version__, compiled
from tests.bench import peers, report
from tests.bench.heavy_loads import LOADS
from tests.bench.http_load import compare_http
from tests.bench.stalls import measure_stalls
from tests.programs import ROOT


@click.command(epilog="\b\nExample:\n  ./run bench --quick --json")
@click.option("--quick", is_flag=True, help="Fewer and shorter rounds.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
@click.option("--http", is_flag=True, help="Run only the comparison's rows for the HTTP port.")
@click.option("--growth", is_flag=True, help="Measure growth, workers and PostgreSQL instead.")
@click.option("--tables", is_flag=True, help="Measure clocks, catching up and watching instead.")
@click.option("--ledger", is_flag=True, help="Measure the ledger and the feed instead.")
@click.option(
    "--beside",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="With --ledger: a clone of another commit, after its `./run compile`, to compare moves with.",
)
@click.option("--standings", is_flag=True, help="Measure standings beside an audit instead.")
@click.option("--stalls", is_flag=True, help="Measure moves beside one heavy caller instead.")
@click.option(
    "--load",
    "loads",
    type=click.Choice(list(LOADS)),
    multiple=True,
    help="As --stalls, but only under this load. May be repeated.",
)
@click.option("--chart", type=click.File("w"), help="Also draw the ratios in this SVG file.")
def bench(quick, as_json, http, growth, tables, ledger, beside, standings, stalls, loads, chart):
    """Measure Tablewright beside its peers, on loopback."""
    if sys.platform != "linux":
        raise click.ClickException(
            "The benchmark reads other processes' clocks, which needs Linux."
        )
    loads = loads or (list(LOADS) if stalls else [])
    if http + growth + tables + ledger + standings + bool(loads) > 1:
        raise click.UsageError(
            "Give only one of --http, --growth, --tables, --ledger, --standings and --stalls."
        )
    if beside and not ledger:
        raise click.UsageError("--beside is only for --ledger.")
    if chart and (growth or tables or ledger or standings or loads):
        raise click.UsageError("--chart draws the ratios, which only the comparison measures.")
    figures = {
        "tablewright": f"{__version__} ({compiled.description()})",
        "machine": f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}",
    }

    size = (5, 40) if quick else (11, 150)  # The comparison's rounds, and moves of a game in each.

    async def measure(folder):
        if growth:
            from tests.bench.growth import grow

            figures.update(await (grow(folder, 1, 10, 0.02) if quick else grow(folder, 7, 100, 1)))
        elif tables:
            from tests.bench.tables import clocks
            from tests.bench.watching import watching

            rounds, scale = (1, 0.01) if quick else (7, 1)
            figures["tables"] = await watching(folder / "watching", rounds, scale)
            figures["tables"] |= await clocks(folder / "clocks", rounds, scale)
        elif ledger:
            from tests.bench.ledger import measure_ledger

            figures["ledger"] = await measure_ledger(
                folder, beside, *((2, 0.02) if quick else (7, 1))
            )
        elif standings:
            from tests.bench.standings import measure_standings

            figures["standings"] = measure_standings(folder, *((10, 1) if quick else (100, 3)))
        elif loads:
            rounds, seconds, entries = (1, 0.5, 1000) if quick else (2, 3, 25_000)
            figures.update(await measure_stalls(folder, loads, rounds, seconds, entries))
        elif http:
            figures.update(await compare_http(folder, *size))
        else:
            peers.install()
            from tests.bench.comparison import compare

            figures.update(await compare(folder, *size))

    # Beside the checkout, since /tmp may be in memory, where a durable write costs nothing.
    (ROOT / "build").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=ROOT / "build") as folder:
        uvloop.run(measure(Path(folder)))
    figures["short"] = report.shortfalls(figures)
    if chart:
        chart.write(report.chart(figures))
    if as_json:
        click.echo(json.dumps(figures, indent=2))
    else:
        report.print_tables(figures)


if __name__ == "__main__":
    bench(prog_name="./run bench")
