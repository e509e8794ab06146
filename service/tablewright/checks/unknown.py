"""Recognising what a later release has put in an entry. This release can say nothing of such an entry."""

from collections.abc import Iterable, Iterator
from typing import Any, Final

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message
from google.protobuf.unknown_fields import UnknownFieldSet

from tablewright.checks.flaws import CannotJudge, Unknown
from tablewright.engine.chance import DEAL_STREAMS
from tablewright.engine.rulesets import GAME_FEATURES, find_ruleset
from tablewright.games.refusal import Reason, Refusal, quote
from tablewright.match.match import TABLE_FEATURES
from tablewright.record.events import IN_EVENT
from tablewright.v1.game_pb2 import Setup
from tablewright.v1.log_pb2 import Entry, Sender

_FEATURES: Final = TABLE_FEATURES | GAME_FEATURES | {DEAL_STREAMS, IN_EVENT}


def check_known(entry: Entry) -> None:
    """This is slow, so it is only for an entry that is not just what this release would write."""
    check_features(entry)
    if entry.position == 0 and entry.HasField("setup"):
        _check_setup(entry.setup)
    check_fields(entry)


def check_features(entry: Entry) -> None:
    for feature in entry.needs:
        if feature not in _FEATURES:
            raise CannotJudge(
                Unknown.UNKNOWN_FEATURE.name,
                f"This release does not know the feature {quote(feature)}.",
            )


def check_fields(entry: Entry) -> None:
    if entry.sender not in Sender.values():
        raise CannotJudge(
            Unknown.UNKNOWN_SENDER.name,
            f"This release does not know the entry's sender, number {entry.sender}.",
        )
    if (part := next(_unknown_parts(entry), None)) is not None:
        raise CannotJudge(Unknown.UNKNOWN_FIELD.name, f"This release does not know {part}.")


def _check_setup(setup: Setup) -> None:
    if not setup.ruleset or setup.rules_version < 1:
        return  # No release writes that.
    try:
        ruleset = find_ruleset(setup.ruleset, setup.rules_version)
    except Refusal as refusal:
        raise CannotJudge(Reason.UNKNOWN_RULESET.name, refusal.message) from None
    if names := set(setup.table_rules) - {rule.name for rule in ruleset.table_rules}:
        raise CannotJudge(
            Unknown.UNKNOWN_TABLE_RULE.name,
            f"This release does not know the table rule {quote(min(names))} of {ruleset.title}.",
        )


def _unknown_parts(message: Message) -> Iterator[str]:
    """The fields and the values of enums that the proto files lack, at any depth."""
    if unknown := UnknownFieldSet(message):
        yield f"field {unknown[0].field_number} of `{message.DESCRIPTOR.name}`"
    for field, content in message.ListFields():
        for value in _values(field, content):
            if isinstance(value, Message):
                yield from _unknown_parts(value)
            elif field.enum_type is not None and value not in field.enum_type.values_by_number:
                yield f"value {value} of `{field.enum_type.name}`"


def _values(field: FieldDescriptor, content: Any) -> Iterable[Any]:
    is_map = field.message_type is not None and field.message_type.GetOptions().map_entry
    values: Iterable[Any] = (
        content.values() if is_map else content if field.is_repeated else [content]
    )
    return values
