"""Splitting score-sheet notation into words, and quoting a name so that it reads back the same."""

import re
from typing import Final

from tablewright.games.refusal import Reason, Refusal

KEYWORDS: Final = ("game", "players", "rule", "score", "abort")

# These two lists are part of the format. They decide which names get quotes and which lines may be
# headings, in a sheet of any game. So they never grow, whatever games and verbs are added.
OPENERS: Final = {*KEYWORDS, "dealer", "hand", "first", "rack"}
"""Words that start a statement which does not start with a name."""
_PLAIN_VERBS: Final = {
    "resign",
    "abort",
    "bid",
    "pass",
    "trump",
    "notrump",
    "play",
    "draw",
    "exchange",
}

JOINERS: Final = {
    "and",
    "&",
    "+",
    "vs",
    "vs.",
    "versus",
    "against",
    "with",
    "/",
    "|",
    "-",
    "–",
    "—",
}
"""What people put between names. Each is a valid name too."""


def third_person(verb: str) -> str:
    return verb + ("es" if verb.endswith("s") else "s")


VERBS: Final = {verb: verb for verb in _PLAIN_VERBS} | {
    third_person(verb): verb for verb in _PLAIN_VERBS
}
"""Each verb by its spellings, such as `pass` and `passes`."""

_RESERVED: Final = OPENERS | JOINERS | _PLAIN_VERBS
# With the commas, semicolons and colons of Chinese, Japanese and Arabic keyboards.
_SEPARATORS: Final = r"\s,;:\ufeff\u200b，、；：،؛"
_BARE: Final = rf"""[^{_SEPARATORS}\#"“”„][^{_SEPARATORS}\#]*"""
_BARE_WORD: Final = re.compile(_BARE)
_ITEM: Final = re.compile(
    rf"""(?P<comment>\#.*)
    | ['‘](?P<single>[^\#]*?)['’](?=[{_SEPARATORS}\#]|$)
    | (?P<bare>{_BARE})
    | "(?P<straight>(?:[^"\\]|\\.)*+)"
    | [“„”](?P<curly>[^“”]*+)[”“]
    | (?P<unclosed>["“”„])""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE: Final = re.compile(r'\\(["\\])|\\u\{([0-9a-fA-F]{1,6})\}')
_FORMULA_START: Final = re.compile(r"((?:^|[,;]) *)([-=+@])")


class Word:
    def __init__(self, text: str, quoted: bool, gap: str) -> None:
        self.text = text
        self.gap = gap
        """The separators before it."""
        self.keyword = "" if quoted else text.lower()
        """The word in lower case. A quoted word is never a keyword."""


def split_words(line: str) -> list[Word]:
    """
    >>> [word.text for word in split_words('players: "Mary Ann", Bo;Cy  # three')]
    ['players', 'Mary Ann', 'Bo', 'Cy']
    """
    words, end = [], 0
    for item in _ITEM.finditer(line):
        kind, gap, end = item.lastgroup, line[end : item.start()], item.end()
        if kind == "bare":
            words.append(Word(item[kind], quoted=False, gap=gap))
        elif kind == "straight":
            words.append(Word(_ESCAPE.sub(_unescape, item[kind]), quoted=True, gap=gap))
        elif kind == "curly" or kind == "single":
            words.append(Word(item[kind], quoted=True, gap=gap))
        elif kind == "unclosed":
            raise Refusal(Reason.UNREADABLE_LINE, "Expected a closing quotation mark.")
    return words


def next_bare_word(line: str, start: int) -> str:
    word = _BARE_WORD.search(line, start)
    return "" if word is None else word[0]


def _unescape(escape: re.Match[str]) -> str:
    if escape[1]:
        return escape[1]
    code = int(escape[2], 16)
    is_character = code < 0xD800 or 0xE000 <= code <= 0x10FFFF
    return chr(code) if is_character else escape[0]


def quote_name(name: str, keywords: tuple[str, ...] = ()) -> str:
    r"""A name as a sheet writes it. Nothing in the result can steer a terminal or a spreadsheet.

    `keywords` are those of the sheet's own game.

    >>> print(quote_name("Bo"), quote_name("Pass"), quote_name("a\x1b"))
    Bo "Pass" "a\u{1b}"
    """
    is_plain = _BARE_WORD.fullmatch(name) and name.isprintable() and name[0] not in "=+-@'‘"
    if is_plain and name.lower() not in _RESERVED and name.lower() not in keywords:
        return name
    escaped = name.replace("\\", "\\\\").replace('"', '\\"')
    shown = "".join([each if each.isprintable() else _escaped(each) for each in escaped])
    # A spreadsheet divides a line into cells and drops their quotes, and would then see a formula.
    return '"' + _FORMULA_START.sub(lambda start: start[1] + _escaped(start[2]), shown) + '"'


def _escaped(character: str) -> str:
    return f"\\u{{{ord(character):x}}}"
