"""`replay --step`, in a real pseudo-terminal."""

import re

import pytest

from tests.replay.showing.games import HAND, NEXT_DEAL, REVOKE, WORKED, disputed
from tests.replay.showing.pseudo_terminal import PseudoTerminal

RIGHT, LEFT, DOWN, HOME, END = "\x1b[C", "\x1b[D", "\x1b[B", "\x1b[H", "\x1bOF"


def screen_after(terminal, keys, text):
    terminal.press(keys)
    return terminal.expect(f"{text}.*Enter go to").rpartition("── Move")[2]


def test_keys_go_back_and_forth_and_change_the_seat(tmp_path):
    (sheet := tmp_path / "game.txt").write_text(HAND + NEXT_DEAL)
    with PseudoTerminal("replay", "--step", "--move", 4, sheet) as terminal:
        screen_after(terminal, "", "Move 4 of 29.*West passes")
        screen_after(terminal, RIGHT + RIGHT, "Move 6 of 29.*North leads J♥")
        screen_after(terminal, LEFT, "Move 5 of 29.*names hearts")
        screen_after(terminal, "]", r"Move 29 of 29.*\+5  North & South bid 4")
        screen_after(terminal, RIGHT + RIGHT, "Move 29 of 29.*North deals hand 2")
        screen_after(terminal, "29\r", r"Move 29 of 29.*\+5  North & South bid 4")
        screen_after(terminal, "129\x7f\r", "Move 12 of 29.*South plays T♠")
        assert "K♠" in screen_after(terminal, HOME + LEFT, "Move 0 of 29")
        as_north = screen_after(terminal, "s", "North's view")
        assert "A♠" in as_north
        assert "K♠" not in as_north
        screen_after(terminal, END, "North deals hand 2.*North's view")
        terminal.press("q")
        terminal.expect("sound")
        assert terminal.process.wait() == 0
        assert terminal.settings() == terminal.settings_at_start


def test_a_step_gives_its_sender_and_its_time(tmp_path):
    record = disputed().save(tmp_path / "game.jsonl")
    with PseudoTerminal("replay", "--step", "--seat", "Bo", record) as terminal:
        screen_after(terminal, "", "Move 0 of 7")
        screen_after(terminal, RIGHT, "2026-03-02 00:00:01 UTC.*The host, acting for Ann, bids 4")
        screen_after(terminal, "s", "The host, acting for Ann, bids 4.*Cy's view")


def test_a_finding_follows_the_view_that_is_chosen(tmp_path):
    (sheet := tmp_path / "game.txt").write_text(REVOKE)
    with PseudoTerminal("replay", "--step", sheet) as terminal:
        screen_after(terminal, "", "East tried to play K♠.*you hold 9♥")
        assert not re.search(
            "K♠|9♥", screen_after(terminal, "s", "East tried a move.*North's view")
        )
        terminal.press("q")
        terminal.expect("UNSOUND.*may name hidden cards.*East made a move")


@pytest.mark.parametrize("key", ["\x03", "\x04"], ids=["Ctrl-C", "Ctrl-D"])
def test_a_small_terminal_scrolls_and_is_left_as_it_was(tmp_path, key):
    (sheet := tmp_path / "game.txt").write_text(WORKED + "South pass\n")
    with PseudoTerminal("replay", "--step", "--move", 1, sheet, size=(20, 80)) as terminal:
        assert "+24" not in screen_after(terminal, "", "Move 1 of 6")
        screen_after(terminal, DOWN * 3, r"\+24")
        terminal.resize((40, 100))
        screen_after(terminal, "", r"Move 1 of 6.*\+24")
        screen_after(terminal, "G", "South tried to pass.*line 25")
        terminal.press(key)
        terminal.expect("UNSOUND")
        assert terminal.process.wait() == 1
        assert terminal.settings() == terminal.settings_at_start
        assert b"\x1b[?1049l\x1b[?25h" in terminal.written  # The old screen, and the cursor.
