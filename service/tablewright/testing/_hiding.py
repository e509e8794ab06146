"""Nobody may learn what is hidden from them.

Take a game, and change something that one viewer has not seen: the items of a deal, or a secret action.
Then make the same moves in both games. The viewer must be told the same in both, until a revealing
event differs, or one of the moves that it has seen becomes impossible.
"""

import re
from collections.abc import Collection, Iterator
from itertools import cycle, islice
from random import Random
from typing import Any

from tablewright.engine.actions import parse_action
from tablewright.engine.game import RESIGN, Game
from tablewright.games.plugins.moves import Dealt, Happened, Move, Moved
from tablewright.games.plugins.table import PluginTable
from tablewright.games.refusal import Reason, Refusal
from tablewright.games.table import Action, Event, Viewer
from tablewright.testing._facts import CHOICES, difference, events_for, told
from tablewright.testing._playing import Playthrough, Step
from tablewright.testing._survey import Sight, Survey

__tracebackhide__ = True

_HISTORIES = 20
_STEPS = 60
"""For each viewer of a game, other histories are tried until one of these two counts is reached."""
_EVERY_STEP = 8
"""A view is compared after each of a history's first steps, and then now and again."""
_AIMED = 8
"""The most histories that are aimed at one unusual sight. One that is long and gets there is enough."""
_PASSES = 3
"""Over the unusual sights, if the budget allows."""
_TRIED = 8
"""How many actions a seat tries on its turn, to see how they are refused."""


def check_other_histories(played: Playthrough, revealing: Collection[str]) -> None:
    for seat in [*range(played.players), None]:
        random, compared = played.random("hiding", seat), 0
        for history in _other_histories(played, Viewer(seat), random):
            if compared >= _STEPS:
                break
            compared += _compare(played, history, revealing, random)


def check_unusual_sights(survey: Survey, revealing: Collection[str]) -> None:
    """Few histories last until late in a hand, unless they are made to."""
    random = survey.games[0].random("aiming")
    for sight in (survey.unusual * _PASSES)[: survey.budget // 2]:
        _aim_at(sight, revealing, random)


def _aim_at(sight: Sight, revealing: Collection[str], random: Random) -> None:
    played, step, seat = sight
    end, viewer = step.after.position + 1, Viewer(seat)
    steps = played.steps[max(0, end - _STEPS) : end]
    kinds = [cycle(random.sample(kind, len(kind))) for kind in _forks(steps, viewer)]
    lasted = 0
    for kind in islice(cycle(kinds), _AIMED):
        index, event = next(kind)
        history = _History(steps[index:], viewer, event, random, aimed_past=revealing)
        if _compare(played, history, revealing, random) == len(history.steps):
            lasted += len(history.steps)
        if lasted >= _STEPS // 2:
            return


class _History:
    """A game that parts from some steps at one hidden event, which is in the first of them."""

    def __init__(
        self,
        steps: list[Step],
        viewer: Viewer,
        fork: Event,
        random: Random,
        aimed_past: Collection[str] | None = None,
    ) -> None:
        self.steps = steps
        self.viewer = viewer
        self.fork = fork
        self._aimed_past = aimed_past
        """If it is there only for its last step, the revealing events that it must get past."""
        self.change = ""
        """In words, once it has been made."""
        self.swaps: dict[str, str] = {}
        """The item that takes another's place, in all that is hidden from the fork on."""
        self._random = random

    def is_asked(self, count: int) -> bool:
        """Whether the viewer looks at the table after so many steps. It always reads the events."""
        if self._aimed_past is not None:
            return count == len(self.steps) - 1
        return count < _EVERY_STEP or count % 3 == 0

    def follow(self, game: Game, step: Step) -> Step | None:
        """Take the step in this history, if that is possible."""
        after, events = game.copy(), list[Event]()
        try:
            if isinstance(moved := step.events[0], Moved):
                events += after.act(None, self._action(game, moved))
            elif step.seat is not None:
                events += after.act(step.seat, RESIGN)
            deals = [event for event in step.events if isinstance(event, Dealt)]
            while after.awaits_chance() and deals:
                after.receive(self._deal(after, deals.pop(0)), events)
            after.settle(events)
        except Refusal as refusal:
            if refusal.reason is Reason.PLUGIN_FAULT:
                raise
            return None
        return Step(game, step.action, events, after) if self.change else None

    def _action(self, game: Game, moved: Moved) -> Action:
        if moved is self.fork:
            listed = game.legal_actions(None, CHOICES)
            alike = [each for each in listed if isinstance(each, Move) and each != moved.move]
            others = [each for each in alike if each.verb == moved.move.verb]
            if others:
                other = self._random.choice(others)
                self.change = f"seat {moved.seat} chose `{other.text()}`, not `{moved.move.text()}`"
                return other
        if not self.swaps or not is_hidden(moved, self.viewer):
            return moved.move
        return parse_action(
            game.ruleset, Move(moved.move.verb, self._swapped(moved.move.words)).text()
        )

    def _deal(self, game: Game, dealt: Dealt) -> Dealt:
        if dealt is self.fork:
            assert isinstance(game.table, PluginTable)
            due = game.table.position.deal
            assert due is not None
            if due.put_back:
                return self._rolled_again(dealt, due.items)
            self.swaps = self._choose_swaps(dealt.items, due.items)
            if lost := [item for item in dealt.items if item not in self._swapped(dealt.items)]:
                self.change = _dealt_instead(dealt.seat, self._swapped(lost), lost)
        if not is_hidden(dealt, self.viewer):
            return dealt
        return Dealt(dealt.seat, self._swapped(dealt.items))

    def _rolled_again(self, dealt: Dealt, faces: list[str]) -> Dealt:
        """One die, or all. A swap of faces would keep every pair a pair."""
        count = self._random.choice([1, len(dealt.items)])
        kept = self._random.sample(dealt.items, len(dealt.items) - count)
        items = sorted(kept + self._random.choices(faces, k=count), key=faces.index)
        if items != dealt.items:
            self.change = _dealt_instead(dealt.seat, items, dealt.items)
        return Dealt(dealt.seat, items)

    def _choose_swaps(self, dealt: list[str], items: list[str]) -> dict[str, str]:
        """One swap lets the history last long. A shuffle shows a leak that depends on a few items."""
        seen = self._soon_seen()
        unseen = [item for item in dict.fromkeys(items) if item not in seen]
        inside = [item for item in unseen if item in dealt]
        outside = [item for item in unseen if item not in dealt]
        if inside and outside and self._random.random() < 0.5:
            one, other = self._random.choice(inside), self._random.choice(outside)
            return {one: other, other: one}
        return dict(zip(unseen, self._random.sample(unseen, len(unseen)), strict=True))

    def _soon_seen(self) -> set[str]:
        """The words that the viewer sees in the next few steps. A swap of these would end the history."""
        if self._aimed_past is None:
            steps = self.steps[: self._random.choice([0, 1, 4, 12, 36])]
            events = [event for step in steps for event in step.events]
        else:  # What the game itself tells at the last step may be the leak.
            events = [event for step in self.steps[:-1] for event in step.events] + [
                event
                for event in self.steps[-1].events
                if not isinstance(event, Happened) or event.name in self._aimed_past
            ]
        while events and events.pop(0) is not self.fork:
            pass
        messages = events_for(self.viewer, self.steps[0].after, events)
        return set(re.findall('"([^"]*)"', "".join(map(str, messages))))

    def _swapped(self, words: list[str]) -> list[str]:
        return [self.swaps.get(word, word) for word in words]


def _dealt_instead(seat: int | None, items: list[str], real: list[str]) -> str:
    receiver = "chance gave" if seat is None else f"seat {seat} was dealt"
    return f"{receiver} {' '.join(items)}, not {' '.join(real)}"


def is_hidden(event: Event, viewer: Viewer) -> bool:
    if isinstance(event, Moved):
        return event.is_secret and not viewer.sees(event.seat)
    if isinstance(event, Dealt):
        return not event.face_up and (event.seat is None or not viewer.sees(event.seat))
    return False


def _forks(steps: list[Step], viewer: Viewer) -> list[list[tuple[int, Event]]]:
    """The hidden deals, and the secret actions, each with the index of its step."""
    forks: dict[type[Event], list[tuple[int, Event]]] = {}
    for index, step in enumerate(steps):
        for event in step.events:
            if is_hidden(event, viewer) and step.after.outcome is None:
                forks.setdefault(type(event), []).append((index, event))
    return list(forks.values())


def _other_histories(played: Playthrough, viewer: Viewer, random: Random) -> Iterator[_History]:
    """Deals and secret actions take turns, however few there are of one kind."""
    forks = _forks(played.steps, viewer)
    for _ in range(_HISTORIES):
        for kind in forks:
            index, event = random.choice(kind)
            yield _History(played.steps[index : index + _STEPS], viewer, event, random)


def _compare(
    played: Playthrough, history: _History, revealing: Collection[str], random: Random
) -> int:
    """Return how many steps the two games had in common."""
    viewer, game = history.viewer, history.steps[0].before
    for count, step in enumerate(history.steps):
        with played.at(step):
            other = history.follow(game, step)
            if other is None or other.after.outcome or step.after.outcome:
                return count
            game = other.after
            ours, theirs = (events_for(viewer, game, each.events) for each in (step, other))
            if _named(ours, revealing) != _named(theirs, revealing):
                return count
            if ours == theirs and not history.is_asked(count):
                continue
            tries = _tries(played, history.change, random) if game.turn() == viewer.seat else []
            one = {"events": ours} | told(step.after, viewer.seat, tries)
            if found := difference(one, {"events": theirs} | told(game, viewer.seat, tries)):
                raise AssertionError(
                    f"{_who(viewer.seat)} can tell this game from one in which {history.change}: "
                    f"{found}.\nIf that is a secret, keep it from them. If the rules reveal it, give "
                    "an event that says what is revealed, and list its name in `revealing_events`."
                )
    return len(history.steps)


def _named(events: list[Any], names: Collection[str]) -> list[Any]:
    return [event for event in events if event.plugin.happened.name in names]


def _tries(played: Playthrough, change: str, random: Random) -> list[Action]:
    """Half of them name something that was changed, since its refusal is the likeliest to differ."""
    changed = set(re.split("[ `,]+", change))
    texts = list(played.actions)
    pointed = [text for text in texts if changed.intersection(text.split()[1:])]
    pointed = sorted(random.sample(pointed, len(pointed)), key=len)[: _TRIED // 2]
    chosen = pointed + random.sample(texts, min(_TRIED - len(pointed), len(texts)))
    return [played.actions[text] for text in chosen]


def _who(seat: int | None) -> str:
    return "A spectator" if seat is None else f"Seat {seat}"
