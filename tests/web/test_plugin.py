"""Plug-ins' games, played at the web table from their lists of legal actions."""

import pytest
from playwright.sync_api import expect

from tests.plugins.installing import install, install_hearts, python_path
from tests.plugins.test_tutorial import FILES
from tests.servers import Server
from tests.web.people import Person, check_game, spoken, turns
from tests.web.tables import Site, audit

MARKUP = "<img src=x> <0> [JH]"
RUDE_DUEL = f"""
class Rude(Duel):
    def view(self, seats):
        return super().view(seats) | {{{MARKUP!r}: {MARKUP!r}}}
"""


def known_to(who, entries):
    """In one hand of Hearts: what one is dealt or passed, and what is played."""
    known = set()
    for entry in entries:
        for event in (event.plugin for event in entry.events):
            if event.dealt.seat == who:
                known.update(event.dealt.items)
            if event.moved.action.verb == "play":
                known.update(event.moved.action.words)
            if event.happened.name == "received" and event.happened.seat == who:
                known.update(event.happened.data["cards"])
        yield set(known)


@pytest.fixture
def install_for_audit(monkeypatch):
    return lambda folders: monkeypatch.setenv("PYTHONPATH", python_path(folders))


def test_hearts_is_played_against_bots_and_shows_no_hidden_card(
    site, visit, tmp_path, install_for_audit
):
    install_for_audit(install_hearts(tmp_path / "plugins"))
    table = site.table("hearts", bots=[1, 2, 3], table_rules={"target_score": "1"})
    people = [Person(visit, table, 0, "tap")]
    onlookers = [Person(visit, table, who, "watch") for who in ("spectator", "host")]
    for person, _, text in turns(table, people):
        verb, *cards = text.split()
        if verb == "pass":
            # Three of thirteen cards, which is more than the first page holds.
            expect(person.page.locator("#controls")).to_contain_text("286 moves fit")
            for card in reversed(cards):
                person.use(spoken(card))
        person.use(" ".join([verb.title(), *map(spoken, cards)]))
    check_game(people + onlookers, tmp_path, known_to)


def test_a_long_list_takes_a_hint_or_a_typed_move(site, visit):
    table = site.table("hearts")
    first = Person(visit, table, 0)
    first.use("Hint")
    expect(first.page.locator("#controls [aria-pressed=true]")).to_have_count(3)
    first.use(first.page.locator("#controls .hinted"))

    second = Person(visit, table, 1, "keyboard")
    cards = table.update(1)["view"]["plugin"]["data"]["hands"][1][-3:]
    field = second.page.get_by_label("Or type a move")
    field.fill("pass 2C")
    field.press("Enter")
    expect(second.page.locator("#problem")).to_contain_text("A pass is three different cards")
    expect(field).to_have_value("pass 2C")
    field.fill(f"pass {' '.join(cards)}")
    with second.sends():
        field.press("Enter")
    assert table.update(1)["view"]["plugin"]["data"]["passed"][1] == cards


def test_the_tutorials_game_is_played_and_its_data_stays_text(visit, tmp_path, install_for_audit):
    folders = install(tmp_path / "plugins", {"duel": "duel:Rude"})
    (folders[0] / "duel.py").write_text(FILES["duel.py"] + RUDE_DUEL)
    install_for_audit(folders)
    with Server(tmp_path / "data", "--http-port", 0) as server:
        table = Site(server).table("duel", ["<b>Ann</b>", "<1>"])
        people = [Person(visit, table, 0, "tap"), Person(visit, table, 1)]
        for person, _, text in turns(table, people):
            hand = table.update(person.who)["view"]["plugin"]["data"]["hands"][person.who]
            name = ["<b>Ann</b>", "<1>"][person.who]
            expect(person.page.locator("#table dt")).to_have_text([MARKUP, "hands", name])
            expect(person.page.locator("#table .word")).to_have_text([MARKUP, *hand])
            expect(person.page.locator("#controls button")).to_have_count(len(hand))
            person.use(text.title())
        assert sum(audit([person.page for person in people], tmp_path)["scores"]) == 3
        expect(people[0].page.locator("#ending")).to_have_text("The game is over: all played.")
        for person in people:
            person.page.close()
