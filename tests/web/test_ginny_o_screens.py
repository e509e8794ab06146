"""What matters in Ginny-O is on the screen, with no scrolling."""

import pytest
from playwright.sync_api import expect

from tests.engines import webkit
from tests.web.in_view import OUT_OF_VIEW, assert_in_view
from tests.web.people import Person, set_pace, stop_waiting
from tests.web.tables import NAMES, press
from tests.web.test_ginny_o import POINTS, SMALL_BOARD, name_joker, opening, said, square, tile

TO_FOLLOW = ["#scoreboard", "#prompt", "#table .board", "#controls .prompt"]
TO_PLAY = [*TO_FOLLOW, ".rack.own .tile", "#controls .commit"]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_board_the_rack_and_play_are_in_view(site, visit, players):
    table = site.table("ginny-o", NAMES[:players], clock={"move_ms": 600_000})
    person = Person(visit, table, table.update()["turn"])
    person.await_turn()
    assert_in_view(person.page, *TO_PLAY, "#first-notice")
    press(person.page, "Got it")
    person.use("Exchange")
    assert_in_view(person.page, *TO_PLAY)


def test_a_joker_is_named_and_refused_in_view_and_the_board_stays_put(site, visit):
    table, seat, cards = opening(site, "0", ("8C", "8H", "JK"))
    person = Person(visit, table, seat)
    person.page.set_viewport_size({"width": 375, "height": 553})
    place = square(person, "a1").bounding_box()
    person.use(square(person, "g8"))
    for card in cards:
        person.use(tile(person, card))
    person.use(person.page.locator("#controls summary"))
    assert square(person, "a1").bounding_box() == place
    assert_in_view(person.page, *TO_FOLLOW, "#controls button")
    name_joker(person, "8C")
    expect(said(person)).to_contain_text("Not yet.")
    assert_in_view(person.page, *TO_PLAY)


def test_everyone_sees_why_a_play_scored_and_the_replay_shows_every_rack(site, visit):
    table, seat, _ = opening(site)
    pages = [visit(table.link(who)) for who in (seat, 1 - seat, "spectator")]
    table.move("play 2C@g8 2D@h8 2H@i8")
    for page in pages:
        expect(page.locator("#controls .prompt")).to_contain_text(f"+{POINTS} Set")
        expect(page.locator("#controls .prompt")).to_contain_text("2 + 2 + 2")
        expect(page.locator("#table .laid")).to_have_count(3)
        assert_in_view(page, *TO_FOLLOW)

    table.apply("host", "abort")
    page = pages[-1]
    page.set_viewport_size({"width": 375, "height": 553})
    press(page, "Watch the replay")
    press(page, "Next")
    expect(page.locator("#table .scored")).to_have_count(1)
    # One seat has filled its rack, and the other has drawn for its turn.
    expect(page.locator("#table .rack .tile:not(.down)")).to_have_count(7 + 8)
    expect(page.locator("#story")).not_to_contain_text(" tiles.")
    shown = ["#table .board", "#table .rack .tile", "#controls .prompt", "#timeline"]
    assert page.evaluate(OUT_OF_VIEW, shown) == []


def test_a_person_finishes_a_game_under_a_clock_in_webkit_on_a_phone(site):
    rules = {"board": SMALL_BOARD, "idle_round_limit": "1"}
    settings = {"table_rules": rules, "labels": {"seed": "173"}, "clock": {"move_ms": 60_000}}
    table = site.table("ginny-o", NAMES[:2], bots=[1], **settings)

    def own_turn_or_end():
        update = table.update()
        return update.get("turn", 0) == 0 and update

    with webkit() as window:
        window.visit(table.link(0))
        set_pace(window, 100)
        stop_waiting(window)
        while "outcome" not in (update := window.until(own_turn_or_end)):
            window.until(lambda: window.text("#waiting-for") == "Your turn")
            assert window.evaluate(OUT_OF_VIEW, TO_PLAY) == []
            window.click_until("#prompt-action", lambda: "Hint:" in window.text("#controls"))
            window.click_until(
                "#controls .commit, #controls .hinted",
                lambda before=update: table.update().get("position") != before.get("position"),
            )
            assert window.evaluate("scrollY") == 0
        window.until("!document.querySelector('#result').hidden")
        assert "is left with" in window.text("#story")
        assert update["botSeats"] == [1]
        assert window.errors() == []
