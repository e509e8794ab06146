"""Ginny-O's events as sentences."""

from typing import Final

from tablewright.games.ginny_o.scoring import SCORED_BEFORE
from tablewright.games.telling.wording import StoryLine, card, cards, mover, player
from tablewright.v1 import game_pb2
from tablewright.v1.ginny_o_pb2 import GINNY_O_MELD_SET, GinnyOEvent, GinnyOLineScore
from tablewright.wording import counted

ENDINGS: Final = {
    game_pb2.ENDING_ALL_PASSED: "The box is empty and everyone has passed.",
    game_pb2.ENDING_NO_PLAY_LEFT: "No tile that is left can be played.",
    game_pb2.ENDING_IDLE_LIMIT: "Too many rounds went by without a play.",
}

_TILE_COLOURS: Final = {2: "yellow", 3: "green"}
_MELD_COLOURS: Final = {2: "red", 3: "blue"}


def tell(event: GinnyOEvent, sender: str | None) -> list[StoryLine]:
    match event.WhichOneof("kind"):
        case "first_chosen":
            return [StoryLine(f"{player(event.first_chosen.seat)} starts.")]
        case "rack_drawn":
            return [_moved("draws", event.rack_drawn)]
        case "drew":
            return [_moved("draws", event.drew)]
        case "exchanged":
            return [_moved("puts back", event.exchanged, sender)]
        case "passed":
            return [StoryLine(f"{mover(event.passed.seat, sender)} passes.")]
        case "done":
            return [StoryLine(f"{mover(event.done.seat, sender)} ends the turn.")]
        case "played":
            return [_played(event.played, sender), *map(_reason, event.played.lines)]
        case "rack_subtracted":
            left = event.rack_subtracted
            held = cards(left.tiles) or "no tiles"
            return [StoryLine(f"{player(left.seat)} is left with {held}.", -left.points)]
    return []


def _moved(verb: str, tiles: GinnyOEvent.Tiles, sender: str | None = None) -> StoryLine:
    which = cards(tiles.tiles) or counted(tiles.count, "tile")
    return StoryLine(f"{mover(tiles.seat, sender)} {verb} {which}.")


def tiles_laid(tiles: list[str], squares: list[str], points: int) -> str:
    where = f"from {squares[0]} to {squares[-1]}" if squares[1:] else f"on {squares[0]}"
    return f"{' '.join(tiles)} {where} for {counted(points, 'point')}"


def _played(played: GinnyOEvent.Played, sender: str | None) -> StoryLine:
    tiles = [card(each.card, each.joker) for each in played.placements]
    squares = [each.square for each in played.placements]
    return StoryLine(
        f"{mover(played.seat, sender)} plays {tiles_laid(tiles, squares, played.points)}."
    )


def _reason(line: GinnyOLineScore) -> StoryLine:
    """The sum as the rules work it, and then where each part of it comes from."""
    counting = [tile for tile in line.tiles if tile.factor != SCORED_BEFORE]
    total = " + ".join(
        f"{tile.value}×{tile.factor}" if tile.factor > 1 else str(tile.value) for tile in counting
    )
    notes = [
        f"{tile.placement.square} is {_TILE_COLOURS[tile.factor]}"
        for tile in counting
        if tile.factor > 1
    ]
    if line.multiplier > 1:
        total = f"({total}) × {line.multiplier}" if counting[1:] else f"{total} × {line.multiplier}"
        notes.append(f"it covers {_meld_squares(line.multiplier)}")
    if old := len(line.tiles) - len(counting):
        total += f" + {line.rescored}" if line.rescored else ""
        notes.append(f"{old} tiles {'score again' if line.rescored else 'were scored before'}")
    meld = " ".join(card(tile.placement.card, tile.placement.joker) for tile in line.tiles)
    kind = "Set" if line.meld == GINNY_O_MELD_SET else "Run"
    return StoryLine(
        f"{kind} {meld}: {total}" + (f" ({'; '.join(notes)})" if notes else ""), line.points
    )


def _meld_squares(multiplier: int) -> str:
    colours = []
    for factor, colour in _MELD_COLOURS.items():
        while multiplier % factor == 0:
            multiplier //= factor
            colours.append(colour)
    return " and ".join(colours)
