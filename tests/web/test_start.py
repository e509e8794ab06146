"""From the start form to a table with its players at it."""

import json

from playwright.sync_api import expect

from tests.servers import Server
from tests.web.tables import (
    LAN_NAME,
    PHONE,
    confirm,
    host_link,
    links,
    new_tab,
    press,
    prompt,
    setup_of,
)


def seat(page, number, name, holder):
    page.get_by_label(f"Seat {number}: name").fill(name)
    page.get_by_label(f"Seat {number}: played by").select_option(holder)


def test_the_form_sets_an_unsigned_table_and_no_clock_runs_until_the_host_starts(site, visit):
    host = visit(site.url, **PHONE)
    seat(host, 2, " Bo ", "Me")
    host.get_by_label("Number of players").select_option("3")
    host.get_by_label("Seat 3: played by").select_option("Quick bot")
    host.get_by_label("Players sign their moves").uncheck()
    expect(host.get_by_text("The players must trust the host")).to_be_visible()
    host.get_by_label("Play with a clock").check()
    host.get_by_label("Seconds for each turn").fill("45")
    host.get_by_label("Minutes in reserve").fill("1.5")
    host.get_by_label("When time runs out").select_option("The player loses")
    host.get_by_text("Table rules", exact=True).click()
    host.get_by_label("target score").fill("12")
    host.get_by_label("auction").select_option("one_round")
    host.get_by_label("stick the dealer").check()
    press(host, "Start the table")

    given = links(host)
    assert list(given) == ["Guest 1", "Bo", "spectators"]
    expect(host.get_by_text("These links work only on this computer")).to_be_visible()
    setup = setup_of(site, host)
    assert setup["startPaused"]
    assert setup["players"] == ["Guest 1", "Bo", "Bot 3"]
    assert [bot["seat"] for bot in setup["bots"]] == [2]
    rules = {"target_score": "12", "auction": "one_round", "stick_the_dealer": "true"}
    assert setup["tableRules"].items() >= rules.items()
    assert setup["clock"] == {
        "moveMs": "45000",
        "bankMs": "90000",
        "onTimeout": "ON_TIMEOUT_FORFEIT",
    }
    assert not any("host" in link.split("#")[1] for link in given.values())

    guest = visit(given["Guest 1"])
    expect(prompt(guest)).to_have_text("Waiting for the host to start")
    expect(guest.locator(".clock.running")).to_have_count(0)
    expect(guest.get_by_text("the host could see your cards")).to_be_visible()
    expect(guest.get_by_role("button", name="Links")).to_be_hidden()

    press(host, "Go to the table")
    expect(host.locator("#role")).to_have_text("You are Bo (host)")
    host.locator("#prompt").get_by_role("button", name="Start").click()
    expect(guest.locator(".clock.running")).to_have_count(1)

    other_tab = new_tab(host, host.url)
    press(other_tab, "Links")
    assert links(other_tab) == given

    press(host, "Abort")
    confirm(host, "Abort")
    press(host, "Rematch")
    assert links(host)["Guest 1"] != given["Guest 1"]
    assert setup_of(site, host) == setup


def test_each_bot_has_the_level_that_the_host_chose_and_keeps_it_in_a_rematch(site, visit):
    host = visit(site.url, **PHONE)
    expect(host.get_by_label("Seat 1: name")).to_be_visible()
    expect(host.get_by_text("A strong bot thinks ahead")).to_be_hidden()
    seat(host, 1, "Ann", "Strong bot")
    seat(host, 2, "Bo", "Me")
    seat(host, 3, "Cy", "Quick bot")
    seat(host, 4, "Di", "Strong bot")
    expect(host.get_by_text("A strong bot thinks ahead")).to_be_visible()
    press(host, "Start the table")

    for seat_number, words in [(0, "strong bot"), (1, []), (2, "quick bot"), (3, "strong bot")]:
        expect(host.locator(f'.holder[data-seat="{seat_number}"] small')).to_have_text(words)
    bots = [
        {"level": "BOT_LEVEL_STRONG"},
        {"seat": 2, "level": "BOT_LEVEL_QUICK"},
        {"seat": 3, "level": "BOT_LEVEL_STRONG"},
    ]
    assert setup_of(site, host)["bots"] == bots
    assert not setup_of(site, host).keys() & {"playersSign", "hints"}

    first_game = host.url
    press(host, "Abort")
    confirm(host, "Abort")
    press(host, "Rematch")
    host.wait_for_url(lambda url: url != first_game)
    expect(host.get_by_role("button", name="Abort")).to_be_visible()
    assert setup_of(site, host)["bots"] == bots


def test_the_form_offers_a_plugin_and_says_why_a_table_is_refused(site, visit):
    page = visit(site.url)
    page.get_by_role("radio", name="Hearts").check()
    seat(page, 1, "Ann", "Me")
    seat(page, 2, "ann", "Quick bot")
    press(page, "Start the table")
    expect(page.locator("#fault")).to_contain_text("Two players are called")
    expect(page.get_by_label("Seat 2: name")).to_be_focused()

    seat(page, 2, "Bo", "Strong bot")
    press(page, "Start the table")
    expect(page.locator("#title")).to_have_text("Hearts")


def test_each_fault_is_said_in_the_forms_words_at_its_field(site, visit):
    page = visit(site.url)
    page.get_by_label("Play with a clock").check()
    page.get_by_label("Minutes in reserve").fill("")
    for game, label, wrong, sentence in [
        ("Pepper", "Seconds for each turn", "0", "Give some seconds for each turn"),
        ("Pepper", "Seconds for each turn", "-1", "Seconds for each turn must be a number from 0"),
        ("Pepper", "Minutes in reserve", "20161", "from 0 to 20,160 (14 days)"),
        ("Pepper", "Seconds added", "1e30", "Seconds added to the reserve each turn must be"),
        ("Pepper", "target score", "many", "The target score must be a whole number"),
        ("Ginny-O", "idle round limit", "-1", "The idle round limit must be a whole number"),
        ("Ginny-O", "board", "...", "The board must have"),
    ]:
        page.get_by_role("radio", name=game).check()
        page.locator("#table-rules").evaluate("rules => rules.open = true")
        field = page.get_by_label(label)
        right = field.input_value()
        field.fill(wrong)
        page.locator("#table-rules").evaluate("rules => rules.open = false")
        press(page, "Start the table")
        expect(page.locator("#fault")).to_contain_text(sentence)
        expect(field).to_be_focused()
        field.fill(right)
        expect(page.locator("#fault")).to_have_count(0)


def test_the_start_screen_lists_this_browsers_tables_leads_back_and_forgets(site, visit):
    start = visit(site.url)
    expect(start.get_by_role("heading", name="Start a table")).to_be_visible()
    expect(start.get_by_role("heading", name="Your tables")).to_be_hidden()
    hosted, watched, joined, lost = (site.table(start_paused=n == 0) for n in range(4))
    turn = joined.update()["turn"]
    for link in (hosted.link("host"), watched.link("spectator"), joined.link(turn), lost.link(1)):
        tab = new_tab(start, link)
        expect(tab.locator("#game")).to_be_visible()
        tab.close()
    watched.apply(0, "resign")
    site.call("ReplaceToken", game_id=lost.id, token=lost.tokens["host"], seat=1)

    start.reload()
    start.get_by_text("1 more").click()
    states = ["Your link was replaced", "Your turn", "Won by Bo & Di", "Paused"]
    expect(start.locator(".tables .state")).to_have_text(states)
    other_tab = new_tab(start, site.url)
    other_tab.get_by_role("button", name="Forget").first.click()
    confirm(other_tab, "Forget")
    expect(start.locator(".tables .state")).to_have_text(states[1:])
    assert lost.id not in json.dumps(start.context.storage_state())

    start.get_by_role("link", name="You host").click()
    assert hosted.tokens["host"] in host_link(start)


def test_over_plain_http_only_the_host_needs_the_api_key_and_the_tab_alone_keeps_it(
    visit, tmp_path
):
    key = "k" * 32
    (tmp_path / "keys").write_text(key)
    with Server(tmp_path / "data", "--http-port", 0, "--api-key-file", tmp_path / "keys") as server:
        host = visit(server.url.replace("127.0.0.1", LAN_NAME))
        assert host.evaluate("[navigator.clipboard, crypto.randomUUID]") == [None, None]
        expect(host.locator("#cannot-sign")).to_contain_text("must serve it over HTTPS")
        expect(host.get_by_label("Players sign their moves")).to_be_disabled()
        press(host, "Start the table")
        host.get_by_label("API key", exact=True).fill("wrong")
        press(host, "Continue")
        expect(host.get_by_text("did not accept that key")).to_be_visible()
        host.get_by_label("API key", exact=True).fill(key)
        press(host, "Continue")

        link = links(host)["Guest 2"]
        expect(host.get_by_text("These links work only on this computer")).to_be_hidden()
        press(host, "Copy the link for Guest 2")
        expect(host.get_by_text("Copied")).to_be_visible()
        assert key not in json.dumps(host.context.storage_state()) + host.url

        guest = visit(link)
        press(guest, "Resign")
        guest.get_by_role("dialog").get_by_role("button", name="Resign").click()
        press(host, "Go to the table")
        press(host, "Rematch")
        assert links(host)["Guest 2"] != link

        host.goto(host.url.split("#")[0])
        host.get_by_label("Seat 1: name").press("Control+V")
        expect(host.get_by_label("Seat 1: name")).to_have_value(link[:64])


def test_it_works_under_a_path_prefix(site, visit):
    unprefixed = []

    def proxy(route):
        if "/cards/" not in route.request.url:
            unprefixed.append(route.request.url)
        route.continue_(url=route.request.url.replace("/cards/", "/", 1))

    page = visit(f"{site.url}/cards/", before=lambda page: page.route("**/*", proxy))
    press(page, "Start the table")
    assert links(page)["spectators"].startswith(f"{site.url}/cards/#game=")
    assert unprefixed == []
