"""Ginny-O's controls under a hasty finger, and while a move is being sent."""

from playwright.sync_api import expect

from tests.web.people import Person
from tests.web.tables import PHONE, prompt
from tests.web.test_ginny_o import POINTS, drafted, lay_opening, opening, square, tile
from tests.web.test_presses import Hasty

GAP_MS = 200


def hasty_player(site, visit, *held):
    table, seat, cards = opening(site, *held)
    person = Hasty(visit, table.link(seat), **PHONE)
    expect(prompt(person.page)).to_have_text("Your turn")
    person.wait()
    return person, cards


def double_tap(person, control):
    box = control.bounding_box()
    for pause_ms in (GAP_MS, 1000):
        person.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        person.wait(pause_ms)


def test_a_double_tap_lays_a_tile_once_and_takes_it_back_once(site, visit):
    person, cards = hasty_player(site, visit)
    person.tap(tile(person, cards[0]))
    double_tap(person, square(person, "g8"))
    assert drafted(person) == ["g8: 2 of clubs"]
    person.tap(square(person, "h8"))
    double_tap(person, tile(person, cards[1]))
    assert drafted(person) == ["g8: 2 of clubs", "h8: 2 of diamonds"]
    double_tap(person, person.button("Take back"))
    assert drafted(person) == person.applied() == []
    expect(person.button("Cancel")).to_have_count(0)


def test_a_double_tap_on_a_jokers_name_presses_no_button_below_it(site, visit):
    person, cards = hasty_player(site, visit, "0", ("8C", "8H", "JK"))
    person.tap(square(person, "g8"))
    for card in cards:
        person.tap(tile(person, card))
    person.wait()
    double_tap(person, person.button("joker as 8 of diamonds"))
    assert drafted(person)[2:] == ["i8: joker as 8 of diamonds"]
    assert person.applied() == []


def test_a_tap_that_was_meant_for_ones_own_play_does_not_send_the_hint(site, visit):
    person, cards = hasty_player(site, visit)
    person.tap(square(person, "g8"))
    for card in cards:
        person.tap(tile(person, card))
    person.wait()
    person.tap(person.button("Hint"))
    while "Hint:" not in person.page.locator("#controls").text_content():
        person.wait(1)
    person.tap(person.page.locator("#controls .commit"))
    assert person.applied() == []


def test_nothing_changes_the_draft_while_it_is_being_sent(site, visit):
    table, seat, cards = opening(site)
    person, held = Person(visit, table, seat), []
    page = person.page
    page.route("**/Apply", lambda route: held.append(route))
    lay_opening(person, cards)
    person.use(f"Play for {POINTS}")
    expect(prompt(page)).to_have_text("Sending your move…")
    laid = drafted(person)
    assert len(laid) == 3

    spare = page.locator(".rack.own [aria-pressed]").first
    for control in (person.button("Take back"), square(person, "g8"), spare):
        expect(control).to_be_disabled()
        control.click(force=True)
    person.button("Take back").press("Enter")
    page.locator(".rack.own .out").first.click(force=True)
    for dragged in (spare, square(person, "h8")):
        dragged.drag_to(square(person, "a1"), force=True)
    for key in ("Enter", "Backspace", "Escape", "Control+Enter"):
        square(person, "i8").press(key)
    assert drafted(person) == laid
    expect(page.locator(".rack.own [aria-pressed=true]")).to_have_count(0)

    [route] = held
    route.continue_()
    expect(page.locator("#table .laid")).to_have_count(3)
