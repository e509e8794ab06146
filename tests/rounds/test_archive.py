"""A round is archived whole."""

from datetime import UTC, datetime, timedelta

import pytest

from tablewright.log.location import open_log
from tablewright.log.values import StoredGame
from tablewright_client import Client, abort
from tests.ledger.archives import LATER, archive, ids_in
from tests.log.editing import edit
from tests.operation.club import Club
from tests.operation.interruption import run_until_killed
from tests.postgres import new_log
from tests.replay.signed_games import entry_of, rewritten
from tests.rounds.night import club_in, links_of, night, table

on_each_store = pytest.mark.parametrize("store", ["sqlite", "postgres"])


@on_each_store
def test_a_round_stays_until_its_last_game_has_ended(tmp_path, store):
    club, games = club_in(store, tmp_path), night()
    said = archive(club)
    assert f"The round of {games.early} stays" in said
    assert f"2 games of its round: {games.running}, {games.undealt}." in said
    assert (ids_in(club.log), ids_in(tmp_path / "old.sqlite")) == (
        set(games.open),
        {games.lone, *games.over},
    )

    club.run("abort", games.running)
    club.run("abort", games.undealt)
    last_ms = club.entries(games.undealt)[-1].time_ms
    just_before = datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=last_ms - 1)
    assert games.undealt in archive(club, until=just_before.isoformat())
    assert ids_in(club.log) == set(games.open)
    assert "Archived 4 games" in archive(club)
    said = club.run("audit", club.log, tmp_path / "old.sqlite")
    assert ("8 games: 8 sound" in said, "not given" in said) == (True, False)


@on_each_store
@pytest.mark.parametrize("position", [0, 1])
def test_a_damaged_game_keeps_its_round_with_it(tmp_path, store, position):
    club, games = club_in(store, tmp_path), night()
    damage = "UPDATE entries SET entry = ? WHERE game_id = ? AND position = ?"
    edit(club.log, damage, b"\xff", games.aborted, position)
    said = archive(club, exit_code=1)
    assert f"The game {games.aborted} stays. It is unsound" in said
    assert "3 games could not be archived" in said
    assert ids_in(tmp_path / "old.sqlite") == {games.lone}
    assert ids_in(club.log) == {*games.over, *games.open}


def test_a_false_list_cannot_take_a_game_out_of_its_open_round(tmp_path):
    club, games = club_in("sqlite", tmp_path), night()

    def pose(entry):
        entry.game_id = "f" * 32
        if entry.position == 0:
            entry.setup.round[:] = [entry.game_id, games.early]

    links = links_of(games.aborted)
    for position in range(len(links)):
        links = rewritten(links, position, pose, club.keyring().active)
    with open_log(club.log, writable=True) as store:
        assert store.create(StoredGame("f" * 32, entry_of(links[0]).time_ms, None), links)
    assert f"{games.early} stays. It does not list the same round" in archive(club, exit_code=1)
    assert ids_in(club.log) == {"f" * 32, *games.open}


@on_each_store
def test_a_kill_loses_no_game_and_the_next_run_finishes_the_round(tmp_path, store):
    club, old = Club(tmp_path, new_log(store, tmp_path)), tmp_path / "old.sqlite"
    with club.serve() as server, Client(server.address) as client:
        games = client.create_games([table()] * 40, same_deals=True)  # A write removes 32.
        for game in games:
            game.apply(abort())
    everything, command = {game.id for game in games}, ["archive", "--until", LATER, "--to", old]

    run_until_killed(club, "tablewright.operation.archive_file:Archive.add", 35, *command)
    assert ids_in(club.log) == everything
    run_until_killed(club, "tablewright.operation.archiving:Archiver._remove_copied", 1, *command)
    assert (len(ids_in(club.log)), ids_in(old)) == (8, everything)
    assert "Archived 8 games" in archive(club)
    assert (ids_in(club.log), ids_in(old)) == (set(), everything)
    assert "40 games: 40 sound" in club.run("audit", club.log, old)
