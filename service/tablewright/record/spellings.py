"""Whether the action that a player has signed is the one that was played.

A verifier must be able to tell without the game's rules, so a signed action has few spellings.
docs/records.md lists them.
"""

from typing import Any, Final

from google.protobuf.message import DecodeError

from tablewright.engine.actions import format_action
from tablewright.games.ruleset import Ruleset
from tablewright.games.table import Action
from tablewright.match.table_actions import (
    COME_BACK,
    LEAVE,
    Cut,
    Sit,
    TableAction,
    write_any_action,
)
from tablewright.v1 import game_pb2

_TABLE_WORDS: Final = {"leave": LEAVE, "return": COME_BACK}
"""In a signature they never stand for a plug-in's move of the same name."""


def spells(spelling: bytes, ruleset: Ruleset[Any], action: Action) -> bool:
    if isinstance(action, (Sit, Cut)):
        return not spelling
    written = write_any_action(ruleset, action)
    if spelling == written:
        return True
    try:
        message = game_pb2.Action.FromString(spelling)
    except DecodeError:
        return False
    message.DiscardUnknownFields()
    if message.SerializeToString() != spelling:
        return False
    if not message.HasField("text"):
        return _in_order(message) == _in_order(game_pb2.Action.FromString(written))
    if isinstance(action, TableAction) or message.text in _TABLE_WORDS:
        return _TABLE_WORDS.get(message.text) is action
    return _words(ruleset, message.text) == _words(ruleset, format_action(ruleset, action))


def _words(ruleset: Ruleset[Any], text: str) -> list[str]:
    words = text.split(" ")
    return words[:1] + sorted(words[1:]) if ruleset.field == "ginny_o" else words


def _in_order(message: game_pb2.Action) -> game_pb2.Action:
    """Ginny-O's tiles may come in any order."""
    tiles = message.ginny_o
    if tiles.HasField("play"):
        tiles.play.placements.sort(key=lambda placement: placement.square)
    if tiles.HasField("exchange"):
        tiles.exchange.cards.sort()
    return message
