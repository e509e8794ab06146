"""An entry's time, as people and other programs read it."""

from datetime import UTC, datetime, timedelta
from typing import Final

_EPOCH: Final = datetime(1970, 1, 1, tzinfo=UTC)


def moment_of(time_ms: int | None) -> datetime | None:
    """None also for a number that is no date, which a tampered entry may hold."""
    try:
        return None if time_ms is None else _EPOCH + timedelta(milliseconds=time_ms)
    except OverflowError:
        return None


def utc_time(moment: datetime) -> str:
    """To the second, for people.

    >>> utc_time(_EPOCH)
    '1970-01-01 00:00:00 UTC'
    """
    return f"{moment.date()} {moment:%H:%M:%S} UTC"


def clock_face(time_ms: int) -> str:
    """Rounded up, so that only a clock that has run out shows 0:00.

    >>> clock_face(1), clock_face(272_000), clock_face(90_000_000)
    ('0:01', '4:32', '25:00:00')
    """
    minutes, seconds = divmod(-(-time_ms // 1000), 60)
    hours = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else minutes
    return f"{hours}:{seconds:02}"


def iso_time(moment: datetime | None) -> str | None:
    if moment is None:
        return None
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
