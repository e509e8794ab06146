"""The operator's commands on a game whose plug-in is missing or fails. It is not a damaged game."""

import json
from contextlib import contextmanager

import pytest

from tablewright.checks.filing import refiled
from tablewright.log.location import open_log
from tablewright.referee.keys.needed import adopt_keys
from tests.compatibility.pebbles import ENTRY_POINT, Pebbles
from tests.operation.club import Club
from tests.plugins.installing import in_this_process, install
from tests.replay.signed_games import STRANGER, Signed, rewritten


@pytest.fixture
def club(sqlite_club):
    return sqlite_club


@pytest.fixture
def installed(tmp_path):
    return lambda: in_this_process(install(tmp_path / "games", ENTRY_POINT))


@pytest.fixture
def add_game(club, installed):
    def add(tamper=lambda links, key: links):
        with installed():
            game = Signed("pebbles", 2).play(3)
        key = club.keyring().active
        links = tamper(rewritten(game.links, 0, key=key), key)
        with open_log(club.log, writable=True) as store:
            adopt_keys(store, club.keyring())
            assert store.create(refiled(game.id, links, game.game.chance.reveal()), links)
        return game

    return add


@pytest.fixture(params=["missing", "failing"])
def trouble(request, installed):
    """Yields what the commands say of it."""

    @contextmanager
    def missing():
        yield "from position 0 are not checked. There is no game called 'pebbles'."

    @contextmanager
    def failing():
        with installed(), pytest.MonkeyPatch.context() as patch:
            patch.setattr(Pebbles, "apply", lambda *_: 1 / 0)
            yield "from position 1 are not checked. The plug-in for Pebbles failed"

    return {"missing": missing, "failing": failing}[request.param]


def assert_sound_and_aborted(club, game):
    [verdict] = json.loads(club.invoke("audit", "--json").stdout)["games"]
    assert (verdict["ending"], verdict["scores"]) == ("aborted", game.game.table.scores)
    assert club.running() == set()


def test_it_is_aborted_and_is_sound_once_the_plug_in_works(club, add_game, trouble, installed):
    game = add_game()
    with trouble() as cause:
        [line] = club.run("abort", game.id, "--note", "Zoë left.").splitlines()
        assert line.startswith(f"Aborted {game.id} at position 4.")
        assert cause in line
        assert "already over" in club.refusal("abort", game.id)
        assert club.run("audit", exit_code=2).startswith("CANNOT JUDGE")
    with installed():
        assert_sound_and_aborted(club, game)
    assert club.entries(game.id)[-1].note == "Zoë left."


def test_it_is_backed_up_listed_and_restored(club, add_game, trouble, installed):
    game, backup = add_game(), club.folder / "backup.sqlite"
    new = Club(club.folder / "new", club.folder / "new.sqlite", club.keys_file)
    with trouble() as cause:
        said = club.run("backup", backup) + club.run("games") + new.run("restore", backup)
    assert cause in said
    assert "damaged" not in said
    with installed():
        assert_sound_and_aborted(new, game)


def test_a_forgery_is_not_vouched_for_just_because_it_cannot_be_played(club, add_game):
    def replace_one(links, key):
        return [*links[:2], rewritten(links, 2, key=STRANGER)[2], *links[3:]]

    game, backup = add_game(replace_one), club.folder / "backup.sqlite"
    club.run("backup", backup, exit_code=1)
    new = Club(club.folder / "new", club.folder / "new.sqlite", club.keys_file)
    assert "is damaged. `audit` will say where" in new.run("restore", backup, exit_code=1)
    assert f"Closed {game.id} as damaged" in club.run("abort", game.id)


def test_one_that_also_needs_a_later_release_is_left_to_that(club, add_game):
    def need_more(links, key):
        return rewritten(links, 2, lambda entry: entry.needs.append("teleport"), key)

    game, backup = add_game(need_more), club.folder / "backup.sqlite"
    assert "needs a later release" in club.refusal("abort", game.id)
    assert club.running() == {game.id}
    club.run("backup", backup)
    new = Club(club.folder / "new", club.folder / "new.sqlite", club.keys_file)
    said = new.run("restore", backup, "--skip-damaged")
    assert "feature 'teleport'. It is left out." in said
    assert "damaged" not in said
