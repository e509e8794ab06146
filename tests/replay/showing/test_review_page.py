"""`review --html`, in real Chromium."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.plugins.installing import in_this_process
from tests.replay.reviewing import plugin_games, sheets
from tests.replay.reviewing.judging import review
from tests.replay.showing.games import AUCTION, HAND, HOSTILE_NAMES
from tests.replay.showing.test_page_layout import DESKTOP, PHONE
from tests.replay.signed_games import Signed

# Weak hands outbid each other, so that faults come in a row.
RECKLESS = "North pass\nEast bid 3\nSouth bid 4\nWest bid 5\nNorth bid big\n"


@pytest.mark.parametrize("screen", [DESKTOP, PHONE])
def test_a_mark_on_the_timeline_leads_to_the_blunder_and_the_better_move(visit, screen):
    page = visit(sheets.WRONG_TRUMP_AND_RESIGNED, command=review, **screen)
    mark = page.locator("#faults button")
    expect(mark).to_have_text(["??"])
    track, box = page.locator("#faults").bounding_box(), mark.bounding_box()
    assert box["x"] + box["width"] / 2 - track["x"] == pytest.approx(track["width"] * 5 / 6, abs=2)
    mark.click()
    expect(page.locator("#move")).to_contain_text("Move 5")
    expect(page.locator("#judgement")).to_contain_text("Better was to name hearts as trump.")
    expect(page.locator("#findings")).to_contain_text("was move 5, by North")
    expect(page.locator("#tallies tbody").first.locator("td").nth(5)).to_have_text("1")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_marks_never_cover_each_other_and_every_fault_can_be_reached(visit):
    page = visit(HAND.replace(AUCTION, RECKLESS), command=review)
    faults = page.locator("#faults .tick").count()
    for width in (1280, 340):
        page.set_viewport_size({"width": width, "height": 700})
        reached = set()
        for _ in range(faults):
            page.keyboard.press("f")
            reached.add(page.locator("#faults [aria-current]:visible").get_attribute("aria-label"))
            boxes = page.locator("#faults button:visible").evaluate_all(
                "all => all.map(each => each.getBoundingClientRect().toJSON())"
            )
            assert all(one["right"] <= other["left"] for one, other in pairwise(boxes))
        assert len(reached) == faults
    assert 1 < len(boxes) < faults


def test_a_key_goes_to_the_fault_and_another_seats_view_keeps_the_cards_out(visit):
    page = visit(sheets.WRONG_TRUMP_AND_RESIGNED, command=review)
    page.keyboard.press("f")
    expect(page.locator("#sequel")).to_contain_text("North held")
    page.select_option("#viewer", label="East's view")
    expect(page.locator("#judgement")).to_contain_text("Switch to North's view")
    expect(page.locator("#sequel")).not_to_contain_text("North held")


def test_bad_luck_is_listed_apart_and_gets_no_mark(visit):
    page = visit(sheets.WRONG_GUESS + sheets.LAST_TRICK, "--seat", "West", command=review)
    expect(page.locator("#faults button")).to_have_count(0)
    page.get_by_text("Hindsight: sound moves").click()
    page.locator("#unlucky button").last.click()
    expect(page.locator("#sequel")).to_contain_text("it cost 1 trick, which is bad luck")


def test_names_stay_text(visit, tmp_path):
    record = Signed("pepper", HOSTILE_NAMES, 1).act("bid big").save(tmp_path / "game.jsonl")
    page = visit(record, command=review)
    expect(page.locator("#tallies")).to_contain_text(HOSTILE_NAMES[0])
    expect(page.locator("img")).to_have_count(0)


def test_a_plugins_blunder_is_marked_and_told_in_winning_chances(visit, tmp_path):
    with in_this_process(plugin_games.install(tmp_path)):
        page = visit(plugin_games.SURE_BID_CALLED, "--seat", "Bo", command=review)
    page.locator("#faults button").click()
    expect(page.locator("#judgement")).to_contain_text('chances. Better was to choose "bid')
    expect(page.locator("#sequel")).to_contain_text("Bo saw:")
    expect(page.locator("#tallies")).to_contain_text("% in winning chances")


def test_a_replay_has_no_review(visit):
    page = visit(HAND)
    for part in ("#review", "#faults", "#next-fault", "#judgement"):
        expect(page.locator(part)).to_be_hidden()
