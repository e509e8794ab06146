"""What must hold for any bytes given to each reader.

A reader may refuse its input. Any other exception would reach a caller as INTERNAL or a traceback.
Each check returns whether its input was accepted.
"""

import json
import tempfile
from collections.abc import Callable
from hashlib import sha256
from random import Random
from typing import NamedTuple

from tablewright.command_line.text_files import NotText, decode
from tablewright.engine.actions import parse_action
from tablewright.engine.advice import suggest, write_legal_actions
from tablewright.engine.chance import Scripted
from tablewright.engine.game import RESIGN
from tablewright.engine.open_state import read_state, write_state
from tablewright.engine.views import viewer_at, write_events, write_view
from tablewright.games.refusal import Reason, Refusal
from tablewright.log.errors import LogError
from tablewright.record.chain import Link, signed_message
from tablewright.server.calls.methods import parse
from tablewright.server.calls.open_games import apply_open
from tablewright.sheets.open_start import start_from_sheet
from tablewright.sheets.writer import event_lines
from tablewright.v1.game_pb2 import Event, OpenState, View
from tablewright.v1.referee_pb2 import ApplyRequest, LegalActions, Update
from tablewright_replay.audit.trust import Trust
from tablewright_replay.errors import BadInput
from tablewright_replay.sources.opening import open_source
from tests.fuzz import mutations
from tests.fuzz.samples import GAME_ID, KEY, entries_of, samples, write_record

_SCRIPT_FAULTS = (Reason.SCRIPT_EXHAUSTED, Reason.IMPOSSIBLE_CHANCE)


def check_state(data):
    try:
        game = read_state(parse(OpenState, data))
    except Refusal:
        return False
    _check_playable(game)
    return True


def check_action(data):
    try:
        request = parse(ApplyRequest, data)
        draft = apply_open(request.SerializeToString())
    except Refusal:
        return False
    if draft is None:
        return False
    _check_playable(read_state(Update.FromString(draft.update).state.open))
    return True


def check_sheet(data):
    check_file(data)
    try:
        start = start_from_sheet(decode(data), b"seed")
    except (NotText, Refusal):
        return False
    again = start_from_sheet("\n".join(start.sheet_lines), b"seed")
    assert again.sheet_lines == start.sheet_lines
    assert again.game.table.scores == start.game.table.scores
    _check_playable(start.game)
    return True


def check_file(data):
    """Read a record or a sheet as `audit` and `replay` do."""
    verdicts = []
    with tempfile.NamedTemporaryFile(buffering=0) as file:
        file.write(data)
        try:
            with open_source(file.name) as source:
                for game in source.games():
                    verdicts.append(game.audit(Trust()))
                    json.dumps(verdicts[-1].as_json())
                    assert len(list(game.positions(verdicts[-1]))) == verdicts[-1].positions
        except (BadInput, LogError):
            return False
    return bool(verdicts) and not any(verdict.finding for verdict in verdicts)


def _check_playable(game):
    _check_shown(game, [])
    if game.outcome is not None:
        return
    page = LegalActions.FromString(write_legal_actions(game, 3))
    assert page.actions, "a seat is to move, and cannot"
    write_legal_actions(game, 1, page.next_page_token)
    for action in (parse_action(game.ruleset, page.actions[-1].text), suggest(game), RESIGN):
        after = game.copy()
        try:
            events = after.apply(None, action)
        except Refusal as refusal:
            is_scripts_fault = (
                isinstance(game.chance, Scripted) and refusal.reason in _SCRIPT_FAULTS
            )
            if not (is_scripts_fault or refusal.reason is Reason.LIMIT_EXCEEDED):
                raise
        else:
            event_lines(after, events, game.table.scores)
            _check_shown(after, events)


def _check_shown(game, events):
    written = write_state(game)
    assert write_state(read_state(OpenState.FromString(written))) == written
    for seat in [None, *range(game.table.players)]:
        viewer = viewer_at(game, seat)
        View.FromString(write_view(game, viewer))
        for event in write_events(game.ruleset, events, viewer):
            Event.FromString(event)


def _mutate_action(data, chance):
    try:
        request = parse(ApplyRequest, data)
    except Refusal:
        return mutations.mutate_bytes(data, chance)
    # The state has a target of its own, so it is kept out of the way.
    rest = ApplyRequest.FromString(data)
    rest.ClearField("state")
    mutations.mutate_message(rest.action if chance.random() < 0.7 else rest, chance)
    rest.state.CopyFrom(request.state)
    return rest.SerializeToString()


def _mutate_sheet(data, chance):
    return mutations.mutate_text(data.decode(errors="replace"), chance).encode()


def _mutate_record(data, chance):
    """Mostly as the key's holder would, so that the chain holds and the rules are reached."""
    try:
        entries = entries_of(data)
    except Exception:
        entries = []
    if not entries or chance.random() < 0.3:
        return _mutate_sheet(data, chance)
    if chance.random() < 0.1:
        mutations.mutate_list(entries, chance)
    else:
        mutations.mutate_message(chance.choice([entries[0], chance.choice(entries)]), chance)
    links = []
    for position, entry in enumerate(entries):
        entry.previous_hash = links[-1].hash() if links else b""
        encoded = entry.SerializeToString(deterministic=True)
        signature = KEY.sign(signed_message(GAME_ID, position, sha256(encoded).digest()))
        links.append(Link(GAME_ID, position, encoded, signature))
    return write_record(links)


class Target(NamedTuple):
    check: Callable[[bytes], bool]
    valid_inputs: Callable[[], list[bytes]]
    mutate: Callable[[bytes, Random], bytes]


TARGETS = {
    "state": Target(
        check_state,
        lambda: [state for sample in samples() for state in sample.states],
        lambda data, chance: mutations.mutate_encoded(OpenState, data, chance),
    ),
    "action": Target(
        check_action,
        lambda: [request for sample in samples() for request in sample.requests],
        _mutate_action,
    ),
    "sheet": Target(
        check_sheet,
        lambda: [sheet for sample in samples() for sheet in sample.sheets],
        _mutate_sheet,
    ),
    "record": Target(check_file, lambda: [sample.record for sample in samples()], _mutate_record),
}
