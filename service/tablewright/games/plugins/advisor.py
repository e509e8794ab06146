"""A plug-in's bot and its sampling, either of which it may lack."""

from hashlib import sha256
from random import Random
from typing import Any, Final

from tablewright import plugin
from tablewright.games.advisor import Advisor, Choices
from tablewright.games.appraisal import Appraisal, appraisals
from tablewright.games.plugins.data import read_data, write_data
from tablewright.games.plugins.faults import BrokenPromise, Contained
from tablewright.games.plugins.game import PluginGame, impossible
from tablewright.games.plugins.moves import Move
from tablewright.games.plugins.position import Position
from tablewright.games.plugins.search.contest import Contest
from tablewright.games.plugins.search.playout import MOST_ACTIONS, rebuilt
from tablewright.games.plugins.search.yardstick import WIN
from tablewright.games.plugins.table import PluginTable
from tablewright.games.refusal import Reason, Refusal, impossible_state, nothing_hidden
from tablewright.games.stream import Stream
from tablewright.games.table import Action

_QUICK: Final = 1000
_STRONG: Final = 15_000
"""Work, in moves of a playout."""


class PluginAdvisor(Advisor[PluginTable]):
    def __init__(self, game: PluginGame) -> None:
        self._game = game

    def suggest(self, message: Any, seat: int, choices: Choices) -> Action:
        moves = _by_text(choices)
        with Contained(self._game.title, "suggest a move"):
            chosen = self._own_choice(message, seat, list(moves))
            if chosen is None and self.can_sample():
                chosen = self._contest(message, seat).best(list(moves), _QUICK)
        return moves[chosen or list(moves)[_seed(message) % len(moves)]]

    def search(self, message: Any, seat: int, choices: Choices) -> Action:
        if not self.can_sample():
            return self.suggest(message, seat, choices)
        moves = _by_text(choices)
        with Contained(self._game.title, "suggest a move"):
            return moves[self._contest(message, seat).best(list(moves), _STRONG)]

    def appraise(self, message: Any, seat: int, choices: Choices, also: Action) -> list[Appraisal]:
        """`worth` is in hundredths of a win for the mover's side, whatever the game: from 0 to 100."""
        if not self.can_sample():
            return []
        assert isinstance(also, Move)
        moves = _by_text(choices) | {also.text(): also}
        with Contained(self._game.title, "appraise a move"):
            contest = self._contest(message, seat)
            texts = list(dict.fromkeys([also.text(), contest.best(list(moves), _STRONG)]))
            results = contest.results(texts, _STRONG)
        actions = [also if text == also.text() else moves[text] for text in texts]
        return appraisals(actions, results, WIN // 100)

    def _own_choice(self, message: Any, seat: int, texts: list[str]) -> str | None:
        view = read_data(message.data)
        chosen = self._game.rules.suggest(view, seat, texts.copy()) if texts else None
        if not texts or (chosen is not None and chosen not in texts):
            raise BrokenPromise("there must be a legal action, and the bot must choose one")
        return chosen

    def _contest(self, message: Any, seat: int) -> Contest:
        def sample(random: Random) -> plugin.Table:
            table = rebuilt(self._game.started(message.player_count, dict(message.table_rules)))
            table.scores = message.scores[:]
            table.sample(read_data(message.data), seat, random)
            return table

        return Contest(sample, seat, _seed(message))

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


def _by_text(choices: Choices) -> dict[str, Action]:
    return {each.text(): each for each in choices(MOST_ACTIONS) if isinstance(each, Move)}


def _seed(message: Any) -> int:
    return int.from_bytes(sha256(write_data(read_data(message.data))).digest()[:4], "big")
