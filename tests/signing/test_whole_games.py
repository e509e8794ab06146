"""Signed games from the first sitting to the record, on two real servers on each store."""

import pytest

from tablewright.v1 import referee_pb2 as pb
from tests.server.calls import SHORT_RULES
from tests.signing.players import create, dealt


@pytest.mark.parametrize("ruleset", ["pepper", "ginny-o"])
def test_players_sit_cut_and_sign_a_game_to_its_end(replicas, ruleset):
    one, other = replicas
    created = create(one.stub, ruleset, table_rules=SHORT_RULES[ruleset], hints="HINTS_QUICK")
    assert not created.update.HasField("turn")
    assert created.update.view.WhichOneof("game") is None
    players = dealt(other.stub, created)
    update = players[0].update(story=True, pictures=True)
    assert update.roster.dealt
    assert update.position == 2 * len(players)
    while update.HasField("turn"):
        mover = players[update.turn]
        hint = one.stub.SuggestAction(
            pb.SuggestActionRequest(state=update.state, token=mover.token)
        )
        update = mover.apply(hint.text if update.position % 2 else hint.action, update)
    assert update.HasField("outcome")
