import os
import random
import re
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import pytest

from tablewright.engine.actions import parse_action
from tablewright.games.cards import JOKER, card_names
from tablewright.games.ginny_o.actions import Play
from tablewright.games.ginny_o.slots import can_play
from tablewright.games.ginny_o.tiles import Pool, full_box
from tablewright.games.refusal import Refusal
from tests.games.ginny_o import slow_rules
from tests.games.ginny_o.positions import (
    ALL_RED,
    GINNY_O,
    SMALL_BOARD,
    Position,
    across,
    down,
    texts,
    tiles,
    walk,
)
from tests.games.ginny_o.slow_rules import SlowTable

HEARTS = across("g8", "7H 8H 9H")
TABLES = [
    (2, {}),
    (3, {"extensions_rescore": "true"}),
    (4, {}),
    (2, {"board": SMALL_BOARD, "extensions_rescore": "true"}),
    (3, {"board": SMALL_BOARD}),
    (4, {"board": SMALL_BOARD}),
]


def listed_plays(table):
    plays = [action for action in table.legal_actions(None, 10**9) if isinstance(action, Play)]
    return list(zip(texts(plays), map(table.points, plays), strict=True))


@pytest.mark.parametrize(("players", "rules"), TABLES)
def test_the_plays_and_their_order_are_those_of_the_slow_generator(players, rules):
    plays = 0
    for game, _ in walk(players, players, **rules):
        table = game.table
        if game.outcome is None and (rules.get("board") or game.position % (players - 1) == 0):
            expected = SlowTable(table).plays(table.racks[table.seat])
            assert listed_plays(table) == expected
            plays += len(expected)
    assert plays > 100


@pytest.mark.parametrize(
    ("laid", "rack"),
    [
        ("", "JK JK JK AS AH 2S 2S KS"),
        (across("a3", "AC AD AH") + down("c4", "2H 3H"), "JK JK JK JK AS 4H 5H KC"),
        (across("a3", "AC JK=AD AH"), "2C 3C 4C 5C 6C 7C 8C JK"),
        (down("c1", "5C 5D 5H") + across("d1", "6C 7C") + down("e2", "7S 7H"), "6H 4H 8H 6S 6D JK"),
    ],
)
def test_jokers_long_runs_and_bridges_are_listed_as_the_slow_generator_lists_them(laid, rack):
    board = "......../......../..*..Y../.G....../......../....B.../R......R"
    table = Position(laid, rack, players=3, board=board).table
    assert listed_plays(table) == SlowTable(table).plays(table.racks[0])


@pytest.mark.parametrize(("players", "rules"), [TABLES[0], TABLES[4]])
def test_a_play_with_one_thing_changed_is_accepted_only_if_the_rule_book_allows_it(players, rules):
    chooser, verdicts = random.Random(7), set()
    for game, _ in walk(7, players, **rules):
        slow = SlowTable(game.table)
        plays = [action for action in game.legal_actions(None, 200) if isinstance(action, Play)]
        for play in chooser.choices(plays, k=40) if plays else []:
            new = changed(play, chooser)
            if new and all(is_free(slow, square) for square in new):
                try:
                    points = game.table.points(parse_action(GINNY_O, slow_rules.text_of(new)))
                except Refusal:
                    points = None
                assert points == slow.points(new), slow_rules.text_of(new)
                verdicts.add(points is None)
    assert verdicts == {True, False}


def changed(play, chooser):
    new = {(p.row, p.column): (slow_rules.name_of(p.card), p.joker) for p in play.placements}
    one, rows, columns = chooser.choice(list(new)), chooser.randint(-1, 1), chooser.randint(-1, 1)
    others = {square: tile for square, tile in new.items() if square != one}
    return chooser.choice(
        [
            others,
            others | {one: (chooser.choice(slow_rules.DECK), True)},
            others | {(one[0] + rows, one[1] + columns): new[one]},
            {(row + rows, column + columns): tile for (row, column), tile in new.items()},
        ]
    )


def is_free(slow, square):
    is_on_board = 0 <= square[0] < len(slow.rows) and 0 <= square[1] < len(slow.rows[0])
    return is_on_board and square not in slow.board


@pytest.mark.parametrize(("players", "rules"), [TABLES[0], *TABLES[3:]])
def test_the_check_for_a_play_left_agrees_with_the_slow_search(players, rules):
    chooser, verdicts = random.Random(11), set()
    for game, _ in walk(11, players, **rules):
        table, slow = game.table, SlowTable(game.table)
        if game.outcome is not None or (table.idle_turns == 0 and game.position > 15):
            unplayed = table.box + [tile for rack in table.racks for tile in rack]
            assert table.has_play_left() == slow.has_play(unplayed)
        if table.idle_turns == 0:
            some = chooser.sample(full_box(players), chooser.randint(1, 12))
            verdicts.add(slow.has_play(some))
            assert can_play(table.board, Pool([some])) == slow.has_play(some)
    assert verdicts == {True, False}


def test_the_example_that_slots_py_draws():
    table = Position(down("h7", "7S 7H 7D"), "6H JK JK 2C 3D KS TC QD").table
    on_f8_and_g8 = [
        each for each in listed_plays(table) if re.fullmatch(r"play \S+f8 \S+g8", each[0])
    ]
    assert on_f8_and_g8[:3] == [
        ("play JK=5H@f8 6H@g8", 13),
        ("play JK=7C@f8 JK=7D@g8", 7),
        ("play JK=7C@f8 JK=7S@g8", 7),
    ]
    assert len(on_f8_and_g8) == 1 + 8


def test_exchanges_follow_the_plays_with_each_choice_of_tiles_once():
    rack = sorted(tiles("2C 2C 9D 6H KS KS JK JK"))
    listed = texts(Position(HEARTS, card_names(rack), players=3).legal_actions())
    choices = [choice for size in range(1, 9) for choice in sorted(set(combinations(rack, size)))]
    assert listed[-len(choices) :] == [f"exchange {card_names(list(each))}" for each in choices]
    assert all(text.startswith("play") for text in listed[: -len(choices)])


def paged(table, size):
    actions = page = table.legal_actions(None, size)
    while page:
        assert len(page) <= size
        page = table.legal_actions(parse_action(GINNY_O, texts(page)[-1]), size)
        actions = actions + page
    return actions


@pytest.mark.parametrize(("rack", "size"), [("6H TH 7S 7D", 1), ("6H 7S JK", 37), ("JK JK", 499)])
def test_pages_join_up_to_the_whole_list(rack, size):
    table = Position(HEARTS, rack + " 2C 5D JS KD").table
    assert texts(paged(table, size)) == texts(table.legal_actions(None, 10**9))


def test_every_listed_action_is_accepted_and_paging_ends_after_a_pass():
    passes = 0
    for game, _ in walk(2):
        if game.outcome is None and not game.table.drew:
            actions = paged(game.table, 50)
            assert texts(actions).index("pass") == len(actions) - 1
            passes += 1
        for action in game.legal_actions()[::9]:
            game.table.copy().apply(action, [])
    assert passes


@pytest.mark.parametrize("after", ["play 2S@c3", "play JH@j8", "exchange AS", "pass"])
def test_a_page_cannot_follow_an_illegal_action(after):
    with pytest.raises(Refusal):
        Position(HEARTS, "2S JH").legal_actions(parse_action(GINNY_O, after), 10)


def test_four_jokers_on_the_reddest_board_give_a_first_page_and_a_late_one():
    laid = across("a1", "2D 2C 2H")
    table = Position(laid, "JK JK JK JK TS JS QS KS", players=4, board=ALL_RED).table
    assert table.is_costly()
    # The best plays lay all eight tiles, each on a red square.
    assert [table.points(play) for play in table.legal_actions(None, 100)] == [40 * 2**8] * 100
    after = parse_action(GINNY_O, "play " + across("x26", "JK=AS JK=2S JK=3S"))
    last_play = "play " + across("x26", "JK=AS JK=KS JK=QS").strip()
    assert texts(table.legal_actions(after, 2)) == [last_play, "exchange TS"]


def test_a_rack_without_a_joker_is_not_costly():
    table = Position(HEARTS, "6H TH").table
    assert JOKER not in table.racks[0]
    assert not table.is_costly()


def test_the_order_and_the_bot_do_not_depend_on_the_hash_seed():
    program = (
        "from tests.games.ginny_o.positions import texts, walk\n"
        "for game, _ in walk(4): print(texts(game.legal_actions(None, 30)))"
    )
    outputs = [
        subprocess.check_output(
            [sys.executable, "-c", program],
            cwd=Path(__file__).parents[3],
            env=os.environ | {"PYTHONHASHSEED": seed},
        )
        for seed in ("1", "2")
    ]
    assert outputs[0] == outputs[1] != b""
