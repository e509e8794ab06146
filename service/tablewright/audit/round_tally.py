"""Whether the games of each round that were audited together agree, and which were not given.

A game may be listed by one that comes much later, so every signed game is noted, on disk if need be.
"""

import json
from collections.abc import Iterator
from hashlib import sha256
from typing import Final, NamedTuple

from tablewright.audit.notebook import Notes, stored, text_of
from tablewright.audit.rounds import Round
from tablewright.audit.verdict import LogFinding, Verdict
from tablewright.checks.flaws import Flaw

_TABLES: Final = """
    CREATE TABLE games (game_id, round, is_sound, is_vouched_for);
    CREATE TABLE rounds (digest UNIQUE, games, commitment, rules, lister, source, is_vouched_for);
"""


class GivenRound(NamedTuple):
    games: tuple[str, ...]
    not_given: list[str]
    not_sound: set[str]
    """Those that were given, but in no sound copy."""


class _Member(NamedTuple):
    game_id: str
    digest: bytes | None
    is_sound: bool
    is_vouched_for: bool


class RoundTally(Notes):
    """Give it every verdict before asking anything."""

    def __init__(self) -> None:
        super().__init__(_TABLES)

    def add(self, verdict: Verdict) -> None:
        if verdict.game_id is None or verdict.source is None:
            return
        shared, digest, is_vouched_for = verdict.round, None, verdict.standing() == "sound"
        if shared is not None and verdict.is_sound():
            digest = sha256(ascii(shared).encode()).digest()
            terms = json.dumps(shared.games), shared.commitment, shared.rules
            self._execute(
                """INSERT INTO rounds VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (digest) DO UPDATE
                SET (lister, source, is_vouched_for) = (excluded.lister, excluded.source, true)
                WHERE excluded.is_vouched_for AND NOT is_vouched_for""",
                (digest, *terms, verdict.game_id, stored(verdict.source), is_vouched_for),
            )
        row = verdict.game_id, digest, verdict.is_sound(), is_vouched_for
        self._execute("INSERT INTO games VALUES (?, ?, ?, ?)", row)

    def findings(self) -> Iterator[LogFinding]:
        """A game that is unsound, or that nobody vouches for, is no evidence against another."""
        told = set[frozenset[bytes | None]]()
        for digest, shared, members in self._rounds("is_vouched_for"):
            others = (each for each in members if each.is_vouched_for and each.digest != digest)
            other = next(others, None)
            if other is not None and (pair := frozenset([digest, other.digest])) not in told:
                told.add(pair)
                query = "SELECT lister, source FROM rounds WHERE digest = ?"
                [(lister, source)] = self._execute(query, [digest])
                difference = _difference(shared, self._round(other.digest))
                message = f"The game {lister} lists {other.game_id} in its round, {difference}."
                yield LogFinding(text_of(source), Flaw.BROKEN_ROUND.name, message)

    def agreed(self) -> Iterator[GivenRound]:
        """In the order in which they came, those that no sound game contradicts."""
        for digest, shared, members in self._rounds("true"):
            if all(each.digest == digest for each in members if each.is_sound):
                given = {each.game_id for each in members}
                not_given = [each for each in shared.games if each not in given]
                sound = {each.game_id for each in members if each.is_sound}
                yield GivenRound(shared.games, not_given, given - sound)

    def _rounds(self, condition: str) -> Iterator[tuple[bytes, Round, list[_Member]]]:
        if not self._execute("SELECT 1 FROM rounds LIMIT 1").fetchall():
            return  # Most audits have no round, and need no index.
        self._execute("CREATE INDEX IF NOT EXISTS games_by_id ON games (game_id)")
        query = (
            f"SELECT digest, games, commitment, rules FROM rounds WHERE {condition} ORDER BY rowid"
        )
        for digest, games, *terms in self._execute(query):
            members = self._execute(
                "SELECT * FROM games WHERE game_id IN (SELECT value FROM json_each(?))", [games]
            )
            yield digest, _read_round(games, *terms), list(map(_Member._make, members))

    def _round(self, digest: bytes | None) -> Round | None:
        query = "SELECT games, commitment, rules FROM rounds WHERE digest = ?"
        row = self._execute(query, [digest]).fetchone()
        return None if row is None else _read_round(*row)


def _read_round(games: str, commitment: bytes, rules: str) -> Round:
    return Round(tuple(json.loads(games)), commitment, rules)


def _difference(own: Round, other: Round | None) -> str:
    if other is None:
        return "but that game is in no round"
    if own.games != other.games:
        return "but that game lists other games"
    if own.commitment != other.commitment:
        return "but that game has another seed, and so other deals"
    return "but that game has other rules, or another number of players"
