"""Real Chromium, for tests."""

from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.programs import require

_QUIET = """--disable-gpu --disable-quic --no-first-run --no-proxy-server --disable-sync
    --disable-background-networking --disable-component-update"""
# Chromium starts a renderer for each context's address bar, at a third of the cost of a visit. The
# flag that stops it replaces Playwright's own, so the features that matter there are named again.
# With RenderDocument, closing a page while it reloads can hang for ever.
_UNWANTED = """WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIOmniboxFullPopup SpareRendererForSitePerProcess
    AimEnabled AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose HttpsUpgrades
    HttpsFirstBalancedModeAutoEnable LensOverlay MediaRouter NetworkTimeServiceQuerying
    OptimizationHints PaintHolding PreconnectToSearch RenderDocument"""


def require_chromium():
    """The headless shell is the same engine with no browser around it, and a visit costs a quarter less."""
    return require("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


@contextmanager
def chromium(*host_rules):
    """It finds loopback, and only such other names as the rules map.

    Playwright holds the thread's event loop, so a fixture may keep this for one module at most.
    """
    rules = ", ".join([*host_rules, "MAP * ~NOTFOUND", "EXCLUDE 127.0.0.1", "EXCLUDE localhost"])
    options = [
        *_QUIET.split(),
        f"--host-resolver-rules={rules}",
        f"--disable-features={','.join(_UNWANTED.split())}",
    ]
    program = require_chromium()
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=options)
