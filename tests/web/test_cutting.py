"""The page's cut, through crashes and second tabs, and against a server that goes back on its word."""

import base64
import json
import shutil

import pytest
from playwright.sync_api import expect

from tests.servers import Server, free_ports
from tests.web.tables import NAMES, Site, confirm, download, new_tab, press, prompt, sit_down

OTHER = base64.b64encode(bytes(32)).decode()
STOPPED = "This table cannot be trusted"


def noting_cuts(sent):
    def note(call):
        if call.url.endswith("/Apply") and "cut" in call.post_data_json["action"].get("table", {}):
            sent.append(call.post_data_json)

    return lambda page: page.context.on("request", note)


def spoiling(statement):
    """A script that spoils every `update` and `setup` as the page reads it, in streams too."""
    return f"""{{
        const spoilt = (reply) => {{
            const {{ update, setup = {{}} }} = reply ?? {{}};
            if (update) {{ {statement} }}
            return reply;
        }};
        const [parse, json] = [JSON.parse, Response.prototype.json];
        JSON.parse = (text) => spoilt(parse(text));
        Response.prototype.json = function () {{ return json.call(this).then(spoilt); }};
    }}"""


@pytest.mark.parametrize("arrives", [False, True], ids=["unsent", "unanswered"])
@pytest.mark.parametrize("field", ["cutHash", "cut"], ids=["sitting", "cutting"])
def test_a_tab_that_closes_at_any_step_loses_nothing(site, visit, field, arrives):
    table = site.signing_table(players=NAMES[:2])
    bo = table.player(1).sit()
    hang = f"""{{
        const send = fetch;
        window.fetch = async (url, options) => {{
            if (!options.body.includes('"{field}"')) return send(url, options);
            if ({json.dumps(arrives)}) await send(url, options);
            sessionStorage.hasHung = true;
            return new Promise(() => {{}});
        }};
    }}"""
    page = visit(table.link(0), before=lambda page: page.add_init_script(hang))
    press(page, "Take my seat")
    page.wait_for_function("() => sessionStorage.hasHung")
    page.close()

    page = new_tab(page, table.link(0))
    if field == "cutHash" and not arrives:
        sit_down(page)
    expect(prompt(page)).to_have_text("Waiting for Bo to cut")
    assert bo.reveal().position == 4  # Each has sat once, and cut once.


def test_a_cut_that_fails_is_sent_again_just_as_it_was_by_any_tab(site, visit):
    table, cuts = site.signing_table(players=NAMES[:2]), []
    page = sit_down(visit(table.link(0), before=noting_cuts(cuts)))
    page.context.route("**/Apply", lambda route: route.abort())
    with page.expect_request("**/Apply"):
        bo = table.player(1).sit()
    bo.reveal()
    expect(prompt(page)).to_have_text("Waiting for Ann to cut")
    page.wait_for_event("requestfailed")
    page.close()

    table.apply("host", "pause")
    page.context.unroute("**/Apply")
    expect(new_tab(page, table.link(0)).locator("#table .card").first).to_be_visible()
    assert len(cuts) > 1
    assert all(each == cuts[0] for each in cuts)


def test_two_tabs_that_sit_at_once_share_one_key_and_one_cut(site, visit):
    table = site.signing_table(players=NAMES[:2])
    first = visit(table.link(0))
    tabs = [first, new_tab(first, table.link(0)), new_tab(first, table.link(0))]
    for tab in tabs:
        expect(prompt(tab)).to_have_text("This seat is for Ann")
    on_cue = """new BroadcastChannel("cue").onmessage = () =>
        document.querySelector("#prompt-action").click(); null"""
    for tab in tabs[:2]:
        tab.evaluate(on_cue)
    tabs[2].evaluate('new BroadcastChannel("cue").postMessage(1)')
    for tab in tabs:
        expect(tab.locator("#role")).to_have_text("You are Ann")
    table.player(1).sit().reveal()
    for tab in tabs:
        expect(tab.locator("#table .card").first).to_be_visible()
        expect(tab.locator("#problem")).to_be_empty()
    assert table.update()["position"] == 4


def test_a_key_on_another_device_has_no_cut_and_sits_again_only_if_asked(site, visit, tmp_path):
    table = site.signing_table(players=NAMES[:2])
    first = sit_down(visit(table.link(0)))
    second = visit(table.link(0))
    expect(second.locator("#use-key-file")).to_be_visible()
    second.locator("#key-file").set_input_files(download(first, "Save my key", tmp_path))
    expect(prompt(second)).to_have_text("You sat down on another device")
    assert table.update()["position"] == 1
    with second.expect_event("load"):
        press(second, "Sit here instead")
    expect(prompt(first)).to_have_text("You sat down on another device")

    second.goto("about:blank")
    table.player(1).sit().reveal()
    expect(first.locator("#seat-notice")).to_contain_text("Your cut is on the device where")
    second.goto(table.link(0))
    expect(first.locator("#table .card").first).to_be_visible()


def test_a_server_that_goes_back_after_learning_the_cut_does_not_get_it_again(visit, tmp_path):
    data, old, port, cuts = tmp_path / "data", tmp_path / "old", *free_ports(1), []
    with Server(data, "--http-port", port) as server:
        tables = refilled, emptied = [Site(server).signing_table(players=NAMES[:2]) for _ in "ab"]
        page = sit_down(visit(refilled.link(0), before=noting_cuts(cuts)))
        page.goto("about:blank")
        server.stop()
    shutil.copytree(data, old)
    with Server(data, "--http-port", port):
        for table in tables:
            table.player(1).sit()
            page.goto(table.link(0))
            if table is emptied:
                sit_down(page)
            expect(prompt(page)).to_have_text("Waiting for Bo to cut")
            page.goto("about:blank")

    assert cuts
    cuts.clear()
    with Server(old, "--http-port", port):
        refilled.player(1).sit()
        for table, positions in [(refilled, [0, 2, 2, 3]), (emptied, [0, 1, 2, 3])]:
            page.goto(table.link(0))
            expect(page.locator("#dead-end-title")).to_have_text(STOPPED)
            saved = download(page, "Save my receipt", tmp_path).read_text().splitlines()
            receipts = [json.loads(line) for line in saved]
            assert [each["position"] for each in receipts] == positions
            assert table.update()["receipt"]["digest"] in [each["digest"] for each in receipts]

            table.apply("host", "abort")
            page.reload()
            expect(page.get_by_role("button", name="Record")).to_be_visible()
            page.goto("about:blank")
    assert cuts == []


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (f"update.commitment = '{OTHER}'", "changed its part of the shuffle"),
        ("update.roster.places.push({})", "does not fit this table"),
        ("update.roster.places[1].cutHash = 'AAAA'", "does not fit this table"),
        (f"setup.playerKeys = ['', '{OTHER}']", "does not fit this table"),
        (f"update.roster.places[0].publicKey = '{OTHER}'", "another key in your seat"),
    ],
)
def test_a_roster_that_fails_a_check_gets_no_cut(site, visit, spoil, complaint):
    table, cuts = site.signing_table(players=NAMES[:2]), []
    page = visit(table.link(0), before=noting_cuts(cuts))
    # The page reads its setup only as it loads, which it does again after sitting down.
    when = "true" if spoil.startswith("setup") else "update.roster.closed"
    page.add_init_script(spoiling(f"if ({when}) {spoil}"))
    sit_down(page)
    table.player(1).sit()
    expect(page.locator("#dead-end-advice")).to_contain_text(complaint)
    assert cuts == []


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (f"update.commitment = '{OTHER}'", "changed its part of the shuffle"),
        ("update.roster.dealt = false", "gone back on a shuffle"),
    ],
)
def test_a_fault_after_the_deal_stops_every_tab_for_good(site, visit, spoil, complaint):
    table = site.signing_table(players=NAMES[:2])
    bo = table.player(1).sit()
    page = sit_down(visit(table.link(0)))
    bo.reveal()
    expect(page.locator("#table .card").first).to_be_visible()
    other = new_tab(page, table.link(0))
    expect(other.locator("#table .card").first).to_be_visible()

    page.evaluate(f"() => {spoiling(spoil)}")
    position = table.apply("host", "pause")["position"]
    expect(page.locator("#dead-end-advice")).to_contain_text(complaint)
    press(other, "Resign")
    confirm(other, "Resign")
    expect(other.get_by_text(complaint)).to_be_visible()
    assert table.update()["position"] == position
    page.reload()
    expect(page.locator("#dead-end-advice")).to_contain_text(complaint)
