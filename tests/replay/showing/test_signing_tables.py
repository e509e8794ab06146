"""The page and `--step`, for games in which players sign."""

import pytest

from tests.replay.showing.pseudo_terminal import PseudoTerminal
from tests.replay.signed_games import HOSTILE_NAMES
from tests.replay.signing_games import ANN, BO, EVE, Signing, fingerprint


def test_the_page_opens_on_the_first_deal_and_leads_to_another_keys_moves(visit, tmp_path):
    name = HOSTILE_NAMES[0]
    game = Signing(players=["Ann", name]).deal(ANN, BO).take_over(1, EVE).play(2).abort()
    page = visit(None, game.save(tmp_path / "record"))
    assert page.locator("#move").text_content() == "Hand 1 · Start"
    assert page.locator("#to-sent").inner_text() == "Other key: 1 move"
    assert f"{name}: the key {fingerprint(BO)} signed 0" in page.locator("#senders").inner_text()
    assert page.locator("#prologue li").all_text_contents() == [
        f"Ann sits down with the key {fingerprint(ANN)}.",
        f"{name} sits down with the key {fingerprint(BO)}.",
        "Ann cuts.",
    ]
    page.keyboard.press("h")
    assert f"The other key {fingerprint(EVE)}, acting for" in page.locator("#deed").inner_text()


@pytest.mark.parametrize("ruleset", ["pepper", "ginny-o", "gems"])
def test_the_page_of_a_game_that_was_never_dealt_draws_no_table(plugins, visit, tmp_path, ruleset):
    page = visit(None, Signing(ruleset).sit(0, ANN).abort().save(tmp_path / "record"))
    assert page.locator("#seats li > span:last-child").all_text_contents() == ["present", "empty"]
    page.keyboard.press("End")
    assert page.locator("#table").inner_text() == "Nothing is dealt."
    assert page.locator("#deed").inner_text() == "The host aborts the game before the first deal."


def test_stepping_tells_how_the_players_sat_down(tmp_path):
    record = Signing().sit(0, ANN).sit(1, BO).abort().save(tmp_path / "record")
    with PseudoTerminal("replay", "--step", record) as terminal:
        terminal.expect("Nothing is dealt.*Bo sits down.*Before that.*Ann sits down.*Enter go to")
        terminal.press("sG")
        terminal.expect("aborts the game before the first deal.*Ann's view")
