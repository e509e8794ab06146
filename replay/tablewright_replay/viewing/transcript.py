"""A game in print: move by move, or the table at one move."""

from rich.text import Text

from tablewright.games.table import Viewer
from tablewright_replay.output.terminal import safe
from tablewright_replay.output.times import utc_time
from tablewright_replay.renderers import wording
from tablewright_replay.renderers.pen import Pen
from tablewright_replay.renderers.scene import Scene
from tablewright_replay.viewing.recording import Recording


def print_game(recording: Recording, viewer: Viewer, pen: Pen) -> None:
    renderer = recording.renderer
    pen.put(*_introduction(recording, viewer, pen), Text())
    position, day, is_drawn = 0, None, False
    for scene in recording.scenes(viewer):
        lines = []
        if (chapter := renderer.chapter(scene)) is not None:
            if position and not is_drawn:
                lines.append(Text())
            lines.append(pen.heading(chapter))
        if scene.time is not None and scene.time.date() != day:
            day = scene.time.date()
            lines.append(Text(f"      {day}, times in UTC", "dim"))
        number = 0 if scene.position == position else scene.position
        clock = "" if scene.time is None else f"{scene.time:%H:%M:%S}"
        lines += pen.story(renderer.story(scene), number, scene.note, clock)
        position, is_drawn = scene.position, renderer.is_landmark(scene)
        if is_drawn:
            lines += [Text(), *renderer.draw(scene, pen), Text()]
        if lines:
            pen.put(*lines)
    if not is_drawn:
        pen.put(Text(), *renderer.draw(scene, pen), Text())
    pen.put(pen.result(scene))


def print_move(recording: Recording, viewer: Viewer, pen: Pen, move: int) -> None:
    pen.put(*_introduction(recording, viewer, pen), Text())
    for scene in recording.scenes(viewer):
        if scene.position == move:
            pen.put(*still(recording, scene, pen), Text())
        elif scene.position > move:
            break


def still(recording: Recording, scene: Scene, pen: Pen) -> list[Text]:
    """One scene by itself: the table, and what led to it."""
    renderer = recording.renderer
    when = "" if scene.time is None else f" · {utc_time(scene.time)}"
    return [
        pen.heading(f"Move {scene.position} of {recording.last_move}{when}"),
        *renderer.draw(scene, pen),
        Text(),
        *pen.story(renderer.story(scene), scene.position, scene.note),
    ]


def _introduction(recording: Recording, viewer: Viewer, pen: Pen) -> list[Text]:
    title = Text.assemble(
        (recording.ruleset.title, "bold"),
        ": ",
        pen.write(wording.line_up(recording.sides, pen.players)),
    )
    facts = [f"{name} {text}" for name, text in recording.facts()]
    if not viewer.sees_all:
        facts.append(recording.title_of(viewer))
    return [title, *(Text(safe(fact), "dim") for fact in facts)]
