"""Accounting for every row of a log.

Every column but a game's owner repeats what the signed entries say, so each is checked against them,
and can be written again from them. derived.py does that for `due` and `snapshots`, and leaves.py checks
a game's rows in the ledger's tables.
"""

from collections.abc import Iterator, Mapping, Sequence

from tablewright.checks.breaks import false_status, first_break, has_ended, signer_of
from tablewright.checks.closing import is_closed
from tablewright.checks.flaws import Fault, Flaw
from tablewright.checks.ledger_walk import LedgerWalk
from tablewright.checks.playback import read_entry
from tablewright.games.refusal import quote
from tablewright.ledger.leaves import Kind
from tablewright.log.rows import GameRows
from tablewright.log.store import Store
from tablewright.log.values import StoredGame
from tablewright.record.chain import Link, is_id_of
from tablewright.wording import counted


class Inventory:
    """A walk through a whole log. `faults` are of the log itself, and are known once the walk is over."""

    def __init__(self, store: Store, with_ledger: bool = True) -> None:
        self._store = store
        self._with_ledger = with_ledger
        self.faults: list[tuple[Flaw, str]] = []

    def game_ids(self) -> Iterator[str]:
        """Oldest first, and then those that have entries but no row in `games`.

        Any of them may be archived by the time that it is read: see `GameRows.is_archived`.
        """
        last_leaf = self._store.ledger.last()
        unreached = self._store.catalogue.count()
        for game in self._store.catalogue.games():
            unreached -= 1
            yield game.game_id
        strays = self._store.catalogue.strays()
        yield from strays.unlisted
        if unreached > 0:
            unreached -= self._archived_from(0 if last_leaf is None else last_leaf.position + 1)
        self.faults = list(self._faults(strays.nameless_rows, unreached))
        if self._with_ledger:
            self.faults += LedgerWalk(self._store).faults

    def _archived_from(self, position: int) -> int:
        """These games may have been counted, and then have gone before they were reached."""
        archived = 0
        for page in self._store.ledger.walk(position, 2**62):
            leaves = [row.game_leaf() for row in page]
            archived += sum(leaf is not None and leaf.kind is Kind.ARCHIVED for leaf in leaves)
        return archived

    def _faults(self, nameless_rows: int, unreached: int) -> Iterator[tuple[Flaw, str]]:
        if nameless_rows:
            rows = counted(nameless_rows, "row")
            yield Flaw.STRAY_ROWS, f"In {rows} of the log, `game_id` is no game's id."
        if unreached > 0:
            rows = counted(unreached, "row")
            yield Flaw.STRAY_ROWS, f"The index of `games` is damaged, and hides {rows}."
        for key_id, key in self._store.public_keys().items():
            if not is_id_of(key_id, key):
                yield Flaw.WRONG_KEY_ID, f"The public key {quote(key_id)} does not match its id."
        if not self._store.identity.is_whole():
            yield Flaw.DAMAGED_IDENTITY, "The log's id or its salt has been changed."


def ids_starting(store: Store, prefix: str) -> Iterator[str]:
    yield from (game.game_id for game in store.catalogue.games(prefix))
    yield from store.catalogue.strays(prefix).unlisted


def valid_keys(store: Store) -> dict[str, bytes]:
    """A damaged key is left out, so that it spoils only the games that it signed."""
    return {key_id: key for key_id, key in store.public_keys().items() if is_id_of(key_id, key)}


def damage_in(rows: GameRows, keys: Mapping[str, bytes]) -> Fault | None:
    """What is wrong with a game beyond mending, unless the operator has already closed it."""
    links = rows.links
    if is_closed(links) and signer_of(links[-1], keys):
        return None
    if (fault := first_break(links, keys)) or has_ended(links):
        return fault
    if not rows.listings:
        return misfiling(rows)  # The seed has gone with the row.
    return false_status(links, rows.seed is None, rows.seed)


def misfiling(rows: GameRows) -> Fault | None:
    """The first column that is not what the entries say. Those of `games` come after the last entry."""
    for link, (position, link_hash) in zip(rows.links, rows.labels, strict=True):
        if position != link.position:
            message = "The log has the entry under another position."
            return Fault(Flaw.MISPLACED_ENTRY, link.position, message)
        if link_hash != link.hash():
            message = "The `hash` that the log keeps beside the entry is not the entry's."
            return Fault(Flaw.MISFILED, link.position, message)
    if len(rows.listings) != 1:
        message = f"The game has {counted(len(rows.listings), 'row')} in `games`, and needs one."
    elif rows.listings[0].created_ms != refiled(rows.game_id, rows.links).created_ms:
        message = "The game's `created_ms` in `games` is not the time of its first entry."
    elif rows.seed is not None and has_ended(rows.links):
        message = "The game is over, but has a seed in `games` as if it were running."
    else:
        return None
    return Fault(Flaw.MISFILED, len(rows.links), message)


def refiled(
    game_id: str, links: Sequence[Link], seed: bytes | None = None, owner: str = ""
) -> StoredGame:
    """A game's row, with the time that its first entry gives."""
    first = read_entry(links[0]) if links else None
    return StoredGame(game_id, 0 if first is None else first.time_ms, seed, owner)
