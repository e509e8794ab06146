"""No command gives away a round's seed or cards before all of its games have ended."""

import json
import stat
from base64 import b64decode, b64encode

import pytest

from tablewright.log.location import open_log
from tablewright.operation.copying import Copy, Original
from tests.log.editing import edit
from tests.operation.club import Club
from tests.postgres import new_log
from tests.replay.signed_games import Signed, entry_of, rewritten, save_log
from tests.rounds.night import NOTE, club_in, links_of, night
from tests.rounds.rounds import abort, new_round
from tests.servers import run_command

STORES = ["sqlite", "postgres"]


@pytest.fixture(scope="module", params=STORES)
def shared(request, tmp_path_factory):
    """For the tests that change nothing."""
    return club_in(request.param, tmp_path_factory.mktemp("shared"))


@pytest.fixture(params=STORES)
def club(request, tmp_path):
    return club_in(request.param, tmp_path)


def the_wait():
    return f"2 games of its round: {night().running}, {night().undealt}."


def has_the_seed(text):
    """Of the open round: spelt out, or within an entry of a record."""
    seed = entry_of(links_of(night().early)[-1]).seed
    assert len(seed) == 32
    lines = [json.loads(line) for line in text.splitlines() if line.startswith('{"entry"')]
    is_in_entry = any(seed in b64decode(line["entry"]) for line in lines)
    return is_in_entry or seed.hex() in text or b64encode(seed).decode() in text


def replayed(club, game_id, *options):
    return json.loads(club.invoke("replay", "--game", game_id, "--json", *options).stdout)


@pytest.mark.parametrize("game", ["early", "running"])
@pytest.mark.parametrize("options", [[], ["--spectator"], ["--move", 0]])
def test_a_replay_gives_only_the_verdict(shared, game, options):
    game_id = getattr(night(), game)
    shown = shared.invoke("replay", "--game", game_id, *options)
    assert shown.stdout.startswith(f"sound   {game_id}")
    assert the_wait() in shown.stderr
    assert replayed(shared, game_id, *options)["moves"] == []


@pytest.mark.parametrize("options", [["--seat", 0], ["--state", "-"], ["--html", "-"]])
def test_any_other_replay_is_refused(shared, options):
    refused = shared.invoke("replay", "--game", night().early, *options, exit_code=2)
    assert (refused.stdout, the_wait() in refused.stderr) == ("", True)
    assert shared.invoke("replay", "--game", night().played, *options).stdout


def test_a_review_is_refused(shared):
    refused = shared.invoke("review", "--game", night().early, "--jobs", 1, exit_code=2)
    assert (refused.stdout, the_wait() in refused.stderr) == ("", True)


def test_a_seats_review_has_no_hindsight_of_a_hand_cut_short(server):
    table, slow = new_round(server, player_count=2)
    declarer = table.update.turn
    for action in ("bid 1", "pass", "trump H", None):
        table.do(action)
    abort(table)

    def hindsight():
        where = ["--data", server.data, "--game", table.id, "--include-running", "--jobs", 1]
        done = run_command("review", *where, "--seat", declarer, "--json", check=True)
        return [move["hindsight"] for move in json.loads(done.stdout)["moves"] if move["hindsight"]]

    assert not hindsight()
    abort(slow)
    assert hindsight()


@pytest.mark.parametrize("viewer", [["--spectator"], ["--seat", 0]])
def test_an_early_end_shows_a_viewer_no_more_than_it_saw(shared, viewer):
    def seen(game_id):
        ended = replayed(shared, game_id, "--include-running", *viewer)["moves"][-1]
        return "revealed" in json.dumps(ended["view"]), ended["note"]

    assert seen(night().stopped) == (False, None)
    assert seen(night().aborted) == (True, NOTE)


@pytest.mark.parametrize(
    "command",
    [
        ["replay", "--state"],
        ["replay", "--html"],
        *(["export", "--format", each, "--output"] for each in ("record", "sheet", "jsonl", "csv")),
    ],
)
def test_the_flag_gives_a_private_file_with_no_seed(shared, tmp_path, command):
    file = tmp_path / "file"
    said = shared.run(*command, file, "--game", night().early, "--include-running")
    assert not has_the_seed(file.read_text() + said)
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_an_export_leaves_out_the_whole_round(shared):
    done = shared.invoke("export")
    headers = [json.loads(line) for line in done.stdout.splitlines() if '"game_id"' in line]
    assert {header["game_id"] for header in headers} == {night().lone, *night().over}
    assert done.stderr.count(the_wait()) == 1
    assert "Left out 4 running games" in done.stderr


def test_a_record_that_is_asked_for_is_that_of_a_running_game(shared, tmp_path):
    record = tmp_path / "record"
    shared.run("export", "--game", night().early, "--include-running", "--output", record)
    [verdict] = json.loads(shared.invoke("audit", record, "--json").stdout)["games"]
    assert (verdict["verdict"], verdict["finished"]) == ("sound", False)
    assert verdict["positions"] == len(links_of(night().early)) - 1
    assert "still running" in shared.run("import", record, exit_code=2)


def test_a_listing_gives_the_result_and_the_games_to_abort(shared):
    listed = json.loads(shared.invoke("games", "--json").stdout)["games"]
    running = {game["game_id"] for game in listed if game["status"] == "running"}
    assert (len(listed), running) == (8, {night().running, night().undealt})


def test_an_unsound_game_keeps_the_secrets_too(tmp_path):
    def play_at_once(entry):
        entry.action.pepper.play = "CARD_JH"

    played, club = night().club, Club(tmp_path, tmp_path / "log.sqlite", night().club.keys_file)
    forged = rewritten(links_of(night().early), 1, play_at_once, club.keyring().active)
    with open_log(played.log, writable=False) as old, open_log(club.log, writable=True) as new:
        new.add_public_key(*next(iter(old.public_keys().items())))
        new.create(old.game(night().early), forged)
        new.create(old.game(night().running), links_of(night().running))
    for command in (["audit"], ["audit", "--json"], ["replay"]):
        assert "JH" not in club.run(*command, "--game", night().early, exit_code=1)
    assert not has_the_seed(club.run("export", "--include-running", exit_code=1))


def test_so_does_one_that_has_lost_the_list_of_its_round(club):
    damage = "UPDATE entries SET entry = ? WHERE game_id = ? AND position = 0"
    edit(club.log, damage, b"\xff", night().early)
    assert not has_the_seed(club.run("export"))
    assert not has_the_seed(club.run("export", "--include-running", exit_code=1))


def test_the_operator_ends_the_round_and_only_then_is_it_given_out(club):
    games, token = night(), night().tokens[night().early].spectator
    assert the_wait() in club.refusal("abort", games.early)
    with club.serve() as server:
        fetch = (
            "fetch",
            games.early,
            "--server",
            server.address,
            "--token",
            token,
            "-o",
            club.folder,
        )
        assert f"1 game of its round: {games.undealt}." in club.run("abort", games.running)
        assert games.undealt in club.run(*fetch, exit_code=2)
        club.run("export", "--game", games.running, exit_code=2)
        assert "wait" not in club.run("abort", games.undealt)
        club.run(*fetch)
    record = club.invoke("export", "--game", games.early).stdout
    assert record == (club.folder / f"{games.early}.record.jsonl").read_text()
    assert has_the_seed(record)
    assert has_the_seed(club.run("replay", "--game", games.early, "--state", "-"))
    assert "8 games: 8 sound" in club.run("audit")


def test_a_game_that_is_closed_as_damaged_keeps_the_seed_of_its_closing(club):
    club.run("abort", night().running, "--as-damaged")
    assert not has_the_seed(club.run("export", "--include-running", exit_code=1))


def test_a_backup_keeps_the_secrets_and_a_restore_ends_the_round(club):
    backup = club.folder / "backup.sqlite"
    club.run("backup", backup)
    assert the_wait() in club.run("export", backup, "--game", night().early, exit_code=2)
    restored = Club(club.folder, club.folder / "restored.sqlite", club.keys_file)
    assert "ended 2 running games" in restored.run("restore", backup)
    assert restored.running() == set()
    assert has_the_seed(restored.run("export", "--game", night().early))
    assert "8 games: 8 sound" in restored.run("audit")


@pytest.mark.parametrize("store", STORES)
def test_a_copy_has_all_of_a_round_that_is_created_behind_its_back(tmp_path, store):
    with open_log(night().club.log, writable=False) as played:
        games = sorted(map(played.game, night().open), key=lambda game: game[1::-1])
        keys = played.public_keys()
    # The walk has passed the round's first game by the time that the round is there.
    passed = Signed(at=games[0].created_ms, game_id=f"{int(games[0].game_id, 16) + 1:032x}")
    log = save_log(new_log(store, tmp_path), passed)

    class Overtaken(Copy):
        def add_game(self, game, *rest):
            super().add_game(game, *rest)
            if game.game_id == passed.id:
                live.add_public_key(*next(iter(keys.items())))
                for each in games:
                    live.create(each, links_of(each.game_id))

    with (
        open_log(log, writable=True) as live,
        open_log(str(tmp_path / "copy"), writable=True) as copy,
    ):
        with copy.maintenance.fill(live.identity) as filling:
            assert Original(live).copy(Overtaken(filling)).games == 5
        assert {game.game_id for game in copy.catalogue.games()} == {passed.id, *night().open}


def test_an_import_says_what_a_round_lacks(tmp_path):
    played, other = night().club, ["--log", tmp_path / "other.sqlite"]
    played.run("export", "--output", f"{tmp_path}/records/")
    first, *rest = (tmp_path / f"records/{game_id}.record.jsonl" for game_id in night().over)
    lacking = ", ".join(sorted(night().over[1:]))
    assert f"It lacks {lacking}." in played.invoke("import", first, *other).stderr
    assert played.invoke("import", *rest, *other).stderr == ""
