"""A reload, a dead connection, a restart and a crowd of tabs lose nothing."""

import signal

from playwright.sync_api import expect

from tests.servers import Server, free_ports
from tests.web.tables import Site, press, prompt

SET_HIDDEN = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def story(page):
    return page.locator("#story > li")


def test_a_reload_keeps_the_story_and_the_turn(site, visit):
    table = site.table()
    opener = table.update()["turn"]
    page = visit(table.link((opener + 2) % 4))
    table.apply(opener, "bid 2")
    table.apply((opener + 1) % 4, "pass")
    expect(story(page)).to_have_count(3)
    told = story(page).all_text_contents()
    page.reload()
    expect(prompt(page)).to_have_text("Your turn")
    assert story(page).all_text_contents() == told


def test_the_page_notices_a_silent_server_and_a_move_outlasts_its_restart(visit, tmp_path):
    arguments = (tmp_path, "--http-port", *free_ports(1))
    with Server(*arguments) as server:
        table = Site(server).table()
        page = visit(table.link(table.update()["turn"]), before=lambda page: page.clock.install())
        banner = page.get_by_text("Cut off from the server")
        expect(prompt(page)).to_have_text("Your turn")
        expect(banner).to_be_hidden()

        server.process.send_signal(signal.SIGSTOP)  # Its connections stay open, and say nothing.
        try:
            while banner.is_hidden():
                page.clock.fast_forward(5000)
            press(page, "Pass")
            expect(prompt(page)).to_have_text("Sending your move…")
        finally:
            server.kill()

    with Server(*arguments):
        expect(prompt(page)).to_contain_text("to move")
        expect(banner).to_be_hidden()
        assert table.move()["position"] == 2
        expect(story(page)).to_have_count(3)


def test_a_hidden_tab_gives_up_its_watch_and_still_learns_of_its_turn(site, visit):
    table = site.table()
    page = visit(table.link((table.update()["turn"] + 1) % 4))
    expect(prompt(page)).to_contain_text("to move")
    with page.expect_event("requestfailed", lambda call: call.url.endswith("WatchGame")):
        page.evaluate(SET_HIDDEN, True)
    table.move("pass")
    expect(page).to_have_title("Your turn · Pepper")
    with page.expect_request("**/WatchGame"):
        page.evaluate(SET_HIDDEN, False)


def test_a_long_watch_goes_on_in_a_new_stream_so_that_the_old_one_is_freed(site, visit):
    table = site.table()
    page = visit(table.link(table.update()["turn"]), before=lambda page: page.clock.install())
    expect(prompt(page)).to_have_text("Your turn")
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 5"))  # So silence renews nothing.
    with page.expect_request("**/WatchGame") as renewed:
        table.idle(252)
    assert renewed.value.resource_type == "xhr"
    assert b'"fromPosition":250' in renewed.value.post_data_buffer


def test_seven_tabs_in_view_leave_a_connection_for_a_move(site, visit):
    table = site.table()
    first = visit(table.link(table.update()["turn"]))
    tabs = [first]
    for who in (0, 1, 2, 3, "spectator", "spectator"):
        tabs.append(first.context.new_page())
        tabs[-1].goto(table.link(who))
        expect(story(tabs[-1])).to_have_count(1)
    press(first, "Pass")
    for tab in tabs:
        expect(story(tab)).to_have_count(2)
        expect(tab.get_by_text("Cut off from the server")).to_be_hidden()
