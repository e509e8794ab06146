import pytest

from tests.clients.typescript.chromium import PLAIN_SITE, launched, load
from tests.clients.typescript.toolchain import built
from tests.servers import Server


@pytest.fixture(scope="module")
def browser():
    with launched() as running:
        yield running


@pytest.fixture(scope="session")
def web_server(tmp_path_factory):
    arguments = ["--http-port", 0, "--allow-origin", PLAIN_SITE]
    with Server(tmp_path_factory.mktemp("server"), *arguments) as running:
        yield running


@pytest.fixture
def visit(browser):
    """Opens a page that has the globals of `test/page.ts`, and must leave no exception uncaught."""
    opened = []

    def visit(url=PLAIN_SITE, **settings):
        page = browser.new_page(**settings)
        opened.append((page, load(page, url, built() / "libraries.js")))
        return page

    yield visit
    for page, _ in opened:
        page.close()
    assert [error for _, uncaught in opened for error in uncaught] == []
