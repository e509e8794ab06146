"""What a recorded game's entries say of its clock and its seats."""

from tablewright.facade.audit import Position
from tablewright.facade.rules import TableAction
from tablewright.v1.table_pb2 import BotLevel
from tablewright_replay.renderers import table_news
from tablewright_replay.renderers.scene import Seats, TimeLeft
from tablewright_replay.renderers.wording import BOT_SEAT


def has_table(positions: list[Position]) -> bool:
    """Whether a game has a clock, a bot or a table action."""
    return any(setup_facts(start) for start in positions[:1]) or not all(
        position.is_move for position in positions
    )


def sender_of(position: Position) -> str | None:
    """As `wording.mover` takes it."""
    if position.match is not None and position.sender == "bot":
        return BOT_SEAT if position.seat in position.match.seating.levels else "bot"
    return None if position.sender == "seat" else position.sender


def seats_at(position: Position) -> Seats | None:
    if (match := position.match) is None:
        return None
    clock, bots, mover = match.clock, sorted(match.seating.levels), match.game.turn()
    clocks = {
        seat: TimeLeft(*match.time_left(seat))
        for seat in range(match.game.table.players)
        if clock is not None and seat not in bots
    }
    return Seats(clocks, bots, match.seating.away, match.is_paused and mover is not None)


def news(before: Position | None, position: Position) -> list[str]:
    """The sentence of an entry that is no move, or of the time-out that hands a seat over."""
    if isinstance(position.action, TableAction):
        return [table_news.tell(position.action, position.seat, position.sender)]
    if before is None or before.match is None or position.match is None or position.game.outcome:
        return []
    was_away = before.match.seating.away
    return [
        table_news.handed_over(seat) for seat in position.match.seating.away if seat not in was_away
    ]


def setup_facts(start: Position) -> list[tuple[str, str]]:
    """The clock and the bots. The bots' names are users' text."""
    if (match := start.match) is None:
        return []
    facts, names = [], start.game.names()
    if (clock := match.clock) is not None:
        figures = clock.move_ms, clock.banks[0], clock.increment_ms
        facts.append(("clock", table_news.clock_rules(*figures, clock.forfeits)))
    if levels := match.seating.levels:
        bots = [f"{names[seat]} ({_level_name(levels[seat])})" for seat in sorted(levels)]
        facts.append(("bots", ", ".join(bots)))
    return facts


def _level_name(level: int) -> str:
    return BotLevel.Name(BotLevel.ValueType(level)).removeprefix("BOT_LEVEL_").lower()
