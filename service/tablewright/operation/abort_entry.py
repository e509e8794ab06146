"""The operator's abort: a signed entry that ends a game, with no token."""

from collections.abc import Mapping, Sequence
from typing import Final

from tablewright.checks.breaks import misfit_of, signer_of
from tablewright.checks.filing import valid_keys
from tablewright.checks.flaws import CannotJudge, Unsound
from tablewright.checks.playback import Playback, read_entry
from tablewright.checks.unknown import check_features, check_fields
from tablewright.engine.game import ABORT
from tablewright.games.refusal import Reason
from tablewright.games.ruleset import PLUGINS
from tablewright.log.errors import LogUnreadable
from tablewright.log.store import Store
from tablewright.log.values import PAGE, Append
from tablewright.match.deeds import BY_OPERATOR, Deed
from tablewright.record.chain import Link
from tablewright.referee.keys.keyring import Key, Keyring, KeysError
from tablewright.referee.keys.signing import now_ms, sign, sign_deed
from tablewright.v1.game_pb2 import ENDING_ABORTED, Action, Event, Outcome
from tablewright.v1.log_pb2 import SENDER_OPERATOR, Entry

_WANT_OF_A_PLUGIN: Final = (Reason.UNKNOWN_RULESET.name, Reason.PLUGIN_FAULT.name)

LOST_KEYS_WARNING: Final = (
    "Trusting the log's own public keys: a game forged by someone who could write to the log "
    "would be ended and signed like any other."
)


class DamagedGame(LogUnreadable):
    def __init__(self, game_id: str) -> None:
        super().__init__(f"The game {game_id} is damaged. `audit` will say where.")


def trusted_keys(keyring: Keyring, store: Store, lost_keys: bool) -> dict[str, bytes]:
    """Whoever can write to the log can add a public key, so those count only on the operator's word."""
    return (valid_keys(store) if lost_keys else {}) | keyring.public_keys()


class Aborter:
    """Follows one running game, and signs the entry that would end it.

    That entry vouches for all before it, so each must be sound, under a signature that is trusted.
    If the game's plug-in is missing or fails, the chain and that signature have to do.
    """

    def __init__(self, game_id: str, seed: bytes, key: Key, trusted: Mapping[str, bytes]) -> None:
        self._game_id = game_id
        self._seed = seed
        self._playback = Playback(game_id, seed)
        self._key = key
        self._trusted = trusted
        self._last: Link | None = None
        self._needs_plugin = False
        self.caveat = ""
        """If some entries could not be played, sentences that say which and why."""

    def follow(self, links: Sequence[Link]) -> None:
        if links:
            self._check_signer(links[-1])
        for link in links:
            try:
                self._take(link)
            except Unsound:
                raise DamagedGame(self._game_id) from None
            except CannotJudge as unknown:
                raise LogUnreadable(
                    f"The game {self._game_id} needs a later release to end it. {unknown.message}"
                ) from None
            self._last = link

    def sign(self, note: str) -> Append | None:
        """None if the game is over."""
        if self._last is None:
            raise DamagedGame(self._game_id)
        last, previous_hash = Entry.FromString(self._last.entry), self._last.hash()
        if last.seed:
            return None
        match = self._playback.match
        if match is None or self.caveat:
            body = _write_abort_after(last, self._seed, note)
            time_ms = max(now_ms(), last.time_ms)  # The game may have a clock.
            link = sign(self._key, self._game_id, last.position + 1, previous_hash, time_ms, body)
        else:
            aborted = match.after(
                Deed(BY_OPERATOR, None, ABORT, note), match.time_for_next(now_ms())
            )
            link = sign_deed(self._key, self._game_id, previous_hash, aborted)
        return Append(link, previous_hash, ends_game=True)

    def abort_in(self, store: Store, note: str) -> Link | None:
        """Return the abort's entry, or None if the game has ended in some other way."""
        self._catch_up(store)
        while append := self.sign(note):
            publish(self._key, store)
            if store.append([append]) == [True]:
                return append.link
            if not self._catch_up(store):  # No player has moved first, and yet the log refuses.
                raise DamagedGame(self._game_id)
        return None

    def _next_position(self) -> int:
        return 0 if self._last is None else self._last.position + 1

    def _take(self, link: Link) -> None:
        if self._last is None:
            first = read_entry(link)
            self._needs_plugin = first is not None and PLUGINS in first.needs
        if not self.caveat:
            try:
                self._playback.take(link)
            except CannotJudge as unknown:
                if not (self._needs_plugin and unknown.reason in _WANT_OF_A_PLUGIN):
                    raise
                self.caveat = (
                    f"Its moves from position {link.position} are not checked. {unknown.message}"
                )
        if self.caveat:
            self._take_unplayed(link)

    def _take_unplayed(self, link: Link) -> None:
        position, previous_hash = self._next_position(), self._last.hash() if self._last else b""
        if link.position != position or misfit_of(link, position, previous_hash):
            raise DamagedGame(self._game_id)
        entry = Entry.FromString(link.entry)
        check_features(entry)
        check_fields(entry)

    def _catch_up(self, store: Store) -> bool:
        """Whether the game has moved."""
        start = self._next_position()
        while True:
            links = store.read(self._game_id, self._next_position())
            self.follow(links)
            if len(links) < PAGE:
                return self._next_position() > start

    def _check_signer(self, link: Link) -> None:
        entry = read_entry(link)
        if entry is not None and entry.key_id not in self._trusted:
            raise KeysError(
                f"The game {self._game_id} needs the key {entry.key_id[:16]!r}, which the keys lack. "
                "Give the right keys, or see --lost-keys and --as-damaged in `abort --help`."
            )
        if signer_of(link, self._trusted) is None:
            raise DamagedGame(self._game_id)


def publish(key: Key, store: Store) -> None:
    """A key enters the log before it signs there."""
    if key.key_id not in store.public_keys():
        store.add_public_key(key.key_id, key.public_key)


def _write_abort_after(last: Entry, seed: bytes, note: str) -> bytes:
    """All but the heading, as a match would give it. An abort asks nothing of the rules."""
    return Entry(
        sender=SENDER_OPERATOR,
        action=Action(abort=Action.Abort()),
        note=note,
        events=[Event(ended=Outcome(ending=ENDING_ABORTED))],
        scores=last.scores,
        seed=seed,
    ).SerializeToString()
