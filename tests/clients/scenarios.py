"""Reading the scenarios, and matching answers to what they expect."""

import re
from dataclasses import dataclass

import yaml

from tests.programs import ROOT

CLASSES = {
    "INVALID_ARGUMENT": "invalid_request",
    "FAILED_PRECONDITION": "illegal_action",
    "ABORTED": "stale_state",
    "UNAUTHENTICATED": "unauthenticated",
    "PERMISSION_DENIED": "permission_denied",
    "NOT_FOUND": "not_found",
    "ALREADY_EXISTS": "already_exists",
    "RESOURCE_EXHAUSTED": "limit_exceeded",
    "DATA_LOSS": "data_loss",
    "UNAVAILABLE": "unavailable",
    "DEADLINE_EXCEEDED": "unavailable",
    "INTERNAL": "server_fault",
    "UNIMPLEMENTED": "server_fault",
}

# Read from the contract's comments, so that the server's own table is checked and not trusted.
STATUSES = {
    reason: status
    for status, reason in re.findall(
        r"// ([A-Z_]+)\. .*\n(?: *//.*\n)* *REASON_(\w+) =",
        (ROOT / "proto/tablewright/v1/errors.proto").read_text(encoding="utf-8"),
    )
}


@dataclass(frozen=True)
class Scenario:
    name: str
    steps: list
    server: str = "plain"
    proxy: bool = False
    not_in_browser: str = ""
    """Why a page cannot do this."""


SCENARIOS = [
    Scenario(**fields)
    for path in sorted((ROOT / "clients/conformance/scenarios").glob("*.yaml"))
    for fields in yaml.safe_load(path.read_text(encoding="utf-8"))["scenarios"]
]


def error_for(reason):
    status = STATUSES[reason]
    kind = "unavailable" if reason == "OVERLOADED" else CLASSES[status]
    return {"class": kind, "status": status, "reason": reason, "reasonName": reason}


def resolve(value, names):
    """Replace each `$name.field.0` with what it names."""
    if isinstance(value, dict):
        return {key: resolve(item, names) for key, item in value.items()}
    if isinstance(value, list):
        return [resolve(item, names) for item in value]
    if not (isinstance(value, str) and value.startswith("$")):
        return value
    found = names
    for key in value[1:].split("."):
        found = found[int(key) if isinstance(found, list) else key]
    return found


def cut_to(pattern, value):
    """The parts of a value that a pattern speaks of. They are equal if the value matches."""
    if isinstance(pattern, dict) and isinstance(value, dict):
        return {key: cut_to(part, value.get(key)) for key, part in pattern.items()}
    if isinstance(pattern, list) and isinstance(value, list) and len(pattern) == len(value):
        return list(map(cut_to, pattern, value))
    return value
