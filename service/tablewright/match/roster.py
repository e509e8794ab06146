"""A table at which players sign: the key in each seat, and the cuts that go into the shuffle.

These rules say which key may sign what, and when. They verify no signature. docs/records.md specifies them.
"""

from hashlib import sha256
from typing import Final

from tablewright.games.refusal import Reason, Refusal
from tablewright.match.deeds import BY_HOST, BY_SEAT, Deed
from tablewright.match.reasons import Breach, SigningReason, TableReason
from tablewright.match.seating import Seating
from tablewright.match.table_actions import COME_BACK, LEAVE, Cut, Sit

PLAYERS_SIGN: Final = "players_sign"
"""The feature that such a game needs."""

KEY_BYTES: Final = 32
CUT_BYTES: Final = 32
"""Of a cut, and of its hash."""

_CUT_LABEL: Final = b"tablewright/v1/cut-hash"


class Roster:
    """Its lists are by seat, with empty bytes for none. They are replaced, never changed."""

    def __init__(self, game_id: str, named_keys: list[bytes]) -> None:
        nothing = [b""] * len(named_keys)
        self.game_id = game_id
        """It goes into the seed, and is not kept after the deal."""
        self.named_keys = named_keys
        self.keys = nothing
        self.cut_hashes = nothing
        """A key has none in a round, or if it has come after the roster closed."""
        self.cuts: list[bytes] | None = nothing
        """None once they have gone into the seed."""
        self.is_closed = False
        self.signed_at = [0] * len(named_keys)
        """The position of the seat's last signed entry."""
        self.moved_at = 0
        """The position of the last move, the first deal or the closing, whichever came last."""

    def is_dealt(self) -> bool:
        return self.cuts is None

    def has_cut(self, seat: int) -> bool:
        return bool(self.cut_hashes[seat] if self.cuts is None else self.cuts[seat])

    def owes_cut(self, seat: int) -> bool:
        return bool(self.cut_hashes[seat]) and not self.has_cut(seat)

    def promises(self) -> bytes:
        """What a cut is signed with. From the closing to the deal, nothing can change it."""
        places = [
            b"\1" + key + cut_hash if cut_hash else b"\0"
            for key, cut_hash in zip(self.keys, self.cut_hashes, strict=True)
        ]
        return bytes([len(places)]) + b"".join(places)

    def admit(self, deed: Deed, position: int) -> "Roster":
        """A copy for the entry at a position, if the deed's sender may speak for its seat."""
        twin = Roster(self.game_id, self.named_keys)
        twin.keys, twin.cut_hashes, twin.cuts = self.keys, self.cut_hashes, self.cuts
        twin.is_closed, twin.signed_at = self.is_closed, self.signed_at
        twin.moved_at = position if deed.is_move() else self.moved_at
        seat = deed.seat
        if seat is not None and deed.sender == BY_HOST:
            self._check_host(deed, seat)
        if seat is not None and deed.sender == BY_SEAT:
            if isinstance(deed.action, Sit):
                self.check_free(seat, deed.action.public_key)
            self._check_answer(deed, seat, position)
            twin.signed_at = self.signed_at[:]
            twin.signed_at[seat] = position
        return twin

    # The next five are for a copy from `admit`.

    def seat(self, seat: int, key: bytes, cut_hash: bytes, in_round: bool) -> None:
        if in_round and cut_hash:
            raise Refusal(
                Reason.MALFORMED_REQUEST,
                "This game shares its deals with others, so nobody cuts. Sit with no cut's hash.",
            )
        if len(key) != KEY_BYTES or not (in_round or len(cut_hash) == CUT_BYTES):
            raise Refusal(Reason.MALFORMED_REQUEST, "A key and a cut's hash have 32 bytes each.")
        if self.keys[seat] and self.is_closed:
            raise Refusal(
                SigningReason.ROSTER_CLOSED,
                "The roster has closed with this key in it."
                if in_round
                else "The roster has closed with the cut that this key promised before. If that "
                "cut is lost, the game cannot be dealt, and the host must abort it.",
            )
        self.keys = _with(self.keys, seat, key)
        if not self.is_closed:
            self.cut_hashes = _with(self.cut_hashes, seat, cut_hash)

    def close_if_full(self, seating: Seating, position: int) -> bool:
        """Whether it closes now."""
        is_full = all(key or seating.is_bot(seat) for seat, key in enumerate(self.keys))
        if self.is_closed or not is_full:
            return False
        if not any(self.keys):
            raise Refusal(
                Reason.AWAITING_PLAYERS, "The bot may not hold every seat: a player must sit."
            )
        self.is_closed, self.moved_at = True, position
        return True

    def skip_cuts(self) -> None:
        self.cuts = None

    def take_cut(self, seat: int, cut: bytes, position: int) -> list[bytes] | None:
        """All the cuts, if this was the last."""
        if not self.is_closed:
            raise Refusal(Reason.AWAITING_PLAYERS, "Nobody cuts while a seat is empty.")
        if self.cuts is None or not self.owes_cut(seat):
            raise Refusal(TableReason.NO_EFFECT, f"No cut is due from seat {seat}.")
        if len(cut) != CUT_BYTES or hash_of_cut(cut) != self.cut_hashes[seat]:
            raise Refusal(
                SigningReason.CUT_MISMATCH, f"The cut is not the one that seat {seat} has promised."
            )
        cuts = self.cuts = _with(self.cuts, seat, cut)
        if any(self.owes_cut(each) for each in range(len(cuts))):
            return None
        self.cuts, self.moved_at = None, position
        return cuts

    def invite_again(self, seat: int) -> None:
        """A named key keeps its seat, so that the host cannot shut its player out."""
        if self.named_keys[seat]:
            return
        if self.is_closed and not self.is_dealt() and self.cut_hashes[seat]:
            raise Refusal(
                SigningReason.ROSTER_CLOSED,
                f"The roster has closed, so seat {seat} keeps its key until the first deal.",
            )
        self.keys, self.cut_hashes = _with(self.keys, seat, b""), _with(self.cut_hashes, seat, b"")

    def check_free(self, seat: int, key: bytes) -> None:
        """It comes first, so that the loser of a race for a seat is not told to try again."""
        if self.named_keys[seat] not in (b"", key):
            raise Refusal(
                SigningReason.WRONG_PLAYER_KEY, f"Seat {seat} is kept for another player's key."
            )
        if self.keys[seat] not in (b"", key):
            raise Refusal(SigningReason.SEAT_TAKEN, f"Another key has sat down in seat {seat}.")

    def _check_host(self, deed: Deed, seat: int) -> None:
        """It may not move for an empty seat either, since a refusal would tell it of the cards."""
        if deed.is_move():
            raise Refusal(
                Breach.WRONG_SENDER, "Where players sign, the host does not move or resign."
            )
        if self.keys[seat] and (deed.action is LEAVE or deed.action is COME_BACK):
            raise Refusal(
                Breach.WRONG_SENDER, f"Only the key in seat {seat} leaves it or returns to it."
            )

    def _check_answer(self, deed: Deed, seat: int, position: int) -> None:
        """A table action may lag behind moves, since a seat that has left cannot keep up with bots.

        A cut may not lag behind the closing. Or an operator could get it for a roster that it has not
        logged, and then log that roster only if it liked the deals.
        """
        if deed.signed is None:
            raise Refusal(
                SigningReason.UNSIGNED_ACTION,
                "Players sign at this table, and the action has no signature. Sit down with a key.",
            )
        earliest = max(self.signed_at[seat], self.moved_at if deed.is_move() else 0)
        if isinstance(deed.action, Cut) and not self.is_dealt():
            earliest = self.moved_at  # It serves once anyway, and is repeated until it is taken.
        if not earliest <= deed.signed.answers < position:
            raise Refusal(
                Breach.STALE_SIGNATURE,
                f"The signature answers position {deed.signed.answers}. Only one that answers "
                f"position {earliest} or a later entry can serve here.",
            )


def new_roster(game_id: str, named_keys: list[bytes], players: int, seating: Seating) -> Roster:
    """`named_keys` is as in a setup: one for every seat, or none at all."""
    if len(seating.levels) == players:
        raise Refusal(Reason.BAD_BOT, "Where players sign, one seat at least must be a person's.")
    if len(named_keys) not in (0, players):
        raise Refusal(
            SigningReason.BAD_PLAYER_KEY,
            f"`player_keys` needs just one item for each of the {players} seats. "
            "Leave an item empty for a seat that is open.",
        )
    for seat, key in enumerate(named_keys):
        if key and (len(key) != KEY_BYTES or seat in seating.levels):
            fault = "is a bot's" if seat in seating.levels else f"has one of {len(key)} bytes"
            raise Refusal(
                SigningReason.BAD_PLAYER_KEY,
                f"`player_keys` takes keys of 32 bytes for people's seats, but seat {seat} {fault}.",
            )
    return Roster(game_id, named_keys or [b""] * players)


def hash_of_cut(cut: bytes) -> bytes:
    return sha256(_CUT_LABEL + cut).digest()


def fingerprint(public_key: bytes) -> str:
    """A player's key, short enough for people to compare."""
    return sha256(public_key).hexdigest()[:16]


def no_signing() -> Refusal:
    return Refusal(SigningReason.NO_SIGNING, "Players do not sit down or sign at this table.")


def _with(items: list[bytes], seat: int, item: bytes) -> list[bytes]:
    return [*items[:seat], item, *items[seat + 1 :]]
