"""Valid inputs to start from: short games of bots, of each game and size."""

import json
from base64 import b64decode
from functools import cache
from typing import NamedTuple

from tablewright.engine.actions import format_action, write_action
from tablewright.engine.advice import suggest
from tablewright.engine.chance import ByDeal, Scripted
from tablewright.engine.game import RESIGN, new_game
from tablewright.engine.open_state import chances_among, write_state
from tablewright.engine.rulesets import find_ruleset
from tablewright.engine.setups import setup_of
from tablewright.match.deeds import Deed
from tablewright.match.match import new_match
from tablewright.record import json_lines
from tablewright.referee.keys.keyring import Key, Status
from tablewright.referee.keys.signing import now_ms, sign_creation, sign_deed
from tablewright.sheets.writer import event_lines, header_lines
from tablewright.v1.game_pb2 import Action, OpenState, State
from tablewright.v1.log_pb2 import SENDER_SEAT, Entry
from tablewright.v1.referee_pb2 import ApplyRequest

KEY = Key(bytes(32), Status.ACTIVE)
GAME_ID = "0123456789abcdef" * 2

_SMALL_BOARD = "R..G..R/.Y...Y./......./B..*..B/......./.Y...Y./R..G..R"
_TABLES = [
    ("pepper", ["Ann", "Bo Bo"], {"hand_limit": "2"}),
    ("pepper", ["Ann", "Bo", "Žofie"], {"hand_limit": "2", "auction": "pass_is_final"}),
    ("pepper", ["North", "East", "South", "West"], {"target_score": "3", "min_bid": "2"}),
    ("ginny-o", ["North", "South"], {}),
    ("ginny-o", ["Ann", "Bo"], {"board": _SMALL_BOARD, "several_plays": "true"}),
    ("ginny-o", ["Ann", "Bo", "Cy"], {"board": _SMALL_BOARD, "idle_round_limit": "2"}),
    ("ginny-o", ["A", "B", "C", "D"], {"board": _SMALL_BOARD, "extensions_rescore": "true"}),
]
_LONGEST = 60


class Sample(NamedTuple):
    states: list[bytes]
    requests: list[bytes]
    sheets: list[bytes]
    record: bytes


@cache
def samples():
    return [_play(*table) for table in _TABLES]


def write_record(links):
    header = json_lines.first_line(GAME_ID, True, {KEY.key_id: KEY.public_key})
    return b"".join([header, *map(json_lines.entry_line, links), json_lines.LAST_LINE])


def entries_of(data):
    return [
        Entry.FromString(b64decode(json.loads(line)["entry"])) for line in data.splitlines()[1:-1]
    ]


def _play(name, players, rules):
    game = new_game(find_ruleset(name), len(players), players, rules)
    game.chance = ByDeal(bytes([len(players)]) * 32)
    lines, match = header_lines(game), new_match(game, now_ms())
    game = match.game
    lines += event_lines(game, match.events, game.table.scores)
    links = [sign_creation(KEY, GAME_ID, setup_of(game, {"room": "7"}), match)]
    states, requests = [], []
    while game.outcome is None:
        before, seat, scores = game.copy(), game.turn(), game.table.scores
        action = suggest(game) if game.position < _LONGEST else RESIGN
        match = match.after(Deed(SENDER_SEAT, seat, action, ""), now_ms())
        game = match.game
        lines += event_lines(game, match.events, scores)
        links.append(sign_deed(KEY, GAME_ID, links[-1].hash(), match))

        message = Action.FromString(write_action(game.ruleset, action))
        if game.position % 2:
            message = Action(text=format_action(game.ruleset, action))
        if game.position % 3 == 0:
            before.chance = Scripted(
                chances_among(game.ruleset, Entry.FromString(links[-1].entry).events)
            )
        states.append(write_state(before))
        state = State(open=OpenState.FromString(states[-1]))
        requests.append(ApplyRequest(state=state, action=message).SerializeToString())
    # A sheet may stop anywhere, and may leave Pepper's hands for the plays to show.
    handless = [line for line in lines if not line.startswith("hand ")]
    sheets = [lines, handless, *[each[:end] for each in (lines, handless) for end in (15, 20, 30)]]
    texts = dict.fromkeys("\n".join(sheet).encode() for sheet in sheets)
    return Sample([*states, write_state(game)], requests, list(texts), write_record(links))
