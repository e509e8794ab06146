"""Hearts in words and pictures. All of it is made from one viewer's view and events."""

from collections.abc import Mapping, Sequence
from typing import Any

from tablewright.plugin import Event, Layout
from tablewright_hearts.tricks import SEATS, Trick, passed_to, plays, suit

HOW_TO_PLAY = (
    "Take as few points as you can. Each heart in your tricks costs 1, and the queen of spades 13.",
    "First pass three cards: to the left, then to the right, then across. Every fourth hand has no pass.",
    "The two of clubs opens. Follow the suit that was led if you can. The highest card of that suit "
    "takes the trick, and its player leads next.",
    "No points may go to the first trick, and no heart may be led until a heart or the queen of "
    "spades has been played, unless you hold nothing else.",
    "Whoever takes all 26 points shoots the moon: they score nothing, and each of the others 26.",
    "The game ends after the hand in which someone reaches the target score. The lowest score wins.",
)
SUIT_NAMES = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}


def cards_of(seat: int, view: Mapping[str, Any]) -> list[str]:
    hand: list[str] | None = view["hands"][seat]
    return ["??"] * view["hand_sizes"][seat] if hand is None else hand


def picture(view: Mapping[str, Any], names: Sequence[str]) -> list[str]:
    lines = [f"Hand {view['hand_number']}, passing {view['direction']}"]
    width = max(map(len, names))
    for seat in SEATS:
        cards = " ".join(cards_of(seat, view))
        lines.append(f"{names[seat]:{width}}  {view['points'][seat]:2} taken  {cards}")
    for trick in [Trick(**each) for each in view["tricks"][-1:] if each["cards"]]:
        shown = [f"{names[seat]} {card}" for seat, card, _ in plays([trick])]
        lines.append(f"Trick: {', '.join(shown)}")
    return lines


def lay_out_view(
    view: Mapping[str, Any], events: Sequence[Event], seat: int | None, names: Sequence[str]
) -> Layout:
    zones: list[Layout.Hand | Layout.Trick | Layout.Counter] = [
        *(Layout.Hand("Hand", each, cards_of(each, view), ["pass", "play"]) for each in SEATS),
        trick_in_view(view, events),
        Layout.Counter("Taken", view["points"]),
    ]
    if seat is None:
        return Layout(zones)
    if not view["tricks"]:
        receiver = names[passed_to(seat, view["direction"])]
        return Layout(zones, f"Pass three cards to {receiver}.", {"pass": f"Pass to {receiver}"})
    return Layout(zones, prompt_to_play(view["hands"][seat], view["tricks"]))


def trick_in_view(view: Mapping[str, Any], events: Sequence[Event]) -> Layout.Trick:
    """It stays until the next is led. The deal clears a hand's last, so that comes from the events."""
    tricks = [Trick(**trick) for trick in view["tricks"] if trick["cards"]]
    name = f"Trick {len(tricks)}"
    for event in events:
        if event.name == "trick_won" and event.seat is not None and not tricks:
            place = Trick(0, event.data["cards"]).winner()
            name, tricks = "Last trick", [Trick((event.seat - place) % 4, event.data["cards"])]
    if not tricks:
        return Layout.Trick("Trick 1" if view["tricks"] else f"Passing {view['direction']}", [])
    trick = tricks[-1]
    played = [(trick.seat_of(place), card) for place, card in enumerate(trick.cards)]
    return Layout.Trick(name, played, trick.winner() if len(played) == 4 else None)


def prompt_to_play(hand: list[str], tricks: list[dict[str, Any]]) -> str:
    if not tricks[-1]["cards"]:
        return "Your lead." if tricks[1:] else "Lead the two of clubs."
    led = suit(tricks[-1]["cards"][0])
    if any(suit(card) == led for card in hand):
        return f"You must follow {SUIT_NAMES[led]}."
    return f"No {SUIT_NAMES[led]}: play another suit."


def tell_move(action: str, seat: int, view: Mapping[str, Any], names: Sequence[str]) -> str:
    verb, *cards = action.split()
    if verb == "pass":
        receiver = names[passed_to(seat, view["direction"])]
        return f"passes {' '.join(cards) or 'three cards'} to {receiver}"
    return f"{'plays' if view['tricks'][-1]['cards'] else 'leads'} {cards[0]}"


def tell(event: Event, names: Sequence[str]) -> str:
    if event.seat is None:
        scored = zip(names, event.data["points"], strict=True)
        return f"The hand scores: {', '.join(f'{name} {each}' for name, each in scored)}."
    name, cards = names[event.seat], " ".join(event.data.get("cards", ["three cards"]))
    return {
        "received": f"{name} receives {cards}.",
        "first_leader": f"{name} holds the two of clubs.",
        "trick_won": f"{name} takes the trick: {cards}.",
        "moon_shot": f"{name} shoots the moon.",
    }[event.name]
