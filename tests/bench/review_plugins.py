"""How well `review` judges plug-ins' moves: `python -m tests.bench.review_plugins hearts`.

Scripts play the games, with a random move now and then. Each game gives one move of a kind, so the
moves are independent. See docs/review.md.
"""

from collections import Counter
from functools import partial
from itertools import count, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import click

from tablewright import compiled
from tablewright.engine.actions import parse_action
from tablewright.engine.advice import suggest
from tablewright.engine.views import write_view
from tablewright.games.table import Viewer
from tablewright.v1.game_pb2 import View
from tablewright_replay.reviewing.appraising import is_forced
from tablewright_replay.reviewing.grades import Grade
from tests.bench.review_quality import shares
from tests.games.playing import deal, positions
from tests.plugins import liars, shedding
from tests.plugins.installing import in_this_process, install, install_hearts
from tests.replay.reviewing.judging import judge

RIVALS = {"shedding": shedding.rival, "liars": liars.rival}
TARGETS = {
    "shedding": "tests.plugins.shedding:CrazyEights",
    "liars": "tests.plugins.liars:LiarsDice",
}
RANKS = "23456789TJQKA"
_RANDOM_SHARE = 0.1
_MOST_MOVES = 400


def table_of(game):
    return game.table.position.table()


def by_strong(game):
    """On other samples than the review's, so that it does not simply agree with itself."""
    seat = game.turn()
    view = View.FromString(write_view(game, Viewer(seat))).plugin
    view.data["salt"] = 1  # The samples are seeded by the view.
    return game.ruleset.advisor.search(view, seat, partial(game.legal_actions, None))


def pass_by_strong(game):
    return None if table_of(game).tricks else by_strong(game)


def at_random(game):
    return Random(game.table.position.state).choice(game.legal_actions())


def next_to_strongs_card(game):
    """It is next in rank in the same suit, and neither is the queen of spades."""
    if not table_of(game).tricks:
        return None
    [card] = by_strong(game).words
    for action in game.legal_actions():
        [other] = action.words
        is_next = other[1] == card[1] and abs(RANKS.index(other[0]) - RANKS.index(card[0])) == 1
        if is_next and "QS" not in (card, other):
            return action
    return None


def queen_taken(game):
    """The last seat could leave the queen of spades to another, and cannot shoot the moon."""
    table = table_of(game)
    if not table.tricks or len((trick := table.tricks[-1]).cards) < 3:
        return None
    seat, takes, ducks = table.turn(), [], []
    for action in game.legal_actions():
        whole = type(trick)(trick.leader, [*trick.cards, *action.words])
        (takes if whole.winner() == seat else ducks).append(action)
    points = table.view([])["points"]
    is_needless = "QS" in trick.cards and takes and ducks and sum(points) > points[seat]
    return takes[0] if is_needless else None


def true_bid_called(game):
    """The caller's own dice make the bid true."""
    table = table_of(game)
    if not table.bids:
        return None
    _, claimed, face = table.bids[-1]
    is_true = table.cups[table.turn()].count(face) >= claimed
    return parse_action(game.ruleset, "call") if is_true else None


def last_card_kept(game):
    """The seat draws when it could go out."""
    table = table_of(game)
    return parse_action(game.ruleset, "draw") if len(table.hands[table.turn()]) == 1 else None


KINDS = {
    "hearts": [by_strong, pass_by_strong, next_to_strongs_card, at_random, queen_taken],
    "shedding": [by_strong, at_random, last_card_kept],
    "liars": [by_strong, at_random, true_bid_called],
}


def choices(name, seed):
    """A game's positions with more than one legal move, shuffled."""
    rng, game = Random(seed), deal(name, 4 if name == "hearts" else 2, seed).game

    def choose(game):
        legal, seat = game.legal_actions(), game.turn()
        if rng.random() < _RANDOM_SHARE:
            return rng.choice(legal)
        if name not in RIVALS:
            return suggest(game)
        texts = [action.text() for action in legal]
        return legal[texts.index(RIVALS[name](table_of(game).view([seat]), seat, texts))]

    seen = (each.copy() for each, _ in islice(positions(game, choose), _MOST_MOVES))
    found = [each for each in seen if each.outcome is None and not is_forced(each)]
    return rng.sample(found, len(found))


def grades(name, kind, seed):
    for number in count():
        moves = ((game, kind(game)) for game in choices(name, f"{seed} {number}"))
        for game, action in islice((move for move in moves if move[1] is not None), 1):
            yield judge(game, action)[0].grade


@click.command()
@click.argument("name", metavar="GAME", type=click.Choice(list(KINDS)))
@click.option("--moves", type=click.IntRange(1), default=30, show_default=True)
@click.option("--seed", default="review", show_default=True)
def main(name, moves, seed):
    """Grade so many moves of each kind."""
    click.echo(f"{name}, {compiled.description()}")
    click.echo(f"{'':<24}{'moves':>7}{''.join(f'{grade:>13}' for grade in Grade)}")
    with TemporaryDirectory() as folder:
        installed = install(Path(folder), TARGETS) + install_hearts(Path(folder))
        with in_this_process(installed):
            for kind in KINDS[name]:
                found = Counter(islice(grades(name, kind, seed), moves))
                click.echo(f"{kind.__name__.replace('_', ' '):<24}{shares(found)}")


if __name__ == "__main__":
    main()
