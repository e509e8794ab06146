"""The rules of a table, on a match alone. Every expected time is worked out from the clock's setting."""

import random
from contextlib import suppress

import pytest

from tablewright.engine.actions import parse_action
from tablewright.engine.advice import suggest
from tablewright.engine.chance import ByDeal
from tablewright.engine.game import RESIGN, new_game
from tablewright.engine.open_state import write_state
from tablewright.engine.rulesets import find_ruleset
from tablewright.games.ginny_o.actions import Play
from tablewright.games.refusal import Refusal
from tablewright.match.deeds import BY_BOT, BY_CLOCK, BY_HOST, BY_SEAT, Deed
from tablewright.match.duties import Due, Duty
from tablewright.match.table_actions import COME_BACK, LEAVE, PAUSE, RESUME, GiveTime, Outage
from tablewright.record.entries import match_from
from tablewright.record.match_state import read_match, write_match
from tablewright.record.match_state_pb2 import MatchState
from tablewright.v1.game_pb2 import Setup

CLOCK = {"move_ms": 1000, "bank_ms": 5000, "increment_ms": 200}
FORFEIT = CLOCK | {"on_timeout": "ON_TIMEOUT_FORFEIT"}


class Table:
    """It starts at time 0. Each position passes through its sealed form, which must lose nothing."""

    def __init__(self, clock=CLOCK, bots=(), ruleset="pepper", players=4, seed=0, **rules):
        game = new_game(find_ruleset(ruleset), players, [], rules)
        game.chance = ByDeal(b"%d" % seed)
        self.match = match_from(Setup(clock=clock, bots=[{"seat": s} for s in bots]), game, 0)

    @property
    def turn(self):
        return self.match.game.turn()

    def do(self, time_ms, sender, action, seat=None):
        self.match = read_match(
            MatchState.FromString(
                write_match(self.match.after(Deed(sender, seat, action, ""), time_ms))
            )
        )

    def move(self, time_ms, sender=BY_SEAT):
        self.do(time_ms, sender, suggest(self.match.game), self.turn)

    def move_until(self, seat):
        while self.turn != seat:
            self.move(self.match.time_ms)

    def refusal(self, *deed):
        with pytest.raises(Refusal) as caught:
            (self.do if len(deed) > 2 else self.move)(*deed)
        return caught.value.code

    def left(self, seat):
        return self.match.clock.free_and_bank(seat, self.turn)


@pytest.mark.parametrize(
    ("thought_ms", "bank_ms"), [(0, 5200), (1000, 5200), (1001, 5199), (6000, 200), (9000, 200)]
)
def test_a_move_uses_free_time_then_the_bank_and_earns_the_increment(thought_ms, bank_ms):
    table = Table()
    first = table.turn
    assert table.match.due() == Due(Duty.TIME_OUT, 6000)
    table.move(thought_ms)
    assert table.left(first) == (1000, bank_ms)
    assert table.match.deadline_ms() == thought_ms + 6000


def test_a_time_out_is_due_at_the_deadline_and_not_before():
    table = Table()
    assert table.refusal(5999, BY_CLOCK) == "EARLY_TIMEOUT"
    assert table.refusal(6000, BY_CLOCK, RESIGN, table.turn) == "WRONG_SENDER"
    table.move(6000, BY_CLOCK)
    assert table.match.bot_seats() == []


def test_a_forfeit_has_the_winners_of_a_resignation_and_an_ending_of_its_own():
    table = Table(FORFEIT)
    late = table.turn
    assert table.refusal(6000, BY_CLOCK) == "WRONG_SENDER"
    assert table.refusal(6000, BY_CLOCK, RESIGN, (late + 1) % 4) == "EARLY_TIMEOUT"
    table.do(6000, BY_CLOCK, RESIGN, late)
    outcome = table.match.game.outcome
    assert (outcome.ending.name, outcome.resigned_seat) == ("TIMED_OUT", late)
    assert (outcome.winners, table.match.due()) == ([1 - late % 2], None)


def test_only_the_host_resigns_for_a_seat_that_is_a_bots_throughout():
    table = Table(bots=[1])
    assert table.refusal(0, BY_SEAT, RESIGN, 1) == "SEAT_HELD_BY_BOT"
    table.do(0, BY_HOST, RESIGN, 1)
    assert table.match.game.outcome.resigned_seat == 1


@pytest.mark.parametrize("moves_between", [False, True])
def test_two_time_outs_in_a_row_hand_a_seat_to_the_bot(moves_between):
    table = Table()
    seat = table.turn
    table.move(6000, BY_CLOCK)
    table.move_until(seat)
    if moves_between:
        table.move(6000)
        table.move_until(seat)
    table.move(table.match.deadline_ms(), BY_CLOCK)
    assert table.match.bot_seats() == ([] if moves_between else [seat])


def test_only_the_holder_of_a_seat_moves_for_it():
    table = Table()
    seat = table.turn
    assert table.refusal(0, BY_BOT) == "WRONG_SENDER"
    table.do(0, BY_SEAT, LEAVE, seat)
    assert table.match.due() == Due(Duty.BOT, 0)
    assert {table.refusal(0, BY_SEAT), table.refusal(0, BY_HOST)} == {"SEAT_HELD_BY_BOT"}
    assert table.refusal(9000, BY_CLOCK) == "EARLY_TIMEOUT"
    assert table.refusal(0, BY_BOT, RESIGN, seat) == "WRONG_SENDER"
    table.move(0, BY_BOT)


def test_a_table_is_of_bots_alone_while_its_last_person_is_away():
    table = Table(None, bots=[0, 1, 2])
    assert table.refusal(0, BY_HOST, COME_BACK, 0) == "SEAT_HELD_BY_BOT"
    table.do(5, BY_SEAT, LEAVE, 3)
    assert table.match.due() == Due(Duty.BOTS_ALONE, 5)


def test_leaving_and_returning_moves_no_deadline():
    table = Table()
    seat, other = table.turn, (table.turn + 1) % 4
    for time_ms, action, who in [
        (500, LEAVE, seat),
        (900, LEAVE, other),
        (2000, COME_BACK, seat),
        (3000, COME_BACK, other),
    ]:
        table.do(time_ms, BY_SEAT, action, who)
    assert table.match.deadline_ms() == 6000
    assert (table.left(seat), table.left(other)) == ((0, 3000), (1000, 5000))


def test_a_leaver_pays_for_its_thinking_and_earns_nothing_while_away():
    table = Table()
    seat = table.turn
    table.do(4000, BY_SEAT, LEAVE, seat)
    table.move(4700, BY_BOT)
    assert (table.left(seat), table.match.deadline_ms()) == ((1000, 2000), 4700 + 6000)
    table.move_until(seat)
    table.move(60_000, BY_BOT)
    assert table.left(seat) == (1000, 2000)


def test_another_seats_entry_does_not_charge_a_leaver_for_the_wait_for_its_bot():
    table = Table()
    seat = table.turn
    table.do(100, BY_SEAT, LEAVE, seat)
    table.do(6000, BY_SEAT, LEAVE, (seat + 1) % 4)
    table.move(6001, BY_BOT)
    assert table.left(seat) == (1000, 5000)


def test_leaving_cannot_dodge_a_forfeit_that_is_due():
    table = Table(FORFEIT)
    seat = table.turn
    assert table.refusal(6000, BY_SEAT, LEAVE, seat) == "OUT_OF_TIME"
    table.do(6000, BY_SEAT, LEAVE, (seat + 1) % 4)
    table.do(6000, BY_HOST, PAUSE)
    assert table.refusal(7000, BY_SEAT, LEAVE, seat) == "OUT_OF_TIME"


def test_a_seat_leaves_or_returns_four_times_between_two_moves():
    table = Table(None)
    seat = (table.turn + 2) % 4
    for _ in range(2):
        for action in [LEAVE, COME_BACK] * 2:
            table.do(0, BY_SEAT, action, seat)
        assert table.refusal(0, BY_SEAT, LEAVE, seat) == "LIMIT_EXCEEDED"
        table.move(0)


def test_a_pause_stops_moves_and_clocks_and_the_host_gives_time():
    table = Table()
    seat = table.turn
    table.do(1500, BY_HOST, PAUSE)
    assert table.match.due() is None
    assert table.refusal(2000, BY_SEAT) == "GAME_PAUSED"
    assert table.refusal(99_000, BY_CLOCK) == "EARLY_TIMEOUT"
    assert table.refusal(2000, BY_HOST, PAUSE) == "NO_EFFECT"
    table.do(50_000, BY_HOST, RESUME)
    assert table.match.deadline_ms() == 50_000 + 4500
    table.do(60_000, BY_HOST, GiveTime(700), seat)  # It is overdue, and owes nothing for that.
    assert table.match.deadline_ms() == 60_700


def test_an_outage_is_not_counted_and_must_fit_between_its_entries():
    table = Table()
    for time_ms in (0, -1, 60_001):
        assert table.refusal(60_000, BY_CLOCK, Outage(time_ms)) == "WRONG_TIME"
    assert table.refusal(60_000, BY_HOST, Outage(1)) == "WRONG_SENDER"
    table.do(60_000, BY_CLOCK, Outage(58_000))
    assert table.match.deadline_ms() == 6000 + 58_000
    assert table.refusal(59_999, BY_SEAT) == "WRONG_TIME"


def with_two_plays_to_make():
    """A table whose first seat can play, and then play again."""
    table = Table(ruleset="ginny-o", players=2, seed=34, several_plays="true")
    game = table.match.game.copy()
    game.apply(None, suggest(game))
    assert (game.table.has_played(), type(suggest(game))) == (True, Play)
    return table


def test_several_plays_share_one_free_time_and_one_increment():
    table = with_two_plays_to_make()
    seat = table.turn
    table.move(800)
    assert (table.left(seat), table.match.deadline_ms()) == ((200, 5000), 6000)
    table.do(1500, BY_SEAT, parse_action(table.match.game.ruleset, "done"), seat)
    assert table.left(seat) == (1000, 4700)


def test_a_seat_gains_no_time_by_letting_the_bot_make_one_of_its_plays():
    table = with_two_plays_to_make()
    seat = table.turn
    table.do(100, BY_SEAT, LEAVE, seat)
    table.move(3000, BY_BOT)
    table.do(3100, BY_SEAT, COME_BACK, seat)
    assert table.match.deadline_ms() == 6000


def test_the_bot_finishes_a_turn_that_has_timed_out_and_that_counts_once():
    table = with_two_plays_to_make()
    seat = table.turn
    table.move(6000, BY_CLOCK)
    assert (table.match.bot_seats(), table.match.due()) == ([seat], Due(Duty.BOT, 6000))
    assert table.refusal(6000, BY_SEAT) == "SEAT_HELD_BY_BOT"
    while table.turn == seat:
        table.move(6100, BY_BOT)
    assert (table.match.bot_seats(), table.left(seat)) == ([], (1000, 200))


@pytest.mark.parametrize("seed", range(8))
def test_table_actions_change_no_deal_and_give_no_seat_time(seed):
    """Two games have the same moves at the same times. In one, seats leave and return between them."""
    chooser, now = random.Random(seed), 0
    plain, busy = Table(seed=seed, hand_limit="2"), Table(seed=seed, hand_limit="2")
    while plain.turn is not None:
        for seat in chooser.choices(range(4), k=chooser.randrange(4)):
            with suppress(Refusal):
                busy.do(now := now + chooser.randrange(400), BY_SEAT, LEAVE, seat)
                busy.do(now := now + chooser.randrange(400), BY_SEAT, COME_BACK, seat)
        now += chooser.randrange(1500)
        plain.move(now)
        busy.move(now)
        assert write_state(busy.match.game) == write_state(plain.match.game)
        assert busy.match.clock.banks == plain.match.clock.banks
    assert busy.match.position > plain.match.position
