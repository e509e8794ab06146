"""A deal that puts its items back."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import product

import pytest

from tablewright.games.plugins.deals import picked
from tablewright.games.stream import Stream
from tablewright.plugin import Deal
from tablewright_client import TablewrightError
from tablewright_client.engine import LocalGame
from tests.plugins.installing import in_this_process, install
from tests.plugins.test_packing import Notes

DIE = list("654321")


@dataclass
class Cup(Notes):
    name = "cup"

    dice: list[str] = field(default_factory=list)

    def deal_due(self):
        return None if self.dice else Deal(DIE, count=8, seat=0, put_back=True)

    def receive(self, items):
        self.dice = items


@pytest.fixture(autouse=True, scope="module")
def _installed(tmp_path_factory):
    with in_this_process(install(tmp_path_factory.mktemp("games"), {"cup": f"{__name__}:Cup"})):
        yield


def test_one_deal_rolls_more_dice_than_a_die_has_faces_each_from_the_stream():
    stream = Stream(b"7", 0)
    rolled = sorted([DIE[stream.below(6)] for _ in range(8)], reverse=True)
    assert LocalGame("cup", ["Ann"], seed=b"7").sheet().splitlines()[-1].split()[2:] == rolled


def test_two_dice_show_a_pair_half_as_often_as_any_other_two_faces():
    deal = Deal(DIE, count=2, put_back=True)
    rolls = Counter(
        "".join(picked(deal, lambda _, rest=iter(draws): next(rest)))  # noqa: B008
        for draws in product(range(6), repeat=2)
    )
    assert rolls == {a + b: 1 if a == b else 2 for a in DIE for b in DIE if a >= b}


def test_a_sheet_may_repeat_a_face_in_any_order():
    game = LocalGame.from_sheet("game cup\nplayers Ann\ndeal Ann 1 6 1 1 1 1 1 6")
    assert game.sheet().splitlines()[-1] == "deal Ann 6 6 1 1 1 1 1 1"


@pytest.mark.parametrize(
    ("dice", "cause"), [("1 1 1 1 1 1 1 7", "no '7' left"), ("1 1 1", "is of 8 to seat 0")]
)
def test_a_sheet_cannot_roll_what_the_dice_could_not(dice, cause):
    with pytest.raises(TablewrightError, match=cause):
        LocalGame.from_sheet(f"game cup\nplayers Ann\ndeal Ann {dice}")


@pytest.mark.parametrize(
    ("deal", "cause"),
    [
        (Deal([], put_back=True), "one or more of its items"),
        (Deal(DIE, 0, put_back=True), "one or more of its items"),
        (Deal(DIE, 7), "one or more of its items"),
        (Deal(DIE, 4 / 2), "it raised TypeError"),
        (Deal(["1", ""]), "one word"),
        (Deal(DIE, 1001, put_back=True), "1000 at most"),
    ],
)
def test_a_deal_that_cannot_be_made_is_the_games_fault(monkeypatch, deal, cause):
    LocalGame("cup")
    monkeypatch.setattr(Cup, "deal_due", lambda self: deal)
    with pytest.raises(TablewrightError, match=cause):
        LocalGame("cup")
