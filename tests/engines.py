"""Real WebKit and Firefox, for tests.

Playwright drives only its own builds of them, so these go by WebDriver:

    with webkit() as window:
        window.visit(table.link(0))
        window.press("Pass")
        window.screenshot("passed.png")
"""

import os
import signal
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common import exceptions

from tests.programs import require

PHONE = (375, 553)
"""What Safari leaves for the page on the smallest iPhone."""
DESKTOP = (1366, 650)
PATIENCE_S = 60
START_S = 20

_REDRAWN = (
    exceptions.StaleElementReferenceException,
    exceptions.ElementClickInterceptedException,
    exceptions.ElementNotInteractableException,
)
# A rejection would reach Python without its message, and WebKit's driver hangs if nothing comes.
_EVALUATE = """const given = [...arguments], done = given.pop();
    window.patience = AbortSignal.timeout({ms});
    window.patience.onabort = () => done({{ error: "The script never finished." }});
    (async () => {{ const it = ({script}); return typeof it === "function" ? it(...given) : it; }})()
        .then((value) => done({{ value }}), (error) => done({{ error: `${{error}}` }}));"""
_FIND = """(selector, name) => [...document.querySelectorAll(selector)].find((each) =>
    each.getClientRects().length && !each.disabled && each.ariaDisabled !== "true" &&
    (name === null || (each.ariaLabel ?? each.textContent).trim() === name))"""
# WebKit's driver can neither read the console nor run a script before the page's own.
_COLLECT_ERRORS = """() => {
    window.uncaught = [];
    addEventListener("error", ({ message }) => uncaught.push(message));
    addEventListener("unhandledrejection", ({ reason }) => uncaught.push(`${reason}`));
    addEventListener("securitypolicyviolation", (event) => uncaught.push(event.violatedDirective));
}"""
# MiniBrowser's window is never narrower than its toolbar, which would be 447 pixels.
_NARROW_TOOLBAR = "button, entry { min-width: 0; margin: 0; padding: 0; border: 0; }"
# geckodriver turns off updates, telemetry and the like. These are the rest.
_QUIET_FIREFOX = {
    "browser.region.network.url": "",
    "dom.push.connection.enabled": False,
    "messaging-system.rsexperimentloader.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.allow_bypass": False,
    "network.proxy.failover_direct": False,
    "network.trr.mode": 5,
}


class Window:
    """A browser's one page. Whatever looks for something waits until it is there."""

    def __init__(self, driver, set_viewport):
        self.driver = driver
        self._set_viewport = set_viewport
        self._earlier_errors = []
        driver.set_script_timeout(2 * PATIENCE_S)

    def visit(self, url, size=PHONE):
        self._earlier_errors = self.errors()
        self.driver.get("about:blank")  # Or a link that differs only after its "#" would not load.
        self.resize(*size)
        self.driver.get(url)
        self.evaluate(_COLLECT_ERRORS)

    def errors(self):
        """What each page visited has left uncaught, or done against its policy, since it loaded."""
        return self._earlier_errors + self.evaluate("window.uncaught ?? []")

    def resize(self, width, height):
        self._set_viewport(width, height)
        self.until(f"innerWidth === {width} && innerHeight === {height}")

    def evaluate(self, script, *arguments):
        """As in Playwright, it is an expression or a function, and a promise is awaited."""
        whole = _EVALUATE.format(script=script, ms=PATIENCE_S * 1000)
        result = self.driver.execute_async_script(whole, *arguments)
        assert "error" not in result, result["error"]
        return result.get("value")

    def until(self, condition, *arguments, seconds=PATIENCE_S):
        """The first true value of a script, or of a Python function."""
        deadline = time.monotonic() + seconds
        while True:
            value = condition() if callable(condition) else self.evaluate(condition, *arguments)
            if value:
                return value
            assert time.monotonic() < deadline, (condition, arguments, self.text("body"))
            time.sleep(0.03)

    def text(self, selector):
        """What the first such element shows now, or None."""
        return self.evaluate("(it) => document.querySelector(it)?.innerText", selector)

    def await_reload(self, selector, words):
        """Until the page that comes has these words. A script would be lost with the one that goes."""

        def has_words():
            with suppress(exceptions.WebDriverException):
                return self.driver.find_element("css selector", selector).text == words

        self.until(has_words)
        self.evaluate(_COLLECT_ERRORS)

    def click(self, selector, name=None):
        """With the pointer, on the first such control that is shown and enabled."""
        self.until(lambda: self._try_click(selector, name))

    def click_until(self, selector, has_worked, retry_s=3):
        """For a click that may be lost, as it is if the page redraws the control just then."""

        def attempt():
            if self._try_click(selector):
                retry_at = time.monotonic() + retry_s
                self.until(lambda: has_worked() or time.monotonic() > retry_at)
            return has_worked()

        self.until(attempt)

    def press(self, name):
        """A button, by its label or else its text."""
        self.click("button, [role=button]", name)

    def screenshot(self, path):
        Path(path).write_bytes(self.driver.get_screenshot_as_png())

    def _try_click(self, selector, name=None):
        with suppress(*_REDRAWN):
            if control := self.evaluate(_FIND, selector, name):
                control.click()
                return True
        return False


@contextmanager
def webkit(*, dark=False):
    """WebKitGTK's MiniBrowser, on a screen of its own."""
    program = require("WebKitWebDriver")
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        style = home / ".config/gtk-3.0/gtk.css"
        style.parent.mkdir(parents=True)
        style.write_text(_NARROW_TOOLBAR)
        options = webdriver.WebKitGTKOptions()
        options.binary_location = require("MiniBrowser")
        options.set_capability("proxy", stack.enter_context(_loopback_only()))
        options.add_argument("--automation")
        options.add_argument("--enable-dns-prefetching=false")
        env = _environment(home) | {
            "DISPLAY": stack.enter_context(_screen()),
            "GDK_BACKEND": "x11",
            "GTK_THEME": "Adwaita:dark" if dark else "Adwaita",
            "NO_AT_BRIDGE": "1",
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
        }
        driver = stack.enter_context(_started_webkit(program, options, env))

        def set_viewport(width, height):
            bars = driver.execute_script("return outerHeight - innerHeight")
            driver.set_window_size(width, height + bars)

        yield Window(driver, set_viewport)


def _started_webkit(program, options, env, tries=5):
    """On a busy machine, about one start in twenty hangs for good, before any page has loaded."""
    own_group = {"start_new_session": True}
    service = webdriver.WebKitGTKService(program, env=env, popen_kw=own_group)
    has_hung = threading.Event()

    def give_up():
        has_hung.set()
        os.killpg(service.process.pid, signal.SIGKILL)

    giving_up = threading.Timer(START_S, give_up)
    giving_up.start()
    try:
        return webdriver.WebKitGTK(options, service)
    except Exception:
        if tries == 1 or not has_hung.is_set():
            raise
    finally:
        giving_up.cancel()
    return _started_webkit(program, options, env, tries - 1)


@contextmanager
def firefox(*, dark=False):
    program = require("geckodriver")
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        options = webdriver.FirefoxOptions()
        options.binary_location = require("firefox-esr", "firefox")
        options.enable_bidi = True
        options.set_capability("proxy", stack.enter_context(_loopback_only()))
        options.add_argument("--headless")
        options.preferences.update(_QUIET_FIREFOX)
        options.set_preference("ui.systemUsesDarkTheme", int(dark))
        options.set_preference("ui.useOverlayScrollbars", 1)  # They take none of the width.
        service = webdriver.FirefoxService(program, env=_environment(home))
        driver = stack.enter_context(webdriver.Firefox(options, service))

        def set_viewport(width, height):
            viewport = {"width": width, "height": height}
            driver.browsing_context.set_viewport(driver.current_window_handle, viewport)

        yield Window(driver, set_viewport)


ENGINES = {"webkit": webkit, "firefox": firefox}


@contextmanager
def _loopback_only():
    """All other requests go to a proxy's port that is taken, and where nothing listens."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        yield {
            "proxyType": "manual",
            "httpProxy": address,
            "sslProxy": address,
            "noProxy": ["127.0.0.1", "localhost"],
        }


def _environment(home):
    return {"PATH": os.environ["PATH"], "HOME": str(home), "LANG": "C.UTF-8"}


@contextmanager
def _screen():
    command = [
        require("Xvfb"),
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1920x1200x24",
        "-nolisten",
        "tcp",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as xvfb:
        try:
            yield f":{int(xvfb.stdout.readline())}"
        finally:
            xvfb.terminate()


@pytest.fixture(scope="module", params=ENGINES, name="running")
def window_of_each_engine(request):
    with ENGINES[request.param]() as window:
        yield window
