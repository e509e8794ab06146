"""The web table in real Chromium. No page may log an error or break its security policy."""

import pytest

from tests.browsers import chromium
from tests.plugins.installing import install_hearts, python_path
from tests.servers import Server
from tests.web.people import UNHURRIED
from tests.web.tables import LAN_NAME, SERVICE, Site

SET_PACE = "try {{ localStorage['tablewright.pace'] ??= {} }} catch {{}}"
REPORT_VIOLATIONS = """addEventListener("securitypolicyviolation", (event) =>
    console.error(`The page broke its policy: ${event.violatedDirective}`))"""


def is_chromiums_own(text, url):
    """It logs each refused or failed call, and the page deals with those.

    It also remarks if the page has moved the focus before a late first frame, and it may fetch a
    tab's icon only once the tab has gone to about:blank.
    """
    is_late_icon = "icon.svg' from origin 'null'" in text or (
        url.endswith("/icon.svg") and text.endswith("ERR_FAILED")
    )
    return SERVICE in url or text.startswith("Autofocus") or is_late_icon


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A server with its HTTP port and with Hearts, which many tests share."""
    folder = tmp_path_factory.mktemp("site")
    env = {"PYTHONPATH": python_path(install_hearts(folder / "plugins"))}
    with Server(folder / "data", "--http-port", 0, "--timeout-grace", 0, env=env) as server:
        yield Site(server)


@pytest.fixture(scope="module")
def browser():
    with chromium(f"MAP {LAN_NAME} 127.0.0.1") as running:
        yield running


@pytest.fixture
def visit(browser):
    """`visit(link)` opens a page as another person would: in a browser context of its own.

    Moves are shown at once unless `pace` gives the milliseconds for each. `before(page)` runs before
    the page loads. Unless it is `hasty`, the page takes no press for half of a double tap.
    Other settings are those of Playwright's `new_context`.
    """
    contexts, strays = [], []

    def note(message):
        if not is_chromiums_own(message.text, message.location["url"]):
            strays.append(message.text)

    def visit(link, *, pace=0, hasty=False, before=None, **settings):
        context = browser.new_context(**{"reduced_motion": "reduce"} | settings)
        contexts.append(context)
        context.add_init_script(SET_PACE.format(pace))
        context.add_init_script(REPORT_VIOLATIONS)
        if not hasty:
            context.add_init_script(UNHURRIED)
        context.on("console", note)
        context.on("weberror", lambda error: strays.append(error.error.stack))
        context.on("dialog", lambda dialog: strays.append(dialog.message))
        page = context.new_page()
        if before:
            before(page)
        page.goto(link)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert strays == []
