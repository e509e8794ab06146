"""Ginny-O's prompter. It works on the table as the seat's view shows it."""

from collections.abc import Iterable
from itertools import starmap
from typing import Final

from tablewright.facade.ginny_o import Turn
from tablewright.facade.rules import card_name, card_names, parse_card
from tablewright_replay.playing.prompter import Listed, Prompter
from tablewright_replay.renderers.scene import Scene

_EXCHANGE: Final = ("exchange", "exchanges", "discard")
_PLAY: Final = ("play", "plays", "lay")


class GinnyOPrompter(Prompter):
    def question(self, scene: Scene) -> str:
        turn = Turn(scene.view)
        table, layout, rack = turn.table, turn.table.board.layout, turn.rack
        if table.has_played():
            section = table.board.name_of(table.turn_section)
            return f"Lay more tiles in the section at {section}, or type `done`."
        if not rack:
            return "You have no tiles left. Type `pass`."
        where = "" if table.board.covered else " over the centre"
        lay = f"Lay tiles{where}, as in `7H 8H 9H {layout.name(layout.centre)} across`"
        return f"{lay}, or " + (f"`exchange {card_name(rack[0])}`." if table.drew else "`pass`.")

    def forms(self, scene: Scene) -> list[tuple[str, str]]:
        return [
            ("7H 8H 9H g8 across", "lay tiles from g8, across or down, past any that lie there"),
            ("7H 8H JK=9H g8 down", "the same with a joker; `JK` will do if only one card fits"),
            *super().forms(scene),
            ("exchange all", "put your whole rack back"),
        ]

    def listing(self, scene: Scene, words: list[str]) -> Iterable[Listed]:
        turn = Turn(scene.view)
        verb = words[0].lower() if words else ""
        tiles = sorted(_tile(word) for word in words[verb in (*_EXCHANGE, *_PLAY) :])
        return starmap(Listed, turn.exchanges(tiles) if verb in _EXCHANGE else turn.plays(tiles))

    def _expand(self, words: list[str], scene: Scene) -> str | None:
        turn, verb, rest = Turn(scene.view), words[0].lower(), words[1:]
        if verb in _EXCHANGE:
            is_all = [word.lower() for word in rest] == ["all"]
            return f"exchange {card_names(turn.rack) if is_all else ' '.join(rest)}"
        if verb in _PLAY:
            return turn.play_meant(rest) or f"play {' '.join(rest)}"
        return turn.play_meant(words)


def _tile(word: str) -> int:
    """As it is on the rack, even if the word is copied from a play."""
    return parse_card(word.partition("@")[0].partition("=")[0])


PROMPTER: Final = GinnyOPrompter
