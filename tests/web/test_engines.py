"""The table in WebKit and Firefox, whose streams differ from Chromium's."""

import re

import pytest
from nacl.signing import SigningKey

from tests.engines import (
    window_of_each_engine,  # noqa: F401
)
from tests.programs import ROOT
from tests.signing.messages import key_numbered, public
from tests.web.people import set_pace, stop_waiting

# The page opens a silent watch anew, which would hide that an update had been held back.
NO_SECOND_WATCH = """() => {
    const set = window.setTimeout.bind(window);
    window.setTimeout = (wake, ms) => (ms > 10_000 ? 0 : set(wake, ms));
}"""
CLAIM = """async (gameId, token) => {
    const signer = new (await import("./signing/signer.js")).Signer({ gameId, token });
    await signer.kept.read();
    return signer.claim();
}"""


@pytest.fixture
def window(running):
    yield running
    assert running.errors() == []


@pytest.fixture
def start_screen(window, site):
    """For a test that only imports the page's modules. Several share one visit."""
    if window.driver.current_url != f"{site.url}/":
        window.visit(site.url)


def play_to_the_end(window, table, seat):
    """Against bots, with the moves that hints would give. Each must be one button."""
    set_pace(window, 0)
    stop_waiting(window)
    while "outcome" not in (update := window.until(lambda: turn_or_end(table, seat))):
        request = {"state": update["state"], "token": table.tokens[seat]}
        text = table.site.call("SuggestAction", **request)["text"]
        window.until(lambda: window.text("#waiting-for") == "Your turn")
        window.click_until(f'[data-key="{text}"]', lambda: has_moved_on(table, update))
    window.until("!document.querySelector('#result').hidden")


def turn_or_end(table, seat):
    update = table.update()
    return update if update.get("turn", seat) == seat else None


def has_moved_on(table, update):
    return table.update().get("position") != update.get("position")


def test_a_person_sees_every_turn_of_a_game_against_bots(window, site):
    players = ["Zoë", "Bø", "思远", "🂡 Di"]
    table = site.table(players=players, bots=[1, 2, 3], table_rules={"hand_limit": "1"})
    window.visit(table.link(0))
    window.evaluate(NO_SECOND_WATCH)
    # This press goes by the real clock, so the page takes it only once the button has stood a moment.
    window.until(lambda: window.text("#waiting-for") == "Your turn")
    window.click_until("#prompt-action", lambda: window.text(".hinted") is not None, retry_s=0.1)
    play_to_the_end(window, table, 0)
    assert table.update()["outcome"]["ending"] == "ENDING_HAND_LIMIT"


def test_a_person_sits_cuts_and_signs_a_whole_game(window, site):
    rules = {"hand_limit": "1", "stick_the_dealer": "true"}
    table = site.signing_table(bots=[1, 2], table_rules=rules, event="spring")
    window.visit(table.link(0))
    window.until(lambda: window.text("#prompt-action") == "Take my seat")
    window.evaluate("document.querySelector('#prompt-action').click()")
    window.await_reload("#role", "You are Ann")
    table.apply("host", "leave", seat=3)
    window.until(lambda: "dealt" in table.update()["roster"])
    table.tokens[0] = window.evaluate(CLAIM, table.id, table.tokens[0])
    play_to_the_end(window, table, 0)
    assert table.update()["outcome"]["ending"] == "ENDING_HAND_LIMIT"


@pytest.mark.usefixtures("start_screen")
def test_every_key_that_the_page_makes_can_sign_and_be_read_back(window):
    """WebKit on Linux stumbles on about one in 200."""
    assert window.evaluate("""async () => {
      const { generateKey, inLinkForm, keyInLink } = await import("./signing/player-key.js");
      for (let count = 0; count < 600; count++)
        if (!(await keyInLink(inLinkForm(await generateKey())))) return false;
      return true;
    }""")


@pytest.mark.usefixtures("start_screen")
def test_a_key_may_start_with_a_zero_but_its_halves_must_belong_together(window):
    """WebKit on Linux refuses the first in PKCS #8, and Firefox imports the second."""
    private = bytes(range(32))
    is_read = "async (hex) => !!(await (await import('./signing/player-key.js')).keyInLink(hex))"
    assert window.evaluate(is_read, (public(SigningKey(private)) + private).hex())
    assert not window.evaluate(is_read, (public(key_numbered(2)) + private).hex())


@pytest.mark.usefixtures("start_screen")
def test_a_quiet_stream_waits_and_a_busy_reader_gets_all_of_a_burst(window, site):
    table = site.table(players=["Zoë", "Bø", "思远", "🂡 Di"])
    request = {"gameId": table.id, "token": table.tokens[0], "fromPosition": 1}
    window.evaluate(
        """async (request) => {
          const { stream } = await import("./api.js");
          const set = window.setTimeout;
          window.setTimeout = (wake) => set(wake);  // Any patience runs out at once.
          window.replies = await stream("WatchGame", request);
          window.first = replies.next();
          await new Promise((resolve) => set(resolve, 50));
          window.setTimeout = set;
        }""",
        request,
    )
    sent = []
    for _ in range(8):
        table.move()
        sent.append(table.update(0))
    read = window.evaluate("""async () => {
      const read = [await first];
      while (read.length < 8) read.push(await replies.next());
      return read.map(({ value }) => value.update);
    }""")
    assert [each["view"] for each in read] == [each["view"] for each in sent]


@pytest.mark.usefixtures("start_screen")
def test_a_refused_stream_keeps_every_letter_of_its_message(window):
    refusal = """async (name, request) => (await import("./api.js")).collect(name, request)
        .catch(({ reason, message }) => [reason, message])"""
    reason, message = window.evaluate(refusal, "WatchGame", {"Zoë思": 1})
    assert reason == "MALFORMED_REQUEST"
    assert "Zoë思" in message
    assert window.evaluate(refusal, "WatchNothing", {})[0] == "UNSUPPORTED_CALL"


def test_the_styles_need_nothing_that_safari_16_lacks():
    folders = [ROOT / "clients/web/tablewright_web", ROOT / "replay/tablewright_replay/page"]
    styles = "".join(path.read_text() for folder in folders for path in folder.rglob("*.css"))
    rules = re.sub(r"/\*.*?\*/", "", styles, flags=re.DOTALL)
    assert "light-dark(" not in rules
    assert rules.count("user-select:") == 2 * rules.count("-webkit-user-select:")
