"""Honest players and cheats, through `review`: `python -m tests.bench.review_league pepper`.

See docs/review-many.md.
"""

import subprocess
import sys
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import click

from tablewright.engine.advice import suggest
from tablewright.games.pepper.search import DRAWS, search
from tests.replay.reviewing.pepper_players import CHEATS, HONEST, TEMPERED
from tests.replay.signed_games import SERVER, Signed, in_base64, save_log


def copier(game, rng):
    return suggest(game, "strong")


def quick(game, rng):
    return suggest(game)


def copies_half(game, rng):
    return rng.choice([copier, quick])(game, rng)


def resampled(draws, game, rng):
    """The strong bot's search on other samples. Their seed is all that it takes from `dealer`."""
    table = game.table.copy()
    table.hands = [hand * (seat == game.turn()) for seat, hand in enumerate(table.hands)]
    table.dealer += table.players
    return search(table, game.turn(), draws)


def at_the_table(player):
    return lambda game, rng: player(game.table, rng)


_PEPPER = {
    "copier": copier,
    "copies half": copies_half,
    "looks": at_the_table(CHEATS["always, by solver"]),
    "resampled": partial(resampled, DRAWS),
    "short search": partial(resampled, DRAWS // 20),
    "quick": quick,
    "timid": at_the_table(TEMPERED["nerve -24"]),
    "cautious": at_the_table(TEMPERED["nerve -8, no jumps"]),
    "bold": at_the_table(TEMPERED["nerve +8"]),
    **{name: at_the_table(HONEST[name]) for name in ("reader", "careless", "random")},
}
_LEAGUES = {
    "pepper": (_PEPPER, 4, {"hand_limit": "8"}),
    "ginny-o": ({"copier": copier, "copies half": copies_half, "quick": quick}, 3, {}),
}


def played(ruleset, rounds, seed):
    """The players are seated by lot in each round."""
    (players, seats, rules), rng = _LEAGUES[ruleset], Random(seed)
    for number in range(rounds):
        order = rng.sample(list(players), len(players))
        for first in range(0, len(order), seats):
            names = order[first : first + seats]
            signed = Signed(ruleset, names, f"{seed} {number} {first}", **rules)
            while signed.game.outcome is None:
                signed.act(players[names[signed.game.turn()]](signed.game, rng))
            yield signed


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("ruleset", metavar="GAME", type=click.Choice(list(_LEAGUES)))
@click.option("--rounds", type=click.IntRange(1), default=8, show_default=True)
@click.option("--seed", default="league", show_default=True)
@click.argument("for_review", nargs=-1, type=click.UNPROCESSED)
def main(ruleset, rounds, seed, for_review):
    """Play a league, and review its log. Other options go to `review`."""
    with TemporaryDirectory() as folder:
        log = save_log(Path(folder, "league.sqlite"), *played(ruleset, rounds, seed))
        trust = ["--public-key", in_base64(SERVER.public_key)]
        command = [Path(sys.executable).with_name("tablewright"), "review", log, "--game", ruleset]
        sys.exit(subprocess.call([*command, *trust, *for_review]))


if __name__ == "__main__":
    main()
