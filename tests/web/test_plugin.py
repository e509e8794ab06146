"""Plug-ins' games at the web table: with a layout, with a picture, and with neither."""

import pytest
from playwright.sync_api import expect

from tests.plugins.installing import install, install_hearts, python_path
from tests.plugins.test_tutorial import FILES
from tests.servers import Server
from tests.web.people import Person, check_game, spoken, turns
from tests.web.tables import Site, audit, confirm, press

MARKUP = "<img src=x> <0> [JH]"
RUDE_DUEL = f"""
class Rude(Duel):
    def view(self, seats):
        return super().view(seats) | {{{MARKUP!r}: {MARKUP!r}}}
"""
EIGHTS_WITH_LEAVING = """
from tests.plugins.eights import Eights

class Leaving(Eights):
    verbs = (*Eights.verbs, "leave")

    def legal_actions(self):
        return ["leave", "draw"]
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


def picked(person):
    return person.page.locator("#play-area [aria-pressed=true]")


def is_in_reach(control):
    """Whether a finger can land on it, with no scrolling."""
    return control.evaluate(
        """(it) => {
            const { x, y, width, height } = it.getBoundingClientRect();
            const isHit = (dx, dy) => it.contains(document.elementFromPoint(x + dx, y + dy));
            return scrollY === 0 && [2, width - 2].every((dx) => isHit(dx, 8) && isHit(dx, 32));
        }"""
    )


def test_hearts_is_played_against_bots_and_shows_no_hidden_card(
    site, visit, tmp_path, install_for_audit
):
    install_for_audit(install_hearts(tmp_path / "plugins"))
    table = site.signing_table("hearts", bots=[1, 2, 3], table_rules={"target_score": "1"})
    onlookers = [Person(visit, table, who, "watch") for who in ("spectator", "host")]
    people = [Person(visit, table, 0, "tap")]
    for person, update, text in turns(table, people):
        verb, *cards = text.split()
        if verb == "pass":
            expect(person.page.locator("#status")).to_contain_text("Pass three cards to Bo.")
            for card in reversed(cards):
                expect(person.button("Pass to Bo")).to_be_disabled()
                person.use(spoken(card))
            person.use("Pass to Bo")
            continue
        trick = update["view"]["plugin"]["data"]["tricks"][-1]
        for place, card in enumerate(trick["cards"]):
            edge = ["south", "west", "north", "east"][(int(trick["leader"]) + place) % 4]
            shown = person.page.locator(f".played.{edge} .card")
            expect(shown).to_have_attribute("aria-label", spoken(card))
        person.use(f"Play {spoken(cards[0])}")
    check_game(people + onlookers, tmp_path, known_to)


def test_thirteen_cards_and_the_hands_last_trick_are_in_view_on_a_phone(site, visit):
    table = site.table("hearts")
    for _ in range(4 + 52):
        table.move()
    person = Person(visit, table, 0, "tap")
    person.await_turn()
    person.use(person.page.get_by_role("button", name="Got it"))
    cards = person.page.locator(".held button")
    expect(cards).to_have_count(13)
    for width, height in [(375, 553), (667, 331)]:
        person.page.set_viewport_size({"width": width, "height": height})
        assert all(card.bounding_box()["width"] >= 44 for card in cards.all())
        assert all(map(is_in_reach, [*cards.all(), person.button("Pass to Di")]))
        for played in person.page.locator(".played").all():
            expect(played).to_be_in_viewport(ratio=1)
    expect(person.page.locator(".played")).to_have_count(4)
    expect(person.page.locator(".winning")).to_have_count(1)


def test_a_hint_picks_its_cards_and_only_legal_cards_can_be_pressed(site, visit):
    table = site.table("hearts")
    first = Person(visit, table, 0, "keyboard")
    first.await_turn()
    first.use(first.page.locator("#prompt-action"))
    expect(picked(first)).to_have_count(3)
    expect(first.page.locator(".held [aria-disabled]")).to_have_count(10)
    with first.sends():
        first.use(first.page.locator("#controls .hinted"))
    for _ in range(3):
        table.move()

    leader = Person(visit, table, table.update()["turn"])
    expect(leader.page.locator(".held button")).to_have_accessible_name("Play 2 of clubs")
    expect(leader.page.locator(".held .barred")).to_have_count(12)


@pytest.fixture(scope="module")
def small_games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small-games")
    games = {
        "eights": "tests.plugins.eights:Eights",
        "pictured-hearts": "tests.plugins.pictured_hearts:PicturedHearts",
        "steps": "tests.server.failing_bots:Steps",
    }
    env = {"PYTHONPATH": python_path(install(folder, games) + install_hearts(folder))}
    with Server(folder / "data", "--http-port", 0, env=env) as server:
        yield Site(server)


def test_a_games_one_bot_is_offered_once_and_play_goes_on_if_it_fails(small_games, visit):
    page = visit(small_games.url)
    holder = page.get_by_label("Seat 2: played by")
    holder.select_option("Strong bot")
    page.get_by_role("radio", name="Steps").check()
    expect(holder.locator("option")).to_have_text(["Me", "Guest", "Quick bot"])
    expect(holder).to_have_value("quick")
    expect(page.get_by_text("A strong bot thinks ahead")).to_be_hidden()
    page.get_by_role("radio", name="Pepper").check()
    expect(holder.locator("option")).to_have_text(["Me", "Guest", "Quick bot", "Strong bot"])

    table = small_games.table("steps", ["Ann", "Bo"], bots=[1], table_rules={"fault": "raises"})
    person = Person(visit, table, 0, "tap")
    person.use("Hint")
    expect(person.page.get_by_text("failed to suggest a move")).to_be_visible()
    person.use("Step")
    expect(person.page.locator("#status")).to_contain_text("Bo (bot)")


def test_each_kind_of_action_in_a_layout_can_be_chosen(small_games, visit):
    person = Person(visit, small_games.signing_table("eights", ["Ann"]), 0, "tap")
    page = person.page

    def sends(name, text):
        with person.sends() as sent:
            person.use(name)
        assert (sent.value.request.post_data_json["action"]["text"], sent.value.ok) == (text, True)

    expect(page.locator("#status")).to_contain_text("Play <i>or</i> draw.")
    expect(page.locator(".centre small")).to_have_text("<b>Pile</b> <0>")
    for five in (1, 0):
        person.use(person.button("5 of diamonds").nth(five))
    sends("Lay the pair", "pair 5D 5D")
    expect(page.locator(".held .piece")).to_have_count(3)
    # The last of 144 bets, which the first page of actions does not hold.
    for word in (1, 2):
        page.get_by_label(f"Bet: word {word}").select_option("12")
    sends("Bet 12 12", "bet 12 12")
    expect(page.locator("#status")).to_contain_text("Ann bets 12 12.")
    person.use("8 of hearts")
    sends("Play 8 of hearts spades", "play 8H spades")
    sends("Play king of spades", "play KS")
    expect(page.locator(".held .piece")).to_have_count(1)
    sends("Draw a card", "draw")


def test_a_game_with_no_layout_shows_its_picture_and_takes_a_typed_move_if_the_list_fails(
    small_games, visit
):
    def refuse_long_lists(route):
        if route.request.post_data_json.get("pageSize"):
            return route.fulfill(status=400, json={"reason": "BAD_REQUEST", "message": "No."})
        return route.continue_()

    table = small_games.table("pictured-hearts")
    hands = [table.update(seat)["view"]["plugin"]["data"]["hands"][seat] for seat in (0, 1)]
    first = Person(visit, table, 0, "tap")
    expect(first.page.locator(".picture .line").first).to_have_text("Hand 1, passing left")
    for card in hands[0][-3:]:
        first.use(spoken(card))
    with first.sends():
        first.use(" ".join(["Pass", *map(spoken, hands[0][-3:])]))

    page = visit(
        table.link(1), before=lambda page: page.route("**/ListLegalActions", refuse_long_lists)
    )
    field = page.get_by_label("Or type a move")
    field.fill("pass 2C")
    field.press("Enter")
    expect(page.locator("#problem")).to_contain_text("A pass is three different cards")
    expect(field).to_have_value("pass 2C")
    field.fill(f"pass {' '.join(hands[1][-3:])}")
    with page.expect_response("**/Apply"):
        field.press("Enter")
    for seat, hand in enumerate(hands):
        assert table.update(seat)["view"]["plugin"]["data"]["passed"][seat] == hand[-3:]


def test_a_move_that_is_called_leave_is_signed_as_that_move(visit, tmp_path):
    folders = install(tmp_path / "plugins", {"eights": "leaving:Leaving"})
    (folders[0] / "leaving.py").write_text(EIGHTS_WITH_LEAVING)
    with Server(
        tmp_path / "data", "--http-port", 0, env={"PYTHONPATH": python_path(folders)}
    ) as it:
        table = Site(it).signing_table("eights", ["Ann"])
        person = Person(visit, table, 0)
        with person.sends() as sent:
            person.use("Leave")
        assert sent.value.json()["update"]["events"][0]["plugin"]["moved"]["action"] == {
            "verb": "leave"
        }
        person.await_turn()
        table.apply("host", "pause")
        press(person.page, "Let the bot play for me")
        confirm(person.page, "Leave")
        expect(person.page.locator("#scoreboard")).to_contain_text("away")
        person.page.close()


def test_the_tutorials_game_is_played_and_its_data_stays_text(visit, tmp_path, install_for_audit):
    folders = install(tmp_path / "plugins", {"duel": "duel:Rude"})
    (folders[0] / "duel.py").write_text(FILES["duel.py"] + RUDE_DUEL)
    install_for_audit(folders)
    with Server(tmp_path / "data", "--http-port", 0) as server:
        table = Site(server).table("duel", ["<b>Ann</b>", "<1>"])
        people = [Person(visit, table, 0, "tap"), Person(visit, table, 1)]
        for person, _, text in turns(table, people):
            hand = table.update(person.who)["view"]["plugin"]["data"]["hands"][person.who]
            words = ["-", *hand] if person.who else [*hand, "-"]
            expect(person.page.locator("#table dt")).to_have_text([MARKUP, "hands", "0", "1"])
            expect(person.page.locator("#table .word")).to_have_text([MARKUP, *words])
            expect(person.page.locator("#controls button")).to_have_count(len(hand))
            person.use(text.title())
        assert sum(audit([person.page for person in people], tmp_path)["scores"]) == 3
        expect(people[0].page.locator("#ending")).to_contain_text("The game is over: all played.")
        for person in people:
            person.page.close()
