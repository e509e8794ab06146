"""Reading a `postgresql://` URL without ever showing its password.

libpq quotes the parts of a URL in its errors. So a URL whose password may have slipped into another
part, for want of percent-encoding, is refused here, and no refusal quotes anything.
"""

import re
from typing import Final

import psycopg
from psycopg.conninfo import conninfo_to_dict

from tablewright.log.errors import LogUnreadable

_SHAPE: Final = re.compile(r"postgres(ql)?://([^@/?\0]*@)?[^@\0]*")
_PORTS: Final = re.compile(r"[0-9,]*")
_STRAY_PASSWORD: Final = re.compile(r"password\s*=", re.IGNORECASE)


def read_url(url: str) -> dict[str, str]:
    """libpq's connection parameters."""
    try:
        parts = conninfo_to_dict(url) if _SHAPE.fullmatch(url) else None
    except (psycopg.Error, UnicodeError):
        parts = None
    parameters = {name: str(value) for name, value in (parts or {}).items()}
    public = [value for name, value in parameters.items() if not name.endswith("password")]
    if (
        parts is None
        or not _PORTS.fullmatch(parameters.get("port", ""))
        or any(map(_STRAY_PASSWORD.search, public))
    ):
        raise LogUnreadable(
            "The log's URL is not of the form postgresql://USER:PASSWORD@HOST:PORT/DATABASE. "
            "Percent-encode any of @ / ? & % and space within a part, such as %40 for @."
        )
    return parameters


def shown_url(parameters: dict[str, str]) -> str:
    user = parameters.get("user")
    hosts = parameters.get("host", parameters.get("hostaddr", "")).split(",")
    ports = parameters.get("port", "").split(",")
    addresses = [
        (f"[{host}]" if ":" in host else host.replace("/", "%2F")) + (f":{port}" if port else "")
        for host, port in zip(hosts, ports * len(hosts), strict=False)
    ]
    database = parameters.get("dbname", "")
    return f"postgresql://{f'{user}@' if user else ''}{','.join(addresses)}/{database}"
