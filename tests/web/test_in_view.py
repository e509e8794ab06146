"""What matters to a player is on the screen, with no scrolling."""

import pytest
from playwright.sync_api import expect

from tests.server.calls import eventually
from tests.web.in_view import assert_in_view
from tests.web.tables import press

ALIKE = ["Alexandra Petrova", "Alexandra Popova", "Cy", "Di"]
CLOCK = {"move_ms": 3_600_000}
# The letters of an element that are drawn, and not cut off.
LEGIBLE = """([element]) => {
    if (!element?.isConnected) return false;
    let legible = "";
    const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode()); )
        for (let at = 0; at < text.length; at++) {
            const range = new Range();
            range.setStart(text, at);
            range.setEnd(text, at + 1);
            const { right, y, height } = range.getBoundingClientRect();
            const there = document.elementFromPoint(right - 1, y + height / 2);
            if (there === text.parentElement) legible += text.data[at];
        }
    return legible;
}"""


def measured(elements, script):
    """The script gives false if the page has redrawn them since they were found."""
    while (result := elements.evaluate_all(script)) is False:
        pass
    return result


def stop_time(page, pace):
    page.get_by_label("Pace of moves").select_option(pace)
    page.evaluate("scrollTo(0, 0)")
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_hand_of_pepper_from_the_bids_to_the_reasons_for_its_score(site, visit, players):
    table = site.table(players=ALIKE[:players], clock=CLOCK, table_rules={"hand_limit": "1"})
    page = visit(table.link(table.update()["turn"]), before=lambda page: page.clock.install())
    always = ["#scoreboard", "#prompt", "#table .plate"]
    tricks = 6 if players == 4 else 8
    expect(page.locator("#controls")).to_contain_text(
        f"costs {tricks} points, or {2 * tricks} for Big Pepper."
    )
    assert_in_view(page, *always, ".held .card", "#controls .prompt", ".calls button")
    table.move("bid big")
    assert_in_view(page, *always, ".held .card", ".trumps button")
    for _ in range(1 + players):
        table.move()
    assert_in_view(page, *always, ".held .card", ".played", ".winning .label", ".last-trick")

    for _ in range(players * (tricks - 1) - 1):
        table.move()
    expect(page.locator("#story")).to_contain_text(f"wins trick {tricks - 1}")
    expect(page.locator(".played")).to_have_count(players - 1)
    stop_time(page, "Normal")
    table.move()
    assert_in_view(page, *always, ".played", "#reasons .reason")
    expect(page.locator("#result")).to_be_hidden()
    page.clock.run_for(4000)
    assert_in_view(page, "#winners", "#result .reason")


def test_the_end_of_ginny_o_shows_what_each_rack_cost(site, visit):
    table = site.table("ginny-o", bots=[1, 2, 3], labels={"seed": "1"})
    table.apply(0, "leave")
    page = visit(table.link(0))
    expect(page.locator("#result .reason", has_text="is left with")).to_have_count(4)
    assert_in_view(page, "#winners", "#result .reason")


def test_names_that_begin_alike_differ_where_they_are_cut(site, visit):
    table = site.table(players=[ALIKE[0], "Cy", ALIKE[1], "Di"], clock=CLOCK)
    page = visit(table.link(1), viewport={"width": 360, "height": 640})
    expect(page.locator("#game")).to_be_visible()
    for place in ("#scoreboard", "#table .plate"):
        for name, start in zip(ALIKE, ["Pet", "Pop"], strict=False):
            assert start in measured(page.locator(f"{place} .name", has_text=name), LEGIBLE)


def test_the_rules_tell_of_the_game_this_table_and_the_running_clock(site, visit):
    table = site.table(clock={"move_ms": 600_000}, table_rules={"target_score": "17"})
    page = visit(table.link(table.update()["turn"]))
    press(page, "Rules")
    rules = page.get_by_role("dialog", name="How to play Pepper")
    for words in ("Big Pepper doubles", "target score: 17", "10 min a turn"):
        expect(rules).to_contain_text(words)
    expect(rules.get_by_role("status")).to_have_text("It is your turn, and your clock is running.")
    assert_in_view(page, "#rules-sheet .warning", "#rules-sheet button")
    table.move()
    expect(rules.get_by_role("status")).to_be_empty()


@pytest.mark.parametrize(
    ("ruleset", "rules"),
    [("pepper", {"hand_limit": "12", "target_score": "200"}), ("hearts", {"target_score": "85"})],
)
def test_the_scores_by_hand_go_back_further_than_the_story(site, visit, ruleset, rules):
    table = site.table(ruleset, bots=[1, 2, 3], table_rules=rules, labels={"seed": "1"})
    table.apply(0, "leave")
    eventually(lambda: "outcome" in table.update(), seconds=120)
    end = table.update()
    assert end["position"] > 260
    rows = visit(table.link(0)).locator("#hand-scores tbody tr")
    expect(rows).not_to_have_count(0)
    hands = [
        [int(n) for n in row.replace("\u2212", "-").split()[1:]] for row in rows.all_inner_texts()
    ]
    assert [sum(side) for side in zip(*hands, strict=True)] == end["scores"]
    if ruleset == "pepper":
        assert len(hands) == 12
    else:
        assert {sum(hand) for hand in hands} <= {26, 3 * 26}


def test_a_short_clock_hurries_the_bots_cards_and_not_the_tricks_end(site, visit):
    page = visit(site.table().link(0), before=lambda page: page.clock.install())
    stop_time(page, "Normal")
    # Three cards, the fourth with the trick's winner, and three more, with two seconds to spare.
    page.evaluate("""async () => {
        const [{ Pacer }, { serverTime }] = [await import("./pacer.js"), await import("./server-time.js")];
        window.shown = [];
        const pacer = new Pacer(() => shown.push(performance.now()));
        Object.assign(pacer, { moveMs: 900, catchUpBy: serverTime() + 2000 });
        pacer.add([1, 1, 1, 2, 1, 1, 1].map((dwell) => ({ dwell })));
    }""")
    page.clock.run_for(2010)
    shown = page.evaluate("shown")
    assert len(shown) == 7
    assert shown[4] - shown[3] > 800
