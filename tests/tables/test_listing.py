"""ListGames: two real servers on each store. Each test has a named key, and so games, of its own."""

import sqlite3
from base64 import urlsafe_b64decode
from contextlib import ExitStack, closing
from functools import partial
from itertools import count
from types import SimpleNamespace

import grpc
import pytest

from tablewright.checks.closing import write_closing
from tablewright.engine.chance import ByDeal
from tablewright.engine.game import new_game
from tablewright.engine.rulesets import find_ruleset
from tablewright.engine.setups import setup_of
from tablewright.log.location import is_postgres, open_log
from tablewright.log.values import Append, StoredGame
from tablewright.match.match import new_match
from tablewright.referee.keys.keyring import Status, new_key
from tablewright.referee.keys.signing import sign, sign_creation
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import ENDING_ABORTED
from tablewright.v1.log_pb2 import Entry
from tests.plugins.installing import install, python_path
from tests.postgres import new_log, shared_postgres
from tests.server.calls import Table, refusal
from tests.servers import Server, run_command

NAMES = ["mine", "yours", "brief", "filters", "paging", "sparse", "wide", "damaged", "plugin"]
ROTATED, UNNAMED = "the-next-key-of-mine", "a-key-in-a-public-page"
OLD_KEY = new_key(Status.RETIRED)
"""The log knows it, and no server holds it."""
MALFORMED = "INVALID_ARGUMENT MALFORMED_REQUEST"


def key_of(name):
    return f"0123456789abcdef-{name}"


class Caller:
    """Stands for a server, with an API key sent on each call."""

    def __init__(self, server, key):
        metadata = [("authorization", f"Bearer {key}")]
        calls = vars(server.stub).items()
        self.stub = SimpleNamespace(**{n: partial(c, metadata=metadata) for n, c in calls})

    def page(self, **fields):
        return self.stub.ListGames(pb.ListGamesRequest(**fields))

    def pages(self, **fields):
        pages = [self.page(**fields)]
        while token := pages[-1].next_page_token:
            pages.append(self.page(**fields | {"page_token": token}))
        return [[game.game_id for game in page.games] for page in pages]

    def ids(self, **fields):
        return {game_id for page in self.pages(**fields) for game_id in page}


class Site:
    def __init__(self, log, store, servers):
        self.log, self.store, self.servers = log, store, servers
        self._numbers = count()

    def caller(self, name, replica=0):
        return Caller(self.servers[replica], key_of(name))

    def add(self, owner, created_ms, labels=None, key=OLD_KEY):
        """A game of a chosen age. Games of one age are in the order in which they were added."""
        game_id = f"{next(self._numbers):032x}"
        game = new_game(find_ruleset("pepper"), 4, [], {})
        game.chance = ByDeal(b"a seed")
        setup = setup_of(game, labels or {})
        link = sign_creation(key, game_id, setup, new_match(game, created_ms))
        assert self.store.create(
            StoredGame(game_id, created_ms, game.chance.reveal(), owner), [link]
        )
        return game_id

    def edit(self, statement):
        if is_postgres(self.log):
            shared_postgres().execute(f"SET search_path = tablewright; {statement}", self.log)
        else:
            with closing(sqlite3.connect(self.log, timeout=30)) as log, log:
                log.execute(statement)


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def site(request, tmp_path_factory):
    """Only the second server has a plug-in."""
    folder = tmp_path_factory.mktemp("listing")
    log, keys, api_keys = new_log(request.param, folder), folder / "keys.json", folder / "api-keys"
    lines = [f"{key_of(name)} {name}" for name in NAMES] + [f"{ROTATED} mine", UNNAMED]
    api_keys.write_text("\n".join(lines))
    run_command("keys", "init", "--keys-file", keys, check=True)
    settings = ["--log", log, "--keys-file", keys, "--api-key-file", api_keys]
    games = install(folder / "games", {"lottery": "tests.plugins.ladder:Lottery"})
    with ExitStack() as stack:
        servers = [
            stack.enter_context(Server(folder, *settings, env=env))
            for env in ({}, {"PYTHONPATH": python_path(games)})
        ]
        store = stack.enter_context(open_log(log, writable=True))
        store.add_public_key(OLD_KEY.key_id, OLD_KEY.public_key)
        yield Site(log, store, servers)
    for server in servers:
        assert not any(line.split()[0] in server.stderr() for line in lines)


def test_one_api_key_never_lists_anothers_games(site):
    mine, yours = site.caller("mine"), site.caller("yours")
    rotated, public = (Caller(site.servers[1], key) for key in (ROTATED, UNNAMED))
    callers = [mine, yours, public, rotated, yours]
    made = [Table(caller, labels={"room": "7"}).id for caller in callers]
    for filters in [{}, {"page_size": 1}, {"labels": {"room": "7"}, "player": "North"}]:
        assert mine.ids(**filters) == rotated.ids(**filters) == {made[0], made[3]}
        assert yours.ids(**filters) == {made[1], made[4]}
    assert refusal(public.page) == "PERMISSION_DENIED NOT_PERMITTED"
    for name_for_key in ["mine", f"{key_of('mine')} mine"]:
        assert refusal(Caller(site.servers[0], name_for_key).page) == "UNAUTHENTICATED BAD_API_KEY"

    token = mine.page(page_size=1).next_page_token
    assert len(rotated.page(page_token=token).games) == 1
    assert refusal(yours.page, page_token=token) == MALFORMED
    assert not any(game_id.encode() in urlsafe_b64decode(token) for game_id in made)


def test_a_server_without_api_keys_lists_the_games_of_every_owner(tmp_path):
    with Server(tmp_path) as server, open_log(str(server.log), writable=True) as store:
        store.add_public_key(OLD_KEY.key_id, OLD_KEY.public_key)
        site = Site(server.log, store, [server])
        made = {site.add("mine", 1), site.add("yours", 2), Table(server).id}
        assert site.caller("mine").ids(page_size=2) == made


def test_a_summary_is_what_a_spectator_knows_and_no_more(site):
    caller = site.caller("brief")
    rules = {"hand_limit": "1", "stick_the_dealer": "true"}  # So somebody scores.
    table = Table(caller, table_rules=rules, clock={"move_ms": 3_600_000})
    created_ms = table.update.time_ms
    for play in [lambda: None, table.do, table.finish]:
        play()
        seen = table.latest(table.tokens.spectator)
        expected = pb.GameSummary(
            game_id=table.id,
            setup=table.created.setup,
            created_ms=created_ms,
            updated_ms=seen.time_ms,
            position=seen.position,
            scores=seen.scores,
            outcome=seen.outcome if seen.HasField("outcome") else None,
        )
        assert caller.page() == pb.ListGamesResponse(games=[expected])
    assert any(expected.scores)
    assert expected.outcome.winners


def test_a_game_is_listed_if_it_passes_every_filter(site):
    caller = site.caller("filters")
    pepper = Table(caller, players=["Zoë O’Neil", "Bo"], labels={"room": "7", "rated": ""})
    ginny = Table(caller, "ginny-o", players=["Bob", "Bo"], labels={"room": "8"})
    ginny.do("abort", token=ginny.tokens.host)
    early, late = site.add("filters", 1000), site.add("filters", 2000)
    for filters, expected in [
        ({"ruleset": "GinnyO"}, {ginny.id}),
        ({"status": pb.GAME_STATUS_RUNNING}, {pepper.id, early, late}),
        ({"status": pb.GAME_STATUS_FINISHED}, {ginny.id}),
        ({"player": "ZOE\N{COMBINING DIAERESIS} o'neil"}, {pepper.id}),
        ({"player": "Zoë"}, set()),
        ({"player": "bo"}, {pepper.id, ginny.id}),
        ({"player": "bo", "ruleset": "pepper"}, {pepper.id}),
        ({"labels": {"room": "8"}}, {ginny.id}),
        ({"labels": {"rated": ""}}, {pepper.id}),
        ({"labels": {"room": "8", "rated": ""}}, set()),
        ({"created_from_ms": 1000, "created_before_ms": 2000}, {early}),
        ({"created_from_ms": 1001, "created_before_ms": 2001}, {late}),
        ({"created_from_ms": 2001}, {pepper.id, ginny.id}),
        ({"created_before_ms": 0}, set()),
    ]:
        assert caller.ids(**filters) == expected, filters
    [aborted] = caller.page(status=pb.GAME_STATUS_FINISHED).games
    assert aborted.outcome.ending == ENDING_ABORTED


def test_pages_go_newest_first_and_stay_put_while_games_are_created(site):
    ids = [site.add("paging", created_ms) for created_ms in (10, 20, 20, 20, 30, 40)]
    callers, token, pages = [site.caller("paging", replica) for replica in (0, 1, 0)], "", []
    for caller in callers:
        page = caller.page(page_size=2, page_token=token)
        pages.append([game.game_id for game in page.games])
        token = page.next_page_token
        Table(caller)
    assert pages == [[ids[5], ids[4]], [ids[3], ids[2]], [ids[1], ids[0]]]
    assert token == ""
    token = caller.page(page_size=1).next_page_token
    assert refusal(caller.page, page_token=token, player="North") == MALFORMED


def test_a_page_looks_at_500_games_and_gives_at_most_100(site):
    caller = site.caller("sparse")
    oldest = site.add("sparse", 1, {"rare": "yes"})
    for _ in range(500):
        site.add("sparse", 2)
    assert caller.pages(labels={"rare": "yes"}) == [[], [oldest]]
    assert caller.pages(labels={"rare": "yes"}, created_from_ms=2) == [[]]
    assert [len(caller.page(page_size=size).games) for size in (0, 101)] == [50, 100]


def test_a_page_of_the_longest_labels_is_cut_short_and_loses_no_game(site):
    labels = {"🂡" * 63 + last: "🂡" * 256 for last in "0123456789abcdef"}
    ids = [site.add("wide", 1, labels) for _ in range(60)]
    first, second = site.caller("wide").pages(page_size=100)
    assert first + second == ids[::-1]


def test_a_damaged_game_is_left_out_and_spoils_no_page(site):
    caller = site.caller("damaged")
    sound = [site.add("damaged", 1), Table(caller).id]
    site.add("damaged", 2, key=new_key(Status.ACTIVE))
    for edit in [
        "DELETE FROM entries WHERE {}",
        "DELETE FROM entries WHERE {} AND position = 0",
        "UPDATE entries SET entry = signature WHERE {} AND position = 0",
        "UPDATE entries SET signature = hash WHERE {} AND position = 1",
        "UPDATE entries SET position = 7 WHERE {} AND position = 1",
        "UPDATE games SET seed = NULL WHERE {}",
        f"UPDATE entries SET (entry, signature) = (SELECT entry, signature FROM entries "
        f"WHERE game_id = '{sound[0]}') WHERE {{}} AND position = 0",
    ]:
        table = Table(caller)
        table.do()
        site.edit(edit.format(f"game_id = '{table.id}'"))

    forged, closed = (site.store.last(site.add("damaged", 3)) for _ in range(2))
    winning = Entry(scores=[99, 0]).SerializeToString()
    forgery = sign(new_key(Status.ACTIVE), forged.game_id, 1, forged.hash(), 4, winning)
    closing_entry = sign(OLD_KEY, closed.game_id, 1, b"", 4, write_closing([closed], None, ""))
    appends = [Append(forgery, forged.hash(), False), Append(closing_entry, closed.hash(), False)]
    assert site.store.append(appends) == [True, True]
    assert caller.ids() == caller.ids(page_size=1) == set(sound)


def test_a_game_is_listed_by_a_server_that_lacks_its_plug_in(site):
    lacking, having = site.caller("plugin"), site.caller("plugin", replica=1)
    table = Table(having, "lottery")
    [game] = lacking.page().games
    assert (game.game_id, game.outcome.plugin_ending) == (table.id, "DRAWN")
    assert having.ids(ruleset="lottery") == {table.id}


def test_a_bad_filter_or_page_token_is_refused_with_its_cause(site):
    caller = site.caller("yours")
    for fields, reason, cause in [
        ({"ruleset": "peper"}, "UNKNOWN_RULESET", "Expected one of"),
        ({"status": 3}, "MALFORMED_REQUEST", "no status 3"),
        ({"player": " "}, "MALFORMED_REQUEST", "blank"),
        ({"player": "x" * 257}, "LIMIT_EXCEEDED", "The player"),
        ({"labels": {"room=7": ""}}, "MALFORMED_REQUEST", "label's key"),
        ({"created_from_ms": -1}, "MALFORMED_REQUEST", "negative"),
        ({"created_before_ms": -1}, "MALFORMED_REQUEST", "negative"),
        ({"created_from_ms": 2, "created_before_ms": 1}, "MALFORMED_REQUEST", "later than"),
        ({"page_size": -1}, "MALFORMED_REQUEST", "page size"),
        *[({"page_token": bad}, "MALFORMED_REQUEST", "page token") for bad in ("2", "é", "A" * 80)],
    ]:
        assert refusal(caller.page, **fields).split()[1] == reason
        with pytest.raises(grpc.RpcError, match=cause):
            caller.page(**fields)
