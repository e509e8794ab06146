"""Moving games from a live log to an archive: audit, copy, read back, and only then remove.

One write removes a few games and adds their `archived` leaves, so a game is always here or accounted for.
That write must be short, so it leaves the later rows of a long game, which nothing reads any more. They
are cleared straight afterwards or, after a kill, by the next run.

A round may take many such writes. So all of it is copied before any of it is removed, and the next run
takes whatever a kill has left of it.
"""

import json
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Final, NamedTuple

import click

from tablewright.audit.claim import Claim
from tablewright.audit.log_source import GameArchived, LogGame, LogSource
from tablewright.audit.rounds import listed_round
from tablewright.audit.trust import Trust
from tablewright.checks.playback import read_entry
from tablewright.ledger.leaves import GameLeaf, Kind
from tablewright.ledger.tree import inclusion_paths, is_included
from tablewright.log.errors import LogUnreadable
from tablewright.log.store import Store
from tablewright.log.tables import REMOVED_AT_ONCE
from tablewright.log.values import StoredGame
from tablewright.match.rounds import still_running
from tablewright.operation.abort_entry import publish
from tablewright.operation.archive_file import Archive
from tablewright.referee.keys.keyring import Key
from tablewright.referee.keys.sequencer import NewLeaf, Sequencer
from tablewright.wording import safe

_GAMES_AT_ONCE: Final = 32
_REST_SECONDS: Final = 0.01
"""Between two writes, so that a move which waits for SQLite's lock gets it."""


class _Stays(Exception):
    """Its text is the sentences that say why the game cannot be moved."""


class _Copied(NamedTuple):
    game_id: str
    leaf: NewLeaf
    entries: int


class Archiver:
    def __init__(self, store: Store, archive: Archive, key: Key) -> None:
        self.moved = 0
        self.left: set[str] = set()
        self._store = store
        self._archive = archive
        self._key = key
        self._source = LogSource(store.location, store.location, store)
        self._sequencer = Sequencer(store)
        self._copied: dict[str, NewLeaf] = {}
        """By id, the games that the next write will remove."""
        self._entries = 0
        """How many those have."""

    def move_games(self, until_ms: int) -> None:
        """Each game that stays gets a line on standard error."""
        publish(self._key, self._store)
        rounds_met = set[int]()
        for game_id in self._ended_by(until_ms):
            listed = listed_round(self._store.read(game_id, 0, 1))
            if game_id not in listed:
                self._move([game_id], [])
            elif (key := hash(tuple(listed))) not in rounds_met:
                rounds_met.add(key)
                self._move_round(listed, until_ms)
        self._remove_copied()
        for game_id in self._store.catalogue.strays().archived:
            self._clear(game_id)

    def _ended_by(self, until_ms: int) -> Iterator[str]:
        for game in self._store.catalogue.games():
            if game.created_ms > until_ms:
                return
            if self._is_due(game, until_ms):
                yield game.game_id

    def _is_due(self, game: StoredGame, until_ms: int) -> bool:
        """So is one whose last entry cannot be read, so that it is named."""
        if game.is_running:
            return False
        link = self._store.last(game.game_id)
        last = None if link is None else read_entry(link)
        return last is None or last.time_ms <= until_ms

    def _move_round(self, listed: list[str], until_ms: int) -> None:
        """All of it that the log still holds, or none."""
        games = [game for game_id in listed if (game := self._store.game(game_id))]
        game_ids = [game.game_id for game in games]
        if late := [game.game_id for game in games if not self._is_due(game, until_ms)]:
            click.echo(
                f"The round of {listed[0]} stays, to wait for {still_running(late)}.", err=True
            )
            return
        # Each is audited twice, so that a round which stays leaves nothing in the archive.
        check = partial(self._checked, listed=listed)
        if not (self._all_pass(check, game_ids) and self._move(game_ids, listed)):
            self.left.update(game_ids)
            click.echo(f"The rest of the round of {listed[0]} stays too.", err=True)

    def _move(self, game_ids: list[str], listed: list[str]) -> bool:
        """False if one of them cannot be copied, and then none is removed."""
        copied: list[_Copied] = []
        if not self._all_pass(lambda each: copied.append(self._copy(each, listed)), game_ids):
            return False
        for game in copied:
            if self._entries + game.entries > REMOVED_AT_ONCE:
                self._remove_copied()
            self._copied[game.game_id] = game.leaf
            self._entries += game.entries
            if self._entries >= REMOVED_AT_ONCE or len(self._copied) == _GAMES_AT_ONCE:
                self._remove_copied()
        return True

    def _all_pass(self, step: Callable[[str], object], game_ids: list[str]) -> bool:
        for game_id in game_ids:
            try:
                step(game_id)
            except _Stays as cause:
                if self._store.game(game_id) is not None:  # Or another command has just moved it.
                    self.left.add(game_id)
                    click.echo(safe(f"The game {game_id} stays. {cause}"), err=True)
        return self.left.isdisjoint(game_ids)

    def _checked(self, game_id: str, listed: list[str]) -> tuple[GameLeaf, Claim, bytes]:
        leaf = self._last_leaf(game_id)
        claim, proof = self._audited(game_id, leaf)
        if listed_round(claim.chain) != listed:
            raise _Stays("It does not list the same round as a game that lists it.")
        return leaf, claim, proof

    def _copy(self, game_id: str, listed: list[str]) -> _Copied:
        leaf, claim, proof = self._checked(game_id, listed)
        assert claim.rows is not None, "a log that is open for writing has been migrated"
        if not self._archive.add(claim.rows, proof, dict(claim.keys)):
            raise _Stays(f"{self._archive.location} holds a different game under its id.")
        archived = NewLeaf(leaf._replace(kind=Kind.ARCHIVED), claim.rows.owner)
        return _Copied(game_id, archived, len(claim.chain))

    def _last_leaf(self, game_id: str) -> GameLeaf:
        """A new head will repeat what it says, so the latest must vouch for it."""
        ledger = self._store.ledger
        leaves = ledger.leaves_of(game_id)
        if leaves.keys() <= {Kind.START}:
            self._sequencer.take_queue(self._key)
            leaves = ledger.leaves_of(game_id)
        row = leaves.get(Kind.END) or leaves.get(Kind.IMPORTED)
        if row is None or (leaf := row.game_leaf()) is None:
            raise _Stays("The ledger has no leaf for its end.")
        tree = self._sequencer.tip().frontier
        [path] = inclusion_paths([row.position], tree.size, ledger.hashes)
        if Kind.ARCHIVED in leaves:
            raise _Stays("The ledger says that it has been archived already.")
        if not is_included(row.leaf, row.position, path, tree.size, tree.root()):
            raise _Stays("Its last leaf is not the one that the ledger's head covers.")
        return leaf

    def _audited(self, game_id: str, leaf: GameLeaf) -> tuple[Claim, bytes]:
        """With the JSON of its record's proof, or b"" for an import that came with none."""
        game = LogGame(self._source, game_id, None)
        try:
            verdict = game.audit(Trust())
            if fault := verdict.finding or verdict.unjudged:
                standing = "is unsound" if verdict.finding else "cannot be judged"
                raise _Stays(f"It {standing} at {fault.place()}: {fault.reason}: {fault.message}")
            proof = game.claim.ledger
        except (LogUnreadable, GameArchived) as error:
            raise _Stays(error) from None
        is_proven = proof is not None or leaf.kind is Kind.IMPORTED
        if not is_proven or leaf.entry_hash != game.claim.chain[-1].hash():
            raise _Stays("Its leaves do not agree with its entries.")
        return game.claim, b"" if proof is None else json.dumps(proof).encode()

    def _remove_copied(self) -> None:
        ledger, games = self._store.ledger, self._copied
        self._archive.sign()
        while games:
            tip = self._sequencer.tip()  # First: if the batch goes in, no leaf has come meanwhile.
            games = {each: leaf for each, leaf in games.items() if not ledger.is_archived(each)}
            if ledger.extend(tip.grow(list(games.values()), self._key), [], list(games)):
                break
        self.moved += len(games)
        for game_id in games if self._entries > REMOVED_AT_ONCE else ():
            self._clear(game_id)
        self._copied, self._entries = {}, 0

    def _clear(self, game_id: str) -> None:
        while self._store.maintenance.clear_remains(game_id):
            time.sleep(_REST_SECONDS)
