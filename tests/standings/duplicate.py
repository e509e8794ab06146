"""Rounds signed as the referee signs them, and the night that docs/standings.md works out."""

from functools import cache
from hashlib import sha256

from tablewright.engine.chance import ByDeal
from tablewright.engine.setups import game_from
from tablewright.games.pepper.table import Phase
from tablewright.record.entries import match_from
from tablewright.referee.keys.signing import sign_creation
from tablewright.v1.log_pb2 import SENDER_BOT, SENDER_HOST, SENDER_SEAT
from tests.replay.signed_games import Signed, entry_of


class RoundTable(Signed):
    def __init__(self, listed, game_id, players, ruleset="pepper", seed=1, **table):
        super().__init__(ruleset, list(players), seed, game_id=game_id, **table)
        first = entry_of(self.links[0])
        first.setup.round.extend(listed)
        game = game_from(first.setup)
        game.chance = ByDeal(self.game.chance.reveal())
        self.match = match_from(first.setup, game, first.time_ms, self.id)
        self.links = [sign_creation(self.key, self.id, first.setup, self.match)]

    def send(self, action):
        is_bot = self.match.seating.is_bot(self.game.turn())
        return self.act(action, sender=SENDER_BOT if is_bot else SENDER_SEAT)

    def hand(self, declarer=None, bid="", trump=""):
        """One bid at most, and then the first legal card each time: no bot has a say in the result."""
        number = self.game.table.hand_number
        while self.game.outcome is None and (table := self.game.table).hand_number == number:
            if table.phase() is Phase.AUCTION:
                may_bid = self.game.turn() == declarer and table.auction.highest is None
                self.send(f"bid {bid}" if may_bid else "pass")
            elif table.phase() is Phase.TRUMP:
                self.send(f"trump {trump}")
            else:
                self.send(self.game.legal_actions()[0])
        return self


def ids_of(name, count):
    return [sha256(f"{name} {table}".encode()).hexdigest()[:32] for table in range(count)]


def new_round(*tables, name="round", **settings):
    """Each table is its players' names, with spaces between."""
    listed = ids_of(name, len(tables))
    return [
        RoundTable(listed, game_id, names.split(), **settings)
        for game_id, names in zip(listed, tables, strict=True)
    ]


@cache
def paper_night():
    """Do not change it. Kit does not come."""
    first, second, third = tables = new_round(
        "Ann Bo Cy Di", "Ed Flo Gus Hal", "Ida Jo Kit Lu", target_score="10", event="club/spring"
    )
    first.hand(1, 1, "C").hand(0, 1, "C")
    second.hand(0, 1, "H").hand(0, 1, "C").hand(1, 1, "C")
    third.act("leave", 2, SENDER_HOST).hand().hand(0, 1, "D").hand(1, 1, "D").hand(0, 1, "C")
    return tables


def records(folder, *games):
    return [game.save(folder / f"{number}.record.jsonl") for number, game in enumerate(games)]


def rows_of(document, *columns):
    return [tuple(row[column] for column in columns) for row in document["standings"]]
