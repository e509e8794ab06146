"""The host's links and controls, and links that lead nowhere."""

from playwright.sync_api import expect

from tests.web.tables import BLOCK_STORAGE, confirm, links, press, prompt


def test_a_replaced_link_says_so_and_the_new_one_survives_a_reload_with_no_storage(site, visit):
    host = visit(site.url, before=lambda page: page.add_init_script(BLOCK_STORAGE))
    press(host, "Start the table")
    before = links(host)
    guest = visit(before["Guest 2"])
    expect(guest.locator("#role")).to_have_text("You are Guest 2")

    press(host, "Replace the link for Guest 2")
    confirm(host, "Replace")
    expect(guest.get_by_role("heading", name="This link has been replaced")).to_be_visible()
    expect(host.get_by_label("Link for Guest 2", exact=True)).not_to_have_value(before["Guest 2"])
    host.reload()
    after = links(host)
    assert [name for name in before if before[name] != after[name]] == ["Guest 2"]

    guest.goto(after["Guest 2"])
    expect(guest.locator("#story")).to_contain_text("The host replaces the link for Guest 2.")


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
    expect(spectator.locator("#options").get_by_role("button")).to_have_count(0)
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
