"""WatchGames: two real servers on each store. Each test has a named key, and so games, of its own."""

import asyncio
import json
from collections import Counter
from contextlib import aclosing
from itertools import islice

import pytest

from tablewright.engine.game import ABORT
from tablewright.log.errors import LogUnavailable
from tablewright.log.values import PAGE
from tablewright.match.deeds import BY_HOST, Deed
from tablewright.referee import pacing
from tablewright.referee.keys.roles import HOST
from tablewright.referee.reading import places
from tablewright.v1 import errors_pb2
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import ENDING_RESIGNED
from tablewright.v1.log_pb2 import SENDER_BOT, SENDER_CLOCK
from tests.http_port.connect import CODECS, Caller
from tests.ledger.sites import Site, feed, key_of, record_of, resigned, told, with_key
from tests.log.editing import edit
from tests.plugins.installing import install, python_path
from tests.postgres import shared_postgres
from tests.server.calls import Table, eventually, refusal
from tests.server.long_games import count_reads, endless_game, quiet_referee
from tests.signing.players import Player
from tests.tables.replicas import world_on

NAMES = ["mine", "yours", "brief", "filters", "places", "damaged", "plugin", "moves", "signing"]
LOST = "DATA_LOSS LOG_LOST_ENTRIES"


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def site(request, tmp_path_factory):
    """Only the second server has a plug-in."""
    with Site(request.param, tmp_path_factory.mktemp("feed"), NAMES) as site:
        games = install(site.folder / "games", {"ladder": "tests.plugins.ladder:Ladder"})
        site.servers = site.serve(), site.serve(env={"PYTHONPATH": python_path(games)})
        yield site


def callers(site, name):
    return [with_key(server, name) for server in site.servers]


def outline(replies):
    return [(reply.game.game_id, reply.ended) for reply in replies]


def both(*tables):
    return [(table.id, ended) for table in tables for ended in (False, True)]


def recorded(caller, *arguments, **fields):
    """Its leaves are in the ledger, and so come before those of the next."""
    table = resigned(caller, *arguments, **fields)
    record_of(caller, table)
    return table


def test_a_start_and_an_end_read_the_same_live_and_later_on_any_replica_and_port(site):
    one, other = callers(site, "brief")
    with feed(other) as replies:
        table = Table(one, labels={"room": "7"})
        start = next(replies)
        table.do("bid 1")
        table.do("resign")
        end = next(replies)
    assert outline([start, end]) == both(table)
    assert (start.game.position, start.game.setup) == (0, table.created.setup)
    assert (start.game.HasField("outcome"), start.game.moves) == (False, [])
    assert (end.game.position, end.game.outcome.ending) == (2, ENDING_RESIGNED)
    by_http = [Caller(site.servers[0], codec, key_of("brief")) for codec in CODECS]
    for caller in [one, other, *by_http]:
        assert told(caller, 2) == [start, end]
        assert told(caller, 1, after=start.place) == [end]
    end.game.ClearField("moves")
    assert [end.game] == one.stub.ListGames(pb.ListGamesRequest()).games


def test_the_feed_has_the_rights_of_the_list(site):
    server = site.servers[0]
    mine, yours = with_key(server, "mine"), with_key(server, "yours")
    first, theirs, last = (recorded(each, event="cup") for each in (mine, yours, mine))
    assert outline(told(mine, 4)) == both(first, last)
    assert outline(told(yours, 2, event="cup")) == both(theirs)
    assert outline(told(mine, 4, event="mine/cup")) == both(first, last)
    request = pb.WatchGamesRequest()
    unnamed = with_key(server, "")
    assert refusal(unnamed.stub.WatchGames, request) == "PERMISSION_DENIED NOT_PERMITTED"
    assert refusal(server.stub.WatchGames, request) == "UNAUTHENTICATED BAD_API_KEY"


def test_a_game_is_told_of_if_it_passes_every_filter(site):
    caller, room = with_key(site.servers[0], "filters"), {"room": "7"}
    plain = recorded(caller)
    ginny = recorded(caller, "ginny-o", labels=room, event="cup")
    other = recorded(caller, labels={"room": "8"}, event="Cup")
    last = recorded(caller, labels=room | {"night": "1"}, event="cup")
    for filters, tables in [
        ({"event": "cup"}, [ginny, last]),
        ({"ruleset": "pepper"}, [plain, other, last]),
        ({"labels": room}, [ginny, last]),
        ({"labels": room, "ruleset": "pepper", "event": "filters/cup"}, [last]),
    ]:
        assert outline(told(caller, 2 * len(tables), **filters)) == both(*tables)
    for filters, reason in [
        ({"event": "a/b/c"}, "MALFORMED_REQUEST"),
        ({"event": "coupe d'été"}, "MALFORMED_REQUEST"),
        ({"labels": {"": "7"}}, "MALFORMED_REQUEST"),
        ({"ruleset": "chess"}, "UNKNOWN_RULESET"),
    ]:
        assert refusal(told, caller, 1, **filters) == f"INVALID_ARGUMENT {reason}"


def test_a_long_run_of_others_games_is_marked_by_bare_places_to_resume_from(tmp_path):
    with Site("sqlite", tmp_path, ["club", "rival"]) as site:
        server = site.serve()
        club, rival = with_key(server, "club"), with_key(server, "rival")
        first = recorded(club, "ginny-o")
        for caller in [rival, club] * 260:
            caller.stub.CreateGame(pb.CreateGameRequest(ruleset="pepper"))
        last = recorded(club, "ginny-o")
        replies = told(club, 6, ruleset="ginny-o")
        assert outline(replies[:2] + replies[4:]) == both(first, last)
        for bare, position in zip(replies[2:4], [1 + 256, 1 + 512], strict=True):
            assert bare == pb.WatchGamesResponse(place=bare.place)
            assert int(bare.place.split(":")[1]) == position
        assert told(club, 3, ruleset="ginny-o", after=replies[2].place) == replies[3:]


def test_a_garbled_place_is_malformed_and_one_that_the_ledger_lacks_is_lost(site):
    caller = with_key(site.servers[0], "places")
    recorded(caller)
    start, end = told(caller, 2)
    origin, position, mark = start.place.split(":")
    for place in ["0", start.place[:-1], f"{start.place}\n", f"{origin}:-1:{mark}"]:
        assert refusal(told, caller, 1, after=place) == "INVALID_ARGUMENT MALFORMED_REQUEST"
    for place in [
        f"{origin}:{position}:{end.place[-16:]}",
        f"{origin}:{'9' * 18}:{mark}",
        f"tablewright/ledger/{0:032}:{position}:{mark}",
    ]:
        assert refusal(told, caller, 1, after=place) == LOST


def test_a_damaged_game_is_told_as_unavailable_whatever_the_filters(site):
    caller, tables = with_key(site.servers[0], "damaged"), []
    for _ in range(4):
        tables.append(table := Table(caller, event="cup"))
        table.do("bid 1")
        table.do("resign")
        record_of(caller, table)
    for table, statement in zip(
        tables,
        [
            "UPDATE entries SET signature = entry WHERE game_id = ? AND position = 0",
            "DELETE FROM entries WHERE game_id = ? AND position = 1",
            "DELETE FROM entries WHERE game_id = ? AND position = 2",
            "DELETE FROM entries WHERE game_id = ?",
        ],
        strict=True,
    ):
        edit(site.log, statement, table.id)
    replies = told(caller, 8)
    assert outline(replies) == both(*tables)
    assert [bool(each.unavailable) for each in replies] == [1, 1, 0, 1, 0, 1, 1, 1]
    lost = [each for each in replies if each.unavailable]
    for each in lost:
        assert each.unavailable == errors_pb2.REASON_LOG_LOST_ENTRIES
        assert each.game == pb.GameSummary(
            game_id=each.game.game_id, setup={"event": "damaged/cup"}
        )
    assert told(caller, 6, ruleset="ginny-o") == lost


def test_a_replica_without_a_plugin_tells_its_games_as_one_with_it_does(site):
    without, other = callers(site, "plugin")
    table = recorded(other, "ladder")
    replies = told(without, 2)
    assert (outline(replies), replies) == (both(table), told(other, 2))
    assert sum(each.own for each in replies[1].game.moves) == 1


def moves_in_feed_and_audit(site, caller, table):
    """Each by seat, as its own moves and all of them."""
    (path := site.folder / f"{table.id}.jsonl").write_bytes(record_of(caller, table))
    audit = json.loads(site.run("audit", "--json", path))["games"][0]
    senders = [audit[name] for name in ("own_moves", "host_moves", "bot_moves", "timeouts")]
    own = audit["own_moves"]
    if audit.get("signing"):
        own = [seat["key"]["moves"] if seat["key"] else 0 for seat in audit["signing"]["seats"]]
    with feed(caller) as replies:
        end = next(each for each in replies if each.ended and each.game.game_id == table.id)
    counted = [(each.own, each.total) for each in end.game.moves]
    assert counted == list(zip(own, map(sum, zip(*senders, strict=True)), strict=True))
    return counted


def test_a_move_of_the_bot_the_clock_or_the_host_is_not_a_seats_own(site):
    caller = with_key(site.servers[0], "moves")
    table = Table(caller, bots=[{"seat": 3}], start_paused=True, clock={"move_ms": 10})
    host = {"token": table.tokens.host}
    for seat in (0, 1):
        table.do({"table": {"give_time": {"time_ms": 10**6}}}, seat=seat, **host)
    table.do("resume", **host)
    senders = Counter()
    for reply in table.watch():
        table.update = update = reply.update
        senders[update.sender] += 1
        if update.HasField("table_action") and update.position != 3:
            continue
        if update.turn == 0 and all(senders[e] for e in (SENDER_CLOCK, SENDER_BOT, "host", "own")):
            break
        if update.position and update.turn in (0, 1):
            table.do(**host if update.turn == 1 else {})
            senders["host" if update.turn == 1 else "own"] += 1
    table.do("resign")
    own, *others = moves_in_feed_and_audit(site, caller, table)
    assert own == (senders["own"] + 1,) * 2
    assert others[0] == (0, senders["host"])
    assert all(own == 0 < total for own, total in others)


def test_where_players_sign_a_move_by_a_key_that_the_host_let_in_is_not_a_seats_own(site):
    caller = with_key(site.servers[0], "signing")
    stub = caller.stub
    table = Table(caller, players_sign=True, player_count=3, hints="HINTS_QUICK")
    created, host = table.created, table.tokens.host

    def invited(seat):
        token = stub.ReplaceToken(pb.ReplaceTokenRequest(game_id=table.id, token=host, seat=seat))
        return Player(stub, created, seat, token=token.token).sit()

    def pass_round(players):
        for _ in players:
            players[players[0].update().turn].apply("pass")

    Player(stub, created, 0).sit()
    players = [invited(0), Player(stub, created, 1).sit()]  # The roster is still open.
    table.update = table.latest()
    table.do("leave", token=host, seat=2)
    Player(stub, created, 2).sit()
    late = invited(2)  # It has closed, so the seat stays the first key's.
    for player in players:
        player.reveal()
    pass_round([*players, late])
    players = [players[0], invited(1), late]
    pass_round(players)
    players[0].apply("resign")
    assert moves_in_feed_and_audit(site, caller, table) == [(3, 3), (1, 2), (0, 2)]


@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_nothing_is_skipped_or_repeated_across_kills_drains_and_replicas(store, tmp_path):
    with Site(store, tmp_path) as site:
        one, other = site.serve(), site.serve()
        tables = [resigned(with_key(each, "club")) for each in [one, other] * 3]
        seen = told(with_key(one, "club"), 5)
        tables.append(resigned(with_key(one, "club")))
        one.kill()
        with feed(with_key(other, "club"), after=seen[-1].place) as replies:
            seen += islice(replies, 9)
            other.process.terminate()
            assert refusal(next, replies) == "UNAVAILABLE SHUTTING_DOWN"
        assert other.process.wait(60) == 0
        again = with_key(site.serve(), "club")
        tables.append(resigned(again))
        seen += told(again, 2, after=seen[-1].place)
        assert sorted(outline(seen)) == sorted(both(*tables))
        assert [int(each.place.split(":")[1]) for each in seen] == list(range(16))
        assert told(again, 16) == seen


def test_a_feed_outlasts_a_restart_of_the_database(tmp_path):
    with Site("postgres", tmp_path) as site:
        caller = with_key(server := site.serve(), "club")
        first = recorded(caller)
        with feed(caller) as replies:
            seen = list(islice(replies, 2))
            shared_postgres().restart(crash=True)
            creation = pb.CreateGameRequest(ruleset="pepper", request_id="r" * 22)
            key = [("authorization", f"Bearer {key_of('club')}")]
            eventually(
                lambda: not server.stub.CreateGame.future(creation, metadata=key).exception()
            )
            second = resigned(caller, request_id=creation.request_id)
            assert outline([*seen, *islice(replies, 2)]) == both(first, second)


def test_after_a_restore_a_place_goes_on_only_if_the_backup_had_it(tmp_path):
    with Site("sqlite", tmp_path) as site:
        caller = with_key(server := site.serve(), "club")
        recorded(caller)
        site.run("backup", tmp_path / "backup.sqlite")
        gone = recorded(caller)
        (tmp_path / "gone.jsonl").write_bytes(record_of(caller, gone))
        before = told(caller, 4)
        server.stop()
        site.log = tmp_path / "restored.sqlite"
        site.run("restore", tmp_path / "backup.sqlite")
        site.run("import", tmp_path / "gone.jsonl")
        edit(site.log, "UPDATE leaves SET owner = 'club'")
        caller = with_key(site.serve(), "club")
        later = recorded(caller)
        assert told(caller, 2) == before[:2]
        after = told(caller, 2, after=before[1].place)
        assert outline(after) == both(later), "an imported game counts in no feed"
        assert after[0].place.split(":")[0] != before[0].place.split(":")[0]
        assert {refusal(told, caller, 1, after=each.place) for each in before[2:]} == {LOST}

        edit(site.log, "DELETE FROM leaves WHERE position = 2")
        with feed(with_key(site.serve(), "club")) as replies:
            assert list(islice(replies, 2)) == before[:2]
            assert refusal(next, replies) == LOST, "a missing leaf is never passed over"


def test_an_archived_game_is_still_told_to_its_owner_alone(tmp_path):
    with Site("sqlite", tmp_path, ["club", "rival"]) as site:
        server = site.serve()
        club, rival = with_key(server, "club"), with_key(server, "rival")
        old = recorded(club, event="cup")
        before = told(club, 2)
        site.run("archive", "--until", "2999-01-01", "--to", tmp_path / "old.sqlite")
        ours, theirs = recorded(club), recorded(rival)
        replies = told(club, 4)
        assert (outline(replies), outline(told(rival, 2))) == (both(old, ours), both(theirs))
        for then, now in zip(before, replies, strict=False):
            assert (now.place, now.unavailable) == (then.place, errors_pb2.REASON_GAME_ARCHIVED)
            assert now.game == pb.GameSummary(game_id=old.id, setup={"event": "club/cup"})


async def nothing():
    pass


async def first_replies(referee, count):
    async with aclosing(referee.feed.follow("", lambda *_: True, nothing)) as replies:
        return [pb.WatchGamesResponse.FromString((await anext(replies))[1]) for _ in range(count)]


def test_a_crowd_shares_its_reads_and_outlasts_an_outage_and_nobody_costs_none(log, monkeypatch):
    monkeypatch.setattr(places, "PAGE", 3)

    async def run():
        async with asyncio.timeout(60), world_on(log) as world:
            referee = quiet_referee(world)
            ledger, counts = referee.store.ledger, count_reads(referee.store)

            def count(name, failures=0):
                real = getattr(ledger, name)

                def counted(*arguments):
                    counts[name] += 1
                    if counts[name] <= failures:
                        raise LogUnavailable("It is down.")
                    return real(*arguments)

                setattr(ledger, name, counted)

            count("tree"), count("queued"), count("rows", failures=1)
            for _ in range(7):
                await endless_game(referee)
            referee.ledger.start(lambda error: counts.update(["fault"]))
            while counts["queued"] < 3:  # noqa: ASYNC110
                await asyncio.sleep(0.01)
            assert counts["tree"] == 0
            del counts["entries"]
            crowd = await asyncio.gather(*[first_replies(referee, 7) for _ in range(50)])
            assert len({each.place for each in crowd[0]}) == 7
            assert crowd == crowd[:1] * 50
            assert (counts["entries"], counts["rows"], counts["fault"]) == (7, 1 + 2, 0)

    asyncio.run(run())


def test_a_long_game_is_counted_whole_and_by_turns(tmp_path, monkeypatch):
    async def run():
        async with asyncio.timeout(60), world_on(str(tmp_path / "log.sqlite")) as world:
            referee, turns = quiet_referee(world), []
            *_, last = await endless_game(referee, 2 * PAGE + 1)
            await referee.apply(last, Deed(BY_HOST, None, ABORT, ""), HOST)
            monkeypatch.setattr(pacing, "_SLICE_SECONDS", 0)
            turn = referee.pacer.turn
            referee.pacer.turn = lambda: turns.append(None) or turn()
            referee.ledger.start(print)
            _, end = await first_replies(referee, 2)
            assert [(each.own, each.total) for each in end.game.moves] == [(PAGE // 2,) * 2] * 4
            assert len(turns) > 2 * PAGE

    asyncio.run(run())
