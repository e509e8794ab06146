"""A Pepper table in a terminal: the hands, then the auction and the tricks by seat."""

from collections.abc import Iterable
from typing import Final

from rich.text import Text

from tablewright.facade.pepper import PASS, Marks, call_name, marks_of, seating, trump_name
from tablewright.facade.telling import wording
from tablewright.v1.pepper_pb2 import PepperTrick, PepperView
from tablewright_replay.renderers.pen import Pen, padded
from tablewright_replay.renderers.scene import Scene

_LABEL: Final = 11
_COLUMN: Final = 14
_SIGNS: Final = {"host": "*", "bot": "^"}
_LEGEND: Final = {"host": "sent by the host", "bot": "made by the bot"}


def draw(scene: Scene, pen: Pen) -> list[Text]:
    view, marks = scene.view.pepper, {maker: marks_of(scene, maker) for maker in _SIGNS}
    lines = []
    if any(view.hand_sizes):
        lines += [*(_hand(scene, seat, pen) for seat in range(pen.players)), Text()]
    if view.auction:
        names = [pen.name(seat, _COLUMN - 1) for seat in range(pen.players)]
        lines.append(_row("", names))
        for number, calls in enumerate(seating.auction_rounds(view)):
            cells = [
                _call(bid) + _bold(_sign(by for by in marks if (number, seat) in marks[by].calls))
                for seat, bid in enumerate(calls)
            ]
            lines.append(_row("" if number else "Auction", cells))
        for number, trick in enumerate(view.tricks, 1):
            lines.append(_row(f"Trick {number}", _trick(trick, marks, pen)))
        lines += [
            Text.assemble("  ", _bold(_SIGNS[by]), f" {_LEGEND[by]}, not by the player")
            for by in marks
            if any(marks[by])
        ]
        lines += [
            Text(),
            pen.write(f"  {wording.player(view.auction[0].seat)} opened the auction."),
        ]
    if view.HasField("contract"):
        lines.append(pen.write(f"  {_contract(view, marks)}"))
    target = Text(f"  (to {view.rules.target_score})", "dim")
    return [*lines, Text.assemble("  Score: ", pen.scores(scene.scores), target)]


def _hand(scene: Scene, seat: int, pen: Pen) -> Text:
    cards = Text(" ").join(pen.face(card) for card in seating.hand_of(scene, seat))
    return Text.assemble(
        pen.pointer(seat == scene.turn),
        padded(pen.name(seat, pen.name_width), pen.name_width + 2),
        cards,
        ("  dealer" if seat == scene.view.pepper.dealer else "", "dim"),
    )


def _row(label: str, cells: list[Text]) -> Text:
    row = Text.assemble(
        (f"  {label}".ljust(_LABEL), "dim"), *(padded(cell, _COLUMN) for cell in cells)
    )
    row.rstrip()
    return row


def _call(bid: int | None) -> Text:
    return Text() if bid is None else Text(call_name(bid), "dim" if bid == PASS else "bold")


def _sign(makers: Iterable[str]) -> str:
    return "".join(_SIGNS[maker] for maker in makers)


def _bold(sign: str) -> Text:
    return Text.assemble((sign, "bold"))


def _trick(trick: PepperTrick, marks: dict[str, Marks], pen: Pen) -> list[Text]:
    cells = []
    for seat, card in enumerate(seating.cards_by_seat(trick, pen.players)):
        cell = Text()
        if card is not None:
            sign = _sign(by for by in marks if card in marks[by].cards)
            cell.append_text(pen.card(card) + _bold(sign))
        if seat == trick.leader:
            cell.append(" led", "dim")
        if seat == seating.winner_of(trick):
            cell.append(" won", "bold")
        cells.append(cell)
    return cells


def _contract(view: PepperView, marks: dict[str, Marks]) -> str:
    said = f"{wording.player(view.contract.seat)} bid {call_name(view.contract.bid)}"
    said += _sign(by for by in marks if marks[by].contract)
    if not view.trump:
        return f"{said}, and is to name trump."
    sides, players = len(view.scores), len(view.hand_sizes)
    tricks = ", ".join(
        f"{wording.side(side, sides, players)} {won}" for side, won in enumerate(view.tricks_won)
    )
    sign = _sign(by for by in marks if marks[by].trump)
    return f"{said} in {trump_name(view.trump)}{sign}. Tricks: {tricks}"
