"""Fits the weights of Pepper's quick bot, and writes them to games/pepper/weights.py.

    ./run compile && .venv/bin/python -m scripts.fit_pepper

It learns from the bot's own play on seeded deals, so run it again after changing `card_play.py`.
"""

import random
from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tablewright.games.cards import SUITS, Cards, mask_of
from tablewright.games.pepper import weights
from tablewright.games.pepper.auction import BIG_PEPPER, PASS, Auction
from tablewright.games.pepper.bidding import Bidder
from tablewright.games.pepper.card_play import play_out
from tablewright.games.pepper.position import (
    FIRST_NINE,
    ONE_SUIT,
    ORDERS,
    SUIT_STEP,
    Order,
    Position,
    size,
)
from tablewright.games.pepper.stakes import POINT, Stakes
from tablewright.games.pepper.strength import (
    SETTINGS,
    cannot_lose,
    plain_features,
    scale_for,
    setting_of,
    trump_features,
)
from tablewright.games.pepper.table import PepperTable
from tablewright.games.pepper.table_rules import DEFAULT_RULES, tricks_in_hand
from tablewright.games.pepper.tricks import NO_TRUMP, PACK

Array = NDArray[Any]
Weights = dict[str, int]
Caller = Callable[[tuple[int, ...], Array], Array]

PLAYERS = (2, 3, 4)
DEALS = 40_000
LAST_SCORES = 16
"""How many different scores near the target the deals are shared among."""
PER_LOGIT = 10

# Each weight of the auction: where the search for it starts, its first step, and the sign that it
# must keep, if any. With no such signs the fit invents signals that no person would understand.
AUCTION_START = {
    "shutting out": (120, 40, 1),
    "waiting": (-100, 60, 0),
    "caution": (0, 60, 0),
    "opponent passed": (0, 4, 1),
    "opponent bid": (-3, 4, -1),
    "opponent's level": (-2, 2, -1),
    "defending": (24, 8, 0),
    "defending a level": (6, 4, 1),
    "defending share": (-4, 4, -1),
    "partner passed": (-2, 4, -1),
    "partner bid": (4, 4, 1),
    "partner's level": (2, 2, 1),
    "supporting": (14, 8, 0),
    "supporting a level": (6, 4, 1),
    "supporting share": (6, 4, 1),
}


class Deals:
    def __init__(self, players: int) -> None:
        self.players, self.tricks = players, tricks_in_hand(players)
        self.sides = len(PepperTable(DEFAULT_RULES, players).scores)
        self._position = Position(players, self.sides)
        rng, each = random.Random(f"fit {players}"), self.tricks
        packs = [rng.sample(PACK, len(PACK)) for _ in range(DEALS)]
        self.hands = [
            [mask_of(pack[seat * each :][:each]) for seat in range(players)] for pack in packs
        ]

    def result(self, hands: list[Cards], declarer: int, order: Order) -> tuple[int, int]:
        """The tricks of the declarer's side, and of the next."""
        position, sides = self._position, self.sides
        position.begin(hands, declarer, order)
        play_out(position)
        return position.won_by(declarer % sides), position.won_by((declarer + 1) % sides)


def features_of(hand: Cards, order: Order, players: int) -> list[str]:
    cards = order.bits(hand)
    if order.trump == NO_TRUMP:
        setting, features = len(SETTINGS) - 1, ["no trump"]
    else:
        setting, features = setting_of(size(cards & order.trumps), players), []
    for suit in SUITS:
        held = cards >> FIRST_NINE + SUIT_STEP * (suit - 1) & ONE_SUIT
        features += trump_features(held) if suit == order.trump else plain_features(held, setting)
    return features


def fit_hand(deals: Deals) -> tuple[Weights, list[int]]:
    """Regress the tricks won on the hand's features, at no trump and with its longest trumps."""
    every = ["no trump", *(name for held in range(ONE_SUIT + 1) for name in trump_features(held))]
    for setting in range(len(SETTINGS)):
        every += [name for held in range(64) for name in plain_features(held, setting)]
    names = sorted(set(every))
    rows: Counter[tuple[int, tuple[str, ...]]] = Counter()
    for hands in deals.hands:
        for seat, hand in enumerate(hands[:2]):
            lengths = {order: size(order.bits(hand) & order.trumps) for order in ORDERS.values()}
            for order, length in lengths.items():
                if cannot_lose(order.bits(hand), order):
                    continue  # The bot knows such a hand without weights.
                if order.trump == NO_TRUMP or length >= max(2, max(lengths.values()) - 1):
                    features = tuple(sorted(features_of(hand, order, deals.players)))
                    rows[deals.result(hands, seat, order)[0], features] += 1
    inputs = np.array([[features.count(name) for name in names] for _, features in rows], float)
    won, times = np.array([won for won, _ in rows]), np.array(list(rows.values()))
    slopes, cuts = ordinal_regression(inputs, won, times, deals.tricks)
    fitted = {name: round(PER_LOGIT * slope) for name, slope in zip(names, slopes, strict=True)}
    # No hand of so few trumps was tried, and none should be named.
    fitted["trump: length 1"] = fitted["trump: length 2"] - 2 * PER_LOGIT
    return fitted, [round(PER_LOGIT * cut) for cut in cuts]


def ordinal_regression(inputs: Array, won: Array, times: Array, tricks: int) -> tuple[Array, Array]:
    """A logistic curve for "at least so many" at each number of tricks, all with the same slopes."""
    width = inputs.shape[1]
    fitted = np.zeros(width + tricks)
    for _ in range(12):  # Newton's method. The identity keeps rare features near zero.
        gradient, curvature = -fitted, np.eye(len(fitted))
        for least in range(1, tricks + 1):
            rows = np.hstack([inputs, np.zeros((len(won), tricks))])
            rows[:, width + least - 1] = -1
            chance = 1 / (1 + np.exp(-rows @ fitted))
            gradient = gradient + rows.T @ (times * ((won >= least) - chance))
            curvature += rows.T @ (rows * (times * chance * (1 - chance))[:, None])
        fitted += np.linalg.solve(curvature, gradient)
    return fitted[:width], fitted[width:]


class Contest:
    """Auctions on many deals at once, at one score, with a challenger on each side in turn.

    Its opponents are bolder or more timid from deal to deal, and half of them never jump. On half
    the deals so is its partner. So the challenger cannot come to rely on one way of bidding.
    """

    def __init__(self, deals: Deals, dealt: list[list[Cards]], scores: list[int]) -> None:
        self._deals, scale, rng = deals, scale_for(deals.players), np.random.default_rng(0)
        table = PepperTable(DEFAULT_RULES, deals.players)
        table.scores = scores
        self._stakes, self._count = Stakes(table), len(dealt)
        self._strength = np.array([[scale.best_strength(h) for h in each] for each in dealt])
        self._results = np.array(
            [
                [deals.result(hands, seat, scale.best_order(h)) for seat, h in enumerate(hands)]
                for hands in dealt
            ]
        )
        self._felt = self._strength + rng.choice([-12, -6, 0, 0, 6], self._strength.shape)
        self._creeps = rng.random(len(dealt)) < 0.5
        self._strangers = rng.integers(0, 4, (len(dealt), 1)) == np.arange(deals.players) // 2
        self._strangers &= deals.players == 4
        self._auction = cache(self._replay)
        self._worths = cache(self._tabulate)

    def caller(self, weight: Weights) -> Caller:
        bidder = Bidder(self._deals.players, self._stakes, weight)
        low, known = int(self._felt.min()) - 6, {}

        def call(calls: tuple[int, ...], strengths: Array) -> Array:
            if calls not in known:
                known[calls] = np.zeros(400, int)
            table, places = known[calls], strengths - low
            for place in np.unique(places[table[places] == 0]).tolist():
                table[place] = bidder.choose(self._auction(calls), place + low)
            return np.asarray(table[places])

        return call

    def gain(self, challenger: Weights, others: Caller) -> Array:
        """The challenger's points over the others, on each deal."""
        sides, own, gains = self._deals.sides, self.caller(challenger), np.zeros(self._count)

        def go_on(side: int, calls: tuple[int, ...], which: Array) -> None:
            auction = self._auction(calls)
            if auction.is_over:
                if contract := auction.highest:
                    won = self._results[which, contract.seat]
                    worths = self._worths(side, contract.seat % sides, contract.bid)
                    gains[which] += worths[won[:, 0], won[:, 1]]
                else:
                    gains[which] += self._stakes.standing(side)
                return
            turn = auction.turn
            bids = others(calls, self._felt[which, turn])
            bids[self._creeps[which] & (bids < BIG_PEPPER)] = min(auction.legal_bids())
            if turn % sides == side:
                mine = ~self._strangers[which, turn]
                bids[mine] = own(calls, self._strength[which[mine], turn])
            for bid in np.flatnonzero(np.bincount(bids, minlength=PASS)).tolist():
                go_on(side, (*calls, bid), which[bids == bid])

        for side in range(sides):
            go_on(side, (), np.arange(self._count))
        return gains / (sides * POINT)

    def _replay(self, calls: tuple[int, ...]) -> Auction:
        auction = Auction(DEFAULT_RULES, self._deals.players, 0)
        for bid in calls:
            auction.call(bid)
        return auction

    def _tabulate(self, side: int, declaring: int, bid: int) -> Array:
        counts, worth = range(self._deals.tricks + 1), self._stakes.worth
        return np.array([[worth(side, declaring, bid, a, b) for b in counts] for a in counts])


def contests_near_the_target(deals: Deals) -> list[Contest]:
    """One side could go out in this hand, and each other is up to 15 points behind it."""
    rng, contests = random.Random(f"scores {deals.players}"), []
    for number in range(LAST_SCORES):
        most = DEFAULT_RULES.target_score - 1 - number % deals.tricks
        scores = [most] + [most - rng.randrange(16) for _ in range(deals.sides - 1)]
        rng.shuffle(scores)
        contests.append(Contest(deals, deals.hands[number::LAST_SCORES], scores))
    return contests


def fit_auction(deals: Deals, contests: list[Contest]) -> Weights:
    """Move one weight at a time while that clearly gains against the last round's weights."""

    def gain(weight: Weights, callers: list[Caller]) -> Array:
        pairs = zip(contests, callers, strict=True)
        return np.concatenate([contest.gain(weight, caller) for contest, caller in pairs])

    best = {name: start for name, (start, _, _) in AUCTION_START.items()}
    names = [n for n in best if deals.players == 4 or not n.startswith(("partner", "supporting"))]
    for shrink in (1, 1, 2, 2):
        others = [contest.caller(best) for contest in contests]
        gains = gain(best, others)
        for name in names:
            _, step, sign = AUCTION_START[name]
            for direction in (1, -1):
                before = best
                while True:
                    trial = best | {name: best[name] + direction * step // shrink}
                    if trial[name] * sign < 0:
                        break
                    tried = gain(trial, others)
                    if (tried - gains).mean() <= (tried - gains).std() / DEALS**0.5:
                        break
                    best, gains = trial, tried
                if best is not before:
                    break
        print(f"{deals.players} players: {gains.mean():+.3f} a hand", flush=True)
    return {name: best[name] if name in names else 0 for name in best}


def write_weights() -> None:
    def rows(table: dict[int, Weights]) -> str:
        return "".join(
            f'    "{name}": {tuple(table[players][name] for players in PLAYERS)},\n'
            for name in table[PLAYERS[0]]
        )

    needed = "".join(f"    {players}: {weights.NEEDED[players]},\n" for players in PLAYERS)
    last = "".join(f'    "{name}": {weight},\n' for name, weight in weights.LAST_AUCTION.items())
    Path("service/tablewright/games/pepper/weights.py").write_text(
        f'''"""The quick bot's weights, for two, three and four players. scripts/fit_pepper.py writes this."""

from typing import Final

_HAND: Final = {{
{rows(weights.HAND)}}}

_AUCTION: Final = {{
{rows(weights.AUCTION)}}}

LAST_AUCTION: Final = {{
{last}}}
"""For three players, in a hand in which one of them can reach the target."""

NEEDED: Final = {{
{needed}}}
"""The strength that has an even chance of at least one trick, at least two, and so on."""

HAND: Final = {{n: {{name: row[n - 2] for name, row in _HAND.items()}} for n in NEEDED}}
AUCTION: Final = {{n: {{name: row[n - 2] for name, row in _AUCTION.items()}} for n in NEEDED}}
'''
    )


def main() -> None:
    for players in PLAYERS:
        deals = Deals(players)
        weights.HAND[players], weights.NEEDED[players] = fit_hand(deals)
        from_nothing = Contest(deals, deals.hands, [0] * deals.sides)
        weights.AUCTION[players] = fit_auction(deals, [from_nothing])
        if deals.sides == 3:
            weights.LAST_AUCTION.update(fit_auction(deals, contests_near_the_target(deals)))
    write_weights()


if __name__ == "__main__":
    main()
