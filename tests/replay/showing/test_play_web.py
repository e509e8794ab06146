"""`play --web`, in a real terminal. The browser that it opens only notes its arguments."""

import os
import re
import signal
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from tablewright.cli import main
from tests.replay.showing.pseudo_terminal import PseudoTerminal
from tests.replay.showing.test_play import replayed
from tests.server.calls import eventually
from tests.web.people import UNHURRIED
from tests.web.tables import confirm, press, prompt

NO_SCREEN = {"DISPLAY": "", "WAYLAND_DISPLAY": "", "BROWSER": ""}


@contextmanager
def playing(folder, *arguments, **variables):
    """Yields the terminal, and the link that it shows."""
    command = ["play", "--web", "--data", folder / "data", *arguments]
    with PseudoTerminal(*command, **NO_SCREEN | variables) as terminal:
        yield terminal, re.search(r"http://\S+", terminal.expect("Press Ctrl-C"))[0]


def stopped(terminal):
    """The game that Ctrl-C leaves in the log."""
    terminal.press("\x03")
    text = terminal.expect(r"To see it again: .*\n")
    assert terminal.process.wait() == 0
    assert b"Traceback" not in terminal.written
    return replayed(text)


def noting_browser(program):
    """Returns a function that waits for the browser's arguments. Like some real ones, it stays."""
    notes = program.with_name("arguments")
    program.write_text(f'#!/bin/sh\necho "$@" > "{notes}"\nread -r never < /dev/tty\n')
    program.chmod(0o755)

    def arguments():
        eventually(lambda: notes.exists() and notes.read_text().endswith("\n"))
        return notes.read_text().strip()

    return arguments


def get(url):
    parts = urlsplit(url)
    connection = HTTPConnection(parts.netloc, timeout=60)
    connection.request("GET", parts.path)
    with connection.getresponse() as reply:
        return reply.status, reply.getheader("Location")


def test_the_browser_gets_no_token_in_its_arguments_and_ctrl_c_aborts_the_game(tmp_path):
    arguments = noting_browser(program := tmp_path / "browser")
    table = ["ginny-o", "--players", 3, "--seat", 1, "--name", "Ada", "--clock", "1h"]
    with playing(tmp_path, *table, BROWSER=str(program)) as (terminal, link):
        opened = arguments()
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[0-9a-f]{32}", opened)
        assert get(opened[:-1]) == (410, None)
        assert get(opened) == (303, link)
        assert get(opened) == (410, None)
        game = stopped(terminal)
    assert f"#game={game['game_id']}&" in link
    assert (game["players"][1], game["finished"], game["winners"]) == ("Ada", True, [])
    start = game["moves"][0]
    assert (start["bot_seats"], start["clock"]["bank_ms"]) == ([0, 2], 3_600_000)
    assert game["moves"][-1]["note"] == "The player left."


def test_a_person_plays_as_seat_and_host_and_it_serves_on_after_the_game(browser, tmp_path):
    arguments = noting_browser(program := tmp_path / "browser")
    table = ["--players", 2, "--seat", 1, "--name", "Ada", "--rule", "hand_limit=1"]
    with playing(tmp_path, *table, "--level", "strong", BROWSER=str(program)) as (terminal, link):
        with browser.new_page() as page:
            page.add_init_script(UNHURRIED)
            page.goto(arguments())
            expect(page.locator("#role")).to_contain_text("You are Ada")
            expect(prompt(page)).to_have_text("Your turn")
            expect(page.locator(".holder .bot")).to_have_text("strong bot")
            press(page, "Resign")
            confirm(page, "Resign")
            expect(page.locator("#result")).to_be_visible()
            press(page, "Rematch")
            page.wait_for_url(lambda url: url.partition("&")[0] != link.partition("&")[0])
        game = stopped(terminal)
    assert (game["winners"], game["moves"][-1]["sender"]) == ([0], "seat")


def test_it_needs_no_browser_ignores_the_variable_for_a_server_and_tells_if_its_own_dies(tmp_path):
    with playing(tmp_path, TABLEWRIGHT_SERVER="127.0.0.1:1") as (terminal, _):
        pid = terminal.process.pid
        [server] = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        os.kill(int(server), signal.SIGKILL)
        terminal.expect("Error: The server has stopped")
        assert terminal.process.wait() == 2


@pytest.mark.parametrize(
    "option", [["--server", "127.0.0.1:1"], ["--tls"], ["--api-key", "k"], ["--retry-for", "10"]]
)
def test_an_option_for_another_server_is_refused_and_nothing_is_created(tmp_path, option):
    result = CliRunner().invoke(main, ["play", "--web", "--data", str(tmp_path / "data"), *option])
    assert (result.exit_code, len(result.output.splitlines())) == (2, 1)
    assert f"takes no {option[0]}." in result.stderr
    assert list(tmp_path.iterdir()) == []
