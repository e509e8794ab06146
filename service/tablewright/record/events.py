"""The name of an event: a set of games that the ledger can show to be complete.

It is ASCII, so that no two names look the same. A game under a look-alike would be missed by an audit.
"""

import re
from typing import Final

from tablewright.games.refusal import Reason, Refusal, quote

IN_EVENT: Final = "event"
"""The feature that a game in an event needs."""

_NAME: Final = "(?=.{1,64}$)[A-Za-z0-9._-]+(?: [A-Za-z0-9._-]+)*"
EVENT: Final = "(?:[A-Za-z0-9._-]{1,64}/)?" + _NAME
"""As a setup and a leaf have it, at the end of the text."""


def is_event(text: str) -> bool:
    return re.fullmatch(EVENT, text) is not None


def event_of(owner: str, name: str) -> str:
    """`owner` is empty on a server without API keys."""
    if re.fullmatch(_NAME, name) is None:
        raise Refusal(
            Reason.MALFORMED_REQUEST,
            f"An event cannot be named {quote(name)}. Use up to 64 ASCII letters, digits and `-_.`, "
            "with single spaces between words.",
        )
    return f"{owner}/{name}" if owner else name
