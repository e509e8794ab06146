"""What the codec saves: python -m tests.bench.codec

Each path is timed whole, rules included. Beside it the protobuf library only writes the same result, from
values that are ready, so the ratio understates what the codec really gains.
"""

import time
from itertools import chain

from google.protobuf import json_format
from google.protobuf.message import Message

from tablewright import compiled
from tablewright.checks.playback import Playback
from tablewright.engine.advice import write_legal_actions
from tablewright.engine.open_state import read_written_state
from tablewright.record.entries import write_body
from tablewright.referee.keys.keyring import Status, new_key
from tablewright.referee.keys.roles import seat_role
from tablewright.referee.signed_match import signed_match
from tablewright.server.calls.open_games import apply_open
from tablewright.server.calls.updates import NO_EXTRAS, write_sealed_update
from tablewright.server.http.json_forms import form_of
from tablewright.server.http.json_writing import write_json
from tablewright.v1.game_pb2 import Action, OpenState
from tablewright.v1.log_pb2 import Entry
from tablewright.v1.referee_pb2 import ApplyRequest, LegalActions, Update
from tests.bench.games import bot_games, signed_game

ROUNDS = 11


def least_us(work, inputs):
    rounds = []
    for _ in range(ROUNDS):
        start = time.process_time()
        for each in inputs:
            work(each)
        rounds.append(time.process_time() - start)
    return min(rounds) / len(inputs) * 1e6


def plain(value):
    """As the library's constructors take it."""
    if isinstance(value, Message):
        return {field.name: plain(each) for field, each in value.ListFields()}
    return value if isinstance(value, int | str | bytes) else [plain(each) for each in value]


def compare(write, inputs, kind):
    values = [plain(kind.FromString(write(each))) for each in inputs]
    return least_us(write, inputs), least_us(lambda each: kind(**each).SerializeToString(), values)


def paths(ruleset):
    moves = list(chain(*bot_games(ruleset, 2)))[:100]
    requests = [
        ApplyRequest(
            state={"open": OpenState.FromString(move.state)}, action=Action.FromString(move.action)
        ).SerializeToString()
        for move in moves
    ]
    yield "An open move", compare(lambda each: apply_open(each).update, requests, Update)

    key = new_key(Status.ACTIVE)
    game, links = signed_game(key, "0" * 32, ruleset, 4, 1)
    playback = Playback(game.game_id, Entry.FromString(links[-1].entry).seed)
    positions = [signed_match(playback.take(link), link, key.key_id) for link in links][1:]
    matches = [each.match for each in positions]
    yield "An entry", compare(write_body, matches, Entry)

    def update(signed):
        return write_sealed_update(bytes(300), signed, seat_role(0), NO_EXTRAS, None)

    yield "A watcher's update", compare(update, positions, Update)

    games = [read_written_state(move.state) for move in moves[:20]]
    yield "A page of legal actions", compare(write_legal_actions, games, LegalActions)

    form, updates = form_of(Update.DESCRIPTOR), [apply_open(each).update for each in requests]
    ours = least_us(lambda each: write_json(form, each), updates)
    theirs = least_us(json_format.MessageToDict, [Update.FromString(each) for each in updates])
    yield "A reply as JSON", (ours, theirs)


if __name__ == "__main__":
    print(f"Processor µs, with the {compiled.description()}: ours, the library's, and their ratio")
    for ruleset in ("pepper", "ginny-o"):
        for name, (ours, theirs) in paths(ruleset):
            print(f"{ruleset:8} {name:24} {ours:7.1f} {theirs:7.1f} {theirs / ours:6.1f}")
