"""Reading a whole log, one game at a time, to copy it.

A copy has the bytes of every entry, and each game's owner. Its other columns are written from the entries,
so what was wrong with them would not show in it. That is why all damage is told as it is met.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import click

from tablewright.checks.breaks import first_break, has_ended
from tablewright.checks.derived import Derivation, can_be_due, played
from tablewright.checks.filing import Inventory, damage_in, misfiling, refiled, valid_keys
from tablewright.checks.flaws import Fault
from tablewright.games.refusal import Refusal
from tablewright.log.errors import LogError
from tablewright.log.location import open_log
from tablewright.log.maintenance import Filling
from tablewright.log.rows import GameRows
from tablewright.log.store import Store
from tablewright.log.values import Derived, StoredGame
from tablewright.match.duties import Due, Duty
from tablewright.record.chain import Link
from tablewright.record.snapshots import INTERVAL, Snapshot, trusted_state
from tablewright.referee.keys.keyring import Keyring
from tablewright.referee.keys.signing import sign_snapshot
from tablewright.wording import counted


class Tally:
    games = running = 0

    def add(self, game: StoredGame) -> None:
        self.games += 1
        self.running += game.is_running


class Original:
    """The log to copy. Each fault in it gets a line on standard error."""

    def __init__(self, store: Store, keyring: Keyring | None = None) -> None:
        """With a keyring, the games that it vouches for get every snapshot that they lack."""
        self.store = store
        self._keyring = keyring
        self.faults = 0
        self._keys: dict[str, bytes] = {}

    def games(self) -> Iterator[tuple[StoredGame, list[Link], Derived]]:
        """Each game as it stood at one moment. Entries are only ever added, so writers may go on."""
        inventory = Inventory(self.store)
        for game_id in inventory.game_ids():
            rows = self.store.catalogue.rows_of(game_id)
            damage = self._damage_in(rows)
            derived, false_row = self._derive(rows)
            if fault := damage or misfiling(rows) or false_row:
                place = f"The game {game_id} is damaged at position {fault.position}"
                self._report(f"{place}: {fault.flaw.name}: {fault.message}")
            seed = None if damage is None and has_ended(rows.links) else rows.seed
            yield refiled(game_id, rows.links, seed, rows.owner), rows.links, derived
        for flaw, message in inventory.faults:
            self._report(f"The log is damaged: {flaw.name}: {message}")

    def copy_public_keys(self, filling: Filling) -> None:
        """Call it after the games: a key that is activated meanwhile may sign in them."""
        for key_id, public_key in valid_keys(self.store).items():
            filling.add_public_key(key_id, public_key)

    def copy(self, filling: Filling) -> Tally:
        tally = Tally()
        for game, links, derived in self.games():
            filling.add_game(game, links, derived)
            tally.add(game)
        self.copy_public_keys(filling)
        return tally

    def fail_if_damaged(self, done: str) -> None:
        """End a command that has made its copy. `done` says so, as the start of a sentence."""
        if self.faults:
            raise click.ClickException(
                f"{done}, but the log has {counted(self.faults, 'fault')}. Keep your earlier backups."
            )

    def _damage_in(self, rows: GameRows) -> Fault | None:
        """The keys are read again only if they do not serve."""
        if damage_in(rows, self._keys) is None:
            return None
        self._keys = valid_keys(self.store)
        return damage_in(rows, self._keys)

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
        derived = Derived(None if rows.seed is None else due, snapshots or derivation.snapshots)
        return derived, derivation.fault() if self.store.keeps_derived else None

    def _report(self, line: str) -> None:
        self.faults += 1
        click.echo(line, err=True)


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
