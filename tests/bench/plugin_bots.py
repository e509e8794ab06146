"""How well the search plays plug-ins: `python -m tests.bench.plugin_bots hearts strong ismcts script`.

A *script* is Hearts's own bot, or the `rival` of Crazy Eights or Liar's Dice. It holds every seat but one,
and each contender takes that seat on the same deals. A deal is one observation, and none is left out:

- In Hearts it is the first four hands of a game to 100, one for each way of passing. The seat is the deal's
  number modulo 4. The result is the points scored a hand, so lower is better.
- In the other games it is one game from each seat. The result is the share won. A game that has not ended
  after MOST_MOVES is lost.

`quick` and `strong` play Hearts with its own bot taken away. `advised` is `strong` with that bot left in.

Times are processor time, over the moves that offered a choice.
"""

import json
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from itertools import chain, combinations, product
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from time import process_time

import click
import pyspiel

from tablewright import compiled
from tablewright.engine.advice import LEVELS
from tablewright_client import plugin_data
from tablewright_client.engine import LocalGame
from tablewright_replay.contest.intervals import rate, share
from tests.plugins import liars, shedding
from tests.plugins.installing import HEARTS_SOURCE, in_this_process, install

GAMES = {
    "hearts": "tablewright_hearts:Hearts",
    "botless-hearts": "tests.plugins.botless_hearts:BotlessHearts",
    "shedding": "tests.plugins.shedding:CrazyEights",
    "liars": "tests.plugins.liars:LiarsDice",
}
RIVALS = {"shedding": shedding.rival, "liars": liars.rival}
HANDS = 4
MOST_MOVES = 2000
THEIR_CARDS = [rank + suit for rank in "23456789TJQKA" for suit in "CDHS"]
THEIR_DIRECTIONS = {"left": "Left", "right": "Right", "across": "Across", "none": "No Pass"}


def view_of(game, seat):
    return plugin_data(game.view_of(seat).plugin.data)


def by_script(script, game):
    return script(view_of(game, game.turn), game.turn, game.legal_actions())


@dataclass
class Timed:
    """A contender's way of choosing, and how long each choice took."""

    choose: object
    seconds: list[float] = field(default_factory=list)

    def __call__(self, game):
        if len(actions := game.legal_actions(limit=2)) == 1:
            return actions[0]
        started = process_time()
        action = self.choose(game)
        self.seconds.append(process_time() - started)
        return action


class TheirHand:
    """A hand that was just dealt, followed in OpenSpiel, whose default rules are ours.

    There the contender always passes first: OpenSpiel 2.0.2 crashes if it samples for a seat to which
    cards are on their way. Passes are secret until all are made, so their order changes nothing.
    """

    def __init__(self, game, contender):
        self.seats = [(contender + place) % 4 for place in range(4)]
        self.passes = {}
        self.state = pyspiel.load_game("hearts").new_initial_state()
        direction = THEIR_DIRECTIONS[view_of(game, 0)["direction"]]
        self.state.apply_action(self.state.string_to_action(direction))
        hands = [view_of(game, seat)["hands"][seat] for seat in self.seats]
        self._apply(chain(*zip(*hands, strict=True)))

    def follow(self, seat, action):
        verb, *cards = action.split()
        if verb == "pass":
            self.passes[seat] = cards
            cards = chain(*map(self.passes.get, self.seats)) if len(self.passes) == 4 else []
        self._apply(cards)

    def _apply(self, cards):
        for card in cards:
            self.state.apply_action_with_legality_check(THEIR_CARDS.index(card))

    def points(self):
        return [26 - self.state.returns()[self.seats.index(seat)] for seat in range(4)]

    def choice_of(self, bot, game):
        """OpenSpiel takes a pass one card at a time, so a pass gets three searches."""
        verb, *cards = game.legal_actions(limit=1)[0].split()
        state, chosen = self.state.clone(), []
        for _ in cards:
            state.apply_action(card := bot.step(state))
            chosen.append(THEIR_CARDS[card])
        return " ".join([verb, *chosen])


@dataclass(frozen=True)
class Trial:
    part: str
    players: int
    seed: int
    simulations: int
    exploration: float

    def label(self, contender):
        is_peer = contender == "ismcts"
        return f"ismcts {self.simulations} c={self.exploration:g}" if is_peer else contender

    def play(self, contender, deal):
        play = self.play_hearts if self.part == "hearts" else self.play_rival
        total, count, seconds = play(contender, deal)
        return {"total": total, "count": count, "seconds": seconds}

    def new_game(self, name, deal):
        return LocalGame(name, self.players, seed=self.seed * 1_000_000 + deal)

    def play_hearts(self, contender, deal):
        from tablewright_hearts import Hearts  # It is on the path only once installed.

        name = "hearts" if contender == "advised" else "botless-hearts"
        game, seat = self.new_game(name, deal), deal % 4
        peer = pyspiel.ISMCTSBot(
            deal,
            pyspiel.RandomRolloutEvaluator(1, deal),
            self.exploration,
            self.simulations,
            final_policy_type=pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT,
        )
        choose = Timed(chooser(contender, Hearts.suggest))
        for _ in range(HANDS):
            theirs, before = TheirHand(game, seat), game.scores
            if contender == "ismcts":
                choose.choose = partial(theirs.choice_of, peer)
            while not theirs.state.is_terminal():
                action = choose(game) if game.turn == seat else by_script(Hearts.suggest, game)
                theirs.follow(game.turn, action)
                game.apply(action)
            scored = [now - then for now, then in zip(game.scores, before, strict=True)]
            assert scored == theirs.points(), "the rules differ"
        return game.scores[seat], HANDS, choose.seconds

    def play_rival(self, contender, deal):
        rival, wins = RIVALS[self.part], 0
        choose = Timed(chooser(contender, rival))
        for seat in range(self.players):
            game = self.new_game(self.part, deal)
            while game.turn is not None and game.position < MOST_MOVES:
                game.apply(choose(game) if game.turn == seat else by_script(rival, game))
            wins += game.turn is None and seat in game.outcome.winners
        return wins, self.players, choose.seconds


def chooser(contender, script):
    if contender == "script":
        return partial(by_script, script)
    return partial(LocalGame.suggest, level="strong" if contender == "advised" else contender)


def report(trial, results):
    """`results` are by contender, and then by deal."""
    is_hearts = trial.part == "hearts"
    form = ".2f" if is_hearts else ".1%"
    unit = "points a hand, lower is better" if is_hearts else "games won"
    yield f"{trial.part}, {trial.players} players, seed {trial.seed}: {unit}, with 95% intervals"
    yield compiled.description()
    for label, deals in results.items():
        totals = [Fraction(each["total"]) for each in deals.values()]
        estimate = (rate if is_hearts else share)(totals, [e["count"] for e in deals.values()])
        times = [1000 * time for each in deals.values() for time in each["seconds"]]
        cost = f"{fmean(times):.1f} ms a move, slowest {max(times):.0f}"
        yield f"{row(label, len(deals), estimate, form)}   {cost}"
    for (first, ours), (second, theirs) in combinations(results.items(), 2):
        if len(both := ours.keys() & theirs.keys()) > 1:
            gaps = [Fraction(ours[deal]["total"] - theirs[deal]["total"]) for deal in both]
            estimate = rate(gaps, [ours[deal]["count"] for deal in both], swing=1)
            yield row(f"{first} less {second}", len(both), estimate, f"+{form}")


def row(label, deals, estimate, form):
    interval = f"({estimate.low:{form}} to {estimate.high:{form}})"
    return f"{label:<42}{deals:>5} deals {format(estimate.mean, form):>8} {interval:<20}"


@click.command()
@click.argument("part", type=click.Choice(["hearts", *RIVALS]))
@click.argument("contenders", nargs=-1, type=click.Choice([*LEVELS, "advised", "ismcts", "script"]))
@click.option("--players", type=click.IntRange(2, 4), help="By default 4 in Hearts, and else 2.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Tune on one, measure on another.")
@click.option("--first", type=click.IntRange(0), default=0, help="The number of the first deal.")
@click.option("--deals", type=click.IntRange(2), default=20, show_default=True)
@click.option("--simulations", type=click.IntRange(2), default=1000, help="For each ISMCTS move.")
@click.option("--exploration", default=13.0, show_default=True, help="ISMCTS's constant.")
@click.option(
    "--keep",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Add the results to this file, and report on all of it: for a run in pieces.",
)
def main(part, contenders, players, seed, first, deals, simulations, exploration, keep):
    """Seat each of the CONTENDERS against a game's script."""
    if {"advised", "ismcts"} & set(contenders) and part != "hearts":
        raise click.UsageError("`advised` and `ismcts` play only Hearts.")
    trial = Trial(part, players or (4 if part == "hearts" else 2), seed, simulations, exploration)
    kept = json.loads(keep.read_text()) if keep and keep.exists() else {}
    results = kept.setdefault(f"{part}, {trial.players} players, seed {seed}", {})
    with (
        TemporaryDirectory() as folder,
        in_this_process([*install(Path(folder), GAMES), HEARTS_SOURCE]),
    ):
        for deal, contender in product(range(first, first + deals), contenders):
            results.setdefault(trial.label(contender), {})[str(deal)] = trial.play(contender, deal)
    if keep:
        keep.write_text(json.dumps(kept))
    click.echo("\n".join(report(trial, results)))


if __name__ == "__main__":
    main()
