"""The `players` line of a score sheet, where a slip would seat the wrong people in silence."""

import re
from typing import Any, Final

from tablewright.engine.players import Roster
from tablewright.engine.words import JOINERS, KEYWORDS, Word
from tablewright.games.refusal import quote
from tablewright.games.ruleset import Ruleset
from tablewright.sheets.lines import SheetLine, unreadable

_DIVIDES_A_LIST: Final = re.compile(r"\t|[^\s\ufeff\u200b]")


def read_names(ruleset: Ruleset[Any], line: SheetLine, lines: list[SheetLine]) -> list[str]:
    """A word that may be no name, or half of one, stands if another of `lines` uses it as a name."""
    words = line.words[1:]
    keywords = KEYWORDS + ruleset.notation.seat_keywords + ruleset.notation.chance_keywords
    for word in words:
        if word.keyword in keywords:
            raise unreadable(f"{quote(word.text)} is a keyword. As a name, it needs quotes.")
    joiners = [word for word in words[1:-1] if word.keyword in JOINERS]
    pairs = _pairs_in_one_item(words)
    if joiners or pairs:
        used = _names_used(ruleset, lines)
        for word in joiners:
            if not used.seats_called(word.text):
                raise unreadable(
                    f"{quote(word.text)} would be a player, but no other line names that player. "
                    "List only the names, in seat order. If it is a name, put it in quotes."
                )
        for first, second in pairs:
            if not (used.seats_called(first) and used.seats_called(second)):
                name = f"{first} {second}"
                raise unreadable(
                    f"{quote(name)} could be one player or two. Put a name that has a space in "
                    'quotes, as in "Mary Ann", or divide all the names alike.'
                )
    return line.texts(1)


def _pairs_in_one_item(words: list[Word]) -> list[tuple[str, str]]:
    """The words that only a space divides, in a list that has commas, tabs or the like."""
    if not any(_DIVIDES_A_LIST.search(word.gap) for word in words[1:]):
        return []
    return [
        (words[place - 1].text, word.text)
        for place, word in enumerate(words)
        if place and word.keyword and words[place - 1].keyword
        if not _DIVIDES_A_LIST.search(word.gap)
    ]


def _names_used(ruleset: Ruleset[Any], lines: list[SheetLine]) -> Roster:
    names = set()
    for line in lines:
        place = 1 if line.keyword() in ruleset.notation.seat_keywords else 0
        if place < len(line.words):
            names.add(line.words[place].text)
    return Roster(list(names))
