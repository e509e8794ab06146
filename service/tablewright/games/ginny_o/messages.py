"""The `GinnyOAction` and `GinnyOEvent` messages."""

from typing import Final

from tablewright.games.card_messages import write_cards
from tablewright.games.cards import Card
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
from tablewright.games.ginny_o.tiles import MOST_PLAYERS, RACK_SIZE, is_tile
from tablewright.games.refusal import Reason, Refusal
from tablewright.games.table import Action, Event, Viewer
from tablewright.v1.ginny_o_pb2 import GinnyOAction, GinnyOEvent, GinnyOLineScore, GinnyOPlacement
from tablewright.wire.fields import Field

_SQUARE: Final = Field(GinnyOPlacement, "square")
_CARD: Final = Field(GinnyOPlacement, "card")
_JOKER: Final = Field(GinnyOPlacement, "joker")
_WRITTEN_SQUARES: Final = [[_SQUARE.text(name) for name in row] for row in SQUARE_NAMES]

_PLAY: Final = Field(GinnyOAction, "play")
_PLAY_PLACEMENTS: Final = Field(GinnyOAction.Play, "placements")
_EXCHANGE: Final = Field(GinnyOAction, "exchange")
_PASS: Final = Field(GinnyOAction, "pass_turn").data(b"")
_DONE: Final = Field(GinnyOAction, "done").data(b"")

_LINE_MELD: Final = Field(GinnyOLineScore, "meld")
_LINE_TILES: Final = Field(GinnyOLineScore, "tiles")
_LINE_MULTIPLIER: Final = Field(GinnyOLineScore, "multiplier")
_LINE_RESCORED: Final = Field(GinnyOLineScore, "rescored")
_LINE_POINTS: Final = Field(GinnyOLineScore, "points")
_TILE_PLACEMENT: Final = Field(GinnyOLineScore.Tile, "placement")
_TILE_VALUE: Final = Field(GinnyOLineScore.Tile, "value")
_TILE_FACTOR: Final = Field(GinnyOLineScore.Tile, "factor")

_FIRST_CHOSEN: Final = Field(GinnyOEvent, "first_chosen")
_RACK_DRAWN: Final = Field(GinnyOEvent, "rack_drawn")
_DREW: Final = Field(GinnyOEvent, "drew")
_EXCHANGED: Final = Field(GinnyOEvent, "exchanged")
_PASSED: Final = Field(GinnyOEvent, "passed")
_ENDED_TURN: Final = Field(GinnyOEvent, "done")
_SEAT: Final = Field(GinnyOEvent.Seat, "seat")
_TILES_SEAT: Final = Field(GinnyOEvent.Tiles, "seat")
_TILES_COUNT: Final = Field(GinnyOEvent.Tiles, "count")
_TILES_TILES: Final = Field(GinnyOEvent.Tiles, "tiles")
_PLAYED: Final = Field(GinnyOEvent, "played")
_PLAYED_SEAT: Final = Field(GinnyOEvent.Played, "seat")
_PLAYED_PLACEMENTS: Final = Field(GinnyOEvent.Played, "placements")
_PLAYED_LINES: Final = Field(GinnyOEvent.Played, "lines")
_PLAYED_POINTS: Final = Field(GinnyOEvent.Played, "points")
_SUBTRACTED: Final = Field(GinnyOEvent, "rack_subtracted")
_SUBTRACTED_SEAT: Final = Field(GinnyOEvent.RackSubtracted, "seat")
_SUBTRACTED_TILES: Final = Field(GinnyOEvent.RackSubtracted, "tiles")
_SUBTRACTED_POINTS: Final = Field(GinnyOEvent.RackSubtracted, "points")


def read_action(message: GinnyOAction) -> Action:
    kind = message.WhichOneof("kind")
    if kind == "play":
        placements = message.play.placements
        check_tile_count("play", len(placements))
        return play_of([placement_at(each.square, each.card, each.joker) for each in placements[:]])
    if kind == "exchange":
        tiles: list[Card] = message.exchange.cards[:]  # type: ignore[assignment]
        check_tile_count("exchange", len(tiles))
        return Exchange(_known_tiles(tiles, Reason.MALFORMED_ACTION))
    if kind is None:
        raise Refusal(
            Reason.MALFORMED_ACTION, "The action is empty. Give a play, an exchange or a pass."
        )
    return DONE if kind == "done" else PASS


def _known_tiles(tiles: list[Card], reason: Reason) -> list[Card]:
    for tile in tiles:
        if not is_tile(tile):
            raise Refusal(reason, f"Card number {tile} is no tile.")
    return sorted(tiles)


def write_action(action: Action) -> bytes:
    if isinstance(action, Play):
        placements = [_write_placement(placement) for placement in action.placements]
        return _PLAY.data(_PLAY_PLACEMENTS.each(placements))
    if isinstance(action, Exchange):
        return _EXCHANGE.data(write_cards(action.tiles))
    return _DONE if isinstance(action, Done) else _PASS


def _write_placement(placement: Placement) -> bytes:
    written = _WRITTEN_SQUARES[placement.row][placement.column] + _CARD.number(placement.card)
    return written + _JOKER.number(True) if placement.joker else written


def read_chance(message: GinnyOEvent) -> Event | None:
    """What no table could receive is refused here, since a script is written back before its use."""
    kind = message.WhichOneof("kind")
    if kind == "drew":
        drew = message.drew
        return Drew(_possible_seat(drew.seat), _read_drawn(drew))
    if kind == "rack_drawn":
        return RackDrawn(_possible_seat(message.rack_drawn.seat), _read_drawn(message.rack_drawn))
    if kind == "first_chosen":
        return FirstChosen(_possible_seat(message.first_chosen.seat))
    return None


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


def write_event(event: Event, viewer: Viewer) -> bytes:
    if isinstance(event, Drew):
        return _DREW.data(_write_face_down(event.seat, event.tiles, viewer))
    if isinstance(event, Played):
        placements = [_write_placement(placement) for placement in event.placements]
        return _PLAYED.message(
            [
                _PLAYED_SEAT.number(event.seat),
                _PLAYED_PLACEMENTS.each(placements),
                _PLAYED_LINES.each([_write_line(line) for line in event.lines]),
                _PLAYED_POINTS.number(event.points),
            ]
        )
    if isinstance(event, Exchanged):
        return _EXCHANGED.data(_write_face_down(event.seat, event.tiles, viewer))
    if isinstance(event, Passed):
        return _PASSED.data(_SEAT.number(event.seat))
    if isinstance(event, EndedTurn):
        return _ENDED_TURN.data(_SEAT.number(event.seat))
    if isinstance(event, RackDrawn):
        return _RACK_DRAWN.data(_write_face_down(event.seat, event.tiles, viewer))
    if isinstance(event, FirstChosen):
        return _FIRST_CHOSEN.data(_SEAT.number(event.seat))
    assert isinstance(event, RackSubtracted)
    return _SUBTRACTED.message(
        [
            _SUBTRACTED_SEAT.number(event.seat),
            _SUBTRACTED_TILES.numbers(event.tiles),
            _SUBTRACTED_POINTS.number(event.points),
        ]
    )


def _write_face_down(seat: int, tiles: list[Card], viewer: Viewer) -> bytes:
    public = _TILES_SEAT.number(seat) + _TILES_COUNT.number(len(tiles))
    return public + _TILES_TILES.numbers(tiles) if viewer.sees(seat) else public


def _write_line(line: LineScore) -> bytes:
    fields = [_LINE_MELD.number(line.kind)]
    for place, placement in enumerate(line.placements):
        fields.append(
            _LINE_TILES.data(
                _TILE_PLACEMENT.data(_write_placement(placement))
                + _TILE_VALUE.number(line.values[place])
                + _TILE_FACTOR.number(line.factors[place])
            )
        )
    fields.append(_LINE_MULTIPLIER.number(line.multiplier))
    fields.append(_LINE_RESCORED.number(line.rescored))
    fields.append(_LINE_POINTS.number(line.points))
    return b"".join(fields)
