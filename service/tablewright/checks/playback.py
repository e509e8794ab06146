"""Playing a game's entries through the rules, and checking all that each one claims.

The audit, the operator's commands and a server that reads its log all do it here.

An entry is sound if it says what the referee would have written. Nearly always its bytes are the very
same, so it is compared field by field only when they are not. The caller checks the server's signatures.
"""

from typing import Final

from google.protobuf.message import DecodeError

from tablewright.checks.flaws import CannotJudge, Flaw, Unsound, by_the_rules_of
from tablewright.checks.signatures import Signatures
from tablewright.checks.unknown import check_known
from tablewright.engine.chance import opens
from tablewright.engine.game import Game
from tablewright.engine.open_state import chances_among
from tablewright.games.refusal import Reason, Refusal
from tablewright.games.table import MAX_PLAYERS
from tablewright.match.deeds import BY_CLOCK, BY_HOST, Deed
from tablewright.match.match import Match
from tablewright.match.reasons import Breach, SigningReason
from tablewright.record.chain import Link
from tablewright.record.entries import (
    features_needed,
    read_deed,
    replay_creation,
    replay_exactly,
    script_from,
    write_result,
)
from tablewright.record.snapshots import has_snapshot
from tablewright.v1.game_pb2 import Setup
from tablewright.v1.log_pb2 import Entry

SIGNATURE_BYTES: Final = 64

_NO_FAULT_OF_THE_MOVE: Final = (
    Reason.IMPOSSIBLE_CHANCE,
    Reason.SCRIPT_EXHAUSTED,
    *Breach,
    *SigningReason,
)
_END_OF_TIME_MS: Final = 253_402_300_800_000  # The year 10000, which no date can be written for.


def _is_whole(link: Link) -> bool:
    """A link's hash runs the entry into the signature, so only the signature's length keeps them apart."""
    return len(link.signature) == SIGNATURE_BYTES and len(link.entry) > 0


def read_entry(link: Link) -> Entry | None:
    """None if it is no entry."""
    if not _is_whole(link):
        return None
    try:
        return Entry.FromString(link.entry)
    except DecodeError:
        return None


class Playback:
    """With no `seed`, deals are taken on the entries' word.

    `is_own` is for a server that reads what it has signed: it has checked the players' signatures before.
    """

    def __init__(self, game_id: str, seed: bytes | None, is_own: bool = False) -> None:
        self.game_id = game_id
        self.seed = seed
        self._is_own = is_own
        self._signatures: Signatures | None = None
        """If players sign."""
        self.match: Match | None = None
        """As the last sound entry left it."""
        self.last_hash = b""
        self.setup: Setup | None = None
        """Once the first entry has been taken."""
        self.milestones: dict[int, Match] = {}
        """The match at each position so far that may have a snapshot."""
        self._moves = [[0] * MAX_PLAYERS for _ in range(BY_CLOCK + 1)]
        """By sender and seat."""
        self.hosts_deeds: dict[int, Deed] = {}
        """By position, all that the host has done but for moves of the game's own rules."""
        self.illegal: Deed | None = None
        """The move that the rules have refused."""

    @property
    def position(self) -> int:
        """Of the entry to take next."""
        return 0 if self.match is None else self.match.position + 1

    def moves_by(self, sender: int) -> list[int]:
        """By seat, how many of its moves have come from this sender."""
        players = 0 if self.match is None else self.match.game.table.players
        return self._moves[sender][:players]

    def skip_to(self, match: Match, last_hash: bytes) -> None:
        """To a position that is trusted."""
        self.match, self.last_hash = match, last_hash

    def take(self, link: Link) -> Match:
        """Raises Unsound, or CannotJudge. An entry that is known only in part is never unsound."""
        match = self._take_exactly(link) or self._take_by_fields(link)
        self.match, self.last_hash = match, link.hash()
        if self._signatures is not None:
            self._signatures.note(link.digest())
        if has_snapshot(match):
            self.milestones[match.position] = match
        deed = match.deed
        if deed is not None and deed.seat is not None and deed.is_move():
            self._moves[deed.sender][deed.seat] += 1
        if deed is not None and deed.sender == BY_HOST and (deed.gives_up() or not deed.is_move()):
            self.hosts_deeds[match.position] = deed
        return match

    def _take_exactly(self, link: Link) -> Match | None:
        """None leaves it to `_take_by_fields`, as it does a game's first and last entries."""
        before = self.match
        if before is None or link.position != self.position or not _is_whole(link):
            return None
        match = replay_exactly(before, self.game_id, self.last_hash, link.entry)
        if match is None or match.game.outcome is not None or match.time_ms >= _END_OF_TIME_MS:
            return None
        if self._signatures is not None and match.deed is not None:
            try:
                self._signatures.check(before, match.deed)
            except Refusal:
                return None
        return match

    def _take_by_fields(self, link: Link) -> Match:
        entry = read_entry(link)
        if entry is None or link.position != self.position:
            raise Unsound(Flaw.UNREADABLE_ENTRY.name, "The entry is missing or cannot be read.")
        if self.match is None and self.seed is not None and not opens(entry.commitment, self.seed):
            raise Unsound(Flaw.WRONG_SEED.name, "The seed is not the one that the game commits to.")
        try:
            if not 0 <= entry.time_ms < _END_OF_TIME_MS:
                raise Unsound(Flaw.MALFORMED_ENTRY.name, "The entry's time is no date.")
            if self.match is None:
                return self._take_creation(entry)
            return self._take_deed(self.match, entry)
        except Refusal as refusal:
            check_known(Entry.FromString(link.entry))
            if refusal.reason is Reason.PLUGIN_FAULT:
                raise CannotJudge(refusal.code, refusal.message) from refusal
            if isinstance(refusal.reason, Reason):
                raise self._against_rules(entry, refusal.code, refusal.message) from refusal
            raise Unsound(refusal.code, refusal.message) from refusal
        except Unsound:
            check_known(Entry.FromString(link.entry))
            raise

    def _take_creation(self, entry: Entry) -> Match:
        has_deed = entry.sender or entry.note or entry.HasField("seat") or entry.HasField("action")
        has_deed = has_deed or entry.HasField("signed")
        if has_deed or not entry.HasField("setup") or len(entry.commitment) != 32:
            raise Unsound(
                Flaw.MALFORMED_ENTRY.name,
                "The first entry must hold a setup and a commitment, and no action.",
            )
        match = replay_creation(entry, self.seed)
        self._compare(match, entry)
        self.setup = entry.setup
        if match.roster is not None and not self._is_own:
            self._signatures = Signatures(self.game_id, entry.commitment)
        return match

    def _take_deed(self, before: Match, entry: Entry) -> Match:
        before.game.check_running()  # An entry after the end is that, whatever its action.
        deed = read_deed(before, entry)
        if self._signatures is not None:
            self._signatures.check(before, deed)
        try:
            match = script_from(entry, before).after(deed, entry.time_ms)
        except Refusal as refusal:
            is_illegal = deed.is_move() and refusal.reason not in _NO_FAULT_OF_THE_MOVE
            self.illegal = deed if is_illegal else None
            raise
        if entry.HasField("setup") or entry.commitment or entry.action.HasField("text"):
            raise Unsound(
                Flaw.MALFORMED_ENTRY.name,
                "An action's entry must hold a typed action, and no setup or commitment.",
            )
        self._compare(match, entry)
        return match

    def _compare(self, match: Match, entry: Entry) -> None:
        game = match.game
        place = (entry.game_id, entry.position, entry.previous_hash)
        if place != (self.game_id, match.position, self.last_hash):
            raise Unsound(Flaw.BROKEN_CHAIN.name, "The entry does not follow the one before.")
        size = entry.ByteSize()
        entry.DiscardUnknownFields()
        if entry.ByteSize() != size:  # `take` goes on to name the field.
            raise Unsound(Flaw.MALFORMED_ENTRY.name, "The entry has a field that it may not.")
        needs = features_needed(match, entry.setup)
        if entry.needs[:] != needs:
            raise self._against_rules(
                entry,
                Flaw.MALFORMED_ENTRY.name,
                f"The entry's `needs` must name {' and '.join(needs) or 'no feature'}.",
            )
        due = Entry.FromString(write_result(match))
        has_its_events = entry.events[:] == due.events[:]
        if not has_its_events and _chances(game, entry) != _chances(game, due):
            source = "the rules allow" if self.seed is None else "the committed seed gives"
            raise self._against_rules(
                entry, Flaw.WRONG_DEAL.name, f"The deal or draw is not the one that {source}."
            )
        if entry.scores[:] != game.table.scores:
            raise self._against_rules(
                entry,
                Reason.WRONG_SCORE.name,
                f"The entry claims {_spaced(entry.scores[:8]) or 'no score'}, "
                f"but the score is {_spaced(game.table.scores)}.",
            )
        if not has_its_events:
            raise self._against_rules(
                entry, Flaw.WRONG_EVENTS.name, "The events are not those that the rules give."
            )
        if game.outcome is None and entry.seed:
            raise Unsound(Flaw.WRONG_SEED.name, "The entry reveals a seed, but the game goes on.")
        if game.outcome is not None and entry.seed != self.seed:
            raise Unsound(
                Flaw.WRONG_SEED.name,
                "The game ends without revealing the seed that it was committed to.",
            )

    def _against_rules(self, entry: Entry, reason: str, message: str) -> Unsound:
        game = entry.setup.ruleset if self.match is None else self.match.game.ruleset.name
        return Unsound(reason, by_the_rules_of(game, message))


def _chances(game: Game, entry: Entry) -> list[object]:
    return [event for event in entry.events if chances_among(game.ruleset, [event])]


def _spaced(scores: list[int]) -> str:
    return " ".join([str(score) for score in scores])
