"""Playing one deal once from each side, so that the luck of the cards cancels out."""

import random
import sys
from contextlib import redirect_stdout
from dataclasses import dataclass
from fractions import Fraction
from hashlib import sha256

from tablewright.facade.processes import TookTooLong, time_limit
from tablewright.facade.rules import ByDeal, Game, Refusal, find_ruleset, new_game
from tablewright_replay.contest.players import Foul, load_player
from tablewright_replay.errors import BadInput


@dataclass(frozen=True)
class Contest:
    """`player` takes each side in turn, and `opponent` holds all the other seats."""

    game: str
    players: int
    rules: dict[str, str]
    player: str
    opponent: str
    seed: int
    move_seconds: int

    def new_game(self) -> Game:
        return new_game(find_ruleset(self.game), self.players, [], self.rules)


@dataclass
class Tally:
    """What the player did in the games of one deal."""

    games: int = 0
    hands: int = 0
    steps: int = 0
    """The moves and deals begun, by which the time limit tells one from the next."""
    wins: Fraction = Fraction(0)
    """Sides that tie for a win share it."""
    lead: Fraction = Fraction(0)
    """Its points, less the average of the other sides'."""
    margins: Fraction = Fraction(0)
    """The same, with a game's loss counted as a lead."""


def play_deal(contest: Contest, number: int) -> Tally:
    """The result depends on nothing but the arguments, so any process may play any deal."""
    seed = sha256(f"match {contest.seed} {number}".encode()).digest()
    tally = Tally()
    try:
        # What a player prints is no part of the result.
        with redirect_stdout(sys.stderr), time_limit(contest.move_seconds, lambda: tally.steps):
            for side in range(len(contest.new_game().table.scores)):
                _play_game(contest, seed, side, tally)
    except (Foul, Refusal, TookTooLong) as error:
        raise BadInput(f"Deal {number}: {error}") from None
    return tally


def _play_game(contest: Contest, seed: bytes, side: int, tally: Tally) -> None:
    game = contest.new_game()
    game.chance = ByDeal(seed)
    names = [contest.player if each == side else contest.opponent for each in game.sides()]
    players = [load_player(name) for name in names]
    random.seed(seed)  # For a player that uses it.
    while game.outcome is None:
        tally.steps += 1
        seat = game.turn()
        if seat is None:
            tally.hands += game.ruleset.notation.start_of_deal(game.settle([])) is not None
            continue
        try:
            players[seat](game)
        except Foul as foul:
            stage = game.table.stage(game.position)
            raise Foul(f"{names[seat]}, in seat {seat} at {stage}, {foul}") from None
    scores, winners = game.table.scores, game.outcome.winners
    tally.games += 1
    tally.wins += Fraction(1, len(winners)) if side in winners else 0
    lead = scores[side] - Fraction(sum(scores) - scores[side], len(scores) - 1)
    tally.lead += lead
    tally.margins += abs(lead)
