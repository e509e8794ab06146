"""A plug-in's own words, picture and layout must cope with a hidden hand and a private event."""

from tablewright.games.plugins.ruleset import PluginRuleset
from tablewright.games.plugins.telling.teller import PluginTeller
from tablewright.games.table import Viewer
from tablewright.games.telling.scene import Scene
from tablewright.testing._facts import events_for, view_of
from tablewright.testing._playing import Playthrough, Step

__tracebackhide__ = True

_LINE_BREAK = r"\u{a}"
"""As a teller spells it out."""


def check_showing(played: Playthrough, step: Step) -> None:
    game, before = step.after, step.before
    if not isinstance(played.ruleset, PluginRuleset):
        return
    teller = PluginTeller(played.ruleset, game.names())
    for seat in [None, *range(played.players)]:
        scene = Scene(
            move=game.position,
            view=view_of(game, seat),
            events=events_for(Viewer(seat), game, step.events),
            scores=game.table.scores,
            turn=game.turn(),
            view_before=view_of(before, seat) if step.action else None,
        )
        teller.picture(scene)
        texts = [*(teller.lines(scene) or []), *(line.text for line in teller.tell(scene))]
        viewer = "a spectator" if seat is None else f"seat {seat}"
        for fault in teller.faults.values():
            hint = "Others' hands, secret actions and private events are hidden from it."
            raise AssertionError(f"{fault.message} That was for {viewer}. {hint}") from (
                fault.__cause__
            )
        if any(_LINE_BREAK in text for text in texts):
            raise AssertionError("A sentence, or a line of `picture`, may hold no line break.")
