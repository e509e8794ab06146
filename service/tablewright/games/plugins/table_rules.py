"""A plug-in's table rules, between their text and their values."""

from typing import Any

from tablewright import plugin
from tablewright.games.table_rules import TableRule


def text_of(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def as_listed(rule: plugin.TableRule) -> TableRule:
    return TableRule(rule.name, text_of(rule.default), rule.description)


def value_of(rule: plugin.TableRule, given: dict[str, str]) -> Any:
    listed, allowed = as_listed(rule), rule.allowed
    if isinstance(rule.default, bool):
        return listed.truth(given)
    if isinstance(allowed, range):
        return listed.number(given, allowed[0], allowed[-1])
    text = listed.text(given)
    for word in allowed:
        if word.lower() == text.lower():
            return word
    raise listed.refusal(text, " or ".join(allowed))
