"""How well `review` judges: `python -m tests.bench.review_quality pepper`. See docs/review.md."""

import random
import statistics
from collections import Counter
from functools import partial

import click

from tablewright import compiled
from tablewright.engine.advice import suggest
from tablewright_replay.renderers.critic import POINTS
from tablewright_replay.reviewing.grades import Grade
from tests.replay.reviewing import planting
from tests.replay.reviewing.judging import judge, judge_planted, reviewed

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


def shares(grades):
    total = grades.total()
    return f"{total:>7}" + "".join(
        f"{grades[grade]:>6} {grades[grade] / (total or 1):>6.1%}" for grade in Grade
    )


def random_player(seed):
    """In Ginny-O most legal actions are exchanges, so it plays whenever it can."""
    rng = random.Random(seed)

    def choose(game):
        legal = game.legal_actions(None, 5000)
        scoring = [action for action in legal if game.table.points(action)]
        return rng.choice(scoring or legal) if game.position < _LONGEST_RANDOM_GAME else None

    return choose


def whole_games(sheets):
    moves = (move for sheet in sheets for move in reviewed(sheet)["moves"])
    return shares(Counter(move["grade"] for move in moves if move["grade"]))


def planted(plant, games, count):
    return shares(Counter(each.grade for each in judge_planted(plant, games, count)))


def lead_after(before, action):
    """The strong bot finishes the real hand in every seat. The mover's lead over the others' average."""
    game, side = before.copy(), before.table.side_of(before.turn())
    while (
        game.ruleset.notation.start_of_deal(game.apply(None, action)) is None
        and game.outcome is None
    ):
        action = suggest(game, "strong")
    scores = game.table.scores
    return scores[side] - (sum(scores) - scores[side]) / (len(scores) - 1)


def advice_taken(games, count):
    """For the quick bot's faults, the loss that the review claims and what the better move gains."""
    pairs = {Grade.INACCURACY: [], Grade.MISTAKE: [], Grade.BLUNDER: []}
    for game in games:
        made = suggest(game)
        grading, best = judge(game, made) or (None, None)
        if grading and grading.is_fault and grading.scale.unit == POINTS:
            gain = lead_after(game, best) - lead_after(game, made)
            pairs[grading.grade].append((grading.loss, gain))
            if sum(map(len, pairs.values())) == count:
                break
    for title, found in [*pairs.items(), ("all", [p for each in pairs.values() for p in each])]:
        if len(found) > 1:
            claims, gains = zip(*found, strict=True)
            margin = 1.96 * statistics.stdev(gains) / len(gains) ** 0.5
            yield (
                f"{title:<24}{len(found):>7}   claimed {statistics.mean(claims):.1f}, "
                f"gained {statistics.mean(gains):.1f} ± {margin:.1f}"
            )


@click.command()
@click.argument("ruleset", metavar="GAME", type=click.Choice(list(PLANTED)))
@click.option("--players", type=int, help="By default, 4 in Pepper and 2 in Ginny-O.")
@click.option("--games", type=click.IntRange(1), default=5, show_default=True)
@click.option("--moves", type=click.IntRange(2), default=100, show_default=True)
@click.option("--seed", default="review", show_default=True)
def main(ruleset, players, games, moves, seed):
    """Review so many games of each player, and so many moves of each planted kind."""
    players = players or (4 if ruleset == "pepper" else 2)
    seeds = [f"{seed} {number}" for number in range(games)]
    sheet = partial(planting.sheet_of, ruleset, players)
    strong = [sheet(each, partial(suggest, level="strong")) for each in seeds]
    click.echo(f"{ruleset}, {players} players, {compiled.description()}")
    click.echo(f"{'':<24}{'moves':>7}{''.join(f'{grade:>13}' for grade in Grade)}")
    for title, sheets in [
        ("strong", strong),
        ("strong, suits swapped", map(planting.with_suits_swapped, strong)),
        ("quick", (sheet(each, suggest) for each in seeds)),
        ("random", (sheet(each, random_player(each)) for each in seeds)),
    ]:
        click.echo(f"{title:<24}{whole_games(sheets)}")
    for plant in PLANTED[ruleset]:
        if plant is not planting.sure_trick_thrown or players != 3:  # The solver needs two sides.
            found = planted(plant, planting.quick_positions(ruleset, players, seed), moves)
            click.echo(f"{plant.__name__.replace('_', ' '):<24}{found}")
    click.echo("\nThe quick bot's faults, played out both ways:")
    for line in advice_taken(planting.quick_positions(ruleset, players, seed), moves):
        click.echo(line)


if __name__ == "__main__":
    main()
