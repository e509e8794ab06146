"""What a player can be shown at the prompt without changing the game."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Final

from rich.text import Text

from tablewright.facade.commands import safe
from tablewright_replay.playing.prompter import Listed, Prompter
from tablewright_replay.renderers.pen import Pen
from tablewright_replay.renderers.renderer import Renderer
from tablewright_replay.renderers.scene import Scene

_ROWS_LISTED: Final = 15
_COMMANDS: Final = (
    ("moves", "list your legal moves; `moves WORDS` lists those with these words"),
    ("hint", "see what the bot would do; `hint strong` asks the strong one"),
    ("auto", "let the bot make this move; also `auto strong`"),
    ("table", "see the table again"),
    ("pause", "stop the game and your clock, until you type `return`"),
    ("leave", "let the bot finish the game for you"),
    ("resign", "give up, and lose the game"),
    ("quit", "end the game with no winner; also Ctrl-D and Ctrl-C"),
)


class Guide:
    def __init__(self, seat: int, renderer: Renderer, prompter: Prompter, pen: Pen) -> None:
        self._seat = seat
        self._renderer = renderer
        self._prompter = prompter
        self._pen = pen
        self._unlisted: Iterator[Listed] = iter([])
        self._listed_at: int | None = None
        """How many moves had been made when those rows were listed."""

    def answer(self, words: list[str], scene: Scene) -> bool:
        """Return whether the words, in lower case, are a command of this kind."""
        match words:
            case ["help" | "?"]:
                self._show_help(scene)
            case ["table"]:
                self.show_table(scene)
            case ["moves" | "legal" | "more", *_] if scene.turn != self._seat:
                self._pen.put(Text("It is not your turn."))
            case ["more"] if self._listed_at == scene.move:
                self._show_rows("That was the whole list.")
            case ["more"]:
                self._show_moves(scene, [])
            case ["moves" | "legal", *_]:
                self._show_moves(scene, words[1:])
            case _:
                return False
        return True

    def show_table(self, scene: Scene) -> None:
        self._pen.put(Text(), *self._renderer.draw(scene, self._pen), Text())

    def show_question(self, scene: Scene) -> None:
        self._pen.put(*self._pen.hanging(Text(), self._pen.write(self._prompter.question(scene))))

    def _show_moves(self, scene: Scene, words: list[str]) -> None:
        self._unlisted = iter(self._prompter.listing(scene, words))
        self._listed_at = scene.move
        wanted = f" with `{' '.join(words)}`" if words else ""
        self._show_rows(f"You have no legal move{safe(wanted)}.")

    def _show_rows(self, if_none: str) -> None:
        rows = list(islice(self._unlisted, _ROWS_LISTED + 1))
        self._unlisted = chain(rows[_ROWS_LISTED:], self._unlisted)
        if not rows:
            self._pen.put(Text(if_none))
        for text, note in rows[:_ROWS_LISTED]:
            aside = f"  ({note})" if text and note else note
            self._pen.put(*self._pen.hanging(Text("  "), Text.assemble(safe(text), (aside, "dim"))))
        if rows[_ROWS_LISTED:]:
            how = "" if self._prompter.is_move("more") else ": type `more`"
            self._pen.put(Text(f"  and more{how}", "dim"))

    def _show_help(self, scene: Scene) -> None:
        verbs = self._renderer.ruleset.notation.action_verbs
        commands = [(typed, meaning) for typed, meaning in _COMMANDS if typed not in verbs]
        entries = [*self._prompter.forms(scene), *commands]
        width = max(len(typed) for typed, _ in entries)
        for typed, meaning in entries:
            margin = Text.assemble((f"  {typed:<{width}}  ", "bold"))
            self._pen.put(*self._pen.hanging(margin, Text(meaning)))
