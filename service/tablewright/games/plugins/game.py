"""Making a plug-in's tables: a new one, or one from a state that anyone may have built."""

from dataclasses import fields
from typing import Final

import msgspec
from google.protobuf.message import DecodeError
from google.protobuf.struct_pb2 import Struct

from tablewright import plugin
from tablewright.games.plugins import moves
from tablewright.games.plugins.data import BadData, read_data
from tablewright.games.plugins.faults import BrokenPromise, Contained
from tablewright.games.plugins.moves import Move, Verbs
from tablewright.games.plugins.packing import pack
from tablewright.games.plugins.position import Position
from tablewright.games.plugins.table import PluginTable, gives
from tablewright.games.plugins.table_rules import text_of, value_of
from tablewright.games.refusal import Reason, Refusal, impossible_state, one_line, quote

_STRUCT_PER_BYTE: Final = 12
"""A small number packs into one byte, and takes 11 in a `Struct`. Nothing grows more."""


class PluginGame:
    """What all the parts of the adapter share."""

    def __init__(self, rules: type[plugin.Table]) -> None:
        self.rules = rules
        self.name: str = rules.name
        self.title: str = rules.title
        self.version: int = rules.version
        self.player_counts: tuple[int, ...] = tuple(sorted(rules.player_counts))
        self._verbs = Verbs(rules.verbs)

    def rules_of(self, table: PluginTable) -> dict[str, str]:
        return {
            rule.name: text_of(table.position.rules[rule.name]) for rule in self.rules.table_rules
        }

    def started(self, players: int, given: dict[str, str]) -> plugin.Table:
        rules = {rule.name: value_of(rule, given) for rule in self.rules.table_rules}
        table = self.rules(players, rules, [0] * players)
        table.start()
        return table

    def table_at(self, position: Position) -> PluginTable:
        return PluginTable(self.title, self._verbs, position)

    def read_struct(self, written_data: bytes, withdrawn: list[int]) -> PluginTable:
        self._check_size(len(written_data) // _STRUCT_PER_BYTE)
        try:
            packed = pack(read_data(Struct.FromString(written_data)))
        except (BadData, DecodeError) as error:
            raise impossible(error) from error
        return self.read_table(packed, withdrawn)

    def read_table(self, packed: bytes, withdrawn: list[int] | None = None) -> PluginTable:
        """The plug-in may fail in any way on a table that a caller has made up."""
        self._check_size(len(packed))
        with Contained(self.title, "read a state"):
            try:
                data = msgspec.msgpack.decode(packed)
                table = msgspec.convert(data, self.rules, str_keys=True)
                if unknown := data.keys() - {each.name for each in fields(table)}:
                    raise ValueError(f"{self.title} has no field {quote(min(unknown))}")
                self._check_setup(table)
                table.check()
                position = Position(table, withdrawn)
                self._check_withdrawn(position)
            except Refusal:
                raise
            except (Exception, SystemExit) as error:
                raise impossible(error) from error
        return self.table_at(position)

    def read_move(self, verb: str, words: list[str]) -> Move:
        return moves.checked_move(verb, self.read_words(verb, words))

    def read_words(self, verb: str, words: list[str]) -> list[str]:
        with Contained(self.title, "read an action"):
            try:
                spelt = self.rules.read_words(verb, words.copy())
            except ValueError as error:
                raise Refusal(Reason.MALFORMED_ACTION, f"{cause_of(error)}.") from None
            return [str(word) for word in spelt]

    def _check_size(self, size: int) -> None:
        if size > self.rules.state_size:
            raise impossible_state(
                f"it takes more than the game's `state_size` of {self.rules.state_size}"
            )

    def _check_withdrawn(self, position: Position) -> None:
        seats = position.withdrawn
        if seats and not gives(self.rules, "go_on_without"):
            raise ValueError(f"{self.title} cannot go on without a seat")
        if len(set(seats) & set(range(position.players))) != len(seats):
            raise ValueError("only its seats can withdraw, and each only once")
        if seats and len(position.sides_left(None)) < 2:
            raise ValueError("a game goes on only while two sides are left")

    def _check_setup(self, table: plugin.Table) -> None:
        """This also fills in the table rules that a state leaves out."""
        if table.players not in self.player_counts:
            raise ValueError(f"{self.title} is not for {table.players} players")
        new = self.started(
            table.players, {name: text_of(each) for name, each in table.rules.items()}
        )
        if unknown := table.rules.keys() - new.rules.keys():
            raise ValueError(f"{self.title} has no rule {quote(min(unknown))}")
        if len(table.scores) != len(new.scores):
            raise ValueError(f"it needs {len(new.scores)} scores")
        table.rules = new.rules


def impossible(error: BaseException) -> Refusal:
    """A sealed state is read here too, but then any fault is the plug-in's: see `read_own_state`."""
    is_explained = isinstance(error, ValueError | msgspec.ValidationError | BrokenPromise)
    return impossible_state(
        cause_of(error) if is_explained else f"the game raised {type(error).__name__} on it"
    )


def cause_of(error: BaseException) -> str:
    """It may quote a caller's text."""
    return one_line(str(error)).rstrip(".")
