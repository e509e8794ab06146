"""Telling a title or a heading, which is passed over, from notation, which never is.

Above the first game, anything is a title unless it is plainly notation. Below a game the doubt goes
the other way, since a heading stands just where that game's last move would.
"""

import re
from contextlib import suppress
from typing import Final

from tablewright.engine.actions import parse_words
from tablewright.engine.players import Roster, typed_name_key
from tablewright.engine.rulesets import BUILT_IN
from tablewright.engine.words import OPENERS, VERBS
from tablewright.games.cards import plain_suits
from tablewright.games.refusal import Refusal
from tablewright.sheets.lines import SheetLine

_LOOKALIKES_IN_A_TITLE: Final = 2
_WORDS_EXAMINED: Final = 16
"""Enough for a chat's date, time and sender, and the start of a statement."""

_CARD: Final = re.compile(r"(([2-9TJQKA]|10)[CDHS]|JK)\b")
_NUMBER: Final = re.compile(r"[-+−–]?\d+")
_RULE_NAMES: Final = {rule.name for each in BUILT_IN for rule in each.table_rules}
_SETTING_UP: Final = OPENERS - {"game", "score", "abort"}


def is_title(lines: list[SheetLine]) -> bool:
    """Prose may look a little like notation, as "Players' evening" and "First round" do."""
    lookalikes = len([line for line in lines if _looks_like_notation(line)])
    if has_game_and_header(lines):
        if "players" in lines[1].texts(0):  # Prose would have a capital.
            return False
        lookalikes += 1
    return lookalikes <= _LOOKALIKES_IN_A_TITLE and not any(_is_notation(line) for line in lines)


def has_game_and_header(lines: list[SheetLine]) -> bool:
    """Whether the lines start as a game does, even if its name or its `game` line is wrong."""
    if len(lines) < 2 or not lines[0].opens_a_game:
        return False
    return any(word.keyword in ("players", "rule") for word in lines[1].words)


def notation_in(lines: list[SheetLine]) -> list[SheetLine]:
    return [line for line in lines if _looks_like_notation(line) or _is_notation(line)]


def _looks_like_notation(line: SheetLine) -> bool:
    return line.keyword() in _SETTING_UP or line.keyword(1) in VERBS or _follows_a_colon(line)


def _follows_a_colon(line: SheetLine) -> bool:
    """Whether a statement seems to come after a chat's sender."""
    return any(
        ":" in word.gap and (word.keyword in _SETTING_UP or line.keyword(place + 1) in VERBS)
        for place, word in enumerate(line.words[:_WORDS_EXAMINED])
    )


def _is_notation(line: SheetLine) -> bool:
    """Whether a line could not be prose, whatever has been put in front of it."""
    if line.keyword() == "score":
        return len(line.words) > 2 and _are_numbers(line.texts(1))
    for place, word in enumerate(line.words[:_WORDS_EXAMINED]):
        if word.keyword == "rule" and line.keyword(place + 1) in _RULE_NAMES:
            return True
        is_statement = word.keyword in _SETTING_UP or line.keyword(place + 1) in VERBS
        if is_statement and _is_card(line.keyword(place + 2)):
            return True
        if place and word.keyword in VERBS and _is_action(word.keyword, line.texts(place + 1)):
            return True
    return False


def _is_action(verb: str, words: list[str]) -> bool:
    """A verb alone, as in "Season pass", proves nothing."""
    for ruleset in BUILT_IN if words else []:
        with suppress(Refusal):
            parse_words(ruleset, verb, words)
            return True
    return False


def _is_card(word: str) -> bool:
    return word != "as" and _CARD.match(plain_suits(word)) is not None


def _are_numbers(words: list[str]) -> bool:
    return all(_NUMBER.fullmatch(word) for word in words)


def _slips(word: str) -> set[str]:
    """Two words share one of these if a letter was added, dropped, changed or moved."""
    return {word} | {word[:place] + word[place + 1 :] for place in range(len(word))}


_NOTATION_WORDS: Final = _SETTING_UP | {"abort"} | set(VERBS)
_NOTATION_SLIPS: Final = {slip for word in _NOTATION_WORDS for slip in _slips(word)}
_SCORE_SLIPS: Final = _slips("score")
_LONGEST_WORD: Final = 80


def could_be_a_move(line: SheetLine, roster: Roster) -> bool:
    """Whether a line might be a statement of this roster's game, however badly typed."""
    words = [typed_name_key(word.text[:_LONGEST_WORD]) for word in line.words[:_WORDS_EXAMINED]]
    if not words or _are_numbers(words):
        return True
    if _slips(words[0]) & _SCORE_SLIPS and any(_NUMBER.search(word) for word in words):
        return True
    return (
        _starts_like_a_name(words[0], roster)
        or (len(words) == 2 and bool(roster.seats_called(words[1])))
        or any(_slips(word) & _NOTATION_SLIPS for word in words[:2])
        or any(word in VERBS or _is_card(word) for word in words)
        or _looks_like_notation(line)
        or _is_notation(line)
    )


def _starts_like_a_name(word: str, roster: Roster) -> bool:
    """`Anne` does, if Ann is playing, and so does `Annbid3`."""
    slips = _slips(word)
    for name in [typed_name_key(name) for name in roster.names]:
        if slips & _slips(name):
            return True
        if word.startswith(name) and any(verb in word[len(name) :] for verb in VERBS):
            return True
    return False
