"""Deriving a game from its entries.

The server seals what it derives, and will then sign on top of it. So it trusts only entries that its
own keys have signed: otherwise whoever can write to the database could have a forgery countersigned.
"""

from collections.abc import Mapping

from tablewright.checks.flaws import CannotJudge
from tablewright.checks.playback import read_entry
from tablewright.checks.unknown import check_features, check_known
from tablewright.engine.rulesets import is_built_in
from tablewright.games.chance import commitment_to
from tablewright.games.refusal import Reason, Refusal, quote
from tablewright.match.match import Match
from tablewright.record.chain import Link
from tablewright.record.entries import read_deed, replay_creation
from tablewright.referee.reasons import ServiceReason, cannot_referee
from tablewright.referee.signed_match import SignedMatch, signed_match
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


def _check_signature(link: Link, entry: Entry, public_keys: Mapping[str, bytes]) -> None:
    public_key = public_keys.get(entry.key_id)
    if public_key is None or not link.is_signed_by(public_key):
        raise damaged(link.position, "is not signed with any of this server's keys")


class History:
    """Plays a game's entries in order. A shallow copy goes on by itself."""

    latest: SignedMatch
    """Not there before the first entry."""

    def __init__(self, seed: bytes) -> None:
        self._seed = seed
        self.next_position = 0
        self.setup = Setup()

    @classmethod
    def after(cls, signed: SignedMatch) -> "History":
        """It goes on from a position that is trusted, and lacks the setup."""
        history = cls(signed.match.game.seed)
        history.skip_to(signed)
        return history

    def skip_to(self, signed: SignedMatch) -> None:
        """To a position of this game that is trusted."""
        self.latest, self.next_position = signed, signed.match.position + 1

    def is_over(self) -> bool:
        return self.next_position > 0 and self.latest.match.game.outcome is not None

    def check(self, links: list[Link], public_keys: Mapping[str, bytes]) -> list[Entry]:
        """The entries to play next. The last one's signature vouches for them all."""
        entries = [parse_entry(link) for link in links]
        previous_hash = self.latest.link_hash if self.next_position > 0 else b""
        for link, entry in zip(links, entries, strict=True):
            if entry.previous_hash != previous_hash or entry.position != link.position:
                raise damaged(link.position, "does not follow the one before")
            previous_hash = link.hash()
        _check_signature(links[-1], entries[-1], public_keys)
        return entries

    def play(self, link: Link, entry: Entry) -> None:
        """`entry` is from `check`."""
        if self.next_position == 0:
            if entry.commitment != commitment_to(self._seed):
                raise damaged(0, "does not commit to the game's seed")
            self.setup = entry.setup
        try:
            check_features(entry)
            match = self._match_after(entry)
        except CannotJudge as unknown:
            raise cannot_referee(unknown.message) from None
        self.latest = signed_match(match, link, entry.key_id)
        self.next_position = match.position + 1

    def _match_after(self, entry: Entry) -> Match:
        try:
            if self.next_position == 0:
                return replay_creation(entry, self._seed)
            before = self.latest.match
            return before.after(read_deed(before, entry), entry.time_ms)
        except Refusal as refusal:
            check_known(entry)
            if refusal.reason is Reason.PLUGIN_FAULT:
                raise
            ruleset = self.setup.ruleset or self.latest.match.game.ruleset.name
            # Why the rules refuse a move may name hidden cards, and any token can ask for a replay.
            if is_built_in(ruleset):
                raise damaged(entry.position, "is against the rules") from None
            raise Refusal(
                Reason.PLUGIN_FAULT,
                f"The plug-in for {quote(ruleset)} now refuses the entry at position "
                f"{entry.position}, which it once took.",
            ) from refusal
