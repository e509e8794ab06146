"""Whatever an earlier release wrote must still open, and mean the same. make.py makes the sets."""

import json
import shutil
from base64 import b64decode

import pytest
from google.protobuf import json_format

from tablewright.v1.game_pb2 import OpenState, State
from tablewright.v1.log_pb2 import Entry
from tablewright_client import Client
from tests.compatibility import events, rounds, signing, tables
from tests.compatibility.make import SETS, make, stored_log, with_plugins
from tests.servers import Server, run_command

SEALED_AS_TODAY = "v8"
"""The set whose states have the current `match_state.VERSION`."""


@pytest.fixture(params=["v1", *sorted(path.name for path in SETS.glob("v*") if path.name != "v1")])
def version(request):
    return request.param


@pytest.fixture
def files(version, tmp_path):
    """A copy, since serving a log changes it."""
    return shutil.copytree(SETS / version, tmp_path / "set")


@pytest.fixture
def games(files):
    return json.loads((files / "games.json").read_text())


@pytest.fixture(params=["sqlite", "postgres"])
def log(request, files):
    return stored_log(files, request.param)


def audit(files, *sources):
    receipts = [f"--receipt={path}" for path in files.glob("*.receipt.json")]
    done = run_command(
        "audit",
        "--json",
        "--public-key",
        files / "public-keys.json",
        *receipts,
        *sources,
        env=with_plugins(files),
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return json.loads(done.stdout)["games"]


def test_records_receipts_and_sheets_audit_to_their_scores(files, games):
    records = [files / f"{ruleset}.record.jsonl" for ruleset in games]
    sheets = [files / f"{ruleset}.sheet.txt" for ruleset in games]
    verdicts = audit(files, *records, *sheets)
    assert [each["scores"] for each in verdicts] == [
        game["finished"]["scores"] for game in games.values()
    ] * 2
    assert all(each["finished"] for each in verdicts)
    for verdict in verdicts[: len(records)]:
        assert (verdict["signer_verified"], verdict["receipts_checked"]) == (True, 1)


def test_a_log_audits_and_its_sealed_states_play_on_with_their_tokens(version, files, games, log):
    def verdicts():
        others = set().union(*(kind.ids_in(files) for kind in (tables, signing, events, rounds)))
        return [each for each in audit(files, log) if each["game_id"] not in others]

    assert sorted(each["finished"] for each in verdicts()) == sorted([False, True] * len(games))

    arguments = ["--log", log, "--keys-file", files / "keys.json"]
    with (
        Server(files, *arguments, env=with_plugins(files)) as server,
        Client(server.address) as client,
    ):
        for ruleset, game in games.items():
            tokens, state = (
                game["running"]["tokens"],
                State(sealed=(files / f"{ruleset}.sealed").read_bytes()),
            )
            table = client.resume_game(state, tokens["spectator"])
            joined = client.join_game(table.id, tokens["host"])
            assert joined.receipt == table.receipt
            if version == SEALED_AS_TODAY:
                assert joined.state == state
            # A state is sealed in the latest version, so an older one only opens to the same.
            assert client.resume_game(joined.state, tokens["spectator"]).receipt == table.receipt
            for move in game["running"]["moves"].split("; "):
                table = client.resume_game(table.state, tokens["seats"][table.turn])
                table.apply(move)

    assert {each["game_id"]: each["scores"] for each in verdicts() if each["finished"]} == {
        game[kind]["game_id"]: game[kind]["scores"]
        for game in games.values()
        for kind in ("finished", "running")
    }


def test_open_states_play_on_with_the_same_deals_and_draws(files, games):
    server = Server(files, "--log", "none", env=with_plugins(files))
    with server, Client(server.address) as client:
        for ruleset, game in games.items():
            state = OpenState.FromString((files / f"{ruleset}.open.binpb").read_bytes())
            assert (
                json_format.Parse((files / f"{ruleset}.open.json").read_text(), OpenState())
                == state
            )
            table = client.resume_game(state)
            for move in game["open"]["moves"].split("; "):
                table.apply(move)
            assert (table.turn, table.scores) == (None, game["open"]["scores"])


def test_the_second_set_holds_what_was_new():
    folder = SETS / "v2"
    for ruleset, needs in [("ginny-o", "several_plays"), ("pebbles", "plugins")]:
        first = json.loads((folder / f"{ruleset}.record.jsonl").read_text().splitlines()[1])
        assert Entry.FromString(b64decode(first["entry"])).needs == [needs]
        assert (folder / f"{ruleset}.sealed").read_bytes()[0] == 2
    assert " done " in (folder / "ginny-o.sheet.txt").read_text(encoding="utf-8")


def test_the_third_set_holds_what_was_new():
    folder = SETS / "v3"
    for ruleset in ("pepper", "ginny-o", "pebbles"):
        first = json.loads((folder / f"{ruleset}.record.jsonl").read_text().splitlines()[1])
        assert "deal_streams" in Entry.FromString(b64decode(first["entry"])).needs
        assert (folder / f"{ruleset}.sealed").read_bytes()[0] == 3
        assert OpenState.FromString((folder / f"{ruleset}.open.binpb").read_bytes()).by_deal.deals
    assert "COPY tablewright.snapshots" in (folder / "log.sql").read_text()


def test_the_eighth_set_holds_what_was_new():
    folder = SETS / "v8"
    first = json.loads((folder / "knuckles.record.jsonl").read_text().splitlines()[1])
    assert "withdrawals" in Entry.FromString(b64decode(first["entry"])).needs
    state = OpenState.FromString((folder / "knuckles.open.binpb").read_bytes())
    assert state.plugin.withdrawn == [2]


def test_a_set_is_never_overwritten(files):
    with pytest.raises(SystemExit, match="already exists"):
        make(files)
