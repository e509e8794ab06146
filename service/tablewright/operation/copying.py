"""Reading a whole log, one game at a time, to copy it.

A copy has the bytes of every entry. Its other columns are written from those, so what was wrong with
them would not show in it. That is why all damage is told as it is met.
"""

from collections.abc import Iterator

import click

from tablewright.log.breaks import has_ended
from tablewright.log.chain import Link
from tablewright.log.filing import Inventory, damage_in, misfiling, refiled, valid_keys
from tablewright.log.flaws import Fault
from tablewright.log.rows import GameRows
from tablewright.log.store import Filling, Store, StoredGame


class Tally:
    def __init__(self) -> None:
        self.games = 0
        self.running = 0

    def add(self, game: StoredGame) -> None:
        self.games += 1
        self.running += game.seed is not None


class Original:
    """The log to copy. Each fault in it gets a line on standard error."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.faults = 0
        self._keys: dict[str, bytes] = {}

    def games(self) -> Iterator[tuple[StoredGame, list[Link]]]:
        """Each game as it stood at one moment. Entries are only ever added, so no snapshot is needed."""
        inventory = Inventory(self.store)
        for game_id in inventory.game_ids():
            rows = self.store.rows_of(game_id)
            damage = self._damage_in(rows)
            if fault := damage or misfiling(rows):
                place = f"The game {game_id} is damaged at position {fault.position}"
                self._report(f"{place}: {fault.flaw.name}: {fault.message}")
            is_over = damage is None and has_ended(rows.links)
            yield refiled(game_id, rows.links, None if is_over else rows.seed), rows.links
        for flaw, message in inventory.faults:
            self._report(f"The log is damaged: {flaw.name}: {message}")

    def copy_public_keys(self, filling: Filling) -> None:
        """Call it after the games: a key that is activated meanwhile may sign in them."""
        for key_id, public_key in valid_keys(self.store).items():
            filling.add_public_key(key_id, public_key)

    def copy(self, filling: Filling) -> Tally:
        tally = Tally()
        for game, links in self.games():
            filling.add_game(game, links)
            tally.add(game)
        self.copy_public_keys(filling)
        return tally

    def _damage_in(self, rows: GameRows) -> Fault | None:
        """The keys are read again only if they do not serve."""
        if damage_in(rows, self._keys) is None:
            return None
        self._keys = valid_keys(self.store)
        return damage_in(rows, self._keys)

    def _report(self, line: str) -> None:
        self.faults += 1
        click.echo(line, err=True)
