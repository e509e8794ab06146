"""The entry by which the operator ends a damaged game.

An abort would follow the last entry, and so vouch for whatever a forger had written. A closing entry
follows nothing. It takes the next position, so that no move can, and it pins the damaged entries as
they are, so that later changes to them show.
"""

from collections.abc import Sequence
from hashlib import sha256
from typing import Final

from tablewright.checks.playback import read_entry
from tablewright.record.chain import Link
from tablewright.v1.game_pb2 import Action
from tablewright.v1.log_pb2 import SENDER_OPERATOR, Entry

_LABEL: Final = b"tablewright/v1/closing"


def write_closing(links: Sequence[Link], seed: bytes | None, note: str) -> bytes:
    """All but the heading. It keeps the seed that the log kept, right or wrong."""
    return Entry(
        commitment=_pin(links),
        sender=SENDER_OPERATOR,
        action=Action(abort=Action.Abort()),
        note=note,
        seed=seed or b"",
    ).SerializeToString()


def is_closed(links: Sequence[Link]) -> bool:
    """Whether the last entry closes just those before it. Its signature is the caller's to check."""
    last = read_entry(links[-1]) if links else None
    if last is None or last.previous_hash or last.sender != SENDER_OPERATOR:
        return False
    place = (links[-1].game_id, len(links) - 1)
    return (last.game_id, last.position) == place and last.commitment == _pin(links[:-1])


def _pin(links: Sequence[Link]) -> bytes:
    return sha256(b"".join([_LABEL, *(link.digest() + link.hash() for link in links)])).digest()
