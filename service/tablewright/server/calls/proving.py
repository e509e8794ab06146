"""The proofs that a server gives: of a game's first leaf, and of both for its record."""

import asyncio
from collections.abc import Mapping
from contextlib import aclosing

from tablewright.checks.filing import valid_keys
from tablewright.checks.proofs import false_proof, imported_fields, read_proof, writable
from tablewright.games.refusal import Refusal
from tablewright.ledger.leaves import Kind
from tablewright.ledger.proofs import Proof
from tablewright.log.ledger import LeafRow
from tablewright.log.store import Store
from tablewright.log.values import StoredGame
from tablewright.record import json_lines
from tablewright.referee.reading.trusted import parse_entry
from tablewright.referee.reasons import ServiceReason
from tablewright.referee.running.referee import Referee
from tablewright.referee.signed_match import SignedMatch
from tablewright.v1.log_pb2 import LedgerProof


async def first_leaf(referee: Referee, stored: StoredGame) -> LedgerProof:
    proof = await _proof(referee, {Kind.START: (await referee.reader.first(stored)).latest})
    leaves = [
        LedgerProof.Leaf(index=index, text=text.decode(), path=path)
        for index, text, path in proof.leaves
    ]
    return LedgerProof(head=proof.head.note, leaves=leaves)


async def first_line(referee: Referee, stored: StoredGame, last: SignedMatch) -> bytes:
    """That of a record. It has only the keys that have signed it, so a new key does not change it."""
    store, game_id = referee.store, stored.game_id
    fields = await proof_for_record(referee, (await referee.reader.first(stored)).latest, last)
    keys = await asyncio.to_thread(valid_keys, store)
    signers = {proof.head.signer_among(keys)} if (proof := read_proof(fields)) else set()
    async with aclosing(referee.reader.pages(game_id, last.position + 1)) as pages:
        async for links in pages:
            signers.update(parse_entry(link).key_id for link in links)
    used = {key_id: key for key_id, key in keys.items() if key_id in signers}
    return json_lines.first_line(game_id, True, used, fields)


async def proof_for_record(referee: Referee, first: SignedMatch, last: SignedMatch) -> object:
    """As JSON. An imported game keeps what it came with, which may be None."""
    store, game_id = referee.store, first.game_id
    if (imported := await asyncio.to_thread(store.ledger.imported_proof, game_id)) is not None:
        return await asyncio.to_thread(_as_imported, store, game_id, imported)
    await referee.reader.check_not_archived(game_id)  # Its row of `imports` would have gone.
    return (await _proof(referee, {Kind.START: first, Kind.END: last})).as_json()


def _as_imported(store: Store, game_id: str, stored: bytes) -> object:
    fields, ends = imported_fields(stored), sorted(store.ends([game_id]), key=lambda e: e.position)
    if fields is not None and false_proof(fields, ends, valid_keys(store)):
        raise Refusal(
            ServiceReason.LOG_LOST_ENTRIES,
            "The proof that this game was imported with is damaged. Tell the operator.",
        )
    return writable(fields)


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
