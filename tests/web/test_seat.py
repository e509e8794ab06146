"""What a player sees and can do in any game."""

import re
from datetime import UTC, datetime

from playwright.sync_api import expect

from tests.web.tables import BLOCK_STORAGE, PHONE, confirm, press, prompt

HOUR_MS = 3_600_000


def test_a_player_takes_a_hint_steps_away_returns_and_resigns_with_no_storage(site, visit):
    table = site.table()
    seat = table.update()["turn"]
    page = visit(table.link(seat), before=lambda page: page.add_init_script(BLOCK_STORAGE))
    page.get_by_label("Pace of moves").select_option("Instant")
    expect(page).to_have_title("Your turn · Pepper")
    press(page, "Hint")
    expect(page.locator("#controls .hinted")).to_have_count(1)

    press(page, "Let the bot play for me")
    expect(prompt(page)).to_have_text("The bot is playing for you")
    expect(page.locator("#scoreboard")).to_contain_text("away")
    page.locator("#prompt").get_by_role("button", name="Come back").click()
    expect(page.locator("#story")).to_contain_text("takes the seat back")
    assert "botSeats" not in table.update()

    press(page, "Resign")
    page.keyboard.press("Enter")  # The safe answer has the focus.
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert "outcome" not in table.update()
    press(page, "Resign")
    confirm(page, "Resign")
    expect(page.locator("#result")).to_be_visible()
    assert table.update()["outcome"]["resignedSeat"] == seat


def test_clocks_go_by_the_server_on_a_phone_that_is_years_out(site, visit):
    table = site.table(clock={"move_ms": HOUR_MS, "bank_ms": 90_000})
    wrong = datetime(2001, 1, 1, tzinfo=UTC)
    page = visit(table.link("spectator"), before=lambda page: page.clock.install(time=wrong))
    expect(page.locator(".clock.running")).to_have_text(re.compile(r"^5\d:\d\d \+ 1:30$"))
    expect(page.locator(".clock:not(.running)")).to_have_text(["1:00:00 + 1:30"] * 3)

    page.clock.fast_forward(HOUR_MS)
    expect(page.locator(".clock.running")).to_have_text(re.compile(r"^[01]:\d\d$"))


def test_the_story_tells_of_time_outs_and_of_the_bot_taking_the_seat(site, visit):
    rules = {"hand_limit": "1", "stick_the_dealer": "true"}
    table = site.table(bots=[1, 2, 3], table_rules=rules, clock={"move_ms": 10})
    story = visit(table.link(0)).locator("#story")
    expect(story).to_contain_text("Time is up")
    expect(story).to_contain_text("After two time-outs in a row, the bot takes Ann's seat.")


def test_the_last_person_and_the_host_are_warned_after_one_time_out_until_she_moves(site, visit):
    # Only her first turn is short, since each turn adds an hour to her reserve.
    table = site.table(bots=[1, 2, 3], clock={"move_ms": 10, "increment_ms": HOUR_MS})
    ann, host = visit(table.link(0)), visit(table.link("host"))
    risk = "ran out of time. Once more in a row, and the bots will finish the game."
    expect(ann.locator("#alerts")).to_contain_text(f"You {risk}")
    expect(host.locator("#alerts")).to_contain_text(f"Ann {risk}")
    expect(prompt(ann)).to_have_text("Your turn")
    table.move()
    for page in (ann, host):
        expect(page.locator("#alerts")).not_to_contain_text(risk)


def frozen_at_my_turn(site, visit, **request):
    """Ann's page against three bots, on which no time passes unless a test lets it."""
    table = site.table(bots=[1, 2, 3], labels={"seed": "1"}, **request)
    page = visit(table.link(0), pace=1600, before=lambda page: page.clock.install())
    expect(prompt(page)).to_have_text("Your turn")
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    return table, page


def kept_position(page, table):
    return page.evaluate(f"JSON.parse(localStorage['tablewright.receipt.{table.id}']).position")


def move_and_let_the_bots_answer(table, page):
    """Return the number of moves that the bots have made, once all have reached the page."""
    mine = table.move()["position"]
    while (update := table.update())["turn"] != 0 or kept_position(page, table) < update[
        "position"
    ]:
        pass
    return update["position"] - mine


def test_the_bots_moves_come_one_by_one(site, visit):
    table, page = frozen_at_my_turn(site, visit, ruleset="ginny-o")
    told = page.locator("#story > li").count()
    assert move_and_let_the_bots_answer(table, page) == 3
    seen = set()
    while page.locator("#story > li").count() < told + 4:
        seen.add(page.locator("#story > li").count() - told)
        page.clock.run_for(800)
    assert seen == {1, 2, 3}
    expect(prompt(page)).to_have_text("Your turn")


def test_they_hurry_when_the_viewers_own_clock_runs(site, visit):
    table, page = frozen_at_my_turn(site, visit, ruleset="ginny-o", clock={"move_ms": HOUR_MS})
    move_and_let_the_bots_answer(table, page)
    page.clock.run_for(4100)  # At this pace, three moves take at least 4,800 ms.
    expect(prompt(page)).to_have_text("Your turn")


def test_hostile_names_stay_text_and_fit_a_phone(site, visit):
    names = ["<img src=x onerror=alert(1)>", "<1> [JH] &amp;", "W" * 64, "שלום עולם"]
    table = site.table(players=names, clock={"move_ms": HOUR_MS, "bank_ms": HOUR_MS})
    page = visit(table.link(2, hosting=True), color_scheme="dark", **PHONE)
    overflow = (
        "[...document.querySelectorAll('html, dialog')].map(e => e.scrollWidth > e.clientWidth)"
    )
    expect(page.locator("#links .name")).to_have_text(names)
    assert not any(page.evaluate(overflow))

    press(page, "Go to the table")
    table.apply(1, "resign")
    expect(page.locator("#ending")).to_contain_text(f"{names[1]} resigns.")
    for name in names:
        expect(page.locator("#scoreboard")).to_contain_text(name)
    expect(page.locator("#game img")).to_have_count(0)
    assert not any(page.evaluate(overflow))
