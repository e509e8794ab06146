"""The proofs that a server gives: of a game's first leaf, and of both for its record."""

import asyncio
import json
from collections.abc import Mapping

from tablewright.checks.filing import valid_keys
from tablewright.games.refusal import Refusal
from tablewright.ledger.leaves import Kind
from tablewright.ledger.proofs import Proof
from tablewright.log.ledger import LeafRow
from tablewright.log.store import Store
from tablewright.referee.reasons import ServiceReason
from tablewright.referee.running.referee import Referee
from tablewright.referee.signed_match import SignedMatch
from tablewright.v1.log_pb2 import LedgerProof


async def first_leaf(referee: Referee, first: SignedMatch) -> LedgerProof:
    proof = await _proof(referee, {Kind.START: first})
    leaves = [
        LedgerProof.Leaf(index=index, text=text.decode(), path=path)
        for index, text, path in proof.leaves
    ]
    return LedgerProof(head=proof.head.note, leaves=leaves)


async def proof_for_record(referee: Referee, first: SignedMatch, last: SignedMatch) -> object:
    """As JSON. An imported game keeps what it came with, which may be None."""
    imported = await asyncio.to_thread(referee.store.ledger.imported_proof, first.game_id)
    if imported is not None:
        return json.loads(imported or "null")
    await referee.reader.check_not_archived(first.game_id)  # Its row of `imports` would have gone.
    return (await _proof(referee, {Kind.START: first, Kind.END: last})).as_json()


async def _proof(referee: Referee, entries: Mapping[Kind, SignedMatch]) -> Proof:
    *_, (latest, signed) = entries.items()
    leaves = await referee.ledger.leaves_of(signed.game_id, through=latest)
    rows = [
        row
        for kind, signed in entries.items()
        if (row := leaves.get(kind))
        and (leaf := row.game_leaf())
        and leaf.entry_hash == signed.link_hash
    ]
    is_whole = len(rows) == len(entries)
    if is_whole and (proof := await asyncio.to_thread(_checked_proof, referee.store, rows)):
        return proof
    raise Refusal(
        ServiceReason.LOG_LOST_ENTRIES,
        "The ledger does not agree with the game's entries. Tell the operator.",
    )


def _checked_proof(store: Store, rows: list[LeafRow]) -> Proof | None:
    proof = store.ledger.prove(rows)
    return proof if proof.holds() and proof.head.signer_among(valid_keys(store)) else None
