"""A game's prompter at a chosen position, with no server."""

import pytest

from tablewright.engine.rulesets import find_ruleset
from tablewright.facade.telling import plain
from tablewright.games.refusal import Refusal
from tablewright_client import TablewrightError
from tablewright_replay.playing.prompter import prompter_for
from tablewright_replay.renderers.lookup import renderer_for
from tablewright_replay.renderers.scene import Scene


class Prompt:
    def __init__(self, name, game):
        self.game = game
        self._scene = Scene(
            position=0,
            move=0,
            view=game.view_of(game.turn),
            events=[],
            scores=game.scores,
            turn=game.turn,
        )
        self._prompter = prompter_for(
            renderer_for(find_ruleset(name), []),
            lambda most: [game.check(text) for text in game.legal_actions(limit=most)],
        )

    def question(self):
        return plain(self._prompter.question(self._scene), [])

    def read(self, typed):
        return self._prompter.read(typed, self._scene)

    def move(self, typed):
        """As the referee writes it."""
        return self.game.check(self.read(typed)).text

    def refusal(self, typed):
        """The prompter's own, or else the referee's."""
        with pytest.raises((Refusal, TablewrightError)) as caught:
            self.move(typed)
        return caught.value.message

    def rows(self, words=""):
        return list(self._prompter.listing(self._scene, words.split()))
