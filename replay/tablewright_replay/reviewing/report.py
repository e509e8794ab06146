"""A review in print. The summary comes last, where a terminal leaves it in sight."""

from collections.abc import Iterator
from itertools import chain
from typing import Final

from rich.text import Text

from tablewright.facade.telling import wording
from tablewright_replay.renderers.pen import Pen, padded
from tablewright_replay.renderers.scene import Scene
from tablewright_replay.reviewing import comments
from tablewright_replay.reviewing.grades import MARKS, Grade
from tablewright_replay.reviewing.review import Decision, Review, UngradedMove
from tablewright_replay.reviewing.summary import Tally, tallies
from tablewright_replay.viewing.transcript import introduction

_COLOURS: Final = {Grade.INACCURACY: "cyan", Grade.MISTAKE: "yellow", Grade.BLUNDER: "red"}
_INDENT: Final = " " * 9
_BAD_LUCK: Final = (
    "These moves were sound, but cost a trick as the cards lay. No grade counts that."
)


def print_review(review: Review, pen: Pen, shows_all: bool) -> None:
    """Unless it `shows_all` moves, it gives only the faults."""
    recording, counts = review.recording, tallies(review)
    pen.put(*introduction(recording, review.viewer, pen))
    for lines in _moves(review, pen, shows_all):
        pen.put(*lines)
    if unlucky := comments.bad_luck(review, counts):
        pen.put(Text(), pen.heading("Hindsight"), *pen.hanging(Text(), Text(_BAD_LUCK)))
        pen.put(*(line for each in unlucky for line in pen.hanging(Text("  "), pen.write(each))))
    pen.put(Text(), pen.heading("Summary"))
    last = recording.scene(recording.positions[-1], review.viewer)
    for text in _conclusion(review, last, pen):
        pen.put(*pen.hanging(Text(), text))
    pen.put(Text(), *_table(review, counts, pen))
    legend = ", ".join(f"{mark} {grade}" for grade, mark in MARKS.items())
    pen.put(Text(legend if shows_all else f"{legend}. --all shows every move.", "dim"))


def _moves(review: Review, pen: Pen, shows_all: bool) -> Iterator[list[Text]]:
    recording, viewer = review.recording, review.viewer
    shown = {
        move.after.number: move
        for move in review.moves
        if shows_all or (isinstance(move, Decision) and move.grading.is_fault)
    }
    heading: str | None = "Moves"
    for scene in chain(recording.prologue(viewer), recording.scenes(viewer)):
        # A move that ends a hand has two scenes, and is told in the first.
        move = shown.pop(scene.position, None)
        lines = [] if move is None else _move(review, move, recording.story(scene)[0].text, pen)
        # Before the first deal, a move is told by its news.
        for news in scene.news if shows_all and (scene.is_dealt or not lines) else ():
            lines += pen.hanging(Text(_INDENT), pen.write(news))
        heading = recording.renderer.chapter(scene) or heading
        if lines:
            yield lines if heading is None else [Text(), pen.heading(heading), *lines]
            heading = None


def _move(review: Review, move: Decision | UngradedMove, deed: str, pen: Pen) -> list[Text]:
    number = Text.assemble((f"{move.number:>4}  ", "dim"))
    if isinstance(move, UngradedMove):
        return pen.hanging(number + "   ", pen.write(f"{deed} {comments.UNGRADED[move.reason]}"))
    grade, judgement = move.grading.grade, comments.judgement(review, move)
    if move.grading.is_fault:
        mark = Text.assemble((f"{MARKS[grade]:<3}", f"bold {_COLOURS[grade]}"))
        lines = pen.hanging(number + mark, pen.write(deed))
        more = [judgement, comments.situation(review, move), comments.hindsight(review, move)]
    else:
        lines = pen.hanging(number + "   ", pen.write(f"{deed} {judgement}"))
        more = [comments.hindsight(review, move)]
    for sentence in filter(None, more):
        lines += pen.hanging(Text(_INDENT), pen.write(sentence))
    return lines


def _conclusion(review: Review, last: Scene, pen: Pen) -> Iterator[Text]:
    if last.outcome is not None:
        yield pen.write(review.recording.renderer.teller.any_ending(last.outcome, last.sender))
    yield pen.result(last)
    yield from map(pen.write, filter(None, [comments.turning_point(review)]))
    for limit in comments.limits(review):
        yield Text(limit, "yellow")


def _table(review: Review, counts: list[Tally], pen: Pen) -> list[Text]:
    titles = ["accuracy", *(f"{MARKS.get(grade, grade):>3}" for grade in Grade)]
    rows = [(Text(), titles, "lost")]
    for tally in counts:
        before, _, after = comments.maker(review, tally).partition(wording.player(tally.seat))
        rows.append(
            (
                Text.assemble(before, pen.name(tally.seat, pen.name_width), after),
                [comments.accuracy(tally), *(str(tally.grades[grade]) for grade in Grade)],
                comments.losses(tally) or "-",
            )
        )
    name_width = max(name.cell_len for name, _, _ in rows)
    widths = [max(len(row[1][column]) for row in rows) for column in range(len(titles))]
    lines = []
    for name, figures, lost in rows:
        cells = "".join(f"  {cell:>{width}}" for cell, width in zip(figures, widths, strict=True))
        lines += pen.hanging(padded(name, name_width) + f"{cells}  ", Text(lost))
    return lines
