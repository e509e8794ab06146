"""Positions of Pepper, built from the notation."""

from tablewright.engine.actions import format_action, parse_action
from tablewright.engine.players import default_names
from tablewright.engine.views import write_view
from tablewright.games.pepper.view import read_view
from tablewright.games.table import Viewer
from tablewright.sheets.open_start import start_from_sheet
from tablewright.v1.game_pb2 import View
from tests.games.playing import refusal_of

HANDS = {
    4: ["JH JD AH KH AS 9C", "QH 9H KS QS AC KC", "TH AD KD JS TS QC", "QD TD 9D 9S JC TC"],
    3: ["JH JD AH KH QH TH 9H AS", "AD KD QD TD 9D KS QS JS", "AC KC QC JC TC 9C TS 9S"],
    2: ["JH JD AH KH QH TH 9H AS", "AD KD QD TD 9D KS QS JS"],
}


def view_of(game):
    """That of the seat to move."""
    return View.FromString(write_view(game, Viewer(game.turn())))


def as_seen(game):
    return read_view(view_of(game).pepper, game.turn())


class Pepper:
    """The last seat deals, so North speaks first."""

    def __init__(self, players=4, hands=None, **rules):
        names = default_names(players)
        lines = ["game pepper", "players " + " ".join(names)]
        lines += [f"rule {name} {value}" for name, value in rules.items()]
        lines += [f"dealer {names[-1]}"]
        lines += [
            f"hand {name} {hand}" for name, hand in zip(names, hands or HANDS[players], strict=True)
        ]
        self.game = start_from_sheet("\n".join(lines), b"later deals").game
        self.events = []

    def do(self, actions):
        for text in actions.split(","):
            self.events += self.game.apply(None, parse_action(self.game.ruleset, text))
        return self

    def declare(self, trump, bid="1"):
        """North wins the auction."""
        passes = "" if bid == "big" else ", pass" * (self.game.table.players - 1)
        return self.do(f"bid {bid}{passes}, trump {trump}")

    def play(self, cards):
        return self.do(",".join(f"play {card}" for card in cards.split()))

    def play_out(self):
        """Every seat plays its lowest-numbered legal card to the end of the hand."""
        hand = self.game.table.hand_number
        while self.game.outcome is None and self.game.table.hand_number == hand:
            self.do(self.legal()[0])
        return self

    def legal(self):
        return [format_action(self.game.ruleset, action) for action in self.game.legal_actions()]

    def refusal(self, text, seat=None):
        return refusal_of(self.game.apply, seat, parse_action(self.game.ruleset, text))

    @property
    def turn(self):
        return self.game.turn()

    @property
    def scores(self):
        return self.game.table.scores
