"""Real Chromium, for the page. No page may make a request or log an error."""

import pytest

from tests.browsers import chromium
from tests.replay.showing.games import replay


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser, tmp_path):
    pages, strays = [], []

    def visit(sheet, *arguments, fragment="", command=replay, **settings):
        file = tmp_path / f"{len(pages)}.html"
        command(sheet, "--html", file, *arguments)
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
