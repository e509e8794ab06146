"""A plug-in's bots and its sampling. It may have a bot of its own, `sample`, both or neither."""

from contextlib import suppress
from hashlib import sha256
from random import Random
from typing import Any, Final

from tablewright.games.advisor import Advisor, Choices
from tablewright.games.appraisal import Appraisal, appraisals
from tablewright.games.plugins.data import read_data, write_data
from tablewright.games.plugins.faults import BrokenPromise, Contained
from tablewright.games.plugins.game import PluginGame, impossible
from tablewright.games.plugins.moves import Move
from tablewright.games.plugins.position import Position
from tablewright.games.plugins.search.contest import Contest
from tablewright.games.plugins.search.playout import MOST_ACTIONS, STEP
from tablewright.games.plugins.search.samples import Samples, UnfitSamples
from tablewright.games.plugins.search.yardstick import WIN
from tablewright.games.plugins.table import PluginTable, gives
from tablewright.games.refusal import Reason, Refusal, impossible_state, nothing_hidden
from tablewright.games.stream import Stream
from tablewright.games.table import Action

_QUICK: Final = 1500 * STEP
_STRONG: Final = 25_000 * STEP
_FINALISTS: Final = 2


class PluginAdvisor(Advisor[PluginTable]):
    """A whole search is one call into the plug-in, so the server's time limit covers all of it."""

    def __init__(self, game: PluginGame) -> None:
        self._game = game

    def suggest(self, message: Any, seat: int, choices: Choices) -> Action:
        moves = _by_text(choices)
        with Contained(self._game.title, "suggest a move"):
            chosen = self._own_choice(message, seat, moves)
            if chosen is None and len(moves) > 1 and self.can_sample():
                with suppress(UnfitSamples):
                    chosen = self._contest(message, seat, moves).ranking(_QUICK)[0]
        return moves[chosen or list(moves)[_seed(message) % len(moves)]]

    def search(self, message: Any, seat: int, choices: Choices) -> Action:
        moves = _by_text(choices)
        if len(moves) > 1 and self.can_sample():
            with Contained(self._game.title, "suggest a move"), suppress(UnfitSamples):
                return self._strong_move(message, seat, moves)
        return self.suggest(message, seat, choices)

    def appraise(self, message: Any, seat: int, choices: Choices, also: Action) -> list[Appraisal]:
        """`worth` is in hundredths of a win for the mover's side, whatever the game: from 0 to 100."""
        if not self.can_sample():
            return []
        assert isinstance(also, Move)
        moves = _by_text(choices) | {also.text(): also}
        with Contained(self._game.title, "appraise a move"):
            contest = self._contest(message, seat, moves)
            texts = [also.text(), *contest.ranking(_STRONG)[:_FINALISTS]]
            return _appraised(contest, moves, texts, _STRONG)

    def can_sample(self) -> bool:
        return gives(self._game.rules, "sample")

    def sample(self, message: Any, seat: int, events: list[Any], stream: Stream) -> PluginTable:
        if message.revealed:
            raise nothing_hidden()
        if not self.can_sample():
            raise Refusal(Reason.WRONG_GAME, f"The plug-in for {self._game.title} cannot sample.")
        players: int = message.player_count
        if players not in self._game.player_counts or not 0 <= seat < players:
            raise impossible_state(f"{self._game.title} has no seat {seat} of {players}")
        try:
            position = Position(self._samples(message, seat).any(Random(stream.below(1 << 32))))
        except Refusal:
            raise
        except (Exception, SystemExit) as error:
            raise impossible(error) from error
        return self._game.read_table(position.state, message.withdrawn[:])

    def _own_choice(self, message: Any, seat: int, moves: dict[str, Action]) -> str | None:
        view = read_data(message.data)
        chosen = self._game.rules.suggest(view, seat, list(moves)) if moves else None
        if not moves or (chosen is not None and chosen not in list(moves)):
            raise BrokenPromise("there must be a legal action, and the bot must choose one")
        return chosen

    def _strong_move(self, message: Any, seat: int, moves: dict[str, Action]) -> Action:
        """The game's own bot knows what a search does not, so only good evidence overrules it."""
        own, contest = self._own_choice(message, seat, moves), self._contest(message, seat, moves)
        if own is None:
            return moves[contest.ranking(_STRONG)[0]]
        challenger = contest.ranking(_STRONG // 2)[0]
        if challenger == own:
            return moves[own]
        first, second = _appraised(contest, moves, [own, challenger], _STRONG // 2)
        return first.action if first.worth - second.worth > second.error else moves[own]

    def _samples(self, message: Any, seat: int) -> Samples:
        start = self._game.started(message.player_count, dict(message.table_rules))
        return Samples(start, message.scores[:], read_data(message.data), seat)

    def _contest(self, message: Any, seat: int, moves: dict[str, Action]) -> Contest:
        samples = self._samples(message, seat)
        return Contest(samples, list(moves), message.withdrawn[:], Random(_seed(message)))


def _appraised(
    contest: Contest, moves: dict[str, Action], texts: list[str], work: int
) -> list[Appraisal]:
    distinct = list(dict.fromkeys(texts))
    actions = [moves[text] for text in distinct]
    return appraisals(actions, contest.results(distinct, work), WIN // 100)


def _by_text(choices: Choices) -> dict[str, Action]:
    return {each.text(): each for each in choices(MOST_ACTIONS) if isinstance(each, Move)}


def _seed(message: Any) -> int:
    return int.from_bytes(sha256(write_data(read_data(message.data))).digest()[:4], "big")
