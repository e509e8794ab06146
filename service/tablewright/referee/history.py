"""Deriving a game from its entries.

The server seals what it derives, and will then sign on top of it. So it trusts only entries that its
own keys have signed: otherwise whoever can write to the database could have a forgery countersigned.
"""

from collections.abc import Mapping
from copy import copy

from tablewright.games.chance import commitment_to
from tablewright.games.refusal import Refusal
from tablewright.games.table import Event
from tablewright.log.chain import Link
from tablewright.log.entries import read_deed, replay_creation, replay_deed
from tablewright.log.verification import read_entry
from tablewright.referee.reasons import ServiceReason
from tablewright.referee.standing import Standing, standing_at
from tablewright.v1.game_pb2 import Setup
from tablewright.v1.log_pb2 import Entry


def damaged(position: int, fault: str) -> Refusal:
    return Refusal(
        ServiceReason.LOG_LOST_ENTRIES,
        f"The log's entry at position {position} {fault}. Tell the operator.",
    )


def parse_entry(link: Link) -> Entry:
    entry = read_entry(link)
    if entry is None:
        raise damaged(link.position, "cannot be read")
    return entry


def check_signature(link: Link, public_keys: Mapping[str, bytes]) -> Entry:
    entry = parse_entry(link)
    public_key = public_keys.get(entry.key_id)
    if public_key is None or not link.is_signed_by(public_key):
        raise damaged(link.position, "is not signed with any of this server's keys")
    return entry


class History:
    """Plays a game's entries in order. `standing.game` changes in place as it goes."""

    standing: Standing
    """Not there before the first entry."""

    def __init__(self, seed: bytes) -> None:
        self._seed = seed
        self.next_position = 0
        self.setup = Setup()
        self.events: list[Event] = []
        """Those of the latest entry."""

    def is_over(self) -> bool:
        return self.next_position > 0 and self.standing.game.outcome is not None

    def copy(self) -> "History":
        twin = copy(self)
        if self.next_position > 0:
            at = self.standing
            twin.standing = Standing(
                at.game_id, at.game.copy(), at.link_hash, at.digest, at.key_id, at.signature
            )
        return twin

    def check(self, links: list[Link], public_keys: Mapping[str, bytes] | None) -> list[Entry]:
        """The entries to play next. With no keys, their signer is already known."""
        entries = [parse_entry(link) for link in links]
        previous_hash = self.standing.link_hash if self.next_position > 0 else b""
        for link, entry in zip(links, entries, strict=True):
            if entry.previous_hash != previous_hash or entry.position != link.position:
                raise damaged(link.position, "does not follow the one before")
            previous_hash = link.hash()
        if public_keys is not None:
            check_signature(links[-1], public_keys)
        return entries

    def play(self, link: Link, entry: Entry) -> None:
        """`entry` is from `check`."""
        if self.next_position == 0:
            if entry.commitment != commitment_to(self._seed):
                raise damaged(0, "does not commit to the game's seed")
            self.setup = entry.setup
            game, self.events = replay_creation(entry, self._seed)
            game.given_names = []  # They would only lengthen every sealed state.
        else:
            game = self.standing.game
            self.events = replay_deed(game, read_deed(game, entry), entry)
        self.standing = standing_at(game, link, entry.key_id)
        self.next_position = game.position + 1
