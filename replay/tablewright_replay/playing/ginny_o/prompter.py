"""Ginny-O's prompter. It works on the table as the seat's view shows it."""

from collections.abc import Iterable
from typing import Final

from tablewright.games.cards import card_name, card_names, parse_card
from tablewright.games.ginny_o.notation import format_action
from tablewright.games.ginny_o.table import GinnyOTable, Phase
from tablewright.games.ginny_o.view import read_view
from tablewright_replay.playing.ginny_o import choices
from tablewright_replay.playing.ginny_o.laying import play_along
from tablewright_replay.playing.ginny_o.typed_line import is_line, read_line
from tablewright_replay.playing.prompter import Listed, Prompter
from tablewright_replay.renderers.scene import Scene

_EXCHANGE: Final = ("exchange", "exchanges", "discard")
_PLAY: Final = ("play", "plays", "lay")


class GinnyOPrompter(Prompter):
    def question(self, scene: Scene) -> str:
        table = _table(scene)
        layout, rack = table.board.layout, table.racks[table.seat]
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
        table = _table(scene)
        verb = words[0].lower() if words else ""
        tiles = sorted(_tile(word) for word in words[verb in (*_EXCHANGE, *_PLAY) :])
        if verb in _EXCHANGE:
            return choices.exchanges(table, tiles)
        return choices.ways_to_lay(table, tiles) if tiles else choices.overview(table)

    def _expand(self, words: list[str], scene: Scene) -> str | None:
        table, verb, rest = _table(scene), words[0].lower(), words[1:]
        if verb in _EXCHANGE:
            is_all = [word.lower() for word in rest] == ["all"]
            return f"exchange {card_names(table.racks[table.seat]) if is_all else ' '.join(rest)}"
        line = rest if verb in _PLAY else words
        if is_line(line):
            return format_action(play_along(table, read_line(line)))
        return f"play {' '.join(rest)}" if verb in _PLAY else None


def _table(scene: Scene) -> GinnyOTable:
    table = read_view(scene.view.ginny_o, scene.view.seat)
    table.phase = Phase.ACTION
    return table


def _tile(word: str) -> int:
    """As it is on the rack, even if the word is copied from a play."""
    return parse_card(word.partition("@")[0].partition("=")[0])


PROMPTER: Final = GinnyOPrompter
