"""A game that ends before its round shows nobody more than they could see while it ran."""

from itertools import product

import grpc
import pytest

from tablewright.v1 import referee_pb2 as pb
from tests.rounds.rounds import abort, new_round
from tests.server.calls import eventually, refusal
from tests.signing.players import Player, seated

TOLD = {"story": True, "pictures": True, "legal_actions": True}
NOT_PERMITTED, WAITS = "PERMISSION_DENIED NOT_PERMITTED", "FAILED_PRECONDITION GAME_RUNNING"
SCORES_AND_CLOCKS = {
    *("state", "position", "scores", "outcome", "commitment", "receipt", "time_ms", "sender"),
    *("clocks", "bot_seats", "paused", "roster"),
}


def last_updates(table, token, stub, **include):
    """The game's end by each call that can show it."""
    view = pb.GetViewRequest(state=table.state, token=token, include=include)
    return [
        table.latest(token, include=include),
        [reply.update for reply in table.watch(token, stub, include=include)][-1],
        stub.GetView(view).update,
    ]


def record(table, token):
    return list(table.stub.GetRecord(pb.GetRecordRequest(game_id=table.id, token=token)))


def cards_drawn(update):
    """What its picture shows of hands and racks."""
    fields = update.pictures[-1].data
    return {name: str(fields[name]) for name in fields if name.startswith(("hand", "rack"))}


def fields_of(update):
    return {field.name for field, _ in update.ListFields()}


@pytest.mark.parametrize("ending", ["resign", "abort"])
@pytest.mark.parametrize("ruleset", ["pepper", "ginny-o"])
def test_an_early_end_shows_no_more_until_the_round_is_over(replicas, ruleset, ending):
    table, slow = new_round(replicas[0], 2, ruleset, player_count=2)
    stub, tokens = replicas[1].stub, [*table.tokens.seats, table.tokens.host]
    table.do()
    before = [table.latest(token, include=TOLD) for token in tokens]
    ended = table.do(ending, token=table.tokens.host, include=TOLD)
    assert ended.view == before[2].view

    for token, running in zip(tokens, before, strict=True):
        assert cards_drawn(running)
        for update in last_updates(table, token, stub, **TOLD):
            assert (update.view, cards_drawn(update)) == (running.view, cards_drawn(running))
    for update in last_updates(table, table.tokens.host, stub, seats=[0, 1], **TOLD):
        assert [each.view for each in update.seat_views] == [each.view for each in before[:2]]
        assert cards_drawn(update) == cards_drawn(before[2])
    for token, seats in product([tokens[0], table.tokens.spectator], [[1], [0, 1]]):
        view = pb.GetViewRequest(state=table.state, token=token, include={"seats": seats})
        assert refusal(stub.GetView, view) == NOT_PERMITTED
        assert refusal(table.latest, token, include={"seats": seats}) == NOT_PERMITTED
        assert refusal(table.watch, token, include={"seats": seats}) == NOT_PERMITTED
    for token in [*tokens, table.tokens.spectator]:
        assert refusal(record, table, token) == WAITS

    abort(slow)
    for token in [*tokens, table.tokens.spectator]:
        assert record(table, token)
        for update in last_updates(table, token, stub, seats=[0, 1]):
            view = getattr(update.view, update.view.WhichOneof("game"))
            assert len(view.revealed_hands if ruleset == "pepper" else view.revealed_racks) == 2


def test_a_record_says_which_games_it_waits_for(server):
    done, *slow = new_round(server, 3)
    abort(done)
    with pytest.raises(grpc.RpcError, match=f"2 games of its round: {slow[0].id}, {slow[1].id}"):
        record(done, done.tokens.host)


def test_a_watch_that_began_in_the_game_ends_with_no_hidden_card(server):
    table, _ = new_round(server)
    watch = table.watch(table.tokens.seats[0])
    first = next(watch).update
    table.do("resign")
    assert next(watch).update.view == first.view


def test_spectators_get_only_scores_until_the_round_is_over(replicas):
    table, slow = new_round(replicas[0], table_rules={"hand_limit": "1"})
    table.do("bid 2")
    public = pb.GetViewRequest(state=table.state, spectator=True, include=TOLD)
    for public.token in (table.tokens.host, table.tokens.seats[0], table.tokens.spectator):
        assert fields_of(table.stub.GetView(public).update) <= SCORES_AND_CLOCKS
    end = table.finish()
    seen = [reply.update for reply in table.watch(stub=replicas[1].stub, include=TOLD)]
    assert set().union(*map(fields_of, seen)) <= SCORES_AND_CLOCKS
    assert (seen[-1].scores, seen[-1].outcome) == (end.scores, end.outcome)

    abort(slow)
    seen = [reply.update for reply in table.watch(stub=replicas[1].stub, include=TOLD)]
    assert all({"view", "events", "story", "pictures"} <= fields_of(each) for each in seen)
    assert table.stub.GetView(public).update.view.pepper.auction


def test_a_spectator_is_told_whose_clock_runs_and_who_leaves(server):
    table, _ = new_round(server, clock={"bank_ms": 10**6})
    seen = table.latest(table.tokens.spectator)
    assert (seen.turn, seen.deadline_ms) == (table.update.turn, table.update.deadline_ms)
    assert seen.HasField("turn")
    left = table.do("leave", token=table.waiter)
    seen = table.latest(table.tokens.spectator)
    assert (seen.table_action, seen.acting_seat) == (left.table_action, left.acting_seat)


def test_a_replaced_token_serves_again_only_after_the_round(server):
    table, slow = new_round(server)
    old = table.tokens.seats[0]
    table.stub.ReplaceToken(
        pb.ReplaceTokenRequest(game_id=table.id, token=table.tokens.host, seat=0)
    )
    abort(table)
    view = pb.GetViewRequest(state=table.state, token=old)
    refusals = [refusal(table.latest, old), refusal(table.watch, old)]
    assert {*refusals, refusal(table.stub.GetView, view)} == {"PERMISSION_DENIED BAD_TOKEN"}
    assert refusal(record, table, old) == WAITS
    abort(slow)
    assert record(table, old)
    assert len(last_updates(table, old, table.stub)) == 3


def test_where_players_sign_the_host_and_invitations_get_only_scores(replicas):
    table, stalled = new_round(replicas[0], player_count=2, players_sign=True)
    players = seated(table.stub, table.created)
    players[players[0].update().turn].apply("bid 1")
    table.update = table.latest()
    allowed = SCORES_AND_CLOCKS | {"table_action", "acting_seat"}
    assert fields_of(table.do("abort", token=table.tokens.host, include=TOLD)) <= allowed
    for token in (table.tokens.host, *table.tokens.seats):
        seen = [reply.update for reply in table.watch(token, include=TOLD)]
        assert set().union(*map(fields_of, [table.created.update, *seen])) <= allowed
        assert refusal(table.latest, token, include={"seats": [0]}) == NOT_PERMITTED
    assert refusal(players[0].update, seats=[1]) == NOT_PERMITTED

    abort(stalled)  # Nobody ever sat there.
    assert table.latest().view.pepper.revealed_hands


def test_the_host_cannot_see_a_hand_by_sitting_at_a_table_that_it_has_aborted(server):
    table, _ = new_round(server, player_count=2, players_sign=True)
    Player(table.stub, table.created, 0).sit()
    table.update = table.latest()
    table.do("leave", token=table.tokens.host, seat=1)
    eventually(lambda: table.latest().roster.dealt)
    abort(table)
    assert refusal(Player(table.stub, table.created, 1).sit) == "FAILED_PRECONDITION GAME_OVER"
