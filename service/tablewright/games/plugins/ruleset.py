"""A plug-in as the engine sees it."""

from collections.abc import Callable, Iterator
from hashlib import sha256
from random import Random
from typing import Any, Final

import msgspec
from google.protobuf.struct_pb2 import Struct

from tablewright import plugin
from tablewright.games.chance import Stream
from tablewright.games.plugins import moves
from tablewright.games.plugins.data import read_data, write_data
from tablewright.games.plugins.faults import BrokenPromise, Contained
from tablewright.games.plugins.moves import Dealt, Move, Moved
from tablewright.games.plugins.table import PluginTable, Position
from tablewright.games.plugins.table_rules import as_listed, text_of, value_of
from tablewright.games.refusal import (
    Reason,
    Refusal,
    impossible_state,
    nothing_hidden,
    one_line,
    quote,
)
from tablewright.games.ruleset import PLUGINS, Ruleset
from tablewright.games.statement import Statement
from tablewright.games.table import Action, Event, Viewer
from tablewright.v1.plugin_pb2 import PluginState, PluginView
from tablewright.wire.fields import Field
from tablewright.wire.reader import Reader

DEAL: Final = "deal"
"""In a sheet, `deal North 2C 5H` is chance for a seat."""
CHANCE: Final = "chance"
"""And `chance 6` is chance for none."""

_BOTS_CHOICES: Final = 1000

_STATE_RULESET: Final = Field(PluginState, "ruleset")
_STATE_DATA: Final = Field(PluginState, "data")
_RULESET: Final = Field(PluginView, "ruleset")
_RULES_VERSION: Final = Field(PluginView, "rules_version")
_PLAYER_COUNT: Final = Field(PluginView, "player_count")
_TABLE_RULES: Final = Field(PluginView, "table_rules")
_RULE_NAME: Final = Field(PluginView.TableRulesEntry, "key")
_RULE_VALUE: Final = Field(PluginView.TableRulesEntry, "value")
_SCORES: Final = Field(PluginView, "scores")
_REVEALED: Final = Field(PluginView, "revealed")
_DATA: Final = Field(PluginView, "data")


class PluginRuleset(Ruleset[PluginTable]):
    def __init__(self, game: type[plugin.Table]) -> None:
        self.game = game
        self.name = game.name
        self.title = game.title
        self.version = game.version
        self.field = "plugin"
        self.player_counts = tuple(sorted(game.player_counts))
        self.default_player_count = game.player_counts[0]
        self.table_rules = tuple([as_listed(rule) for rule in game.table_rules])
        self.seat_keywords = (DEAL,)
        self.chance_keywords = (CHANCE,)
        self.chance_verbs = ()
        self.action_verbs = tuple(game.verbs)
        self.actions_by_text = {}
        self.actions_by_id = []
        self.may_fail = True
        self.state_room = game.state_size
        self.known_features = (PLUGINS,)

    def new_table(self, players: int, rules: dict[str, str]) -> PluginTable:
        with Contained(self.title, "start a game"):
            position = Position(self._started(players, rules))
            if position.ending is not None:
                raise BrokenPromise("a new game may not be over")
            return PluginTable(self.title, position)

    def rules_of(self, table: PluginTable) -> dict[str, str]:
        return {rule.name: text_of(table.position.rules[rule.name]) for rule in self.table_rules}

    def features(self, table: PluginTable) -> list[str]:
        return [PLUGINS]

    def blame(self, fault: str) -> Refusal | None:
        return Refusal(Reason.PLUGIN_FAULT, f"The plug-in for {quote(self.name)} {fault}.")

    def read_state(self, written: bytes) -> PluginTable:
        return self._read_table(Reader(written).data(_STATE_DATA) or b"")

    def _read_table(self, written_data: bytes) -> PluginTable:
        """The plug-in may fail in any way on a table that a caller has made up."""
        if len(written_data) > self.state_room:
            raise impossible_state(
                f"it takes more than the game's `state_size` of {self.state_room}"
            )
        with Contained(self.title, "read a state"):
            try:
                data = read_data(Struct.FromString(written_data))
                table = msgspec.convert(data, self.game, str_keys=True)
                if unknown := data.keys() - msgspec.to_builtins(table).keys():
                    raise ValueError(f"{self.title} has no field {quote(min(unknown))}")
                self._check_setup(table)
                table.check()
                position = Position(table)
            except Refusal:
                raise
            except (Exception, SystemExit) as error:
                raise _impossible(error) from error
        return PluginTable(self.title, position)

    def write_state(self, table: PluginTable) -> bytes:
        return _STATE_RULESET.text(self.name) + _STATE_DATA.data(table.position.state)

    def write_view(self, table: PluginTable, viewer: Viewer) -> bytes:
        seats = frozenset([seat for seat in range(table.players) if viewer.sees(seat)])
        with Contained(self.title, "give a view"):
            data = write_data(table.position.table().view(seats))
        rules = sorted(self.rules_of(table).items())
        return b"".join(
            [
                _RULESET.text(self.name),
                _RULES_VERSION.number(self.version),
                _PLAYER_COUNT.number(table.players),
                _TABLE_RULES.each(
                    [_RULE_NAME.text(name) + _RULE_VALUE.text(text) for name, text in rules]
                ),
                _SCORES.numbers(table.scores),
                _REVEALED.number(viewer.sees_all),
                _DATA.data(data),
            ]
        )

    def read_action(self, message: Any) -> Action:
        if message.verb not in self.action_verbs:
            verbs = ", ".join(self.action_verbs)
            raise Refusal(
                Reason.MALFORMED_ACTION,
                f"{quote(message.verb)} is no action in {self.title}. Expected one of: {verbs}.",
            )
        move = moves.checked_move(message.verb, message.words[:])
        return self.parse_action(move.verb, move.words)

    def write_action(self, action: Action) -> bytes:
        assert isinstance(action, Move)
        return moves.write_move(action)

    def read_chance(self, message: Any) -> Event | None:
        if not message.HasField("dealt"):
            return None
        dealt = message.dealt
        return Dealt(dealt.seat if dealt.HasField("seat") else None, dealt.items[:])

    def write_event(self, event: Event, viewer: Viewer) -> bytes:
        return moves.write_event(event, viewer)

    def parse_action(self, verb: str, words: list[str]) -> Action:
        return moves.checked_move(verb, self._read_words(verb, words))

    def format_action(self, action: Action) -> str:
        assert isinstance(action, Move)
        return action.text()

    def parse_chance(
        self, table: PluginTable, statement: Statement, ahead: Iterator[Statement], stream: Stream
    ) -> Event | None:
        return Dealt(statement.seat, self._read_words(DEAL, statement.words))

    def format_event(self, event: Event, names: list[str]) -> list[str]:
        if isinstance(event, Moved):
            return [f"{names[event.seat]} {event.move.text()}"]
        if isinstance(event, Dealt):
            opening = CHANCE if event.seat is None else f"{DEAL} {names[event.seat]}"
            return [" ".join([opening, *event.items])]
        return []

    def start_of_deal(self, events: list[Event]) -> int | None:
        """Several deals in a row are taken for a new hand, unless they have a part in the score."""
        deals = [(index, event) for index, event in enumerate(events) if isinstance(event, Dealt)]
        if len(deals) < 2 or any(deal.scored for _, deal in deals):
            return None
        return deals[0][0]

    def suggest(self, message: Any, seat: int, choices: Callable[[int], list[Action]]) -> Action:
        actions = choices(_BOTS_CHOICES)
        texts = [self.format_action(action) for action in actions]
        view = read_data(message.data)
        arbitrary = int.from_bytes(sha256(write_data(view)).digest()[:4], "big")
        with Contained(self.title, "suggest a move"):
            chosen = self.game.suggest(view, seat, texts.copy()) if texts else None
            if not texts or (chosen is not None and chosen not in texts):
                raise BrokenPromise("there must be a legal action, and the bot must choose one")
        return actions[arbitrary % len(actions) if chosen is None else texts.index(chosen)]

    def can_sample(self) -> bool:
        game: Any = self.game
        return game.sample is not plugin.Table.sample

    def sample(self, message: Any, seat: int, stream: Stream) -> PluginTable:
        if message.revealed:
            raise nothing_hidden()
        if not self.can_sample():
            raise Refusal(Reason.WRONG_GAME, f"The plug-in for {self.title} cannot sample.")
        players: int = message.player_count
        if players not in self.player_counts or not 0 <= seat < players:
            raise impossible_state(f"{self.title} has no seat {seat} of {players}")
        try:
            table = self._started(players, dict(message.table_rules))
            table.scores = message.scores[:]
            table.sample(read_data(message.data), seat, Random(stream.below(1 << 32)))
            position = Position(table)
        except Refusal:
            raise
        except (Exception, SystemExit) as error:
            raise _impossible(error) from error
        return self._read_table(position.state)

    def _started(self, players: int, given: dict[str, str]) -> plugin.Table:
        rules = {rule.name: value_of(rule, given) for rule in self.game.table_rules}
        table = self.game(players, rules, [0] * players)
        table.start()
        return table

    def _check_setup(self, table: plugin.Table) -> None:
        """This also fills in the table rules that a state leaves out."""
        if table.players not in self.player_counts:
            raise ValueError(f"{self.title} is not for {table.players} players")
        new = self._started(
            table.players, {name: text_of(each) for name, each in table.rules.items()}
        )
        if unknown := table.rules.keys() - new.rules.keys():
            raise ValueError(f"{self.title} has no rule {quote(min(unknown))}")
        if len(table.scores) != len(new.scores):
            raise ValueError(f"it needs {len(new.scores)} scores")
        table.rules = new.rules

    def _read_words(self, verb: str, words: list[str]) -> list[str]:
        with Contained(self.title, "read an action"):
            try:
                spelt = self.game.read_words(verb, words.copy())
            except ValueError as error:
                raise Refusal(Reason.MALFORMED_ACTION, f"{_cause_of(error)}.") from None
            return [str(word) for word in spelt]


def _impossible(error: BaseException) -> Refusal:
    """A sealed state is read here too, but then any fault is the plug-in's: see `unseal`."""
    is_explained = isinstance(error, ValueError | msgspec.ValidationError | BrokenPromise)
    return impossible_state(
        _cause_of(error) if is_explained else f"the game raised {type(error).__name__} on it"
    )


def _cause_of(error: BaseException) -> str:
    """It may quote a caller's text."""
    return one_line(str(error)).rstrip(".")
