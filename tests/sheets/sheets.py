"""Two clean score sheets, and ways to spoil and read them."""

import re

from tablewright.command_line.text_files import decode
from tablewright.games.refusal import Refusal
from tablewright.sheets.games import split_games
from tablewright.sheets.reader import SheetReader

PEPPER = """\
game pepper
players North East South West
rule target_score 25
dealer West
hand North JH JD AH KH AS 9C
hand East QH 9H KS QS AC KC
hand South TH AD KD JS TS QC
hand West QD TD 9D 9S JC TC
North bid 4
East pass
South pass
West pass
North trump H
North play JH
East play 9H
South play TH
West play 9D
score 0 0
"""

# North takes four trumps and the ace of spades. East takes the last club.
PLAYED_OUT = PEPPER + "".join(
    f"{name} play {card}\n"
    for trick in ["JD QH TS TD", "AH QS JS QD", "KH KC KD TC", "AS KS AD 9S", "9C AC QC JC"]
    for name, card in zip(["North", "East", "South", "West"], trick.split(), strict=True)
)

GINNY_O = """\
game ginny-o
players North South
first North
rack North 7H 8H 9H 2C 5D KS JK
rack South TH JH 3C 4S 6D 9C QD
North draw 4D
North play 7H@g8 8H@h8 9H@i8
North draw AS 2D
South draw 8S
South exchange 3C 4S
South draw KD
score 24 0
"""


def read(sheet):
    """The one game of a sheet, where the sheet stops."""
    [lines] = split_games(decode(sheet.encode() if isinstance(sheet, str) else sheet))
    reader = SheetReader(lines)
    list(reader.steps())
    return reader.game


def faults(sheet):
    """For each game, its reason and line, or None."""
    found = []
    for lines in split_games(sheet):
        reader = SheetReader(lines)
        try:
            list(reader.steps())
            found.append(None)
        except Refusal as refusal:
            found.append((refusal.code, reader.line))
    return found


def complaint(sheet):
    """What is said of the first game, which has a fault."""
    try:
        list(SheetReader(next(split_games(sheet))).steps())
    except Refusal as refusal:
        return refusal.message
    raise AssertionError("The game is sound.")


def with_line(sheet, number, *texts):
    lines = sheet.splitlines()
    return "\n".join([*lines[: number - 1], *texts, *lines[number:]])


def without_hands(sheet):
    return re.sub("hand .*", "#", sheet)
