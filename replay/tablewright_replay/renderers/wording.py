"""The sentences of a game, before a terminal, a page or JSON gives them their form.

`<2>` stands for the player in seat 2, and `[JH]` or `[JK=9H]` for a card. Names are filled in last,
so no name is ever read as part of a sentence.
"""

import re
from collections.abc import Iterable
from typing import Final, NamedTuple

from tablewright.games.cards import card_name
from tablewright.v1 import game_pb2

MARK: Final = re.compile(r"<(?P<seat>\d)>|\[(?P<joker>JK=)?(?P<card>\w\w)\]")

_ENDINGS: Final = {
    game_pb2.ENDING_ABORTED: "The game is aborted.",
    game_pb2.ENDING_TARGET_REACHED: "The target score is reached.",
    game_pb2.ENDING_HAND_LIMIT: "That was the last hand that the table rules allow.",
    game_pb2.ENDING_ALL_PASSED: "The box is empty and everyone has passed.",
    game_pb2.ENDING_NO_PLAY_LEFT: "No tile that is left can be played.",
    game_pb2.ENDING_IDLE_LIMIT: "Too many rounds went by without a play.",
}


class StoryLine(NamedTuple):
    text: str
    points: int | None = None
    """Set if the line explains part of a score."""


def player(seat: int) -> str:
    return f"<{seat}>"


def mover(seat: int, sender: str | None) -> str:
    """The subject of a move's sentence. The sender comes first, where no cut or wrap can lose it."""
    return player(seat) if sender is None else f"The {sender}, acting for {player(seat)},"


def side(number: int, sides: int, players: int) -> str:
    return " & ".join(player(seat) for seat in range(number, players, sides))


def card(number: int, joker: bool = False) -> str:
    return f"[{'JK=' if joker else ''}{card_name(number)}]"


def cards(numbers: Iterable[int]) -> str:
    return " ".join(card(number) for number in numbers)


def ending(outcome: game_pb2.Outcome, sender: str | None) -> str:
    if outcome.HasField("resigned_seat"):
        return f"{mover(outcome.resigned_seat, sender)} resigns."
    if outcome.ending == game_pb2.ENDING_ABORTED and sender is not None:
        return f"The {sender} aborts the game."
    return _ENDINGS[outcome.ending]


def winners(outcome: game_pb2.Outcome, sides: int, players: int) -> str:
    named = " and ".join(side(winner, sides, players) for winner in outcome.winners)
    if len(outcome.winners) > 1:
        return f"{named} share the win."
    if not named:
        return "Nobody wins."
    return f"{named} {'wins' if sides == players else 'win'}."


def plain(text: str, names: list[str]) -> str:
    """A sentence with its names, and its cards as a score sheet writes them."""
    return MARK.sub(lambda mark: names[int(mark["seat"])] if mark["seat"] else mark[0][1:-1], text)


def line_up(sides: int, players: int) -> str:
    named = [side(number, sides, players) for number in range(sides)]
    return " against ".join(named) if sides == 2 else f"{', '.join(named[:-1])} and {named[-1]}"
