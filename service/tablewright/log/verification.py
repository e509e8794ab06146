"""Playing a game's entries through the rules, and checking all that each one claims.

An entry is sound if it says what the referee would have written. Nearly always its bytes are the very
same, so it is compared field by field only when they are not. Signatures are the caller's to check.
"""

from typing import Final

from google.protobuf.message import DecodeError

from tablewright.engine.game import ABORT, Game, Outcome
from tablewright.engine.open_state import chances_among
from tablewright.games.chance import MAX_SEED_BYTES, commitment_to
from tablewright.games.refusal import Reason, Refusal
from tablewright.games.table import Event
from tablewright.log.chain import Link
from tablewright.log.entries import (
    Deed,
    read_deed,
    replay_creation,
    replay_deed,
    write_deed,
    write_heading,
    write_result,
)
from tablewright.log.flaws import Flaw, Unsound
from tablewright.log.unknown import check_known
from tablewright.v1 import log_pb2
from tablewright.v1.log_pb2 import Entry

SIGNATURE_BYTES: Final = 64

_SEAT: Final[int] = log_pb2.SENDER_SEAT
_HOST: Final[int] = log_pb2.SENDER_HOST
_OPERATOR: Final[int] = log_pb2.SENDER_OPERATOR
_FAULTS_OF_CHANCE: Final = (Reason.IMPOSSIBLE_CHANCE, Reason.SCRIPT_EXHAUSTED)
_END_OF_TIME_MS: Final = 253_402_300_800_000  # The year 10000, which no date can be written for.


def read_entry(link: Link) -> Entry | None:
    """None if it is no entry.

    A link's hash runs the entry into the signature, so only the signature's length keeps them apart.
    """
    if len(link.signature) != SIGNATURE_BYTES or not link.entry:
        return None
    try:
        return Entry.FromString(link.entry)
    except DecodeError:
        return None


def opens(commitment: bytes, seed: bytes) -> bool:
    return 0 < len(seed) <= MAX_SEED_BYTES and commitment_to(seed) == commitment


class Playback:
    """`seed` must open the game's commitment. With none, deals are taken on the entries' word.

    Once `take` has failed, `game` is spoilt unless there is an `illegal` deed. The scores, the outcome
    and the counts stand as they did after the last sound entry.
    """

    def __init__(self, game_id: str, seed: bytes | None) -> None:
        self._game_id = game_id
        self.seed = seed
        self.position = 0
        """Of the entry to take next."""
        self.last_hash = b""
        self.game: Game | None = None
        self.scores: list[int] = []
        self.outcome: Outcome | None = None
        self.entry = Entry()
        self.deed: Deed | None = None
        self.events: list[Event] = []
        self.host_moves: list[int] = []
        """By seat, how many of its deeds the host has sent."""
        self.illegal: Deed | None = None
        """The deed that the rules have refused, which has left `game` as it was."""

    def take(self, link: Link) -> None:
        """Raises Unsound, or CannotJudge. An entry that is known only in part is never unsound."""
        entry = read_entry(link)
        if entry is None or link.position != self.position:
            raise Unsound(Flaw.UNREADABLE_ENTRY.name, "The entry is missing or cannot be read.")
        try:
            if not 0 <= entry.time_ms < _END_OF_TIME_MS:
                raise Unsound(Flaw.MALFORMED_ENTRY.name, "The entry's time is no date.")
            if self.game is None:
                game = self._take_creation(entry)
            else:
                game = self.game
                self._take_deed(game, entry, link.entry)
        except Refusal as refusal:
            check_known(Entry.FromString(link.entry))
            raise Unsound(refusal.code, refusal.message) from None
        except Unsound:
            check_known(Entry.FromString(link.entry))
            raise
        self.entry, self.scores, self.outcome = entry, game.table.scores, game.outcome
        self.last_hash = link.hash()
        self.position += 1

    def _take_creation(self, entry: Entry) -> Game:
        has_deed = entry.sender or entry.note or entry.HasField("seat") or entry.HasField("action")
        if has_deed or not entry.HasField("setup") or len(entry.commitment) != 32:
            raise Unsound(
                Flaw.MALFORMED_ENTRY.name,
                "The first entry must hold a setup and a commitment, and no action.",
            )
        game, self.events = replay_creation(entry, self.seed)
        self._compare(game, entry)
        self.game, self.host_moves = game, [0] * game.table.players
        return game

    def _take_deed(self, game: Game, entry: Entry, stored: bytes) -> None:
        game.check_running()
        deed = self.deed = read_deed(game, entry)
        _check_sender(deed)
        try:
            self.events = replay_deed(game, deed, entry)
        except Refusal as refusal:
            self.illegal = None if refusal.reason in _FAULTS_OF_CHANCE else deed
            raise
        heading = write_heading(
            self._game_id, self.position, self.last_hash, entry.key_id, entry.salt, entry.time_ms
        )
        written = b"".join([heading, write_deed(game, deed), write_result(game, self.events)])
        if written != stored or game.outcome is not None:
            if entry.HasField("setup") or entry.commitment or entry.action.HasField("text"):
                raise Unsound(
                    Flaw.MALFORMED_ENTRY.name,
                    "An action's entry must hold a typed action, and no setup or commitment.",
                )
            self._compare(game, entry)
        if deed.sender == _HOST and deed.seat is not None:
            self.host_moves[deed.seat] += 1

    def _compare(self, game: Game, entry: Entry) -> None:
        place = (entry.game_id, entry.position, entry.previous_hash)
        if place != (self._game_id, self.position, self.last_hash):
            raise Unsound(Flaw.BROKEN_CHAIN.name, "The entry does not follow the one before.")
        size = entry.ByteSize()
        entry.DiscardUnknownFields()
        if entry.ByteSize() != size:  # `take` goes on to name the field.
            raise Unsound(Flaw.MALFORMED_ENTRY.name, "The entry has a field that it may not.")
        due = Entry.FromString(write_result(game, self.events))
        if _chances(game, entry) != _chances(game, due):
            source = "the rules allow" if self.seed is None else "the committed seed gives"
            raise Unsound(Flaw.WRONG_DEAL.name, f"The deal or draw is not the one that {source}.")
        if entry.scores[:] != game.table.scores:
            raise Unsound(
                Reason.WRONG_SCORE.name,
                f"The entry claims {_spaced(entry.scores[:8]) or 'no score'}, "
                f"but the score is {_spaced(game.table.scores)}.",
            )
        if entry.events[:] != due.events[:]:
            raise Unsound(Flaw.WRONG_EVENTS.name, "The events are not those that the rules give.")
        if game.outcome is None and entry.seed:
            raise Unsound(Flaw.WRONG_SEED.name, "The entry reveals a seed, but the game goes on.")
        if game.outcome is not None and entry.seed != self.seed:
            raise Unsound(
                Flaw.WRONG_SEED.name,
                "The game ends without revealing the seed that it was committed to.",
            )


def _check_sender(deed: Deed) -> None:
    if deed.action is ABORT:
        if (deed.sender != _HOST and deed.sender != _OPERATOR) or deed.seat is not None:
            raise Unsound(
                Flaw.WRONG_SENDER.name, "An abort comes from the host or the operator, for no seat."
            )
    elif (deed.sender != _SEAT and deed.sender != _HOST) or deed.seat is None:
        raise Unsound(
            Flaw.WRONG_SENDER.name, "A move names its seat, and comes from that seat or the host."
        )
    elif deed.sender == _SEAT and deed.note:
        raise Unsound(Flaw.WRONG_SENDER.name, "Only the host or the operator adds a note.")


def _chances(game: Game, entry: Entry) -> list[object]:
    return [event for event in entry.events if chances_among(game.ruleset, [event])]


def _spaced(scores: list[int]) -> str:
    return " ".join([str(score) for score in scores])
