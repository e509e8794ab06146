"""What a reader of the page can reach and read, on a desktop and on a phone."""

import pytest
from playwright.sync_api import expect

from tests.replay.showing.games import (
    ALIKE_NAMES,
    HAND,
    NEXT_DEAL,
    REVOKE,
    THROWN_IN,
    WORKED,
    bot_sheet,
)

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 720}, "is_mobile": True, "has_touch": True}
SCREENS = pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
SHORT_GAME = {
    "pepper": {"hand_limit": "1"},
    "ginny-o": {"board": "/".join(["...*...", *["." * 7] * 6])},
}


def is_uncovered(page, selector):
    """Whether its top and its bottom are on the screen, with nothing over them."""
    return page.locator(selector).evaluate(
        """it => {
          const { left, right, top, bottom } = it.getBoundingClientRect();
          const x = (left + right) / 2;
          return [top + 2, bottom - 2].every(y => it.contains(document.elementFromPoint(x, y)));
        }"""
    )


@SCREENS
def test_one_can_go_to_the_start_of_any_hand(visit, screen):
    page = visit(THROWN_IN + NEXT_DEAL + "East pass\n", "--move", "end", **screen)
    hands = page.locator("#chapters button")
    expect(hands).to_have_text(["Hand 1 thrown in", "Hand 2"])
    for number, heading in enumerate(["Hand 1 · Start", "Hand 2 · Move 4"]):
        hands.nth(number).click()
        expect(page.locator("#move")).to_have_text(heading)
        assert is_uncovered(page, "#table")


@SCREENS
@pytest.mark.parametrize("way", ["#badge", "#to-stop"])
def test_one_can_go_to_the_finding(visit, screen, way):
    page = visit(REVOKE, "--move", 0, **screen)
    expect(page.locator("#move")).to_have_text("Hand 1 · Start")
    page.locator(way).click()
    expect(page.locator("#move")).to_have_text("Hand 1 · Move 6")
    assert is_uncovered(page, "#stop")


@pytest.mark.parametrize("size", [(375, 553), (667, 331), (1366, 650)], ids=str)
@pytest.mark.parametrize(
    ("sheet", "told"),
    [
        (WORKED + "North play 3C@o8\n", "North tried to play 3 on o8, which"),
        # The last move's first frame is the hand's end, and this was tried after the next deal.
        (THROWN_IN + NEXT_DEAL + "East trump H\n", "East tried to name hearts as trump, which"),
    ],
    ids=["ginny-o", "pepper"],
)
def test_the_page_opens_on_an_illegal_move(visit, size, sheet, told):
    page = visit(sheet, viewport=dict(zip(("width", "height"), size, strict=True)))
    expect(page.locator("#stop")).to_contain_text(told)
    assert is_uncovered(page, "#stop")


@SCREENS
@pytest.mark.parametrize("sheet", [HAND, WORKED], ids=["pepper", "ginny-o"])
def test_choosing_a_score_brings_the_table_into_view(visit, screen, sheet):
    page = visit(sheet, **screen)
    page.get_by_text("How each score came about").click()
    page.keyboard.press("End")
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    page.locator("#sheet button").last.click()
    assert is_uncovered(page, "#table")


@SCREENS
@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("ruleset", ["pepper", "ginny-o"])
def test_the_moves_sentence_and_every_name_can_be_read_whole(visit, screen, ruleset, players):
    names = ALIKE_NAMES[-players:]
    page = visit(bot_sheet(ruleset, players, names, **SHORT_GAME[ruleset]), "--move", 9, **screen)
    for key in ("ArrowRight", "End"):
        page.keyboard.press(key)
        assert is_uncovered(page, "#deed")
        expect(page.locator(".plate .name")).to_have_text(list(names))
        spilt = page.locator(".plate .name, .history .name").evaluate_all(
            """names => names.filter(name => {
              const text = new Range();
              text.selectNodeContents(name);
              const [own, room] = [text, name.parentElement].map(it => it.getBoundingClientRect());
              return own.left < Math.max(0, room.left) - 1
                || own.right > Math.min(innerWidth, room.right) + 1;
            }).map(name => name.textContent)"""
        )
        assert spilt == []
        assert page.evaluate("document.documentElement.scrollWidth") == screen["viewport"]["width"]


@pytest.mark.parametrize(("columns", "least"), [(15, 12), (26, 11)])
def test_the_boards_coordinates_are_legible_on_a_phone(visit, columns, least):
    board = "/".join(["*".ljust(columns, "."), *["." * columns] * 14])
    page = visit(f"game ginny-o\nplayers A B\nrule board {board}\n", **PHONE)
    size = page.locator(".board .label").first.evaluate(
        "it => parseFloat(getComputedStyle(it).fontSize) * it.getScreenCTM().a"
    )
    assert round(size) >= least
