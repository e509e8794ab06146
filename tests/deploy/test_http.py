"""HTTP through the real proxy, with compose.http.yaml and compose.tls.yaml."""

import re
from contextlib import closing, suppress
from http.client import IncompleteRead

import pytest

from tablewright.server.calls.limits import HTTP_IDLE_SECONDS
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import Action
from tests.certificates import make_certificates
from tests.deploy.stack import COMPOSE, REPLICAS, Stack
from tests.deploy.tables import play_game
from tests.http_port.connect import Refused, refused

LISTED = ["https://cards.example", "https://club.example"]


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("http")
    certificates, log = make_certificates(folder / "certificates"), str(folder / "log.sqlite")
    with Stack(folder, log, certificates, http=True, WEB_ORIGINS=", ".join(LISTED)) as running:
        yield running


def test_one_port_serves_grpc_the_web_table_and_its_health(stack):
    with stack.channel() as channel:
        play_game(channel, stack.api_key, "pepper")
    page = stack.caller().send("GET", "/")
    assert (page.status, page.headers.get_content_type()) == (200, "text/html")
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert stack.caller().send("GET", "/health").status == 200


def test_only_the_web_table_and_the_listed_origins_may_call(stack):
    def call_from(origin):
        return stack.caller().post("ListRulesets", b"{}", {"origin": origin})

    assert call_from(stack.url).status == 200
    for origin in LISTED:
        assert call_from(origin).headers.get_all("access-control-allow-origin") == [origin]
    assert call_from("https://other.example").summary() == "403 permission_denied FOREIGN_ORIGIN"


def test_a_new_game_needs_the_api_key(stack):
    request = pb.CreateGameRequest(ruleset="pepper")
    assert refused(stack.caller().call, request) == "unauthenticated BAD_API_KEY"


def test_the_proxy_closes_an_idle_connection_before_a_replica_would():
    [seconds] = re.findall(r"idleConnTimeout: (\d+)s", (COMPOSE / "proxy/http.yaml").read_text())
    assert int(seconds) < HTTP_IDLE_SECONDS


def watch_after(position, caller, ids):
    """Traefik cuts off about one HTTP/1.1 stream in thousands as it starts. A client asks again."""
    for _ in range(3):
        watch = caller.call(pb.WatchGameRequest(**ids, from_position=position))
        with suppress(IncompleteRead):
            assert next(watch).update.position == position
            return watch
    pytest.fail("the proxy cuts off every watch")


def test_a_replica_drains_with_no_failed_call_and_its_watch_resumes_on_the_other(stack):
    game = stack.caller(key=stack.api_key).call(pb.CreateGameRequest(ruleset="pepper"))
    player, ids = stack.caller(), {"game_id": game.game_id, "token": game.tokens.host}

    def move(update, text):
        request = pb.ApplyRequest(state=update.state, token=ids["token"], action=Action(text=text))
        return player.call(request).update

    # The proxy takes the replicas in turn, so each has some of these.
    watches = [watch_after(0, player, ids) for _ in range(4)]
    update = move(game.update, "bid 3")
    assert [next(watch).update.receipt for watch in watches] == [update.receipt] * 4

    stopping = stack.replicas[REPLICAS[0]].process
    stopping.terminate()
    while stopping.poll() is None:
        assert stack.caller(key=stack.api_key).call(pb.GetGameRequest(**ids)).update.position == 1
    assert stopping.returncode == 0

    update = move(update, "resign")
    endings = []
    for watch in watches:
        with closing(watch):
            try:
                endings += [reply.update.position for reply in watch]
            except Refused as refusal:
                endings.append(refusal.reason)
    assert set(endings) == {2, "SHUTTING_DOWN"}
    [resumed] = watch_after(1, player, ids)
    assert resumed.update.receipt == update.receipt
