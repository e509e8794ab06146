"""A game in print: move by move, or the table at one move."""

from itertools import chain
from typing import Final

from rich.text import Text

from tablewright.facade.commands import safe
from tablewright.facade.rules import Viewer
from tablewright.facade.telling import StoryLine, wording
from tablewright_replay.output.times import clock_face, utc_time
from tablewright_replay.renderers.pen import Pen
from tablewright_replay.renderers.scene import Scene
from tablewright_replay.viewing.recording import Recording
from tablewright_replay.viewing.stop import stop_sentences

_LINES_AT_ONCE: Final = 40
"""To print a line by itself costs more than to write it."""


def print_game(recording: Recording, viewer: Viewer, pen: Pen) -> None:
    renderer = recording.renderer
    pen.put(*introduction(recording, viewer, pen), Text())
    position, day, is_drawn = 0, None, False
    lines: list[Text] = []
    for scene in chain(recording.prologue(viewer), recording.scenes(viewer)):
        if (chapter := renderer.chapter(scene)) is not None:
            if position and not is_drawn:
                lines.append(Text())
            lines.append(pen.heading(chapter))
        if scene.time is not None and scene.time.date() != day:
            day = scene.time.date()
            lines.append(Text(f"      {day}, times in UTC", "dim"))
        is_new_move = scene.is_move and scene.move > 0 and scene.position != position
        story = recording.story(scene)
        if is_new_move:
            story = _with_reserve(story, scene, recording.positions[scene.position].seat)
        clock = "" if scene.time is None else f"{scene.time:%H:%M:%S}"
        lines += pen.story(story, scene.move if is_new_move else 0, scene.note, clock)
        position, is_drawn = scene.position, scene.is_dealt and renderer.is_landmark(scene)
        if is_drawn:
            lines += [Text(), *_table(recording, scene, pen), Text()]
        if len(lines) >= _LINES_AT_ONCE:
            pen.put(*lines)
            lines = []
    if not is_drawn:
        lines += [Text(), *_table(recording, scene, pen), Text()]
    pen.put(*lines, *stop_lines(recording, viewer, pen), pen.result(scene))


def print_move(recording: Recording, viewer: Viewer, pen: Pen, move: int) -> None:
    pen.put(*introduction(recording, viewer, pen), Text())
    for scene in recording.scenes(viewer, move):
        pen.put(*still(recording, scene, pen, with_cards=scene.is_move), Text())
    if not move and (prologue := prologue_lines(recording, viewer, pen)):
        pen.put(*prologue[1:], Text())
    if move == recording.last_move and (stop := stop_lines(recording, viewer, pen)):
        pen.put(*stop)


def prologue_lines(recording: Recording, viewer: Viewer, pen: Pen) -> list[Text]:
    """How the players sat down, after a blank line. It goes below the first table."""
    story = [line for scene in recording.prologue(viewer) for line in recording.story(scene)]
    return [Text(), pen.heading("Before that"), *pen.story(story, 0)] if story else []


def stop_lines(recording: Recording, viewer: Viewer, pen: Pen) -> list[Text]:
    """Why the replay stops early, and a blank line. A sound game has none."""
    lines: list[Text] = []
    for sentence, style in zip(
        stop_sentences(recording, viewer), ("bold", "", "dim"), strict=False
    ):
        lines += pen.hanging(Text(), Text.assemble(pen.write(sentence), style=style))
    return lines and [*lines, Text()]


def still(recording: Recording, scene: Scene, pen: Pen, with_cards: bool = True) -> list[Text]:
    """One scene by itself: the table, and what led to it."""
    title = f"{'Move' if scene.is_move else 'After move'} {scene.move} of {recording.last_move}"
    title = title if scene.is_dealt else "Before the first deal"
    place = "" if scene.position == scene.move else f" · position {scene.position}"
    when = "" if scene.time is None else f" · {utc_time(scene.time)}"
    table = _table(recording, scene, pen) if with_cards else pen.seats(scene.seats)
    return [
        pen.heading(title + place + when),
        *table,
        Text(),
        *pen.story(recording.story(scene), scene.move if scene.is_move else 0, scene.note),
    ]


def _table(recording: Recording, scene: Scene, pen: Pen) -> list[Text]:
    table = recording.renderer.draw(scene, pen) if scene.is_dealt else [Text("  Nothing is dealt.")]
    return [*table, *pen.seats(scene.seats)]


def _with_reserve(story: list[StoryLine], scene: Scene, mover: int | None) -> list[StoryLine]:
    """The move's own sentence ends in what is left of the mover's reserve, if anything is."""
    left = None if scene.seats is None or mover is None else scene.seats.clocks.get(mover)
    if left is None or not left.bank_ms or not story:
        return story
    return [StoryLine(f"{story[0].text} ({clock_face(left.bank_ms)} in reserve)"), *story[1:]]


def introduction(recording: Recording, viewer: Viewer, pen: Pen) -> list[Text]:
    title = Text.assemble(
        (recording.ruleset.title, "bold"),
        ": ",
        pen.write(wording.line_up(recording.sides, pen.players)),
    )
    facts = [f"{name} {text}" for name, text in recording.facts()]
    if not viewer.sees_all:
        facts.append(recording.title_of(viewer))
    return [title, *(Text(safe(fact), "dim") for fact in facts)]
