"""No control acts on a press that was meant for what stood there before."""

import pytest
from playwright.sync_api import expect

from tests.web.tables import NAMES, PHONE, prompt

SLOWEST_DOUBLE_TAP_MS = 500
COUNT_CALLS = """{
    const send = fetch;
    window.applied = [];
    window.fetch = (url, options) => {
        if (url.endsWith("/Apply")) applied.push(JSON.parse(options.body).action.text);
        return send(url, options);
    };
}"""


class Hasty:
    """A person whose page has a clock that moves only when the test says so."""

    def __init__(self, visit, link, **settings):
        def before(page):
            page.clock.install()
            page.add_init_script(COUNT_CALLS)

        self.page = visit(link, hasty=True, before=before, **settings)
        self.touches = settings.get("has_touch", False)
        expect(self.page.locator("#game")).to_be_visible()
        self.page.clock.pause_at(self.page.evaluate("Date.now()") / 1000 + 5)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def wait(self, ms=2 * SLOWEST_DOUBLE_TAP_MS):
        self.page.clock.run_for(ms)

    def tap(self, control):
        # It has no box if a reply redraws it just as it is measured.
        box = control.bounding_box() or control.bounding_box()
        point = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        (self.page.touchscreen.tap if self.touches else self.page.mouse.click)(*point)

    def applied(self):
        return self.page.evaluate("applied")


def last_to_bid(site):
    table = site.table(players=NAMES[:2])
    return table, table.move("pass")["turn"]


def laying_twos(site, visit):
    """A Ginny-O player who has laid two tiles in no time at all."""
    table = site.table("ginny-o", NAMES[:2], labels={"seed": "173"})
    person = Hasty(visit, table.link(table.update()["turn"]), viewport=PHONE["viewport"])
    expect(prompt(person.page)).to_have_text("Your turn")
    person.wait()
    person.page.locator('[aria-label^="g8:"]').scroll_into_view_if_needed()
    for key in ("square g8", "slot 0", "slot 1"):
        person.tap(person.page.locator(f'[data-key="{key}"]'))
    expect(person.page.locator(".drafted")).to_have_count(2)
    return person


@pytest.mark.parametrize(
    ("screen", "server_ms", "gap_ms"), [(PHONE, 0, 500), (PHONE, 450, 500), ({}, 0, 50)]
)
def test_a_double_tap_on_the_last_bid_names_no_trump(site, visit, screen, server_ms, gap_ms):
    table, seat = last_to_bid(site)
    person, held = Hasty(visit, table.link(seat), **screen), []
    expect(prompt(person.page)).to_have_text("Your turn")
    person.wait()
    person.page.route("**/Apply", lambda route: held.append(route), times=1)
    person.tap(person.page.locator('[data-key="bid big"]'))
    expect(person.button("Pass")).to_be_disabled()
    person.wait(server_ms)
    while not held:
        person.page.wait_for_timeout(20)
    held[0].continue_()

    expect(person.button("hearts")).to_be_enabled()
    person.wait(gap_ms - server_ms)
    person.tap(person.button("hearts"))
    assert person.applied() == ["bid big"]
    # The tap that was ignored puts off no other.
    person.wait(SLOWEST_DOUBLE_TAP_MS + 1 - (gap_ms - server_ms))
    person.tap(person.button("hearts"))
    assert person.applied() == ["bid big", "trump H"]


def test_a_control_that_comes_as_another_player_moves_waits_to_be_seen(site, visit):
    table = site.table(players=NAMES[:2])
    person = Hasty(visit, table.link(1 - table.update()["turn"]), **PHONE)
    person.wait()
    table.move("bid 1")
    expect(person.button("Pass")).to_be_enabled()
    person.wait(200)
    person.tap(person.button("Pass"))
    assert person.applied() == []


def test_each_click_with_no_finger_and_no_key_is_a_press_of_its_own(site, visit):
    table, seat = last_to_bid(site)
    person = Hasty(visit, table.link(seat))
    devtools = person.page.context.new_cdp_session(person.page)
    for text in ("bid big", "trump H"):
        control = person.page.locator(f'[data-key="{text}"]')
        expect(control).to_be_enabled()
        person.wait()
        # An access key's character alone gives a bare click, as a screen reader may.
        control.evaluate("(control) => (control.accessKey = 'x')")
        devtools.send(
            "Input.dispatchKeyEvent",
            {"type": "char", "modifiers": 1, "text": "x", "unmodifiedText": "x"},
        )
    assert person.applied() == ["bid big", "trump H"]


def test_a_tap_to_hand_a_seat_over_does_not_give_it_back_if_its_guest_has_just_left(site, visit):
    table, _ = last_to_bid(site)
    table.apply("host", "pause")
    host = Hasty(visit, table.link("host"))
    host.page.locator("#absent-guests").evaluate("(details) => (details.open = true)")
    host.button("Let the bot play for Bo").scroll_into_view_if_needed()
    host.wait()
    table.apply(1, "leave")
    host.tap(host.button("Give Bo the seat back"))
    assert host.applied() == []


def test_a_double_tap_on_take_back_does_not_press_what_takes_its_place(site, visit):
    person = laying_twos(site, visit)
    while "Checking" in person.page.locator("#controls").text_content():
        person.wait(20)
    person.button("Take back").scroll_into_view_if_needed()
    person.wait()
    person.tap(person.button("Take back"))
    person.wait(200)
    person.tap(person.button("Exchange"))
    expect(person.page.locator(".drafted")).to_have_count(0)
    expect(person.button("Cancel")).to_have_count(0)


def test_an_enter_that_is_held_or_doubled_does_not_follow_the_focus(site, visit):
    table, seat = last_to_bid(site)
    person = Hasty(visit, table.link(seat))
    keyboard, dialog = person.page.keyboard, person.page.get_by_role("dialog")
    person.wait()
    person.button("Resign").focus()
    keyboard.down("Enter")
    person.wait()
    keyboard.down("Enter")
    keyboard.up("Enter")
    expect(dialog).to_be_visible()

    keyboard.press("Enter")
    expect(person.button("Resign")).to_be_focused()
    person.wait(200)
    keyboard.press("Enter")
    expect(dialog).to_be_hidden()


def test_a_tap_does_not_go_through_a_dialog_and_next_repeats_at_any_speed(site, visit):
    table, seat = last_to_bid(site)
    person = Hasty(visit, table.link(seat))
    expect(prompt(person.page)).to_have_text("Your turn")
    person.button("Resign").scroll_into_view_if_needed()
    person.wait()
    person.tap(person.button("Resign"))
    person.tap(person.page.locator("#verb"))
    person.wait()
    person.tap(person.button("Cancel"))
    person.button("Pass").scroll_into_view_if_needed()
    person.tap(person.button("Pass"))
    assert person.applied() == []

    table.apply(seat, "resign")
    expect(person.button("Watch the replay")).to_be_visible()
    person.wait()
    person.tap(person.button("Watch the replay"))
    expect(prompt(person.page)).to_have_text("Move 0 of 2")
    person.wait()
    person.tap(person.button("Next"))
    person.tap(person.button("Next"))
    expect(prompt(person.page)).to_have_text("Move 2 of 2")


def test_a_tap_that_was_meant_for_ones_own_cards_does_not_pass_the_hints(site, visit):
    person = Hasty(visit, site.table("hearts").link(0), **PHONE)
    cards = person.page.locator(".held button")
    expect(cards).to_have_count(13)
    person.wait()
    for at in range(3):
        person.tap(cards.nth(at))
    person.wait()
    person.tap(person.page.locator("#prompt-action"))
    while not person.page.locator(".held .hinted").count():
        person.wait(1)
    person.tap(person.page.locator("#controls .commit"))
    assert person.applied() == []
    person.wait()
    person.tap(person.page.locator("#controls .commit"))
    assert len(person.applied()) == 1
