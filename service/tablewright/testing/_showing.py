"""A plug-in's own words, picture and layout must cope with a hidden hand and a private event."""

from tablewright.games.plugins.ruleset import PluginRuleset
from tablewright.games.plugins.telling.hooks import Hooks
from tablewright.games.plugins.telling.marking import Marker
from tablewright.games.refusal import Refusal
from tablewright.games.table import Viewer
from tablewright.testing._facts import events_for, view_of
from tablewright.testing._playing import Playthrough, Step

__tracebackhide__ = True

_LINE_BREAK = r"\u{a}"
"""As a marker spells it out."""


def check_showing(played: Playthrough, step: Step, seat: int | None) -> None:
    game = step.after
    if not isinstance(played.ruleset, PluginRuleset):
        return
    faults: dict[str, Refusal] = {}
    hooks = Hooks(played.ruleset.game, Marker(game.names(), has_cards=False), faults)
    view, events = view_of(game, seat), events_for(Viewer(seat), game, step.events)
    before = view_of(step.before, seat) if step.action else None
    hooks.layout(view, events)
    texts = [
        *(hooks.picture(view) or []),
        *(hooks.tell(event.plugin, before) or "" for event in events),
    ]
    viewer = "a spectator" if seat is None else f"seat {seat}"
    for fault in faults.values():
        hint = "Others' hands, secret actions and private events are hidden from it."
        raise AssertionError(f"{fault.message} That was for {viewer}. {hint}") from fault.__cause__
    if any(_LINE_BREAK in text for text in texts):
        raise AssertionError("A sentence, or a line of `picture`, may hold no line break.")
