"""The `GinnyOAction` and `GinnyOEvent` messages. States and views have modules of their own."""

from typing import Any, Final

from tablewright.games.cards import JOKER, Card
from tablewright.games.ginny_o import state, view
from tablewright.games.ginny_o.actions import (
    DONE,
    PASS,
    SQUARE_NAMES,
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
    RackSubtracted,
)
from tablewright.games.ginny_o.scoring import LineScore
from tablewright.games.ginny_o.table import GinnyOTable
from tablewright.games.ginny_o.tiles import MOST_PLAYERS, RACK_SIZE, is_tile
from tablewright.games.messages import Messages
from tablewright.games.refusal import Reason, Refusal
from tablewright.games.table import Action, Event, Viewer
from tablewright.v1.ginny_o_pb2 import GinnyOAction, GinnyOEvent
from tablewright.wire import writers

# The two halves of every placement, since a listing of plays writes thousands.
_SQUARES: Final = [[writers.ginny_o_placement(square=name) for name in row] for row in SQUARE_NAMES]
_CARDS: Final = [writers.ginny_o_placement(card=card) for card in range(JOKER + 1)]
_JOKERS: Final = [writers.ginny_o_placement(card=card, joker=True) for card in range(JOKER + 1)]


class GinnyOMessages(Messages[GinnyOTable]):
    def read_state(self, written: bytes) -> GinnyOTable:
        return state.read_state(written)

    def write_state(self, table: GinnyOTable) -> bytes:
        return state.write_state(table)

    def write_view(self, table: GinnyOTable, viewer: Viewer) -> bytes:
        return view.write_view(table, viewer)

    def read_action(self, message: GinnyOAction) -> Action:
        kind = message.WhichOneof("kind")
        if kind == "play":
            placements = message.play.placements
            check_tile_count("play", len(placements))
            return play_of(
                [placement_at(each.square, each.card, each.joker) for each in placements[:]]
            )
        if kind == "exchange":
            tiles: list[Card] = message.exchange.cards[:]  # type: ignore[assignment]
            check_tile_count("exchange", len(tiles))
            return Exchange(_known_tiles(tiles, Reason.MALFORMED_ACTION))
        if kind is None:
            raise Refusal(
                Reason.MALFORMED_ACTION, "The action is empty. Give a play, an exchange or a pass."
            )
        return DONE if kind == "done" else PASS

    def write_action(self, action: Action) -> bytes:
        if isinstance(action, Play):
            placements = [_write_placement(placement) for placement in action.placements]
            return writers.ginny_o_action(
                "play", writers.ginny_o_action_play(placements=placements)
            )
        if isinstance(action, Exchange):
            return writers.ginny_o_action("exchange", writers.cards(cards=action.tiles))
        return writers.ginny_o_action("done" if isinstance(action, Done) else "pass_turn", b"")

    def read_chance(self, message: GinnyOEvent) -> Event | None:
        """What no table could receive is refused here, since a script is written back before its use."""
        kind = message.WhichOneof("kind")
        if kind == "drew":
            drew = message.drew
            return Drew(_possible_seat(drew.seat), _read_drawn(drew))
        if kind == "rack_drawn":
            return RackDrawn(
                _possible_seat(message.rack_drawn.seat), _read_drawn(message.rack_drawn)
            )
        if kind == "first_chosen":
            return FirstChosen(_possible_seat(message.first_chosen.seat))
        return None

    def write_event(self, event: Event, viewer: Viewer) -> bytes:
        if isinstance(event, Drew):
            return writers.ginny_o_event("drew", _write_face_down(event.seat, event.tiles, viewer))
        if isinstance(event, Played):
            played = writers.ginny_o_event_played(
                seat=event.seat,
                placements=[_write_placement(placement) for placement in event.placements],
                lines=[_write_line(line) for line in event.lines],
                points=event.points,
            )
            return writers.ginny_o_event("played", played)
        if isinstance(event, Exchanged):
            return writers.ginny_o_event(
                "exchanged", _write_face_down(event.seat, event.tiles, viewer)
            )
        if isinstance(event, RackDrawn):
            tiles = _write_face_down(event.seat, event.tiles, viewer)
            return writers.ginny_o_event("rack_drawn", tiles)
        return _rare_event(event).SerializeToString()


def _known_tiles(tiles: list[Card], reason: Reason) -> list[Card]:
    for tile in tiles:
        if not is_tile(tile):
            raise Refusal(reason, f"Card number {tile} is no tile.")
    return sorted(tiles)


def _write_placement(placement: Placement) -> bytes:
    tile = (_JOKERS if placement.joker else _CARDS)[placement.card]
    return _SQUARES[placement.row][placement.column] + tile


def _possible_seat(seat: int) -> int:
    if not 0 <= seat < MOST_PLAYERS:
        raise Refusal(Reason.IMPOSSIBLE_CHANCE, f"There is no seat {seat}.")
    return seat


def _read_drawn(message: GinnyOEvent.Tiles) -> list[Card]:
    tiles: list[Card] = message.tiles[:]  # type: ignore[assignment]
    if not 1 <= len(tiles) <= RACK_SIZE:
        raise Refusal(
            Reason.IMPOSSIBLE_CHANCE, f"A draw names 1 to {RACK_SIZE} tiles, not {len(tiles)}."
        )
    if message.count not in (0, len(tiles)):
        raise Refusal(
            Reason.IMPOSSIBLE_CHANCE,
            f"A draw has a count of {message.count}, but names {len(tiles)} tiles.",
        )
    return _known_tiles(tiles, Reason.IMPOSSIBLE_CHANCE)


def _rare_event(event: Event) -> GinnyOEvent:
    if isinstance(event, Passed):
        return GinnyOEvent(passed=GinnyOEvent.Seat(seat=event.seat))
    if isinstance(event, EndedTurn):
        return GinnyOEvent(done=GinnyOEvent.Seat(seat=event.seat))
    if isinstance(event, FirstChosen):
        return GinnyOEvent(first_chosen=GinnyOEvent.Seat(seat=event.seat))
    assert isinstance(event, RackSubtracted)
    tiles: list[Any] = event.tiles
    subtracted = GinnyOEvent.RackSubtracted(seat=event.seat, tiles=tiles, points=event.points)
    return GinnyOEvent(rack_subtracted=subtracted)


def _write_face_down(seat: int, tiles: list[Card], viewer: Viewer) -> bytes:
    seen = tiles if viewer.sees(seat) else []
    return writers.ginny_o_event_tiles(seat=seat, count=len(tiles), tiles=seen)


def _write_line(line: LineScore) -> bytes:
    tiles = [
        writers.ginny_o_line_score_tile(
            placement=_write_placement(placement), value=line.values[at], factor=line.factors[at]
        )
        for at, placement in enumerate(line.placements)
    ]
    return writers.ginny_o_line_score(
        meld=line.kind,
        tiles=tiles,
        multiplier=line.multiplier,
        rescored=line.rescored,
        points=line.points,
    )
