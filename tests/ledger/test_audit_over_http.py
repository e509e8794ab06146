"""`audit --ledger URL`, against a real server and against one that misbehaves."""

import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tablewright.ledger.heads import Tree, new_origin, sign_head
from tablewright.ledger.leaves import GameLeaf, Kind
from tablewright.ledger.tiles import write_bundle
from tablewright.ledger.tree import Frontier
from tablewright_client import Client
from tablewright_replay.audit import ledger_site
from tests.certificates import make_certificates
from tests.ledger.leagues import delete, findings, rebuild_ledger
from tests.operation.club import Club
from tests.replay.command_line import AS_A_STRANGER, assert_one_error, run, run_json
from tests.replay.signed_games import SERVER, STRANGER
from tests.servers import Server

API_KEY = "a-key-of-quite-some-length"
SECRET = "--api-key", API_KEY
LEAVES = [GameLeaf(Kind.START, f"{number:032x}", bytes(32)).text() for number in range(300)]


def test_a_stranger_with_a_later_record_catches_a_game_deleted_with_the_real_key(tmp_path, log):
    club, serving = Club(tmp_path, log), ["--http-port", 0, "--public-ledger"]
    record, keys = tmp_path / "kept.record.jsonl", tmp_path / "public-keys.json"
    keys.write_text(club.invoke("keys", "public").stdout)
    as_a_stranger = {"env": AS_A_STRANGER}
    with club.serve(*serving) as server, Client(server.address) as client:
        games = []
        for event in "league", "league", "":
            games.append(game := client.create_game("pepper", event=event))
            game.apply("resign")
            record.write_bytes(game.record())
        assert club.invoke("export", "--game", game.id).stdout_bytes == record.read_bytes()
        pinned = "--public-key", keys
        assert findings(record, *pinned, "--ledger", server.url, **as_a_stranger) == (0, [])

    delete(log, games[0].id)
    assert findings(log, *pinned, **as_a_stranger) == (1, ["GAME_MISSING"])
    rebuild_ledger(log, club.keyring().active)
    assert findings(log, *pinned, "--event", "league", **as_a_stranger) == (0, [])

    caught = (1, ["HEAD_NOT_EXTENDED"])
    assert findings(log, *pinned, "--ledger-head", record, **as_a_stranger) == caught
    with club.serve(*serving) as server, Client(server.address) as client:
        assert findings(record, *pinned, "--ledger", server.url, **as_a_stranger) == caught
        for _ in range(
            2
        ):  # Now the ledger is longer than the kept head, and still does not extend it.
            (game := client.create_game("pepper")).apply("resign")
            game.record()
        by_head = "--ledger", f"{server.url}/ledger/", "--ledger-head", record
        assert findings(*pinned, *by_head, **as_a_stranger) == caught


def test_it_reads_a_ledger_behind_mutual_tls_and_an_api_key(tmp_path):
    pem = make_certificates(tmp_path / "pem")
    own = ["--tls-cert", pem.server_cert, "--tls-key", pem.server_key, "--tls-client-ca", pem.ca]
    secure = ["--tls-ca", pem.ca, "--tls-client-cert", pem.client_cert]
    secure += ["--tls-client-key", pem.client_key]
    (tmp_path / "api-key").write_text(API_KEY)
    with Server(tmp_path / "data", *own, *SECRET, "--http-port", 0) as server:
        command = "audit", "--data", server.data, "--ledger", server.url
        assert_one_error(run(*command, *SECRET), "certificate")
        assert_one_error(run(*command, *secure), "--api-key-file")
        assert_one_error(run(*command, *secure, "--api-key", "wrong"), "--api-key-file")
        result = run(*command, *secure, "--api-key-file", tmp_path / "api-key")
        assert (result.exit_code, "has 0 leaves" in result.stdout) == (0, True)


class Site(ThreadingHTTPServer):
    """Each of its `files` is a body, or a function that answers."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Answer)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.keys_seen = []
        self.publish(LEAVES)

    def publish(self, leaves, key=SERVER):
        frontier = Frontier()
        for leaf in leaves:
            frontier.add(leaf)
        head = sign_head(Tree(new_origin(), 300, frontier.root()), key.public_key, key.sign)
        self.files = {
            "checkpoint": head.note.encode(),
            "tile/entries/000": write_bundle(leaves[:256]),
            "tile/entries/001.p/44": write_bundle(leaves[256:]),
        }


class Answer(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.keys_seen.append(self.headers["Authorization"])
        file = self.server.files[self.path.removeprefix("/ledger/")]
        with suppress(OSError):
            file(self) if callable(file) else self.reply(200, file)

    def reply(self, status, body=b""):
        self.send_response(status)
        self.send_header("Location", f"{self.server.url}/ledger/tile/entries/000")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def site():
    with Site() as serving:
        threading.Thread(target=serving.serve_forever, args=[0.01]).start()
        yield serving
        serving.shutdown()


def test_every_bundle_is_read_and_no_key_is_sent_unasked(site):
    code, report = run_json("audit", "--ledger", f"{site.url}/ledger/checkpoint", *SECRET)
    assert (code, report["ledgers"][0]["leaves"], site.keys_seen) == (0, 300, [None] * 3)


def endless(answer):
    answer.reply(200)
    while True:
        answer.wfile.write(bytes(2**16))


@pytest.mark.parametrize(
    ("path", "file", "cause"),
    [
        ("checkpoint", b"<html>", "not the head"),
        ("checkpoint", lambda answer: answer.reply(404), "404"),
        ("checkpoint", lambda answer: answer.reply(302), "redirect"),
        ("checkpoint", lambda answer: answer.wfile.write(b"\0\0"), "not HTTP"),
        ("checkpoint", endless, "larger than"),
        ("tile/entries/000", write_bundle(LEAVES[:255]), "not a whole bundle"),
        ("tile/entries/000", write_bundle(LEAVES[:256])[:-1], "not a whole bundle"),
        ("tile/entries/000", write_bundle(LEAVES[1:257]), "do not give its signed head"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_reply_that_is_not_the_ledger_is_an_error_and_shows_nothing(site, path, file, cause):
    site.files[path] = file
    assert_one_error(run("audit", "--ledger", site.url, "--event", "league"), cause)


def test_a_head_by_an_unknown_key_or_a_leaf_of_an_unknown_kind_is_an_error(site):
    site.publish(LEAVES, STRANGER)
    assert_one_error(run("audit", "--ledger", site.url), "--public-key")
    site.publish([b"begin", *LEAVES[1:]])
    result = run("audit", "--ledger", site.url)
    assert (result.exit_code, "1 leaf that this release cannot read" in result.stderr) == (2, True)


def test_a_reply_that_never_ends_is_given_up(site, monkeypatch):
    def dripping(answer):
        answer.wfile.write(b"HTTP/1.1 200 OK\r\nSlow: ")
        while not threading.Event().wait(0.01):
            answer.wfile.write(b"z")

    monkeypatch.setattr(ledger_site, "REPLY_SECONDS", 0.2)
    site.files["checkpoint"] = dripping
    assert_one_error(run("audit", "--ledger", site.url), "Cannot read")


def test_a_busy_server_is_asked_again(site):
    head = site.files["checkpoint"]
    replies = iter([(429, b""), (200, head)])
    site.files["checkpoint"] = lambda answer: answer.reply(*next(replies))
    assert run("audit", "--ledger", site.url).exit_code == 0


def test_an_api_key_goes_neither_across_a_redirect_nor_in_clear_to_another_host(site, monkeypatch):
    site.files["checkpoint"] = lambda to: to.reply(302 if to.headers["Authorization"] else 401)
    assert_one_error(run("audit", "--ledger", site.url, *SECRET), "redirect")
    assert site.keys_seen == [None, f"Bearer {API_KEY}"]

    hosts = ["127.0.0.1", "::1", "localhost", "192.0.2.1", "localhost.example", "127.0.0.1.example"]
    assert list(map(ledger_site._is_loopback, hosts)) == [True] * 3 + [False] * 3
    monkeypatch.setattr(ledger_site, "_is_loopback", lambda _: False)
    assert_one_error(run("audit", "--ledger", site.url, *SECRET), "never sent in clear")
    assert site.keys_seen[2:] == [None]


def test_a_url_with_a_password_is_refused_and_not_repeated(site):
    result = run("audit", "--ledger", site.url.replace("//", "//ann:hunter2@"))
    assert_one_error(result, "no user")
    assert ("hunter2" in result.stderr, site.keys_seen) == (False, [])
