"""Reading a whole log, one game at a time, to copy it.

A copy has the bytes of every entry and leaf, and each game's owner. Its other columns and its queue are
written from those, so what was wrong with them would not show in it. That is why all damage is told as
it is met.

Writers may go on, and no lock or transaction holds them up. The leaves are read first, so no game is
behind its leaves, and one that is ahead of them is queued. But a game may be archived before it is
reached. So the copy then catches up: it takes the newer leaves, and reads their games again. A round
that is created meanwhile may be met in part, and then its other games are read last.
"""

from collections.abc import Sequence
from contextlib import suppress

import click

from tablewright.audit.rounds import listed_round
from tablewright.checks.breaks import first_break, has_ended
from tablewright.checks.closing import is_closed
from tablewright.checks.derived import Derivation, can_be_due, played
from tablewright.checks.filing import Inventory, damage_in, misfiling, refiled, valid_keys
from tablewright.checks.flaws import Fault
from tablewright.checks.leaves import leaf_fault
from tablewright.games.refusal import Refusal
from tablewright.log.errors import LogError
from tablewright.log.ledger import LeafRow
from tablewright.log.location import open_log
from tablewright.log.maintenance import Filling
from tablewright.log.rows import GameRows
from tablewright.log.store import Store
from tablewright.log.values import Derived, StoredGame
from tablewright.match.duties import Due, Duty
from tablewright.operation.ending import owner_of
from tablewright.record.chain import Link
from tablewright.record.snapshots import INTERVAL, Snapshot, trusted_state
from tablewright.referee.keys.keyring import Keyring
from tablewright.referee.keys.signing import sign_snapshot
from tablewright.wording import counted


class Tally:
    def __init__(self) -> None:
        self.games = 0
        self._running: set[str] = set()

    @property
    def running(self) -> int:
        return len(self._running)

    def add(self, game: StoredGame) -> None:
        self.games += 1
        if game.is_running:
            self._running.add(game.game_id)

    def remove(self, game_id: str) -> None:
        self.games -= 1
        self._running.discard(game_id)


class Copy:
    """It takes what it is given as it is."""

    def __init__(self, filling: Filling) -> None:
        self.filling = filling
        self.tally = Tally()

    def add_leaves(self, rows: Sequence[LeafRow]) -> None:
        self.filling.add_leaves(rows)

    def add_game(self, game: StoredGame, links: list[Link], derived: Derived) -> None:
        self.filling.add_game(game, links, derived)
        self.tally.add(game)

    def remove_game(self, game_id: str) -> None:
        if self.filling.remove_game(game_id):
            self.tally.remove(game_id)


class Original:
    """The log to copy. Each fault in it gets a line on standard error."""

    def __init__(self, store: Store, keyring: Keyring | None = None) -> None:
        """With a keyring, the games that it vouches for get every snapshot that they lack."""
        self.store = store
        self._keyring = keyring
        self._faults: set[str] = set()
        self._keys: dict[str, bytes] = {}
        self._unmet: dict[tuple[str, ...], set[str]] = {}
        """By round, the games that have yet to be copied."""

    def copy(self, copy: Copy) -> Tally:
        size, inventory = self._copy_leaves(copy, 0), Inventory(self.store)
        for game_id in inventory.game_ids():
            self._copy_game(copy, self.store.catalogue.rows_of(game_id))
        self._catch_up(copy, size)
        self._complete_rounds(copy)
        for flaw, message in inventory.faults:
            self.report(f"The log is damaged: {flaw.name}: {message}")
        # Last, since a key that is activated meanwhile may have signed.
        for key_id, public_key in valid_keys(self.store).items():
            copy.filling.add_public_key(key_id, public_key)
        return copy.tally

    def report(self, line: str) -> None:
        if line not in self._faults:
            self._faults.add(line)
            click.echo(line, err=True)

    def fail_if_damaged(self, done: str) -> None:
        """End a command that has made its copy. `done` says so, as the start of a sentence."""
        if self._faults:
            faults = counted(len(self._faults), "fault")
            raise click.ClickException(
                f"{done}, but the log has {faults}. Keep your earlier backups."
            )

    def _copy_leaves(self, copy: Copy, start: int) -> int:
        """Up to the latest head. Return the position after that."""
        last = self.store.ledger.last()
        stop = start if last is None else max(start, last.position + 1)
        for page in self.store.ledger.walk(start, stop):
            copy.add_leaves(list({row.position: _storable(row) for row in page}.values()))
        return stop

    def _catch_up(self, copy: Copy, size: int) -> None:
        """It goes round again only if one of those few games has been archived in its turn."""
        is_behind = True
        while is_behind:
            start, size, is_behind = size, self._copy_leaves(copy, size), False
            for page in self.store.ledger.walk(start, size):
                for game_id in {leaf.game_id for row in page if (leaf := row.game_leaf())}:
                    rows = self.store.catalogue.rows_of(game_id)
                    copy.remove_game(game_id)
                    self._copy_game(copy, rows)
                    is_behind |= rows.is_archived() and any(at >= size for at, _ in rows.leaves)

    def _complete_rounds(self, copy: Copy) -> None:
        """A copy that lacked a running game would give out its seed with a finished one."""
        for game_id in set[str]().union(*self._unmet.values()):
            if (rows := self.store.catalogue.rows_of(game_id)).listings:
                copy.remove_game(game_id)
                self._copy_game(copy, rows)

    def _note_round(self, rows: GameRows) -> None:
        if listed := tuple(listed_round(rows.links)):
            unmet = self._unmet.setdefault(listed, set(listed))
            unmet.discard(rows.game_id)
            if not unmet:
                del self._unmet[listed]

    def _copy_game(self, copy: Copy, rows: GameRows) -> None:
        if rows.is_archived():
            return
        self._note_round(rows)
        damage = self._damage_in(rows)
        derived, false_row = self._derive(rows)
        if fault := damage or misfiling(rows) or false_row or self._leaf_fault(rows):
            place = f"The game {rows.game_id} is damaged at position {fault.position}"
            self.report(f"{place}: {fault.flaw.name}: {fault.message}")
        if rows.listings or rows.links:
            seed = None if damage is None and has_ended(rows.links) else rows.seed
            game = refiled(rows.game_id, rows.links, seed, owner_of(self.store, rows))
            copy.add_game(game, rows.links, derived)

    def _damage_in(self, rows: GameRows) -> Fault | None:
        """The keys are read again only if they do not serve."""
        if damage_in(rows, self._keys) is None:
            return None
        self._keys = valid_keys(self.store)
        return damage_in(rows, self._keys)

    def _leaf_fault(self, rows: GameRows) -> Fault | None:
        return leaf_fault(rows) if self.store.keeps_ledger and not is_closed(rows.links) else None

    def _derive(self, rows: GameRows) -> tuple[Derived, Fault | None]:
        """What the copy keeps beside the game, and what is wrong with that which the log keeps."""
        playback, lack = played(rows) if can_be_due(rows.links) else (None, "")
        derivation = Derivation(rows, self._keys, playback)
        if derivation.fault() is not None:  # A newer key may have signed a snapshot.
            self._keys = valid_keys(self.store)
            derivation = Derivation(rows, self._keys, playback)
        if lack:
            note = "cannot be played, so its deadline is not checked."
            click.echo(f"The game {rows.game_id} {note} {lack}", err=True)
        due = derivation.due if derivation.is_due_known else _kept_due(rows)
        snapshots = self._keyring and _signed_afresh(rows, self._keyring)
        derived = Derived(
            None if rows.seed is None else due,
            snapshots or derivation.snapshots,
            rows.proof_to_keep(),
        )
        return derived, derivation.fault() if self.store.keeps_derived else None


def _storable(row: LeafRow) -> LeafRow:
    """PostgreSQL takes no NUL in a text. A row that has one is damaged, and stays so."""
    head = row.head and row.head.replace("\0", "?")
    return row._replace(game_id=row.game_id.replace("\0", "?"), head=head)


def _kept_due(rows: GameRows) -> Due | None:
    """A server replays a game before it acts, so a wrong row can hold a game up but not end a turn."""
    for _, duty, time_ms in rows.due:
        if duty is not None and duty in list(Duty) and time_ms is not None:
            return Due(Duty(duty), time_ms)
    return None


def _signed_afresh(rows: GameRows, keyring: Keyring) -> Sequence[Snapshot]:
    """Empty if the game has them all, if the keys do not vouch for it, or if it cannot be played."""
    links, keys = rows.links, keyring.public_keys()
    kept = {each.position: each for each in rows.snapshots}
    positions = range(INTERVAL, len(links) - has_ended(links), INTERVAL)
    if all(each in kept and trusted_state(kept[each], links[each], keys) for each in positions):
        return []
    if first_break(links, keys) is None and (playback := played(rows)[0]).position == len(links):
        with suppress(Refusal):  # A plug-in may fail to write its state.
            return [
                sign_snapshot(keyring.active, links[position], match)
                for position, match in playback.milestones.items()
            ]
    return []


def open_log_to_fill(location: str) -> Store:
    """One that has games will refuse to be filled, and must not be migrated on the way to that."""
    with suppress(LogError), open_log(location, writable=False) as store:
        if store.is_outdated and store.catalogue.count():
            return open_log(location, writable=False)
    return open_log(location, writable=True)
