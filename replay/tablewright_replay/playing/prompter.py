"""What the prompt knows of one game: what it asks for, its short forms, and how it lists moves.

A short form is turned into notation here, so the server and the record never see one.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from typing import Final, NamedTuple

from tablewright.facade import rules
from tablewright.v1.referee_pb2 import LegalAction
from tablewright_replay.renderers.renderer import Renderer
from tablewright_replay.renderers.scene import Scene

_MOVES_SEARCHED: Final = 1000


class Listed(NamedTuple):
    """One row of `moves`."""

    text: str
    note: str = ""


class Prompter(ABC):
    """Each scene is that of the seat to move. `legal` lists up to so many of its actions."""

    def __init__(self, renderer: Renderer, legal: Callable[[int], list[LegalAction]]) -> None:
        self._renderer = renderer
        self._legal = legal

    @abstractmethod
    def question(self, scene: Scene) -> str:
        """What is wanted now, in a sentence or two."""

    def forms(self, scene: Scene) -> list[tuple[str, str]]:
        """An example of each thing that makes a move, and what it does."""
        return self._renderer.notation(scene)

    def read(self, typed: str, scene: Scene) -> str:
        """The action that is meant. Notation is tried first, so no short form can change it.

        A short form that cannot be used raises a Refusal. Other text is left for the server to refuse.
        """
        text = self._renderer.complete(typed, self._legal_texts)
        if len(text) > rules.MAX_ACTION_LENGTH or self._is_notation(text):
            return text
        words = " ".join(word.text for word in rules.split_words(typed)).split()
        return (words and self._expand(words, scene)) or text

    def is_move(self, typed: str) -> bool:
        """Whether it starts with one of the game's verbs, or only leaves that out."""
        ruleset = self._renderer.ruleset
        verb, *words = self._renderer.complete(typed, self._legal_texts).lower().split()
        return rules.plain_verb(ruleset, verb, words)[0] in ruleset.notation.action_verbs

    def listing(self, scene: Scene, words: list[str]) -> Iterable[Listed]:
        """The legal moves, or only those with these words."""
        wanted = {_spelt_plainly(word) for word in words}
        return (
            Listed(text)
            for text in self._every_legal_text()
            if wanted <= {_spelt_plainly(word) for word in text.split()}
        )

    def _expand(self, words: list[str], scene: Scene) -> str | None:
        """A short form in notation, if these words are one."""
        return None

    def _is_notation(self, text: str) -> bool:
        try:
            rules.parse_action(self._renderer.ruleset, text)
        except rules.Refusal:
            return False
        return True

    def _legal_texts(self) -> list[str]:
        return [move.text for move in self._legal(_MOVES_SEARCHED)]

    def _every_legal_text(self) -> Iterator[str]:
        """There may be very many, so it asks for more only when they are wanted."""
        seen, most = 0, _MOVES_SEARCHED
        while moves := self._legal(most)[seen:]:
            yield from (move.text for move in moves)
            if seen + len(moves) < most:
                return
            seen, most = most, most * 4


def prompter_for(renderer: Renderer, legal: Callable[[int], list[LegalAction]]) -> Prompter:
    """Its folder has the same name as the renderer's."""
    module = import_module(f"{__package__}.{renderer.ruleset.field}.prompter")
    kind: type[Prompter] = module.PROMPTER
    return kind(renderer, legal)


def _spelt_plainly(word: str) -> str:
    return rules.plain_suits(word).replace("10", "T")
