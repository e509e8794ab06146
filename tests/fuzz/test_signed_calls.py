"""Well-signed calls in any order, on states of any age. Whatever a server takes must audit as sound."""

from contextlib import suppress
from random import Random

import grpc

from tablewright.v1 import referee_pb2 as pb
from tests.fuzz.test_calls import server  # noqa: F401
from tests.signing import messages
from tests.signing.players import Player, create

KEYS = [messages.key_numbered(number) for number in range(4)]


def wander(stub, chance):
    """Return the last update of one table."""
    named = [messages.public(KEYS[0]), b"", b""]
    created = create(stub, player_count=3, player_keys=named if chance.random() < 0.5 else [])
    game = {"game_id": created.game_id, "token": created.tokens.host}
    invitations, players, seen = list(created.tokens.seats), [], [created.update]

    def sit(seat, update):
        key = KEYS[chance.choice([seat, seat, 3])]
        player = Player(stub, created, seat, key, invitations[seat])
        player.update = lambda: update
        players.append(player.sit())

    def cut(_, update):
        stub.Apply(chance.choice(players[-4:]).cutting(update))

    def act(_, update):
        chance.choice(players[-4:]).apply(chance.choice(["pass", "leave", "return"]), update)

    def host(seat, update):
        action = {"text": chance.choice(["leave", "return", "pass"])}
        stub.Apply(
            pb.ApplyRequest(state=update.state, token=game["token"], action=action, seat=seat)
        )

    def invite(seat, _):
        invitations[seat] = stub.ReplaceToken(pb.ReplaceTokenRequest(seat=seat, **game)).token

    for _ in range(50):
        [step] = (
            chance.choices([sit, cut, act, host, invite], [4, 8, 4, 2, 1]) if players else [sit]
        )
        with suppress(grpc.RpcError):
            step(chance.randrange(3), chance.choice([seen[-1], chance.choice(seen[-6:])]))
        if (latest := stub.GetGame(pb.GetGameRequest(**game)).update) != seen[-1]:
            seen.append(latest)
    return seen[-1]


def test_signed_calls_in_any_order_meet_no_fault_and_leave_a_sound_log(server):  # noqa: F811
    """The fixture looks for faults, and audits the log."""
    ends = [wander(server.stub, Random(seed)) for seed in range(8)]
    assert any(end.roster.dealt for end in ends)
