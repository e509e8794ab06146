"""A plug-in's bot and its sampling, either of which it may lack."""

from hashlib import sha256
from random import Random
from typing import Any, Final

from tablewright import plugin
from tablewright.games.advisor import Advisor, Choices
from tablewright.games.plugins.data import read_data, write_data
from tablewright.games.plugins.faults import BrokenPromise, Contained
from tablewright.games.plugins.game import PluginGame, impossible
from tablewright.games.plugins.moves import Move
from tablewright.games.plugins.table import PluginTable, Position
from tablewright.games.refusal import Reason, Refusal, impossible_state, nothing_hidden
from tablewright.games.stream import Stream
from tablewright.games.table import Action

_BOTS_CHOICES: Final = 1000


class PluginAdvisor(Advisor[PluginTable]):
    def __init__(self, game: PluginGame) -> None:
        self._game = game

    def suggest(self, message: Any, seat: int, choices: Choices) -> Action:
        actions = choices(_BOTS_CHOICES)
        texts = [action.text() for action in actions if isinstance(action, Move)]
        view = read_data(message.data)
        arbitrary = int.from_bytes(sha256(write_data(view)).digest()[:4], "big")
        with Contained(self._game.title, "suggest a move"):
            chosen = self._game.rules.suggest(view, seat, texts.copy()) if texts else None
            if not texts or (chosen is not None and chosen not in texts):
                raise BrokenPromise("there must be a legal action, and the bot must choose one")
        return actions[arbitrary % len(actions) if chosen is None else texts.index(chosen)]

    def can_sample(self) -> bool:
        game: Any = self._game.rules
        return game.sample is not plugin.Table.sample

    def sample(self, message: Any, seat: int, events: list[Any], stream: Stream) -> PluginTable:
        if message.revealed:
            raise nothing_hidden()
        if not self.can_sample():
            raise Refusal(Reason.WRONG_GAME, f"The plug-in for {self._game.title} cannot sample.")
        players: int = message.player_count
        if players not in self._game.player_counts or not 0 <= seat < players:
            raise impossible_state(f"{self._game.title} has no seat {seat} of {players}")
        try:
            table = self._game.started(players, dict(message.table_rules))
            table.scores = message.scores[:]
            table.sample(read_data(message.data), seat, Random(stream.below(1 << 32)))
            position = Position(table)
        except Refusal:
            raise
        except (Exception, SystemExit) as error:
            raise impossible(error) from error
        return self._game.read_table(position.state)
