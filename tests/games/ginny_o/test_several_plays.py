"""The table rule `several_plays`. test_state.py has the states that it makes impossible."""

import re
from pathlib import Path

import pytest

from tablewright.engine import advice
from tablewright.engine.actions import parse_action
from tablewright.engine.game import RESIGN
from tablewright.engine.open_state import read_state, write_state
from tablewright.games.ginny_o.actions import DONE
from tablewright.games.ginny_o.events import Drew, EndedTurn, Played
from tablewright.games.ginny_o.reasons import GinnyOReason
from tablewright.games.ginny_o.table import ALL_PASSED, NO_PLAY_LEFT
from tablewright.games.refusal import Reason, Refusal
from tablewright.games.table import SPECTATOR
from tablewright.sheets.games import split_games
from tablewright.sheets.open_start import start_from_sheet
from tablewright.v1.game_pb2 import OpenState
from tablewright.v1.ginny_o_pb2 import GinnyOAction, GinnyOEvent, GinnyOView
from tests.games.ginny_o.positions import (
    GINNY_O,
    SMALL_BOARD,
    THREE_SUITS,
    Position,
    across,
    suit,
    texts,
    walk,
)
from tests.games.ginny_o.slow_rules import SlowTable
from tests.games.ginny_o.test_chance import documented_draws
from tests.games.ginny_o.test_legal_actions import listed_plays, paged
from tests.games.playing import sheet_from

HEARTS = across("g8", "7H 8H 9H")
SEVENS = "7S@g7 7D@g6"
ACES = across("c3", "AC AD AS")


def after_the_hearts(rack="7S 7D AC AD AS", **fields):
    position = Position("", f"7H 8H 9H {rack}", several_plays=True, **fields)
    assert [type(event) for event in position.do(f"play {HEARTS}")] == [Played]
    return position


def reread(game):
    return read_state(OpenState.FromString(write_state(game)))


def test_a_seat_plays_on_and_draws_only_when_it_is_done():
    position = after_the_hearts()
    assert position.points(SEVENS) == 28
    assert (position.turn(), position.table.scores, len(position.table.racks[0])) == (0, [52, 0], 3)
    done, refill, next_draw = position.do("done")
    assert done == EndedTurn(0)
    assert [(each.seat, len(each.tiles)) for each in (refill, next_draw)] == [(0, 4), (1, 1)]
    assert (position.turn(), position.table.scores) == (1, [52, 0])


def test_a_later_play_is_scored_by_itself():
    assert after_the_hearts("TH JH").points("TH@j8 JH@k8") == 30


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (f"play {ACES}", GinnyOReason.OTHER_SECTION),
        ("play " + across("a1", "AC AD AS"), GinnyOReason.OTHER_SECTION),
        ("play 7S@h7", GinnyOReason.NOT_A_MELD),
        ("exchange AC", GinnyOReason.CANNOT_EXCHANGE),
        ("pass", GinnyOReason.CANNOT_PASS),
        ("done now", Reason.MALFORMED_ACTION),
    ],
)
def test_after_a_play_a_seat_may_only_play_in_that_section_or_be_done(action, reason):
    assert after_the_hearts().refusal(action) is reason


def test_the_section_of_a_turn_is_the_one_that_its_first_play_began():
    position = Position(HEARTS, "AC AD AS AH TH", several_plays=True)
    position.do(f"play {ACES}")
    refusal = position.refused("play TH@j8")
    assert (refusal.reason, "at c3" in refusal.message) == (GinnyOReason.OTHER_SECTION, True)
    assert position.points("AH@f3") == 15 * 3


def test_a_state_may_name_the_section_by_any_of_its_squares():
    position = Position(
        HEARTS, "6H", several_plays=True, racks=["TH", suit("C", "2345678")], turn_section="G8"
    )
    assert position.points("TH@j8") == 10


def test_the_next_turn_is_free_to_play_anywhere():
    position = after_the_hearts()
    position.do("done")
    position.do(texts(position.legal_actions())[-1])
    assert position.points(ACES) == 45 * 2


@pytest.mark.parametrize(("rule", "cause"), [(True, "no play this turn"), (False, "several_plays")])
def test_done_needs_a_play(rule, cause):
    position = Position(HEARTS, "TH", several_plays=rule)
    refusal = position.refused("done")
    assert (refusal.reason, cause in refusal.message) == (GinnyOReason.NOTHING_PLAYED, True)
    assert DONE not in position.legal_actions()


def test_an_exchange_is_still_a_whole_turn():
    position = Position(HEARTS, "AS", several_plays=True)
    position.do("exchange AS")
    assert (position.turn(), position.table.idle_turns) == (1, 1)


def test_an_empty_rack_must_still_send_done():
    position = after_the_hearts("TH JH QH KH AH")
    position.do("play " + across("j8", "TH JH QH KH AH"))
    assert reread(position.game).legal_actions() == [DONE]


def test_a_turn_with_a_play_is_neither_idle_nor_a_pass():
    laid = THREE_SUITS.replace("KD@m13 AD@n13", "2S@b9 JK=2C@b10 AS@n9 JK=AC@n10")
    racks = [suit("S", "3579J") + " KD", suit("S", "468TQK") + " AD"]
    fields = {"racks": racks, "drew": False, "idle_turns": 1, "passes": 1}
    position = Position(laid, several_plays=True, **fields)
    position.do("play KD@m13")
    assert position.refusal("pass") is GinnyOReason.CANNOT_PASS
    assert position.do("done") == [EndedTurn(0)]
    position.do("pass")
    assert position.outcome is None
    position.do("pass")
    assert position.outcome.ending is ALL_PASSED


def test_a_play_that_leaves_no_play_ends_the_game_only_after_done():
    # Sets of four fill the left of a board that has no other red square.
    sets = [" ".join(rank + letter for letter in "CDHS") for rank in "2345678"]
    laid = "".join(across(f"a{row + 1}", each) for row, each in enumerate(sets))
    board = "*....../" + "/".join(["." * 7] * 6)
    position = Position(laid.replace("8S@d7", ""), "8S", board=board, several_plays=True)
    position.do("play 8S@d7")
    game = reread(position.game)
    assert (game.outcome, game.legal_actions()) == (None, [DONE])
    game.apply(0, DONE)
    assert game.outcome.ending is NO_PLAY_LEFT


@pytest.mark.parametrize("seat", [0, 1])
def test_a_resignation_in_mid_turn_leaves_the_points_and_a_valid_state(seat):
    position = after_the_hearts()
    position.apply(seat, RESIGN)
    game = reread(position.game)
    assert (game.outcome.winners, game.table.scores) == ([1 - seat], [24, 0])


def test_everyone_sees_the_first_square_of_the_section_until_done():
    def seen():
        return GinnyOView.FromString(GINNY_O.messages.write_view(position.table, SPECTATOR))

    position = after_the_hearts()
    assert (seen().turn_section, seen().drew, seen().rules.several_plays) == ("g8", True, True)
    position.do(f"play {SEVENS}")
    assert seen().turn_section == "g6"
    done = position.do("done")[0]
    assert GinnyOEvent.FromString(GINNY_O.messages.write_event(done, SPECTATOR)) == GinnyOEvent(
        done={}
    )
    assert seen().turn_section == ""


def test_done_is_the_same_typed_and_as_text():
    assert (
        GINNY_O.messages.read_action(GinnyOAction(done={}))
        == parse_action(GINNY_O, " Done ")
        == DONE
    )
    assert GinnyOAction.FromString(GINNY_O.messages.write_action(DONE)) == GinnyOAction(done={})


def test_a_stage_is_no_turn_where_a_turn_has_several_moves():
    assert (after_the_hearts().table.stage(2), Position().table.stage(2)) == ("move 3", "turn 3")


def test_a_table_without_the_rule_neither_stores_it_nor_offers_done():
    released = ["board", "extensions_rescore", "idle_round_limit"]
    assert list(GINNY_O.rules_of(GINNY_O.new_table(2, {"several_plays": "no"}))) == released
    assert Position().refused("meld").message.endswith("Expected play, exchange, pass or resign.")


@pytest.mark.parametrize(("players", "rules"), [(2, {}), (3, {"board": SMALL_BOARD})])
def test_later_plays_are_those_of_the_slow_generator_and_done_follows_them(players, rules):
    first_play, plays, barred = [], 0, 0
    for game, events in walk(5, players, several_plays="true", **rules):
        if not events or not isinstance(events[0], Played):
            first_play = []
            continue
        first_play = first_play or [(each.row, each.column) for each in events[0].placements]
        table, rack = reread(game).table, game.table.racks[game.turn()]
        expected = SlowTable(table, first_play).plays(rack)
        assert listed_plays(table) == listed_plays(game.table) == expected
        assert texts(paged(table, 40)) == [text for text, _ in expected] + ["done"]
        for text, _ in set(SlowTable(table).plays(rack)) - set(expected):
            with pytest.raises(Refusal, match="one section"):
                table.apply(parse_action(GINNY_O, text), [])
            barred += 1
        plays += len(expected)
    assert plays > 5
    assert barred > 5


def test_the_draws_after_done_come_from_the_stream_of_its_own_position():
    turns = 0
    for game, _ in walk(6, several_plays="true"):
        if game.legal_actions()[-1:] == [DONE]:
            seat, box = game.turn(), game.table.box.copy()
            take = documented_draws(b"6", game.position + 1)
            due = min(7 - len(game.table.racks[seat]), len(box))
            refill = sorted(take(box) for _ in range(due))
            after = game.copy()
            draws = [event for event in after.apply(seat, DONE) if isinstance(event, Drew)]
            expected = [Drew(seat, refill)] if refill else []
            expected += [Drew(1 - seat, [take(box)])] if box and after.outcome is None else []
            assert draws == expected
            turns += 1
    assert turns > 5


def sheet_in_the_docs():
    page = (Path(__file__).parents[3] / "docs" / "ginny-o.md").read_text()
    return re.search(r"```\n(game ginny-o\n.*?)```", page, re.DOTALL)[1]


@pytest.mark.parametrize("name", ["North", "done", "Done"])
def test_the_sheet_in_the_docs_is_sound_whoever_plays_it(name):
    start = start_from_sheet(sheet_in_the_docs().replace("North", name), b"seed")
    assert (start.game.turn(), start.game.table.scores) == (1, [52, 0])
    assert {f"players {name} South", f"{name} done"} <= set(start.sheet_lines)


def test_well_done_is_still_a_heading():
    sheet = sheet_in_the_docs()
    games = split_games(f"Well done\n\n{sheet}\nWell done\n{sheet}")
    assert [len(lines) for lines in games] == [len(sheet.splitlines())] * 2


def test_the_sheet_of_a_whole_game_replays_to_the_same_table():
    start = start_from_sheet("game ginny-o\nplayers Ann Bo\nrule several_plays yes", b"3")
    replayed = start_from_sheet(sheet_from(start, advice.suggest), b"3").game
    assert write_state(replayed) == write_state(start.game)


def bots_turn(laid, rack):
    position = Position(laid, rack, several_plays=True)
    actions = []
    while position.turn() == 0:
        actions.append(advice.suggest(position.game))
        position.apply(0, actions[-1])
    return actions


def test_the_bot_plays_on_and_then_is_done():
    *plays, last = bots_turn("", "JH QH KH KS KD 2C 5D 8S")
    assert (sum(len(play.placements) for play in plays), len(plays), last) == (5, 2, DONE)


def test_the_bot_starts_with_the_play_that_leads_to_the_best_turn():
    # Three tens on a red square score 60 and end the turn. Beside the hearts, the kings can follow.
    *plays, _ = bots_turn(across("g8", "TH JH QH"), "TC TD TS KH KS KD 2C 5D")
    assert sum(len(play.placements) for play in plays) == 6


def test_the_bot_is_done_rather_than_spend_a_joker_on_a_few_points():
    position = after_the_hearts("JK 2C 5D KS QC")
    assert len(position.legal_actions()) > 1
    assert advice.suggest(position.game) == DONE
