"""Writing a record: one game's signed entries as JSON Lines. docs/records.md specifies it."""

import json
from base64 import b64encode
from collections.abc import Mapping
from typing import Final

from tablewright.record.chain import Link

FORMAT: Final = "tablewright-record"
VERSION: Final = 1

LAST_LINE: Final = b'{"end": "tablewright-record"}\n'
"""Without it, a record is cut off."""


def first_line(
    game_id: str, finished: bool, public_keys: Mapping[str, bytes], ledger: object = None
) -> bytes:
    """`ledger` is the JSON of the game's proof, if it has one."""
    keys = [
        {"key_id": key_id, "public_key": b64encode(public_key).decode()}
        for key_id, public_key in sorted(public_keys.items())
    ]
    header: dict[str, object] = {
        "format": FORMAT,
        "version": VERSION,
        "game_id": game_id,
        "finished": finished,
        "keys": keys,
    }
    if ledger is not None:
        header["ledger"] = ledger
    return json.dumps(header).encode() + b"\n"


def entry_line(link: Link) -> bytes:
    return b'{"entry": "%b", "signature": "%b"}\n' % (
        b64encode(link.entry),
        b64encode(link.signature),
    )
