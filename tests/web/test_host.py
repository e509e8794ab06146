"""The host's links and controls, and links that lead nowhere."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.web.tables import (
    BLOCK_STORAGE,
    FILL_STORAGE,
    confirm,
    host_link,
    links,
    new_tab,
    press,
    prompt,
)


def test_a_replaced_link_says_so_and_the_new_one_survives_a_reload_with_no_storage(site, visit):
    host = visit(site.url, before=lambda page: page.add_init_script(BLOCK_STORAGE))
    press(host, "Start the table")
    before = links(host)
    guest = visit(before["Guest 2"])
    expect(prompt(guest)).to_have_text("This seat is for Guest 2")

    press(host, "Replace the link for Guest 2")
    confirm(host, "Replace")
    expect(guest.get_by_role("heading", name="This link has been replaced")).to_be_visible()
    expect(host.get_by_label("Link for Guest 2", exact=True)).not_to_have_value(before["Guest 2"])
    host.reload()
    after = links(host)
    assert [name for name in before if before[name] != after[name]] == ["Guest 2"]

    guest.goto(after["Guest 2"])
    expect(guest.locator("#story")).to_contain_text("a new invitation to Guest 2's")


def test_the_host_pauses_resumes_and_aborts_and_never_asks_for_a_seat(site, visit):
    table, asked = site.table(), []
    table.move()
    host = visit(
        table.link("host"),
        before=lambda page: page.on("request", lambda call: asked.append(call.post_data_buffer)),
    )
    spectator = visit(table.link("spectator"))
    expect(host.locator("#role")).to_have_text("You are the host")
    expect(spectator.locator("#role")).to_have_text("You are watching")
    options = spectator.locator("#options").get_by_role("button")
    expect(options).to_have_text(["Save my receipt so far"])
    assert host.locator("#table").inner_html() == spectator.locator("#table").inner_html()

    press(host, "Pause")
    expect(prompt(spectator)).to_have_text("The host has paused the game")
    host.locator("#prompt").get_by_role("button", name="Resume").click()
    expect(prompt(spectator)).to_contain_text("to move")
    press(host, "Abort")
    confirm(host, "Abort")
    expect(spectator.get_by_role("heading", name="Nobody wins")).to_be_visible()

    bodies = b"".join(filter(None, asked))
    assert b"fromPosition" in bodies
    assert b"seat" not in bodies


def test_a_link_that_is_cut_short_says_so(site, visit):
    link = site.table().link(0)
    for broken in (link[:-3], link.split("&")[0][:-3]):
        page = visit(broken)
        expect(page.get_by_role("heading", name="This link does not work")).to_be_visible()


def test_a_link_opens_however_a_mail_or_chat_program_has_passed_it_on(site, visit):
    link = site.table().link(1)
    address, fragment = link.split("#")
    for pasted in (address + quote(f"#{fragment}"), f"{address}#{quote(quote(fragment))})."):
        page = visit(pasted)
        expect(page.locator("#role")).to_have_text("You are Bo")
        assert page.url == link

    # The rest differ only in how the address is read, so they need no load of their own.
    read = """async (pasted) => {
        const { readLink, writeLink } = await import("./links.js");
        history.replaceState(null, "", pasted);
        return writeLink(readLink());
    }"""
    for tail in (".", ").", '",', ">", "%20", ".See", "”", "_", "?from=chat"):
        assert page.evaluate(read, link + tail) == link
    assert page.evaluate(read, link.replace("&", "&amp;")) == link


@pytest.mark.parametrize("storage", ["", BLOCK_STORAGE, FILL_STORAGE], ids=["on", "off", "full"])
@pytest.mark.parametrize("who", [0, "host"])
def test_the_hosts_token_leaves_the_address_and_survives_a_reload(site, visit, who, storage):
    table = site.table()
    link = table.link(who, hosting=who == 0)
    page = visit(link, before=lambda page: page.add_init_script(storage))
    assert host_link(page) == link
    assert page.url == (table.link(0) if who == 0 else f"{site.url}/#game={table.id}")
    expect(page.get_by_text("cannot save the table")).to_be_visible(visible=bool(storage))
    assert (table.tokens["host"] in str(page.evaluate("history.state"))) == bool(storage)
    page.reload()
    assert host_link(page) == link


def test_only_the_hosts_own_link_has_the_controls_and_no_false_link_takes_them_away(site, visit):
    table = site.table()
    table.move()
    host = visit(table.link(0, hosting=True))
    expect(host.locator("#role")).to_have_text("You are Ann (host)")
    expect(new_tab(host, table.link(1)).locator("#role")).to_have_text("You are Bo")
    for role in ("host-9", "seat0-9"):
        false = table.link(0).replace("seat0", role)
        expect(new_tab(host, false).locator("#loading")).to_be_hidden()
    guests = new_tab(host, f"{table.link(1)}&host={table.tokens[1]}")
    expect(guests.locator("#role")).to_have_text("You are Bo")

    page = new_tab(host, site.url)
    page.get_by_role("link", name="Pepper").click()
    press(page, "Links")
    assert host_link(page) == table.link(0, hosting=True)


def test_a_second_device_hosts_and_the_first_offers_no_link_that_it_has_replaced(site, visit):
    first = visit(site.url)
    press(first, "Start the table")
    second = visit(host_link(first))
    expect(second.locator("#links")).to_contain_text("This link is on another device")
    for name in ("Guest 2", "spectators"):
        press(second, f"Replace the link for {name}")
        confirm(second, "Replace")
        expect(second.get_by_label(f"Link for {name}", exact=True)).to_be_visible()

    for _ in ("at once", "after a reload"):
        expect(first.get_by_text("This link was replaced on another device")).to_have_count(2)
        assert list(links(first)) == ["Host", "Guest 3", "Guest 4"]
        first.reload()

    old, other_tab = host_link(second), new_tab(second, second.url)
    assert host_link(other_tab) == old
    press(second, "Replace the host link")
    confirm(second, "Replace")
    for page in (second, other_tab):
        expect(page.get_by_label("Host link", exact=True)).not_to_have_value(old)
    assert host_link(second) == host_link(other_tab)
    for _ in ("at once", "after a reload"):
        expect(first.locator("#alerts")).to_contain_text("host link was replaced")
        expect(first.locator("#role")).to_have_text("You are Host")
        expect(first.get_by_role("button", name="Links")).to_be_hidden()
        first.reload()

    press(second, "Replace the link for Host")
    confirm(second, "Replace")
    expect(first.get_by_role("heading", name="The host has taken your seat away")).to_be_visible()
    second.wait_for_url(lambda url: url != first.url)
    assert links(second)["Host"] == second.url


def test_a_host_whose_seat_was_given_a_new_link_elsewhere_goes_on_as_the_host(site, visit):
    table = site.table()
    page = visit(table.link(0, hosting=True))
    assert list(links(page)) == ["Ann"]
    site.call("ReplaceToken", game_id=table.id, token=table.tokens["host"], seat=0)
    page.get_by_role("link", name="Go on as the host").click()
    expect(page.locator("#role")).to_have_text("You are the host")


def test_a_host_who_closes_the_tab_before_the_new_token_comes_still_gets_it(site, visit):
    table = site.table()
    host, other_device = visit(table.link("host")), visit(table.link("host"))
    host_link(host)
    host.route("**/ReplaceToken", lambda call: (call.fetch(), call.abort()))
    press(host, "Replace the host link")
    confirm(host, "Replace")
    expect(other_device.locator("#dead-end-title")).to_have_text("The host link has been replaced")
    host.close()

    page = new_tab(host, site.url)
    page.get_by_role("link", name="Pepper").click()
    new = host_link(page)
    assert new != table.link("host")
    expect(visit(new).locator("#role")).to_have_text("You are the host")


def test_the_host_hands_a_seat_to_the_bot_gives_it_back_and_is_warned_of_the_last(site, visit):
    table = site.table(bots=[0, 3], start_paused=True)
    host = visit(table.link("host"))
    press(host, "Go to the table")
    host.get_by_text("If a guest is absent").click()
    press(host, "Let the bot play for Bo")
    expect(host.locator("#consequence")).to_contain_text("can take the seat back")
    confirm(host, "Hand over")
    expect(host.get_by_role("button", name="Give Bo the seat back")).to_be_visible()
    assert table.update()["botSeats"] == [0, 1, 3]

    press(host, "Let the bot play for Cy")
    expect(host.locator("#consequence")).to_contain_text("the bots will finish the game")
    confirm(host, "Cancel")
    press(host, "Give Bo the seat back")
    expect(host.get_by_role("button", name="Let the bot play for Bo")).to_be_visible()
    assert table.update()["botSeats"] == [0, 3]
