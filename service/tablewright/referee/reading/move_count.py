"""How many of each seat's moves were its player's own.

It needs no rules, so a server that lacks a game's plug-in tells the same as one that has it.
"""

from tablewright.match.deeds import BY_SEAT
from tablewright.match.own_keys import OwnKeys
from tablewright.match.roster import Roster, new_roster
from tablewright.match.seating import Seating
from tablewright.v1.log_pb2 import Entry
from tablewright.v1.referee_pb2 import GameSummary


class MoveCount:
    """It is shown each later entry in turn. One that the referee would not write may raise Refusal."""

    def __init__(self, first: Entry) -> None:
        setup, players = first.setup, len(first.setup.players)
        self.seats = [GameSummary.SeatMoves() for _ in range(players)]
        self._seating = Seating({bot.seat: bot.level for bot in setup.bots})
        self._own_keys = OwnKeys()
        self._roster, self._in_round = None, bool(setup.round)
        if setup.players_sign:
            self._roster = new_roster(first.game_id, setup.player_keys[:], players, self._seating)

    def note(self, entry: Entry) -> None:
        seat, roster = entry.seat, self._roster
        if not (entry.HasField("seat") and 0 <= seat < len(self.seats)):
            return
        if not entry.action.HasField("table"):
            is_own_key = roster is None or roster.keys[seat] == self._own_keys.of(roster, seat)
            self.seats[seat].own += entry.sender == BY_SEAT and is_own_key
            self.seats[seat].total += 1
        elif roster is not None:
            self._follow(roster, entry)
            self._own_keys.note(roster)

    def _follow(self, roster: Roster, entry: Entry) -> None:
        """As `Match` does. Who is away matters only until the roster closes, before any move."""
        seat, action, seating = entry.seat, entry.action.table, self._seating
        match action.WhichOneof("kind"):
            case "sit":
                roster.seat(seat, action.sit.public_key, action.sit.cut_hash, self._in_round)
            case "cut":
                roster.take_cut(seat, action.cut.cut, entry.position)
            case "token_replaced":
                roster.invite_again(seat)
        if action.HasField("leave"):
            seating.away = [*seating.away, seat]
        elif action.HasField("come_back") or action.HasField("sit"):
            seating.away = [each for each in seating.away if each != seat]
        roster.close_if_full(seating, entry.position)
