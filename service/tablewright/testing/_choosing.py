"""Choosing moves so that games are varied, and yet end."""

from collections import defaultdict
from random import Random

from tablewright.engine.game import Game
from tablewright.games.plugins.moves import Move
from tablewright.games.plugins.table import PluginTable
from tablewright.games.table import Action
from tablewright.testing._facts import CHOICES, LISTED, Policy, choices, own_choice

__tracebackhide__ = True

_SPELL = 100
"""In moves."""


class Chooser:
    """It plays in spells. Every other spell is in earnest, and in the rest any legal action may come.

    With no policy and no bot, to be in earnest is to keep to one order of preference among words. Random
    play may draw for ever, but some order puts `play` before `draw`.
    """

    def __init__(self, policy: Policy | None, random: Random) -> None:
        self._policy = policy
        self._random = random
        self._ranks: dict[tuple[int, str], float] = defaultdict(random.random)

    def choose(self, game: Game) -> Action:
        spell = game.position // _SPELL
        is_earnest = spell % 2 == 1
        if is_earnest or self._random.random() >= 0.25:
            if choice := own_choice(game, self._policy):
                return choice
            if is_earnest:
                return self._preferred(choices(game), spell)
        if isinstance(game.table, PluginTable):
            return Move.of(self._random.choice(choices(game)))
        most = LISTED if game.table.is_costly() else CHOICES
        return self._random.choice(game.legal_actions(None, most))

    def _preferred(self, texts: list[str], spell: int) -> Action:
        return Move.of(min(texts, key=lambda text: [self._ranks[spell, w] for w in text.split()]))
