"""A game that goes on without a seat: in the engine, in a sheet, and at a table with a clock."""

import pytest

from tablewright.engine.game import RESIGN
from tablewright.match.deeds import BY_CLOCK, BY_HOST, BY_SEAT
from tablewright.match.duties import Due, Duty
from tablewright.match.table_actions import COME_BACK, LEAVE, PAUSE, GiveTime
from tablewright.v1.game_pb2 import Outcome
from tablewright_client import TablewrightError
from tablewright_client.engine import LocalGame
from tests.plugins.installing import in_this_process
from tests.plugins.quitters import Quitters, install_quitters
from tests.tables.test_rules import CLOCK, FORFEIT, Table

START = """game quitters
players Ann Bo Cy Di
deal Ann 1 1 1 1 1
deal Bo 2 2 2 2 2
deal Cy 3 3 3 3 3
deal Di 4 4 4 4 4
Ann bid 2 1
"""
WITHOUT_CY = f"""{START}Cy resign

deal Ann 1 2 3 4 5
deal Bo 6 6 6 6 6
deal Di 2 2 5 5 6
Di bid 7 6
"""


@pytest.fixture(scope="module", autouse=True)
def quitters(tmp_path_factory):
    with in_this_process(install_quitters(tmp_path_factory.mktemp("games"))):
        yield


def refusal(call, *arguments, **options):
    with pytest.raises(TablewrightError) as caught:
        call(*arguments, **options)
    return caught.value.reason, caught.value.message


def test_a_sheet_goes_on_after_a_resignation_and_is_written_as_it_was_read():
    game = LocalGame.from_sheet(WITHOUT_CY)
    assert (game.outcome, game.turn, game.position) == (None, 0, 3)
    assert game.view_of(0).plugin.withdrawn == [2]
    assert game.sheet().split() == WITHOUT_CY.split()


def test_a_seat_with_no_dice_left_resigns_and_the_round_goes_on():
    game = LocalGame("quitters", 4, seed=1)
    for _ in range(5):  # Seat 0 claims every die as a six, and is called.
        game.apply(game.legal_actions()[-1])
        game.apply("call")
    before = game.view_of(1).plugin.data
    assert list(before["dice_left"]) == [0, 5, 5, 5]
    game.apply("resign", seat=0)
    assert (game.outcome, game.turn, game.view_of(1).plugin.data) == (None, 1, before)


def test_the_last_resignation_but_one_ends_the_game():
    game = LocalGame.from_sheet(WITHOUT_CY)
    game.apply("resign", seat=1)
    assert game.outcome is None
    game.apply("resign", seat=3)
    assert (game.outcome.resigned_seat, game.outcome.winners) == (3, [0])
    assert LocalGame.from_sheet(game.sheet()).outcome == game.outcome


def test_the_rules_may_end_the_game_as_a_seat_goes():
    game = LocalGame("quitters", 3, seed=1)
    for _ in range(5):
        game.apply(game.legal_actions()[-1])
        game.apply("call")
    game.apply("resign", seat=1)
    assert (game.outcome.plugin_ending, game.outcome.winners) == ("LAST_WITH_DICE", [2])
    assert LocalGame.from_sheet(game.sheet()).outcome == game.outcome


def test_a_seat_resigns_once_and_never_moves_again():
    game = LocalGame.from_sheet(WITHOUT_CY)
    gone = ("ILLEGAL_ACTION", "The game has gone on without seat 2.")
    assert refusal(game.apply, "resign", seat=2) == gone
    assert refusal(game.apply, "call", seat=2)[0] == "NOT_YOUR_TURN"


def test_a_sheet_deals_before_a_seat_withdraws():
    reason, message = refusal(LocalGame.from_sheet, f"{START}Cy resign\nDi resign\n")
    assert (reason, message) == (
        "WRONG_PHASE",
        "Line 9: A deal or a draw is due before this action.",
    )


@pytest.mark.parametrize(("seat", "winners"), [(2, [0, 1, 3]), (1, [0, 3])])
def test_a_state_cannot_be_ended_by_a_seat_that_has_gone_or_that_would_only_withdraw(seat, winners):
    state = LocalGame.from_sheet(WITHOUT_CY).to_state()
    state.outcome.MergeFrom(Outcome(ending="ENDING_RESIGNED", resigned_seat=seat, winners=winners))
    assert refusal(LocalGame.from_state, state)[0] == "IMPOSSIBLE_STATE"


@pytest.mark.parametrize("withdrawn", [[2, 2], [2, 4], [2, -1], [2, 0], [1, 2, 3]])
def test_a_state_cannot_have_gone_on_without_just_any_seats(withdrawn):
    state = LocalGame.from_sheet(WITHOUT_CY).to_state()
    state.plugin.withdrawn[:] = withdrawn
    assert refusal(LocalGame.from_state, state)[0] == "IMPOSSIBLE_STATE"


def test_a_game_that_fails_to_go_on_is_as_it_was_and_can_be_aborted(monkeypatch):
    game = LocalGame.from_sheet(START)
    before = game.to_bytes()
    monkeypatch.setattr(Quitters, "go_on_without", lambda table, seat: table.cups.clear() or 1 / 0)
    assert refusal(game.apply, "resign", seat=2)[0] == "PLUGIN_FAULT"
    assert game.to_bytes() == before
    game.apply("abort")
    assert game.outcome.winners == []


def dice(clock=CLOCK, bots=()):
    """Seat 0 is to move. When a seat goes, the turn is the next one's."""
    return Table(clock, bots, "quitters")


def test_a_mover_that_keeps_the_turn_keeps_its_deadline():
    table = dice()
    table.do(2500, BY_SEAT, RESIGN, 3)
    assert (table.turn, table.match.due()) == (0, Due(Duty.TIME_OUT, 6000))
    assert (table.left(0), table.match.time_left(3)) == ((0, 3500), (0, 5000))
    table.move(3000)
    assert table.left(0) == (1000, 3200)


@pytest.mark.parametrize("resigner", [0, 1])
def test_a_mover_that_loses_the_turn_pays_for_it_and_earns_nothing(resigner):
    table = dice()
    table.do(2500, BY_SEAT, RESIGN, resigner)
    assert (table.turn, table.match.deadline_ms()) == (resigner + 1, 8500)
    assert table.match.clock.banks == [3500, 5000, 5000, 5000]


def test_the_game_goes_on_after_each_loss_on_time_but_the_last():
    table = dice(FORFEIT)
    for seat in range(3):
        assert table.refusal(6000 * seat + 5999, BY_CLOCK, RESIGN, seat) == "EARLY_TIMEOUT"
        table.do(6000 * (seat + 1), BY_CLOCK, RESIGN, seat)
        assert table.match.time_left(seat) == (0, 0)
    game = table.match.game
    assert (game.table.withdrawn(), game.outcome.ending.name) == ([0, 1], "TIMED_OUT")
    assert game.outcome.winners == [3]


def test_a_resignation_in_a_pause_starts_no_clock():
    table = dice()
    table.do(500, BY_HOST, PAUSE)
    table.do(9000, BY_SEAT, RESIGN, 3)
    assert (table.match.due(), table.left(0)) == (None, (500, 5000))


def test_a_seat_that_has_withdrawn_is_nobodys_to_hold():
    table = dice()
    table.do(0, BY_SEAT, LEAVE, 3)
    table.do(0, BY_SEAT, RESIGN, 3)
    assert table.match.bot_seats() == []
    deeds = [(BY_SEAT, RESIGN), (BY_SEAT, LEAVE), (BY_SEAT, COME_BACK), (BY_HOST, GiveTime(5))]
    assert {table.refusal(0, sender, action, 3) for sender, action in deeds} == {"ILLEGAL_ACTION"}


def test_bots_are_alone_once_the_last_person_has_withdrawn():
    table = dice(None, bots=[0, 1, 2])
    table.do(0, BY_HOST, RESIGN, 2)
    table.move(0)
    assert table.match.due() == Due(Duty.BOT, 0)
    table.do(0, BY_SEAT, RESIGN, 3)
    assert table.match.due() == Due(Duty.BOTS_ALONE, 0)
