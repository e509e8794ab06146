"""Every table of a round gets the same dealer and cards for each hand, however it plays."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tablewright.v1 import referee_pb2 as pb
from tests.plugins.installing import install_hearts, python_path
from tests.rounds.rounds import abort, new_round
from tests.server.calls import entries_of, eventually, refusal
from tests.servers import Server
from tests.signing import messages
from tests.signing.players import Player, seated

BOTS = [{"seat": seat} for seat in range(4)]


def record_of(table):
    return entries_of(table.stub, table.id, table.tokens.host)


def deals_of(table, arm):
    events = [getattr(event, arm) for entry in record_of(table) for event in entry.events]
    return [event.dealt for event in events if event.HasField("dealt")]


def wait_for_end(*tables):
    eventually(lambda: all(each.latest().HasField("outcome") for each in tables), 120)


def test_pepper_with_other_auctions_thrown_in_hands_clocks_bots_and_signatures(replicas):
    own = [
        {},
        {"bots": BOTS},
        {"bots": BOTS[1:], "clock": {"move_ms": 20}},
        {"bots": BOTS[1:], "players_sign": True},
    ]
    rules = {"hand_limit": "3", "target_score": "1000"}
    passing, _, _, signing = tables = new_round(replicas[0], own, table_rules=rules)
    for _ in range(4):
        passing.do("pass")
    passing.do("bid 1")
    passing.finish()
    seated(replicas[1].stub, signing.created)[0].apply("leave")
    wait_for_end(*tables)

    first, *others = [deals_of(table, "pepper")[:3] for table in tables]
    assert others == [first] * 3
    assert len({str(deal.hands) for deal in first}) == 3
    assert any(event.pepper.HasField("thrown_in") for event in record_of(passing)[4].events)
    assert record_of(signing)[0].needs == [
        *("bots", "deal_streams", "hints", "players_sign", "same_deals")
    ]


def test_hearts_whatever_is_passed_and_played(tmp_path):
    with Server(tmp_path, env={"PYTHONPATH": python_path(install_hearts(tmp_path))}) as server:
        tables = new_round(server, 2, "hearts")
        for table, choice in zip(tables, (0, -1), strict=True):
            while sum(each.plugin.HasField("dealt") for each in table.update.events) < 4 or (
                table.update.position == 0
            ):
                listing = pb.ListLegalActionsRequest(state=table.state, token=table.mover)
                table.do(table.stub.ListLegalActions(listing).legal_actions.actions[choice].action)
            assert refusal(record_of, table) == "FAILED_PRECONDITION GAME_RUNNING"
        before = tables[0].latest(tables[0].tokens.seats[0]).view
        abort(tables[0])
        assert tables[0].latest(tables[0].tokens.seats[0]).view == before
        abort(tables[1])
        first, second = [deals_of(table, "plugin") for table in tables]
        assert (len(first), first) == (8, second)
        assert record_of(tables[0])[1].action != record_of(tables[1])[1].action


def test_ginny_o_shares_its_first_seat_and_racks(server):
    tables = new_round(server, 2, "ginny-o")
    for table in tables:
        abort(table)
    first, second = [record_of(table)[0].events for table in tables]
    assert first == second


@pytest.mark.parametrize("closes", ["sit", "leave"])
def test_the_entry_that_closes_the_roster_deals_from_the_secret_alone(server, closes):
    signing, plain = new_round(server, [{"players_sign": True}, {}], player_count=2)
    ann = Player(server.stub, signing.created, 0).sit()
    assert not ann.update().roster.closed
    if closes == "sit":
        Player(server.stub, signing.created, 1).sit()
    else:
        signing.update = signing.latest()
        signing.do("leave", token=signing.tokens.host, seat=1)
    update = ann.update()
    assert (update.roster.closed, update.roster.dealt) == (True, True)
    assert update.view.pepper.hand == plain.latest(plain.tokens.seats[0]).view.pepper.hand
    assert ann.sit().update().roster == update.roster
    watch = signing.watch(ann.token, from_position=2, include={"story": True})
    first, second, *_ = next(watch).update.story
    assert ("sits down" if closes == "sit" else "to the bot") in first.text
    assert "deals hand 1" in second.text
    for table in (signing, plain):
        abort(table)
    assert record_of(signing)[2].events == record_of(plain)[0].events


def test_nobody_promises_or_reveals_a_cut(server):
    table, _ = new_round(server, player_count=2, players_sign=True)
    ann = Player(server.stub, table.created, 0)
    ann.cut = messages.cut_hash(b"any")
    assert refusal(ann.sit) == "INVALID_ARGUMENT MALFORMED_REQUEST"
    ann, _ = seated(server.stub, table.created)
    ann.cut = bytes(32)
    assert refusal(ann.reveal) == "FAILED_PRECONDITION NO_EFFECT"


def test_players_may_all_sit_at_once(replicas):
    table, _ = new_round(replicas[0], players_sign=True)
    players = [Player(replicas[seat % 2].stub, table.created, seat) for seat in range(4)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(Player.sit, players))
    assert [len(each.update().view.pepper.hand) for each in players] == [6] * 4
