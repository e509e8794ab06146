"""Every command, on games in which players sign, in each state that such a game can be in."""

import csv
import io
import json
from base64 import b64encode

import pytest
from google.protobuf.json_format import Parse

from tablewright.engine.actions import parse_action
from tablewright.engine.open_state import read_state
from tablewright.match.deeds import BY_HOST
from tablewright.v1.game_pb2 import State
from tablewright.v1.table_pb2 import Clock
from tests.replay.command_line import assert_one_error, run, run_json
from tests.replay.signed_games import save_log
from tests.replay.signing_games import ANN, BO, EVE, Signing, fingerprint
from tests.signing import messages

UNDEALT = {
    "nobody sat": lambda game: game,
    "half seated": lambda game: game.sit(0, ANN).pause(),
    "closed and uncut": lambda game: game.sit(0, ANN).sit(1, BO).cut(1),
    "aborted at once": lambda game: game.abort(note="Rain."),
    "aborted uncut": lambda game: game.sit(0, ANN).sit(1, BO).cut(1).abort(),
}
STATES = UNDEALT | {
    "just dealt": lambda game: game.deal(ANN, BO),
    "running": lambda game: game.act("leave", 1, BY_HOST).deal(ANN).play(2),
    "finished": lambda game: game.deal(ANN, BO).play(1).take_over(1, EVE).act("resign", 1),
}


@pytest.mark.parametrize("ruleset", ["pepper", "ginny-o", "gems"])
@pytest.mark.parametrize("state", STATES)
def test_every_command_takes_the_game_and_keeps_its_secrets(plugins, tmp_path, ruleset, state):
    game = STATES[state](Signing(ruleset, clock=Clock(bank_ms=60_000)))
    record, log = game.save(tmp_path / "record"), save_log(tmp_path / "log", game)
    is_over = game.game.outcome is not None
    views = [[], ["--json"], ["--html", "-"], ["--move", "0"], ["--move", "end", "--seat", "Bo"]]
    commands = [["replay", *view] for view in views]
    commands += [["export", "--format", form] for form in ("sheet", "csv", "jsonl", "results")]
    if ruleset != "gems":
        commands += [["review", "--jobs", 1, *view] for view in (["--all"], ["--html", "-"])]
    if state not in UNDEALT:
        commands.append(["replay", "--state", "-"])
    results = [run(*command, log, "--include-running") for command in commands]
    results += [
        run(command, each) for command in ("audit", "games", "replay") for each in (record, log)
    ]
    assert [result.output for result in results if result.exit_code] == []

    shown = "".join(result.output for result in results)
    hidden = [
        *map(game.cut_of, game.keys),
        *([] if is_over else [game.secret, game.game.chance.seed]),
    ]
    assert [
        each for each in hidden if each.hex() in shown or b64encode(each).decode() in shown
    ] == []

    moves = run_json("replay", record)[1]["moves"]
    assert [move["position"] for move in moves] == list(range(len(game.links)))
    sheet = run("export", "--format", "sheet", "--include-running", record).stdout
    code, report = run_json("audit", "-", input=sheet)
    [copy] = report["games"]
    assert (code, copy["finished"], copy["positions"]) == (0, is_over, game.game.position + 1)
    assert run("replay", "-", input=sheet).exit_code == 0
    assert run("import", record, "--log", tmp_path / "archive").exit_code == (0 if is_over else 2)
    if state in UNDEALT:
        assert_one_error(run("replay", record, "--state", "-"), "Nothing was dealt")


@pytest.fixture
def taken_over(tmp_path):
    """Eve's key sits in Bo's seat at position 10."""
    game = Signing(hand_limit="2").deal(ANN, BO).play(4).take_over(1, EVE).play()
    return game, game.save(tmp_path / "record"), [at for at in game.moves_of(1) if at > 10]


def test_a_replay_tells_the_sittings_and_marks_just_the_other_keys_moves(taken_over):
    _, record, eves = taken_over
    marked = f"The other key {fingerprint(EVE)}, acting for Bo,"
    for view in ([], ["--seat", "Ann"], ["--spectator"]):
        text = run("replay", record, *view).stdout
        assert text.count(marked) == len(eves)
        assert text.index(f"Ann sits down with the key {fingerprint(ANN)}.") < text.index("Hand 1")
    moves = run_json("replay", record)[1]["moves"]
    assert [move["position"] for move in moves if move["by_other_key"]] == [10, *eves]
    assert [(move["table_action"], move["signed_by"]) for move in moves[1:4]] == [
        (f"sit {fingerprint(ANN)}", fingerprint(ANN)),
        (f"sit {fingerprint(BO)}", fingerprint(BO)),
        ("cut", fingerprint(ANN)),
    ]


def test_exports_count_the_other_keys_moves_apart(taken_over):
    game, record, eves = taken_over

    def rows(form):
        text = run("export", record, "--format", form).stdout
        return list(csv.DictReader(io.StringIO(text)))

    bos, made = rows("results")[1], len(game.moves_of(1))
    assert (int(bos["moves"]), int(bos["own_moves"])) == (made, made - len(eves))
    assert rows("csv")[4]["chance"].startswith("dealer ")
    assert [int(row["position"]) for row in rows("csv") if row["sender"] == "other_key"] == [
        10,
        *eves,
    ]
    sheet = run("export", record, "--format", "sheet").stdout
    assert sheet.count(f"another key than the seat's, {fingerprint(EVE)}") == len(eves)


def test_a_review_does_not_grade_a_player_for_another_keys_moves(tmp_path):
    game = Signing().deal(ANN, BO).take_over(1, EVE).play(2).abort()
    summary = run_json("review", game.save(tmp_path / "record"), "--jobs", 1)[1]["summary"]
    graded = [(row["seat"], row["stand_in"], sum(row["grades"].values())) for row in summary]
    assert graded == [(0, None, 1), (1, None, 0), (1, "other key", 1)]


def test_the_state_at_the_first_deal_leads_to_the_same_deals(taken_over):
    game, record, _ = taken_over
    state = Parse(run("replay", record, "--move", 0, "--state", "-").stdout, State()).open
    cuts = {0: Signing().sit(0, ANN).cut_of(0), 1: Signing().sit(1, BO).cut_of(1)}
    assert state.by_deal.seed == messages.seed(game.id, game.secret, cuts)
    again = read_state(state)
    for line in run("export", record, "--format", "jsonl").stdout.splitlines():
        move = json.loads(line)
        if move["action"] and not move["table_action"]:
            again.apply(move["seat"], parse_action(again.ruleset, move["action"]))
    assert (again.position, again.table.scores) == (game.game.position, game.game.table.scores)
