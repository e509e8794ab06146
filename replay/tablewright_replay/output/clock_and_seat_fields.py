"""A position's clocks, seats and table action, for other programs."""

from typing import Any

from tablewright.facade import rules
from tablewright.facade.audit import Position


def action_text(ruleset: rules.Ruleset[Any], action: rules.Action) -> str:
    if isinstance(action, rules.GiveTime | rules.Outage):
        return f"{action.kind} {action.time_ms}"
    if isinstance(action, rules.Sit):
        return f"{action.name()} {rules.fingerprint(action.public_key)}"
    if isinstance(action, rules.TableAction):
        return action.name()
    return rules.format_action(ruleset, action)


def table_fields(position: Position) -> dict[str, Any]:
    match, action = position.match, position.action
    assert match is not None, "a sheet has no table"
    game, clock = match.game, match.clock
    seats = range(game.table.players)
    clocks = [] if clock is None else [match.time_left(seat) for seat in seats]
    fields: dict[str, Any] = {
        "move": game.position,
        "table_action": None
        if action is None or position.is_move
        else action_text(game.ruleset, action),
        "clocks": [{"free_ms": free_ms, "bank_ms": bank_ms} for free_ms, bank_ms in clocks],
        "bot_seats": match.bot_seats(),
        "paused": match.is_paused,
    }
    if match.roster is not None:
        fields |= {"signed_by": position.signed_by, "by_other_key": position.is_by_other_key}
    if action is None and clock is not None:
        fields["clock"] = {
            "move_ms": clock.move_ms,
            "bank_ms": clock.banks[0],
            "increment_ms": clock.increment_ms,
            "on_timeout": "forfeit" if clock.forfeits else "bot_moves",
        }
    return fields
