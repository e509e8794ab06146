"""Listing, exporting, importing, fetching and auditing, with plug-ins installed, missing or broken."""

import csv
import io
import json
import re
import sys

import pytest

from tablewright.engine.rulesets import BUILT_IN
from tablewright_client import Client
from tests.plugins.installing import in_this_process, install
from tests.programs import ROOT
from tests.replay.command_line import run, run_json
from tests.replay.showing.games import WORKED, bot_sheet
from tests.replay.signed_games import Signed, one_hand, save_log
from tests.replay.small_games import SHEET

FORMATS = ["record", "sheet", "jsonl", "csv", "results", "keys"]
BROKEN = {"chess": "no_such_module:Chess"}
LEFT_OUT = (
    "The game 'chess' from broken-games is left out: "
    "ModuleNotFoundError: No module named 'no_such_module'.\n"
)


def rows(result):
    return list(csv.DictReader(io.StringIO(result.stdout.lstrip("\ufeff"))))


def test_the_game_says_who_won_and_how_it_ended(plugins, tmp_path):
    game = Signed("gems", ["Ann", "Bo"]).play()
    lowest = min(scores := game.game.table.scores)
    assert lowest < min(15, max(scores))
    for source in (game.save(tmp_path / "record"), save_log(tmp_path / "log", game)):
        for command in ("games", "audit"):
            [listed] = run_json(command, source)[1]["games"]
            assert (listed["ending"], listed["winners"]) == ("hands_empty", [scores.index(lowest)])


def test_results_give_the_win_to_the_lowest_score_and_a_loss_where_nobody_wins(plugins):
    sheets = SHEET + "game gems\nplayers Cy\nCy resign\ngame gems\nplayers Di\nabort\n"
    results = rows(run("export", "-", "--format", "results", input=sheets))
    assert [(row["player"], row["score"], row["won"], row["ending"]) for row in results] == [
        ("Ann", "7", "1", "hands_empty"),
        ("Bo", "24", "0", "hands_empty"),
        ("Cy", "0", "0", "resigned"),
        ("Di", "0", "", "aborted"),
    ]


def test_a_csv_has_more_than_four_scores_only_for_a_game_that_needs_them(plugins, tmp_path):
    def scores(table):
        return [[row[name] for name in row if name.startswith("score_")] for row in table]

    (source := tmp_path / "games.txt").write_text(SHEET + bot_sheet("gems", 6) + SHEET)
    together = rows(run("export", source, "--format", "csv"))
    assert together[0]["chance"].endswith("deal Bo onyx4 ruby9; chance ruby5; chance 2")
    assert scores(together)[4] == scores(together)[-1] == ["7", "24", "", "", "", ""]
    assert scores(together)[5] == ["0"] * 6
    alone = rows(run("export", source, "--format", "csv", "--game", 3))
    assert scores(alone)[-1] == ["7", "24", "", ""]
    run("export", source, "--format", "csv", "--output", f"{tmp_path}/each/")
    headings = [file.read_text().splitlines()[0] for file in sorted(tmp_path.glob("each/*"))]
    assert [heading.rpartition(",")[2] for heading in headings] == ["score_3", "score_5", "score_3"]


def test_json_lines_have_whole_numbers_and_hold_every_event(plugins):
    text = run(
        "export", "-", "--format", "jsonl", input=bot_sheet("hearts", 4, target_score="1")
    ).stdout
    last = [json.loads(line, parse_float=pytest.fail) for line in text.splitlines()][-1]
    *_, scored, ended = last["events"]
    assert scored["plugin"]["happened"]["data"] == {"points": last["scores"]}
    assert ended["ended"]["plugin_ending"] == "TARGET_REACHED"


def test_a_served_game_is_fetched_imported_and_exported_whole(plugins, plugin_server, tmp_path):
    with Client(plugin_server.address) as client:
        host = game = client.create_game("gems", ["deal", "Bo"])
        while game.turn is not None:
            game = client.resume_game(game.state, host.tokens.seats[game.turn])
            game.apply(game.suggest())
    token = f"--token={host.tokens.seats[0]}"
    _, saved = run_json("fetch", host.id, "--server", plugin_server.address, token, "-o", tmp_path)
    log, record = tmp_path / "archive", saved["record"]
    assert run("import", record, "--public-key", saved["public_keys"], "--log", log).exit_code == 0
    assert run("export", log).stdout == run("export", record).stdout
    sheet = run("export", log, "--format", "sheet", "--game", "Gems").stdout
    code, report = run_json("audit", "-", input=sheet)
    assert (code, report["games"][0]["scores"]) == (0, list(game.scores))


@pytest.mark.parametrize("is_broken", [False, True], ids=["missing", "broken"])
def test_a_game_without_its_plugin_cannot_be_judged(plugin_folders, tmp_path, is_broken):
    with in_this_process(plugin_folders):
        finished, running = Signed("gems", 2).play(), Signed("gems", 2, seed=2).play(1)
    (sheet := tmp_path / "sheet").write_text(SHEET)
    record, log = finished.save(tmp_path / "record"), save_log(tmp_path / "log", finished, running)
    with in_this_process(install(tmp_path, {"gems": "no_such_module:Gems"}) if is_broken else []):
        for source in (sheet, record, log):
            listed = run_json("games", source, "--status", "cannot_judge")[1]["games"]
            assert {(each["game"], each["status"]) for each in listed} == {("gems", "cannot_judge")}
            assert "\tcannot judge\t" in run("games", source).stdout
            assert run_json("games", source, "--status", "damaged")[1]["games"] == []
            for command in (["audit"], ["replay"], ["export", "--format", "csv"]):
                result = run(*command, source)
                assert (result.exit_code, "cannot judge" in result.output.lower()) == (2, True)
                assert not re.search("damaged|UNSOUND|[1-9] unsound", result.output)
        assert len(run_json("games", log, "--status", "running")[1]["games"]) == 1
        assert running.id not in run("export", log).stdout
        refused = run("import", record, "--trust-signer", "--log", tmp_path / "archive")
        assert (refused.exit_code, refused.stdout[:12]) == (2, "CANNOT JUDGE")


def test_chance_at_the_end_of_a_game_is_not_taken_for_the_next_games_heading(plugins):
    unfinished = SHEET[: SHEET.index("chance 6")] + "\nchance 7\n"
    first, _ = run_json("audit", "-", input=unfinished + SHEET)[1]["games"]
    assert [finding["reason"] for finding in first["findings"]] == ["IMPOSSIBLE_CHANCE"]


def test_the_manuals_sheet_of_hearts_is_sound(plugins):
    [sheet] = re.findall(
        "```\n(game hearts.*?)```", (ROOT / "docs/score-sheets.md").read_text(), re.S
    )
    code, report = run_json("audit", "-", input=sheet)
    assert (code, report["games"][0]["positions"]) == (0, 7)


def test_a_sheet_on_which_its_plugin_fails_cannot_be_judged(plugins):
    code, report = run_json("audit", "-", input=SHEET.replace("gems", "brittle"))
    [game] = report["games"]
    assert (code, game["findings"], game["cannot_judge"]["reason"]) == (2, [], "PLUGIN_FAULT")


def test_installing_games_changes_nothing_of_the_others_but_a_broken_one_gets_a_line(
    plugin_folders, tmp_path
):
    log = save_log(tmp_path / "log", one_hand(), Signed("ginny-o", 2).play(2).abort())
    (sheet := tmp_path / "sheet").write_text("Game hearts\n\n" + WORKED)
    record = one_hand().save(tmp_path / "record")
    commands = [
        *(["export", log, "--format", form] for form in FORMATS),
        *(
            [command, log, sheet, *form]
            for command in ("games", "audit")
            for form in ([], ["--json"])
        ),
        *(
            ["replay", source, *form]
            for source in (record, sheet)
            for form in ([], ["--html", "-"])
        ),
        ["replay", sheet, "--json"],
        ["import", record, "--log", log],
        *([command, "--help"] for command in ("play", "games", "export")),
    ]
    before = [run(*command) for command in commands]
    with in_this_process(plugin_folders + install(tmp_path, BROKEN, "broken-games")):
        for command, alone in zip(commands, before, strict=True):
            result = run(*command)
            assert (result.exit_code, result.stdout) == (0, alone.stdout)
            assert result.stderr == LEFT_OUT + alone.stderr


def test_health_and_help_load_no_plugin(server, tmp_path):
    (tmp_path / "watched.py").touch()
    with in_this_process(install(tmp_path, {"chess": "watched:Chess"})):
        assert run("health", "--port", server.port).exit_code == run("--help").exit_code == 0
        assert "watched" not in sys.modules
        run("games", "--help")
        assert sys.modules.pop("watched")


def test_no_shared_module_names_a_built_in_game_or_its_endings():
    names = "|".join(ruleset.name.replace("-", ".?") for ruleset in BUILT_IN)
    endings = "TARGET_REACHED|HAND_LIMIT|ALL_PASSED|NO_PLAY_LEFT|IDLE_LIMIT"
    package = ROOT / "replay/tablewright_replay"
    own = [package / part / each.field for part in ("renderers", "playing") for each in BUILT_IN]
    naming = [
        line
        for file in package.rglob("*.*")
        if file.suffix != ".pyc" and not any(map(file.is_relative_to, own))
        for line in file.read_text().splitlines()
        if re.search(f"{names}|{endings}", line, re.IGNORECASE)
    ]
    assert [line for line in naming if not re.search("  tablewright |such as `", line)] == []
