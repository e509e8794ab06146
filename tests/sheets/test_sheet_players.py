"""Who sits at a sheet's table, and which of them a line names."""

import pytest

from tablewright.engine.players import check_names
from tests.sheets.sheets import complaint, faults, read

APOSTROPHES = "'’‘ʼʻ′`´＇"


def sheet(players, *lines):
    return "\n".join(["game pepper", f"players {players}", *lines])


@pytest.mark.parametrize(
    "players",
    ["Mary Ann, Bo, Cy", "Bo; Mary Ann", "Mary Ann\tBo\tCy", "Bo，Cy，Mary Ann", 'Mary Ann, "Bo"'],
)
@pytest.mark.parametrize("move", ["Bo resign", "Mary Ann resign"])
def test_a_two_word_name_in_a_list_is_not_taken_for_two_players(players, move):
    assert faults(sheet(players, "dealer Bo", move)) == [("UNREADABLE_LINE", 2)]
    assert all(words in complaint(sheet(players)) for words in ["'Mary Ann'", "quotes"])


@pytest.mark.parametrize(
    "players",
    ['"Mary Ann", Bo, Cy', '"Mary Ann" Bo Cy,,', ': "Mary Ann" Bo  Cy', '"Mary Ann" Bo, Cy'],
)
def test_a_quoted_name_is_one_player(players):
    assert read(sheet(players)).names() == ["Mary Ann", "Bo", "Cy"]


def test_names_divided_in_two_ways_stand_if_each_is_used_alone():
    assert read(sheet("Ann Bo, Cy", "dealer Ann", "Bo pass")).names() == ["Ann", "Bo", "Cy"]


def test_a_two_word_name_with_no_list_around_it_is_caught_at_its_first_move():
    assert "needs quotes" in complaint(sheet("Mary Ann Bo", "dealer Bo", "Mary Ann bid 3"))


@pytest.mark.parametrize("joiner", ["and", "AND", "&", "+", "vs", "vs.", "versus", "/", "-", "–"])
@pytest.mark.parametrize("players", ["Ann {} Bo", "Ann, Cy {} Bo", "Ann {0} Bo, Cy {0} Di"])
def test_a_word_between_names_is_not_taken_for_a_player(players, joiner):
    typed = sheet(players.format(joiner), "dealer Bo", "Ann bid 3")
    assert faults(typed) == [("UNREADABLE_LINE", 2)]
    assert f"'{joiner}' would be a player" in complaint(typed)


@pytest.mark.parametrize(
    "typed",
    [sheet('Ann "and" Bo'), sheet("Ann and Bo", "dealer and"), sheet("Ann and Bo", "and resign")],
)
def test_a_player_may_be_called_and(typed):
    assert read(typed).names() == ["Ann", "and", "Bo"]


@pytest.mark.parametrize("seated", APOSTROPHES)
def test_every_apostrophe_finds_the_player(seated):
    for typed in APOSTROPHES:
        game = read(sheet(f"Bo O{seated}Neil", f"dealer O{typed}Neil", f"o{typed}neil resign"))
        assert (game.names()[1], game.outcome.winners) == (f"O{seated}Neil", [0])


def test_two_players_may_differ_only_in_their_apostrophes():
    check_names(["O'Neil", "O’Neil"])
    table = sheet("O'Neil O’Neil", "dealer O'Neil")
    assert read(f"{table}\nO'Neil resign").outcome.winners == [1]
    assert read(f"{table}\nO’Neil resign").outcome.winners == [0]
    assert faults(f"{table}\nO`Neil resign") == [("UNREADABLE_LINE", 4)]
    assert "could be" in complaint(f"{table}\nO`Neil resign")
