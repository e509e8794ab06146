"""The operator's abort: a signed entry that ends a game, with no token."""

from collections.abc import Mapping, Sequence

from tablewright.engine.game import ABORT
from tablewright.log.breaks import signer_of
from tablewright.log.chain import Link
from tablewright.log.entries import Deed, write_deed
from tablewright.log.filing import valid_keys
from tablewright.log.flaws import CannotJudge, Unsound
from tablewright.log.store import PAGE, Append, LogUnreadable, Store
from tablewright.log.verification import Playback, opens, read_entry
from tablewright.referee.keys import Key, Keyring, KeysError
from tablewright.referee.signing import sign_entry
from tablewright.v1.log_pb2 import SENDER_OPERATOR


class DamagedGame(LogUnreadable):
    def __init__(self, game_id: str) -> None:
        super().__init__(f"The game {game_id} is damaged. `audit` will say where.")


def trusted_keys(keyring: Keyring, store: Store, lost_keys: bool) -> dict[str, bytes]:
    """Whoever can write to the log can add a public key, so those count only on the operator's word."""
    return (valid_keys(store) if lost_keys else {}) | keyring.public_keys()


class Aborter:
    """Follows one running game, and signs the entry that would end it.

    That entry vouches for all before it, so each must be sound, under a signature that is trusted.
    """

    def __init__(self, game_id: str, seed: bytes, key: Key, trusted: Mapping[str, bytes]) -> None:
        self._game_id = game_id
        self._seed = seed
        self._playback = Playback(game_id, seed)
        self._key = key
        self._trusted = trusted

    def follow(self, links: Sequence[Link]) -> None:
        if not links:
            return
        self._check_signer(links[-1])
        try:
            for link in links:
                self._playback.take(link)
                if link.position == 0 and not opens(self._playback.entry.commitment, self._seed):
                    raise DamagedGame(self._game_id)
        except Unsound:
            raise DamagedGame(self._game_id) from None
        except CannotJudge as unknown:
            raise LogUnreadable(
                f"The game {self._game_id} needs a later release to end it. {unknown.message}"
            ) from None

    def sign(self, note: str) -> Append | None:
        """None if the game is over."""
        if self._playback.game is None:
            raise DamagedGame(self._game_id)
        if self._playback.outcome is not None:
            return None
        game, previous_hash = self._playback.game.copy(), self._playback.last_hash
        events = game.apply(None, ABORT)
        cause = write_deed(game, Deed(SENDER_OPERATOR, None, ABORT, note))
        link = sign_entry(self._key, self._game_id, previous_hash, cause, game, events)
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

    def _catch_up(self, store: Store) -> bool:
        """Whether the game has moved."""
        start = self._playback.position
        while True:
            links = store.read(self._game_id, self._playback.position)
            self.follow(links)
            if len(links) < PAGE:
                return self._playback.position > start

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
