"""The teller of every plug-in."""

import re
from contextlib import suppress
from functools import cache
from typing import Any, Final

from tablewright.games.plugins.data import read_data
from tablewright.games.plugins.ruleset import PluginRuleset
from tablewright.games.plugins.telling import outline
from tablewright.games.plugins.telling.hooks import Hooks
from tablewright.games.plugins.telling.layouts import line_of
from tablewright.games.plugins.telling.marking import CARD, Marker
from tablewright.games.plugins.telling.outline import Row, phrase, spaced
from tablewright.games.refusal import Refusal
from tablewright.games.ruleset import WITHDRAWALS
from tablewright.games.stream import Stream
from tablewright.games.telling.scene import Scene
from tablewright.games.telling.teller import Teller
from tablewright.games.telling.wording import StoryLine, giving_up, mover, player, seats_of, side
from tablewright.v1.game_pb2 import Outcome
from tablewright.v1.plugin_pb2 import PluginEvent
from tablewright.wording import counted

_MOST_OPENING_DEALS: Final = 100


def start_of_hand(scene: Scene) -> int | None:
    """The index of the first deal, if every seat is dealt to."""
    deals = {
        index: event.plugin.dealt.seat
        for index, event in enumerate(scene.events)
        if event.plugin.dealt.HasField("seat")
    }
    return min(deals) if 1 < len(set(deals.values())) == scene.view.plugin.player_count else None


class PluginTeller(Teller):
    def __init__(self, ruleset: PluginRuleset, names: list[str]) -> None:
        super().__init__(ruleset, names)
        self.has_cards = _opens_with_cards(ruleset, len(names))
        self._marker = Marker(names, self.has_cards)
        self._hooks = Hooks(ruleset.game, self._marker, self.faults)
        self._secret_verbs = ruleset.game.secret_verbs

    def ending(self, outcome: Outcome) -> str:
        return f"The game is over: {spaced(outcome.plugin_ending).lower()}."

    def tell(self, scene: Scene) -> list[StoryLine]:
        """The scores come last, or else before the next hand."""
        told = [self._sentence(event.plugin, scene) for event in scene.events]
        start = start_of_hand(scene)
        start = len(told) if start is None else start
        return [
            *(StoryLine(text) for text in told[:start] if text),
            *_changes_of_score(scene),
            *(StoryLine(text) for text in told[start:] if text),
        ]

    def picture(self, scene: Scene) -> dict[str, Any]:
        """The game's layout, or else its lines, or else the rows of its data."""
        picture: dict[str, Any] = {"hasCards": self.has_cards}
        if WITHDRAWALS in self.ruleset.known_features:
            picture["withdrawn"] = scene.view.plugin.withdrawn[:]
        if (layout := self._hooks.layout(scene.view, scene.events)) is not None:
            asked = {"prompt": layout.prompt, "labels": layout.labels} if scene.is_own_turn else {}
            return picture | asked | _numbered("zone", layout.zones)
        if (lines := self._hooks.picture(scene.view)) is not None:
            return picture | _numbered("line", lines)
        return picture | _numbered("row", self.rows(scene))

    def lines(self, scene: Scene) -> list[str] | None:
        """The table as text, if the game gives a picture or a layout."""
        if (lines := self._hooks.picture(scene.view)) is not None:
            return lines
        layout = self._hooks.layout(scene.view, scene.events)
        return layout and [line_of(zone, self._marker) for zone in layout.zones]

    def rows(self, scene: Scene) -> list[Row]:
        mark = self._marker.mark
        return [
            Row(depth, mark(label), [mark(word) for word in words])
            for depth, label, words in outline.rows(read_data(scene.view.plugin.data))
        ]

    def _sentence(self, event: PluginEvent, scene: Scene) -> str:
        own = self._hooks.tell(event, scene.view_before)
        match event.WhichOneof("kind"):
            case "moved":
                return self._moved(event.moved, own, scene)
            case "withdrew":
                sequel = " The others play on." if scene.outcome is None else ""
                return giving_up(event.withdrew.seat, scene.sender) + sequel
            case "dealt":
                return self._dealt(event.dealt) if own is None else own
            case "happened":
                return self._happened(event.happened) if own is None else own
        return ""

    def _moved(self, moved: PluginEvent.Moved, deed: str | None, scene: Scene) -> str:
        """The game may word the deed, but not who did it: that may have been the host or the bot."""
        if not deed:
            verb, words = moved.action.verb, self._marker.mark(" ".join(moved.action.words))
            manner = "in secret" if verb in self._secret_verbs else ""
            deed = " ".join(filter(None, [_conjugated(verb), words, manner]))
        elif deed.endswith((".", "!", "?")):
            return f"{mover(moved.seat, scene.sender)} {deed}"
        return f"{mover(moved.seat, scene.sender)} {deed}."

    def _dealt(self, dealt: PluginEvent.Dealt) -> str:
        items, has_seat = self._marker.mark(" ".join(dealt.items)), dealt.HasField("seat")
        if self.has_cards:
            receiver = player(dealt.seat) if has_seat else "The table"
            return f"{receiver} is dealt {items or counted(dealt.count, 'card')}."
        receiver = f"{player(dealt.seat)} " if has_seat else ""
        return f"Chance gives {receiver}{items or counted(dealt.count, 'hidden item')}."

    def _happened(self, happened: PluginEvent.Happened) -> str:
        whom = f" ({player(happened.seat)})" if happened.HasField("seat") else ""
        details = self._marker.mark(phrase(read_data(happened.data)))
        return f"{spaced(happened.name).capitalize()}{whom}{details and ': '}{details}."


@cache
def _opens_with_cards(ruleset: PluginRuleset, players: int) -> bool:
    """In a game that opens with no deal of cards, `2C` may well be a square. A pack may have extras."""
    with suppress(Refusal):
        table, stream = ruleset.new_table(players, {}), Stream(b"", 0)
        for _ in range(_MOST_OPENING_DEALS):
            if (deal := table.position.deal) is None:
                break
            if 2 * sum(bool(CARD.fullmatch(item)) for item in deal.items) > len(deal.items):
                return True
            table.receive(table.roll(stream), [])
    return False


def _numbered(kind: str, items: list[Any]) -> dict[str, Any]:
    return {f"{kind}s": len(items), **{f"{kind}{at}": item for at, item in enumerate(items)}}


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
