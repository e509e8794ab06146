"""Archiving a club's games, and seeing what is left."""

from tablewright.log.tables import OF_A_GAME, REMOVED_AT_ONCE
from tests.log.editing import edit
from tests.operation.club import all_of

LATER = "2999-01-01"


def archive(club, name="old.sqlite", until=LATER, exit_code=0):
    return club.run("archive", "--until", until, "--to", club.folder / name, exit_code=exit_code)


def add_long_game(club):
    """It takes three writes to remove."""
    game_id = club.add_game(moves=2 * REMOVED_AT_ONCE + 8)
    club.run("abort", game_id)
    return game_id


def ids_in(log):
    return {game.game_id for game in all_of(log)[2]}


def rows_in(log):
    """How many its games have, but for their leaves."""
    return sum(edit(log, f"SELECT count(*) FROM {table}")[0][0] for table in OF_A_GAME)
