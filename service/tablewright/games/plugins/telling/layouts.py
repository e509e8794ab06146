"""A plug-in's `Layout`, checked and turned into the data that the pages draw, or into lines of text."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from tablewright.games.plugins.faults import BrokenPromise
from tablewright.games.plugins.moves import WORD
from tablewright.games.plugins.telling.marking import HIDDEN, Marker
from tablewright.games.telling.wording import player
from tablewright.plugin import Layout
from tablewright.wording import safe


class Drawn(NamedTuple):
    """Its names, prompt and labels are marked. Its items are not, since actions name them."""

    zones: list[dict[str, Any]]
    prompt: str
    labels: dict[str, str]


def read_layout(layout: object, marker: Marker, verbs: Sequence[str]) -> Drawn:
    if not isinstance(layout, Layout):
        raise BrokenPromise("`lay_out_view` must give a `Layout`")
    players = len(marker.names)
    return Drawn(
        [
            _zone(zone, players, verbs) | {"name": marker.mark(_text(zone.name))}
            for zone in layout.zones
        ],
        marker.mark(_text(layout.prompt)),
        {_text(key): marker.mark(_text(label)) for key, label in layout.labels.items()},
    )


def _zone(zone: object, players: int, game_verbs: Sequence[str]) -> dict[str, Any]:
    def seat(number: object) -> int:
        if type(number) is not int or not 0 <= number < players:
            raise BrokenPromise("a zone names a seat that the table does not have")
        return number

    match zone:
        case Layout.Hand():
            items, verbs = _items(zone.items), _verbs(zone.verbs, game_verbs)
            return {"kind": "hand", "seat": seat(zone.seat), "items": items, "verbs": verbs}
        case Layout.Trick():
            plays = [[seat(by), _item(item)] for by, item in zone.plays]
            winner = None if zone.winner is None else seat(zone.winner)
            return {"kind": "trick", "plays": plays, "winner": winner}
        case Layout.Pile():
            return {"kind": "pile", "items": _items(zone.items), "hidden": _number(zone.hidden)}
        case Layout.Counter():
            if len(zone.values) != players:
                raise BrokenPromise("a counter must have a value for each seat")
            return {"kind": "counter", "values": [_number(value) for value in zone.values]}
    raise BrokenPromise("a zone must be a `Hand`, a `Trick`, a `Pile` or a `Counter`")


def _text(text: object) -> str:
    """It may hold a player's name, which need not be `isprintable`."""
    if type(text) is not str or safe(text) != text:
        raise BrokenPromise("a layout's names, prompt and labels must be one line of text each")
    return text


def _verbs(verbs: Sequence[str], game_verbs: Sequence[str]) -> list[str]:
    if isinstance(verbs, str) or not all(
        type(verb) is str and verb in game_verbs for verb in verbs
    ):
        raise BrokenPromise("a hand's verbs must be a list of the game's verbs")
    return list(verbs)


def _items(items: Any) -> list[str]:
    if isinstance(items, str):
        raise BrokenPromise("a zone's items must be a list")
    return [_item(item) for item in items]


def _item(item: object) -> str:
    if type(item) is not str or not (item == HIDDEN or WORD.fullmatch(item)):
        raise BrokenPromise(f'an item must be one word, or "{HIDDEN}"')
    return item


def _number(number: object) -> int:
    if type(number) is not int or abs(number) > 999_999_999:
        raise BrokenPromise("a zone's numbers must be whole, of up to nine digits")
    return number


def line_of(zone: dict[str, Any], marker: Marker) -> str:
    """
    >>> line_of({"kind": "trick", "name": "Trick", "plays": [[1, "2C"], [0, "AC"]], "winner": 0},
    ...         Marker(["Ann", "Bo"], has_cards=True))
    'Trick: <1> [2C], <0> [AC] (won)'
    """
    name = zone["name"]
    if zone["kind"] == "counter":
        parts = [f"{player(seat)} {value}" for seat, value in enumerate(zone["values"])]
    elif zone["kind"] == "trick":
        parts = [
            f"{player(seat)} {marker.mark_item(item)}{' (won)' * (seat == zone['winner'])}"
            for seat, item in zone["plays"]
        ]
    else:
        name = f"{name} of {player(zone['seat'])}" if zone["kind"] == "hand" else name
        parts = [" ".join(map(marker.mark_item, zone["items"]))]
        parts += [f"{zone['hidden']} hidden"] if zone.get("hidden") else []
    return f"{name}: {', '.join(filter(None, parts)) or '-'}"
