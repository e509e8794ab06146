"""A signing table that a site has put in an event, and a game that has been archived."""

import json
from copy import deepcopy

import pytest
from google.protobuf.json_format import MessageToDict
from playwright.sync_api import expect

from tests.clients.first_leaves import CHANGES, under_latest_head
from tests.clients.proxy import changed
from tests.servers import Server, run_command
from tests.web.tables import NAMES, Site, audit, confirm, download, press, prompt, sit_down
from tests.web.test_cutting import OTHER, noting_cuts

EVENT = "spring.league 7"
UNPROVED = "has not proved that this game is in its ledger"


def first_leaf(player):
    return MessageToDict(player.stub.Sit(player.sitting()).first_leaf)


def forging(method, changes):
    def forge(route):
        reply = route.fetch()
        route.fulfill(response=reply, json=changed(reply.json(), changes))

    return lambda page: page.context.route(f"**/{method}", forge)


def test_the_page_names_the_event_and_saves_the_head_with_its_receipts(site, visit, tmp_path):
    table = site.signing_table(players=NAMES[:2], event=EVENT)
    bo = table.player(1)
    head = CHANGES["witnessed"]["firstLeaf.head"](first_leaf(bo)["head"])
    page = visit(table.link(0), before=forging("Sit", CHANGES["witnessed"]))
    expect(page.locator("#event")).to_have_text(f"This game counts in the event {EVENT}.")
    sit_down(page)
    expect(prompt(page)).to_have_text("Waiting for Bo to cut")
    bo.sit().reveal()
    expect(page.locator("#table .card").first).to_be_visible()
    press(page, "Resign")
    confirm(page, "Resign")
    assert audit([page], tmp_path)["finished"]

    page.context.unroute("**/Sit")
    page.reload()
    first, *others = map(json.loads, download(page, "Receipt", tmp_path).read_text().splitlines())
    assert first["ledger_head"] == head
    assert others
    assert not any("ledger_head" in each for each in others)


@pytest.mark.parametrize("how", ["missing", "badly_signed"])
def test_no_cut_is_revealed_without_the_first_leaf(site, visit, how):
    table, cuts = site.signing_table(players=NAMES[:2], event=EVENT, bots=[1]), []
    page = visit(table.link(0), before=noting_cuts(cuts))
    forging("Sit", CHANGES[how])(page)
    press(page, "Take my seat")
    expect(page.locator("#dead-end-advice")).to_contain_text(UNPROVED)
    assert cuts == []


def test_a_proof_must_be_of_the_games_own_start_under_a_signed_head(site, visit):
    tables = [site.signing_table(players=NAMES[:2], event=EVENT) for _ in range(4)]
    first_leaf(tables[-1].player(0))
    page, keys = visit(site.url), site.call("GetPublicKeys")["keys"]

    def proves(proof, game_id, event=EVENT, keys=keys):
        check = 'async (all) => (await import("./signing/first-leaf.js")).provesStart(...all)'
        return page.evaluate(check, [proof or {}, game_id, event, keys])

    for table in tables:
        proof = under_latest_head(site.server.log, table.id)
        assert proves(proof, table.id)
        for how, changes in CHANGES.items():
            forged = changed({"firstLeaf": deepcopy(proof)}, changes)["firstLeaf"]
            assert proves(forged, table.id) == (how == "witnessed"), how
    assert not proves(proof, tables[0].id)
    assert not proves(proof, table.id, event="spring.league")
    assert not proves(proof, table.id, keys=[{"publicKey": OTHER}])


def test_a_latecomers_move_waits_for_the_check(site, visit):
    table, held = site.signing_table(players=NAMES[:2], event=EVENT, start_paused=True), []
    bo = table.player(1).sit()
    table.apply("host", "leave", seat=0)
    bo.reveal()
    page = visit(
        table.link(0),
        before=lambda page: page.route("**/GetPublicKeys", lambda route: held.append(route)),
    )
    with page.expect_request("**/GetPublicKeys"):
        sit_down(page)
    press(page, "Resign")
    with page.expect_request("**/GetPublicKeys"):
        confirm(page, "Resign")
    for route in held:
        route.fulfill(json={})
    expect(page.locator("#dead-end-advice")).to_contain_text(UNPROVED)
    assert "outcome" not in table.update()


def test_an_archived_game_says_so_and_its_receipt_can_still_be_saved(visit, tmp_path):
    with Server(tmp_path / "data", "--http-port", 0) as server:
        table = Site(server).table()
        table.apply("host", "abort")
        page = visit(table.link(0))
        download(page, "Record", tmp_path)
        options = ["--data", server.data, "--until", "2999-12-31", "--to", tmp_path / "old.sqlite"]
        assert run_command("archive", *options).returncode == 0

        press(page, "Record")
        expect(page.locator("#problem")).to_contain_text("archive")
        page.reload()
        expect(page.locator("#dead-end-title")).to_have_text("This game has been archived")
        assert json.loads(download(page, "Save my receipt", tmp_path).read_text())["position"] == 1
        page.goto(server.url)
        expect(page.locator("#latest-tables")).to_contain_text("Over, and archived")
