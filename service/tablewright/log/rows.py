"""A log's rows as they are, for the commands that must account for each. Any cell may hold anything."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from tablewright.log.chain import Link
from tablewright.log.checkpoints import Checkpoint


class Listing(NamedTuple):
    created_ms: int | None
    """None is a value of the wrong type."""
    seed: bytes | None


class GameRows:
    """All that a log holds under one id, as it stood at one moment. Nothing in it is believed."""

    def __init__(self, game_id: str) -> None:
        self.game_id = game_id
        self.listings: list[Listing] = []
        """Its rows in `games`, of which a sound game has one."""
        self.links: list[Link] = []
        """Numbered by the order in which they came."""
        self.labels: list[tuple[int | None, bytes | None]] = []
        """The position and the hash that each is stored under. None is a value of the wrong type."""
        self.owner = ""
        self.due: list[tuple[int | None, int | None, int | None]] = []
        """The position, duty and time of each of its rows in `due`."""
        self.checkpoints: list[Checkpoint] = []

    @property
    def seed(self) -> bytes | None:
        return self.listings[0].seed if self.listings else None


def game_rows(game_id: str, rows: Iterable[Any]) -> GameRows:
    """From a store's one query: an entry's four columns, or a listing's two and no signature."""
    game = GameRows(game_id)
    for number, data, signature, link_hash in rows:
        if signature is None:
            game.listings.append(Listing(number, data))
        else:
            game.links.append(Link(game_id, len(game.links), data, signature))
            game.labels.append((number, link_hash))
    return game


class Strays(NamedTuple):
    """The rows that no walk through the games reaches."""

    unlisted: list[str]
    """The ids that have entries, but no row in `games`."""
    nameless_rows: int
    """How many rows of either table have something else in place of a game's id."""


def starting_with(prefix: str) -> str:
    """A condition in SQL, for a prefix that has passed `is_id_prefix`."""
    return f"game_id >= '{prefix}' AND game_id < '{prefix}~'" if prefix else "true"


def strays_query(schema: str, is_id: str, prefix: str) -> str:
    """One statement, so that a game which is created meanwhile is in both tables or in neither."""
    return f"""SELECT CASE WHEN {is_id} THEN game_id END, held
        FROM (
            SELECT game_id, count(*) AS held FROM {schema}entries
            WHERE {starting_with(prefix)} GROUP BY game_id
        ) AS ids
        WHERE NOT {is_id} OR NOT EXISTS (SELECT 1 FROM {schema}games WHERE game_id = ids.game_id)
        UNION ALL
        SELECT NULL, count(*) FROM {schema}games WHERE {starting_with(prefix)} AND NOT {is_id}"""


def strays_among(counts: Iterable[tuple[str | None, int]]) -> Strays:
    """From the rows of `strays_query`."""
    unlisted, nameless_rows = [], 0
    for game_id, rows in counts:
        if game_id is None:
            nameless_rows += rows
        else:
            unlisted.append(game_id)
    return Strays(sorted(unlisted), nameless_rows)
