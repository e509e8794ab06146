"""People at the web table, each with one way to work it, and the checks that follow a whole game."""

import json
import re
import time

from playwright.sync_api import expect

from tests.web.tables import PHONE, audit, entries_in, prompt, sit_down

# Keeps every byte of every reply, streams too, as it arrives.
OVERHEAR = """{
    const send = fetch;
    window.overheard = [];
    window.fetch = async (url, options) => {
        const response = await send(url, options);
        const reply = { url: String(url), asked: String(options.body), bytes: "" };
        overheard.push(reply);
        const write = (chunk) => chunk.forEach((byte) => (reply.bytes += String.fromCharCode(byte)));
        response.clone().body.pipeTo(new WritableStream({ write })).catch(() => {});
        return response;
    };
    window.XMLHttpRequest = class extends XMLHttpRequest {
        reply = { asked: "", bytes: "" };
        constructor() {
            super();
            // Ahead of the page's own listeners, which may end the call and so empty its text.
            const hear = () => {
                for (const character of this.responseText.slice(this.reply.bytes.length))
                    this.reply.bytes += String.fromCharCode(character.charCodeAt(0) & 255);
            };
            for (const event of ["readystatechange", "progress"]) this.addEventListener(event, hear);
        }
        open(method, url) {
            overheard.push(Object.assign(this.reply, { url }));
            super.open(method, url);
        }
    };
}"""
# The page ignores a press on a control that has only just come, and a test presses sooner than any
# person. So as each press begins, the page's one look at its clock finds that seconds have passed.
UNHURRIED = """{
    let waited = 0;
    for (const type of ["pointerdown", "keydown"])
        addEventListener(type, ({ key = " " }) => {
            if (key !== " " && key !== "Enter") return;
            const { now } = performance;
            performance.now = () => {
                performance.now = now;
                return performance.now() + (waited += 2000);
            };
        }, true);
}"""
# Painting is most of what a game costs, so the screens are no larger than they must be.
SCREENS = {
    "tap": PHONE,
    "mouse": {"viewport": {"width": 920, "height": 700}},
    "keyboard": {"viewport": {"width": 640, "height": 300}},
    "watch": {"viewport": {"width": 320, "height": 100}},
}
RANKS = {"T": "10", "J": "jack", "Q": "queen", "K": "king", "A": "ace"}
SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}


def set_pace(window, ms):
    """In WebKit or Firefox, where no script can run before the page's own. Any pace will do."""
    window.until("!document.querySelector('#game').hidden")
    choose = """(ms) => {
        const pace = document.querySelector("#pace");
        pace.add(new Option("", ms, false, true));
        pace.dispatchEvent(new Event("change"));
    }"""
    window.evaluate(choose, ms)


def stop_waiting(window):
    """From now until the page is left, it takes a press on a control that has only just come."""
    window.evaluate(f"() => {UNHURRIED}")


def spoken(card):
    """As a screen reader says it."""
    return "joker" if card == "JK" else f"{RANKS.get(card[0], card[0])} of {SUITS[card[1]]}"


def written(number):
    """The notation for a card's number in cards.proto."""
    suit, rank = divmod(number - 1, 13)
    return "JK" if number == 53 else "23456789TJQKA"[rank] + "CDHS"[suit]


class Person:
    """`who` is a seat, "spectator" or "host". `way` is a key of SCREENS.

    Where players sign, it sits down, and the table is given the seat's real token.
    """

    def __init__(self, visit, table, who, way="mouse"):
        self.who, self.way = who, way
        self.page = visit(
            table.link(who),
            before=lambda page: page.add_init_script(OVERHEAR),
            **SCREENS[way],
        )
        self.page.set_default_timeout(60_000)
        if who == "host":
            self.page.locator("#close-invitations").click()
        if ".invited" in table.tokens[who]:
            sit_down(self.page)
            table.tokens[who] = next(reply["token"] for _, reply in self.replies("Sit"))
        if way == "watch":
            # Only its replies matter until the end.
            self.page.locator("#play-area").evaluate("(area) => (area.hidden = true)")

    def button(self, name):
        return self.page.locator("#play-area").get_by_role("button", name=name, exact=True)

    def use(self, control):
        """A string is a button's name."""
        control = self.button(control) if isinstance(control, str) else control
        if self.way == "keyboard":
            control.press("Enter")
        elif self.way == "tap":
            control.tap()
        else:
            control.click()

    def await_turn(self):
        expect(prompt(self.page)).to_have_text("Your turn")

    def sends(self):
        """A context that ends once the server has answered this page's move."""
        return self.page.expect_response("**/Apply")

    def replies(self, call=""):
        """Each with its request, unless it is part of a stream."""
        for reply in self.page.evaluate("overheard"):
            if not reply["url"].endswith(call):
                continue
            data = reply["bytes"].encode("latin-1")
            if not reply["url"].endswith(("WatchGame", "GetRecord")):
                yield reply["asked"], json.loads(data)
                continue
            while len(data) >= 5 and len(data) >= (end := 5 + int.from_bytes(data[1:5])):
                yield "", json.loads(data[5:end])
                data = data[end:]


def turns(table, people):
    """Each person in turn, with the update and the move that a hint would give, until the game ends."""
    while "outcome" not in (update := table.update()):
        if "turn" not in update or update["turn"] in update.get("botSeats", []):
            time.sleep(0.02)
            continue
        person = people[update["turn"]]
        request = {"state": update["state"], "token": table.tokens[person.who]}
        text = table.site.call("SuggestAction", **request)["text"]
        # The reply to a move comes before its drawing, so "Your turn" may still be the last turn's.
        person.page.wait_for_function(
            "(digest) => overheard.some((reply) =>"
            " reply.url.endsWith('ListLegalActions') && reply.bytes.includes(digest))",
            arg=update["receipt"]["digest"],
        )
        person.await_turn()
        with person.sends() as sent:
            yield person, update, text
        assert sent.value.ok


def cards_in(data):
    """Every card that some JSON names. What a joker stands for is no card of anyone's."""
    if isinstance(data, str):
        words = re.split("[ @.,]", data.removeprefix("CARD_").replace("JOKER", "JK"))
        return {word for word in words if re.fullmatch("[2-9TJQKA][CDHS]|JK", word)}
    if isinstance(data, dict):
        data = [] if data.get("joker") else list(data.values())
    return set().union(*map(cards_in, data)) if isinstance(data, list) else set()


def check_game(people, folder, known_to):
    """Audit a game that is over from its downloads, and look for hidden cards in all that was sent.

    `known_to(who, entries)` gives for each entry of the record the cards that its replies may name.
    """
    verdict = audit([person.page for person in people], folder)
    assert verdict["finished"]
    if verdict["signing"]:
        assert [check["signed_every_move"] for check in verdict["player_keys"]] == [True]
    [record] = folder.glob("*.record.jsonl")
    entries = entries_in(record)
    for person in people:
        known, positions, named = list(known_to(person.who, entries)), set(), set()
        for asked, reply in person.replies():
            # A refusal has no position. It is of the turn that the page has last heard of.
            receipt = reply.get("update", reply).get("receipt")
            position = receipt.get("position", 0) if receipt else max(positions, default=0)
            positions.add(position)
            if position < len(entries) - 1:
                # A refusal may repeat what the player has just called a joker.
                echoed = set(re.findall(r"JK=(\w\w)@", asked))
                assert cards_in(reply) <= known[position] | echoed, (person.who, reply)
                named |= cards_in(reply)
        assert positions == set(range(len(entries)))
        assert named
    return entries
