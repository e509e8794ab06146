"""The table, the CSV and the page."""

import csv
import io
from functools import cache

import pytest

from tests.browsers import chromium
from tests.replay.command_line import assert_one_error, run
from tests.replay.signed_games import HOSTILE_NAMES
from tests.standings.duplicate import RoundTable, ids_of, paper_night, records


@cache
def hostile_round():
    listed = ids_of("hostile", 2)
    return [
        RoundTable(listed, game_id, HOSTILE_NAMES, hand_limit="1").hand(0, 1, "C")
        for game_id in listed
    ]


def test_names_stay_text_in_a_terminal(tmp_path):
    text = run("standings", *records(tmp_path, *hostile_round())).stdout
    assert "\x1b" not in text
    assert (text.count("[bold red]x[/]"), text.count(r"\u{1b}[2J")) == (2, 2)


def test_csv_has_only_the_rows_and_no_formula(tmp_path):
    result = run("standings", *records(tmp_path, *hostile_round(), *paper_night()), "--csv")
    rows = list(csv.DictReader(io.StringIO(result.stdout_bytes.decode("utf-8-sig"))))
    by_name = {row["player"]: row for row in rows}
    assert (len(rows), "'=SUM(A1,=1)" in by_name) == (16, True)
    assert [by_name["Ann"][each] for each in ("matchpoints", "above_field")] == ["0.5", "-9.0"]
    assert "Kit: the bot made" in result.stderr


def test_the_page_replaces_a_file_only_on_request_and_never_a_source(tmp_path):
    night, page = records(tmp_path, *paper_night()), tmp_path / "standings.html"
    page.write_text("last week's")
    assert "--force" in run("standings", *night, "--html", page).stderr
    partial = run("standings", *night, tmp_path / "lost", "--html", page, "--force")
    assert (partial.exit_code, page.read_text()) == (2, "last week's")
    assert run("standings", *night, "--html", page, "--force").exit_code == 0
    assert page.read_text("utf-8").startswith("<!doctype html>")
    assert_one_error(run("standings", *night, "--html", night[0], "--force"), str(night[0]))
    assert_one_error(run("standings", *night, "--csv", "--json"), "not both")


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def opened(browser, folder, games, width):
    """The page, and every address that it asked for or complaint that it made."""
    path, news = folder / "standings.html", []
    assert run("standings", *records(folder, *games), "--html", path).exit_code == 0
    page = browser.new_page(viewport={"width": width, "height": 800})
    page.on("request", lambda request: news.append(request.url))
    page.on("console", lambda message: news.append(message.text))
    page.goto(path.as_uri())
    assert news == [path.as_uri()]
    assert page.evaluate("document.documentElement.scrollWidth") == width
    return page


def test_the_page_shows_each_deals_results_side_by_side(browser, tmp_path):
    page = opened(browser, tmp_path, paper_night(), 1200)
    assert page.locator(".deal h3").all_inner_texts() == ["Deal 1", "Deal 2", "Deal 3"]
    tables = page.locator(".deal").first.locator(".results > div").all()
    assert len({table.bounding_box()["y"] for table in tables}) == 1
    assert [table.locator("tbody tr").first.inner_text() for table in tables] == [
        "Ann, Cy\t0\t0\t-6.00",
        "Ed, Gus\t3\t1.5\t+3.00",
        "Ida, Kit absent\t0\t1.5\t+3.00",
    ]
    assert [table.locator("p").inner_text() for table in tables] == [
        "Bo (seat 1) bid 1 in clubs, and won 6 tricks.",
        "Ed (seat 0) bid 1 in hearts, and won 3 tricks.",
        "Thrown in.",
    ]


def test_names_stay_text_on_the_page_which_fits_a_phone(browser, tmp_path):
    page = opened(browser, tmp_path, hostile_round(), 360)
    assert HOSTILE_NAMES[0] in page.locator(".places tbody th").all_inner_texts()
    assert page.locator("script").count() == 0
