"""Games that share their deals: what one keeps secret in a log, and what they must all agree on."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from tablewright.checks.breaks import has_ended
from tablewright.checks.playback import read_entry
from tablewright.log.rows import GameRows
from tablewright.log.store import Store
from tablewright.match.rounds import MAX_GAMES, still_running
from tablewright.record.chain import Link, is_game_id
from tablewright.v1.log_pb2 import Entry


class Round(NamedTuple):
    """As one game's sound first entry gives it. It is equal for all the games of an honest round."""

    games: tuple[str, ...]
    commitment: bytes
    rules: str
    """The ruleset, its version, the number of players and the table rules. Only for comparing."""


def round_of(first: Entry) -> Round:
    setup = first.setup
    rules = (
        setup.ruleset,
        setup.rules_version,
        len(setup.players),
        sorted(setup.table_rules.items()),
    )
    return Round(tuple(setup.round), first.commitment, repr(rules))


def listed_round(links: Sequence[Link]) -> list[str]:
    """By the first entry's word, since a game that is unsound still holds the others' seed."""
    first = read_entry(links[0]) if links else None
    return [] if first is None else list(filter(is_game_id, first.setup.round[:MAX_GAMES]))


def awaited(store: Store, rows: GameRows) -> list[str]:
    """The games of its round that still run. While there are any, it keeps its secrets.

    The others are looked up after its rows were read. A game never starts again, so one that ends
    between the two reads can only keep a secret for longer.
    """
    if _has_lost_its_setup(rows.links):
        return _running_on_its_seed(store, rows)
    if not (game_ids := listed_round(rows.links)):
        return []
    running = set(store.running_among(game_ids)) - {rows.game_id}
    if rows.seed is not None and not has_ended(rows.links):
        running.add(rows.game_id)
    return [game_id for game_id in game_ids if game_id in running]


def _has_lost_its_setup(links: Sequence[Link]) -> bool:
    second = read_entry(links[1]) if links[1:] else None
    return second is not None and (second.position, second.previous_hash) != (1, links[0].hash())


def _running_on_its_seed(store: Store, rows: GameRows) -> list[str]:
    """This goes through every running game, so it is only for one that cannot list its round."""
    seeds = {
        entry.seed for entry in map(read_entry, rows.links) if entry is not None and entry.seed
    }
    running = store.catalogue.games(running_only=True) if seeds else []
    return [game.game_id for game in running if game.seed in seeds and game.game_id != rows.game_id]


def waiting_sentence(game_ids: Sequence[str]) -> str:
    return f"Its secrets wait for {still_running(list(game_ids))}."


def before_the_seed(links: Sequence[Link], is_finished: bool) -> list[Link]:
    """The last entry of a finished game goes whatever it reads as, and so does a damaged one."""
    return list(takewhile(_lacks_seed, links[:-1] if is_finished else links))


def _lacks_seed(link: Link) -> bool:
    entry = read_entry(link)
    return entry is not None and not entry.seed
