"""What only the client in a browser has to do. The conformance suite checks the rest."""

import json
import math
import re
import subprocess
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tablewright.v1 import referee_pb2 as pb
from tests.certificates import make_certificates
from tests.clients.http_proxy import HttpProxy
from tests.clients.proxy import Fault
from tests.clients.stagehand import wait_until
from tests.clients.typescript.chromium import PLAIN_SITE, SITE, UNLISTED_SITE
from tests.clients.typescript.toolchain import built, bundle, readme_programs
from tests.clients.venues import API_KEY
from tests.servers import Server

RULESETS = """([address, options]) => new tablewright.Client(address ?? undefined, options).rulesets().then(
  (all) => all[0].name,
  (error) => `${error.name} ${tablewright.Status[error.code]}: ${error.message}`,
)"""
PAUSE_AND_WATCH = """async ([address, pauses]) => {
  const host = await new tablewright.Client(address).createGame("pepper");
  for (let count = 0; count < pauses; count++) await host.pause().then(() => host.resume());
  await host.abort();
  const seen = [];
  for await (const { position } of host.watch({ fromPosition: 0 })) seen.push(position);
  return seen;
}"""
NO_RETRIES = {"retryForMs": 0}
FIRST_WAIT_MS = (25, 50)


@pytest.fixture
def proxy(web_server):
    with closing(HttpProxy(web_server.url)) as running:
        yield running


class Watcher:
    """A page that hosts a game through the proxy and watches it, on a clock that the test turns."""

    def __init__(self, page, proxy):
        self.page, self._proxy = page, proxy
        page.clock.install(time=0)
        page.clock.pause_at(3600)
        page.evaluate(
            """async (address) => {
              window.client = new tablewright.Client(address, { retryForMs: 0 });
              window.host = await client.createGame("pepper");
              await host.apply("bid 1");
              const set = setTimeout;
              window.setTimeout = (wake, ms) => set(wake, (window.latestTimerMs = ms));
            }""",
            f"http://{proxy.address}",
        )

    def start(self):
        self.page.evaluate("""() => {
          window.seen = [];
          window.leaving = new AbortController();
          window.ended = (async () => {
            for await (const { position } of host.watch({ fromPosition: 0, signal: leaving.signal })) {
              seen.push(position);
            }
          })().catch(String);
        }""")

    def starts(self):
        """The position that each attempt has asked for."""
        requests = self._proxy.requests["WatchGame"]
        return [pb.WatchGameRequest.FromString(each).from_position for each in requests]

    def await_seen(self, *positions):
        wait_until(lambda: self.page.evaluate("seen") == list(positions))

    def sit_out(self, least_ms, most_ms=None):
        """Waits for the client to set a timer of this length, and turns the clock to its end."""
        is_set = f"window.latestTimerMs >= {least_ms} && latestTimerMs <= {most_ms or least_ms}"
        wait_until(lambda: self.page.evaluate(is_set))
        self.page.clock.run_for(math.ceil(self.page.evaluate("latestTimerMs")))


@pytest.fixture
def watcher(visit, proxy):
    return Watcher(visit(), proxy)


def test_the_site_is_on_plain_http_and_has_nothing_of_node(visit):
    globals_ = "[isSecureContext, typeof crypto.randomUUID, typeof Buffer, typeof process]"
    assert visit().evaluate(globals_) == [False, "undefined", "undefined", "undefined"]


def test_by_default_it_calls_the_pages_own_origin(visit, web_server):
    page = visit(f"{web_server.url}/#game=none")
    assert page.evaluate(RULESETS, [None, NO_RETRIES]) == "pepper"


@pytest.mark.parametrize("timeout_ms", ["Infinity", "2 ** 40", "9999.5"])
def test_it_takes_any_timeout_that_node_does(visit, web_server, timeout_ms):
    call = f"(address) => ({RULESETS})([address, {{ retryForMs: 0, timeoutMs: {timeout_ms} }}])"
    assert visit().evaluate(call, web_server.url) == "pepper"


def test_bad_settings_are_refused_at_once_and_never_quoted(visit):
    page = visit()

    def refusal(address, **options):
        attempt = (
            "(given) => { try { new tablewright.Client(...given) } catch (e) { return `${e}` } }"
        )
        return page.evaluate(attempt, [address, options])

    for address in [
        "",
        "localhost:8080",
        "127.0.0.1:8080",
        "ws://localhost:8080",
        "http://ann:secret@localhost:8080",
        "http://localhost:8080/#game=1&token=secret",
        "http://localhost:8080/?secret",
    ]:
        assert refusal(address).startswith("TypeError: The address must be the URL"), address
        assert "secret" not in refusal(address)
    assert "https://" in refusal("http://localhost:8080", tls=True)
    assert refusal("/", apiKey="sésame") == "TypeError: An API key must be printable ASCII."
    for address in ["/referee", "HTTPS://Example.test", "http://[::1]:8080/referee/"]:
        assert refusal(address) is None, address


def test_an_origin_that_is_not_listed_is_told_the_likely_cause(visit, web_server):
    said = visit(UNLISTED_SITE).evaluate(RULESETS, [web_server.url, NO_RETRIES])
    assert said.startswith("UnavailableError UNAVAILABLE: ")
    assert "--allow-origin" in said


def test_over_tls_a_player_needs_only_a_token_and_a_certificate_that_the_browser_trusts(
    visit, tmp_path
):
    pem = make_certificates(tmp_path / "certificates")
    arguments = ["--http-port", 0, "--allow-origin", PLAIN_SITE, "--api-key", API_KEY]
    arguments += ["--tls-cert", pem.server_cert, "--tls-key", pem.server_key]
    with Server(tmp_path / "data", *arguments) as server:
        assert server.url.startswith("https://")
        assert visit().evaluate(RULESETS, [server.url, NO_RETRIES]).startswith("UnavailableError")
        assert visit(ignore_https_errors=True).evaluate(
            """async ([address, apiKey]) => {
              const host = await new tablewright.Client(address, { apiKey }).createGame("pepper");
              const player = new tablewright.Client(address);
              const game = await player.joinGame(host.id, host.tokens.seats[host.turn]);
              await game.apply((await game.check(await game.suggest())).action);
              await game.resign();
              const seen = [];
              for await (const { position } of game.watch({ fromPosition: 0 })) seen.push(position);
              const isWhole = (await game.recordText()) === (await host.recordText());
              return [seen, isWhole, await player.createGame("pepper").catch(({ name }) => name)];
            }""",
            [server.url, API_KEY],
        ) == [[0, 1, 2], True, "UnauthenticatedError"]


def test_a_stream_carries_the_api_key_though_a_token_would_admit_it(visit, web_server):
    page = visit()
    with page.expect_request("**/WatchGame") as sent:
        page.evaluate(
            """async (address) => {
              const client = new tablewright.Client(address, { apiKey: "a-key" });
              await (await client.createGame("pepper")).watch().next();
            }""",
            web_server.url,
        )
    assert sent.value.headers["authorization"] == "Bearer a-key"


def test_a_proxys_bare_status_is_retried_if_it_may_pass(visit, proxy):
    page, address = visit(), f"http://{proxy.address}"
    for status in (502, 503, 504):
        proxy.faults["ListRulesets"].extend([Fault(status)] * 2)
        said = page.evaluate(RULESETS, [address, NO_RETRIES])
        assert said == f"UnavailableError UNAVAILABLE: HTTP {status}"
        assert page.evaluate(RULESETS, [address, {}]) == "pepper"
    proxy.faults["ListRulesets"].append(Fault(404))
    assert page.evaluate(RULESETS, [address, {}]) == "ServerFaultError UNIMPLEMENTED: HTTP 404"


def test_a_watch_and_a_record_outlast_bare_statuses_and_streams_that_are_cut_off(visit, proxy):
    cut_off = [Fault("truncate", after=1), Fault("cut", after=1)]
    proxy.faults["WatchGame"].extend([Fault(502), *cut_off, Fault(504)])
    proxy.faults["GetRecord"].extend([Fault(503), *cut_off])
    seen, record, second_record = visit().evaluate(
        """async (address) => {
          const host = await new tablewright.Client(address).createGame("pepper");
          for (const action of ["bid 1", "bid 2", "abort"]) await host.apply(action);
          const seen = [];
          for await (const { position } of host.watch({ fromPosition: 0 })) seen.push(position);
          return [seen, await host.recordText(), await host.recordText()];
        }""",
        f"http://{proxy.address}",
    )
    assert seen == [0, 1, 2, 3]
    assert record == second_record
    assert [len(proxy.requests[method]) for method in ("WatchGame", "GetRecord")] == [5, 5]


def test_a_watch_whose_connection_died_silently_resumes_after_30_s(watcher, proxy):
    proxy.faults["WatchGame"].append(Fault("hang", after=1))
    watcher.start()
    watcher.await_seen(0)
    watcher.sit_out(30_000)
    watcher.sit_out(*FIRST_WAIT_MS)
    watcher.await_seen(0, 1)
    assert watcher.starts() == [0, 1]


def test_a_watch_that_is_never_answered_is_tried_again_after_10_s(watcher, proxy):
    proxy.faults["WatchGame"].append(Fault("hang"))
    watcher.start()
    wait_until(watcher.starts)
    watcher.sit_out(10_000)
    watcher.sit_out(*FIRST_WAIT_MS)
    watcher.await_seen(0, 1)


def test_a_quiet_watch_never_backs_off_and_holds_one_stream(watcher, proxy):
    watcher.start()
    watcher.await_seen(0, 1)
    # A stream that has brought nothing has not even shown its headers.
    for quiet_ms in (30_000, 10_000, 10_000, 10_000):
        watcher.sit_out(quiet_ms)
        watcher.sit_out(*FIRST_WAIT_MS)
    wait_until(lambda: len(watcher.starts()) == 5 and len(proxy.calls_under_way) == 1)
    watcher.page.evaluate("host.abort().then(() => ended)")
    assert watcher.page.evaluate("seen") == [0, 1, 2]
    assert watcher.starts() == [0, 2, 2, 2, 2]


def test_a_long_watch_goes_on_in_a_new_stream_so_that_the_old_one_is_freed(visit, web_server):
    page, streams = visit(), []
    page.on("request", lambda sent: sent.url.endswith("WatchGame") and streams.append(sent))
    assert page.evaluate(PAUSE_AND_WATCH, [web_server.url, 130]) == list(range(262))
    starts = [pb.WatchGameRequest.FromString(each.post_data_buffer[5:]) for each in streams]
    assert [each.from_position for each in starts] == [0, 250]
    assert {each.resource_type for each in streams} == {"xhr"}


def test_a_feed_is_read_as_a_watch_is_so_that_webkit_holds_nothing_back(visit, web_server):
    first_end = """async (address) => {
      const client = new tablewright.Client(address);
      await (await client.createGame("pepper", { event: "by xhr" })).abort();
      for await (const { ended } of client.watchGames({ event: "by xhr" })) if (ended) return;
    }"""
    page = visit()
    with page.expect_request(lambda sent: sent.url.endswith("WatchGames")) as stream:
        page.evaluate(first_end, web_server.url)
    assert stream.value.resource_type == "xhr"


def test_a_watch_works_where_there_is_only_fetch(visit, web_server):
    page = visit()
    page.evaluate("delete window.XMLHttpRequest")
    assert page.evaluate(PAUSE_AND_WATCH, [web_server.url, 1]) == [0, 1, 2, 3]


@pytest.mark.parametrize(
    "waking",
    [
        'dispatchEvent(new Event("online"))',
        'document.dispatchEvent(new Event("visibilitychange", { bubbles: true }))',
    ],
    ids=["online", "in view"],
)
def test_a_watch_resumes_at_once_when_the_page_wakes(watcher, proxy, waking):
    proxy.faults["WatchGame"].append(Fault("hang", after=1))
    watcher.start()
    watcher.await_seen(0)
    watcher.page.evaluate(waking)
    watcher.sit_out(*FIRST_WAIT_MS)
    watcher.await_seen(0, 1)


@pytest.mark.parametrize(
    ("ending", "error"),
    [
        ('leaving.abort(new Error("Left the table."))', "Error: Left the table."),
        ("client.close()", "Error: The client is closed."),
    ],
    ids=["signal", "close"],
)
def test_a_waiting_watch_ends_with_the_callers_reason(watcher, proxy, ending, error):
    watcher.start()
    watcher.await_seen(0, 1)
    assert watcher.page.evaluate(f"{ending}, ended") == error
    wait_until(lambda: not proxy.calls_under_way)


@pytest.fixture
def site(tmp_path):
    """A user's project, with the package installed and no types of Node.js in use."""
    (tmp_path / "node_modules").symlink_to(built() / "project/node_modules")
    (tmp_path / "package.json").write_text(json.dumps({"type": "module"}))
    return tmp_path


def test_a_page_that_cannot_sign_says_why(visit):
    generate = "tablewright.PlayerKey.generate().catch(String)"
    assert "only on HTTPS or on localhost" in visit(PLAIN_SITE).evaluate(generate)
    old = visit(SITE)
    old.evaluate("""() => {
      const generateKey = crypto.subtle.generateKey.bind(crypto.subtle);
      crypto.subtle.generateKey = (_, ...rest) => generateKey("Unknown", ...rest);
    }""")
    assert "needs Ed25519" in old.evaluate(generate)


def test_the_readmes_page_plays_its_game(site, visit, web_server):
    program = readme_programs()[-1]
    shown = '\ndocument.title = `Over at ${game.scores.join(" to ")}: ${!!game.outcome}`;'
    (site / "main.ts").write_text(program.replace("http://localhost:8080", web_server.url) + shown)
    bundle(built(), site / "main.ts", site / "main.js", "--format=esm")
    page = visit()
    page.add_script_tag(path=site / "main.js", type="module")
    expect(page).to_have_title(re.compile(r"Over at -?\d+ to -?\d+: true"), timeout=60_000)
    scores = page.title().removeprefix("Over at ").removesuffix(": true")
    assert page.inner_text("body") == f"Scores: {scores}"


def test_the_browsers_types_have_no_files_and_nothing_of_node(site):
    (site / "readme.ts").write_text(readme_programs()[-1])
    (site / "wrong.ts").write_text("""
        import { Client, type Game } from "tablewright-client/browser";
        import { Client as ByCondition } from "tablewright-client";
        const host = await new Client("/", { tls: true }).createGame("pepper");
        const game: Game = host;
        await host.saveRecord("game.record.jsonl");
        await game.saveReceipt("receipt.json");
        await game.saveSheet("game.sheet");
        await new ByCondition().savePublicKeys("public-keys.json");
        Buffer.from(await new Client().publicKeysText());
    """)
    command = [built() / "package/node_modules/.bin/tsc", "--noEmit", "--strict"]
    command += ["--module", "preserve", "--target", "es2023", "--customConditions", "browser"]
    command += ["--skipDefaultLibCheck", "readme.ts", "wrong.ts"]
    report = subprocess.run(command, cwd=site, capture_output=True, text=True).stdout
    named = [re.search(r"'(\w+)'", line)[1] for line in report.splitlines()]
    saves = ["saveRecord", "saveReceipt", "saveSheet", "savePublicKeys"]
    assert named == ["tls", *saves, "Buffer"], report
