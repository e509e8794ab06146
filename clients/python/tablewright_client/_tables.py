"""The table around a refereed game: its clock, its bots, and the actions that are no move."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Final, Literal, TypeAlias

from grpc import StatusCode

from tablewright.v1 import table_pb2
from tablewright.v1.game_pb2 import Action
from tablewright.v1.table_pb2 import TableAction
from tablewright_client._errors import InvalidRequest
from tablewright_client._player_key import PlayerKey


@dataclass(frozen=True, kw_only=True)
class Clock:
    """The time that each seat has, in milliseconds."""

    move_ms: int = 0
    """The free time for each turn."""
    bank_ms: int = 0
    """Each seat's reserve, used once a turn's free time is gone."""
    increment_ms: int = 0
    """What a turn adds to the reserve."""
    on_timeout: Literal["bot_moves", "forfeit"] = "bot_moves"


Bots: TypeAlias = Iterable[int] | Mapping[int, str]
"""The seats that the server plays, or each with its level, as in {1: "strong"}."""

NamedKey: TypeAlias = bytes | PlayerKey | None
"""A public key, or the `PlayerKey` that has it. None leaves a seat open."""
PlayerKeys: TypeAlias = Sequence[NamedKey] | Mapping[int, NamedKey] | None
"""One for each seat, or for some, as in {0: key.public_key}."""
Hints: TypeAlias = Literal["none", "quick", "any"] | int | None

LEAVE: Final = Action(table=TableAction(leave=TableAction.Leave()))
COME_BACK: Final = Action(table=TableAction(come_back=TableAction.ComeBack()))
PAUSE: Final = Action(table=TableAction(pause=TableAction.Pause()))
RESUME: Final = Action(table=TableAction(resume=TableAction.Resume()))


def give_time(time_ms: int) -> Action:
    return Action(table=TableAction(give_time=TableAction.GiveTime(time_ms=time_ms)))


def clock_message(clock: Clock) -> table_pb2.Clock:
    if not isinstance(clock, Clock):
        raise TypeError("`clock` is a `tablewright_client.Clock`, such as Clock(move_ms=20_000).")
    return table_pb2.Clock(
        move_ms=clock.move_ms,
        bank_ms=clock.bank_ms,
        increment_ms=clock.increment_ms,
        on_timeout=enum_value(table_pb2.OnTimeout, "on_timeout", clock.on_timeout, "BAD_CLOCK"),
    )


def bot_messages(bots: Bots) -> list[table_pb2.Bot]:
    if isinstance(bots, str) or not isinstance(bots, Iterable):
        raise TypeError("`bots` lists the seats that the server plays, such as [1, 2, 3].")
    if not isinstance(bots, Mapping):
        return [table_pb2.Bot(seat=seat) for seat in bots]
    return [table_pb2.Bot(seat=seat, level=bot_level(level)) for seat, level in bots.items()]


def bot_level(word: str) -> Any:
    return enum_value(table_pb2.BotLevel, "level", word, "BAD_BOT")


def keys_by_seat(keys: Mapping[int, NamedKey], seats: int) -> list[NamedKey]:
    """With no `seats` the game is unknown, and the server says so."""
    if seats and any(seat not in range(seats) for seat in keys):
        message = f"`player_keys` names a seat that is not one of 0 to {seats - 1}."
        raise InvalidRequest(StatusCode.INVALID_ARGUMENT, "BAD_PLAYER_KEY", message)
    return [keys.get(seat) for seat in range(seats)]


def public_keys(keys: Sequence[NamedKey]) -> list[bytes]:
    if isinstance(keys, str | bytes) or not isinstance(keys, Iterable):
        raise TypeError("`player_keys` is a list by seat, or a dict such as {0: key.public_key}.")
    return [_public_key(key) for key in keys]


def _public_key(key: NamedKey) -> bytes:
    if not isinstance(key, bytes | PlayerKey | None):
        raise TypeError(
            f"An item of `player_keys` is a public key's 32 bytes or None, not {type(key).__name__}."
        )
    return key.public_key if isinstance(key, PlayerKey) else key or b""


def hints_value(hints: Hints) -> Any:
    if hints is None or (isinstance(hints, int) and not isinstance(hints, bool)):
        return hints or table_pb2.HINTS_UNSPECIFIED
    return enum_value(table_pb2.Hints, "value of `hints`", str(hints), "MALFORMED_REQUEST")


def enum_value(enum: Any, what: str, word: str, reason: str) -> Any:
    """The value whose name ends in a word, such as "forfeit" for ON_TIMEOUT_FORFEIT."""
    prefix = enum.Name(0).removesuffix("UNSPECIFIED")
    values = {name.removeprefix(prefix).lower(): value for name, value in enum.items() if value}
    if word not in values:
        message = f"There is no {what} {word!r}. Expected {' or '.join(map(repr, values))}."
        raise InvalidRequest(StatusCode.INVALID_ARGUMENT, reason, message)
    return values[word]
