"""Why a replay stops early, in plain words. Codes come last, for those who look them up."""

from tablewright.facade.audit import Move
from tablewright.facade.plugins import Marker, PluginTeller
from tablewright.facade.rules import Viewer
from tablewright.facade.telling import wording
from tablewright_replay.viewing.findings import verdict_for
from tablewright_replay.viewing.recording import Recording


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
    if is_plugin:  # Its verbs need not be English verbs.
        deed = f'the move "{action}"'
    elif move.action == "abort":
        deed = "to abort the game"
    else:
        deed = f"to {recording.renderer.deed(move.action) or action}"
    return [
        f"{maker} tried {deed}, which the rules do not allow.",
        f'The referee says: "{why}"',
        where,
    ]


def _maker(move: Move, players: int) -> str:
    if move.seat is not None and 0 <= move.seat < players:
        return wording.mover(move.seat, None if move.sender == "seat" else move.sender)
    return f"The {move.sender}" if move.sender in ("host", "operator") else "Someone"
