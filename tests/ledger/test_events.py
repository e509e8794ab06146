"""Who may put a game in an event, and what a player is shown before sitting down in one."""

import asyncio
import secrets
from collections import Counter

import pytest

from tablewright.ledger.heads import read_head
from tablewright.ledger.leaves import Kind
from tablewright.ledger.tree import is_included
from tablewright.v1 import referee_pb2 as pb
from tests.ledger.sites import Site, header_of, record_of, resigned, with_key
from tests.log.editing import edit
from tests.server.calls import Table, refusal
from tests.server.long_games import endless_game, quiet_referee
from tests.signing.players import Player, create
from tests.tables.replicas import world_on

MALFORMED = "INVALID_ARGUMENT MALFORMED_REQUEST"
BEHIND = "UNAVAILABLE LEDGER_BEHIND"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site("sqlite", tmp_path_factory.mktemp("events"), ["club", "rival"]) as site:
        site.server = site.serve()
        site.club, site.rival = (with_key(site.server, name) for name in ("club", "rival"))
        yield site


def test_an_event_is_signed_under_the_name_of_its_api_key_so_nobody_else_can_join_it(site):
    table = resigned(site.club, event="spring league")
    assert table.created.setup.event == "club/spring league"
    leaves = header_of(record_of(site.club, table))["ledger"]["leaves"]
    assert [leaf["text"].split(" ", 3)[3] for leaf in leaves] == ["club/spring league"] * 2
    assert Table(site.rival, event="spring league").created.setup.event == "rival/spring league"
    assert refusal(Table, site.rival, event="club/spring league") == MALFORMED
    unnamed = with_key(site.server, "")
    assert refusal(Table, unnamed, event="cup") == "PERMISSION_DENIED NOT_PERMITTED"


def test_with_no_api_keys_an_event_has_no_owner(server):
    assert Table(server, event="x" * 64).created.setup.event == "x" * 64
    for name in ["club/cup", " cup", "cup ", "a  b", "cup\n", "сup", "x" * 65]:
        assert refusal(Table, server, event=name) == MALFORMED


def test_an_open_game_is_in_no_event(site):
    assert refusal(Table, site.club, event="cup", open={}) == "INVALID_ARGUMENT REFEREED_GAMES_ONLY"


def test_a_request_id_must_repeat_the_event(site):
    once = {"request_id": secrets.token_hex(16)}
    assert Table(site.club, event="cup", **once).id == Table(site.club, event="cup", **once).id
    for other in ("Cup", ""):
        assert refusal(Table, site.club, event=other, **once) == "ALREADY_EXISTS REQUEST_ID_REUSED"


def test_sitting_down_gives_the_first_leaf_only_in_an_event_that_still_runs(site):
    stub = site.club.stub
    created = create(stub, event="cup")
    player = Player(stub, created, 0)
    proof = stub.Sit(player.sitting()).first_leaf
    [leaf], (_, size, root) = proof.leaves, read_head(proof.head).tree
    assert leaf.text.split()[::3] == ["start", "club/cup"]
    assert leaf.text.split()[1] == created.game_id
    assert is_included(leaf.text.encode(), leaf.index, leaf.path, size, root)
    assert stub.Sit(player.claim()).first_leaf == proof
    abort = {"state": created.update.state, "action": {"text": "abort"}}
    stub.Apply(pb.ApplyRequest(token=created.tokens.host, **abort))
    assert not stub.Sit(player.claim()).HasField("first_leaf")
    assert not stub.Sit(Player(stub, create(stub), 0).sitting()).HasField("first_leaf")


def test_while_the_ledger_is_stuck_only_those_who_need_a_leaf_wait_and_nothing_is_done(site):
    club, stub = site.club, site.server.stub
    record_of(club, resigned(club))
    stick = "CREATE TRIGGER stuck BEFORE INSERT ON leaves BEGIN SELECT RAISE(ABORT, 'no'); END"
    edit(site.log, stick)
    kept = Player(stub, pb.CreateGameResponse(), 0, token="unused").public_key
    created = create(club.stub, event="cup", player_count=2, player_keys=[b"", kept])
    ended, running = resigned(club), Table(club)
    player, stranger = (Player(club.stub, created, seat) for seat in (0, 1))
    sitting = player.sitting()
    spectator = Player(club.stub, created, 0, token=created.tokens.spectator)

    assert refusal(spectator.sit) == "PERMISSION_DENIED NOT_PERMITTED"
    assert refusal(stranger.sit) == "PERMISSION_DENIED WRONG_PLAYER_KEY"
    assert refusal(club.stub.Sit, player.claim()) == "PERMISSION_DENIED WRONG_PLAYER_KEY"
    assert refusal(record_of, club, ended, running.tokens.host) == "PERMISSION_DENIED BAD_TOKEN"
    assert refusal(record_of, club, running) == "FAILED_PRECONDITION GAME_RUNNING"
    record = club.stub.GetRecord(pb.GetRecordRequest(game_id=ended.id, token=ended.tokens.host))
    assert (refusal(club.stub.Sit, sitting), refusal(list, record)) == (BEHIND, BEHIND)
    assert player.update().position == 0

    edit(site.log, "DROP TRIGGER stuck")
    assert club.stub.Sit(sitting).first_leaf.leaves
    assert header_of(record_of(club, ended))["ledger"]


def test_a_crowd_that_waits_for_leaves_costs_one_read_in_a_round(log):
    async def run():
        async with asyncio.timeout(60), world_on(log) as world:
            waiting, working = quiet_referee(world), quiet_referee(world)
            games = [(await endless_game(working))[0].game_id for _ in range(5)]
            ledger, counts = waiting.store.ledger, Counter()
            rows_for = ledger.rows_for

            def stuck(_):
                counts["rounds"] += 1
                raise OSError("It is stuck.")

            ledger.queued = stuck
            ledger.rows_for = lambda ids: counts.update(["reads"]) or rows_for(ids)
            waiting.ledger.start(lambda _: counts.update(["faults"]))
            crowd = asyncio.gather(*[waiting.ledger.leaves_of(e, Kind.START) for e in games * 40])
            while counts["rounds"] < 3:  # noqa: ASYNC110
                await asyncio.sleep(0.01)
            working.ledger.start(print)
            assert [leaves[Kind.START].game_id for leaves in await crowd] == games * 40
            assert counts["reads"] <= 2 * len(games) + counts["rounds"]
            assert counts["faults"] == 1

    asyncio.run(run())
