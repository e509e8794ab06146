"""A game as the document of `replay --json`."""

from itertools import chain
from typing import Any

from tablewright.facade.rules import Viewer
from tablewright.facade.telling import wording
from tablewright_replay.output.clock_and_seat_fields import table_fields
from tablewright_replay.output.times import iso_time
from tablewright_replay.viewing.recording import Recording


def moves_as_json(recording: Recording, viewer: Viewer, only: int | None) -> list[dict[str, Any]]:
    renderer, names = recording.renderer, recording.names
    prologue = [] if only else [(scene, [scene]) for scene in recording.prologue(viewer)]
    moves = []
    for scene, parts in chain(prologue, recording.moves(viewer, only)):
        position = recording.positions[scene.position]
        story = [
            {"text": wording.plain(line.text, names), "points": line.points}
            for part in parts
            for line in recording.story(part)
        ]
        moves.append(
            {
                "position": scene.position,
                "seat": position.seat,
                "sender": position.sender,
                "time": iso_time(scene.time),
                "note": None if scene.note is None else position.note,
                "story": story,
                "scores": scene.scores,
                "turn": scene.turn,
                "events": [renderer.as_json(event) for event in scene.events],
                "view": renderer.as_json(scene.view),
                **(table_fields(position) if recording.has_table else {}),
            }
        )
    return moves
