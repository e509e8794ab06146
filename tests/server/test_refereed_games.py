import secrets
import shutil
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256

import grpc
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import Action, State
from tablewright.v1.log_pb2 import SENDER_HOST, Entry
from tests.server.calls import SHORT_RULES, Table, eventually, log_lines, query, refusal
from tests.servers import TABLEWRIGHT, Server, run_command

STALE = "ABORTED STALE_STATE"
NOT_PERMITTED = "PERMISSION_DENIED NOT_PERMITTED"


def entries(server, table):
    rows = query(server, "SELECT entry FROM entries WHERE game_id = ? ORDER BY position", table.id)
    return [Entry.FromString(entry) for (entry,) in rows]


@pytest.fixture(scope="module")
def replica(server):
    with Server(server.data) as second:
        yield second


@pytest.mark.parametrize("ruleset", SHORT_RULES)
def test_a_game_goes_on_when_each_move_is_sent_to_a_different_process(server, replica, ruleset):
    table = Table(server, ruleset, table_rules=SHORT_RULES[ruleset])
    while table.update.HasField("turn"):
        table.stub = [server, replica][table.update.position % 2].stub
        table.do()
    last = entries(server, table)[-1]
    assert (last.position, last.scores) == (table.update.position, table.update.scores)
    assert (
        sha256(b"tablewright/v1/commitment" + last.seed).digest() == table.created.update.commitment
    )
    assert table.latest().state == table.state
    assert table.refusal("resign", token=table.tokens.seats[0]) == "FAILED_PRECONDITION GAME_OVER"


def test_a_real_server_repeats_no_seed_across_a_restart_and_takes_none_from_a_caller(tmp_path):
    for _ in range(2):
        with Server(tmp_path, command=TABLEWRIGHT) as server:
            Table(server, labels={"seed": "1"})
            Table(server, labels={"seed": "1"})
    assert query(server, "SELECT count(DISTINCT seed), min(length(seed)) FROM games") == [(4, 32)]


def test_a_game_goes_on_across_a_kill(tmp_path):
    with Server(tmp_path) as first:
        table = Table(first, table_rules=SHORT_RULES["pepper"])
        table.do()
        first.kill()
    with Server(tmp_path) as second:
        table.stub = second.stub
        assert table.finish().position == len(entries(second, table)) - 1


def test_a_repeated_call_gives_the_same_reply_and_writes_one_entry(server, replica):
    table = Table(server)
    request = table.request("bid 2")
    typed = table.request(Action(pepper={"bid": 2}))
    first = server.stub.Apply(request)
    table.update = first.update
    table.do("pass")
    assert first == server.stub.Apply(request) == replica.stub.Apply(typed)
    assert len(entries(server, table)) == 3


def test_an_exchange_in_another_order_is_the_same_action(server):
    table = Table(server, "ginny-o")
    rack = table.latest(table.mover).view.ginny_o.rack
    one, other = [
        table.request(Action(ginny_o={"exchange": {"cards": cards}}))
        for cards in (rack, rack[::-1])
    ]
    assert server.stub.Apply(one) == server.stub.Apply(other)


def test_going_back_learns_nothing_of_the_rules(server):
    table = Table(server)
    server.stub.Apply(table.request("bid 2"))
    assert table.refusal("bid 3") == table.refusal("play AS") == table.refusal("bid 9") == STALE
    assert table.refusal("pass", token=table.waiter) == STALE
    assert table.refusal("bid 2", token=table.tokens.host) == STALE


@pytest.mark.parametrize("rival", ["bid 2", "bid 3", "resign"])
def test_of_two_replicas_racing_on_one_state_exactly_one_writes(server, replica, rival):
    def attempt(stub, request):
        try:
            return stub.Apply(request).update
        except grpc.RpcError as error:
            return error.code()

    with ThreadPoolExecutor(2) as threads:
        for _ in range(15):
            table = Table(server)
            token = table.waiter if rival == "resign" else table.mover
            requests = [table.request("bid 2"), table.request(rival, token=token)]
            results = list(threads.map(attempt, [server.stub, replica.stub], requests))
            assert len(entries(server, table)) == 2
            if rival == "bid 2":
                assert results[0] == results[1] != grpc.StatusCode.ABORTED
                continue
            results.remove(grpc.StatusCode.ABORTED)
            table.update = table.latest()
            assert table.state == results[0].state
            if table.update.HasField("turn"):
                assert table.do("resign", token=token).HasField("outcome")


def test_a_request_id_gives_the_same_game_again_and_is_not_stored(server, replica):
    request_id = secrets.token_hex(16)
    table = Table(server, request_id=request_id, labels={"room": "7"})
    table.do()
    assert Table(replica, request_id=request_id, labels={"room": "7"}).created == table.created
    assert refusal(Table, server, request_id=request_id) == "ALREADY_EXISTS REQUEST_ID_REUSED"
    assert refusal(Table, server, request_id="short") == "INVALID_ARGUMENT MALFORMED_REQUEST"
    assert not any(request_id.encode() in path.read_bytes() for path in server.data.iterdir())


def test_repeated_calls_get_the_same_replies_after_a_key_rotation(tmp_path):
    def keys(*arguments):
        result = run_command("keys", *arguments, "--data", tmp_path, check=True)
        return result.stdout.strip()

    request_id = secrets.token_hex(16)
    with Server(tmp_path) as server:
        table = Table(server, request_id=request_id)
        request = table.request("resign")
        reply = server.stub.Apply(request)
    keys("activate", keys("add"))
    with Server(tmp_path) as server:
        assert Table(server, request_id=request_id).created == table.created
        assert server.stub.Apply(request) == reply
    keys("remove", reply.update.receipt.key_id)
    with Server(tmp_path) as server:
        assert refusal(Table, server, request_id=request_id) == "ALREADY_EXISTS REQUEST_ID_REUSED"


def test_any_change_to_a_sealed_state_breaks_its_seal(server):
    table = Table(server)
    sealed = table.state.sealed
    spoiled = [
        sealed[:at] + bytes([sealed[at] ^ 1]) + sealed[at + 1 :] for at in range(len(sealed))
    ]
    spoiled += [sealed[:length] for length in range(1, len(sealed), 7)] + [sealed + b"\0"]
    spoiled.append(Table(server, open={}).state.open.SerializeToString())
    reasons = {table.refusal("pass", state=State(sealed=each)) for each in spoiled}
    assert reasons == {"INVALID_ARGUMENT BROKEN_SEAL"}
    assert len(entries(server, table)) == 1


def test_another_log_refuses_a_sealed_state_even_with_the_same_keys(server, tmp_path):
    request = Table(server).request("pass")
    with Server(tmp_path, "--keys-file", server.data / "keys.json") as other:
        assert refusal(other.stub.Apply, request) == "INVALID_ARGUMENT BROKEN_SEAL"


def test_the_checks_come_in_order_and_no_refusal_writes(server):
    table, other = Table(server), Table(server)
    turn, seat_token = table.update.turn, table.mover
    promoted = seat_token.replace(f"seat{turn}", "host")
    for token in ["", "x", "é" * 99, other.tokens.host, promoted, seat_token[:-1]]:
        assert table.refusal("dance", token=token) == "PERMISSION_DENIED BAD_TOKEN"
    assert (
        table.refusal("dance", token="", state=State(sealed=b"x")) == "INVALID_ARGUMENT BROKEN_SEAL"
    )
    assert table.refusal("pass", token=table.tokens.spectator) == NOT_PERMITTED
    assert table.refusal("play AS", token=table.waiter, seat=turn) == NOT_PERMITTED
    assert table.refusal("abort") == table.refusal("pass", note="hi") == NOT_PERMITTED
    assert table.refusal("pass", include=pb.Include(seats=[(turn + 1) % 4])) == NOT_PERMITTED
    assert (
        table.refusal("pass", include=pb.Include(sheet_lines=True))
        == "INVALID_ARGUMENT MALFORMED_REQUEST"
    )
    assert table.refusal("play AS", token=table.waiter) == "FAILED_PRECONDITION NOT_YOUR_TURN"
    assert table.refusal("play AS") == "FAILED_PRECONDITION WRONG_PHASE"
    assert len(entries(server, table)) == 1


def test_the_host_acts_for_a_seat_with_a_note_and_sees_only_what_it_names(server):
    table = Table(server)
    turn = table.update.turn
    update = table.do("pass", token=table.tokens.host, note="timed out")
    entry = entries(server, table)[1]
    assert (entry.sender, entry.seat, entry.note) == (SENDER_HOST, turn, "timed out")
    assert not update.view.pepper.hand
    everyone = table.latest(include=pb.Include(seats=range(4))).seat_views
    assert len({card for each in everyone for card in each.view.pepper.hand}) == 24
    assert table.do("abort", token=table.tokens.host).outcome.winners == []


def test_legal_actions_and_hints_go_only_to_who_may_see_them(server):
    table = Table(server)

    def listed(token, **fields):
        request = pb.ListLegalActionsRequest(state=table.state, token=token, **fields)
        return len(server.stub.ListLegalActions(request).legal_actions.actions)

    def hint(token, **fields):
        return server.stub.SuggestAction(
            pb.SuggestActionRequest(state=table.state, token=token, **fields)
        )

    assert (listed(table.mover), listed(table.tokens.host), listed(table.waiter)) == (8, 8, 0)
    assert hint(table.mover) == hint(table.tokens.host)
    assert hint(table.mover).receipt == table.update.receipt
    assert refusal(hint, table.waiter) == "FAILED_PRECONDITION NOT_YOUR_TURN"
    for call in (listed, hint):
        assert refusal(call, table.tokens.spectator) == NOT_PERMITTED
        assert refusal(call, table.waiter, seat=table.update.turn) == NOT_PERMITTED
    include = pb.Include(legal_actions=True)
    assert not table.do("pass", include=include).HasField("legal_actions")
    assert len(table.do("bid big", include=include).legal_actions.actions) == 5


def test_a_receipt_is_signed_with_a_published_key_over_a_salted_entry(server):
    table = Table(server)
    receipt = table.do("pass").receipt
    [key] = server.stub.GetPublicKeys(pb.GetPublicKeysRequest()).keys
    message = b"tablewright/v1/entry" + table.id.encode() + bytes([0, 0, 0, 1]) + receipt.digest
    Ed25519PublicKey.from_public_bytes(key.public_key).verify(receipt.signature, message)
    first, second = entries(server, table)
    assert receipt.digest == sha256(second.SerializeToString()).digest()
    assert len(first.salt) == len(second.salt) == 16
    assert first.salt != second.salt


@pytest.mark.parametrize("ruleset", SHORT_RULES)
def test_before_the_end_no_secret_is_in_a_reply_or_a_log_line(server, ruleset):
    table = Table(server, ruleset)
    [(seed,)] = query(server, "SELECT seed FROM games WHERE game_id = ?", table.id)
    replies = [table.created, *[table.do() for _ in range(6)], table.latest()]
    record = pb.GetRecordRequest(game_id=table.id, token=table.tokens.host)
    assert refusal(server.stub.GetRecord, record) == "FAILED_PRECONDITION GAME_RUNNING"
    hidden = [seed, *[entry.salt for entry in entries(server, table)]]
    assert not any(secret in reply.SerializeToString() for secret in hidden for reply in replies)
    eventually(
        lambda: any(
            line.get("game") == table.id and line["method"] == "GetRecord"
            for line in log_lines(server)
        )
    )
    fields = {name for line in log_lines(server) if line.get("game") == table.id for name in line}
    assert fields == {
        "event",
        "level",
        "timestamp",
        "method",
        "game",
        "reason",
        "duration_us",
        "trace_id",
    }
    assert not any(secret in server.stderr() for secret in [seed.hex(), table.tokens.host, "tw1."])


@pytest.mark.parametrize("ruleset", SHORT_RULES)
def test_the_length_of_a_sealed_state_does_not_depend_on_the_deal(server, ruleset):
    lengths = {
        (each.update.turn, len(each.state.sealed))
        for each in [Table(server, ruleset) for _ in range(30)]
    }
    assert len(lengths) == len(dict(lengths))


def test_after_the_end_all_is_public(server):
    table = Table(server)
    table.do("resign")
    assert [
        len(hand.cards) for hand in table.latest(table.tokens.spectator).view.pepper.revealed_hands
    ] == [6] * 4


def test_get_game_needs_a_known_id_and_its_token(server):
    table = Table(server)
    assert refusal(table.latest, "x") == "PERMISSION_DENIED BAD_TOKEN"
    for table.id in ["0" * 32, "", "' OR 1=1 --\0"]:
        assert refusal(table.latest) == "NOT_FOUND UNKNOWN_GAME"


def test_a_state_ahead_of_the_log_is_data_loss_even_once_the_log_has_forked(tmp_path):
    with Server(tmp_path / "data") as server:
        table = Table(server)
    shutil.copytree(server.data, tmp_path / "old")
    with Server(server.data) as server:
        table.stub = server.stub
        table.do("bid 1")
    with Server(tmp_path / "old") as server:
        table.stub = server.stub
        assert table.refusal("pass") == table.refusal("play AS") == "DATA_LOSS LOG_LOST_ENTRIES"
        server.stub.Apply(
            table.request("bid 2", state=table.created.update.state, token=table.tokens.host)
        )
        assert table.refusal("pass") == "DATA_LOSS LOG_LOST_ENTRIES"


def test_the_server_does_not_countersign_an_entry_forged_in_the_database(server):
    table = Table(server)
    request = table.request("bid 1")
    table.do("bid 1")
    forged = entries(server, table)[1]
    forged.action.pepper.bid = forged.events[0].pepper.called.bid = 5
    query(
        server,
        "UPDATE entries SET entry = ? WHERE game_id = ? AND position = 1",
        forged.SerializeToString(),
        table.id,
    )
    request.action.text = "bid 5"
    assert refusal(table.latest) == refusal(table.watch) == "DATA_LOSS LOG_LOST_ENTRIES"
    assert refusal(server.stub.Apply, request) == "DATA_LOSS LOG_LOST_ENTRIES"


def test_the_server_does_not_deal_from_a_seed_swapped_in_the_database(server):
    table = Table(server)
    query(server, "UPDATE games SET seed = ? WHERE game_id = ?", bytes(32), table.id)
    assert refusal(table.latest) == "DATA_LOSS LOG_LOST_ENTRIES"


@pytest.mark.parametrize("players", [["Noor", "Noor "], ["ipek", "İpek"], ["Bo", "\u200b"]])
@pytest.mark.parametrize("kind", [{}, {"open": {}}])
def test_a_new_game_has_no_names_that_cannot_be_told_apart(server, players, kind):
    request = pb.CreateGameRequest(ruleset="pepper", players=players, **kind)
    assert refusal(server.stub.CreateGame, request) == "INVALID_ARGUMENT BAD_PLAYERS"
