"""The sentences of a game, before a terminal, a page or a message gives them their form.

`<2>` stands for the player in seat 2, `[JH]` or `[JK=9H]` for a card, and `[??]` for one that is face
down. `<<>` and `<[>` are the brackets themselves. Names are filled in last, so no name is ever read as
part of a sentence.
"""

import re
from collections.abc import Iterable
from typing import Final, NamedTuple

from tablewright.games.cards import card_name
from tablewright.v1 import game_pb2

MARK: Final = re.compile(
    r"<(?P<seat>\d+)>|<(?P<bracket>[<\[])>|\[(?P<joker>JK=)?(?P<card>\w\w|\?\?)\]"
)

BOT_SEAT: Final = "bot seat"
"""The sender of a move by a bot that has had its seat from the start."""


class StoryLine(NamedTuple):
    text: str
    points: int | None = None
    """Set if the line explains part of a score."""


def player(seat: int) -> str:
    return f"<{seat}>"


def mover(seat: int, sender: str | None) -> str:
    """The subject of a move's sentence. The sender comes first, where no cut or wrap can lose it.

    It is the host, the operator, the bot, the clock or `BOT_SEAT`.
    """
    if sender == BOT_SEAT:
        return f"{player(seat)} (bot)"
    if sender == "clock":
        return f"Time is up, so the bot, acting for {player(seat)},"
    return player(seat) if sender is None else f"The {sender}, acting for {player(seat)},"


def giving_up(seat: int, sender: str | None) -> str:
    """A loss on time is a resignation that the clock has sent."""
    if sender == "clock":
        return f"Time is up, and {player(seat)} loses on time."
    return f"{mover(seat, sender)} resigns."


def literal(bracket: str) -> str:
    return f"<{bracket}>"


def seats_of(side: int, sides: int, players: int) -> range:
    return range(side, players, sides)


def side(number: int, sides: int, players: int) -> str:
    return " & ".join(map(player, seats_of(number, sides, players)))


def card(number: int, joker: bool = False) -> str:
    return f"[{'JK=' if joker else ''}{card_name(number)}]"


def cards(numbers: Iterable[int]) -> str:
    return " ".join(card(number) for number in numbers)


def winners(outcome: game_pb2.Outcome, view: game_pb2.View, sides: int, players: int) -> str:
    """A seat that has withdrawn has no part in its side's win."""
    teams = [
        [seat for seat in seats_of(winner, sides, players) if seat not in view.plugin.withdrawn]
        for winner in outcome.winners
    ]
    named = " and ".join(" & ".join(map(player, team)) for team in teams)
    if len(teams) > 1:
        return f"{named} share the win."
    if not named:
        return "Nobody wins."
    return f"{named} {'win' if teams[0][1:] else 'wins'}."


def plain(text: str, names: list[str]) -> str:
    """A sentence with its names, and its cards as a score sheet writes them."""
    return MARK.sub(lambda mark: names[int(mark["seat"])] if mark["seat"] else mark[0][1:-1], text)


def listed(items: list[str]) -> str:
    """
    >>> listed(["Ann"]), listed(["Ann", "Bo", "Cy"])
    ('Ann', 'Ann, Bo and Cy')
    """
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def line_up(sides: int, players: int) -> str:
    named = [side(number, sides, players) for number in range(sides)]
    return " against ".join(named) if sides == 2 else listed(named)
