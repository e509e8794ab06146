"""Servers and players that die between two steps of sitting down."""

from contextlib import ExitStack

import pytest

from tablewright.v1 import referee_pb2 as pb
from tests.postgres import log_in_each_store  # noqa: F401
from tests.server.calls import refusal
from tests.servers import Server, run_command
from tests.signing import messages
from tests.signing.players import Player, create, seated

ROSTER_CLOSED = "FAILED_PRECONDITION ROSTER_CLOSED"


def test_sitting_down_goes_on_though_the_server_is_killed_after_every_step(log, tmp_path):
    keys = tmp_path / "keys.json"
    run_command("keys", "init", "--keys-file", keys, check=True)
    with ExitStack() as stack:

        def start():
            return stack.enter_context(Server(tmp_path, "--log", log, "--keys-file", keys))

        server, players = start(), []

        def across_a_kill(name, request):
            """The reply is taken as lost, so the next server is asked the same."""
            nonlocal server
            reply = getattr(server.stub, name)(request)
            server.kill()
            server = start()
            for player in players:
                player.stub = server.stub
            assert getattr(server.stub, name)(request) == reply
            return reply

        creation = pb.CreateGameRequest(
            ruleset="pepper", player_count=2, players_sign=True, request_id="r" * 22
        )
        created = across_a_kill("CreateGame", creation)
        players += [Player(server.stub, created, seat) for seat in (0, 1)]
        # Each second request is signed before a kill, and first sent after it.
        for player, sitting in [(each, each.sitting()) for each in players]:
            player.token = across_a_kill("Sit", sitting).token
        for cutting in [each.cutting() for each in players]:
            update = across_a_kill("Apply", cutting).update
        assert (update.position, update.roster.dealt) == (4, True)
        assert players[1].update().view == update.view
        assert players[update.turn].apply("resign").position == 5
    audit = run_command("audit", "--log", log, "--data", tmp_path)
    assert audit.returncode == 0, audit.stdout + audit.stderr
    assert audit.stdout.count("Its cut went into the deals") == 2


def restarted(player, created, replicas):
    """It has kept its key and its invitation, and nothing else."""
    return Player(replicas[1].stub, created, player.seat, player.key)


@pytest.fixture
def created(replicas):
    return create(replicas[0].stub, player_count=2)


def test_a_player_who_restarts_before_the_roster_closes_promises_a_new_cut(replicas, created):
    stub = replicas[0].stub
    before = Player(stub, created, 0)
    sitting = before.sitting()
    before.token = stub.Sit(sitting).token
    ann = restarted(before, created, replicas).sit()
    assert ann.token == before.token
    # A copy of the first request, held up on its way, does not bring the lost cut back.
    assert refusal(stub.Sit, sitting) == "ABORTED STALE_STATE"

    bo = Player(stub, created, 1).sit()
    assert bo.update().roster.places[0].cut_hash == messages.cut_hash(ann.cut)
    assert refusal(before.reveal) == "INVALID_ARGUMENT CUT_MISMATCH"
    assert [each.reveal().roster.dealt for each in (ann, bo)] == [False, True]


def test_a_cut_that_is_lost_once_the_roster_has_closed_leaves_only_an_abort(replicas, created):
    stub = replicas[0].stub
    before, bo = seated(stub, created)
    bo.reveal()
    ann = restarted(before, created, replicas)
    call = stub.Sit.future(ann.sitting())
    assert refusal(call.result) == ROSTER_CLOSED
    assert "the host must abort it" in call.details()
    ann.token = stub.Sit(ann.claim()).token
    assert refusal(ann.reveal) == "INVALID_ARGUMENT CUT_MISMATCH"
    assert not ann.apply("leave").roster.dealt

    host = {"token": created.tokens.host}
    again = pb.ReplaceTokenRequest(game_id=created.game_id, seat=0, **host)
    assert refusal(stub.ReplaceToken, again) == ROSTER_CLOSED
    abort = pb.ApplyRequest(state=created.update.state, action={"text": "abort"}, **host)
    assert not stub.Apply(abort).update.outcome.winners
    assert ann.update().HasField("outcome")


def test_a_player_who_restarts_after_cutting_gets_the_seat_back_with_no_entry(replicas, created):
    before, bo = seated(replicas[0].stub, created)
    for step in (before.reveal, bo.reveal, lambda: bo.apply("resign")):
        position = step().position
        ann = restarted(before, created, replicas).sit()
        assert (ann.token, ann.update().position) == (before.token, position)


def test_one_key_cannot_fill_a_game_with_new_cuts(replicas, created):
    ann = Player(replicas[0].stub, created, 0)
    state = created.update.state
    for text in ["pause", "resume"] * 127:  # These are quicker to make than sittings.
        request = pb.ApplyRequest(state=state, token=created.tokens.host, action={"text": text})
        state = ann.stub.Apply(request).update.state
    ann = restarted(ann.sit(), created, replicas).sit()
    assert ann.update().position == 256
    assert refusal(restarted(ann, created, replicas).sit) == "RESOURCE_EXHAUSTED LIMIT_EXCEEDED"
    bo = Player(replicas[0].stub, created, 1).sit()
    ann.reveal()
    assert bo.reveal().roster.dealt
