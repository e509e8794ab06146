"""A score sheet's text: reading a line as its author saw it."""

import re
from typing import Final

from tablewright.engine.players import DIRECTION_MARKS, Roster
from tablewright.engine.rulesets import is_built_in
from tablewright.engine.words import OPENERS, Word, next_bare_word, split_words
from tablewright.games.refusal import Reason, Refusal, quote

MAX_LINE_LENGTH: Final = 4096
MAX_WORDS_IN_GAME: Final = 500_000

_LINE_BREAKS: Final = ("\r\n", "\r", "\v", "\f", "\x1c", "\x1d", "\x1e", "\x85", "\u2028", "\u2029")

# Only marks that cannot change a line's meaning: `//` or `--` may be meant to strike it out.
_MARKER: Final = re.compile(
    r"""[\s,;:\ufeff\u200b]*+
    (?: [>•◦▪‣●]
      | [-*+–—·|](?=\s|$)
      | \(?\d{1,6}[.)]
      | \d{1,6}(?=[\s,;:]|$)
      | \[[\d\s,.:/-]++(?:[AaPp][Mm])?\]
    )""",
    re.VERBOSE,
)
_MOST_MARKERS: Final = 8
_TWO_NUMBERS: Final = re.compile(r"\d\D++\d")
_RULER_OR_FENCE: Final = re.compile(r"\s*+(?:[-=_*~─]{3,}+|```+[a-z]*+)\s*+")
_SENT_BY: Final = re.compile(r"#\s*+sent by the (host|operator|bot|clock)[\s,;.]*+$", re.IGNORECASE)
_NAME_AND_VERSION: Final = re.compile(r"(.+) version ([0-9]{1,9})", re.IGNORECASE)
_GAME_AND_A_NAME: Final = re.compile(
    r"(.*)(?<![a-z])game[\W_]++([a-z][-\w ]{0,30}?)[\W_]*+", re.IGNORECASE
)


class SheetLine:
    """A line that says something: it has words, or a fault that kept them from being read."""

    def __init__(self, number: int, words: list[Word], fault: str | None = None) -> None:
        self.number = number
        self.words = words
        self.fault = fault
        self.opens_a_game = self.keyword() == "game"
        """Or seems to: it may yet prove to be a heading."""
        self.may_be_a_heading = False
        """It is like no statement, and stands just above another game."""
        self.sender: str | None = None
        """Who sent its move, if its comment says so."""

    def keyword(self, place: int = 0) -> str:
        return self.words[place].keyword if place < len(self.words) else ""

    def texts(self, start: int) -> list[str]:
        return [word.text for word in self.words[start:]]

    def typed(self, end: int) -> str:
        """The words before a place, with what divides them."""
        return "".join([word.gap + word.text for word in self.words[:end]]).strip()

    def game_and_version(self) -> tuple[str, int]:
        """Of a `game` line. One that gives no version of the rules means the first."""
        text = " ".join(self.texts(1))
        versioned = _NAME_AND_VERSION.fullmatch(text)
        return (text, 1) if versioned is None else (versioned[1], int(versioned[2]))


def unreadable(message: str) -> Refusal:
    return Refusal(Reason.UNREADABLE_LINE, message)


def prefix_fault(prefix: str) -> str:
    return (
        f"{quote(prefix)} stands before the statement. "
        "Remove what a list, a mail or a chat has put in front of each line."
    )


def as_shown(text: str) -> str:
    """The text as an editor shows it: one kind of line break, and no direction marks."""
    for line_break in _LINE_BREAKS:
        text = text.replace(line_break, "\n")
    for mark in DIRECTION_MARKS:
        text = text.replace(mark, "")
    return text


def read_line(number: int, text: str, roster: Roster) -> SheetLine:
    """A line without the markers of a list or a mail. A player's name is never taken for one.

    >>> read_line(1, "> 12. Ann bid 3", Roster(["Ann", "Bo"])).texts(0)
    ['Ann', 'bid', '3']
    >>> read_line(1, "> 12. bid 3", Roster(["12.", "Bo"])).texts(0)
    ['12.', 'bid', '3']
    """
    if len(text.rstrip()) > MAX_LINE_LENGTH:
        return SheetLine(number, [], f"A line has at most {MAX_LINE_LENGTH} characters.")
    try:
        words = _unmarked_words(text, roster)
    except Refusal as refusal:
        return SheetLine(number, [], refusal.message)
    line = SheetLine(number, words)
    if "#" in text and (sent_by := _SENT_BY.search(text)):
        line.sender = sent_by[1].lower()
    if line.keyword() not in OPENERS:
        _note_a_wrapped_game_line(line)
    return line


def _unmarked_words(text: str, roster: Roster) -> list[Word]:
    start = 0
    for _ in range(_MOST_MARKERS):
        marker = _MARKER.match(text, start)
        if marker is None or roster.seats_called(next_bare_word(text, start)):
            break
        start = marker.end()
    if _RULER_OR_FENCE.fullmatch(text, start):
        return []
    words = split_words(text[start:])
    # Numbers alone are no list's: they may be a score that lacks its keyword.
    return split_words(text) if not words and _TWO_NUMBERS.search(text, 0, start) else words


def _note_a_wrapped_game_line(line: SheetLine) -> None:
    """Such as `[12:01] Ann: game pepper` or `**game pepper**`."""
    typed = line.typed(len(line.words))
    found = _GAME_AND_A_NAME.fullmatch(typed) if "game" in typed.lower() else None
    if found is not None and is_built_in(found[2]):
        line.opens_a_game = True
        line.fault = prefix_fault(found[1].strip() or typed)
