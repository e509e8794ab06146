"""Real Chromium, for the page. No page may make a request or log an error."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.programs import require
from tests.replay.showing.games import replay

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def browser():
    chromium = require("chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser, tmp_path):
    pages, strays = [], []

    def visit(sheet, *arguments, fragment="", **settings):
        file = tmp_path / f"{len(pages)}.html"
        replay(sheet, "--html", file, *arguments)
        page = browser.new_page(offline=True, **settings)
        pages.append(page)
        page.on(
            "request", lambda asked: asked.url.startswith(file.as_uri()) or strays.append(asked)
        )
        for kind in ("console", "pageerror", "dialog"):
            page.on(kind, lambda stray: strays.append(stray))
        page.goto(file.as_uri() + fragment)
        return page

    yield visit
    for page in pages:
        page.close()
    assert strays == []
