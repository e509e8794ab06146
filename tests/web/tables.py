"""Setting up tables behind the page's back, and reading what the page shows of them."""

import base64
import json
import re
import urllib.request
from urllib.parse import parse_qsl, urlsplit

from google.protobuf.json_format import MessageToDict, ParseDict
from playwright.sync_api import expect

from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.log_pb2 import Entry
from tests.servers import run_command
from tests.signing.players import Player

SERVICE = "tablewright.v1.RefereeService"
LAN_NAME = "table.test"
"""The browser takes it to loopback, but treats it as any plain HTTP site on a home network."""
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
NAMES = ["Ann", "Bo", "Cy", "Di"]
BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage", "indexedDB"])
    Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } })"""

FILL_STORAGE = """
    Storage.prototype.setItem = () => { throw new DOMException("", "QuotaExceededError"); };
    IDBObjectStore.prototype.put = function () { this.transaction.abort(); }"""


class Site:
    """A running server, called in JSON as the page calls it."""

    def __init__(self, server, api_key=None):
        self.server, self.url = server, server.url
        self._headers = {"content-type": "application/json"}
        if api_key:
            self._headers["authorization"] = f"Bearer {api_key}"

    def call(self, name, **request):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        body = json.dumps(request).encode()
        asked = urllib.request.Request(f"{self.url}/{SERVICE}/{name}", body, self._headers)
        with opener.open(asked, timeout=60) as reply:
            return json.load(reply)

    def table(self, ruleset="pepper", players=NAMES, bots=(), **request):
        """Other arguments are fields of CreateGame, such as `table_rules={"hand_limit": "1"}`."""
        seats = [{"seat": seat} for seat in bots]
        created = self.call("CreateGame", ruleset=ruleset, players=players, bots=seats, **request)
        return Table(self, created)

    def signing_table(self, ruleset="pepper", players=NAMES, **request):
        """As the form makes it for several people."""
        return self.table(ruleset, players, players_sign=True, hints="HINTS_QUICK", **request)

    def round(self, **request):
        """Two tables of Pepper for two, with the same deals."""
        each = {"ruleset": "pepper", "players": NAMES[:2]} | request
        games = self.call("CreateGames", requests=[each, each], same_deals=True)["games"]
        return [Table(self, created) for created in games]


class _Stub:
    """A site's calls, as `Player` makes them."""

    def __init__(self, site):
        self._site = site

    def __getattr__(self, name):
        reply_type = getattr(pb, f"{name}Response")
        return lambda asked: ParseDict(self._site.call(name, **MessageToDict(asked)), reply_type())


class Table:
    """A refereed game. `who` is a seat, "spectator" or "host"."""

    def __init__(self, site, created):
        self.site, self.id, tokens = site, created["gameId"], created["tokens"]
        self._round = created["setup"].get("round")
        self.tokens = dict(enumerate(tokens.pop("seats"))) | tokens

    def link(self, who, *, hosting=False):
        host = f"&host={self.tokens['host']}" if hosting else ""
        return f"{self.site.url}/#game={self.id}&token={self.tokens[who]}{host}"

    def player(self, seat, key=None):
        """Someone who signs for a seat with no page."""
        created = pb.CreateGameResponse(game_id=self.id, setup={"round": self._round})
        return Player(_Stub(self.site), created, seat, key, self.tokens[seat])

    def update(self, who="host"):
        return self.site.call("GetGame", game_id=self.id, token=self.tokens[who])["update"]

    def apply(self, who, text, **fields):
        request = {"state": self.update()["state"], "token": self.tokens[who]} | fields
        return self.site.call("Apply", action={"text": text}, **request)["update"]

    def idle(self, positions):
        """The host pauses and resumes, for this many positions."""
        for text in ["pause", "resume"] * (positions // 2):
            self.apply("host", text)

    def move(self, text=None):
        """The seat to move, which must be a person's, makes this move or the one that a hint gives."""
        update = self.update()
        request = {"state": update["state"], "token": self.tokens[update["turn"]]}
        action = {"text": text} if text else self.site.call("SuggestAction", **request)["action"]
        return self.site.call("Apply", action=action, **request)["update"]


def prompt(page):
    """The line that says what the game waits for, such as "Your turn"."""
    return page.locator("#waiting-for")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def confirm(page, verb):
    page.locator("#confirm").get_by_role("button", name=verb).click()


def sit_down(page):
    press(page, "Take my seat")
    expect(page.locator("#role")).not_to_have_text(re.compile("^$|watching|the host"))
    return page


def links(page):
    """The links in the host's dialog, by whom they are for."""
    expect(page.locator("#links")).to_be_visible()
    return {
        field.get_attribute("aria-label").removeprefix("Link for "): field.input_value()
        for field in page.locator("#links input").all()
    }


def host_link(page):
    """The link for another device, from the host's open dialog."""
    expect(page.locator("#links")).to_be_visible()
    if page.locator("#host-link").get_attribute("open") is None:
        page.get_by_text("Host from another device").click()
    return page.get_by_label("Host link", exact=True).input_value()


def new_tab(page, url):
    tab = page.context.new_page()
    tab.goto(url)
    return tab


def setup_of(site, page):
    """What the server has for the game in the page's address."""
    link = dict(parse_qsl(urlsplit(page.url).fragment))
    return site.call("GetGame", game_id=link["game"], token=link["token"])["setup"]


def download(page, button, folder):
    with page.expect_download() as started:
        press(page, button)
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def entries_in(record):
    lines = [json.loads(line) for line in record.read_text().splitlines()[1:-1]]
    return [Entry.FromString(base64.b64decode(line["entry"])) for line in lines]


def audit(pages, folder):
    """Run the end screen's command on its downloads, with every page's receipt. Return the verdict."""
    expect(pages[0].locator("#result")).to_be_visible()
    for button in ("Record", "Receipt", "Public keys"):
        download(pages[0], button, folder)
    if pages[0].locator("#save-key").is_visible():
        download(pages[0], "My key", folder)
    program, *arguments = pages[0].locator("#audit-command").text_content().split()
    assert program == "tablewright"
    for number, page in enumerate(pages[1:]):
        arguments += ["--receipt", download(page, "Receipt", folder / str(number))]
    done = run_command(*arguments, "--json", cwd=folder)
    assert done.returncode == 0, done.stdout + done.stderr
    [verdict] = json.loads(done.stdout)["games"]
    return verdict
