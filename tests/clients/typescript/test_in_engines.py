"""The client in WebKit and Firefox, whose streams and WebCrypto differ from Chromium's."""

import json
import shutil
import threading
from base64 import b64encode
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from nacl.signing import SigningKey

from tests.clients.typescript.toolchain import built
from tests.engines import (
    window_of_each_engine,  # noqa: F401
)
from tests.servers import Server

# With no long timer, a watch is never opened anew, which would hide an update that was held back.
WATCH_BURSTS = """async (address) => {
  const set = setTimeout.bind(self);
  self.setTimeout = (wake, ms) => (ms >= 10_000 ? 0 : set(wake, ms));
  const host = await new tablewright.Client(address).createGame("pepper");
  const watch = host.watch({ fromPosition: 0 });
  const seen = [(await watch.next()).value.position];
  for (let burst = 0; burst < 3; burst++) {
    for (let move = 0; move < 6; move++) await host.apply(await host.suggest());
    while (seen.at(-1) < host.position) seen.push((await watch.next()).value.position);
  }
  await watch.return();
  return seen;
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A page on another origin than the server's, with the globals of `test/page.ts`."""
    folder = tmp_path_factory.mktemp("site")
    shutil.copy(built() / "libraries.js", folder)
    (folder / "index.html").write_text('<!doctype html><script src="libraries.js"></script>')
    (folder / "worker.js").write_text(f"""importScripts("libraries.js");
        onmessage = ({{ data }}) => ({WATCH_BURSTS})(data).catch(String).then(postMessage);""")
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as files:
        threading.Thread(target=files.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{files.server_port}"
        files.shutdown()


@pytest.fixture(scope="module")
def address(site, tmp_path_factory):
    arguments = ["--http-port", 0, "--allow-origin", site]
    with Server(tmp_path_factory.mktemp("server"), *arguments) as server:
        yield server.url


@pytest.fixture
def window(running, site):
    running.visit(site)
    yield running
    assert running.errors() == []


def test_no_update_of_a_burst_waits_for_a_later_one(window, address):
    assert window.evaluate(WATCH_BURSTS, address) == list(range(19))


def test_nor_does_one_in_a_worker(window, address):
    in_worker = """(address) => new Promise((resolve) => {
      const worker = new Worker("worker.js");
      worker.onmessage = ({ data }) => resolve(data);
      worker.postMessage(address);
    })"""
    assert window.evaluate(in_worker, address) == list(range(19))


def test_a_quiet_watch_never_backs_off_and_gets_a_lone_update(window, address):
    pauses, position = window.evaluate(
        """async (address) => {
          const host = await new tablewright.Client(address).createGame("pepper");
          const set = window.setTimeout.bind(window), pauses = [];
          const fourPauses = new Promise((resolve) => {
            window.setTimeout = (wake, ms) => {
              if (ms >= 10_000) return pauses.length < 4 ? set(wake, 50) : 0;
              if (pauses.push(ms) === 4) resolve();
              return set(wake, ms);
            };
          });
          const update = host.watch({ fromPosition: 1 }).next();
          await fourPauses;
          await host.apply("bid 1");
          return [pauses, (await update).value.position];
        }""",
        address,
    )
    assert max(pauses) <= 50
    assert position == 1


def test_a_key_that_starts_with_a_zero_loads_but_only_with_its_own_public_key(window):
    key = SigningKey(bytes(range(32)))

    def parsed(public_key):
        halves = {"private_key": bytes(key), "public_key": bytes(public_key)}
        file = {name: b64encode(half).decode() for name, half in halves.items()}
        return window.evaluate(
            "(text) => tablewright.PlayerKey.parse(text).then((key) => [...key.publicKey], String)",
            json.dumps({"format": "tablewright-player-key", "version": 1, **file}),
        )

    assert parsed(key.verify_key) == list(bytes(key.verify_key))
    for other in (SigningKey(bytes(32)).verify_key, bytes(32), b"\2" + bytes(31)):
        assert "not that of its private_key" in parsed(other)


def test_two_players_with_loaded_keys_sign_a_whole_game(window, address):
    ends = window.evaluate(
        """async (address) => {
          const { Client, PlayerKey } = tablewright, client = new Client(address);
          const keys = [await PlayerKey.generate(), await PlayerKey.generate()];
          const host = await client.createGame("pepper", {
            playerCount: 2,
            tableRules: { hand_limit: 1 },
            playersSign: true,
            playerKeys: keys.map((key) => key.publicKey),
            hints: "quick",
            event: "spring",
          });
          return Promise.all(keys.map(async (key, seat) => {
            const loaded = await PlayerKey.parse(key.text());
            const game = await client.sit(host.id, host.tokens.seats[seat], loaded);
            for await (const _ of game.watch()) {
              if (game.mayMove) await game.apply(await game.suggest());
            }
            return [game.roster.places[seat].hasCut, game.outcome !== undefined];
          }));
        }""",
        address,
    )
    assert ends == [[True, True]] * 2
