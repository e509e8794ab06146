"""`games` lists and filters."""

from datetime import datetime

import pytest

from tests.replay.command_line import run, run_json
from tests.replay.signed_games import HOSTILE_NAMES, Signed, rewritten, save_log


def created(game, when):
    time_ms = int(datetime.fromisoformat(when).timestamp() * 1000)
    game.links = rewritten(game.links, 0, lambda entry: setattr(entry, "time_ms", time_ms))
    return game


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    final = {"room": "final", "club": "a=b"}
    games = [
        Signed("pepper", ["Ann", "Bo"], game_id="aa" * 16, labels=final, hand_limit="1").play(),
        Signed("ginny-o", ["Ann", "Zoë"], game_id="ab" * 16, labels={"room": "2"}).play(2),
        Signed("pepper", ["Bo", "Zoë"], game_id="cc" * 16).act("resign", 0),
        Signed("ginny-o", ["Anna", "Bo"], game_id="dd" * 16).abort(),
    ]
    days = [
        "2027-01-30T12:00Z",
        "2027-01-31T00:00Z",
        "2027-01-31T23:59:59.999Z",
        "2027-02-01T00:00Z",
    ]
    return save_log(tmp_path_factory.mktemp("games") / "log", *map(created, games, days))


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ("", "aa ab cc dd"),
        ("--game pepper", "aa cc"),
        ("--game Ginny_O", "ab dd"),
        ("--game AB", "ab"),
        ("--game 3", "cc"),
        ("--status running", "ab"),
        ("--status finished", "aa cc dd"),
        ("--status resigned --status aborted", "cc dd"),
        ("--player ann", "aa ab"),
        ("--player ZOË --player Bo", "cc"),
        ("--label room", "aa ab"),
        ("--label room=final --label club=a=b", "aa"),
        ("--since 2027-01-31", "ab cc dd"),
        ("--until 2027-01-31", "aa ab cc"),
        ("--since 2027-01-31T01:00+01:00 --until 2027-01-31T12:00", "ab"),
        ("--game pepper --status running", ""),
    ],
)
def test_games_are_filtered(log, filters, expected):
    code, report = run_json("games", log, *filters.split())
    assert (code, [game["game_id"][:2] for game in report["games"]]) == (0, expected.split())


def test_a_game_is_described(log):
    [game] = run_json("games", "--log", log, "--game", "cc")[1]["games"]
    expected = {
        "game": "pepper",
        "status": "finished",
        "ending": "resigned",
        "players": ["Bo", "Zoë"],
        "created": "2027-01-31T23:59:59.999Z",
        "position": 1,
        "scores": [0, 0],
        "winners": [1],
    }
    assert {name: game[name] for name in expected} == expected


def test_a_pipe_gets_a_line_of_whole_cells_for_each_game(log):
    headings, *rows = [line.split("\t") for line in run("games", log).stdout.splitlines()]
    assert [len(row) for row in rows] == [len(headings)] * 4
    assert rows[2] == [
        "3",
        "cc" * 16,
        "pepper",
        "2027-01-31 23:59",
        "resigned",
        "0 0",
        "Bo, Zoë",
        "",
        "",
    ]


def test_a_formula_in_a_name_or_label_stays_text(tmp_path):
    log = save_log(tmp_path / "log", Signed(players=HOSTILE_NAMES[::-1], labels={"@a": "\t=1"}))
    *_, players, labels, _ = run("games", log).stdout.splitlines()[1].split("\t")
    assert (players[:5], labels) == ("'=SUM", "'@a=\\u{9}=1")


@pytest.mark.parametrize("filters", ["--since 01/02/2027", "--until 2027-02-30", "--game chess"])
def test_an_ambiguous_date_or_an_unknown_game_is_refused(log, filters):
    result = run("games", log, *filters.split())
    assert (result.exit_code, "Expected" in result.stderr) == (2, True)


def test_a_new_log_has_no_games_and_that_is_no_error(tmp_path):
    result = run("games", save_log(tmp_path / "log"))
    assert (result.exit_code, result.stdout, result.stderr) == (0, "", "No games.\n")


def test_a_game_that_has_lost_its_end_is_listed_as_damaged(tmp_path):
    game = Signed().abort()
    game.links.pop()
    [listed] = run_json("games", save_log(tmp_path / "log", game))[1]["games"]
    assert listed["status"] == "damaged"


@pytest.mark.parametrize(
    ("stored", "typed"),
    [("Noor ", "Noor"), ("İpek", "ipek"), ("Işık", "IŞIK"), ("Mary\u00a0Ann", " mary  ann")],
)
def test_a_player_is_found_however_the_name_is_spaced_or_dotted(tmp_path, stored, typed):
    record = Signed(players=[stored, "Bo"]).abort().save(tmp_path / "record")
    assert len(run_json("games", record, "--player", typed)[1]["games"]) == 1
    assert run("replay", record, "--seat", typed).exit_code == 0


def test_a_stored_game_with_two_names_that_are_now_too_alike_is_sound(tmp_path):
    record = Signed(players=["Noor", "Noor "]).play(3).abort().save(tmp_path / "record")
    assert run("audit", record).exit_code == 0
    assert run("audit", "-", input=run("export", record, "--format", "sheet").stdout).exit_code == 0
