"""How well `review` judges: `python -m tests.bench.review_quality pepper`. See docs/review.md."""

import random
from collections import Counter
from functools import partial
from itertools import islice
from statistics import fmean

import click

from tablewright import compiled
from tablewright.engine.advice import suggest
from tablewright_replay.renderers.critic import POINTS
from tablewright_replay.reviewing.grades import MARKS, Grade
from tests.replay.reviewing import planting
from tests.replay.reviewing.judging import judge_planted, reviewed
from tests.replay.reviewing.playing_on import any_move, faults, gain, hasty, mean_by_game

PLANTED = {
    "pepper": [
        planting.big_pepper_on_nothing,
        planting.trump_not_held,
        planting.sure_trick_thrown,
        planting.card_of_equal_rank,
    ],
    "ginny-o": [planting.big_play_put_back, planting.joker_put_back, planting.last_play_passed_up],
}
_LONGEST_RANDOM_GAME = 300
_QUICK_PAIRS = 8


def _is_graded(grade, fault):
    return fault.grading.scale.unit == POINTS and fault.grading.grade is grade


_KINDS = {
    **{grade: partial(_is_graded, grade) for grade in MARKS},
    "by quick": lambda fault: fault.grading.scale.unit == POINTS and fault.is_quicks,
    "by chance": lambda fault: fault.grading.scale.unit == POINTS and not fault.is_quicks,
    "in winning chances": lambda fault: fault.grading.scale.unit != POINTS,
}


def shares(grades):
    total = grades.total()
    return f"{total:>7}" + "".join(
        f"{grades[grade]:>6} {grades[grade] / (total or 1):>6.1%}" for grade in Grade
    )


def random_player(seed):
    rng = random.Random(seed)
    return lambda game: any_move(game, rng) if game.position < _LONGEST_RANDOM_GAME else None


def whole_games(sheets):
    moves = (move for sheet in sheets for move in reviewed(sheet)["moves"])
    return shares(Counter(move["grade"] for move in moves if move["grade"]))


def planted(plant, games, count):
    return shares(Counter(each.grade for each in judge_planted(plant, games, count)))


def detection(ruleset, players, games, moves, seed):
    """How often it faults each kind of player, and each kind of planted move."""
    seeds = [f"{seed} {number}" for number in range(games)]
    sheet = partial(planting.sheet_of, ruleset, players)
    strong = [sheet(each, partial(suggest, level="strong")) for each in seeds]
    yield f"{'':<24}{'moves':>7}{''.join(f'{grade:>13}' for grade in Grade)}"
    for title, sheets in [
        ("strong", strong),
        ("strong, suits swapped", map(planting.with_suits_swapped, strong)),
        ("quick", (sheet(each, suggest) for each in seeds)),
        ("random", (sheet(each, random_player(each)) for each in seeds)),
    ]:
        yield f"{title:<24}{whole_games(sheets)}"
    for plant in PLANTED[ruleset]:
        if plant is not planting.sure_trick_thrown or players != 3:  # The solver needs two sides.
            found = planted(plant, planting.quick_positions(ruleset, players, seed), moves)
            yield f"{plant.__name__.replace('_', ' '):<24}{found}"


def calibration(ruleset, players, count, seed):
    """For each kind of fault, the search's gap, the loss claimed, and what the better move gains."""
    found = islice(faults(ruleset, players, seed), count)
    played = [(each, gain(each, hasty), gain(each, suggest, _QUICK_PAIRS)) for each in found]
    yield f"{'':<24}{'faults':>7}{'gap':>8}{'claimed':>9}{'hasty gains':>17}{'quick gains':>17}"
    for title, belongs in _KINDS.items():
        rows = [row for row in played if belongs(row[0])]
        if len({row[0].seed for row in rows}) > 1:
            chosen, *gains = zip(*rows, strict=True)
            gap = fmean(each.gap for each in chosen)
            claimed = fmean(each.grading.loss for each in chosen)
            means = [mean_by_game(chosen, each) for each in gains]
            figures = "".join(
                f"{each.mean:>9.2f} ± {each.high - each.mean:<5.2f}" for each in means
            )
            yield f"{title:<24}{len(rows):>7}{gap:>8.2f}{claimed:>9.2f}{figures}"


@click.command()
@click.argument("ruleset", metavar="GAME", type=click.Choice(list(PLANTED)))
@click.option(
    "--players", type=click.IntRange(2, 4), help="By default, 4 in Pepper and 2 in Ginny-O."
)
@click.option("--games", type=click.IntRange(0), default=5, show_default=True)
@click.option("--moves", type=click.IntRange(0), default=100, show_default=True)
@click.option("--faults", "count", type=click.IntRange(0), default=1000, show_default=True)
@click.option("--seed", default="review", show_default=True)
def main(ruleset, players, games, moves, count, seed):
    """Review so many games of each player and moves of each planted kind, and play out so many faults."""
    players = players or (4 if ruleset == "pepper" else 2)
    click.echo(f"{ruleset}, {players} players, {compiled.description()}")
    for line in detection(ruleset, players, games, moves, seed):
        click.echo(line)
    click.echo()
    for line in calibration(ruleset, players, count, seed):
        click.echo(line)


if __name__ == "__main__":
    main()
