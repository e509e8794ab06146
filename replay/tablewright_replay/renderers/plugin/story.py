"""A plug-in's events and scores as sentences."""

import re

from tablewright.facade.commands import counted
from tablewright.facade.plugins import Hooks, read_data
from tablewright.v1.plugin_pb2 import PluginEvent
from tablewright_replay.renderers.plugin.marking import Marker
from tablewright_replay.renderers.plugin.outline import phrase, spaced
from tablewright_replay.renderers.scene import Scene
from tablewright_replay.renderers.wording import StoryLine, mover, player, seats_of, side


def start_of_hand(scene: Scene) -> int | None:
    """The index of the first deal, if every seat is dealt to."""
    deals = {
        index: event.plugin.dealt.seat
        for index, event in enumerate(scene.events)
        if event.plugin.dealt.HasField("seat")
    }
    return min(deals) if 1 < len(set(deals.values())) == scene.view.plugin.player_count else None


class Storyteller:
    def __init__(self, hooks: Hooks, marker: Marker, secret_verbs: tuple[str, ...]) -> None:
        self._hooks = hooks
        self._marker = marker
        self._secret_verbs = secret_verbs

    def tell(self, scene: Scene) -> list[StoryLine]:
        """The scores come last, or else before the next hand."""
        told = [self._sentence(event.plugin, scene.sender) for event in scene.events]
        start = start_of_hand(scene)
        start = len(told) if start is None else start
        return [
            *(StoryLine(text) for text in told[:start] if text),
            *_changes_of_score(scene),
            *(StoryLine(text) for text in told[start:] if text),
        ]

    def _sentence(self, event: PluginEvent, sender: str | None) -> str:
        match event.WhichOneof("kind"):
            case "moved":
                return self._moved(event.moved, sender)
            case "dealt":
                return self._dealt(event.dealt)
            case "happened":
                return self._happened(event.happened)
        return ""

    def _moved(self, moved: PluginEvent.Moved, sender: str | None) -> str:
        verb, words = moved.action.verb, self._marker.mark(" ".join(moved.action.words))
        manner = "in secret" if verb in self._secret_verbs else ""
        parts = [mover(moved.seat, sender), _conjugated(verb), words, manner]
        return " ".join(filter(None, parts)) + "."

    def _dealt(self, dealt: PluginEvent.Dealt) -> str:
        items, has_seat = self._marker.mark(" ".join(dealt.items)), dealt.HasField("seat")
        if self._marker.has_cards:
            receiver = player(dealt.seat) if has_seat else "The table"
            return f"{receiver} is dealt {items or counted(dealt.count, 'card')}."
        receiver = f"{player(dealt.seat)} " if has_seat else ""
        return f"Chance gives {receiver}{items or counted(dealt.count, 'hidden item')}."

    def _happened(self, happened: PluginEvent.Happened) -> str:
        if (own := self._hooks.tell(happened)) is not None:
            return self._marker.mark(own)
        whom = f" ({player(happened.seat)})" if happened.HasField("seat") else ""
        details = self._marker.mark(phrase(read_data(happened.data)))
        return f"{spaced(happened.name).capitalize()}{whom}{details and ': '}{details}."


def _conjugated(verb: str) -> str:
    """
    >>> [_conjugated(verb) for verb in ["play", "fish", "go_out", "tally"]]
    ['plays', 'fishes', 'goes out', 'tallies']
    """
    first, *rest = verb.split("_")
    stem = re.sub("(?<=[^aeiou])y$", "ie", first)
    return " ".join([stem + ("es" if re.search("([sxzo]|[cs]h)$", stem) else "s"), *rest])


def _changes_of_score(scene: Scene) -> list[StoryLine]:
    """Neither a gain nor a loss is named as such, since the lowest score may win."""
    sides, players = len(scene.scores), scene.view.plugin.player_count
    lines = []
    for number, before in enumerate(scene.scores_before or []):
        if (score := scene.scores[number]) != before:
            verb = "have" if seats_of(number, sides, players)[1:] else "has"
            text = f"{side(number, sides, players)} now {verb} {score}."
            lines.append(StoryLine(text, score - before))
    return lines
