"""A page in Chromium calls the service through the proxy's gRPC-Web route, from another origin."""

import threading
from base64 import b64decode
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from google.protobuf.json_format import MessageToJson
from google.rpc import code_pb2, error_details_pb2, status_pb2
from playwright.sync_api import Error

from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import Action
from tests.browsers import chromium
from tests.deploy.stack import Stack
from tests.http_port.connect import path_of


@pytest.fixture(scope="module")
def site_port():
    handler = partial(SimpleHTTPRequestHandler, directory=Path(__file__).parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        yield site.server_port
        site.shutdown()


@pytest.fixture(scope="module", params=[False, True], ids=["without HTTP", "with HTTP"])
def http(request):
    return request.param


@pytest.fixture(scope="module")
def stack(tmp_path_factory, site_port, http):
    folder = tmp_path_factory.mktemp("browser")
    origins = f"https://example.com, http://127.0.0.1:{site_port}"
    with Stack(folder, str(folder / "log.sqlite"), http=http, WEB_ORIGINS=origins) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


class Page:
    def __init__(self, browser, origin, stack):
        self.tab = browser.new_page()
        self.tab.goto(f"{origin}/grpc_web.html")
        self._stack = stack

    def arguments(self, request):
        method = request.DESCRIPTOR.name.removesuffix("Request")
        url = f"http://{self._stack.address}/tablewright.v1.RefereeService/{method}"
        return [url, self._stack.api_key, list(request.SerializeToString())]

    def send(self, request):
        return self.tab.evaluate("given => call(...given)", self.arguments(request))

    def call(self, request, reply_type):
        result = self.send(request)
        assert result["headers"].get("grpc-status") == "0", result
        return reply_type.FromString(bytes(result["replies"][0]))

    def create_game(self):
        return self.call(pb.CreateGameRequest(ruleset="pepper"), pb.CreateGameResponse)


@pytest.fixture
def page(browser, site_port, stack):
    return Page(browser, f"http://127.0.0.1:{site_port}", stack)


def test_a_page_reads_the_reason_and_the_sentence_of_a_refusal(page):
    game = page.create_game()
    waiting = game.tokens.seats[(game.update.turn + 1) % 4]
    request = pb.ApplyRequest(state=game.update.state, token=waiting, action=Action(text="pass"))
    headers = page.send(request)["headers"]

    assert headers["grpc-status"] == str(code_pb2.FAILED_PRECONDITION)
    status = status_pb2.Status.FromString(b64decode(headers["grpc-status-details-bin"] + "=="))
    assert error_details_pb2.ErrorInfo.FromString(status.details[0].value).reason == "NOT_YOUR_TURN"
    assert f"turn of seat {game.update.turn}" in status.message


def test_a_page_sees_each_move_of_a_watch_as_it_is_made(page):
    game = page.create_game()
    watch = pb.WatchGameRequest(game_id=game.game_id, token=game.tokens.spectator)
    page.tab.evaluate("given => { seen = []; watch = call(...given, seen) }", page.arguments(watch))
    update = game.update
    for count, text in enumerate(["bid 3", "pass", "resign"], 1):
        page.tab.wait_for_function(f"seen.length === {count}")
        request = pb.ApplyRequest(
            state=update.state, token=game.tokens.host, action=Action(text=text)
        )
        update = page.call(request, pb.ApplyResponse).update

    watched = page.tab.evaluate("watch")
    updates = [pb.WatchGameResponse.FromString(bytes(each)).update for each in watched["replies"]]
    assert [each.position for each in updates] == [0, 1, 2, 3]
    assert updates[-1].receipt == update.receipt
    assert watched["headers"]["grpc-status"] == "0"


def test_a_page_from_an_origin_that_is_not_listed_cannot_call(browser, site_port, stack):
    stranger = Page(browser, f"http://localhost:{site_port}", stack)
    with pytest.raises(Error, match="Failed to fetch"):
        stranger.create_game()


def test_only_with_the_http_file_does_a_token_admit_a_pages_call_with_no_api_key(page, stack, http):
    game = page.create_game()
    ask = """([url, body]) =>
        fetch(url, {method: "POST", headers: {"content-type": "application/json"}, body})
            .then(reply => reply.json())
            .then(reply => reply.setup.ruleset, error => error.message)"""
    body = MessageToJson(pb.GetGameRequest(game_id=game.game_id, token=game.tokens.spectator))
    answer = page.tab.evaluate(ask, [stack.url + path_of("GetGame"), body])
    assert answer == ("pepper" if http else "Failed to fetch")
