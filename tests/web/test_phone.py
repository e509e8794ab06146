"""A person plays a card game to its end in WebKit, on the smallest iPhone's screen and under a clock."""

import pytest

from tests.engines import webkit
from tests.web.people import set_pace, spoken, stop_waiting

# Each finished trick that has been wholly on the screen and uncovered: its cards, and the winning one.
NOTE_TRICKS = """() => {
    window.tricks = [];
    const isSeen = (card) => {
        const { top, bottom, left, right } = card.getBoundingClientRect();
        const there = document.elementFromPoint(left + 4, top + 8);
        return top >= 0 && left >= 0 && bottom <= innerHeight && right <= innerWidth &&
            Boolean(there?.closest(".played"));
    };
    new MutationObserver(() => {
        const cards = [...document.querySelectorAll("#table .played .card")];
        const name = (card) => card.getAttribute("aria-label");
        const best = document.querySelector("#table .winning .card");
        if (best && cards.every(isSeen)) tricks.push([cards.map(name).sort(), name(best)]);
    }).observe(document.querySelector("#table"), { childList: true, subtree: true });
}"""


@pytest.fixture(scope="module")
def window():
    with webkit() as running:
        yield running


def finished_trick(update):
    """The cards of the trick that a move has ended, and the seat that took it."""
    for event in update["events"]:
        if won := event.get("pepper", {}).get("trickWon"):
            return [card[-2:] for card in won["cards"]], won["winner"]
        if (happened := event.get("plugin", {}).get("happened", {})).get("name") == "trick_won":
            return happened["data"]["cards"], happened["seat"]
    return None


def make_move(window, table, update):
    """The hint's move, pressed where it lies."""
    request = {"state": update["state"], "token": table.tokens[0]}
    text = table.site.call("SuggestAction", **request)["text"]
    window.until(lambda: window.text("#waiting-for") == "Your turn")
    verb, *cards = text.split()
    held = [f'.held button:has([aria-label="{spoken(card)}"])' for card in cards if len(card) == 2]
    control = held[0] if verb == "play" else f'[data-key="{text}"]'
    if verb == "pass" and held:
        for card in held:
            window.click_until(
                card, lambda card=card: window.text(f"{card}[aria-pressed=true]") is not None
            )
        control = "#controls .commit"
    window.click_until(control, lambda: table.update().get("position") != update.get("position"))
    assert window.evaluate("scrollY") == 0
    return text, table.update()


@pytest.mark.parametrize(
    ("ruleset", "rules", "tricks"),
    [("pepper", {"hand_limit": "1"}, 6), ("hearts", {"target_score": "1"}, 13)],
)
def test_every_trick_and_its_winner_is_seen_with_no_scrolling(site, window, ruleset, rules, tricks):
    """The test moves for the others, so that a slow machine cannot make the page skip ahead."""
    clock = {"move_ms": 120_000, "on_timeout": "ON_TIMEOUT_FORFEIT"}
    table = site.table(ruleset, table_rules=rules, clock=clock, labels={"seed": "7"})
    window.visit(table.link(0))
    set_pace(window, 100)
    stop_waiting(window)
    window.evaluate(NOTE_TRICKS)
    update, last_card, seen = table.update(), {}, 0
    while "outcome" not in update:
        if (seat := update["turn"]) == 0:
            text, update = make_move(window, table, update)
        else:
            request = {"state": update["state"], "token": table.tokens[seat]}
            text = site.call("SuggestAction", **request)["text"]
            update = table.move(text)
        last_card[seat] = text[-2:]
        if trick := finished_trick(update):
            cards, winner = trick
            shown = [sorted(map(spoken, cards)), spoken(last_card[winner])]
            window.until(lambda shown=shown: shown in window.evaluate("tricks"))
            seen += 1
    window.until("!document.querySelector('#result').hidden")
    assert (seen, update["outcome"].get("resignedSeat")) == (tricks, None)
    assert window.errors() == []
