"""Pepper's events as sentences."""

from typing import Final

from tablewright.games.cards import SUIT_NAMES
from tablewright.games.pepper.auction import BIG_PEPPER, PASS, SMALL_PEPPER
from tablewright.games.pepper.tricks import suit_in_play
from tablewright.games.telling.wording import StoryLine, card, mover, player, side
from tablewright.v1 import game_pb2
from tablewright.v1.pepper_pb2 import PepperEvent, PepperTrick, PepperView
from tablewright.wording import counted

ENDINGS: Final = {
    game_pb2.ENDING_TARGET_REACHED: "The target score is reached.",
    game_pb2.ENDING_HAND_LIMIT: "That was the last hand that the table rules allow.",
}

_CALLS: Final = {SMALL_PEPPER: "Small Pepper", BIG_PEPPER: "Big Pepper", PASS: "pass"}


def call_name(bid: int) -> str:
    return _CALLS.get(bid, str(bid))


def trump_name(trump: int) -> str:
    return SUIT_NAMES.get(trump, "no trump")


def as_trump(trump: int) -> str:
    return f"{trump_name(trump)} as trump" if trump in SUIT_NAMES else "no trump"


def tell(event: PepperEvent, view: PepperView, sender: str | None) -> list[StoryLine]:
    """`view` is of the event's own hand, just after it."""
    match event.WhichOneof("kind"):
        case "dealt":
            return [StoryLine(f"{player(event.dealt.dealer)} deals hand {view.hand_number}.")]
        case "called":
            bid = event.called.bid
            said = "passes" if bid == PASS else f"bids {call_name(bid)}"
            return [StoryLine(f"{mover(event.called.seat, sender)} {said}.")]
        case "auction_won":
            won = event.auction_won
            return [StoryLine(f"{player(won.seat)} wins the auction with {call_name(won.bid)}.")]
        case "thrown_in":
            return [StoryLine("Nobody has bid, so the hand is thrown in.")]
        case "trump_named":
            named = as_trump(event.trump_named.trump)
            return [StoryLine(f"{mover(event.trump_named.seat, sender)} names {named}.")]
        case "card_played":
            played = event.card_played
            verb = "leads" if len(view.tricks[-1].cards) == 1 else "plays"
            return [StoryLine(f"{mover(played.seat, sender)} {verb} {card(played.card)}.")]
        case "trick_won":
            return [StoryLine(_trick_won(event.trick_won, view))]
        case "hand_scored":
            return _reasons(event.hand_scored, len(view.hand_sizes))
    return []


def _trick_won(trick: PepperTrick, view: PepperView) -> str:
    best = trick.cards[(trick.winner - trick.leader) % len(trick.cards)]
    aside = ", a trump" if suit_in_play(best, view.trump) == view.trump else ""
    return f"{player(trick.winner)} wins trick {len(view.tricks)} with {card(best)}{aside}."


def _reasons(scored: PepperEvent.HandScored, players: int) -> list[StoryLine]:
    sides, bid = len(scored.points), scored.contract.bid
    declarers = scored.contract.seat % sides
    lines = []
    for number in sorted(range(sides), key=lambda number: number != declarers):
        took = f"took {counted(scored.tricks_won[number], 'trick')}"
        if number == declarers:
            took = f"bid {call_name(bid)} and {took}. {_stake(scored)}"
        else:
            took += ", at 1 a trick" if scored.tricks_won[number] else ""
        lines.append(StoryLine(f"{side(number, sides, players)} {took}.", scored.points[number]))
    return lines


def _stake(scored: PepperEvent.HandScored) -> str:
    doubled = scored.contract.bid == BIG_PEPPER
    if scored.made:
        return f"Made, at {2 if doubled else 1} a trick"
    return f"Falling short costs all {sum(scored.tricks_won)}{', doubled' if doubled else ''}"
