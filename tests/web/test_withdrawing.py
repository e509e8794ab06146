"""A table that goes on without a player."""

import pytest
from playwright.sync_api import expect

from tests.plugins.installing import python_path
from tests.plugins.quitters import install_quitters
from tests.servers import Server
from tests.web.tables import NAMES, Site, confirm, new_tab, press, prompt, sit_down


@pytest.fixture(scope="module")
def dice_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dice")
    env = {"PYTHONPATH": python_path(install_quitters(folder / "games"))}
    with Server(folder / "data", "--http-port", 0, env=env) as server:
        yield Site(server)


def test_a_player_who_resigns_watches_on_and_sees_no_more(visit, dice_site):
    table = dice_site.signing_table("quitters", NAMES[:3], bots=[2])
    ann, bo = (sit_down(visit(table.link(seat))) for seat in range(2))
    expect(prompt(ann)).to_have_text("Your turn")

    # Bo's going would give the bot the turn, and it might call. Ann's gives it to Bo.
    press(ann, "Resign")
    expect(ann.locator("#confirm")).to_contain_text("You lose, and the others play on")
    confirm(ann, "Resign")
    expect(prompt(ann)).to_have_text("You are out. Bo to move")
    expect(ann.locator("#seat-options")).to_be_hidden()
    expect(ann.locator("#story")).to_contain_text("Chance gives Bo 5 hidden items.")
    expect(prompt(bo)).to_have_text("Your turn")
    expect(bo.locator("#story")).to_contain_text("Ann resigns. The others play on.")
    expect(bo.locator(".holder[data-seat='0'] small")).to_have_text("out")

    press(bo, "Resign")
    expect(bo.locator("#confirm")).to_contain_text("The game ends for everyone, and you lose.")
    confirm(bo, "Resign")
    expect(ann.locator("#winners")).to_have_text("Cy wins")
    for page in (ann, bo):
        page.close()


def test_a_partner_who_has_withdrawn_is_not_named_as_a_winner(visit, dice_site):
    table = dice_site.table("partner-quitters")
    for seat in (2, 1, 3):
        table.apply(seat, "resign")
    cy = visit(table.link(2))
    expect(cy.locator("#winners")).to_have_text("Ann wins")
    expect(cy.locator("#story")).to_contain_text("Di resigns. Ann wins.")
    start = new_tab(cy, dice_site.url)
    expect(start.locator(".tables .state")).to_have_text(["Won by Ann"])
