"""The verifier's page in real Chromium, opened from a file. It may ask for nothing, and log nothing."""

import re

import pytest
from playwright.sync_api import expect

from tests.browsers import chromium
from tests.clients.go.corpus import CASES, FOLDER, expected
from tests.clients.go.toolchain import verifier_page, verify
from tests.replay.signed_games import (
    HOSTILE_NAMES,
    SERVER,
    Signed,
    in_base64,
    rewritten,
    save_record,
)
from tests.replay.signing_games import ANN, EVE, in_text, save_player_key
from tests.signing.corpus_rounds import ROUND
from tests.signing.corpus_writer import Table

RECORD, KEYS = FOLDER / "pepper.record.jsonl", FOLDER / "public-keys.json"
CLEAR = """() => {
    for (let button; (button = document.querySelector("#chosen button")); ) button.click();
    document.querySelector("form").reset();
}"""
DROP = """(text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "game.jsonl"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture(scope="module")
def opened():
    address, strays = verifier_page().as_uri(), []
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 375, "height": 667})
        page.on("console", lambda message: strays.append(message.text))
        page.on("pageerror", lambda error: strays.append(error.message))
        page.on("dialog", lambda dialog: strays.append(dialog.message))
        page.goto(address)
        page.on("request", lambda request: strays.append(request.url))
        page.get_by_text("Add your own key").click()
        yield page, strays


@pytest.fixture
def page(opened):
    page, strays = opened
    page.evaluate(CLEAR)
    strays.clear()
    yield page
    assert strays == []


def check(page, *files):
    """The report's text."""
    if files:
        page.locator("#files").set_input_files(files)
    page.locator("#check").press("Enter")
    page.locator("#report h2").first.wait_for()
    return page.locator("#report").inner_text()


def test_each_record_of_the_corpus_gets_its_verdict(page):
    found = {}
    for case in CASES:
        page.evaluate(CLEAR)
        files = [FOLDER / name for name in [case["record"], case["public_key"], *case["receipts"]]]
        page.locator("#files").set_input_files(files)
        for argument in case["player_keys"] or [""]:  # The page has room for one.
            name, _, key = argument[:-1].rpartition("=")
            if key:
                page.get_by_label("Your public key").fill(f"{key}=")
                page.get_by_label("Your name").fill(name)
            text = check(page)
            verdict = text.split("\n")[0].lower().replace(" ", "_")
            cause = re.search(r"(?i)position (\d+): ([A-Z_]+):", text)
            found[case["name"]] = verdict, cause and cause[2], cause and int(cause[1])
            is_vouched_for = "A pinned key has signed that ledger's head." in text
            assert is_vouched_for == case.get("head_verified", False), case["name"]
            if cause:
                break
    assert found == {case["name"]: expected(case) for case in CASES}


def test_the_page_tells_what_the_command_does(page, tmp_path):
    key, receipts = save_player_key(tmp_path / "ann.json", ANN), FOLDER / "pepper.receipts.json"
    text = check(page, key, receipts, KEYS, RECORD)
    printed = verify(
        RECORD, "--public-key", KEYS, "--receipt", receipts, "--player-key", key
    ).stdout
    remarks = [line.strip() for line in printed.splitlines() if line.startswith(" ")]
    assert len(remarks) == 6
    assert all(remark in text for remark in remarks)
    assert "The game's rules are not checked" in text
    expect(page.get_by_role("region", name="Report")).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_a_sound_verdict_first_says_what_it_leaves_open(page):
    _, meaning, *rest = check(page, FOLDER / "running.record.jsonl", KEYS).split("\n\n")
    assert "its deals are not checked" in meaning
    assert any("You gave no key" in part for part in rest)
    page.get_by_label("Your public key").fill(in_text(ANN))
    assert "You gave no key" not in check(page)


def test_a_dropped_record_is_unverified_until_the_servers_key_is_pasted(page):
    page.evaluate(DROP, RECORD.read_text())
    assert check(page).startswith("Unverified")
    page.get_by_label("The server's public key").fill(f' "{in_text(EVE)}" ')
    expect(page.locator("#report")).to_be_empty()
    assert "UNTRUSTED_KEY" in check(page)


def test_a_name_finds_the_moves_of_another_key(page):
    page.get_by_label("Your public key").fill(in_text(EVE))
    assert "is in none of these games" in check(page, RECORD, KEYS)
    page.get_by_label("Your name").fill("ann")
    assert "OTHER_PLAYER_KEY" in check(page)


def test_a_second_file_of_the_same_name_is_checked_too(page, tmp_path):
    receipts = (FOLDER / "rewritten.receipts.json").read_text()
    first, *_ = re.findall(r"\{.*?\}", receipts, re.DOTALL)
    for text in [receipts, first, first]:
        file = {"name": "receipt.json", "mimeType": "text/plain", "buffer": text.encode()}
        page.locator("#files").set_input_files(file)
    assert "REWRITTEN" in check(page, FOLDER / "rewritten.record.jsonl", KEYS)
    expect(page.locator("#chosen li")).to_have_count(4)


def test_tables_of_a_round_with_other_deals_are_found_out(page, tmp_path):
    text = check(page, FOLDER / "round.record.jsonl", KEYS)
    assert "The game shared its deals with 2 others. No player cut them" in text
    (tmp_path / "other").write_text(Table(game_id=ROUND[0], round=ROUND, secret=bytes(32)).record())
    text = check(page, tmp_path / "other")
    assert text.startswith("Unsound round")
    assert "has another seed, and so other deals" in text


def test_bad_input_is_named(page, tmp_path):
    assert "Choose the game's record" in check(page, KEYS)
    (tmp_path / "photo.png").write_bytes(b"\x89PNG\r\n\x1a\n\xff")
    assert "Cannot use photo.png as a record" in check(page, tmp_path / "photo.png")
    page.get_by_label("Your name").fill("Ann")
    assert "give just one key" in check(page)
    page.get_by_label("Your public key").fill("6a3803d5f059902a")
    assert "44 characters" in check(page)


def test_names_stay_text(page, tmp_path):
    def rename(creation):
        creation.setup.players[:] = HOSTILE_NAMES

    links = rewritten(Signed().act("resign", 1).links, 0, rename)
    page.get_by_label("The server's public key").fill(in_base64(SERVER.public_key))
    text = check(page, save_record(tmp_path / "<img src=x>", links))
    assert "won by <script>alert(1)</script> and" in text
    expect(page.locator("#chosen")).to_contain_text("<img src=x>")


def test_the_policy_lets_the_page_send_nothing(opened):
    page, _ = opened
    refusal = """() => new Promise((refused) => {
        addEventListener("securitypolicyviolation", (event) => refused(event.effectiveDirective));
        fetch("data:,").catch(() => {});
    })"""
    assert page.evaluate(refusal) == "connect-src"


def test_the_page_is_small_and_carries_its_licences():
    text = verifier_page().read_text()
    assert len(text) < 4_000_000
    assert "google.golang.org/protobuf\n" in text
    assert "google.golang.org/grpc" not in text
