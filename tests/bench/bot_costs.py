"""What a bot's move costs, in OpenSpiel's euchre steps: `python -m tests.bench.bot_costs ginny-o strong`."""

import asyncio
import statistics
import time

import click

from tablewright import compiled
from tablewright.engine.advice import LEVELS, suggest
from tablewright_replay.commands.options import rule_option, table_rules
from tests.bench import peers
from tests.bench.games import bot_games
from tests.games.playing import deal


def move_times(game, level):
    """In processor time, with the writing and reading of the view."""
    times = []
    while game.outcome is None:
        started = time.process_time()
        action = suggest(game, level)
        times.append(time.process_time() - started)
        game.apply(None, action)
    return times


@click.command()
@click.argument("ruleset", metavar="GAME")
@click.argument("level", type=click.Choice(LEVELS))
@click.option("--players", default=2, show_default=True)
@click.option("--games", type=click.IntRange(1), default=20, show_default=True)
@rule_option
def main(ruleset, level, players, games, rules):
    """Time a bot's games against itself. OpenSpiel is timed after each."""
    peers.install_libraries()
    from tests.bench.peer_libraries import euchre_steps

    euchre = euchre_steps(bot_games("pepper", 5))
    seconds, steps = [], []
    for number in range(games):
        times = move_times(
            deal(ruleset, players, f"cost {number}", **table_rules(rules)).game, level
        )
        rate = statistics.median(asyncio.run(euchre()).rate for _ in range(5))
        seconds += times
        steps += [each * rate for each in times]
    click.echo(f"{len(steps):,} moves, {compiled.description()}")
    for title, pick in [("mean", statistics.mean), ("slowest", max)]:
        click.echo(f"{title:<8}{pick(steps):>12,.1f} steps{pick(seconds) * 1000:>10.3f} ms")


if __name__ == "__main__":
    main()
