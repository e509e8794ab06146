"""Reading a date, for the options `--since` and `--until`."""

import re
from datetime import UTC, datetime, time
from typing import Final

import click

from tablewright.games.refusal import quote

_DAY: Final = re.compile(r"\d{4}-\d\d-\d\d")


def read_time(
    _context: click.Context, option: click.Parameter, text: str | None
) -> datetime | None:
    """A click callback. For `--until`, a day stands for its last moment."""
    if text is None:
        return None
    try:
        if not _DAY.match(text):
            raise ValueError
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise click.BadParameter(
            f"Expected a date such as 2027-01-31 or 2027-01-31T18:00, but found {quote(text)}."
        ) from None
    if option.name == "until" and _DAY.fullmatch(text):
        moment = datetime.combine(moment, time.max)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
