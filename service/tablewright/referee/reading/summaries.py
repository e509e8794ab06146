"""A refereed game in brief, from its first and its latest entry. It needs no rules and no replay."""

from collections.abc import Callable, Mapping, Sequence

from tablewright.checks.playback import read_entry
from tablewright.log.values import StoredGame
from tablewright.record.chain import Link
from tablewright.v1.game_pb2 import Outcome
from tablewright.v1.log_pb2 import Entry
from tablewright.v1.referee_pb2 import GameSummary


def summarise(
    game: StoredGame,
    ends: Sequence[Link],
    public_keys: Mapping[str, bytes],
    is_wanted: Callable[[GameSummary], bool],
) -> GameSummary | None:
    """None if the game is damaged or not wanted. The signatures cost most, so they come last."""
    if not ends:
        return None
    links = sorted(ends, key=lambda link: link.position)
    first_link, last_link = links[0], links[-1]
    first, last = read_entry(first_link), read_entry(last_link)
    if first is None or last is None or not first.HasField("setup"):
        return None
    is_cut_short = not game.is_running and outcome_in(last) is None
    is_closed_as_damaged = last.position > 0 and not last.previous_hash
    if is_cut_short or is_closed_as_damaged:
        return None
    summary = summary_of(game.game_id, first, last)
    is_listed = is_wanted(summary) and all(
        is_signed(link, entry, public_keys)
        for link, entry in [(first_link, first), (last_link, last)]
    )
    return summary if is_listed else None


def summary_of(game_id: str, first: Entry, last: Entry) -> GameSummary:
    return GameSummary(
        game_id=game_id,
        setup=first.setup,
        created_ms=first.time_ms,
        updated_ms=last.time_ms,
        position=last.position,
        scores=last.scores,
        outcome=outcome_in(last),
    )


def is_signed(link: Link, entry: Entry, public_keys: Mapping[str, bytes]) -> bool:
    return link.is_signed_by(public_keys.get(entry.key_id, b""))


def outcome_in(entry: Entry) -> Outcome | None:
    return entry.events[-1].ended if entry.events and entry.events[-1].HasField("ended") else None
