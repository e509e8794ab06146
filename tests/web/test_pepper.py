"""Pepper, played at the web table."""

import pytest
from playwright.sync_api import expect

from tests.web.people import SUITS, Person, check_game, spoken, turns, written
from tests.web.tables import NAMES

BUTTONS = {
    "pass": "Pass",
    "bid small": "Small Pepper every trick",
    "bid big": "Big Pepper every trick, doubled",
    "trump none": "No trump",
    **{f"bid {number}": f"Bid {number}" for number in range(1, 8)},
    **{f"trump {letter}": suit for letter, suit in SUITS.items()},
}
OFFERED = "#table button, #controls button"


def button_for(text):
    return BUTTONS.get(text) or f"Play {spoken(text[-2:])}"


def labels(cards):
    return cards.evaluate_all("(all) => all.map((card) => card.ariaLabel)")


def held(table, seat):
    return [card[-2:] for card in table.update(seat)["view"]["pepper"]["hand"]]


def win_auction(table, bid):
    """The first to speak bids, and the others pass."""
    declarer = table.update()["turn"]
    update = table.apply(declarer, f"bid {bid}")
    while "contract" not in update["view"]["pepper"]:
        update = table.apply(update["turn"], "pass")
    return declarer


def known_to(who, entries):
    """One's own hand, and what has been played from the others since the deal."""
    known = set()
    for entry in entries:
        earlier = set()
        for event in (event.pepper for event in entry.events):
            if event.HasField("card_played"):
                known.add(written(event.card_played.card))
            elif event.HasField("trick_won"):
                earlier = set(map(written, event.trick_won.cards))
            elif event.HasField("dealt"):
                own = event.dealt.hands[who].cards if isinstance(who, int) else []
                known = set(map(written, own))
        yield known | earlier


def test_four_people_play_a_game_that_passes_the_audit_and_shows_no_hidden_card(
    site, visit, tmp_path
):
    table = site.signing_table(table_rules={"target_score": "1"})
    ways = ["tap", "mouse", "keyboard", "tap"]
    onlookers = [Person(visit, table, who, "watch") for who in ("spectator", "host")]
    people = [Person(visit, table, seat, way) for seat, way in enumerate(ways)]
    sent = []
    for person, update, text in turns(table, people):
        request = {"state": update["state"], "token": table.tokens[person.who]}
        legal = site.call("ListLegalActions", **request)["legalActions"]["actions"]
        offered = person.page.locator(OFFERED).evaluate_all(
            "(all) => all.map((b) => b.dataset.key)"
        )
        assert sorted(offered) == sorted(action["text"] for action in legal)
        # The first hand is thrown in, and the second has a bid.
        opening = ["pass"] * 4 + ["bid 1"]
        person.use(button_for(opening[len(sent)] if len(sent) < len(opening) else text))
        sent.append(person.who)
    entries = check_game(people + onlookers, tmp_path, known_to)
    assert [entry.seat for entry in entries[9:]] == sent  # After four sittings and four cuts.


def test_the_left_bower_is_held_with_the_trumps_and_only_the_suit_led_is_offered(site, visit):
    table = site.table(players=NAMES[:2], labels={"seed": "48"})
    declarer = win_auction(table, 3)
    cards = held(table, 1 - declarer)
    assert {"JD", "AH"} <= set(cards)
    table.apply(declarer, "trump H")
    table.apply(declarer, "play QH")
    person = Person(visit, table, 1 - declarer, "tap")
    person.await_turn()

    trumps = [spoken(card) for card in ["JH", "JD", "AH", "KH", "QH", "TH", "9H"] if card in cards]
    hand = person.page.get_by_role("group", name="Your hand")
    assert labels(hand.get_by_role("img"))[: len(trumps)] == trumps
    assert labels(hand.get_by_role("button").get_by_role("img")) == trumps
    assert all(button.bounding_box()["width"] > 36 for button in hand.get_by_role("button").all())
    expect(person.page.locator("#controls")).to_contain_text("You must follow trumps (hearts).")
    expect(person.page.locator("#status")).to_contain_text(f"3 in hearts by {NAMES[declarer]}")
    assert person.page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize(
    ("seed", "took", "why"),
    [("0", 6, "Made, at 1 a trick.+6"), ("2", 4, "Falling short costs all 6.\u22126")],
)
def test_the_last_trick_and_the_score_stay_in_view_after_the_next_deal(
    site, visit, seed, took, why
):
    table = site.table(labels={"seed": seed})
    declarer = win_auction(table, "small")
    update = table.update()
    while update["view"]["pepper"]["handNumber"] == 1:
        update = table.move()
    events = {kind: it for event in update["events"] for kind, it in event["pepper"].items()}
    trick = events["trickWon"]
    assert events["handScored"]["tricksWon"][declarer % 2] == took

    page = Person(visit, table, 0, "tap").page
    expect(page.locator("#status")).to_contain_text("Hand 2")
    last = page.get_by_role("group", name="Last trick")
    assert labels(last.get_by_role("img")) == [spoken(card[-2:]) for card in trick["cards"]]
    expect(last).to_contain_text(f"to {NAMES[trick['winner']]}")
    expect(page.locator("#extra")).to_contain_text(f"took {took} tricks. {why}")


def test_a_keyboard_reaches_the_calls_and_a_hint_marks_one(site, visit):
    table = site.table()
    person = Person(visit, table, table.update()["turn"], "keyboard")
    person.use("Hint")
    expect(person.page.locator("#controls .hinted")).to_contain_text("Hint")
    person.button("Hint").focus()
    with person.sends() as sent:
        for key in ["Tab", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft", "Space"]:
            person.page.keyboard.press(key)
    assert sent.value.request.post_data_json["action"] == {"text": "bid 2"}
