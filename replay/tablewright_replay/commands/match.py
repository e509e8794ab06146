"""`tablewright match`."""

import json
import sys
from contextlib import redirect_stdout
from functools import partial

import click

from tablewright.facade.processes import time_limit
from tablewright.facade.rules import find_ruleset
from tablewright_replay.commands import options
from tablewright_replay.contest import report
from tablewright_replay.contest.paired_games import Contest, play_deal
from tablewright_replay.contest.players import load_player
from tablewright_replay.errors import BadInput
from tablewright_replay.jobs import share_out


@click.command(
    cls=options.ReadingCommand,
    short_help="Play two bots against each other, and say which is stronger.",
    epilog="\b\nExamples:\n  tablewright match pepper strong quick\n"
    "  tablewright match ginny-o my_bot:choose quick --players 3 --deals 500",
)
@click.argument("ruleset", metavar="GAME")
@click.argument("player")
@click.argument("opponent")
@click.option(
    "--deals",
    type=click.IntRange(2, 1_000_000),
    default=100,
    show_default=True,
    metavar="N",
    help="How many deals. Each is a whole game, played once from each side.",
)
@click.option(
    "--players", type=int, metavar="N", help="How many seats. By default, the game's own."
)
@options.rule_option
@click.option(
    "--seed", type=int, default=0, show_default=True, metavar="N", help="Chooses the deals."
)
@click.option(
    "--move-seconds",
    type=click.IntRange(min=1),
    default=30,
    show_default=True,
    metavar="N",
    help="A player that takes longer for a move ends the match.",
)
@options.jobs_option
@options.json_option
def match(
    ruleset: str,
    player: str,
    opponent: str,
    deals: int,
    players: int | None,
    rules: tuple[str, ...],
    seed: int,
    move_seconds: int,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Play PLAYER against OPPONENT on the same deals, with the seats rotated.

    GAME is a built-in game or an installed plug-in. A player is quick, strong, or your own
    module:function, which is given the seat's view and its legal actions and returns one of them.
    The result is PLAYER's.
    """
    found = find_ruleset(ruleset)
    players = found.default_player_count if players is None else players
    contest = Contest(
        found.name, players, options.table_rules(rules), player, opponent, seed, move_seconds
    )
    with redirect_stdout(sys.stderr):  # What a plug-in or a player prints is no part of the result.
        if len(contest.new_game().table.scores) < 2:
            raise BadInput(f"A match needs two sides, and this table of {found.title} has one.")
        for name in (player, opponent):
            with time_limit(move_seconds, lambda: "loading"):
                load_player(name)
    tallies = share_out(partial(play_deal, contest), range(1, deals + 1), jobs, "deals")
    result = report.document(contest, tallies)
    click.echo(json.dumps(result) if as_json else "\n".join(report.lines(result)))
