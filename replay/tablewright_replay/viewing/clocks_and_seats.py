"""What a recorded game's entries say of its clock and its seats."""

from tablewright.facade.audit import Position, hints_name
from tablewright.facade.telling import table_news
from tablewright.v1.table_pb2 import BotLevel
from tablewright_replay.renderers.scene import Seats, TimeLeft


def has_table(positions: list[Position]) -> bool:
    """Whether a game has a clock, a bot or a table action."""
    return any(setup_facts(start) for start in positions[:1]) or not all(
        position.is_move for position in positions
    )


def sender_of(position: Position) -> str | None:
    """As `wording.mover` takes it."""
    if position.is_by_other_key and position.is_move:
        return f"other key {position.signed_by}"
    if position.match is not None:
        return table_news.sender_of(position.match)
    return None if position.sender == "seat" else position.sender


def seats_at(position: Position) -> Seats | None:
    if (match := position.match) is None:
        return None
    clock, bots, mover = match.clock, sorted(match.seating.levels), match.game.turn()
    clocks = {
        seat: TimeLeft(*match.time_left(seat))
        for seat in range(match.game.table.players)
        if clock is not None and seat not in bots and seat not in match.game.table.withdrawn()
    }
    keys = [] if match.roster is None else match.roster.keys
    keyless = [seat for seat, key in enumerate(keys) if not key]
    return Seats(clocks, bots, match.seating.away, match.is_paused and mover is not None, keyless)


def news(position: Position) -> list[str]:
    """A sheet has none."""
    return [] if position.match is None else table_news.news(position.match)


def setup_facts(start: Position) -> list[tuple[str, str]]:
    """The clock, the bots and the hints. The bots' names are users' text."""
    if (match := start.match) is None:
        return []
    facts, names = [], start.game.names()
    if (clock := match.clock) is not None:
        figures = clock.move_ms, clock.banks[0], clock.increment_ms
        facts.append(("clock", table_news.clock_rules(*figures, clock.forfeits)))
    if levels := match.seating.levels:
        bots = [f"{names[seat]} ({_level_name(levels[seat])})" for seat in sorted(levels)]
        facts.append(("bots", ", ".join(bots)))
    if match.hints:
        facts.append(("hints", hints_name(match)))
    return facts


def _level_name(level: int) -> str:
    return BotLevel.Name(BotLevel.ValueType(level)).removeprefix("BOT_LEVEL_").lower()
