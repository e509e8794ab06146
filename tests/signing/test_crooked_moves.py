"""An operator that has the real keys and log tries to play for a player, or to be helped by the bots."""

import pytest

from tablewright.match.deeds import BY_HOST, BY_SEAT, Deed, Signature
from tablewright.match.table_actions import Sit, read_any_action
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import Action
from tablewright_client import DataLoss, PlayerKey, Unavailable
from tests.server.calls import refusal
from tests.signing.crooked_tables import ANNS_KEY, operator_of_each_store, table_maker  # noqa: F401


def write_for_ann(books, words, request, answers):
    """The entry plays `words`, and has the spelling and the signature of a request."""
    action = read_any_action(books.match.game.ruleset, Action(text=words))
    signed = Signature(answers, request.action.SerializeToString(), request.signature)
    return books.write(Deed(BY_SEAT, 0, action, "", signed))


def held_back(operator, send):
    """The request of Ann's next action, which the real server never gets."""
    operator.front.meddle = lambda request, forward: None
    with pytest.raises(Unavailable):
        send()
    [*_, request] = operator.front.actions()
    operator.front.behave()
    return request


def test_the_victims_token_does_not_bid_big(operator, new_table):
    table = new_table().anns_turn()
    ann = table.ann
    request = pb.ApplyRequest(state=ann.state, token=ann.token, action={"text": "bid big"})
    assert refusal(operator.stub.Apply, request).endswith("UNSIGNED_ACTION")
    request.signature = table.eve_in(0).acting("bid big", ann.update).signature
    assert refusal(operator.stub.Apply, request).endswith("WRONG_SIGNATURE")
    assert operator.books(table.id).match.position == ann.position


@pytest.mark.parametrize(
    ("sender", "reason"), [(BY_SEAT, "UNSIGNED_ACTION"), (BY_HOST, "WRONG_SENDER")]
)
def test_a_move_with_no_signature_is_a_finding(operator, new_table, sender, reason):
    table = new_table().anns_turn()
    books = operator.books(table.id)
    books.match.roster = None
    books.write(Deed(sender, 0, read_any_action(books.match.game.ruleset, Action(text="pass")), ""))
    assert operator.findings(table.id) == [(reason, table.ann.position + 1)]


def test_a_move_signed_by_the_operator_is_a_finding(operator, new_table):
    table = new_table().anns_turn()
    forged, position = table.eve_in(0).acting("bid big", table.ann.update), table.ann.position
    write_for_ann(operator.books(table.id), "bid big", forged, position)
    assert operator.findings(table.id) == [("WRONG_SIGNATURE", position + 1)]


def test_an_altered_move_is_refused_and_else_a_finding(operator, new_table):
    table = new_table().anns_turn()
    signed, position = held_back(operator, lambda: table.ann.apply("bid 2")), table.ann.position
    altered = pb.ApplyRequest(action={"text": "bid big"})
    altered.MergeFrom(pb.ApplyRequest(state=signed.state, token=signed.token))
    altered.signature = signed.signature
    assert refusal(operator.stub.Apply, altered).endswith("WRONG_SIGNATURE")

    write_for_ann(operator.books(table.id), "bid big", signed, position)
    assert operator.findings(table.id) == [("ALTERED_ACTION", position + 1)]


def test_a_signature_does_not_serve_twice(operator, new_table):
    table = new_table(start_paused=True).ann_has_cut()
    table.eve.reveal()
    table.ann.catch_up()
    table.ann.leave()
    table.ann.come_back()
    *_, leaving, _ = operator.front.actions()
    leaving.request_id = "another"
    assert refusal(operator.stub.Apply, leaving).endswith("STALE_STATE")

    books = operator.books(table.id)
    books.match.roster.signed_at[0] = 0
    write_for_ann(books, "leave", leaving, 4)
    assert operator.findings(table.id) == [("STALE_SIGNATURE", 7)]


def test_a_move_that_was_held_back_does_not_serve_after_another(operator, new_table):
    table = new_table().ann_has_cut()
    mover = table.eve.reveal().turn
    if mover == 0:
        table.ann.catch_up()
        table.ann.apply("bid 1")
    position = table.ann.catch_up().position
    resigning = held_back(operator, lambda: table.ann.apply("resign"))
    table.eve.apply("bid 2")
    assert refusal(operator.stub.Apply, resigning).endswith("STALE_STATE")

    books = operator.books(table.id)
    books.match.roster.moved_at = 0
    write_for_ann(books, "resign", resigning, position)
    assert operator.findings(table.id) == [("STALE_SIGNATURE", position + 2)]


def test_a_move_from_another_game_is_refused_and_else_a_finding(operator, new_table):
    table, other = new_table().ann_has_cut(), new_table().ann_has_cut()
    for each in (table, other):
        each.eve.reveal()
        each.ann.catch_up()
    other.ann.apply("resign")
    resigning = operator.front.actions()[-1]
    resigning.MergeFrom(pb.ApplyRequest(state=table.ann.state, token=table.ann.token))
    assert refusal(operator.stub.Apply, resigning).endswith("WRONG_SIGNATURE")

    write_for_ann(operator.books(table.id), "resign", resigning, 4)
    assert operator.findings(table.id) == [("WRONG_SIGNATURE", 5)]


def test_a_move_that_is_taken_back_shows_by_the_receipt_that_the_player_signed(operator, new_table):
    """Eve does not like Ann's answer to her bid, and makes another."""
    table = new_table().anns_turn()
    table.ann.apply("bid 2")
    position = table.eve.apply("bid 3").position
    table.ann.catch_up()
    table.ann.apply("bid big")
    operator.go_back(table.id, position - 1)
    table.eve.apply("bid big")
    operator.books(table.id).abort()
    assert operator.findings(table.id) == []
    assert operator.findings(table.id, table.ann) == [("REWRITTEN", position)]


def test_the_operator_cannot_sit_in_a_named_seat(operator, new_table):
    table = new_table(player_keys=[ANNS_KEY.public_key, b""])
    sitting = table.eve_in(0).sitting()
    assert refusal(operator.stub.Sit, sitting).endswith("WRONG_PLAYER_KEY")

    books, sit = operator.books(table.id), Sit(sitting.public_key, sitting.cut_hash)
    books.match.roster.named_keys[0] = b""
    books.write(Deed(BY_SEAT, 0, sit, "", Signature(0, b"", sitting.signature)))
    assert operator.findings(table.id) == [("WRONG_PLAYER_KEY", 1)]


def test_the_client_does_not_cut_with_a_stranger_in_a_named_seat(operator, new_table):
    table = new_table()

    def naming_another_key(request, forward):
        reply = forward(request)
        if isinstance(reply, pb.GetGameResponse):
            reply.setup.player_keys[:] = [b"", PlayerKey.generate().public_key]
        return reply

    operator.front.meddle = naming_another_key
    with pytest.raises(DataLoss):
        table.closed().ann.catch_up()
    assert operator.front.actions() == []


def test_a_seat_that_is_not_named_can_be_taken_but_the_players_key_shows_it(operator, new_table):
    table = new_table().anns_turn()
    request = pb.ReplaceTokenRequest(game_id=table.id, token=table.created.tokens.host, seat=0)
    usurper = table.eve_in(0, operator.stub.ReplaceToken(request).token).sit()
    position = usurper.apply("bid big").position
    assert operator.findings(table.id, table.ann, key=ANNS_KEY) == [("OTHER_PLAYER_KEY", position)]


@pytest.mark.parametrize(
    ("hints", "level"), [(None, "BOT_LEVEL_QUICK"), ("HINTS_QUICK", "BOT_LEVEL_STRONG")]
)
def test_the_server_gives_no_hint_that_the_signed_setup_forbids(operator, new_table, hints, level):
    table = new_table(hints=hints).anns_turn()
    table.ann.apply("bid 2")
    request = pb.SuggestActionRequest(state=table.ann.state, token=table.eve.token, level=level)
    assert refusal(operator.stub.SuggestAction, request).endswith("HINT_FORBIDDEN")
    [game] = operator.audit(table.id)
    assert game["signing"]["hints"] == ("quick" if hints else "none")
