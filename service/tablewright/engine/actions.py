"""Any game's actions, as `Action` messages and as text."""

import re
from contextlib import suppress
from typing import Any, Final

from tablewright.engine.game import ABORT, RESIGN
from tablewright.engine.rulesets import BUILT_IN
from tablewright.engine.words import VERBS, split_words, third_person
from tablewright.games.refusal import Reason, Refusal, quote
from tablewright.games.ruleset import Ruleset
from tablewright.games.table import MAX_ACTION_LENGTH, Action
from tablewright.v1 import game_pb2
from tablewright.wire import writers

_PLAIN: Final = re.compile("[A-Za-z0-9@= ]*")
_IN_ANY_GAME: Final = {"resign": RESIGN, "abort": ABORT}


def write_action(ruleset: Ruleset[Any], action: Action) -> bytes:
    """Two actions are the same exactly if these bytes are."""
    if action is RESIGN or action is ABORT:
        return writers.action("resign" if action is RESIGN else "abort", b"")
    return writers.action(ruleset.field, ruleset.messages.write_action(action))


_LISTED: Final = {
    ruleset: {
        encoded: action
        for action in ruleset.actions_by_id
        for encoded in (
            write_action(ruleset, action),
            writers.action("text", ruleset.notation.format_action(action).encode()),
        )
    }
    for ruleset in BUILT_IN
}
"""By their encoded `Action` messages, typed and as text."""


def listed_action(ruleset: Ruleset[Any], encoded: bytes) -> Action | None:
    """A short cut, for a game with few enough actions to list."""
    return _LISTED[ruleset].get(encoded) if ruleset.actions_by_id else None


def read_written_action(ruleset: Ruleset[Any], encoded: bytes) -> Action:
    listed = listed_action(ruleset, encoded)
    return read_action(ruleset, game_pb2.Action.FromString(encoded)) if listed is None else listed


def read_action(ruleset: Ruleset[Any], message: game_pb2.Action) -> Action:
    kind = message.WhichOneof("kind")
    if kind == ruleset.field:
        return ruleset.messages.read_action(getattr(message, ruleset.field))
    if kind is None:
        raise Refusal(Reason.MALFORMED_ACTION, "The action is missing or empty.")
    if kind == "text":
        return parse_action(ruleset, message.text)
    if kind in _IN_ANY_GAME:
        return _IN_ANY_GAME[kind]
    if kind == "table":
        raise Refusal(Reason.REFEREED_GAMES_ONLY, "Only a refereed game takes a table action.")
    raise Refusal(
        Reason.WRONG_GAME, f"This is a game of {ruleset.title}, but the action is `{kind}`."
    )


def parse_action(ruleset: Ruleset[Any], text: str) -> Action:
    listed = ruleset.notation.actions_by_text.get(text)
    if listed is not None:
        return listed
    if len(text) > MAX_ACTION_LENGTH:
        raise Refusal(Reason.MALFORMED_ACTION, f"{quote(text)} is too long to be an action.")
    try:
        words = (
            text.split() if _PLAIN.fullmatch(text) else [word.text for word in split_words(text)]
        )
    except Refusal as refusal:
        raise Refusal(Reason.MALFORMED_ACTION, refusal.message) from None
    return parse_words(ruleset, words[0].lower() if words else "", words[1:])


def plain_verb(ruleset: Ruleset[Any], verb: str, words: list[str]) -> tuple[str, list[str]]:
    """A verb may be typed as in a sentence, like `bids`, or as two words, like `no trump`."""
    if verb in ruleset.notation.action_verbs:
        return verb, words
    for own in ruleset.notation.action_verbs:
        if verb == third_person(own):
            return own, words
    if words and verb not in VERBS and verb + words[0].lower() in VERBS:
        verb, words = verb + words[0].lower(), words[1:]
    return VERBS.get(verb, verb), words


def parse_words(ruleset: Ruleset[Any], verb: str, words: list[str]) -> Action:
    verb, words = plain_verb(ruleset, verb, words)
    if verb in ruleset.notation.action_verbs:
        return ruleset.notation.parse_action(verb, words)
    if verb not in _IN_ANY_GAME:
        rare = ruleset.notation.verbs_of_table_rules
        verbs = ", ".join([each for each in ruleset.notation.action_verbs if each not in rare])
        raise Refusal(
            Reason.MALFORMED_ACTION,
            f"{quote(verb)} is no action in {ruleset.title}. Expected {verbs} or resign.",
        )
    if words:
        raise Refusal(
            Reason.MALFORMED_ACTION,
            f"Expected nothing after `{verb}`, but found {quote(words[0])}.",
        )
    return _IN_ANY_GAME[verb]


def format_action(ruleset: Ruleset[Any], action: Action) -> str:
    if action is RESIGN:
        return "resign"
    return "abort" if action is ABORT else ruleset.notation.format_action(action)


def id_of(ruleset: Ruleset[Any], action: Action) -> int:
    """Its place in `actions_by_id` or, if it has none, its text read as one number."""
    listed = ruleset.actions_by_id
    if action in listed:
        return listed.index(action)
    return id_of_text(format_action(ruleset, action))


def id_of_text(text: str) -> int:
    return int.from_bytes(text.encode(), "big")


def action_with_id(ruleset: Ruleset[Any], number: int) -> Action:
    if 0 <= number < len(ruleset.actions_by_id):
        return ruleset.actions_by_id[number]
    if number > 0 and number.bit_length() <= 32 * MAX_ACTION_LENGTH:
        text = number.to_bytes((number.bit_length() + 7) // 8, "big").decode(errors="replace")
        with suppress(Refusal):
            action = parse_action(ruleset, text)
            if id_of(ruleset, action) == number:
                return action
    raise Refusal(Reason.MALFORMED_ACTION, f"No action in {ruleset.title} has this id.")
