"""Names, cards and sentences as one terminal can show them. Colour only ever adds to the text."""

import re
from typing import Final

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from tablewright.facade.commands import safe
from tablewright.facade.rules import DIAMONDS, HEARTS, JOKER, card_name, parse_card, suit_of
from tablewright.facade.telling import FACE_DOWN, StoryLine, wording
from tablewright_replay.renderers.scene import Scene, Seats
from tablewright_replay.renderers.short_names import shortened

_SUIT_SYMBOLS: Final = str.maketrans("CDHS", "♣♦♥♠")
_IN_ASCII: Final = str.maketrans("♣♦♥♠×·★─▸░…←→↑↓", "CDHSx.#->#~<>^v")
_WIDEST_NAME: Final = 20
_WIDEST_RULE: Final = 80
_NARROWEST_TEXT: Final = 6


def padded(text: Text, width: int) -> Text:
    return Text.assemble(text, " " * (width - text.cell_len))


class Pen:
    def __init__(self, console: Console, names: list[str]) -> None:
        encoding = console.encoding
        self._console = console
        self._is_terminal = console.is_terminal
        self._is_ascii = console.options.ascii_only
        self._names = [
            safe(name).encode(encoding, "backslashreplace").decode(encoding) for name in names
        ]
        self.players = len(names)
        self.name_width = min(_WIDEST_NAME, max(map(cell_len, self._names), default=0))

    @property
    def width(self) -> int:
        return self._console.width

    def put(self, *lines: Text) -> None:
        self._console.print(Text("\n").join(lines), soft_wrap=True)

    def symbols(self, text: str, style: str = "") -> Text:
        """Our own text, in ASCII if the terminal needs that."""
        return Text.assemble((text.translate(_IN_ASCII) if self._is_ascii else text, style))

    def name(self, seat: int, width: int | None = None) -> Text:
        names = self._names
        if width is not None:
            names = shortened(names, width, self.symbols("…").plain)
        return Text.assemble((names[seat], "bold"))

    def pointer(self, is_to_move: bool) -> Text:
        return self.symbols("▸ " if is_to_move else "  ", "bold")

    def card(self, card: int) -> Text:
        """A card in running text."""
        return self.symbols(_spelt(card), "red" if _is_red(card) else "")

    def face(self, card: int, sign: str = "", fresh: bool = False) -> Text:
        """A card on the table."""
        if card == FACE_DOWN:
            return self.symbols("░░", "color(111) on color(18)")
        ink, paper = 160 if _is_red(card) else 16, 230 if fresh else 231
        return self.symbols(sign + _spelt(card), f"color({ink}) on color({paper})")

    def write(self, sentence: str) -> Text:
        text, end = Text(), 0
        for mark in wording.MARK.finditer(sentence):
            text.append_text(self.symbols(sentence[end : mark.start()] + (mark["joker"] or "")))
            text.append_text(self._marked(mark))
            end = mark.end()
        return text + self.symbols(sentence[end:])

    def _marked(self, mark: re.Match[str]) -> Text:
        if mark["seat"]:
            return self.name(int(mark["seat"]))
        if mark["bracket"]:
            return Text(mark["bracket"])
        return self.face(FACE_DOWN) if mark["card"] == "??" else self.card(parse_card(mark["card"]))

    def scores(self, scores: list[int]) -> Text:
        sides = [wording.side(side, len(scores), self.players) for side in range(len(scores))]
        return self.write(
            ", ".join(f"{side} {score}" for side, score in zip(sides, scores, strict=True))
        )

    def result(self, scene: Scene) -> Text:
        scores = self.scores(scene.scores)
        if scene.outcome is None:
            return Text.assemble("Score so far: ", scores, ".")
        winners = wording.winners(scene.outcome, scene.view, len(scene.scores), self.players)
        return Text.assemble("Final score: ", scores, ". ", self.write(winners))

    def seats(self, seats: Seats | None) -> list[Text]:
        """Each person's clock, the seats that the bot holds for a person, and any pause."""
        if seats is None:
            return []
        said = []
        if seats.clocks:
            faces = [f"{wording.player(seat)} {left.face()}" for seat, left in seats.clocks.items()]
            said.append(f"Time left: {', '.join(faces)}")
        if seats.away:
            away = wording.listed([wording.player(seat) for seat in seats.away])
            said.append(f"The bot is playing for {away}.")
        said += ["The game is paused."] * seats.is_paused
        return [line for text in said for line in self.hanging(Text("  "), self.write(text))]

    def heading(self, title: str) -> Text:
        rest = min(self.width, _WIDEST_RULE) - len(title) - 4
        return (
            self.symbols("── ", "dim")
            + self.symbols(title, "bold")
            + self.symbols(" " + "─" * rest, "dim")
        )

    def story(
        self, lines: list[StoryLine], move: int, note: str | None = None, clock: str = ""
    ) -> list[Text]:
        """The sentences of one move. The margin has its number, unless that is 0, and the clock."""
        label = f"{move or '':>4}  " + (clock and f"{clock}  ")
        blank = " " * len(label)
        told: list[Text] = []
        for text, points in lines:
            margin = Text.assemble((blank if told else label, "dim"))
            if points is not None:
                margin.append(f"{points:>+5}  " if points else "    0  ", "bold")
            told += self.hanging(margin, self.write(text))
        if note is not None:
            told += self.hanging(Text(blank), Text.assemble((safe(note), "italic")))
        return told

    def hanging(self, margin: Text, text: Text) -> list[Text]:
        """A pipe gets each sentence on one line, for grep."""
        if not self._is_terminal or text.cell_len <= (room := self.width - margin.cell_len):
            return [margin + text]
        first, *rest = text.wrap(self._console, max(room, _NARROWEST_TEXT))
        return [margin + first, *(Text(" " * margin.cell_len) + line for line in rest)]


def _spelt(card: int) -> str:
    return card_name(card).translate(_SUIT_SYMBOLS)


def _is_red(card: int) -> bool:
    return card != JOKER and suit_of(card) in (DIAMONDS, HEARTS)
