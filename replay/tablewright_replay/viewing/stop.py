"""Why a replay stops early, in plain words. Codes come last, for those who look them up."""

from typing import Final

from tablewright.facade.audit import Move
from tablewright.facade.plugins import Marker, PluginTeller
from tablewright.facade.rules import SUIT_NAMES, Viewer
from tablewright.facade.telling import wording
from tablewright_replay.viewing.findings import verdict_for
from tablewright_replay.viewing.recording import Recording

_DEEDS: Final = {
    "bid small": "bid Small Pepper",
    "bid big": "bid Big Pepper",
    "trump none": "name no trump",
    **{f"trump {name[0].upper()}": f"name {name} as trump" for name in SUIT_NAMES.values()},
    "done": "end the turn",
    "abort": "abort the game",
}
"""The built-in games' actions that do not read as English after "tried to"."""


def stop_sentences(recording: Recording, viewer: Viewer) -> list[str]:
    """Sentences of `wording.py`: what is wrong, why, and where. A sound game has none."""
    verdict = verdict_for(recording.verdict, viewer)
    cause = verdict.finding or verdict.unjudged
    if cause is None:
        return []
    move, teller = cause.move, recording.renderer.teller
    is_plugin = isinstance(teller, PluginTeller)
    has_cards = not isinstance(teller, PluginTeller) or teller.has_cards
    mark = Marker(recording.names, has_cards and move is not None).mark
    source = "record" if verdict.game_id else "score sheet"
    place = cause.place()
    if recording.last_move < recording.positions[-1].number:
        place += f", after move {recording.last_move}"
    why, code = mark(cause.message), f"The audit's code is {mark(cause.reason)}."
    if verdict.finding is None:
        return [f"This release of Tablewright cannot judge the game from {place}.", why, code]
    if move is None:
        return [f"The {source} is not valid at {place}.", why, code]
    where = f"This was in {mark(move.stage)}. The {source} has it at {place}. {code}"
    maker = _maker(move, len(recording.names))
    if move.action is None:
        return [f"{maker} tried a move that the rules do not allow.", why, where]
    action = mark(move.action)
    deed = f'the move "{action}"' if is_plugin else f"to {_deed(move.action, action)}"
    return [
        f"{maker} tried {deed}, which the rules do not allow.",
        f'The referee says: "{why}"',
        where,
    ]


def _maker(move: Move, players: int) -> str:
    if move.seat is not None and 0 <= move.seat < players:
        return wording.mover(move.seat, None if move.sender == "seat" else move.sender)
    return f"The {move.sender}" if move.sender in ("host", "operator") else "Someone"


def _deed(action: str, marked: str) -> str:
    if "@" not in action:
        return _DEEDS.get(action, marked)
    placements = [word.split("@") for word in action.split()[1:]]
    return "play " + wording.listed([f"[{tile}] on {square}" for tile, square in placements])
