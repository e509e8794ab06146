"""Ginny-O, played at the web table."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.people import Person, cards_in, check_game, spoken, turns, written
from tests.web.tables import NAMES, confirm, press

PLAY = re.compile(r"^Play for \d+$")
SMALL_BOARD = "R..B..R/.Y...Y./..G.G../B..*..B/..G.G../.Y...Y./R..B..R"
POINTS = 3 * 2
"""For the twos of `opening`. No square from g8 to i8 gives a bonus."""


def square(person, name):
    return person.page.locator(f'[role=gridcell][aria-label^="{name}:"]')


def tile(person, card):
    """The first such tile on the rack that is neither picked nor laid."""
    name = f'[aria-label="{spoken(card[:2])}"]'
    return person.page.locator(f".rack.own [aria-pressed=false]:has({name})").first


def said(person):
    return person.page.locator("#controls .prompt")


def drafted(person):
    cells = person.page.locator('[role=gridcell][aria-label$="yours to take back"]')
    return cells.evaluate_all("(all) => all.map((cell) => cell.ariaLabel.split(',')[0])")


def name_joker(person, card):
    controls = person.page.locator("#controls")
    choices = controls.get_by_role("button", name=f"joker as {spoken(card)}", exact=True)
    if not choices.count():
        person.use(controls.locator("summary"))
    person.use(choices.first)


def make(person, text):
    verb, *words = text.split()
    if verb == "exchange":
        person.use("Exchange")
        for card in words:
            person.use(tile(person, card))
        person.use(f"Exchange {len(words)} tile{'s' * (len(words) > 1)}")
    elif verb == "play":
        for card, name in (word.split("@") for word in words):
            if person.way == "keyboard":
                square(person, name).press_sequentially("*" if "=" in card else card.lower())
            else:
                person.use(tile(person, card))
                person.use(square(person, name))
            if "=" in card:
                name_joker(person, card[-2:])
        person.use(person.button(PLAY))
    else:
        person.use({"pass": "Pass", "done": "End turn"}[verb])


def known_to(who, entries):
    """One's own rack, the tiles that have just left it, and the board."""
    rack, board = [], set()
    for entry in entries:
        known = set(rack)
        for event in (event.ginny_o for event in entry.events):
            for drawn in (event.rack_drawn, event.drew):
                rack += map(written, drawn.tiles if drawn.seat == who else [])
            for card in event.exchanged.tiles if event.exchanged.seat == who else []:
                rack.remove(written(card))
            for each in event.played.placements:
                board.add(written(each.card))
                if event.played.seat == who:
                    rack.remove("JK" if each.joker else written(each.card))
        yield known | set(rack) | board


def opening(site, seed="173", cards=("2C", "2D", "2H"), **rules):
    """A table whose first player holds these cards. With the twos, the first hint is a play."""
    table = site.table("ginny-o", NAMES[:2], table_rules=rules, labels={"seed": seed})
    seat = table.update()["turn"]
    assert set(cards) <= cards_in(table.update(seat)["view"]["ginnyO"]["rack"])
    return table, seat, cards


def test_two_people_play_a_game_that_passes_the_audit_and_shows_no_hidden_tile(
    site, visit, tmp_path
):
    table, _, _ = opening(site, board=SMALL_BOARD, idle_round_limit="2")
    people = [Person(visit, table, 0, "tap"), Person(visit, table, 1, "keyboard")]
    onlookers = [Person(visit, table, who, "watch") for who in ("spectator", "host")]
    for person, _, text in turns(table, people):
        with person.page.expect_request("**/Apply") as asked:
            make(person, text)
        assert sorted(asked.value.post_data_json["action"]["text"].split()) == sorted(text.split())
    check_game(people + onlookers, tmp_path, known_to)


def test_where_players_sign_the_tiles_are_signed_in_the_order_that_they_were_laid(
    site, visit, tmp_path
):
    table = site.signing_table("ginny-o", NAMES[:2], table_rules={"board": SMALL_BOARD})
    people = [Person(visit, table, 0, "tap"), Person(visit, table, 1)]
    has_played = False
    for person, _, text in turns(table, people):
        verb, *words = text.split()
        if has_played:
            press(person.page, "Resign")
            confirm(person.page, "Resign")
            continue
        with person.page.expect_request("**/Apply") as asked:
            make(person, " ".join([verb, *reversed(words)]))
        assert asked.value.post_data_json["action"]["text"].split() == [verb, *reversed(words)]
        has_played = verb == "play"
    check_game(people, tmp_path, known_to)


def test_a_draft_shows_its_reason_or_its_points_and_can_be_taken_back(site, visit):
    table, seat, cards = opening(site, several_plays="true")
    person = Person(visit, table, seat)
    person.use(square(person, "a1"))
    person.use(square(person, "a1"))
    for card in cards:
        person.use(tile(person, card))
    expect(said(person)).to_contain_text("The first play must cover the centre, h8.")
    expect(person.button("Play")).to_be_disabled()
    assert drafted(person) == [f"a{row}: {spoken(card)}" for row, card in enumerate(cards, 1)]

    person.use(square(person, "a3"))
    assert len(drafted(person)) == 2
    square(person, "a2").drag_to(square(person, "h8"))
    square(person, "a1").drag_to(said(person))
    assert drafted(person) == [f"h8: {spoken(cards[1])}"]
    tile(person, cards[0]).drag_to(square(person, "g8"))
    tile(person, cards[2]).drag_to(square(person, "i8"))
    expect(person.button(f"Play for {POINTS}")).to_be_enabled()

    table.apply("host", "pause")
    expect(person.page.locator("#controls button")).to_have_count(0)
    table.apply("host", "resume")
    person.use(f"Play for {POINTS}")
    expect(said(person)).to_contain_text("Play again in the section at")
    expect(person.button("Exchange")).to_have_count(0)
    person.use("End turn")

    expect(person.page.locator("#extra .reason")).to_contain_text(f"+{POINTS}")
    expect(person.page.locator("#table .laid")).to_have_count(3)
    assert table.update()["turn"] == 1 - seat


def test_a_keyboard_alone_lays_a_play_and_takes_a_tile_back(site, visit):
    table, seat, cards = opening(site)
    person = Person(visit, table, seat, "keyboard")
    keyboard = person.page.keyboard
    person.button("Hint").press("Tab")
    expect(square(person, "h8")).to_be_focused()
    keyboard.press("ArrowLeft")
    keyboard.type("".join(cards))
    expect(square(person, "j8")).to_be_focused()
    keyboard.press("Backspace")
    assert drafted(person) == [f"g8: {spoken(cards[0])}", f"h8: {spoken(cards[1])}"]
    person.use(tile(person, cards[2]))
    # A screen reader hears the points too.
    spoken_aloud = person.page.locator("body > [aria-live]")
    expect(spoken_aloud).to_contain_text(f"This play scores {POINTS} points.")
    square(person, "h8").press("Escape")
    assert drafted(person) == []

    expect(person.page.locator("#extra .keyboard")).to_contain_text("Ctrl Enter")
    keyboard.press("Control+Enter")
    keyboard.type("".join(cards))
    with person.sends():
        keyboard.press("Control+Enter")
    update = table.update()
    assert (update["position"], update["scores"][seat]) == (1, POINTS)


def test_a_joker_is_offered_the_cards_that_fit_and_may_be_any_other(site, visit):
    table, seat, (*pair, _) = opening(site, "0", ("8C", "8H", "JK"))
    person = Person(visit, table, seat, "tap")
    person.use("Zoom")
    assert square(person, "h8").bounding_box()["width"] > 40
    person.use(square(person, "g8"))
    for card in ["JK", *pair]:
        person.use(tile(person, card))
    expect(square(person, "h8")).to_be_in_viewport()

    likely = person.page.get_by_role("group", name="Likely cards").get_by_role("img")
    expect(likely).to_have_count(2)
    assert [each.get_attribute("aria-label") for each in likely.all()] == [
        f"joker as {spoken(card)}" for card in ("8D", "8S")
    ]
    name_joker(person, pair[0])
    expect(said(person)).to_contain_text("A set cannot repeat a suit")
    assert person.page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_hint_is_laid_as_a_draft_and_is_not_played(site, visit):
    table, seat, _ = opening(site)
    hint = site.call("SuggestAction", state=table.update()["state"], token=table.tokens[seat])
    person = Person(visit, table, seat)
    person.use("Hint")
    expect(person.button(PLAY)).to_be_enabled()
    assert [cell.split(":")[0] for cell in drafted(person)] == re.findall(r"@(\w+)", hint["text"])
    expect(said(person)).to_contain_text(re.compile(r"Hint: play .+ from \w+ to \w+\."))
    assert "position" not in table.update()
    person.use("Take back")
    assert drafted(person) == []
    expect(said(person)).not_to_contain_text("Hint")


def lay_opening(person, cards):
    person.use(square(person, "g8"))
    for card in cards:
        person.use(tile(person, card))


@pytest.mark.parametrize(
    "fail",
    [
        lambda route: route.abort(),
        lambda route: route.fulfill(status=500, json={"reason": "INTERNAL_ERROR", "message": "!"}),
    ],
    ids=["unreachable", "broken"],
)
def test_a_failed_check_says_so_leaves_play_on_and_is_tried_again(site, visit, fail):
    table, seat, cards = opening(site)
    person = Person(visit, table, seat)
    person.page.route("**/CheckAction", fail)
    lay_opening(person, cards)
    expect(said(person)).to_have_text("This play could not be checked yet. You can still send it.")
    expect(person.button("Play")).to_be_enabled()
    person.page.unroute("**/CheckAction")
    expect(person.button(f"Play for {POINTS}")).to_be_enabled()


def test_take_back_and_end_turn_each_keep_a_place_of_their_own(site, visit):
    table, seat, cards = opening(site, several_plays="true")
    person = Person(visit, table, seat, "tap")
    lay_opening(person, cards)
    places = [person.button(name).bounding_box() for name in ("Take back", "Exchange")]
    person.use(f"Play for {POINTS}")
    expect(person.button("End turn")).to_be_enabled()
    expect(person.button("Take back")).to_be_disabled()
    assert [person.button(name).bounding_box() for name in ("Take back", "End turn")] == places

    person.use(person.page.locator(".rack.own button").first)
    person.use(square(person, "a1"))
    expect(person.button("End turn")).to_be_disabled()
    for _ in range(2):
        person.page.touchscreen.tap(places[0]["x"] + 20, places[0]["y"] + 20)
    assert drafted(person) == []
    assert sum(bool(asked.count("requestId")) for asked, _ in person.replies()) == 1


def test_a_click_survives_a_check_that_is_answered_while_the_button_is_down(site, visit):
    table, seat, cards = opening(site)
    person = Person(visit, table, seat)
    held = []
    person.page.route("**/CheckAction", lambda route: held.append(route), times=1)
    person.use(square(person, "g8"))
    person.use(tile(person, cards[0]))
    tile(person, cards[1]).hover()
    person.page.mouse.down()
    while not held:
        person.page.wait_for_timeout(20)
    held[0].continue_()
    expect(person.page.locator("body > [aria-live]")).to_contain_text("would lie alone")
    person.page.mouse.up()
    assert len(drafted(person)) == 2
