"""A Pepper table in a terminal: the hands, then the auction and the tricks by seat."""

from typing import Final

from rich.text import Text

from tablewright.games.pepper.auction import PASS
from tablewright.v1.pepper_pb2 import PepperTrick, PepperView
from tablewright_replay.renderers import wording
from tablewright_replay.renderers.pen import Pen, padded
from tablewright_replay.renderers.pepper import seating
from tablewright_replay.renderers.pepper.host_marks import HostMarks, host_marks
from tablewright_replay.renderers.pepper.story import call_name, trump_name
from tablewright_replay.renderers.scene import Scene

_LABEL: Final = 11
_COLUMN: Final = 14
_BY_HOST: Final = "*"


def draw(scene: Scene, pen: Pen) -> list[Text]:
    view, by_host = scene.view.pepper, host_marks(scene)
    lines = []
    if any(view.hand_sizes):
        lines += [*(_hand(scene, seat, pen) for seat in range(pen.players)), Text()]
    if view.auction:
        names = [pen.name(seat, _COLUMN - 1) for seat in range(pen.players)]
        lines.append(_row("", names))
        for number, calls in enumerate(seating.auction_rounds(view)):
            cells = [
                _call(bid) + _mark((number, seat) in by_host.calls)
                for seat, bid in enumerate(calls)
            ]
            lines.append(_row("" if number else "Auction", cells))
        for number, trick in enumerate(view.tricks, 1):
            lines.append(_row(f"Trick {number}", _trick(trick, by_host, pen)))
        if any(by_host):
            lines.append(Text.assemble("  ", _mark(True), " sent by the host, not by the player"))
        lines += [
            Text(),
            pen.write(f"  {wording.player(view.auction[0].seat)} opened the auction."),
        ]
    if view.HasField("contract"):
        lines.append(pen.write(f"  {_contract(view, by_host)}"))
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


def _mark(is_by_host: bool) -> Text:
    return Text.assemble((_BY_HOST * is_by_host, "bold"))


def _trick(trick: PepperTrick, by_host: HostMarks, pen: Pen) -> list[Text]:
    cells = []
    for seat, card in enumerate(seating.cards_by_seat(trick, pen.players)):
        cell = Text()
        if card is not None:
            cell.append_text(pen.card(card) + _mark(card in by_host.cards))
        if seat == trick.leader:
            cell.append(" led", "dim")
        if seat == seating.winner_of(trick):
            cell.append(" won", "bold")
        cells.append(cell)
    return cells


def _contract(view: PepperView, by_host: HostMarks) -> str:
    said = f"{wording.player(view.contract.seat)} bid {call_name(view.contract.bid)}"
    said += _BY_HOST * by_host.contract
    if not view.trump:
        return f"{said}, and is to name trump."
    sides, players = len(view.scores), len(view.hand_sizes)
    tricks = ", ".join(
        f"{wording.side(side, sides, players)} {won}" for side, won in enumerate(view.tricks_won)
    )
    return f"{said} in {trump_name(view.trump)}{_BY_HOST * by_host.trump}. Tricks: {tricks}"
