"""A table of a round, which a site has made: nobody cuts, and its secrets wait for the other tables."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.tables import PHONE, audit, confirm, press, prompt, sit_down
from tests.web.test_cutting import OTHER, spoiling

ONLY_SCORES = "onlookers see only scores and clocks"
WAIT = "The record and the other hands come once every table of this round has finished."
STILL_PLAYING = "Other tables are still playing"
CLAIMS_A_PART = re.compile("cuts for you|Has cut|did not cut|your cut|part in the shuffle")


def noting_refusals(refused):
    """A stream is refused in its body, so a request for secrets is noted whatever its answer."""

    def note(reply):
        asked = reply.request.post_data_buffer or b""
        if reply.status >= 400 or reply.url.endswith("GetRecord") or b'"seats"' in asked:
            refused.append(reply.url.rpartition("/")[2])

    return lambda page: page.on("response", note)


def test_a_player_signs_with_no_cut_and_the_host_runs_the_table_by_scores_and_clocks(
    site, visit, tmp_path
):
    table, slower = site.round(players_sign=True, event="spring", clock={"move_ms": 3_600_000})
    refused = []
    host = visit(table.link("host"), before=noting_refusals(refused))
    press(host, "Go to the table")
    ann = visit(table.link(0), before=noting_refusals(refused), **PHONE)
    expect(ann.get_by_text("shared with other tables, and no player cuts")).to_be_visible()
    sit_down(ann)
    expect(prompt(ann)).to_have_text("Waiting for Bo to sit down")

    press(host, "Let the bot play in the seat of Bo")
    confirm(host, "Hand over")
    expect(prompt(ann)).to_have_text("Your turn")
    expect(prompt(host)).to_have_text("Ann to move")
    expect(host.get_by_text(ONLY_SCORES)).to_be_visible()
    expect(host.locator(".clock.running")).to_be_visible()
    host.get_by_text("Give more time").click()
    with host.expect_response("**/Apply"):
        press(host, "Give Ann a minute")
    press(host, "Pause")
    expect(prompt(ann)).to_have_text("The host has paused the game")
    host.locator("#prompt").get_by_role("button", name="Resume").click()
    with ann.expect_response("**/Apply") as sent:
        ann.locator("#controls button, .held button").first.tap()
    assert sent.value.json()["update"]["clocks"][0]["bankMs"] == "60000"

    press(host, "Abort")
    confirm(host, "Abort")
    for page in (ann, host):
        expect(page.locator("#winners")).to_have_text("Nobody wins")
        expect(page.get_by_text(WAIT)).to_be_visible()
        expect(page.locator("#alerts p:visible")).to_have_count(0)
        expect(page.locator("#game")).not_to_contain_text(CLAIMS_A_PART)
    expect(ann.locator(".held .card").first).to_be_visible()
    assert refused == []

    slower.apply("host", "abort")
    verdict = audit([ann], tmp_path)
    assert [check["signed_every_move"] for check in verdict["player_keys"]] == [True]
    expect(ann.get_by_text(WAIT)).to_be_hidden()
    host.reload()
    expect(host.locator("#table .card").first).to_be_visible()
    for words in (ONLY_SCORES, WAIT):
        expect(host.get_by_text(words)).to_be_hidden()


def test_the_replay_waits_for_the_slower_table_and_then_shows_every_hand(site, visit):
    table, slower = site.round(table_rules={"hand_limit": "1"})
    refused = []
    ann, spectator = (
        visit(table.link(who), before=noting_refusals(refused)) for who in (0, "spectator")
    )
    update = table.move("bid big")
    expect(prompt(spectator)).to_have_text("The game is in play")
    expect(spectator.locator("#scoreboard .name")).to_have_text(["Ann", "Bo"])
    while "outcome" not in update:
        update = table.move()
    expect(ann.locator("#ending")).to_contain_text("That was the last hand")
    totals = [str(score).replace("-", "\u2212") for score in update["scores"]]
    expect(spectator.locator("#scoreboard .total")).to_have_text([f"{n} points" for n in totals])
    for page, button in [(ann, "Record"), (spectator, "Watch the replay")]:
        press(page, button)
        expect(page.get_by_text(STILL_PLAYING)).to_be_visible()
        expect(page.locator("#problem")).to_be_empty()
    assert refused == ["GetRecord", "GetRecord"]

    slower.apply("host", "abort")
    for page in (ann, spectator):
        press(page, "Watch the replay")
        expect(page.locator("#table .card:visible:not(:has(.back))")).to_have_count(16)
        for words in (ONLY_SCORES, STILL_PLAYING):
            expect(page.get_by_text(words)).to_be_hidden()
    spectator.get_by_role("slider").press("End")
    expect(spectator.locator("#hand-scores tfoot td")).to_have_text(totals)


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (f"if (update.roster.dealt) update.commitment = '{OTHER}'", "changed its part"),
        (f"if (update.roster.dealt) update.roster.places[0].publicKey = '{OTHER}'", "another key"),
        (f"setup.playerKeys = ['', '{OTHER}']", "does not fit this table"),
    ],
    ids=["commitment", "own key", "named key"],
)
def test_the_commitment_and_the_keys_are_still_checked(site, visit, spoil, complaint):
    table, _ = site.round(players_sign=True)
    page = sit_down(visit(table.link(0), before=lambda page: page.add_init_script(spoiling(spoil))))
    table.player(1).sit()
    expect(page.locator("#dead-end-advice")).to_contain_text(complaint)
