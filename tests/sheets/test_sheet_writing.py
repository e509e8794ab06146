"""A game that is written as a sheet reads back as the same game."""

import csv
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tablewright.engine.chance import ByMove
from tablewright.engine.game import ABORT, RESIGN, new_game
from tablewright.engine.rulesets import find_ruleset
from tablewright.engine.words import quote_name, split_words
from tablewright.sheets.games import split_games
from tablewright.sheets.reader import SheetReader
from tablewright.sheets.writer import event_lines, header_lines

SMALL_BOARD = "/".join(["R..Y..B"] * 3 + ["G..*..G"] + ["......."] * 3)


def played(ruleset, players, rules, seed, ending=None, names=()):
    """A game of random moves, and its sheet's lines. `ending` comes after five moves."""
    game, chance = new_game(find_ruleset(ruleset), players, list(names), rules), random.Random(seed)
    game.chance = ByMove(bytes([seed]))
    lines = header_lines(game) + event_lines(game, game.settle([]), game.table.scores)
    while game.outcome is None:
        scores = game.table.scores
        if ending is not None and game.position == 5:
            events = game.apply(0 if ending is RESIGN else None, ending)
        else:
            events = game.apply(None, chance.choice(game.legal_actions(limit=6)))
        lines += event_lines(game, events, scores)
    return game, lines


def assert_reads_back(game, lines):
    """Twice over, since the end of one game is where the heading of the next would be."""
    sheet, twin = split_games("\n\n".join(lines * 2))
    assert len(sheet) == len(twin) == len(lines)
    reader = SheetReader(sheet)
    list(reader.steps())
    again = reader.game
    assert (again.names(), again.position) == (game.names(), game.position)
    assert game.ruleset.messages.write_state(again.table) == game.ruleset.messages.write_state(
        game.table
    )
    assert again.outcome.ending is game.outcome.ending
    assert again.outcome.winners == game.outcome.winners


@pytest.mark.parametrize("players", [2, 3, 4])
def test_pepper_reads_back_with_or_without_its_hand_lines(players):
    rules = {"hand_limit": "6", "auction": "one_round", "min_bid": "2"}
    for seed in range(3):
        game, lines = played("pepper", players, rules, seed)
        assert_reads_back(game, lines)
        assert_reads_back(game, [line for line in lines if not line.startswith("hand ")])


@pytest.mark.parametrize("players", [2, 3, 4])
def test_ginny_o_reads_back_on_a_board_of_ones_own(players):
    rules = {"board": SMALL_BOARD, "extensions_rescore": "true", "idle_round_limit": "2"}
    game, lines = played("ginny-o", players, rules, 1)
    assert sum(line.startswith("rule board ") for line in lines) == 7
    assert lines[-1] == "score " + " ".join(map(str, game.table.scores))
    assert_reads_back(game, lines)


@pytest.mark.parametrize("ruleset", ["pepper", "ginny-o"])
@pytest.mark.parametrize("ending", [RESIGN, ABORT], ids=["resign", "abort"])
def test_an_early_end_reads_back_with_players_named_like_keywords(ruleset, ending):
    assert_reads_back(*played(ruleset, 4, {}, 1, ending, ["dealer", "Game", "first", "ABORT"]))


def as_first_released(line, names):
    """The first release quoted no word that has since gained a meaning."""
    for name in set(names) & BARE_AT_FIRST:
        line = line.replace(f'"{name}"', name)
    return line


BARE_AT_FIRST = {"and", "&", "vs", "vs.", "versus", "against", "with", "/", "|", "–", "—"}
NAMES_LIKE_NOTATION = [
    *sorted(BARE_AT_FIRST),
    *["bids", "draws", "passes", "plays", "trumps", "resigns", "aborts", "no", "pepper", "JH"],
    *[
        "1.",
        "2)",
        "(3)",
        "4",
        "5",
        ">",
        ">>",
        ">game",
        "1.game",
        "•",
        "*",
        "-",
        "[6]",
        "***",
        "```",
    ],
    *["Lee, Di", "Mary Ann", "Mary", "Ann", "game pepper", "my-game", "Game 2", "Saturday"],
    *["Bo", "Bo\u200e", "\u202eBo", "\u200f", "Bo\u2028Cy", "Bo\x85", "O'Neil", "O’Neil", "OʼNeil"],
]


@pytest.mark.parametrize("ruleset", ["pepper", "ginny-o"])
def test_names_that_look_like_notation_read_back_as_any_release_wrote_them(ruleset):
    chance = random.Random(9)
    tables = [["O'Neil", "O’Neil"], ["Ann", "and", "Bo"], ["Bo", "Bo\u200e", "\u202eBo"]]
    tables += [chance.sample(NAMES_LIKE_NOTATION, chance.randint(2, 4)) for _ in range(120)]
    for seed, names in enumerate(tables):
        game, lines = played(ruleset, len(names), {}, seed, chance.choice([RESIGN, ABORT]), names)
        assert_reads_back(game, lines)
        assert_reads_back(game, [as_first_released(line, names) for line in lines])


def test_a_joining_word_is_quoted_so_that_it_needs_no_other_line():
    game = new_game(find_ruleset("pepper"), 3, ["Ann", "and", "Bo"], {})
    assert header_lines(game) == ["game pepper", 'players Ann "and" Bo']


def test_a_hands_score_is_written_before_the_next_deal():
    _, lines = played("pepper", 4, {"hand_limit": "2", "stick_the_dealer": "true"}, 1)
    keywords = [line.split()[0] for line in lines if line.startswith(("score", "dealer"))]
    assert keywords == ["dealer", "score", "dealer", "score"]


AWKWARD = st.text("\"'“”‘’„\\#,;:，=+-@ \t\n\r\x00\x1b\u2028\ufeffu{41}", min_size=1, max_size=12)


@settings(max_examples=400)
@given(st.one_of(AWKWARD, st.text(min_size=1, max_size=64)))
def test_any_name_reads_back_and_steers_no_terminal_or_spreadsheet(name):
    quoted = quote_name(name)
    line = f"{quoted} {quoted} {quoted}"
    assert [word.text for word in split_words(line)] == [name] * 3
    assert line.isprintable()
    for delimiter in ",;":
        [cells] = csv.reader([line], delimiter=delimiter)
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)
