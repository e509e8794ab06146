"""Ginny-O's actions and events in score-sheet notation."""

from collections.abc import Iterator

from tablewright.games.cards import JOKER, Card, card_name, card_names, parse_card
from tablewright.games.ginny_o.actions import (
    DONE,
    PASS,
    Done,
    Exchange,
    Placement,
    Play,
    check_tile_count,
    placement_at,
    play_of,
)
from tablewright.games.ginny_o.events import (
    Drew,
    EndedTurn,
    Exchanged,
    FirstChosen,
    Passed,
    Played,
    RackDrawn,
)
from tablewright.games.ginny_o.table import GinnyOTable
from tablewright.games.notation import Notation
from tablewright.games.refusal import expected
from tablewright.games.statement import Statement
from tablewright.games.stream import Stream
from tablewright.games.table import Action, Event, first_of


class GinnyONotation(Notation[GinnyOTable]):
    def __init__(self) -> None:
        self.seat_keywords = ("first", "rack")
        self.chance_verbs = ("draw",)
        self.action_verbs = ("play", "exchange", "pass", "done")
        self.verbs_of_table_rules = ("done",)
        self.actions_by_text = {}

    def parse_action(self, verb: str, words: list[str]) -> Action:
        """
        >>> format_action(GinnyONotation().parse_action("play", ["jk=10♥@I8", "8h@g8", "9H@h8"]))
        'play 8H@g8 9H@h8 JK=TH@i8'
        """
        if verb == "pass" or verb == "done":
            if words:
                raise expected(f"nothing after `{verb}`", words[0])
            return PASS if verb == "pass" else DONE
        action: Action
        if verb == "exchange":
            action = Exchange(_parse_tiles(words))
        else:
            action = play_of([_parse_placement(word) for word in words])
        check_tile_count(verb, len(words))  # Only now is each word known to be a tile.
        return action

    def format_action(self, action: Action) -> str:
        return format_action(action)

    def parse_chance(
        self, table: GinnyOTable, statement: Statement, ahead: Iterator[Statement], stream: Stream
    ) -> Event:
        seat, words = statement.seat, statement.words
        assert seat is not None
        if statement.keyword == "draw":
            return Drew(seat, _parse_tiles(words))
        if statement.keyword == "rack":
            return RackDrawn(seat, _parse_tiles(words))
        if words:
            raise expected("nothing after the first player's name", words[0])
        return FirstChosen(seat)

    def format_event(self, event: Event, names: list[str]) -> list[str]:
        if isinstance(event, Drew):
            return [f"{names[event.seat]} draw {card_names(event.tiles)}"]
        if isinstance(event, Played):
            return [f"{names[event.seat]} {format_action(Play(event.placements))}"]
        if isinstance(event, Exchanged):
            return [f"{names[event.seat]} {format_action(Exchange(event.tiles))}"]
        if isinstance(event, Passed):
            return [f"{names[event.seat]} {format_action(PASS)}"]
        if isinstance(event, EndedTurn):
            return [f"{names[event.seat]} {format_action(DONE)}"]
        if isinstance(event, RackDrawn):
            return [f"rack {names[event.seat]} {card_names(event.tiles)}"]
        if isinstance(event, FirstChosen):
            return [f"first {names[event.seat]}"]
        return []

    def start_of_deal(self, events: list[Event]) -> int | None:
        return first_of(FirstChosen, events)


def _parse_tiles(words: list[str]) -> list[Card]:
    return sorted([parse_card(word) for word in words])


def _parse_placement(word: str) -> Placement:
    tile, at, square = word.partition("@")
    joker, equals, card = tile.rpartition("=")
    if not at or (equals and parse_card(joker) != JOKER):
        raise expected("a tile and its square, as in 7H@g8 or JK=9H@i8", word)
    return placement_at(square, parse_card(card), bool(equals))


def format_placement(placement: Placement) -> str:
    text = f"{card_name(placement.card)}@{placement.square_name()}"
    return f"JK={text}" if placement.joker else text


def format_action(action: Action) -> str:
    if isinstance(action, Play):
        return "play " + " ".join([format_placement(each) for each in action.placements])
    if isinstance(action, Exchange):
        return f"exchange {card_names(action.tiles)}"
    return "done" if isinstance(action, Done) else "pass"
