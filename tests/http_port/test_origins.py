"""Which pages may call the port. The names here are only written in headers: all goes to loopback."""

import pytest

from tests.http_port.connect import Caller, path_of, reply_on
from tests.server.calls import query
from tests.servers import Server

LISTED = "https://club.example"
FOREIGN = "403 permission_denied FOREIGN_ORIGIN"
CREATE = b'{"ruleset": "pepper"}'


def preflight(caller, origin):
    asked = (
        "authorization,connect-protocol-version,connect-timeout-ms,content-type,traceparent,baggage"
    )
    headers = {
        "origin": origin,
        "access-control-request-method": "POST",
        "access-control-request-headers": asked,
    }
    return caller.send("OPTIONS", path_of("Apply"), headers=headers), set(asked.split(","))


def words(header):
    return {word.strip().lower() for word in header.split(",")}


def test_a_listed_origin_passes_its_preflight(server):
    reply, asked = preflight(Caller(server), LISTED)
    assert reply.status in (200, 204)
    assert reply.headers["access-control-allow-origin"] == LISTED
    assert "post" in words(reply.headers["access-control-allow-methods"])
    assert asked <= words(reply.headers["access-control-allow-headers"])
    assert "access-control-allow-credentials" not in reply.headers


@pytest.mark.parametrize(
    ("name", "body", "headers"),
    [
        ("ListRulesets", b"{}", {}),
        ("Apply", b"{}", {}),
        ("WatchGame", b"", {}),
        ("Apply", b"{}", {"content-type": "text/plain"}),
    ],
)
def test_a_listed_origin_may_read_replies_refusals_and_the_date(server, name, body, headers):
    reply = Caller(server).post(name, body, {"origin": LISTED} | headers)
    assert reply.headers.get_all("access-control-allow-origin") == [LISTED]
    assert "origin" in words(reply.headers["vary"])
    assert "date" in words(reply.headers["access-control-expose-headers"])


@pytest.mark.parametrize(
    "origin",
    [
        "https://other.example",
        "http://club.example",
        "https://club.example:8443",
        "https://club.example.other.example",
        "https://myclub.example",
        "http://127.0.0.1:1",
        "http://localhost",
        "null",
        "",
        "https://[",
    ],
)
def test_any_other_origin_is_refused_before_anything_is_done(server, origin):
    caller, count = Caller(server), "SELECT count(*) FROM games"
    games = query(server, count)
    for reply in (
        caller.post("CreateGame", CREATE, {"origin": origin}),
        preflight(caller, origin)[0],
    ):
        assert reply.summary() == FOREIGN
        assert "--allow-origin" in reply.refusal().message
        assert "access-control-allow-origin" not in reply.headers
    assert query(server, count) == games


@pytest.mark.parametrize("host", ["127.0.0.1:PORT", "localhost:PORT", "LOCALHOST", "[::1]:PORT"])
def test_the_servers_own_page_may_call_under_any_name_of_loopback(server, host):
    caller = Caller(server)
    host = host.replace("PORT", str(caller.address[1]))
    headers = {"host": host, "origin": f"http://{host.lower()}"}
    assert caller.post("CreateGame", CREATE, headers).status == 200


def test_a_proxy_may_pass_on_the_host_of_a_listed_origin(server):
    headers = {"host": "club.example", "origin": LISTED}
    assert Caller(server).post("CreateGame", CREATE, headers).status == 200


@pytest.mark.parametrize(
    "host",
    ["other.example", "localhost.other.example", "127.0.0.1.other.example", "[", ""],
)
def test_with_no_key_a_page_cannot_reach_loopback_by_pointing_its_own_name_there(server, host):
    caller = Caller(server, headers={"host": host})
    assert caller.post("CreateGame", CREATE, {"origin": f"http://{host}"}).summary() == FOREIGN
    assert caller.post("CreateGame", CREATE).summary() == FOREIGN
    assert caller.send("GET", "/").status == 403


def test_with_a_key_any_host_is_served_but_only_to_its_own_page(tmp_path):
    key = "k" * 16
    with Server(tmp_path, "--api-key", key, env={"TABLEWRIGHT_HTTP_PORT": 0}) as server:
        caller = Caller(server, key=key, headers={"host": "cards.example"})
        # A proxy may have ended TLS, so the page's scheme need not be the server's.
        for origin in ("http://cards.example", "https://cards.example"):
            assert caller.post("CreateGame", CREATE, {"origin": origin}).status == 200
        assert caller.post("CreateGame", CREATE, {"origin": LISTED}).summary() == FOREIGN


def test_behind_a_proxy_that_changes_the_host_only_the_browsers_word_makes_a_page_its_own(server):
    def status(host, fetch_site):
        headers = {"host": host, "origin": "http://localhost:1", "sec-fetch-site": fetch_site}
        return Caller(server).post("CreateGame", CREATE, headers).status

    sites = ["same-origin", "same-site", "cross-site", "none"]
    assert [status("localhost", site) for site in sites] == [200, 403, 403, 403]
    assert status("other.example", "same-origin") == 403


def test_a_script_is_served_whatever_the_origin_but_no_foreign_page_may_read_it(server):
    reply = Caller(server).send("GET", "/main.js", headers={"origin": "https://other.example"})
    assert reply.status == 200
    assert "access-control-allow-origin" not in reply.headers


def test_a_listed_origin_may_read_why_its_connection_was_cut_off(server):
    def reader(headers):
        reply = reply_on(Caller(server).begin(Caller(server).head("Apply", headers)))
        assert reply.status == 431
        return reply.headers["access-control-allow-origin"]

    long = {"between": "x", "cookie": "x" * 20_000}
    assert reader({"origin": LISTED} | long) == LISTED
    assert reader({"origin": "https://other.example"} | long) is None
    assert reader(long | {"origin": LISTED}) == "*"
