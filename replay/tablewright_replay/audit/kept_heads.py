"""Reading what an auditor gives with --ledger-head."""

import io
import re
from collections.abc import Iterator
from typing import Final

from tablewright.facade.audit import Head, KeptHead, json_lines, read_head, read_proof
from tablewright_replay.audit.trust import heads_in_receipts, read_text
from tablewright_replay.errors import BadInput
from tablewright_replay.sources.records import RecordSource

_LINE_END: Final = re.compile(r"[ \t]*(?:\r\n?|\n)")


def read_kept_heads(path: str, shown_keys: dict[str, bytes]) -> list[KeptHead]:
    """From a head's text, from records or from receipts. A record's keys are added to `shown_keys`."""
    try:
        text = read_text(path).strip()
        if not text.startswith("{"):
            heads = [_written_head(text)]
        elif f'"{json_lines.FORMAT}"' in text.partition("\n")[0]:
            records = RecordSource(path, io.StringIO(text, newline=None))
            heads = list(_heads_in_records(records))
            shown_keys |= records.keys()
        else:
            heads = heads_in_receipts(path, text)
        if not heads:
            raise ValueError(
                "it carries none. A finished game's record does, as do a signing client's "
                "receipts in an event"
            )
    except ValueError as error:
        raise BadInput(f"Cannot use {path} as a head: {error}.") from None
    return [KeptHead(path, head) for head in heads]


def _written_head(text: str) -> Head:
    """An editor or a shell may have changed the ends of its lines."""
    head = read_head(_LINE_END.sub("\n", text) + "\n")
    if head is None:
        raise ValueError("it is not a head as /ledger/checkpoint gives it, a record or a receipt")
    return head


def _heads_in_records(records: RecordSource) -> Iterator[Head]:
    for game in records.games():
        if game.claim.carried_proof is not None:
            proof = read_proof(game.claim.carried_proof)
            if proof is None:
                raise ValueError(f"the proof in the record of {game.game_id} is damaged")
            yield proof.head
