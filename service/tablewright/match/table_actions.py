"""The actions of a refereed game that are no move, as messages and as text."""

from typing import Any, Final

from tablewright.engine.actions import read_action, write_action
from tablewright.games.refusal import Reason, Refusal
from tablewright.games.ruleset import Ruleset
from tablewright.games.table import Action
from tablewright.v1 import game_pb2, table_pb2

TABLE_ACTIONS: Final = "table_actions"
"""The feature that a game's first such entry needs."""
HOST_TOKEN: Final = "host_token"
"""The feature that the first replacement of the host's token needs."""
HOST_TOKEN_REPLACED: Final = "host_token_replaced"


class TableAction(Action):
    def __init__(self, kind: str, fields: dict[str, object]) -> None:
        self.kind = kind
        """Its arm of the message `TableAction`."""
        self._fields = fields

    def name(self) -> str:
        """What reports call it. Unlike `kind`, it tells the host's token from the others."""
        return "return" if self.kind == "come_back" else self.kind

    def message(self) -> table_pb2.TableAction:
        arm: dict[str, Any] = {self.kind: self._fields}
        return table_pb2.TableAction(**arm)

    def shown(self) -> table_pb2.TableAction:
        """As an update has it."""
        return self.message()


class GiveTime(TableAction):
    def __init__(self, time_ms: int) -> None:
        super().__init__("give_time", {"time_ms": time_ms})
        self.time_ms = time_ms


class Outage(TableAction):
    def __init__(self, time_ms: int) -> None:
        super().__init__("outage", {"time_ms": time_ms})
        self.time_ms = time_ms


class TokenReplaced(TableAction):
    def __init__(self, request_hash: bytes, is_host: bool = False) -> None:
        super().__init__("token_replaced", {"request_hash": request_hash, "host": is_host})
        self.request_hash = request_hash
        self.is_host = is_host
        """Whether it was the host's. If not, it was that of the deed's seat or the spectator's."""

    def name(self) -> str:
        return HOST_TOKEN_REPLACED if self.is_host else self.kind


class Sit(TableAction):
    def __init__(self, public_key: bytes, cut_hash: bytes) -> None:
        super().__init__("sit", {"public_key": public_key, "cut_hash": cut_hash})
        self.public_key = public_key
        self.cut_hash = cut_hash


class Cut(TableAction):
    def __init__(self, cut: bytes) -> None:
        super().__init__("cut", {"cut": cut})
        self.cut = cut

    def shown(self) -> table_pb2.TableAction:
        return Cut(b"").message()


LEAVE: Final = TableAction("leave", {})
COME_BACK: Final = TableAction("come_back", {})
PAUSE: Final = TableAction("pause", {})
RESUME: Final = TableAction("resume", {})

_BY_WORD: Final = {"leave": LEAVE, "return": COME_BACK, "pause": PAUSE, "resume": RESUME}
_BY_KIND: Final = {action.kind: action for action in _BY_WORD.values()}


def read_any_action(ruleset: Ruleset[Any], message: game_pb2.Action) -> Action:
    """A move or a table action. A game that has one of the same words as a verb keeps it."""
    kind = message.WhichOneof("kind")
    if kind == "table":
        return _read(message.table)
    if kind == "text":
        word: str = message.text.strip().lower()
        if word in _BY_WORD and word not in ruleset.notation.action_verbs:
            return _BY_WORD[word]
    return read_action(ruleset, message)


def write_any_action(ruleset: Ruleset[Any], action: Action) -> bytes:
    """Two actions are the same exactly if these bytes are."""
    if isinstance(action, TableAction):
        return game_pb2.Action(table=action.message()).SerializeToString()
    return write_action(ruleset, action)


def _read(message: table_pb2.TableAction) -> TableAction:
    kind = message.WhichOneof("kind")
    if kind is None:
        raise Refusal(Reason.MALFORMED_ACTION, "The table action is empty.")
    if kind == "give_time":
        return GiveTime(message.give_time.time_ms)
    if kind == "outage":
        return Outage(message.outage.time_ms)
    if kind == "token_replaced":
        return TokenReplaced(message.token_replaced.request_hash, message.token_replaced.host)
    if kind == "sit":
        return Sit(message.sit.public_key, message.sit.cut_hash)
    if kind == "cut":
        return Cut(message.cut.cut)
    return _BY_KIND[kind]
