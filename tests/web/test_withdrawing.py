"""A table that goes on without a player."""

from playwright.sync_api import expect

from tests.plugins.installing import python_path
from tests.plugins.quitters import install_quitters
from tests.servers import Server
from tests.web.tables import NAMES, Site, confirm, press, prompt, sit_down


def test_a_player_who_resigns_watches_on_and_sees_no_more(visit, tmp_path):
    env = {"PYTHONPATH": python_path(install_quitters(tmp_path / "games"))}
    with Server(tmp_path / "data", "--http-port", 0, env=env) as server:
        table = Site(server).signing_table("quitters", NAMES[:3], bots=[2])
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
