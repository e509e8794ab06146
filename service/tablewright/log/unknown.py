"""Recognising what a later release has put in an entry. This release can say nothing of such an entry."""

from collections.abc import Iterator

from google.protobuf.message import Message
from google.protobuf.unknown_fields import UnknownFieldSet

from tablewright.engine.rulesets import find_ruleset
from tablewright.games.refusal import Reason, Refusal, quote
from tablewright.log.flaws import CannotJudge, Unknown
from tablewright.v1.game_pb2 import Setup
from tablewright.v1.log_pb2 import Entry, Sender


def check_known(entry: Entry) -> None:
    """This is slow, so it is only for an entry that is not just what this release would write."""
    if entry.position == 0 and entry.HasField("setup"):
        _check_setup(entry.setup)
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
        for value in content if field.is_repeated else [content]:
            if isinstance(value, Message):
                yield from _unknown_parts(value)
            elif field.enum_type is not None and value not in field.enum_type.values_by_number:
                yield f"value {value} of `{field.enum_type.name}`"
