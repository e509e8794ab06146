"""What a seated player signs, and when its cut may be revealed. It does no I/O.

docs/records.md specifies both. Nothing here trusts the server beyond its first reply.
"""

import secrets
from collections.abc import Sequence
from hashlib import sha256
from itertools import zip_longest
from typing import Final

from grpc import StatusCode

from tablewright.v1.game_pb2 import Action
from tablewright.v1.log_pb2 import LedgerProof, PublicKey, Receipt
from tablewright.v1.referee_pb2 import ApplyRequest, GetGameResponse, SitRequest, Update
from tablewright.v1.table_pb2 import Roster, TableAction
from tablewright_client._errors import DataLoss
from tablewright_client._first_leaf import fault_in_proof
from tablewright_client._player_key import KEY_BYTES, PlayerKey

_CUT_BYTES: Final = 32


def claim(key: PlayerKey, game_id: str, token: str) -> SitRequest:
    """A request for the real token of a seat that the key holds."""
    signature = key._sign(b"tablewright/v1/claim" + game_id.encode() + token.encode())
    return SitRequest(game_id=game_id, token=token, public_key=key.public_key, claim=signature)


class Signer:
    """One key in one seat, with one cut or, in a round, none. Its handle's lock guards it."""

    def __init__(self, key: PlayerKey, game_id: str, invited: GetGameResponse) -> None:
        self._receipts: dict[tuple[int, bytes], Receipt] = {}
        """Each one that has been signed. Two that differ at one position prove a rewritten log."""
        self._key, self._game_id, self._seat = key, game_id, invited.seat
        self._setup, self._commitment = invited.setup, invited.update.commitment
        self._cut = secrets.token_bytes(_CUT_BYTES)
        promise = sha256(b"tablewright/v1/cut-hash" + self._cut).digest()
        self._cut_hash = b"" if invited.setup.round else promise
        self._cut_request_id = secrets.token_urlsafe(24)
        """One for every attempt, so that a watch and a catch-up that both cut get the same reply."""
        self._closing: Update | None = None
        """The only update that the cut answers. Its receipt is the proof that the roster had closed."""
        self._has_seen_deal = False
        self._seated_at: int | None = None
        """In a round, the position from which every roster must show this key in its seat."""
        self._fault = ""
        self._lacks_first_leaf = False
        self.ledger_head = ""
        """In an event, the head under which the server has shown the game's start."""

    def sitting(self, token: str, receipt: Receipt) -> SitRequest:
        request = claim(self._key, self._game_id, token)
        request.cut_hash = self._cut_hash
        request.receipt.CopyFrom(receipt)
        request.signature = self._sign(b"sitting", receipt, request.public_key + self._cut_hash)
        return request

    def sign(self, action: Action, receipt: Receipt) -> bytes:
        return self._sign(b"action", receipt, action.SerializeToString())

    def cutting(self, update: Update) -> ApplyRequest | None:
        """The request that reveals the cut, if that is due in an update which has been admitted."""
        if not self._is_cut_due(update):
            return None
        closing = self._closing = self._closing or update
        return ApplyRequest(
            state=closing.state,
            action=Action(table=TableAction(cut=TableAction.Cut(cut=self._cut))),
            request_id=self._cut_request_id,
            signature=self._sign(
                b"cutting", closing.receipt, self._cut + _promises(closing.roster)
            ),
        )

    def admit(self, update: Update) -> None:
        """Check the handle's next update. After one that fails, nothing is admitted or signed."""
        if self._may_unseat(update):
            self._seated_at = None
        self._fault = self._fault or self._fault_in(update)
        self._stop_at_fault()
        self._has_seen_deal |= update.roster.dealt

    def admit_seated(self, update: Update) -> None:
        """The first after the sitting. A round has no cut to check a roster for, so all are checked."""
        self._seated_at = update.position if self._setup.round else None
        self.admit(update)

    def admit_first_leaf(self, proof: LedgerProof, event: str, keys: Sequence[PublicKey]) -> None:
        """A game that is over needs none. So without one, only a last update is admitted."""
        self._lacks_first_leaf = not proof.leaves
        if proof.leaves:
            self._fault = self._fault or fault_in_proof(proof, self._game_id, event, keys)
            self._stop_at_fault()
            self.ledger_head = self.ledger_head or proof.head

    def receipts_with(self, latest: Receipt) -> list[Receipt]:
        """Those that it has signed and one more, each once, in order of position."""
        kept = self._receipts | {(latest.position, latest.digest): latest}
        return [kept[place] for place in sorted(kept)]

    def _fault_in(self, update: Update) -> str:
        if update.commitment != self._commitment:
            return "The server has changed the commitment that this player signed."
        if self._lacks_first_leaf and not update.HasField("outcome"):
            return "The server has not shown this game's start in the ledger."
        is_checked = self._seated_at is not None and not update.HasField("outcome")
        if is_checked and (fault := self._fault_in_roster(update.roster)):
            return fault
        if update.roster.dealt:
            return ""
        if self._has_seen_deal:
            return "The server has gone back to before the first deal."
        if self._closing and _promises(update.roster) != _promises(self._closing.roster):
            return "The server has changed the roster for which this player revealed its cut."
        return self._fault_in_roster(update.roster) if self._is_cut_due(update) else ""

    def _fault_in_roster(self, roster: Roster) -> str:
        if len(roster.places) != len(self._setup.players):
            return "The server's roster does not have one place for each player."
        own = roster.places[self._seat : self._seat + 1]
        if not any(place.public_key == self._key.public_key for place in own):
            return "The server's roster has another key in this player's seat."
        named_keys = self._setup.player_keys[: len(roster.places)]
        for seat, (place, named) in enumerate(zip_longest(roster.places, named_keys)):
            if not (place.public_key if self._setup.round else place.cut_hash):
                continue
            if (len(place.public_key), len(place.cut_hash)) != (KEY_BYTES, len(self._cut_hash)):
                return f"The server's roster has a malformed place for seat {seat}."
            if named and place.public_key != named:
                return f"The server's roster has another key than the one named for seat {seat}."
        return ""

    def _may_unseat(self, update: Update) -> bool:
        """A new invitation empties an open seat. The old token sees that once the round is over."""
        if self._seated_at is None or update.position <= self._seated_at:
            return False
        is_own = update.HasField("acting_seat") and update.acting_seat == self._seat
        return is_own and update.table_action.HasField("token_replaced")

    def _is_cut_due(self, update: Update) -> bool:
        roster = update.roster
        is_open_to_cuts = roster.closed and not self._has_seen_deal and not self._setup.round
        if not is_open_to_cuts or update.HasField("outcome"):
            return False
        own = roster.places[self._seat : self._seat + 1]
        return any(place.cut_hash == self._cut_hash and not place.has_cut for place in own)

    def _sign(self, kind: bytes, receipt: Receipt, body: bytes) -> bytes:
        self._stop_at_fault()
        copy = Receipt.FromString(receipt.SerializeToString())  # Or the whole update would be kept.
        self._receipts[receipt.position, receipt.digest] = copy
        seat = self._game_id.encode() + self._commitment + self._seat.to_bytes(1)
        place = seat + receipt.position.to_bytes(4) + receipt.digest
        return self._key._sign(b"tablewright/v1/" + kind + place + body)

    def _stop_at_fault(self) -> None:
        if self._fault:
            message = f"{self._fault} Keep this handle's receipts, as the proof."
            raise DataLoss(StatusCode.DATA_LOSS, "LOG_LOST_ENTRIES", message)


def _promises(roster: Roster) -> bytes:
    places = [b"\1" + p.public_key + p.cut_hash if p.cut_hash else b"\0" for p in roster.places]
    return bytes([len(places) % 256]) + b"".join(places)
