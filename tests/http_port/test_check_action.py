"""CheckAction, over gRPC. The points are the worked examples of docs/ginny-o.md."""

import grpc
import pytest

from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import Action
from tests.server.calls import Table, refusal

GINNY_O = """game ginny-o
players North South
first North
rack North 7H 8H 9H 2C 5D KS JK
rack South TH JH 7S 7D AC AD QD
North draw 6C
"""
AFTER_A_PLAY = GINNY_O + "North play 7H@g8 8H@h8 9H@i8\nNorth draw 2D 3D\nSouth draw 4S\n"
HEARTS = """game hearts
players N E S W
deal N 2C 3C 4C 5C 6C 7C 8C 9C TC JC QC 2D 2H
deal E AC 3D 4D 5D 6D 7D 8D 9D TD JD QD KD 3H
deal S AD 4H 5H 6H 7H 8H 9H TH JH QH KH AH QS
deal W KC 2S 3S 4S 5S 6S 7S 8S 9S TS JS KS AS
N pass 3C 4C 5C
E pass 3D 4D 5D
S pass 4H 5H 6H
W pass 2S 3S 4S
N play 2C
E play AC
S play AD
W play KC
"""


def at(server, sheet):
    return Table(server, "", open={"sheet": sheet})


def question(move):
    seat = move.seat if move.HasField("seat") else None
    return pb.CheckActionRequest(state=move.state, action=move.action, token=move.token, seat=seat)


def check(table, action=None, **fields):
    return table.stub.CheckAction(question(table.request(action, **fields)))


def refused_alike(table, action, **fields):
    """The refusal that CheckAction and Apply share, to the letter of its sentence."""
    move = table.request(action, **fields)
    checked, applied = table.stub.CheckAction.future(question(move)), table.stub.Apply.future(move)
    assert (checked.code(), checked.details()) == (applied.code(), applied.details())
    assert checked.trailing_metadata() == applied.trailing_metadata()
    return refusal(checked.result)


@pytest.mark.parametrize(
    ("sheet", "play", "points"),
    [
        (GINNY_O, "play 7H@g8 8H@h8 9H@i8", 24),
        (GINNY_O, "play 7H@g8 8H@h8 JK=9H@i8", 15),
        (AFTER_A_PLAY, "play TH@j8 JH@k8", 30),
        (AFTER_A_PLAY, "play 7D@g6 7S@g7", 28),
        (AFTER_A_PLAY, "exchange QD", 0),
    ],
    ids=lambda value: value if value not in (GINNY_O, AFTER_A_PLAY) else "",
)
def test_a_play_is_worth_what_the_rules_say_and_what_it_then_scores(server, sheet, play, points):
    table = at(server, sheet)
    checked, seat = check(table, play).legal_action, table.update.turn
    assert (checked.points, checked.text) == (points, play)
    assert table.do(checked.action).scores[seat] == points


@pytest.mark.parametrize(
    ("sheet", "action", "reason"),
    [
        (GINNY_O, "play 7H@a1 8H@b1 9H@c1", "MUST_COVER_CENTRE"),
        (GINNY_O, "play 7H@g8 8H@h8 KS@i8", "NOT_A_MELD"),
        (GINNY_O, "play 7H@g8 8H@h8 9H@j8", "GAP_IN_PLAY"),
        (GINNY_O, "play 7H@g8 8H@h8 9H@i9", "NOT_IN_ONE_LINE"),
        (GINNY_O, "play 8H@g8 9H@h8 TH@i8", "CARD_NOT_HELD"),
        (AFTER_A_PLAY, "play TH@i8", "SQUARE_TAKEN"),
        (AFTER_A_PLAY, "pass", "CANNOT_PASS"),
        (HEARTS, "play 3H", "HEARTS_NOT_BROKEN"),
        (HEARTS, "play QS", "CARD_NOT_HELD"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_a_move_against_the_rules_is_refused_as_apply_refuses_it(server, sheet, action, reason):
    assert refused_alike(at(server, sheet), action) == f"FAILED_PRECONDITION {reason}"


def test_the_wrong_caller_or_a_bad_request_is_refused_as_apply_refuses_it(server):
    table, other = Table(server), Table(server)
    for action, fields, expected in [
        ("pass", {"token": table.waiter}, "FAILED_PRECONDITION NOT_YOUR_TURN"),
        ("pass", {"token": other.mover}, "PERMISSION_DENIED BAD_TOKEN"),
        ("pass", {"token": table.tokens.spectator}, "PERMISSION_DENIED NOT_PERMITTED"),
        ("pass", {"seat": (table.update.turn + 1) % 4}, "PERMISSION_DENIED NOT_PERMITTED"),
        ("pass", {"token": table.tokens.host, "seat": 4}, "INVALID_ARGUMENT NO_SUCH_SEAT"),
        ("pass", {"state": {"sealed": table.state.sealed[:-1]}}, "INVALID_ARGUMENT BROKEN_SEAL"),
        ("play AS", {}, "FAILED_PRECONDITION WRONG_PHASE"),
        ("dance", {}, "INVALID_ARGUMENT MALFORMED_ACTION"),
        (Action(), {}, "INVALID_ARGUMENT MALFORMED_ACTION"),
        (Action(ginny_o={"exchange": {"cards": [1]}}), {}, "INVALID_ARGUMENT WRONG_GAME"),
    ]:
        assert refused_alike(table, action, **fields) == expected
    table.do("resign")
    assert refused_alike(table, "pass", token=table.tokens.host) == "FAILED_PRECONDITION GAME_OVER"


@pytest.mark.parametrize("action", ["resign", "abort", "pause", "leave"])
def test_only_a_move_of_the_game_can_be_checked(server, action):
    table = Table(server)
    assert refusal(check, table, action, token=table.tokens.host).startswith("INVALID_ARGUMENT")


@pytest.mark.parametrize("ruleset", ["pepper", "ginny-o", "hearts", "pebbles"])
def test_a_check_tells_only_what_the_list_of_legal_actions_does_and_writes_nothing(server, ruleset):
    table = Table(server, ruleset)
    listed = table.stub.ListLegalActions(
        pb.ListLegalActionsRequest(state=table.state, token=table.mover, page_size=5)
    )
    assert listed.legal_actions.actions
    for legal in listed.legal_actions.actions:
        expected = pb.CheckActionResponse(
            legal_action=legal, commitment=table.update.commitment, receipt=table.update.receipt
        )
        assert check(table, legal.action) == check(table, legal.text) == expected
    assert table.latest().receipt == table.update.receipt
    assert table.do().position == 1


def test_a_tile_on_another_rack_is_refused_like_one_in_the_box(server):
    request = at(server, GINNY_O).request("play 8H@g8 9H@h8 TH@i8")
    in_the_box = at(server, GINNY_O.replace("TH", "2S")).request(request.action)
    sentences = {
        server.stub.CheckAction.future(question(each)).details() for each in (request, in_the_box)
    }
    assert len(sentences) == 1
    assert sentences != {""}


def test_a_check_needs_no_draw_to_follow_the_move(server):
    table = Table(server, "", open={"sheet": GINNY_O, "script": {}})
    play = "play 7H@g8 8H@h8 9H@i8"
    assert table.refusal(play) == "INVALID_ARGUMENT SCRIPT_EXHAUSTED"
    assert check(table, play).legal_action.points == 24


def test_a_plug_in_that_fails_in_a_check_tells_nothing_of_its_exception(server):
    table = Table(server, "pebbles", table_rules={"breaks": "apply"})
    table.do()
    failed = server.stub.CheckAction.future(question(table.request()))
    assert failed.code() is grpc.StatusCode.INTERNAL
    assert refusal(failed.result) == "INTERNAL PLUGIN_FAULT"
    assert "secret" not in failed.details()
