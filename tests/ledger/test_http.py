"""The ledger on the HTTP port. Each hash that is expected comes from RFC 6962's own definition."""

from base64 import b64decode
from hashlib import sha256

import pytest

from tablewright.command_line.server_keys import read_keys
from tablewright.ledger.heads import read_head
from tablewright.ledger.leaves import GameLeaf, Kind
from tablewright.ledger.tiles import Tile, read_bundle, read_tile_path
from tablewright.log.location import open_log
from tablewright.referee.keys.sequencer import NewLeaf, Sequencer
from tablewright.server.calls.limits import MAX_LEDGER_READERS
from tablewright.v1 import referee_pb2 as pb
from tests.http_port.connect import Caller, reply_on
from tests.ledger.sites import Site, key_of
from tests.log.editing import edit, opened
from tests.server.calls import Table, eventually, log_lines
from tests.servers import Server, run_command

SIZE = 2 * 256 + 3
LEAVES = [GameLeaf(Kind.IMPORTED, f"{number:032x}", bytes(32)) for number in range(SIZE)]
TEXTS = [leaf.text() for leaf in LEAVES]
NOTHING = "404 unimplemented UNSUPPORTED_CALL"


def root_of(texts):
    if len(texts) == 1:
        return sha256(b"\0" + texts[0]).digest()
    half = 2 ** ((len(texts) - 1).bit_length() - 1)
    return sha256(b"\1" + root_of(texts[:half]) + root_of(texts[half:])).digest()


def get(caller, path, **headers):
    return caller.send("GET", f"/ledger/{path}", headers=headers)


def head_of(caller):
    head = read_head(get(caller, "checkpoint").body.decode())
    keys = caller.GetPublicKeys(pb.GetPublicKeysRequest()).keys
    assert head.signer_among({key.key_id: key.public_key for key in keys})
    return head.tree


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def site(request, tmp_path_factory):
    with Site(request.param, tmp_path_factory.mktemp("tiles")) as site:
        site.private = site.serve()
        listed = ["--allow-origin", "https://club.example"]
        site.public = site.serve(*listed, env={"TABLEWRIGHT_PUBLIC_LEDGER": "true"})
        site.empty = head_of(Caller(site.public))
        key = read_keys(site.keys, None).active
        with open_log(site.log, writable=True) as store:
            for start in range(0, SIZE, 100):
                batch = [NewLeaf(leaf) for leaf in LEAVES[start : start + 100]]
                assert store.ledger.extend(Sequencer(store).tip().grow(batch, key), [])
        yield site


def test_the_checkpoint_is_the_latest_head_even_of_an_empty_ledger(site):
    caller = Caller(site.public)
    assert site.empty[1:] == (0, b64decode("47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU="))
    assert head_of(caller) == (site.empty.origin, SIZE, root_of(TEXTS))
    whole, bare = get(caller, "checkpoint"), caller.send("HEAD", "/ledger/checkpoint")
    for reply in (whole, bare):
        assert reply.headers["content-type"] == "text/plain; charset=utf-8"
        assert reply.headers["content-length"] == str(len(whole.body))
        assert reply.headers["cache-control"] == "no-store"


def test_tiles_hold_the_hashes_and_bundles_the_leaves(site):
    caller = Caller(site.public)
    for path, texts in {
        "000": TEXTS[:256],
        "001": TEXTS[256:512],
        "001.p/255": TEXTS[256:511],
        "002.p/3": TEXTS[512:],
    }.items():
        hashes, bundle = get(caller, f"tile/0/{path}"), get(caller, f"tile/entries/{path}")
        assert hashes.body == b"".join(root_of([text]) for text in texts)
        assert bundle.body == b"".join(bytes([0, len(text)]) + text for text in texts)
        assert (read_bundle(bundle.body), read_bundle(bundle.body[:-1])) == (texts, None)
        assert {each.headers["content-type"] for each in (hashes, bundle)} == {
            "application/octet-stream"
        }
    assert get(caller, "tile/1/000.p/2").body == root_of(TEXTS[:256]) + root_of(TEXTS[256:512])


def test_a_tile_past_the_head_or_spelt_in_another_way_is_not_found(site):
    past = "0/002 0/002.p/4 entries/002.p/4 entries/003.p/1 1/000 1/000.p/3 2/000.p/1 63/000"
    past += " 63/x999/x999/x999/x999/x999/x999/999"
    misspelt = "0/0 0/0000 00/000 0/x000/000 0/000.p/0 0/000.p/01 0/000.p/256 0/000/ 64/000 -1/000"
    paths = [f"tile/{each}" for each in f"{past} {misspelt} 0/000%0A 0/00%D9%A0 data/000".split()]
    for path in [*paths, "", "checkpoint/", "../ledger/checkpoint"]:
        reply = get(Caller(site.public), path)
        assert (reply.summary(), reply.headers["cache-control"]) == (NOTHING, "no-store"), path
    posted = Caller(site.public).send("POST", "/ledger/checkpoint")
    assert (posted.status, posted.headers["allow"]) == (405, "GET, HEAD")


def test_a_long_number_is_spelt_as_in_the_standard():
    assert read_tile_path("tile/3/x001/x234/067.p/9") == Tile(3, 1234067, 9)
    assert Tile(None, 1000).path() == "tile/entries/x001/000"


def test_it_needs_an_api_key_unless_it_is_public_and_no_cache_keeps_it_for_long(site):
    for path in ("checkpoint", "tile/0/000", "tile/entries/000", "tile/0/999"):
        for caller in (Caller(site.private), Caller(site.public, key="not-one-of-its-keys")):
            assert get(caller, path).summary() == "401 unauthenticated BAD_API_KEY"
    private = get(Caller(site.private, key=key_of("")), "tile/0/000")
    public = get(Caller(site.public), "tile/0/000")
    assert private.body == public.body
    assert private.headers["cache-control"] == "no-store"
    assert public.headers["cache-control"] == "max-age=10"


def test_only_a_listed_page_may_read_it(site):
    caller = Caller(site.public)
    listed = get(caller, "checkpoint", origin="https://club.example")
    assert listed.headers["access-control-allow-origin"] == "https://club.example"
    foreign = get(caller, "checkpoint", origin="https://other.example")
    assert foreign.summary() == "403 permission_denied FOREIGN_ORIGIN"


def test_a_request_has_one_log_line(site):
    trace = "1234" * 8
    get(Caller(site.private), "checkpoint", traceparent=f"00-{trace}-{'12' * 8}-01")
    [line] = eventually(lambda: [e for e in log_lines(site.private) if e.get("trace_id") == trace])
    assert (line["method"], line["reason"]) == ("ReadLedger", "BAD_API_KEY")


def test_strangers_who_wait_are_few_and_hold_up_no_caller_with_the_key(tmp_path):
    with Site("postgres", tmp_path) as site:
        server = site.serve("--public-ledger", "--max-calls", 2)
        stranger, club = Caller(server), Caller(server, key=key_of("club"))
        table = Table(club)
        request = f"GET /ledger/checkpoint HTTP/1.1\r\nhost: {stranger.host}\r\n\r\n".encode()
        with opened(site.log) as database:
            database.execute("BEGIN")
            database.execute("LOCK TABLE leaves")
            crowd = [stranger.begin(request) for _ in range(MAX_LEDGER_READERS + 1)]
            eventually(lambda: any(e.get("reason") == "OVERLOADED" for e in log_lines(server)))
            assert table.do("pass").position == 1
            own = club.begin(
                request[:-2] + f"authorization: Bearer {key_of('club')}\r\n\r\n".encode()
            )
        assert reply_on(own).status == 200
        assert sorted(reply_on(each).status for each in crowd) == [200] * MAX_LEDGER_READERS + [429]


def test_a_server_with_no_api_key_needs_none_and_tells_of_a_damaged_ledger(tmp_path):
    with Server(tmp_path, "--http-port", 0) as server:
        caller = Caller(server)
        Table(server).do("resign")
        eventually(lambda: get(caller, "tile/0/000.p/2").status == 200)
        assert get(caller, "checkpoint", host="other.example").status == 403
        edit(server.log, "DELETE FROM leaves WHERE position = 0")
        for path in ("tile/0/000.p/2", "tile/entries/000.p/1"):
            assert get(caller, path).summary() == "500 data_loss LOG_LOST_ENTRIES"


def test_with_no_log_there_is_no_ledger(tmp_path):
    with Server(tmp_path, "--http-port", 0, "--log", "none") as server:
        assert (
            get(Caller(server), "checkpoint").summary() == "404 failed_precondition OPEN_GAMES_ONLY"
        )
    for others, advice in [([], "--http-port"), (["--http-port", 0, "--log", "none"], "no ledger")]:
        done = run_command("serve", "--data", tmp_path, "--port", 0, "--public-ledger", *others)
        assert (done.returncode, advice in done.stderr) == (1, True)
