"""The page's address: links, reloading, Back, and the button that copies it."""

import re

import pytest
from playwright.sync_api import expect

from tests.replay.showing.games import HAND, NEXT_DEAL, THROWN_IN

GAME = HAND + NEXT_DEAL + "East pass\n"


def expect_place(page, heading, fragment):
    expect(page.locator("#move")).to_have_text(heading)
    expect(page).to_have_url(re.compile(rf"\.html{fragment}$"))


@pytest.mark.parametrize(
    ("fragment", "heading", "view"),
    [
        ("#move=29", "Hand 1 · Move 29", "All hands"),
        ("#move=29&part=2&seat=1", "Hand 2 · Move 29", "East's view"),
        ("#seat=spectator", "Hand 1 · Move 3", "A spectator's view"),
        ("#move=5&part=2&seat=9", "Hand 1 · Move 5", "All hands"),
        ("#move=" + "9" * 400, "Hand 2 · Move 30", "All hands"),
        ("#move=-1&part=0&seat=%", "Hand 1 · Move 3", "All hands"),
    ],
    ids=["result", "next deal", "no move", "no such part", "past the end", "nonsense"],
)
def test_a_link_opens_a_move_and_a_seat(visit, fragment, heading, view):
    page = visit(GAME, "--move", 3, fragment=fragment)
    expect(page.locator("#move")).to_have_text(heading)
    expect(page.locator("#viewer option:checked")).to_have_text(view)


def test_a_page_starts_at_the_end_of_a_hand_and_not_at_the_next_deal(visit):
    expect(visit(THROWN_IN + NEXT_DEAL, "--move", 4).locator("#now")).to_contain_text("thrown in")


def test_a_reload_keeps_the_move_and_the_seat(visit):
    page = visit(GAME, fragment="#move=29")
    page.keyboard.press("ArrowRight")
    page.get_by_label("Show").select_option("West's view")
    page.locator("#badge").click()
    page.reload()
    expect_place(page, "Hand 2 · Move 29", "#move=29&part=2&seat=3")
    expect(page.locator("#viewer option:checked")).to_have_text("West's view")


def test_back_undoes_a_jump_or_a_whole_run_of_steps(visit):
    page = visit(GAME)
    for key in ["ArrowRight"] * 5 + ["s", "End", "ArrowLeft", "["]:
        page.keyboard.press(key)
    expect_place(page, "Hand 1 · Move 29", "#move=29&seat=0")
    for heading, fragment in [
        ("Hand 2 · Move 30", "#move=30&seat=0"),
        ("Hand 1 · Move 5", "#move=5&seat=0"),
        ("Hand 1 · Move 5", "#move=5"),
        ("Hand 1 · Start", ""),
    ]:
        page.go_back()
        expect_place(page, heading, fragment)
    expect(page.locator("#viewer option:checked")).to_have_text("All hands")
    page.go_forward()
    expect_place(page, "Hand 1 · Move 5", "#move=5")
    page.evaluate("location.hash = 'move=7'")
    expect_place(page, "Hand 1 · Move 7", "#move=7")


def test_a_flood_of_steps_makes_one_entry_and_the_address_catches_up(visit):
    """Past its limit, Chromium would log a warning and leave the address behind."""
    page = visit(GAME)
    entries = page.evaluate("history.length")
    page.evaluate(
        "for (let i = 0; i < 130; i++) { next.click(); back.click(); } next.click(); next.click()"
    )
    expect_place(page, "Hand 1 · Move 2", "#move=2")
    assert page.evaluate("history.length") == entries + 1


def test_the_button_copies_the_link(visit):
    page = visit(GAME, fragment="#move=4&seat=2", permissions=["clipboard-read", "clipboard-write"])
    page.keyboard.press("ArrowRight")
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_role("status")).to_have_text("Link copied")
    assert page.evaluate("navigator.clipboard.readText()") == page.url
    assert page.url.endswith("#move=5&seat=2")


def test_without_the_clipboard_api_the_link_is_still_copied(visit):
    page = visit(GAME, fragment="#move=4", permissions=["clipboard-read"])
    page.evaluate("() => { navigator.clipboard.writeText = undefined; }")
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_role("status")).to_have_text("Link copied")
    assert page.evaluate("navigator.clipboard.readText()") == page.url


def test_if_all_copying_is_refused_the_link_is_left_selected(visit):
    page = visit(GAME, fragment="#move=4")
    page.evaluate(
        """() => {
          navigator.clipboard.writeText = () => Promise.reject(new DOMException("", "NotAllowedError"));
          document.execCommand = () => false;
        }"""
    )
    page.get_by_role("button", name="Copy link").click()
    field = page.get_by_label("Link to this move")
    expect(field).to_be_focused()
    assert field.evaluate("it => it.value.slice(it.selectionStart, it.selectionEnd)") == page.url
    page.keyboard.press("Escape")
    expect(field).to_be_hidden()
