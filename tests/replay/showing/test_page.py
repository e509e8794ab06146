"""`replay --html`, in real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tablewright.games.cards import parse_card, rank_of
from tablewright.games.ginny_o.melds import RUN, SET
from tablewright.games.ginny_o.scoring import VALUES
from tests.replay.showing.games import (
    AUCTION,
    DEAL,
    HAND,
    HOSTILE_NAMES,
    NEXT_DEAL,
    REVOKE,
    WORKED,
    bot_sheet,
    disputed,
    from_a_later_release,
    replay,
)

PHONE = {"viewport": {"width": 340, "height": 700}, "is_mobile": True, "has_touch": True}


def labels(page, selector):
    return page.locator(selector).evaluate_all("all => all.map(each => each.ariaLabel)")


def hand(page, name):
    return labels(page, f".seat[aria-label='{name}'] .card")


def test_the_table_shows_hands_trump_and_the_trick(visit):
    page = visit(HAND, "--move", 9)
    assert hand(page, "North") == [
        "jack of diamonds",
        "ace of hearts",
        "king of hearts",
        "ace of spades",
        "9 of clubs",
    ]
    assert labels(page, ".middle .card") == [
        "jack of hearts",
        "9 of hearts",
        "10 of hearts",
        "9 of diamonds",
    ]
    assert labels(page, ".winning .card") == ["jack of hearts"]
    expect(page.locator(".trump")).to_contain_text("hearts")
    expect(page.locator(".plate.turn")).to_contain_text("North")
    expect(page.locator(".history tr").nth(1).locator("td")).to_have_text(
        ["4 opened", *["pass"] * 3]
    )


def test_keys_buttons_the_slider_and_a_link_move_through_the_game(visit):
    page = visit(HAND + NEXT_DEAL, fragment="#move=5")
    heading = page.locator("#move")
    expect(heading).to_have_text("Hand 1 · Move 5")
    for key, title in [
        ("ArrowRight", "Hand 1 · Move 6"),
        ("]", "Hand 1 · Move 29"),
        ("End", "Hand 2 · Move 29"),
        ("[", "Hand 1 · Move 29"),
        ("ArrowLeft", "Hand 1 · Move 28"),
        ("Home", "Hand 1 · Start"),
        ("ArrowLeft", "Hand 1 · Start"),
    ]:
        page.keyboard.press(key)
        expect(heading).to_have_text(title)
    page.get_by_role("slider", name="Move").fill("12")
    page.keyboard.press("ArrowRight")
    page.get_by_role("button", name="Next").click()
    expect(heading).to_have_text("Hand 1 · Move 14")
    page.get_by_role("button", name="Play").click()
    expect(heading).to_have_text(re.compile(r"Move (1[6-9]|2\d)"))


def test_each_score_is_explained_and_charted(visit):
    page = visit(HAND + NEXT_DEAL)
    assert labels(page, "#chart svg") == [
        "Scores by move, ending at North and South 5, East and West 1"
    ]
    page.get_by_text("How each score came about").click()
    page.locator("#sheet button").click()
    expect(page.locator("#now .reason")).to_have_text(
        [
            "North & South bid 4 and took 5 tricks. Made, at 1 a trick.+5",
            "East & West took 1 trick, at 1 a trick.+1",
        ]
    )
    expect(page.locator("#totals b")).to_have_text(["5", "1"])
    page.locator("#chart svg").click(position={"x": 2, "y": 50})
    expect(page.locator("#totals b")).to_have_text(["0", "0"])


def test_the_seat_switch_turns_the_other_hands_face_down(visit):
    page = visit(HAND)
    page.get_by_label("Show").select_option("East's view")
    assert hand(page, "North") == ["face down"] * 6
    assert "queen of hearts" in hand(page, "East")
    page.get_by_label("Show").select_option("A spectator's view")
    assert labels(page, "#table .card") == ["face down"] * 24
    page.locator("h1").click()
    page.keyboard.press("s")
    assert len(set(labels(page, "#table .card"))) == 24


def test_a_page_for_one_seat_offers_no_other(visit):
    page = visit(WORKED, "--seat", "South", "--move", 4)
    expect(page.locator("#viewer option")).to_have_text(["South's view"])
    assert labels(page, ".player[aria-label='North'] .tile") == ["face down"] * 8
    expect(page.locator("#now")).to_contain_text("North draws 1 tile.")


def test_cards_that_a_sheet_never_showed_lie_face_down(visit):
    page = visit(re.sub(r"hand (East|West).*\n", "", DEAL) + AUCTION)
    assert hand(page, "East") == ["face down"] * 6
    assert "face down" not in hand(page, "North")


def test_the_board_has_words_for_its_colours_and_marks_the_play(visit):
    page = visit(WORKED, "--move", 4)
    assert labels(page, ".board .laid") == [
        "c3: ace of clubs",
        "d3: ace of diamonds",
        "e3: joker as ace of spades",
    ]
    assert len(labels(page, ".board .tile")) == 10
    words = {"yellow": "×2tile", "green": "×3tile", "red": "×2meld", "blue": "×3meld"}
    for colour, said in words.items():
        expect(page.locator(f".board .{colour}").first).to_have_text(said)
    page.keyboard.press("Home")
    assert labels(page, ".board .tile") == []


def test_the_hands_table_shows_who_opened_and_trump(visit):
    page = visit(HAND + NEXT_DEAL + "East pass\nSouth bid 2\n", "--move", 5)
    rows = page.locator(".history tr")
    expect(rows.nth(2).locator("th, td")).to_have_text(["Trump", "hearts", "", "", ""])
    page.keyboard.press("End")
    expect(rows.nth(1).locator("td")).to_have_text(["", "pass opened", "2", ""])
    expect(page.locator(".seat[aria-label='East'] .roles")).to_have_text("opened")


def test_the_legend_gives_the_values_that_the_rules_use(visit):
    rows = visit(WORKED).locator(".values tr")
    for row, names in enumerate([["2C", "TC"], ["JC", "QC", "KC"], ["AC"], ["JK"]], 1):
        for tile in map(parse_card, names):
            said = rows.nth(row).locator("td").all_text_contents()
            worth = [rank_of(tile) if text == "its number" else int(text) for text in said]
            assert worth == [VALUES[RUN][tile], VALUES[SET][tile]]


@pytest.mark.parametrize(
    ("sheet", "badge"),
    [
        (HAND, "✓ Legal, unsigned"),
        (REVOKE, "✗ Illegal move"),
        (HAND + "score 6 1\n", "✗ Invalid score sheet"),
    ],
    ids=["legal", "illegal move", "wrong score"],
)
def test_the_badge_is_in_plain_words(visit, sheet, badge):
    page = visit(sheet)
    expect(page.locator("#badge")).to_have_text(badge)
    expect(page.locator("#senders")).to_have_text("Only a signed record shows who sent each move.")


def test_a_finding_names_no_hidden_card_once_a_seat_is_chosen(visit):
    page = visit(REVOKE)
    for place in ("#now", "#verdict"):
        expect(page.locator(place)).to_contain_text("East tried to play K, which the rules do not")
        expect(page.locator(place)).to_contain_text("Hearts were led and you hold 9.")
    assert labels(page, "#stop [role=img]") == ["king of spades", "9 of hearts"]
    expect(page.locator("#now")).not_to_contain_text("MUST_FOLLOW_SUIT")
    expect(page.locator("#verdict")).to_contain_text(re.compile("line 14.*MUST_FOLLOW_SUIT"))
    for view in ("North's view", "A spectator's view"):
        page.get_by_label("Show").select_option(view)
        for _ in ("chosen", "reloaded"):
            expect(page.locator("#now")).to_contain_text("East tried a move that the rules do not")
            assert labels(page, ":is(#stop, #verdict) [role=img]") == []
            assert not re.search("9H|KS|you hold", page.inner_text("body"))
            page.reload()


def test_without_javascript_the_verdict_still_gives_the_finding(visit):
    page = visit(REVOKE, java_script_enabled=False)
    assert "Hearts were led and you hold 9H." in page.inner_text("#verdict")


def test_a_game_that_cannot_be_judged_is_shown_up_to_there(visit, tmp_path):
    page = visit(None, from_a_later_release(tmp_path), "--move", "end")
    expect(page.locator("#badge")).to_have_text("? Cannot be judged")
    expect(page.locator("#move")).to_have_text("Hand 1 · Move 2")
    expect(page.locator("#now")).to_contain_text("cannot judge the game from position 3")
    expect(page.locator("#verdict")).to_contain_text("neither passed nor failed")
    expect(page.locator("#senders")).to_contain_text("Before that point, the host sent 1 move")


def test_a_director_can_find_what_the_host_sent(visit, tmp_path):
    page = visit(None, disputed().save(tmp_path / "game.jsonl"), "--spectator")
    expect(page.locator("#senders")).to_have_text(
        "The host sent 3 moves for Ann, none for Bo and 1 move for Cy."
    )
    expect(page.locator("#marks .sent")).to_have_count(4)
    page.get_by_role("button", name="Host sent 4 moves").click()
    expect(page.locator("#sent .told")).to_have_count(4)
    page.locator("#sent button").nth(2).click()
    expect(page.locator("#deed")).to_contain_text("The host, acting for Ann, leads")
    expect(page.locator("#time")).to_have_text("2026-03-02 00:00:05 UTC")
    expect(page.locator(".middle .host")).to_have_count(1)
    page.keyboard.press("ArrowRight")
    expect(page.locator("#deed")).not_to_contain_text("host")
    page.keyboard.press("h")
    expect(page.locator("#move")).to_have_text("Hand 1 · Move 7")
    marked = page.locator(".history tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].slice(1).map(cell => +!!cell.querySelector('.host')))"
    )
    assert marked[1:] == [[1, 0, 0], [1, 0, 0], [1, 0, 1]]


@pytest.mark.parametrize(
    "sheet",
    [
        lambda: bot_sheet("pepper", 2, hand_limit="2"),
        lambda: bot_sheet("pepper", 3, hand_limit="2"),
        lambda: bot_sheet("ginny-o", 2, board="/".join(["R" + "." * 25] * 6 + ["*" + "Y" * 25])),
        lambda: "game pepper\nplayers A B",
        lambda: "game ginny-o\nplayers A B\nabort",
    ],
    ids=["two", "three", "own board", "no deal", "no racks"],
)
def test_every_move_is_drawn_and_fits_a_phone(visit, sheet):
    page = visit(sheet(), **PHONE)
    widest = page.evaluate(
        """() => {
          let widest = 0;
          for (let frame = 0; frame <= slider.max; frame++, next.click())
            widest = Math.max(widest, document.documentElement.scrollWidth);
          return widest;
        }"""
    )
    assert widest == PHONE["viewport"]["width"]
    expect(page.get_by_role("button", name="Next")).to_be_in_viewport()
    expect(page.get_by_role("button", name="Next")).to_be_disabled()


@pytest.mark.parametrize("ruleset", ["pepper", "ginny-o"])
def test_names_stay_text(visit, ruleset):
    rules = {"target_score": "1"} if ruleset == "pepper" else {"idle_round_limit": "1"}
    page = visit(bot_sheet(ruleset, 4, tuple(HOSTILE_NAMES), **rules), "--move", "end", **PHONE)
    shown = [*HOSTILE_NAMES[:2], r"\u{1b}[2J\u{9b}31m\u{7}", r"\u{202e}evil\u{2066}\u{a}"]
    expect(page.locator(".plate .name")).to_have_text(shown)
    assert all(name in page.title() and name in page.text_content(".about") for name in shown)
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_the_policy_stops_a_script_that_was_slipped_in(browser):
    written = replay(HAND, "--html", "-").stdout
    page = browser.new_page(offline=True)
    page.set_content(written.replace("<main>", "<script>document.title = 'ran'</script><main>"))
    expect(page.locator("#table .card")).to_have_count(24)
    assert page.title().startswith("Pepper")
    page.close()


def test_the_theme_follows_the_system_and_the_button(visit):
    page = visit(HAND, color_scheme="dark")

    def brightness():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return sum(map(int, re.findall(r"\d+", colour))) / 3

    assert brightness() < 64
    page.get_by_role("button", name="Dark theme").click()
    assert brightness() > 192


def test_a_long_game_makes_a_small_page():
    sheet = bot_sheet("pepper", 4, target_score="1000", hand_limit="40")
    assert len(replay(sheet, "--html", "-").stdout_bytes) < 250_000
