from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablewright.engine import open_state
from tablewright.engine.game import ABORT, new_game
from tablewright.games.cards import JOKER
from tablewright.games.ginny_o.table import ALL_PASSED, IDLE_LIMIT, NO_PLAY_LEFT
from tablewright.games.refusal import Reason, Refusal
from tablewright.games.stream import Stream
from tablewright.games.table import ALL_SEEING, SPECTATOR, Viewer
from tablewright.v1.game_pb2 import OpenState
from tablewright.v1.ginny_o_pb2 import (
    GINNY_O_PHASE_DRAW,
    GINNY_O_PHASE_OVER,
    GinnyOAction,
    GinnyOEvent,
    GinnyOState,
    GinnyOView,
)
from tests.games.ginny_o.positions import (
    ALL_RED,
    GINNY_O,
    SMALL_BOARD,
    THREE_SUITS,
    Position,
    across,
    state,
    suit,
    walk,
)

HEARTS = across("g8", "7H 8H 9H")
SEVENS = [suit("C", "2345678"), suit("D", "2345678")]
EMPTY_BOX = {
    "laid": THREE_SUITS + "2S@b9 JK=2C@b10",
    "racks": [suit("S", "3456789"), suit("S", "TJQKA") + " JK"],
    "drew": False,
}
# Seven sets fill four columns of a board that has no other red square.
STUCK = {
    "laid": "".join(
        across(f"a{row + 1}", " ".join(rank + letter for letter in "CDHS"))
        for row, rank in enumerate("2345678")
    ),
    "board": "*....../" + "/".join(["." * 7] * 6),
}
MID_TURN = {"laid": HEARTS, "racks": SEVENS, "several_plays": True, "turn_section": "h8"}
STUCK_RACKS = [suit("C", "9TJQKA") + " JK", suit("D", "9TJQKA") + " JK"]


def edited(message, edit):
    edit(message)
    return message


def on_square(card):
    return edited(state(HEARTS), lambda message: message.board.squares.__setitem__(0, card))


IMPOSSIBLE = [
    (GinnyOState(), "2 to 4 racks, not 0"),
    (state(racks=[""] * 5), "2 to 4 racks, not 5"),
    (state(board="*../.../..."), "7 to 26 rows"),
    (state(idle_round_limit=1001), "idle_round_limit"),
    (state(idle_round_limit=-1), "idle_round_limit"),
    (state(HEARTS, "7H"), "7H appears 2 times"),
    (state(HEARTS, "7H 7H", players=3), "7H appears 3 times"),
    (state(across("g8", "7H JK=8H JK=9H"), "JK"), "JK appears 3 times"),
    (state("", suit("S", "23456789T")), "holds 9 tiles"),
    (state(racks=[suit("S", "23456789"), suit("H", "23456789")]), "seat 1 holds 8"),
    (state(racks=[suit("S", "23456789"), "2H"]), "seat 1 holds 1"),
    (state(racks=SEVENS), "seat 0 holds 7"),
    (state(racks=SEVENS, drew=False), "has drawn"),
    (edited(state(), lambda message: message.racks[0].cards.__setitem__(0, 0)), "no tile"),
    (edited(state(), lambda message: message.racks[1].cards.__setitem__(0, 54)), "no tile"),
    (edited(state(HEARTS), lambda message: message.board.squares.pop()), "224 are given"),
    (on_square(JOKER), "no rank and suit"),
    (on_square(-1), "no rank and suit"),
    (state(HEARTS + "2S@c3"), "c3 is in no line"),
    (state(HEARTS + "7S@g7"), "7S 7H from g7 is no meld"),
    (state(HEARTS + "JH@j8"), "is no meld"),
    (state(across("a8", "AH " + suit("H")), players=3), "is no meld"),
    (state(across("c3", "7H 8H 9H")), "none on the centre"),
    (state(HEARTS + across("a1", "2S 3S 4S")), "covers no red"),
    *[
        (edited(state(HEARTS), lambda m, at=at: m.board.jokers.append(at)), "there is no tile")
        for at in (0, -1, 225)
    ],
    (edited(state(HEARTS), lambda message: message.board.jokers.extend([112, 112])), "twice"),
    (state(scores=[0]), "2 scores"),
    (state(scores=[-1, 0]), "a score"),
    (state(scores=[0, 2**31 - 1]), "a score"),
    (state(phase=9), "no phase"),
    (state(turn=2), "turn"),
    (state(turn=-1), "turn"),
    (state(idle_turns=-1), "idle_turns"),
    (state(idle_turns=41), "idle_turns"),
    (state(idle_turns=40), "IDLE_LIMIT"),
    (state(idle_turns=1, passes=1), "has passed"),
    (state(**EMPTY_BOX, passes=1), "must be equal"),
    (state(**EMPTY_BOX, idle_turns=1), "must be equal"),
    (state(**EMPTY_BOX, idle_turns=2, passes=2), "ALL_PASSED"),
    (state(**EMPTY_BOX, idle_turns=3, passes=3), "passes"),
    (state(**EMPTY_BOX, phase=GINNY_O_PHASE_DRAW), "empty box"),
    (state(**EMPTY_BOX, phase=GINNY_O_PHASE_OVER), "no rule has ended"),
    (state(phase=GINNY_O_PHASE_OVER, idle_turns=40), "`drew` is set"),
    (state(racks=["2C", ""], drew=False, phase=GINNY_O_PHASE_DRAW), "seat 0 holds 1"),
    (state(**STUCK), "NO_PLAY_LEFT"),
    (state(**STUCK, idle_turns=1), "no play is left"),
    (state(**MID_TURN | {"several_plays": False}), "without the table rule"),
    *[
        (state(**MID_TURN | {"turn_section": name}), "no square of the board")
        for name in ("8h", "p8", "h16", "h8 ", "\N{KELVIN SIGN}8")
    ],
    (state(**MID_TURN | {"turn_section": "h9"}), "where there is no tile"),
    (state(**MID_TURN, idle_turns=1), "has played"),
    (state(**MID_TURN, drew=False), "set `drew`"),
    (state(**MID_TURN, drew=False, phase=GINNY_O_PHASE_DRAW), "`turn_section` is set although"),
    (state(**MID_TURN | {"racks": None}), "holds 8 tiles, and must hold at most 7"),
    (state(**MID_TURN | {"racks": ["2C", "2D"]}), "seat 1 holds 1"),
    (state(**EMPTY_BOX, several_plays=True, turn_section="b8"), "must hold at most 6"),
]


@pytest.mark.parametrize(("message", "cause"), IMPOSSIBLE, ids=[cause for _, cause in IMPOSSIBLE])
def test_an_impossible_state_is_refused_with_its_cause(message, cause):
    with pytest.raises(Refusal) as caught:
        GINNY_O.messages.read_state(message.SerializeToString())
    assert caught.value.reason is Reason.IMPOSSIBLE_STATE
    assert cause in caught.value.message


@pytest.mark.parametrize(
    ("fields", "ending"),
    [
        (EMPTY_BOX | {"idle_turns": 2, "passes": 2}, ALL_PASSED),
        (STUCK | {"racks": STUCK_RACKS, "scores": [-64, 0]}, NO_PLAY_LEFT),
        ({"racks": SEVENS, "idle_turns": 40}, IDLE_LIMIT),
    ],
)
def test_a_finished_state_knows_why_it_ended(fields, ending):
    message = state(**fields | {"drew": False, "phase": GINNY_O_PHASE_OVER})
    assert GINNY_O.messages.read_state(message.SerializeToString()).ending() is ending


def test_a_state_may_leave_out_its_rules_board_and_phase_and_list_a_rack_in_any_order():
    table = GINNY_O.messages.read_state(state("", "AS 2C JK").SerializeToString())
    assert table.turn() == 0
    assert table.racks[0] == sorted(table.racks[0])
    assert not GinnyOState.FromString(GINNY_O.messages.write_state(table)).HasField("rules")


def test_the_richest_play_from_the_highest_score_gives_a_valid_state():
    board = ALL_RED.replace("R", "B")
    position = Position("", suit("S", "6789TJQK"), board=board, scores=[1_000_000, 0])
    assert position.points(across("a1", suit("S", "6789TJQK"))) == 70 * 3**7
    assert reread(position.game).table.scores == [1_000_000 + 70 * 3**7, 0]


def reread(game):
    written = open_state.write_state(game)
    twin = open_state.read_state(OpenState.FromString(written))
    assert open_state.write_state(twin) == written
    return twin


@pytest.mark.parametrize(
    ("players", "rules"),
    [
        (2, {}),
        (3, {"idle_round_limit": "1"}),
        (4, {"board": SMALL_BOARD}),
        (2, {"several_plays": "true"}),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_a_game_stopped_at_any_draw_leaves_a_valid_state(seed, players, rules):
    game = new_game(GINNY_O, players, [], rules)
    while game.outcome is None:
        stopped = game.copy()
        stopped.act(None, ABORT)
        assert reread(stopped).table.turn() == game.turn()
        if game.awaits_chance():
            game.receive(game.table.roll(Stream(bytes([seed]), game.position)), [])
        else:
            actions = game.legal_actions(None, 400)
            game.act(None, actions[0 if game.position % 3 else -1])
    assert reread(game).outcome.ending is game.outcome.ending


def as_the_library_writes(message_type, written):
    message = message_type.FromString(written)
    message.DiscardUnknownFields()
    return message.SerializeToString()


@pytest.mark.parametrize(
    ("players", "rules"),
    [
        (2, {}),
        (3, {"extensions_rescore": "true"}),
        (4, {"board": SMALL_BOARD}),
        (2, {"board": ALL_RED}),
        (2, {"several_plays": "true"}),
    ],
)
def test_over_a_game_no_tile_comes_or_goes_and_every_message_is_the_librarys(players, rules):
    copies = 1 if players == 2 else 2
    for game, events in walk(21, players, **rules):
        table = game.table
        laid = [table.board.tile_at(square) for square in table.board.covered]
        everywhere = Counter(table.box + laid + [tile for rack in table.racks for tile in rack])
        assert everywhere == dict.fromkeys(range(1, JOKER), copies) | {JOKER: 2 * copies}
        assert reread(game).table.box == table.box

        written = [(GinnyOState, GINNY_O.messages.write_state(table))]
        written += [
            (GinnyOAction, GINNY_O.messages.write_action(a)) for a in game.legal_actions(None, 2)
        ]
        for viewer in (SPECTATOR, Viewer(0), ALL_SEEING):
            written.append((GinnyOView, GINNY_O.messages.write_view(table, viewer)))
            own_events = [event for event in events if event is not game.outcome]
            written += [
                (GinnyOEvent, GINNY_O.messages.write_event(event, viewer)) for event in own_events
            ]
        for message_type, data in written:
            assert as_the_library_writes(message_type, data) == data


_STATES = [GINNY_O.messages.write_state(game.table) for game, _ in walk(8, board=SMALL_BOARD)]
_NUMBERS = st.integers(-2, 60) | st.sampled_from([-(2**31), 2**31 - 1])


def read_or_none(message):
    try:
        return GINNY_O.messages.read_state(message.SerializeToString())
    except Refusal as refusal:
        if refusal.reason is not Reason.IMPOSSIBLE_STATE:
            raise
        return None


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(st.data(), _NUMBERS)
def test_a_state_with_a_number_changed_is_refused_or_can_be_played_on(data, number):
    message = GinnyOState.FromString(data.draw(st.sampled_from(_STATES)))
    lists = [message.scores, message.board.squares, message.racks[0].cards, message.board.jokers]
    target = data.draw(st.sampled_from(["phase", "turn", "idle_turns", "passes", 0, 1, 2, 3]))
    if isinstance(target, str):
        setattr(message, target, number)
    elif lists[target]:
        lists[target][data.draw(st.integers(0, len(lists[target]) - 1))] = number
    else:
        lists[target].append(number)
    table = read_or_none(message)
    if table is not None and table.turn() is not None:
        table.apply(table.legal_actions(None, 1)[0], [])
        assert read_or_none(GinnyOState.FromString(GINNY_O.messages.write_state(table))) is not None
