"""What a server needs in order to take a game's moves: its plug-in, and room for another entry.

Servers of one log may differ in both, and one server may differ from one start to the next. So each
ability has a row of the heartbeat, which only the servers that have it write. A limit on entries is its
own row's id. A version of a plug-in has a negative id.
"""

from collections.abc import Mapping
from typing import Any
from zlib import crc32

from tablewright.engine.rulesets import plugin_rulesets
from tablewright.games.ruleset import Ruleset
from tablewright.match.match import Match


def abilities_of(max_entries: int) -> list[int]:
    return sorted({max_entries, *map(_row_of, plugin_rulesets())})


def has_room(match: Match, max_entries: int) -> bool:
    """The last entry is kept for ending the game."""
    return match.position + 2 < max_entries


def last_served_ms(match: Match, heartbeat: Mapping[int, int]) -> int:
    """When some server could last have taken the next move."""
    served_ms = max([ms for row, ms in heartbeat.items() if has_room(match, row)], default=0)
    ruleset = match.game.ruleset
    return min(served_ms, heartbeat.get(_row_of(ruleset), 0)) if ruleset.may_fail else served_ms


def _row_of(plugin: Ruleset[Any]) -> int:
    return -1 - crc32(f"{plugin.name} {plugin.version}".encode()) // 2
