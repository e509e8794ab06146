"""Placing the cards that a seat cannot see, so that all that it has seen could have happened."""

from itertools import combinations
from random import Random

from tablewright_hearts.tricks import SEATS, Trick, fault, plays

GROUPS = [set(group) for size in (1, 2, 3, 4) for group in combinations(SEATS, size)]


def possible_holders(cards: list[str], tricks: list[Trick]) -> dict[str, set[int]]:
    """A seat cannot hold a card that would have made one of its plays illegal."""
    holders = {card: set(SEATS) for card in cards}
    for seat, played, before in plays(tricks):
        for card in cards:
            if fault(played, [played, card], before):
                holders[card].discard(seat)
    return holders


def share_out(holders: dict[str, set[int]], sizes: list[int], random: Random) -> list[list[str]]:
    hands: list[list[str]] = [[] for _ in SEATS]
    waiting = dict(random.sample(list(holders.items()), len(holders)))
    for card in list(waiting):
        seats = waiting.pop(card)
        room = [size - len(hand) for size, hand in zip(sizes, hands, strict=True)]
        # A group of seats must keep room for the cards that nobody else can hold.
        for group in GROUPS:
            if sum(each <= group for each in waiting.values()) >= sum(room[s] for s in group):
                seats = seats - group
        if not seats:
            raise ValueError("no deal fits this view")
        [seat] = random.choices(sorted(seats), [room[seat] for seat in sorted(seats)])
        hands[seat].append(card)
    return hands
