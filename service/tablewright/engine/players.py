"""Players' names."""

import unicodedata
from typing import Any, Final

from tablewright.games.refusal import Reason, Refusal, quote
from tablewright.games.ruleset import Ruleset

MAX_NAME_LENGTH: Final = 64
DIRECTION_MARKS: Final = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"

_APOSTROPHES: Final = "’‘‛ʼʻʹʾʿ′‵`´＇ꞌ׳՚"
_UNSEEN: Final = DIRECTION_MARKS + "\u00ad\u200b\u2060\ufeff"
_AS_TYPED: Final = str.maketrans(_APOSTROPHES + "ı", "'" * len(_APOSTROPHES) + "i", _UNSEEN)
_DEFAULT_NAMES: Final = {
    2: ["North", "South"],
    3: ["North", "East", "South"],
    4: ["North", "East", "South", "West"],
}


def default_names(players: int) -> list[str]:
    return _DEFAULT_NAMES.get(players) or [f"Seat{seat}" for seat in range(players)]


def name_key(name: str) -> str:
    """Two names are the same if their keys are: letter case and composed accents aside."""
    if name.isascii():
        return name.lower()
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).casefold())


def typed_name_key(name: str) -> str:
    """For finding a name that someone has typed: its apostrophes, its spacing and the dot of an i aside too.

    Stored games have players who differ only so. Only new ones are held to this, by `check_distinct`.

    >>> {typed_name_key(name) for name in ["İpek Ak ", "IPEK  AK", "ipek\\u00a0ak"]}
    {'ipek ak'}
    """
    return " ".join(name_key(name).translate(_AS_TYPED).replace("i\u0307", "i").split())


class Roster:
    """A table's names, for finding the seat that a typed name means."""

    def __init__(self, names: list[str]) -> None:
        self.names = names
        self._exact = {name_key(name): seat for seat, name in enumerate(names)}
        self._typed: dict[str, list[int]] = {}
        for seat, name in enumerate(names):
            self._typed.setdefault(typed_name_key(name), []).append(seat)

    def seats_called(self, name: str) -> list[int]:
        """The seat of that very name, or else all that it could mean.

        >>> roster = Roster(["O'Neil", "O`Neil", "D'Arcy"])
        >>> [roster.seats_called(name) for name in ["o`neil", "D`Arcy", "O\\u2019Neil", "Bo"]]
        [[1], [2], [0, 1], []]
        """
        seat = self._exact.get(name_key(name))
        return self._typed.get(typed_name_key(name), []) if seat is None else [seat]


def check_player_count(ruleset: Ruleset[Any], players: int) -> None:
    counts = ruleset.player_counts
    if players not in counts:
        is_range = len(counts) == counts[-1] - counts[0] + 1 > 1
        allowed = f"{counts[0]} to {counts[-1]}" if is_range else " or ".join(map(str, counts))
        raise Refusal(
            Reason.BAD_PLAYERS, f"{ruleset.title} is for {allowed} players, not {players}."
        )


def check_names(names: list[str]) -> None:
    """A name is any text. Whatever shows it must keep it text."""
    taken = set()
    for name in names:
        if not name.strip():
            raise Refusal(Reason.BAD_PLAYERS, "A player's name may not be blank.")
        if len(name) > MAX_NAME_LENGTH:
            raise Refusal(
                Reason.LIMIT_EXCEEDED,
                f"The name {quote(name)} is longer than {MAX_NAME_LENGTH} characters.",
            )
        if name_key(name) in taken:
            raise Refusal(Reason.BAD_PLAYERS, f"Two players are called {quote(name)}.")
        taken.add(name_key(name))


def check_distinct(names: list[str]) -> None:
    """For a new game, whose players must each be found by name."""
    taken: dict[str, str] = {}
    for name in names:
        key = typed_name_key(name)
        if not key:
            raise Refusal(Reason.BAD_PLAYERS, "A player's name may not be blank.")
        if key in taken:
            raise Refusal(
                Reason.BAD_PLAYERS,
                f"The names {quote(taken[key])} and {quote(name)} are too alike to tell apart.",
            )
        taken[key] = name
