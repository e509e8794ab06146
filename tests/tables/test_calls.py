"""Tables through the API: two real servers on each store."""

from itertools import pairwise

import grpc
import pytest

from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import ENDING_ABORTED, ENDING_TIMED_OUT, Action
from tablewright.v1.log_pb2 import SENDER_BOT, SENDER_CLOCK, SENDER_HOST, SENDER_SEAT
from tests.server.calls import Table, eventually, refusal

HOUR = 3_600_000
SHORT = {"hand_limit": "1"}


def by_host(table, action, **fields):
    return table.do(action, token=table.tokens.host, **fields)


def replace(table, **fields):
    request = pb.ReplaceTokenRequest(**{"game_id": table.id, "token": table.tokens.host} | fields)
    return table.stub.ReplaceToken(request).token


def test_one_person_plays_three_bots_and_the_record_says_who_moved(replicas):
    one, other = replicas
    table = Table(one, table_rules=SHORT, bots=[{"seat": seat} for seat in (3, 1, 2)])
    assert [bool(token) for token in table.tokens.seats] == [True, False, False, False]
    assert [bot.seat for bot in table.created.setup.bots] == [1, 2, 3]
    assert table.created.sides == [0, 1, 0, 1]
    updates = []
    for reply in table.watch(table.tokens.seats[0], stub=other.stub):
        updates.append(reply.update)
        table.update = reply.update
        if reply.update.HasField("turn") and reply.update.turn == 0:
            table.do()
    assert updates[-1].HasField("outcome")
    for before, update in pairwise(updates):
        assert (update.acting_seat, update.bot_seats) == (before.turn, [1, 2, 3])
        assert update.sender == (SENDER_BOT if before.turn else SENDER_SEAT)


def test_a_forfeit_ends_the_game_by_the_stores_clock(replicas):
    table = Table(replicas[0], clock={"move_ms": 100, "on_timeout": "ON_TIMEOUT_FORFEIT"})
    *_, before, last = [reply.update for reply in table.watch()]
    assert table.update.deadline_ms == table.update.time_ms + 100
    assert (last.sender, last.outcome.ending) == (SENDER_CLOCK, ENDING_TIMED_OUT)
    assert last.outcome.resigned_seat == last.acting_seat == table.update.turn
    assert last.time_ms >= before.deadline_ms


def test_a_replica_whose_clock_is_a_minute_fast_costs_no_player_any_time(replicas):
    table = Table(replicas[0], clock={"move_ms": 50_000, "bank_ms": 5000})
    for number in range(4):
        table.stub = replicas[(number + 1) % 2].stub
        table.do()
    assert [clock.bank_ms for clock in table.update.clocks] == [5000] * 4
    assert table.update.time_ms < table.created.update.time_ms + 50_000


def test_an_update_tells_of_its_entry_by_every_call(replicas):
    table = Table(replicas[0], clock={"move_ms": HOUR, "bank_ms": HOUR, "increment_ms": 7})
    first = table.update.turn
    moved = table.do("pass")  # After a Big Pepper the turn would stay where it is.
    assert (moved.sender, moved.acting_seat, moved.paused) == (SENDER_SEAT, first, False)
    assert [clock.bank_ms - HOUR for clock in moved.clocks] == [7 * (s == first) for s in range(4)]
    assert moved.deadline_ms == moved.time_ms + 2 * HOUR

    paused = by_host(table, "pause")
    assert (paused.sender, paused.table_action.WhichOneof("kind")) == (SENDER_HOST, "pause")
    assert (paused.paused, paused.HasField("deadline_ms"), paused.events) == (True, False, [])
    table.stub = replicas[1].stub
    assert table.latest() == paused == next(table.watch(from_position=paused.position)).update
    viewed = table.stub.GetView(pb.GetViewRequest(state=paused.state, token=table.tokens.host))
    paused.ClearField("table_action")
    assert viewed.update == paused


def test_a_game_that_starts_paused_waits_for_the_host(replicas):
    table = Table(replicas[0], clock={"move_ms": HOUR}, start_paused=True)
    table.stub, created = replicas[1].stub, table.update
    assert (created.position, created.paused, created.HasField("deadline_ms")) == (0, True, False)
    assert table.latest() == created
    listed = table.stub.ListGames(pb.ListGamesRequest(page_size=1000)).games
    assert [game.setup.start_paused for game in listed if game.game_id == table.id] == [True]
    assert table.refusal() == "FAILED_PRECONDITION GAME_PAUSED"
    assert table.refusal("pause", token=table.tokens.host) == "FAILED_PRECONDITION NO_EFFECT"
    resumed = by_host(table, "resume")
    assert (resumed.position, resumed.deadline_ms) == (1, resumed.time_ms + HOUR)
    assert table.do().position == 2


def test_entries_that_are_no_move_make_no_move_stale(replicas):
    table = Table(replicas[0], clock={"bank_ms": HOUR})
    start, move, other = table.update, table.request(), (table.update.turn + 2) % 4
    by_host(table, "pause")
    assert refusal(table.stub.Apply, move) == "FAILED_PRECONDITION GAME_PAUSED"
    by_host(table, Action(table={"give_time": {"time_ms": 5}}), seat=other)
    for word in ["leave", "return"] * 2:
        table.do(word, token=table.tokens.seats[other])
    resumed = by_host(table, "resume")
    assert resumed.clocks[other].bank_ms == HOUR + 5

    moved = replicas[1].stub.Apply(move).update
    assert (moved.position > resumed.position, moved.acting_seat) == (True, start.turn)
    table.update = moved
    by_host(table, "pause")
    assert table.stub.Apply(move).update == moved
    table.update = start
    assert table.refusal("resign") == "ABORTED STALE_STATE"


def test_a_table_action_is_taken_at_the_head_and_once(replicas):
    table = Table(replicas[0], clock={"bank_ms": HOUR})
    gift = table.request(Action(table={"give_time": {"time_ms": 9}}), token=table.tokens.host)
    gift.seat = seat = (table.update.turn + 3) % 4
    table.do()
    table.update = given = table.stub.Apply(gift).update
    table.do()
    assert replicas[1].stub.Apply(gift).update == given
    assert table.latest().clocks[seat].bank_ms == HOUR + 9


def test_a_leavers_seat_is_played_until_it_returns(replicas):
    table = Table(replicas[0])
    table.do("bid big")
    table.do("trump H")  # Whatever the bot leads, the turn then passes.
    seat, move = table.update.turn, table.request()
    assert table.do("leave").bot_seats == [seat]
    watch = table.watch(from_position=4)
    played = next(watch).update
    assert (played.sender, played.acting_seat) == (SENDER_BOT, seat)
    assert refusal(table.stub.Apply, move) == "ABORTED STALE_STATE"
    back = table.do("return", token=table.tokens.seats[seat])
    assert (back.position, back.bot_seats) == (5, [])
    watch.cancel()


@pytest.mark.parametrize("is_seat", [True, False], ids=["seat", "spectator"])
def test_a_replaced_token_gets_nothing_newer_by_any_call(replicas, is_seat):
    one, other = replicas
    table = Table(one, table_rules=SHORT, request_id=f"a request id that is long {is_seat}")
    seat = {"seat": table.update.turn} if is_seat else {}
    old, held, move = (
        table.mover if is_seat else table.tokens.spectator,
        table.state,
        table.request(),
    )
    watches = [table.watch(old, stub=server.stub) for server in replicas]
    assert [next(watch).update.position for watch in watches] == [0, 0]

    new = replace(table, **seat, request_id="r")
    assert replace(table, **seat, request_id="r") == new != old
    table.update = table.latest(new)
    assert table.update.position == 1
    if is_seat:
        table.tokens.seats[seat["seat"]] = new
        move.token = new
        table.update = table.stub.Apply(move).update  # The new token may use the old state.
        move.token = old

    def check_every_call(stub):
        by_id, newer = {"game_id": table.id, "token": old}, {"state": table.state, "token": old}
        calls = [
            (stub.GetGame, pb.GetGameRequest(**by_id)),
            (stub.GetRecord, pb.GetRecordRequest(**by_id)),
            (stub.WatchGame, pb.WatchGameRequest(**by_id, include={"seats": [0, 1]})),
            (stub.WatchGame, pb.WatchGameRequest(**by_id, from_position=999)),
            (stub.GetView, pb.GetViewRequest(**newer)),
            (stub.ListLegalActions, pb.ListLegalActionsRequest(**newer)),
            (stub.SuggestAction, pb.SuggestActionRequest(**newer)),
            (stub.Apply, pb.ApplyRequest(**newer, action={"text": "resign"})),
        ]
        for word in ["resign", "leave", "bid 9"] if is_seat else []:
            calls.append(
                (stub.Apply, pb.ApplyRequest(state=held, token=old, action={"text": word}))
            )
        calls += [(stub.Apply, move)] if is_seat else []
        assert {refusal(*call) for call in calls} == {"PERMISSION_DENIED BAD_TOKEN"}
        assert stub.GetView(pb.GetViewRequest(state=held, token=old)).update.position == 0

    for watch in watches:
        with pytest.raises(grpc.RpcError, match="has been replaced"):
            next(watch)
    check_every_call(other.stub)
    table.finish()
    if is_seat:
        record = one.stub.GetRecord(pb.GetRecordRequest(game_id=table.id, token=old))
        assert b"".join(reply.chunk for reply in record).endswith(b'"tablewright-record"}\n')
        assert [reply.update.position for reply in table.watch(old)][-1] == table.update.position
    else:
        check_every_call(one.stub)
    assert replace(table, **seat, request_id="r") == new
    again = Table(other, table_rules=SHORT, request_id=f"a request id that is long {is_seat}")
    assert old in [*again.tokens.seats, again.tokens.spectator]
    assert new.encode() not in again.created.SerializeToString()


def test_each_replacement_ends_the_one_before_and_no_generation_can_be_guessed(server):
    table = Table(server)
    first, second = replace(table, seat=1, request_id="a"), replace(table, seat=1)
    assert replace(table, seat=1, request_id="a") == first
    assert table.latest(second).position == table.latest(table.tokens.seats[0]).position == 2
    for token in [first, first.replace("-1.", "-2."), second.replace("-2.", "-02.")]:
        assert refusal(table.latest, token) == "PERMISSION_DENIED BAD_TOKEN"


def test_bad_replacements_are_refused(server):
    table = Table(server, bots=[{"seat": 3}])
    replace(table, seat=1, request_id="a")
    for fields, expected in [
        ({"token": table.tokens.seats[0], "seat": 0}, "PERMISSION_DENIED NOT_PERMITTED"),
        ({"token": "", "seat": 0}, "PERMISSION_DENIED BAD_TOKEN"),
        ({"game_id": "0" * 32}, "NOT_FOUND UNKNOWN_GAME"),
        ({"seat": 4}, "INVALID_ARGUMENT NO_SUCH_SEAT"),
        ({"seat": -1}, "INVALID_ARGUMENT NO_SUCH_SEAT"),
        ({"seat": 3}, "FAILED_PRECONDITION SEAT_HELD_BY_BOT"),
        ({"seat": 2, "request_id": "a"}, "ALREADY_EXISTS REQUEST_ID_REUSED"),
        ({"request_id": "a" * 129}, "RESOURCE_EXHAUSTED LIMIT_EXCEEDED"),
    ]:
        assert refusal(replace, table, **fields) == expected, fields
    over = Table(server)
    over.do("resign")
    assert refusal(replace, over) == "FAILED_PRECONDITION GAME_OVER"


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"clock": {}}, "BAD_CLOCK"),
        ({"clock": {"move_ms": 9}}, "BAD_CLOCK"),
        ({"clock": {"move_ms": -1, "bank_ms": HOUR}}, "BAD_CLOCK"),
        ({"clock": {"bank_ms": 14 * 24 * HOUR + 1}}, "BAD_CLOCK"),
        ({"clock": {"move_ms": 2**63 - 1, "bank_ms": 2**63 - 1}}, "BAD_CLOCK"),
        ({"clock": {"move_ms": 1000, "increment_ms": -(2**63)}}, "BAD_CLOCK"),
        ({"clock": {"move_ms": 1000, "on_timeout": 9}}, "BAD_CLOCK"),
        ({"bots": [{"seat": 4}]}, "NO_SUCH_SEAT"),
        ({"bots": [{"seat": -1}]}, "NO_SUCH_SEAT"),
        ({"bots": [{"seat": 1, "level": 9}]}, "BAD_BOT"),
        ({"bots": [{"seat": seat % 4} for seat in range(5000)]}, "BAD_BOT"),
        ({"open": {}, "clock": {"move_ms": 1000}}, "REFEREED_GAMES_ONLY"),
        ({"open": {}, "bots": [{"seat": 0}]}, "REFEREED_GAMES_ONLY"),
        ({"open": {}, "start_paused": True}, "REFEREED_GAMES_ONLY"),
    ],
)
def test_a_bad_table_is_refused(server, fields, reason):
    assert refusal(Table, server, **fields) == f"INVALID_ARGUMENT {reason}"


def test_a_repeated_creation_compares_the_clock_the_bots_and_the_pause(server):
    fields = {"request_id": "a request id for clocks and bots", "clock": {"move_ms": HOUR}}
    created = Table(server, **fields, bots=[{"seat": 2}, {"seat": 1}]).created
    spelt_out = [{"seat": seat, "level": "BOT_LEVEL_QUICK"} for seat in (1, 2)]
    assert Table(server, **fields, bots=spelt_out).created == created
    for other in [{}, {"bots": spelt_out, "start_paused": True}]:
        assert refusal(Table, server, **fields, **other) == "ALREADY_EXISTS REQUEST_ID_REUSED"


def test_bad_table_actions_are_refused(server):
    plain, timed = Table(server), Table(server, clock={"move_ms": HOUR})

    def gift(time_ms):
        return Action(table={"give_time": {"time_ms": time_ms}})

    for table, action, is_host, expected in [
        (timed, "pause", False, "PERMISSION_DENIED NOT_PERMITTED"),
        (timed, gift(5), False, "PERMISSION_DENIED NOT_PERMITTED"),
        (timed, Action(table={"outage": {"time_ms": 1}}), True, "PERMISSION_DENIED NOT_PERMITTED"),
        (timed, Action(table={"token_replaced": {}}), True, "PERMISSION_DENIED NOT_PERMITTED"),
        (timed, Action(table={}), True, "INVALID_ARGUMENT MALFORMED_ACTION"),
        (timed, gift(0), True, "INVALID_ARGUMENT BAD_CLOCK"),
        (timed, gift(2**63 - 1), True, "INVALID_ARGUMENT BAD_CLOCK"),
        (timed, "resume", True, "FAILED_PRECONDITION NO_EFFECT"),
        (timed, "return", False, "FAILED_PRECONDITION NO_EFFECT"),
        (plain, gift(5), True, "FAILED_PRECONDITION NO_EFFECT"),
    ]:
        token = table.tokens.host if is_host else table.mover
        assert table.refusal(action, token=token) == expected, action
    assert timed.refusal("leave", token=timed.tokens.spectator) == "PERMISSION_DENIED NOT_PERMITTED"
    leave = Action(table={"leave": {}})
    assert Table(server, open={}).refusal(leave) == "INVALID_ARGUMENT REFEREED_GAMES_ONLY"


def table_action(table, state, request_id="", **action):
    fields = {"state": state, "token": table.tokens.host, "request_id": request_id}
    return table.stub.Apply(pb.ApplyRequest(action={"table": action}, seat=1, **fields)).update


def test_with_a_request_id_only_a_retry_is_a_repeat(replicas):
    one, other = replicas
    table = Table(one, clock={"move_ms": 600_000})
    start, gift = table.state, {"give_time": {"time_ms": 1000}}
    first, second = (table_action(table, start, each, **gift) for each in "ab")
    assert [update.clocks[1].bank_ms for update in (first, second)] == [1000, 2000]
    table.stub = other.stub
    assert [table_action(table, start, each, **gift) for each in ("b", "a", "")] == [
        second,
        first,
        first,
    ]
    assert table.latest().position == 2
    assert table.refusal("pause", token=table.tokens.host, request_id="x" * 129).endswith(
        "LIMIT_EXCEEDED"
    )


def test_the_hosts_abort_is_taken_however_far_the_bots_have_got(replicas):
    rules = {"target_score": "1000", "hand_limit": "200"}
    table = Table(replicas[0], table_rules=rules, bots=[{"seat": seat} for seat in range(4)])
    eventually(lambda: table.latest().position > 1100)
    abort = pb.ApplyRequest(state=table.state, token=table.tokens.host, action={"text": "abort"})
    aborted = table.stub.Apply(abort).update
    assert aborted.outcome.ending == ENDING_ABORTED
    assert replicas[1].stub.Apply(abort).update == aborted


def test_a_seat_with_no_time_left_returns_only_once_it_is_given_some(replicas):
    table = Table(replicas[0], player_count=2, clock={"bank_ms": 600_000})
    away = Table(replicas[0], clock={"bank_ms": 50}, table_rules={"target_score": "1000"})
    seat = eventually(lambda: away.latest().bot_seats)[0]
    away.do("pause", token=away.tokens.host)
    assert (
        away.refusal("return", token=away.tokens.seats[seat]) == "FAILED_PRECONDITION OUT_OF_TIME"
    )
    gift = {"table": {"give_time": {"time_ms": 600_000}}}
    away.do(gift, token=away.tokens.host, seat=seat)
    assert seat not in away.do("return", token=away.tokens.seats[seat]).bot_seats

    table.do("pause", token=table.tokens.host)
    table.do("leave", token=table.tokens.seats[0])
    assert table.do("return", token=table.tokens.seats[0]).bot_seats == []


def test_a_seat_that_has_lost_on_time_shows_none(replicas):
    table = Table(
        replicas[0], player_count=2, clock={"move_ms": 50, "on_timeout": "ON_TIMEOUT_FORFEIT"}
    )
    loser, last = table.update.turn, list(table.watch())[-1].update
    assert [last.clocks[seat].free_ms for seat in (loser, 1 - loser)] == [0, 50]


def test_a_receipt_that_the_server_never_signed_raises_no_alarm(replicas):
    table, other = Table(replicas[0]), Table(replicas[0])
    receipt = table.update.receipt
    assert table.latest(receipt=receipt) == table.latest()
    assert refusal(other.latest, receipt=receipt) == "INVALID_ARGUMENT MALFORMED_REQUEST"
    receipt.digest = bytes(32)
    assert refusal(table.latest, receipt=receipt) == "DATA_LOSS LOG_LOST_ENTRIES"
    eventually(lambda: "UNSIGNED_RECEIPT" in replicas[0].stderr())
