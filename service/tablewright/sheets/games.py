"""Dividing a score sheet into its games. Only titles and headings are left out."""

import re
from collections.abc import Iterator
from typing import Final

from tablewright.engine.players import MAX_NAME_LENGTH, Roster
from tablewright.engine.rulesets import find_ruleset, is_built_in, is_installed
from tablewright.games.table import MAX_PLAYERS
from tablewright.sheets.headings import could_be_a_move, has_game_and_header, is_title, notation_in
from tablewright.sheets.lines import MAX_WORDS_IN_GAME, SheetLine, as_shown, read_line

_TOO_MANY_WORDS: Final = f"A game has at most {MAX_WORDS_IN_GAME:,} words."
_SAYS_SOMETHING: Final = re.compile(r"^[^\S\n]*+[^\s#].*", re.MULTILINE)
_MAY_START_A_GAME: Final = re.compile(r"^[^\n#]*?game.*", re.MULTILINE | re.IGNORECASE)
_LINES_IN_A_HEADING: Final = 20


class _Passage:
    """The lines from one that may open a game up to the next such line."""

    def __init__(self) -> None:
        self.lines: list[SheetLine] = []
        self.roster = Roster([])
        self.room = MAX_WORDS_IN_GAME

    def next_line(self, text: str, offset: int) -> re.Match[str] | None:
        """Once the passage is full, only a line that may end it is worth reading."""
        return (_SAYS_SOMETHING if self.room >= 0 else _MAY_START_A_GAME).search(text, offset)

    def add(self, line: SheetLine) -> None:
        if self.room < 0 or not (line.words or line.fault):
            return
        self.room -= len(line.words) or 1
        self.lines.append(line if self.room >= 0 else SheetLine(line.number, [], _TOO_MANY_WORDS))
        if line.keyword() == "players" and not self.roster.names:
            names = line.texts(1)[:MAX_PLAYERS]
            self.roster = Roster([name[:MAX_NAME_LENGTH] for name in names])


def split_games(text: str) -> Iterator[list[SheetLine]]:
    """The lines of each game, from its `game` line on.

    A game whose `game` line is missing or spoilt is no title: it is yielded, to be refused.
    """
    before: Roster | None = None  # The players of the game above, once there is one.
    for passage, is_last in _passages(as_shown(text)):
        lines = passage.lines
        if _names_a_game(lines, before is None and is_last) or _is_a_spoilt_game(
            lines, before, is_last
        ):
            yield lines if is_last else _without_heading(lines, passage.roster)
            before = passage.roster
        elif not is_last and before is None and not is_title(lines):
            yield notation_in(lines)


def _passages(text: str) -> Iterator[tuple[_Passage, bool]]:
    """Each, and whether it is the last."""
    if not _MAY_START_A_GAME.search(text):
        return
    passage, number, offset = _Passage(), 1, 0
    while match := passage.next_line(text, offset):
        number += text.count("\n", offset, match.start())
        offset = match.end()
        line = read_line(number, match[0], passage.roster)
        if line.opens_a_game and passage.lines:
            yield passage, False
            passage = _Passage()
        passage.add(line)
    if passage.lines:
        yield passage, True


def _names_a_game(lines: list[SheetLine], is_alone: bool) -> bool:
    """A plug-in's name is not enough, or installing it would make a game of the heading `Game hearts`."""
    if lines[0].keyword() != "game":
        return False
    name, _ = lines[0].game_and_version()
    return is_built_in(name) or ((is_alone or has_game_and_header(lines)) and is_installed(name))


def _is_a_spoilt_game(lines: list[SheetLine], before: Roster | None, is_last: bool) -> bool:
    """`game peper` and `Ann: game pepper` may open one, but `Game 2` may be a heading."""
    if not lines[0].opens_a_game:
        return False
    has_header = has_game_and_header(lines)
    if before is not None:
        is_misplaced = is_last or len(lines) > _LINES_IN_A_HEADING
        return is_misplaced or has_header or any(could_be_a_move(line, before) for line in lines)
    return (has_header or lines[0].fault is not None) and (is_last or not is_title(lines))


def _keywords_of_chance(game_line: SheetLine) -> tuple[str, ...]:
    """A plug-in's `deal` and `chance` are notation only in its own games."""
    name, _ = game_line.game_and_version()
    if not is_installed(name):
        return ()
    ruleset = find_ruleset(name)
    return ruleset.notation.seat_keywords + ruleset.notation.chance_keywords


def _without_heading(lines: list[SheetLine], roster: Roster) -> list[SheetLine]:
    """The next game's heading must be set apart from this game, unless this game is over."""
    start, keywords = len(lines), _keywords_of_chance(lines[0])
    while start > max(1, len(lines) - _LINES_IN_A_HEADING):
        if lines[start - 1].keyword() in keywords or could_be_a_move(lines[start - 1], roster):
            break
        start -= 1
    for place in range(start, len(lines)):
        if lines[place].number > lines[place - 1].number + 1:
            return lines[:place]
        lines[place].may_be_a_heading = True
    return lines
