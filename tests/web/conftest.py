"""The web table in real Chromium. No page may log an error or break its security policy."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.plugins.installing import install_hearts, python_path
from tests.programs import require
from tests.replay.showing.conftest import QUIET
from tests.servers import Server
from tests.web.tables import LAN_NAME, SERVICE, Site

# Chromium starts a renderer for each context's address bar, at a third of the cost of a visit. The
# flag that stops it replaces Playwright's own, so the features that matter there are named again.
UNWANTED = """WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIOmniboxFullPopup SpareRendererForSitePerProcess
    AimEnabled AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose HttpsUpgrades
    HttpsFirstBalancedModeAutoEnable LensOverlay MediaRouter NetworkTimeServiceQuerying
    OptimizationHints PaintHolding PreconnectToSearch"""
SET_PACE = "try {{ localStorage['tablewright.pace'] ??= {} }} catch {{}}"
REPORT_VIOLATIONS = """addEventListener("securitypolicyviolation", (event) =>
    console.error(`The page broke its policy: ${event.violatedDirective}`))"""


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """A server with its HTTP port and with Hearts, which many tests share."""
    folder = tmp_path_factory.mktemp("site")
    env = {"PYTHONPATH": python_path(install_hearts(folder / "plugins"))}
    with Server(folder / "data", "--http-port", 0, "--timeout-grace", 0, env=env) as server:
        yield Site(server)


@pytest.fixture(scope="module")
def browser():
    """Playwright holds the thread's event loop, so it must stop before other folders' tests."""
    chromium = require("chromium", "chromium-browser", "google-chrome")
    names = f"--host-resolver-rules=MAP {LAN_NAME} 127.0.0.1"
    features = f"--disable-features={','.join(UNWANTED.split())}"
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=[*QUIET, "--no-proxy-server", names, features]
        )


@pytest.fixture
def visit(browser):
    """`visit(link)` opens a page as another person would: in a browser context of its own.

    Moves are shown at once unless `pace` gives the milliseconds for each. `before(page)` runs before
    the page loads. Other settings are those of Playwright's `new_context`.
    """
    contexts, strays = [], []

    def note(message):
        # Chromium logs each refused or failed call, and the page deals with those.
        if SERVICE not in message.location["url"]:
            strays.append(message.text)

    def visit(link, *, pace=0, before=None, **settings):
        context = browser.new_context(**{"reduced_motion": "reduce"} | settings)
        contexts.append(context)
        context.add_init_script(SET_PACE.format(pace))
        context.add_init_script(REPORT_VIOLATIONS)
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
