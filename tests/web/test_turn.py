"""A turn outlasts a failed call, and its hint is spoken."""

from playwright.sync_api import expect

from tests.web.people import SUITS
from tests.web.tables import press, prompt


def test_the_legal_actions_are_asked_for_until_they_come(site, visit):
    def fail(route):
        route.fulfill(status=500, json={"reason": "INTERNAL", "message": "It broke."})

    table = site.table()
    page = visit(
        table.link(table.update()["turn"]),
        before=lambda page: page.route("**/ListLegalActions", fail),
    )
    expect(prompt(page)).to_have_text("Asking again for your moves. It broke.")
    page.unroute("**/ListLegalActions")
    press(page, "Pass")
    expect(page.locator("#story")).to_contain_text("passes")


def test_a_hint_is_announced_as_the_quick_bots(site, visit):
    table = site.table()
    update = table.move("bid big")
    hint = site.call("SuggestAction", state=update["state"], token=table.tokens[update["turn"]])
    page = visit(table.link(update["turn"]))
    press(page, "Hint")
    expect(page.locator("#prompt-action")).to_contain_text("quick bot")
    said = page.locator("body > [aria-live]")
    expect(said).to_have_text(f"The quick bot suggests: {SUITS.get(hint['text'][6:], 'no trump')}.")
