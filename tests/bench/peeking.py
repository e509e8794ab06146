"""How well `review` finds a look at the cards: `python -m tests.bench.peeking`.

See docs/looking-at-the-cards.md. Each row's hands are played once, and then drawn with replacement
into careers. So a row's careers share its luck, and are not independent.
"""

import pickle
from collections import defaultdict
from itertools import accumulate, islice
from pathlib import Path
from random import Random
from statistics import fmean

import click

from tablewright import compiled
from tablewright_replay.renderers.evidence import Evidence
from tablewright_replay.renderers.pepper.peeking.bets import evidence_of_hand
from tablewright_replay.reviewing.suspicion import suspicion_of
from tests.replay.reviewing.pepper_players import CHEATS, HONEST, TEMPERED, hands_played, moves_of

_PLAYERS = HONEST | TEMPERED | CHEATS
_CAREERS = (50, 200, 1000, 3000)
_ALWAYS = ("always, by solver", "always, by playout")


def tables(players):
    """Who sits at each, how many hands they play, and the row that each measured seat counts for."""
    seats, others = range(players), range(1, players)

    def against(name, opponent):
        return [name] + [opponent] * (players - 1)

    for name, hands in ("random", 400), ("careless", 400), ("quick", 1000), ("strong", 600):
        yield [name] * players, hands // players, dict.fromkeys(seats, f"{name}, with its like")
    yield against("strong", "quick"), 500, {0: "strong, with quick"}
    for opponent in "random", "careless", "nerve -24, no jumps", "nerve +8":
        yield against("strong", opponent), 100, {0: "strong, with odd players"}
    yield against("reader", "quick"), 800, {0: "reader, with quick"}
    for name in TEMPERED:
        names = [name, "quick", name, "quick"][:players]
        own = [seat for seat in seats if names[seat] == name]
        yield names, 120 // len(own), dict.fromkeys(own, "ten temperaments, with quick")
    for name in CHEATS:
        beside = dict.fromkeys(others[:2], "quick, with a cheat") if name in _ALWAYS else {}
        yield against(name, "quick"), 200, {0: name, **beside}
    yield against(_ALWAYS[0], "careless"), 150, {0: f"{_ALWAYS[0]}, with careless"}
    beside = dict.fromkeys(others[:2], "strong, with a cheat")
    yield against(_ALWAYS[0], "strong"), 150, {0: f"{_ALWAYS[0]}, with strong", **beside}


def measured(names, count, seats, seed, cache):
    """By seat, each hand's evidence. `cache` is a folder that keeps it, or None."""
    seed = f"{seed} {count} {' + '.join(names)}"
    if cache and (cache / seed).exists():
        return pickle.loads((cache / seed).read_bytes())
    hands = list(islice(hands_played([_PLAYERS[name] for name in names], seed), count))
    found = {seat: [evidence_of_hand(moves_of(seat, hand)) for hand in hands] for seat in seats}
    if cache:
        (cache / seed).write_bytes(pickle.dumps(found))
    return found


def hands_to_flag(career):
    """It is reviewed after every hand. Infinite if it is never flagged."""
    flagged = (total.hands for total in accumulate(career) if _is_flagged(total))
    return next(flagged, float("inf"))


def _is_flagged(total):
    # Only for speed: nobody is flagged before some bet has multiplied its money by 100.
    return max(total.bets) > 4.6 and suspicion_of(total).is_flagged


def drawn(pools, shares, length, rng):
    """A career, with each hand from one of the pools."""
    return (rng.choice(pool) for pool in rng.choices(pools, shares, k=length))


def gain(hands):
    found = suspicion_of(sum(hands, Evidence()))
    return f"{found.gain:+.2f} ± {found.high - found.gain:.2f}"


def honest_row(title, series, careers, rng):
    pool = [hand for each in series for hand in each]
    times = [hands_to_flag(drawn([pool], [1], _CAREERS[-1], rng)) for _ in range(careers)]
    shares = "".join(f"{fmean(time <= hands for time in times):>7.1%}" for hands in _CAREERS)
    flagged = sum(hands_to_flag(each) < float("inf") for each in series)
    return f"{title:<38}{len(pool):>6}{gain(pool):>15}{shares}   {flagged} of {len(series)}"


def cheat_row(title, pools, shares, careers, rng):
    times = sorted(hands_to_flag(drawn(pools, shares, 1000, rng)) for _ in range(careers))
    told = [times[careers * tenths // 10] for tenths in (5, 9)]
    figures = "".join(f"{time if time <= 1000 else '>1000':>7}" for time in told)
    return f"{title:<38}{gain(pools[0]) if len(pools) == 1 else '':>21}{figures}"


@click.command()
@click.option("--players", type=click.IntRange(2, 4), multiple=True, default=(2, 3, 4))
@click.option("--careers", type=click.IntRange(10), default=400, show_default=True)
@click.option("--seed", default="report", show_default=True)
@click.option("--cache", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(players, careers, seed, cache):
    """Play honest players and cheats, and say how often and how soon each is flagged."""
    for count in players:
        rows, rng = defaultdict(list), Random(seed)
        for names, hands, titles in tables(count):
            for seat, series in measured(names, hands, titles, seed, cache).items():
                rows[titles[seat]].append(series)
        cheats = [title for title in rows if title.startswith(tuple(CHEATS))]
        click.echo(f"\n{count} players, {compiled.description()}")
        lengths = "".join(f"{hands:>7}" for hands in _CAREERS)
        click.echo(f"{'honest, flagged within':<38}{'hands':>6}{'gain':>15}{lengths}   as played")
        for title, series in rows.items():
            if title not in cheats:
                click.echo(honest_row(title, series, careers, rng))
        click.echo(f"{'cheats, hands to flag':<38}{'gain':>21}{'half':>7}{'9/10':>7}")
        for title in cheats:
            click.echo(cheat_row(title, rows[title], [1], careers, rng))
        blind = [hand for series in rows["quick, with its like"] for hand in series]
        for title in _ALWAYS:
            for hands in 2, 4:
                pools, often = [rows[title][0], blind], f"one hand in {hands}"
                row = title.replace("always", often), pools, [1, hands - 1]
                click.echo(cheat_row(*row, careers, rng))


if __name__ == "__main__":
    main()
