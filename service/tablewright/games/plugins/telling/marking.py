"""Turning a plug-in's text into a sentence of `wording.py`, which reads just as the text does."""

import re
from typing import Final

from tablewright.games.telling import wording
from tablewright.wording import safe

CARD: Final = re.compile("[2-9TJQKA][CDHS]|JK")
HIDDEN: Final = "??"


class Marker:
    """It finds the players and the cards in a text, so that they look as in any other game."""

    def __init__(self, names: list[str], has_cards: bool) -> None:
        self.names = [safe(name) for name in names]
        self.has_cards = has_cards
        players = "|".join(map(re.escape, sorted(self.names, key=len, reverse=True)))
        cards = rf"{CARD.pattern}|\?\?" if has_cards else "(?!)"
        self._parts = re.compile(
            rf"(?<![\w?])(?:(?P<name>{players})|(?P<card>{cards}))(?![\w?])|[<\[]"
        )

    def mark(self, text: str) -> str:
        """
        >>> Marker(["Ann", "<1>"], has_cards=True).mark("<1> gives Ann QS [sic]")
        '<1> gives <0> [QS] <[>sic]'
        """
        return self._parts.sub(self._mark_part, safe(text))

    def mark_item(self, item: str) -> str:
        return f"[{item}]" if self.has_cards and (item == HIDDEN or CARD.fullmatch(item)) else item

    def _mark_part(self, part: re.Match[str]) -> str:
        if part["card"]:
            return f"[{part['card']}]"
        if part["name"]:
            return wording.player(self.names.index(part["name"]))
        return wording.literal(part[0])
