"""Tables at which players sign: taking a seat, the host's part, and what a player takes away."""

import base64
import json
from hashlib import sha256

import pytest
from playwright.sync_api import expect

from tests.servers import Server
from tests.signing.messages import key_numbered, public
from tests.web.tables import (
    BLOCK_STORAGE,
    FILL_STORAGE,
    LAN_NAME,
    NAMES,
    PHONE,
    Site,
    audit,
    confirm,
    download,
    entries_in,
    links,
    new_tab,
    press,
    prompt,
    setup_of,
    sit_down,
)

HOUR_MS = 3_600_000
NO_ED25519 = """SubtleCrypto.prototype.generateKey = async () => {
    throw new DOMException("Unrecognized name", "NotSupportedError"); }"""
SET_HIDDEN = """(value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def text_of(data):
    return base64.b64encode(data).decode()


def fingerprints(table):
    keys = [place.get("publicKey") for place in table.update()["roster"]["places"]]
    return [sha256(base64.b64decode(key)).hexdigest()[:16] for key in keys if key]


def expect_deal(page):
    expect(page.locator("#table .card").first).to_be_visible()


def dealt_for_two(site, visit, before=None, **request):
    """Ann's page, at a table where Bo has no page."""
    table = site.signing_table(players=NAMES[:2], **request)
    bo = table.player(1).sit()
    ann = sit_down(visit(table.link(0), before=before))
    bo.reveal()
    expect_deal(ann)
    return table, ann, bo


def resign(page):
    press(page, "Resign")
    confirm(page, "Resign")
    expect(page.locator("#result")).to_be_visible()


def test_the_host_is_seated_a_guest_presses_once_and_the_game_starts_by_itself(site, visit):
    host = visit(site.url)
    host.get_by_label("Number of players").select_option("2")
    host.get_by_label("Play with a clock").check()
    press(host, "Start the table")
    link = links(host)["Guest 2"]
    setup = setup_of(site, host)
    assert (setup["playersSign"], setup["hints"]) == (True, "HINTS_QUICK")

    looking, guest = new_tab(host, link), visit(link)
    for page in (looking, guest):
        expect(page.locator("#roster .standing")).to_have_text(["Has sat down", "Has not sat down"])
    expect(guest.locator("#seats").get_by_text("cannot look at a hand unnoticed")).to_be_visible()
    sit_down(guest)
    assert guest.url == link
    expect(host.locator("#invitations")).to_be_hidden()
    for page in (host, guest):
        expect(page.locator(".clock.running")).to_have_count(1)
    expect(looking.locator("#seat-notice")).to_contain_text("This seat is taken")
    expect(looking.locator("#table .card .back")).to_have_count(16)

    resign(guest)
    first_key = host.locator("#roster code").first.text_content()
    press(host, "Rematch")
    assert links(host)["Guest 2"] != link
    assert setup_of(site, host) == setup
    expect(host.locator("#roster code")).to_have_count(1)
    expect(host.locator("#roster code")).not_to_have_text(first_key)


def test_the_host_can_turn_hints_off(site, visit):
    host = visit(site.url)
    host.get_by_label("Number of players").select_option("2")
    host.get_by_label("Offer hints").uncheck()
    press(host, "Start the table")
    guest = sit_down(visit(links(host)["Guest 2"]))
    assert setup_of(site, host)["hints"] == "HINTS_NONE"
    expect_deal(guest)
    mover = guest if "Host" not in prompt(guest).text_content() else host
    expect(prompt(mover)).to_have_text("Your turn")
    expect(mover.locator("#prompt-action")).to_be_hidden()


def test_a_browser_that_cannot_sign_says_what_is_missing_and_can_watch(visit, tmp_path):
    key = "k" * 32
    with Server(tmp_path, "--http-port", 0, "--api-key", key) as server:
        table = Site(server, key).signing_table(players=NAMES[:2])
        bo = table.player(1).sit()
        table.apply("host", "leave", seat=0)
        table.apply("host", "pause")
        bo.reveal()
        plain = visit(table.link(0).replace("127.0.0.1", LAN_NAME))
        old = visit(table.link(0), before=lambda page: page.add_init_script(NO_ED25519))
        for page, cause in [(plain, "serve it over HTTPS"), (old, "lacks Ed25519")]:
            expect(page.locator("#seat-notice")).to_contain_text(cause)
            expect_deal(page)
            expect(page.locator("#prompt-action")).to_be_hidden()
            page.goto(page.url.split("#")[0])
            expect(page.locator("#cannot-sign")).to_contain_text(cause)


def test_no_clock_starts_while_a_players_page_is_out_of_sight(site, visit):
    table = site.signing_table(players=NAMES[:2], clock={"move_ms": HOUR_MS})
    ann = sit_down(visit(table.link(0)))
    ann.evaluate(SET_HIDDEN, True)
    table.player(1).sit().reveal()
    expect(ann).to_have_title("Your cut · Pepper")
    table.apply("host", "pause")
    expect(ann.locator("#story")).to_contain_text("pauses")
    assert "dealt" not in table.update()["roster"]
    ann.evaluate(SET_HIDDEN, False)
    expect_deal(ann)


def test_the_bot_takes_an_empty_seat_a_latecomer_sits_and_the_host_has_no_say_for_either(
    site, visit
):
    table = site.signing_table(players=NAMES[:2], clock={"move_ms": HOUR_MS})
    ann = sit_down(visit(table.link(0, hosting=True), before=close_links))
    press(ann, "Let the bot play in the seat of Bo")
    confirm(ann, "Hand over")
    expect(prompt(ann)).to_have_text("Your turn")

    bo = sit_down(visit(table.link(1)))
    assert "botSeats" not in table.update()
    for page in (ann, bo):
        expect(page.locator("#roster code")).to_have_text(fingerprints(table))
        expect(page.locator("#roster .standing").last).to_have_text("Came late, and did not cut")
    ann.get_by_text("If a guest is absent").click()
    expect(ann.locator("#absent-guests")).to_contain_text("first replace their link")
    expect(ann.locator("#absent-guests button")).to_have_count(0)
    ann.get_by_text("Give more time").click()
    with ann.expect_response("**/Apply"):
        press(ann, "Give Bo a minute")
    assert table.update()["clocks"][1]["bankMs"] == "60000"


def test_a_player_whose_seat_goes_to_the_bot_as_they_sit_is_told_so_at_once(site, visit):
    table = site.signing_table(players=NAMES[:2])
    ann, bo = sit_down(visit(table.link(0))), visit(table.link(1), **PHONE)

    def hand_over_first(route):
        table.apply("host", "pause")
        table.apply("host", "leave", seat=1)
        route.continue_()

    bo.route("**/Sit", hand_over_first, times=1)
    sit_down(bo)
    warning = "You have no part in the shuffle"
    expect(bo.get_by_text(warning)).to_be_in_viewport(ratio=1)
    bo.reload()
    press(bo, "Got it")
    bo.reload()
    for page in (ann, bo):
        expect(page.locator("#roster code")).to_have_text(fingerprints(table))
        expect(page.get_by_text(warning)).to_have_count(0)


def close_links(page):
    page.add_locator_handler(page.locator("#close-invitations"), lambda button: button.click())


def test_a_move_is_signed_after_leaving_and_coming_back_in_the_same_turn(site, visit, tmp_path):
    table, ann, bo = dealt_for_two(site, visit)
    if table.update()["turn"] == 1:
        bo.apply("bid 1")
    expect(prompt(ann)).to_have_text("Your turn")
    table.apply("host", "pause")
    press(ann, "Let the bot play for me")
    press(ann, "Come back")
    expect(ann.locator("#story")).to_contain_text("takes the seat back")
    table.apply("host", "resume")
    with ann.expect_response("**/Apply") as sent:
        press(ann, "Bid 5")
    assert sent.value.ok
    resign(ann)

    verdict = audit([ann], tmp_path)
    assert [check["signed_every_move"] for check in verdict["player_keys"]] == [True]
    [receipts], [record] = tmp_path.glob("*.receipt.json"), tmp_path.glob("*.record.jsonl")
    entries = entries_in(record)
    answered = [
        each.signed.answers for each in entries if each.HasField("signed") and not each.seat
    ]
    assert len(answered) == 6  # Sitting, cutting, leaving, coming back, bidding and resigning.
    positions = [json.loads(line)["position"] for line in receipts.read_text().splitlines()]
    assert positions == sorted(set(positions))
    assert set(positions) >= {*answered, len(entries) - 1}

    press(ann, "Watch the replay")
    expect(prompt(ann)).to_have_text(f"Move 4 of {len(entries) - 1}")
    expect(ann.locator("#table .card:not(:has(.back))")).to_have_count(16)


def test_every_seat_is_told_of_a_new_invitation_and_the_displaced_player_keeps_the_proof(
    site, visit, tmp_path
):
    table = site.signing_table(players=NAMES[:2])
    ann, bo = (sit_down(visit(table.link(seat))) for seat in (0, 1))
    expect_deal(ann)
    host = visit(table.link("host"))
    press(host, "Links")
    press(host, "Replace the link for Bo")
    expect(host.locator("#consequence")).to_contain_text("loses the seat. Every player is told")
    confirm(host, "Replace")
    expect(bo.locator("#dead-end-title")).to_have_text("The host has taken your seat away")
    key = json.loads(download(bo, "Save my key", tmp_path).read_text())

    warning = ann.locator("#alerts").get_by_text("made a new invitation to Bo's seat")
    expect(warning).to_be_visible()
    ann.goto("about:blank")
    table.idle(202)  # Further than the story goes back.
    ann.goto(table.link(0))
    expect(warning).to_be_visible()
    press(ann, "Got it")
    ann.reload()
    expect(ann.locator("#roster .invited")).to_have_text("Invited anew once")
    expect(warning).to_be_hidden()

    bo.goto(links(host)["Bo"])
    sit_down(bo)
    assert table.update()["roster"]["places"][1]["publicKey"] == key["public_key"]


def test_word_of_a_new_invitation_waits_until_a_guest_has_sat_down(site, visit):
    """On a phone it would cover the button that takes the seat."""
    table = site.signing_table()
    site.call("ReplaceToken", game_id=table.id, token=table.tokens["host"], seat=1)
    ann = visit(table.link(0), **PHONE)
    expect(ann.locator("#roster .invited")).to_be_visible()
    expect(ann.locator("#alerts .notice")).to_have_count(0)
    sit_down(ann)
    expect(ann.locator("#alerts")).to_contain_text("made a new invitation to Bo's seat")


def test_a_seat_moves_by_a_secret_link_but_only_after_the_deal(site, visit):
    table = site.signing_table(players=NAMES[:2])
    first = sit_down(visit(table.link(0)))
    expect(first.get_by_role("button", name="Move my seat")).to_be_hidden()
    table.player(1).sit().reveal()
    press(first, "Move my seat")
    expect(first.get_by_text("This link is secret")).to_be_visible()
    link = first.get_by_label("Secret link to your seat").input_value()

    second = visit(link[:-1])
    expect(second.locator("#problem")).to_contain_text("The key in that link is damaged")
    second.goto(link.replace(table.tokens[0], table.tokens[1]))
    expect(second.locator("#problem")).to_contain_text("not in this seat")
    second.goto(link)
    expect(second.locator("#consequence")).to_contain_text("only if you made this link yourself")
    assert second.url == table.link(0)
    confirm(second, "Move it here")
    expect(second.locator("#role")).to_have_text("You are Ann")
    second.reload()
    resign(second)


def test_a_named_key_sits_from_its_file_and_outlasts_a_new_invitation(site, visit):
    def choose(data):
        file = {"name": "key.json", "mimeType": "application/json", "buffer": data}
        with page.expect_file_chooser() as chooser:
            press(page, "Use my key file")
        chooser.value.set_files(file)

    def file_of(private, public_half):
        halves = {
            "private_key": text_of(bytes(private)),
            "public_key": text_of(public(public_half)),
        }
        fields = {"format": "tablewright-player-key", "version": 1} | halves
        return json.dumps(fields, indent=1).replace("\n", "\r\n").encode("utf-8-sig")

    own, other = key_numbered(2), key_numbered(3)
    table = site.signing_table(players=NAMES[:2], bots=[1], player_keys=[text_of(public(own)), ""])
    page = visit(table.link(0))
    expect(page.locator("#seat-notice")).to_contain_text("This seat is kept for one key")
    expect(page.locator("#prompt-action")).to_be_hidden()
    for data, fault in [
        (b"\xff{", "not a player's key"),
        (file_of(other, own), "do not belong together"),
        (file_of(other, other), "not the key of this seat"),
    ]:
        choose(data)
        expect(page.locator("#problem")).to_contain_text(fault)
    choose(file_of(own, own))
    expect(prompt(page)).to_have_text("Your turn")
    expect(page.locator("#roster code")).to_have_text("6a3803d5f059902a")

    site.call("ReplaceToken", game_id=table.id, token=table.tokens["host"], seat=0)
    expect(page.locator("#alerts")).to_contain_text("a new invitation to your seat")
    resign(page)


@pytest.mark.parametrize("storage", [BLOCK_STORAGE, FILL_STORAGE], ids=["off", "full"])
def test_with_no_storage_the_page_warns_and_a_reload_loses_nothing(site, visit, storage):
    table = site.signing_table(players=NAMES[:2])
    page = sit_down(visit(table.link(0), before=lambda page: page.add_init_script(storage)))
    expect(page.locator("#seat-notice")).to_contain_text("If you close this tab, you lose the seat")
    page.reload()
    table.player(1).sit().reveal()
    expect_deal(page)
    resign(page)


def test_forgetting_a_table_forgets_its_key(site, visit):
    table, ann, _ = dealt_for_two(site, visit)
    ann.goto(site.url)
    expect(ann.locator(".tables a")).to_contain_text("You play as Ann")
    press(ann, "Forget")
    expect(ann.locator("#consequence")).to_contain_text("the key to your seat")
    confirm(ann, "Forget")
    expect(ann.locator("#your-tables")).to_be_hidden()
    assert table.id not in json.dumps(ann.context.storage_state(indexed_db=True))


def test_a_table_that_is_forgotten_while_it_is_open_can_still_be_rejoined(site, visit, tmp_path):
    _, ann, _ = dealt_for_two(site, visit)
    key = download(ann, "Save my key", tmp_path)
    tables = new_tab(ann, site.url)
    press(tables, "Forget")
    confirm(tables, "Forget")
    expect(tables.locator("#your-tables")).to_be_hidden()
    press(ann, "Resign")
    confirm(ann, "Resign")
    expect(ann.locator("#problem")).to_contain_text("does not have the key to this seat")

    ann.reload()
    expect(ann.locator("#use-key-file")).to_be_visible()
    ann.locator("#key-file").set_input_files(key)
    resign(ann)


def test_a_host_who_has_taken_a_guests_seat_is_warned_before_forgetting_its_key(site, visit):
    table = site.signing_table(players=NAMES[:2])
    host = visit(table.link("host"))
    expect(host.locator("#links")).to_be_visible()
    host.goto(table.link(1))
    sit_down(host)
    host.goto(site.url)
    press(host, "Forget")
    expect(host.locator("#consequence")).to_contain_text("the key to your seat")


def test_a_game_that_is_aborted_before_the_deal_ends_with_its_record(site, visit, tmp_path):
    table = site.signing_table()
    ann = sit_down(visit(table.link(0)))
    table.apply("host", "abort")
    expect(ann.locator("#ending")).to_contain_text("before the first deal")
    expect(ann.locator("#watch-replay")).to_be_hidden()
    assert audit([ann], tmp_path)["finished"]


def test_a_displaced_players_link_opens_the_record_once_the_game_is_over(site, visit, tmp_path):
    table, ann, bo = dealt_for_two(site, visit)
    request = {"game_id": table.id, "token": table.tokens["host"], "seat": 0}
    table.tokens[0] = site.call("ReplaceToken", **request)["token"]
    expect(ann.locator("#dead-end-advice")).to_contain_text("this link opens its record")
    table.player(0).sit()
    bo.apply("resign")
    ann.reload()
    assert entries_in(download(ann, "Record", tmp_path))[-1].action.HasField("resign")
