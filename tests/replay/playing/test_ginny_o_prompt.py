"""What `play` asks in Ginny-O, the lines of tiles that it takes, and how it lists plays."""

from collections import defaultdict

import pytest

from tablewright.games.refusal import Refusal
from tablewright.v1.game_pb2 import OpenState
from tablewright_client.engine import LocalGame
from tests.games.ginny_o.positions import SMALL_BOARD, THREE_SUITS, across, state
from tests.replay.playing.prompts import Prompt

RUN = across("g8", "7H 8H 9H")
OPENING = ("", "7H 8H 9H 2C 5D KS JK 4D")
LATER = (RUN, "6H TH JH 7S 7D 2C KS JK")


def at(*position, **fields):
    return Prompt("ginny-o", LocalGame.from_state(OpenState(ginny_o=state(*position, **fields))))


def tiles_of(play):
    return " ".join(sorted(word[:2] for word in play.split()[1:]))


def test_the_question_says_what_the_turn_allows():
    assert at(*OPENING).question() == (
        "Lay tiles over the centre, as in `7H 8H 9H h8 across`, or `exchange 2C`."
    )
    racks = ["3S 4S 5S 6S 7S 8S", "9S TS JS QS KS AS JK"]
    with_no_box = at(THREE_SUITS + "2S@b9 JK=2C@b10", racks=racks, drew=False)
    assert with_no_box.question().endswith(", or `pass`.")
    several = at(*OPENING, several_plays=True).game
    several.apply(f"play {RUN}")
    assert Prompt("ginny-o", several).question() == (
        "Lay more tiles in the section at g8, or type `done`."
    )


@pytest.mark.parametrize(
    ("position", "spellings", "move"),
    [
        (
            OPENING,
            [
                *["7H 8H 9H g8 across", "play 7h,8h,9h G8 A", "g8 across 7♥ 8♥ 9♥"],
                *["lay 7H 8H 9H at g8 right", "7H@g8 8H 9H across", "7H 8H 9H g8"],
                *["7H@g8 8H@h8 9H@i8", "play 9H@i8 7H@g8 8H@h8"],
            ],
            "play 7H@g8 8H@h8 9H@i8",
        ),
        (OPENING, ["9H 8H 7H h8 down", "9h 8h 7h h8 d"], "play 9H@h8 8H@h9 7H@h10"),
        (OPENING, ["7H JK 9H h7 down", "7H jk=8h 9H h7"], "play 7H@h7 JK=8H@h8 9H@h9"),
        (
            LATER,
            ["6H 10H f8 across", "6H 7H 8H 9H TH f8 across", "6H TH f8"],
            "play 6H@f8 TH@j8",
        ),
        (LATER, ["TH j8", "TH j8 down", "7H 8H 9H TH g8 across", "TH@j8"], "play TH@j8"),
        (LATER, ["JK j8", "JK@j8"], "play JK=TH@j8"),
        (LATER, ["7S 7D g7 down", "7S 7H 7D g7 down"], "play 7S@g7 7D@g9"),
        (LATER, ["exchange ks 2c", "discard 2C KS"], "exchange 2C KS"),
        (LATER, ["exchange all"], "exchange 2C 7D 6H TH JH 7S KS JK"),
    ],
)
def test_a_line_needs_only_its_first_square(position, spellings, move):
    prompt = at(*position)
    assert {prompt.move(typed) for typed in spellings} == {move}


@pytest.mark.parametrize(
    ("position", "typed", "cause"),
    [
        (OPENING, "7H 8H 9H", "add a square and `across` or `down`"),
        (OPENING, "7H 8H 9H h8", "fits both ways from h8"),
        (OPENING, "7H 8H 9H h8 up", "Start at its left or its top"),
        (OPENING, "7H 8H 9H h8 across down", "not both"),
        (OPENING, "7H 8H 9H g8 i8", "only the line's first square, not g8 and i8"),
        (OPENING, "7H 8H 9H@i8 across", "square of the first tile"),
        (OPENING, "7H 8H 9H p8 across", "no square 'p8': it runs from a1 to o15"),
        (OPENING, "7H 8H 9H h0 across", "no square 'h0'"),
        (OPENING, "7H 8H 9H n8 across", "runs off the board, with no square for 9H"),
        (OPENING, "7H 8H 9H h15 down", "no square for 8H 9H"),
        (OPENING, "7H 8H 9H a1 across", "must cover the centre"),
        (OPENING, "7H 8H 9H h8 acros", "found 'acros'"),
        (OPENING, "7H 8H 9H=JK h8 across", "found '9H=JK'"),
        (OPENING, "6H 7H 8H h8 across", "You do not hold 6H"),
        (OPENING, "7H 9H 8H h8 across", "would be 7H 9H 8H"),
        (OPENING, "2C JK KS h8 across", "whatever a joker stands for"),
        (OPENING, "h8 across", "1 to 8 tiles to play, not 0"),
        (OPENING, "2C " * 9 + "a1 down", "1 to 8 tiles to play, not 9"),
        (LATER, "7S JK g6 down", "stands for: `JK=7C` or `JK=7D`"),
        (LATER, "7H 8H g8 across", "on the board already"),
        (LATER, "exchange 7H", "You do not hold 7H"),
    ],
)
def test_a_mistake_or_a_doubt_gets_its_cause(position, typed, cause):
    assert cause in at(*position).refusal(typed)


def test_the_list_has_one_row_for_a_run_and_its_ways_on_request():
    prompt = at("", "7H 8H 9H 2C 5D KS QD 4C")
    best, tip, exchange = prompt.rows()
    # Two directions, two orders and three squares on the centre. None reaches a colour.
    assert (tiles_of(best.text), best.note) == ("7H 8H 9H", "24 points; 11 more ways")
    assert ("`moves 7H 8H 9H`" in tip.note, exchange.text) == (True, "exchange TILES")
    assert len(set(prompt.rows("9h 7h 8h"))) == 12
    assert prompt.rows("7h") == [best]
    assert prompt.rows("2c") == []
    assert len(prompt.rows("exchange")) == 2**8 - 1
    assert len(prompt.rows("exchange 2c")) == 2**7
    with pytest.raises(Refusal, match="You do not hold AS"):
        prompt.rows("as")


@pytest.mark.parametrize(
    ("players", "rules"),
    [
        (2, {}),
        (3, {"several_plays": True, "extensions_rescore": True}),
        (4, {"board": SMALL_BOARD}),
    ],
)
def test_through_a_game_the_list_is_the_referees_and_each_row_can_be_typed_as_a_line(
    players, rules
):
    game, rows_seen = LocalGame("ginny-o", players, table_rules=rules, seed=1), 0
    while game.turn is not None and game.position < 30:
        legal = game.legal_actions(limit=400)
        if len(legal) < 400:
            rows_seen += check_rows(Prompt("ginny-o", game), legal)
        game.apply(legal[0])
    assert rows_seen > 10


def check_rows(prompt, legal):
    ways = defaultdict(list)
    for play in (text for text in legal if text.startswith("play")):
        ways[tiles_of(play)].append(play)
    rows = [row for row in prompt.rows() if row.text.startswith("play")]
    points = [prompt.game.check(row.text).points for row in rows]
    assert sorted(tiles_of(row.text) for row in rows) == sorted(ways)
    assert points == [prompt.game.check(plays[0]).points for plays in ways.values()]
    assert points == [int(row.note.split()[0]) for row in rows]
    for row in rows:
        listed = prompt.rows(tiles_of(row.text))
        assert sorted(way.text for way in listed) == sorted(ways[tiles_of(row.text)])
        tiles, squares = zip(*(word.split("@") for word in row.text.split()[1:]), strict=True)
        direction = "down" if squares[0][0] == squares[-1][0] else "across"
        assert prompt.read(f"{' '.join(tiles)} {squares[0]} {direction}") == row.text
    return len(rows)
