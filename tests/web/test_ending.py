"""The end of a game: the result, the replay, the proof and the rematch."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from tests.server.calls import query
from tests.servers import Server, free_ports, run_command
from tests.web.tables import Site, audit, confirm, download, press, prompt, setup_of


def one_hand(site, seed):
    rules = {"hand_limit": "1", "stick_the_dealer": "true"}
    return site.table(bots=[1, 2, 3], table_rules=rules, labels={"seed": seed})


@pytest.mark.parametrize(
    ("seed", "winners", "headline"),
    [("1", [1], "Bo & Di win"), ("21", [0, 1], "Ann & Cy and Bo & Di share the win")],
)
def test_the_result_names_the_other_side_or_all_who_share_the_win(
    site, visit, seed, winners, headline
):
    table = one_hand(site, seed)
    table.apply(0, "leave")
    expect(visit(table.link(0)).locator("#winners")).to_have_text(headline)
    assert table.update()["outcome"]["winners"] == winners


def test_a_finished_game_is_replayed_with_every_hand_audited_and_played_again(
    site, visit, tmp_path
):
    table = one_hand(site, "0")
    page = visit(table.link(0, hosting=True))
    expect(prompt(page)).to_have_text("Your turn")
    expect(page.locator("#table .card .back")).not_to_have_count(0)
    press(page, "Let the bot play for me")
    confirm(page, "Leave")

    expect(page.locator("#winners")).to_be_focused()
    end = table.update()
    assert end["outcome"]["winners"] == [0]
    expect(page.locator("#winners")).to_have_text("Your side wins")
    verdict = audit([page], tmp_path)
    assert (verdict["finished"], verdict["scores"]) == (True, end["scores"])
    [receipt] = tmp_path.glob("*.receipt.json")
    assert json.loads(receipt.read_text())["signature"] == end["receipt"]["signature"]

    press(page, "Watch the replay")
    expect(prompt(page)).to_have_text(f"Move 0 of {end['position']}")
    expect(page.locator("#table .card")).to_have_count(24)
    expect(page.locator("#table .card .back")).to_have_count(0)
    page.keyboard.press("ArrowRight")
    expect(prompt(page)).to_contain_text("Move 1 of")
    press(page, "Play")
    expect(prompt(page)).not_to_contain_text("Move 1 of")
    page.get_by_role("slider").press("End")
    expect(prompt(page)).to_have_text(f"Move {end['position']} of {end['position']}")

    setup = setup_of(site, page)
    press(page, "Rematch")
    expect(prompt(page)).to_have_text("Your turn")
    assert table.id not in page.url
    assert setup_of(site, page) == setup


def test_a_replay_that_is_started_again_stops_the_one_before(site, visit):
    table = site.table()
    table.move()
    table.apply(0, "resign")
    page = visit(table.link(0), before=lambda page: page.clock.install())
    press(page, "Watch the replay")
    expect(prompt(page)).to_have_text("Move 0 of 2")
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 5)
    press(page, "Play")
    press(page, "Watch the replay")
    expect(page.locator("#autoplay")).to_have_text("Play")
    page.clock.run_for(5000)
    assert prompt(page).text_content() == "Move 0 of 2"


def test_the_kept_receipt_convicts_a_server_that_goes_back_and_plays_on(visit, tmp_path):
    data, old, port = tmp_path / "data", tmp_path / "old", *free_ports(1)
    with Server(data, "--http-port", port) as server:
        table = Site(server).table()
        server.stop()
    shutil.copytree(data, old)
    with Server(data, "--http-port", port):
        table.move()
        table.move()
        page = visit(table.link(0))
        expect(page.locator("#story > li")).to_have_count(3)

    with Server(old, "--http-port", port):
        expect(page.get_by_role("heading", name="has lost part of this game")).to_be_visible()
        page.reload()
        expect(page.locator("#story > li")).to_have_count(1)
        for who, text in [("host", "pause"), ("host", "resume"), (1, "resign")]:
            table.apply(who, text)
        expect(page.get_by_text("has changed an earlier part of this game")).to_be_visible()
        record, receipt = (download(page, name, tmp_path) for name in ("Record", "Receipt"))

    assert [json.loads(line)["position"] for line in receipt.read_text().splitlines()] == [2, 3]
    done = run_command("audit", record, "--receipt", receipt)
    assert done.returncode == 1
    assert "rewritten" in done.stdout


def test_the_kept_receipt_is_checked_however_far_another_history_has_gone(visit, tmp_path):
    with Server(tmp_path, "--http-port", 0) as server:
        table = Site(server).table()
        table.move()
        page = visit(table.link(0))
        expect(page.locator("#story > li")).to_have_count(2)
        page.goto("about:blank")
        query(server, "DELETE FROM entries WHERE position > 0")
        table.idle(220)  # Further than the story goes back.
        page.goto(table.link(0))
        expect(page.get_by_text("has changed an earlier part of this game")).to_be_visible()
