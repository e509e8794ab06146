"""A game of Ginny-O: the first draws, each turn's draw, action and refill, and the end."""

from enum import Enum, auto
from typing import Final

from tablewright.games.cards import JOKER, Card, card_name
from tablewright.games.ginny_o.actions import DONE, PASS, Done, Exchange, Pass, Play, exchanges_from
from tablewright.games.ginny_o.board import NO_SECTION, Board, Section
from tablewright.games.ginny_o.drawing import draw_for_first, draw_tiles
from tablewright.games.ginny_o.events import (
    Drew,
    EndedTurn,
    Exchanged,
    FirstChosen,
    Passed,
    Played,
    RackDrawn,
    RackSubtracted,
)
from tablewright.games.ginny_o.listing import list_plays
from tablewright.games.ginny_o.placing import Ruling, judge
from tablewright.games.ginny_o.reasons import GinnyOReason
from tablewright.games.ginny_o.scoring import rack_value
from tablewright.games.ginny_o.slots import can_play
from tablewright.games.ginny_o.table_rules import Rules
from tablewright.games.ginny_o.tiles import RACK_SIZE, Pool, first_lacking, full_box, without
from tablewright.games.refusal import Reason, Refusal
from tablewright.games.stream import Stream
from tablewright.games.table import Action, Ending, Event, Table, highest_sides
from tablewright.v1 import game_pb2

ALL_PASSED: Final = Ending(game_pb2.ENDING_ALL_PASSED)
NO_PLAY_LEFT: Final = Ending(game_pb2.ENDING_NO_PLAY_LEFT)
IDLE_LIMIT: Final = Ending(game_pb2.ENDING_IDLE_LIMIT)

_MANY_REDS: Final = 32


class Phase(Enum):
    """What the table waits for."""

    FIRST_SEAT = auto()
    RACKS = auto()
    DRAW = auto()
    ACTION = auto()
    REFILL = auto()
    OVER = auto()


class GinnyOTable(Table):
    """The box and each rack are ascending. They are replaced, never changed, so copies share them."""

    def __init__(self, rules: Rules, players: int, board: Board) -> None:
        self.rules = rules
        self.players = players
        self.scores = [0] * players
        self.board = board
        self.box = full_box(players)
        self.racks: list[list[Card]] = [[] for _ in range(players)]
        self.phase = Phase.FIRST_SEAT
        self.seat = 0
        """Whose turn it is, with its draws. At the end, the seat that moved last."""
        self.drew = False
        """Whether that seat has drawn at the start of this turn. False once its actions are over."""
        self.turn_section: Section = NO_SECTION
        """Under `several_plays`, from that seat's first play until its `done`: where it plays."""
        self.idle_turns = 0
        self.passes = 0
        self.ended_by: Ending | None = None

    def turn(self) -> int | None:
        return self.seat if self.phase is Phase.ACTION else None

    def has_played(self) -> bool:
        """Whether the seat to move has played this turn, and so may only play on or be done."""
        return self.turn_section != NO_SECTION

    def is_mid_turn(self) -> bool:
        return self.has_played()

    def ending(self) -> Ending | None:
        return self.ended_by

    def winners(self, resigned_seat: int | None) -> list[int]:
        return highest_sides(self, resigned_seat)

    def copy(self) -> "GinnyOTable":
        twin = GinnyOTable(self.rules, self.players, self.board.copy())
        twin.scores = self.scores
        twin.box = self.box
        twin.racks = self.racks.copy()
        twin.phase = self.phase
        twin.seat = self.seat
        twin.drew = self.drew
        twin.turn_section = self.turn_section
        twin.idle_turns = self.idle_turns
        twin.passes = self.passes
        twin.ended_by = self.ended_by
        return twin

    def roll(self, stream: Stream) -> Event:
        if self.phase is Phase.FIRST_SEAT:
            return FirstChosen(draw_for_first(self.box, self.players, stream))
        tiles = draw_tiles(self.box, self._tiles_due(), stream)
        if self.phase is Phase.RACKS:
            return RackDrawn(self.racks.index([]), tiles)
        return Drew(self.seat, tiles)

    def receive(self, chance: Event, events: list[Event]) -> None:
        phase = self.phase
        if isinstance(chance, Drew) and (phase is Phase.DRAW or phase is Phase.REFILL):
            if chance.seat != self.seat:
                raise _impossible(f"The draw that is due is seat {self.seat}'s.")
            self._draw(chance.seat, chance.tiles)
            events.append(chance)
            if phase is Phase.REFILL:
                self._end_turn(events)
            else:
                self.phase, self.drew = Phase.ACTION, True
        elif isinstance(chance, RackDrawn) and phase is Phase.RACKS:
            if self.racks[self._checked_seat(chance.seat)]:
                raise _impossible(f"Seat {chance.seat} has drawn its rack already.")
            self._draw(chance.seat, chance.tiles)
            events.append(chance)
            if all(self.racks):
                self.phase = Phase.DRAW
        elif isinstance(chance, FirstChosen) and phase is Phase.FIRST_SEAT:
            self.seat, self.phase = self._checked_seat(chance.seat), Phase.RACKS
            events.append(chance)
        else:
            raise _impossible(f"The game is waiting for {self._awaited()}.")

    def apply(self, action: Action, events: list[Event]) -> None:
        if self.phase is not Phase.ACTION:
            raise Refusal(Reason.WRONG_PHASE, f"The game is waiting for {self._awaited()}.")
        if isinstance(action, Play):
            self._play(action, events)
        elif isinstance(action, Exchange):
            self._exchange(action.tiles, events)
        elif isinstance(action, Pass):
            self._pass(events)
        elif isinstance(action, Done):
            self._done(events)
        else:
            raise Refusal(Reason.WRONG_GAME, "A turn of Ginny-O is a play, an exchange or a pass.")
        if self.has_played():
            return
        self.drew = False
        if self.box and len(self.racks[self.seat]) < RACK_SIZE:
            self.phase = Phase.REFILL
        else:
            self._end_turn(events)

    def legal_actions(self, after: Action | None, limit: int) -> list[Action]:
        if after is not None:
            self.copy().apply(after, [])
        rack = self.racks[self.seat]
        actions: list[Action] = []
        if after is None or isinstance(after, Play):
            rescores = self.rules.extensions_rescore
            actions = list_plays(self.board, rack, rescores, self.turn_section, after, limit)
        if len(actions) >= limit or isinstance(after, (Pass, Done)):
            return actions
        if self.has_played():
            return [*actions, DONE]
        if not self.drew:
            return [*actions, PASS]
        exchanges = exchanges_from(rack)
        start = 0
        if isinstance(after, Exchange):
            start = [exchange.tiles for exchange in exchanges].index(after.tiles) + 1
        actions.extend(exchanges[start : start + limit - len(actions)])
        return actions

    def points(self, action: Action) -> int:
        if isinstance(action, Play):
            return self._judge(action).points
        return 0

    def stage(self, moves: int) -> str:
        # Under `several_plays` a turn is any number of moves, and a state does not count the turns.
        return f"{'move' if self.rules.several_plays else 'turn'} {moves + 1}"

    def is_costly(self) -> bool:
        return JOKER in self.racks[self.seat] or len(self.rules.layout.reds) > _MANY_REDS

    def has_play_left(self) -> bool:
        """Whether the box and all racks together could make a play."""
        return can_play(self.board, Pool([self.box, *self.racks]))

    def ending_due(self) -> Ending | None:
        """Between two turns: why the game ends here, if it does."""
        if self.passes == self.players:
            return ALL_PASSED
        # Only a play changes the board, or the tiles that are not on it.
        if self.idle_turns == 0 and not self.has_play_left():
            return NO_PLAY_LEFT
        if self.idle_turns == self.rules.idle_round_limit * self.players:
            return IDLE_LIMIT
        return None

    def _awaited(self) -> str:
        if self.phase is Phase.FIRST_SEAT:
            return "the choice of the first seat"
        if self.phase is Phase.RACKS:
            return f"the rack of seat {self.racks.index([])}"
        if self.phase is Phase.OVER:
            return "nothing more"
        return f"{'an action' if self.phase is Phase.ACTION else 'a draw'} by seat {self.seat}"

    def _checked_seat(self, seat: int) -> int:
        if not 0 <= seat < self.players:
            raise _impossible(f"There is no seat {seat}.")
        return seat

    def _tiles_due(self) -> int:
        if self.phase is Phase.REFILL:
            return min(RACK_SIZE - len(self.racks[self.seat]), len(self.box))
        return RACK_SIZE if self.phase is Phase.RACKS else 1

    def _draw(self, seat: int, tiles: list[Card]) -> None:
        due = self._tiles_due()
        if len(tiles) != due:
            noun = "tile" if due == 1 else "tiles"
            raise _impossible(f"Seat {seat} draws {due} {noun} here, not {len(tiles)}.")
        lacking = first_lacking(self.box, tiles)
        if lacking is not None:
            raise _impossible(f"The box has no {card_name(lacking)} left to draw.")
        self.box = without(self.box, tiles)
        self.racks[seat] = sorted(self.racks[seat] + tiles)

    def _rack_without(self, tiles: list[Card]) -> list[Card]:
        rack = self.racks[self.seat]
        lacking = first_lacking(rack, tiles)
        if lacking is None:
            return without(rack, tiles)
        held = rack.count(lacking)
        amount = f"hold only {held} of" if held else "do not hold"
        raise Refusal(Reason.CARD_NOT_HELD, f"You {amount} {card_name(lacking)}.")

    def _judge(self, play: Play) -> Ruling:
        return judge(self.board, play, self.rules.extensions_rescore, self.turn_section)

    def _play(self, play: Play, events: list[Event]) -> None:
        rack = self._rack_without(play.tiles())
        ruling = self._judge(play)
        self.racks[self.seat] = rack
        self.board.lay(play.placements, ruling.section)
        self._add_points(self.seat, ruling.points)
        self.idle_turns = self.passes = 0
        if self.rules.several_plays:
            self.turn_section = ruling.section
        events.append(Played(self.seat, play.placements, ruling.lines, ruling.points))

    def _exchange(self, tiles: list[Card], events: list[Event]) -> None:
        if self.has_played():
            raise _too_late(GinnyOReason.CANNOT_EXCHANGE, "exchange")
        if not self.drew:
            raise Refusal(
                GinnyOReason.CANNOT_EXCHANGE,
                "The box was empty and you drew no tile, so you may not exchange. Play or pass.",
            )
        self.racks[self.seat] = self._rack_without(tiles)
        self.box = sorted(self.box + tiles)
        self.idle_turns += 1
        events.append(Exchanged(self.seat, tiles))

    def _pass(self, events: list[Event]) -> None:
        if self.has_played():
            raise _too_late(GinnyOReason.CANNOT_PASS, "pass")
        if self.drew:
            raise Refusal(
                GinnyOReason.CANNOT_PASS,
                "You drew a tile this turn, so you may not pass. Play, or exchange one tile or more.",
            )
        self.idle_turns += 1
        self.passes += 1
        events.append(Passed(self.seat))

    def _done(self, events: list[Event]) -> None:
        if not self.has_played():
            why = (
                "You have made no play this turn"
                if self.rules.several_plays
                else "This table does not have the rule several_plays"
            )
            raise Refusal(
                GinnyOReason.NOTHING_PLAYED,
                f"{why}, so you may not send `done`. Play or {'exchange' if self.drew else 'pass'}.",
            )
        self.turn_section = NO_SECTION
        events.append(EndedTurn(self.seat))

    def _add_points(self, seat: int, points: int) -> None:
        scores = self.scores.copy()
        scores[seat] += points
        self.scores = scores

    def _end_turn(self, events: list[Event]) -> None:
        self.ended_by = self.ending_due()
        if self.ended_by is None:
            self.seat = (self.seat + 1) % self.players
            self.phase = Phase.DRAW if self.box else Phase.ACTION
            return
        self.phase = Phase.OVER
        for seat, rack in enumerate(self.racks):
            self._add_points(seat, -rack_value(rack))
            events.append(RackSubtracted(seat, rack, rack_value(rack)))


def _too_late(reason: GinnyOReason, verb: str) -> Refusal:
    return Refusal(
        reason, f"You have played this turn, so you may not {verb}. Play again, or send `done`."
    )


def _impossible(message: str) -> Refusal:
    return Refusal(Reason.IMPOSSIBLE_CHANCE, message)
