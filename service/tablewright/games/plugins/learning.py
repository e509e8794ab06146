"""A plug-in's actions and views as a program that learns takes them. It may give neither."""

from array import array
from itertools import islice
from typing import Final

import msgspec

from tablewright import plugin
from tablewright.games.plugins.faults import BrokenPromise, Contained
from tablewright.games.plugins.moves import Verbs
from tablewright.games.plugins.table import PluginTable, gives

METHODS: Final = ("every_action", "encode_view")

_MAX_ACTIONS: Final = 1_000_000


def missing_methods(game: type[plugin.Table]) -> list[str]:
    return [name for name in METHODS if not gives(game, name)]


def every_action(new: PluginTable) -> list[str]:
    """The table is from before the first deal, so the list can tell nothing of the cards."""
    with Contained(new.title, "give `every_action`"):
        table = new.position.table()
        texts = list(islice(table.every_action(), _MAX_ACTIONS + 1))
        if not 0 < len(set(texts)) == len(texts) <= _MAX_ACTIONS:
            raise BrokenPromise("it must list from one to a million actions, each of them once")
        return Verbs(table.verbs).checked(texts)


def encoded_view(at: PluginTable, seat: int) -> "array[float]":
    """It is of the seat's own view even at the end, when a server would show every hand."""
    with Contained(at.title, "give a view"):
        table = at.position.table()
        # As a client would get it: with sorted keys, and lists for tuples.
        text = msgspec.json.encode(table.view(frozenset([seat])), enc_hook=dict, order="sorted")
    with Contained(at.title, "give `encode_view`"):
        return array("f", list(table.encode_view(msgspec.json.decode(text), seat)))
