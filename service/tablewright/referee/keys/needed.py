"""Which keys the running games still need.

A game needs every key that has signed one of its entries. The first makes its tokens and their
replacements, the latest sealed its state, and a server replays only what its own keys have signed. No key
is needed for a snapshot's sake: a server that cannot check one replays the entries.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from tablewright.checks.playback import read_entry
from tablewright.log.store import Store
from tablewright.log.values import PAGE
from tablewright.record.chain import Link
from tablewright.referee.keys.keyring import Keyring, KeysError


def needed_keys(store: Store, *, thorough: bool = True) -> Iterator[tuple[str, set[str]]]:
    """Each running game's id, with the ids of its keys.

    Unless `thorough`, a game whose first and latest entries share a key is taken to have no other.
    """
    games = store.catalogue.games(running_only=True)
    while game_ids := [game.game_id for game in islice(games, PAGE)]:
        signers: defaultdict[str, set[str]] = defaultdict(set)
        for link in store.ends(game_ids):
            signers[link.game_id].update(_signer(link))
        for game_id in game_ids:
            if thorough or len(signers[game_id]) > 1:
                signers[game_id].update(*map(_signer, store.links(game_id)))
            yield game_id, signers[game_id]


def adopt_keys(store: Store, keyring: Keyring) -> None:
    """Check that these keys can serve every running game, and enter their public halves in the log."""
    known = store.public_keys()
    # A key enters the log before it signs, so whoever holds all of those need not read any game.
    if not known.keys() <= keyring.by_id.keys():
        for game_id, key_ids in needed_keys(store, thorough=False):
            if lacking := key_ids - keyring.by_id.keys():
                raise KeysError(
                    f"The keys lack {min(lacking)}, which running games need, such as {game_id}. "
                    "Give the right keys or, if they are lost, see `abort --lost-keys`."
                )
    for key_id, public_key in keyring.public_keys().items():
        if key_id not in known:
            store.add_public_key(key_id, public_key)


def _signer(link: Link) -> list[str]:
    """A damaged game is for the audit to report. It must not keep a server from serving the others."""
    entry = read_entry(link)
    return [entry.key_id] if entry is not None and entry.key_id.isalnum() else []
