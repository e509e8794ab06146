"""An operator that has the real keys and log tries to choose the deals."""

import pytest

from tablewright.engine.chance import ByDeal
from tablewright.engine.views import write_view
from tablewright.games.table import Viewer
from tablewright.match.deeds import BY_SEAT, Deed, Signature
from tablewright.match.table_actions import Cut
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.cards_pb2 import Card
from tablewright.v1.game_pb2 import View
from tablewright.v1.table_pb2 import Roster
from tablewright_client import DataLoss, Unavailable
from tests.server.calls import refusal
from tests.signing import messages
from tests.signing.crooked_tables import ANNS_KEY, operator_of_each_store, table_maker  # noqa: F401

ANOTHER_CUT = bytes(32)


def cutting(seat, request, answers):
    cut = Cut(request.action.table.cut.cut)
    return Deed(BY_SEAT, seat, cut, "", Signature(answers, b"", request.signature))


def anns_cuts(operator):
    return [each for each in operator.front.actions() if each.action.table.HasField("cut")]


def anns_hand(game, seed):
    """What a seed would deal her, in a game that has not been dealt."""
    game = game.copy()
    game.chance, game.awaits_players = ByDeal(seed), False
    game.settle([])
    return View.FromString(write_view(game, Viewer(0))).pepper.hand


def ignoring_receipts(request, forward):
    if "receipt" in request.DESCRIPTOR.fields_by_name:
        request.ClearField("receipt")
    return forward(request)


def losing_actions(request, forward):
    return None if isinstance(request, pb.ApplyRequest) else forward(request)


def test_no_cut_is_revealed_while_the_last_seat_is_empty(operator, new_table):
    table = new_table().ann_sits()
    operator.as_host(table.created, "pause")
    table.ann.catch_up()
    assert anns_cuts(operator) == []
    table.eve.sit()
    table.ann.catch_up()
    assert len(anns_cuts(operator)) == 1


def test_the_last_seat_cannot_choose_its_cut_after_seeing_the_others(operator, new_table):
    table = new_table().ann_has_cut()
    eve, table.eve.cut = table.eve, ANOTHER_CUT
    assert refusal(eve.reveal).endswith("CUT_MISMATCH")
    assert refusal(eve.sit).endswith("ROSTER_CLOSED")

    books = operator.books(table.id)
    books.match.roster.cut_hashes[1] = messages.cut_hash(ANOTHER_CUT)
    books.write(cutting(1, eve.cutting(), 3)).abort()
    assert operator.findings(table.id) == [("CUT_MISMATCH", 4)]


def under_another_roster(operator, table, position):
    """Having learnt Ann's cut, Eve takes back her sitting and promises another cut."""
    operator.go_back(table.id, 1)
    table.eve = table.eve_in(1).sit()
    for action in ["pause", "resume"][: position - 2]:
        operator.as_host(table.created, action)


@pytest.mark.parametrize("asks_by", ["catch_up", "watch"])
@pytest.mark.parametrize(
    ("checks_receipts", "position"),
    [(True, 2), (False, 3), (False, 4)],
    ids=["checking receipts", "at the same position", "at a later position"],
)
def test_asked_for_its_cut_under_another_roster_the_client_stops_with_proof(
    operator, new_table, asks_by, checks_receipts, position
):
    table = new_table().ann_has_cut()
    ann, kept = table.ann, table.ann.receipt_text()
    under_another_roster(operator, table, position)
    if not checks_receipts:
        operator.front.meddle = ignoring_receipts

    with pytest.raises(DataLoss) as stopped:
        ann.catch_up() if asks_by == "catch_up" else next(ann.watch(position))
    assert stopped.value.reason == "LOG_LOST_ENTRIES"
    assert len(anns_cuts(operator)) == 1
    assert ann.receipt_text() == kept

    operator.books(table.id).abort()
    assert operator.findings(table.id) == []
    assert operator.findings(table.id, ann) == [("REWRITTEN", 2)]


def test_a_cut_that_never_came_is_not_sent_again_under_another_roster(operator, new_table):
    table = new_table().closed()
    operator.front.meddle = losing_actions
    with pytest.raises(Unavailable):
        table.ann.catch_up()

    under_another_roster(operator, table, 4)
    operator.front.meddle = ignoring_receipts
    with pytest.raises(DataLoss):
        table.ann.catch_up()
    assert len(anns_cuts(operator)) == 1
    assert operator.findings(table.id, table.ann) == [("REWRITTEN", 2)]


def test_a_cut_that_was_learnt_does_not_serve_under_another_roster(operator, new_table):
    table = new_table().ann_has_cut()
    [learnt] = anns_cuts(operator)
    under_another_roster(operator, table, 2)
    operator.books(table.id).write(cutting(0, learnt, 2))
    table.eve.reveal()
    assert operator.findings(table.id) == [("WRONG_SIGNATURE", 3)]


def test_a_roster_that_is_only_shown_gets_a_cut_that_serves_for_no_other(operator, new_table):
    table = new_table().ann_sits()

    def showing_a_closed_roster(request, forward):
        reply = losing_actions(request, forward)
        if isinstance(reply, pb.GetGameResponse):
            reply.update.roster.closed = True
        return reply

    operator.front.meddle = showing_a_closed_roster
    with pytest.raises(Unavailable):
        table.ann.catch_up()
    [learnt] = anns_cuts(operator)

    table.eve.sit()
    operator.front.behave()
    with pytest.raises(DataLoss):
        table.ann.catch_up()
    assert anns_cuts(operator) == []
    books = operator.books(table.id)
    books.match.roster.moved_at = 0
    books.write(cutting(0, learnt, 1))
    assert operator.findings(table.id) == [("WRONG_SIGNATURE", 3)]


def test_a_cut_that_is_got_before_its_roster_is_logged_never_serves(operator, new_table):
    table = new_table().ann_sits()
    eves = {"public_key": table.eve.public_key, "cut_hash": messages.cut_hash(table.eve.cut)}

    def showing_the_roster_to_come(request, forward):
        reply = losing_actions(request, forward)
        if isinstance(reply, pb.GetGameResponse):
            reply.update.roster.closed = True
            reply.update.roster.places[1].CopyFrom(Roster.Place(**eves))
        return reply

    operator.front.meddle = showing_the_roster_to_come
    with pytest.raises(Unavailable):
        table.ann.catch_up()

    table.eve.sit()  # She likes the deals, and logs the very roster that she has shown.
    operator.front.meddle = losing_actions
    with pytest.raises(Unavailable):
        table.ann.catch_up()
    first, again = anns_cuts(operator)
    assert again.signature == first.signature
    books = operator.books(table.id)
    books.match.roster.moved_at = 0
    books.write(cutting(0, first, 1))
    assert operator.findings(table.id) == [("STALE_SIGNATURE", 3)]


def test_a_deal_without_a_promised_cut_is_a_finding(operator, new_table):
    table = new_table().closed()
    books = operator.books(table.id)
    books.match.roster.cut_hashes[0] = b""
    books.write(cutting(1, table.eve.cutting(), 2))
    assert books.match.roster.is_dealt()
    books.abort()
    assert operator.findings(table.id) == [("WRONG_DEAL", 3)]


def test_a_deal_from_another_seed_is_a_finding(operator, new_table):
    table = new_table().ann_has_cut()
    books = operator.books(table.id)
    books.match.roster.cuts[0] = ANOTHER_CUT
    books.write(cutting(1, table.eve.cutting(), 3)).abort()
    assert operator.findings(table.id, table.ann) == [("WRONG_DEAL", 4)]


def test_the_best_of_20_games_is_dealt_otherwise_once_the_player_has_cut(operator, new_table):
    def foreseen(table, anns_cut=ANOTHER_CUT):
        books = operator.books(table.id)
        seed = messages.seed(table.id, books.secret, {0: anns_cut, 1: table.eve.cut})
        return anns_hand(books.match.game, seed)

    tables = [new_table() for _ in range(20)]
    assert not any(each.created.update.events for each in tables)

    def anns_aces(table):
        return sum(Card.Name(card).startswith("CARD_A") for card in foreseen(table))

    best = min(tables, key=anns_aces)

    best.ann_has_cut()
    [anns_cut] = [each.action.table.cut.cut for each in anns_cuts(operator)]
    by_her_cut = foreseen(best, anns_cut)
    best.eve.reveal()
    assert best.ann.catch_up().view.pepper.hand == by_her_cut


def test_games_that_are_dropped_for_their_deals_show_to_the_player(operator, new_table):
    aborted, hidden = new_table().closed(), new_table().ann_has_cut()
    operator.front.meddle = losing_actions
    with pytest.raises(Unavailable):
        aborted.ann.catch_up()
    operator.books(aborted.id).abort()

    one, other = operator.audit(aborted.id, aborted.ann, hidden.ann)
    assert (one["verdict"], one["signing"]["seats"][0]["key"]["cut"]) == ("sound", "promised")
    assert (other["game_id"], other["findings"][0]["reason"]) == (hidden.id, "GAME_MISSING")
    assert len({each.action.table.cut.cut for each in anns_cuts(operator)}) == 2


def test_a_player_who_is_left_out_of_the_shuffle_is_told_by_the_audit(operator, new_table):
    """Eve holds Ann's sitting back, gives her seat to the bot, and deals with her own cut alone."""
    table = new_table(player_keys=[ANNS_KEY.public_key, b""], start_paused=True)

    def dealing_first(request, forward):
        if isinstance(request, pb.SitRequest):
            operator.as_host(table.created, "leave", seat=0)
            table.eve.sit().reveal()
        return forward(request)

    operator.front.meddle = dealing_first
    table.ann_sits()
    assert (table.ann.roster.dealt, table.ann.roster.places[0].has_cut) == (True, False)
    operator.books(table.id).abort()
    [game] = operator.audit(table.id, table.ann, key=ANNS_KEY)
    assert (game["verdict"], game["player_keys"][0]["cut"]) == ("sound", "none")
