"""`tablewright archive`, as an operator runs it."""

import pytest

from tablewright.log.location import open_log
from tests.operation.club import Club, all_of

LATER = "2999-01-01"


@pytest.fixture
def club(tmp_path, log):
    return Club(tmp_path, log)


def archive(club, name="old.sqlite", until=LATER, exit_code=0):
    return club.run("archive", "--until", until, "--to", club.folder / name, exit_code=exit_code)


def ids_in(log):
    return {game.game_id for game in all_of(log)[2]}


def test_finished_games_move_and_running_ones_stay(club):
    finished = {club.add_game(to_the_end=True) for _ in range(2)}
    running = club.add_game()
    assert "Archived 2 games" in archive(club)
    assert (ids_in(club.log), ids_in(club.folder / "old.sqlite")) == ({running}, finished)
    assert "Archived 0 games" in archive(club)
    with open_log(club.log, writable=False) as store:
        assert all(map(store.ledger.is_archived, finished))
