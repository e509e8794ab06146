"""`replay` with a real server: its log, its records, and the open states that it accepts."""

import base64
import json

import pytest
from click.testing import CliRunner
from google.protobuf import json_format

from tablewright.cli import main
from tablewright.v1.game_pb2 import State
from tablewright_client import Client, abort
from tests.replay.showing.games import AUCTION, HAND, WORKED, replay


@pytest.fixture
def client(server):
    with Client(server.address) as connected:
        yield connected


def state_of(sheet, *arguments):
    result = replay(sheet, "--state", "-", *arguments)
    assert result.exit_code == 0
    return json_format.Parse(result.stdout, State())


def test_the_server_goes_on_from_a_position_of_pepper(client):
    assert client.resume_game(state_of(HAND, "--move", 28)).apply("play JC").scores == [5, 1]


def test_the_server_goes_on_from_a_position_of_ginny_o(client):
    game = client.resume_game(state_of(WORKED, "--move", 1))
    assert game.apply("play TH@j8 JH@k8").scores == [24, 30]


@pytest.mark.parametrize("sheet", [HAND, "game pepper\nplayers A B", "game ginny-o\nplayers A B"])
def test_chance_makes_the_deal_that_a_sheet_leaves_due(client, sheet):
    assert client.resume_game(state_of(sheet)).legal_actions(limit=1)
    assert "Chance has placed the rest" in replay(sheet, "--state", "-").stderr


def test_a_state_owns_up_to_cards_that_were_guessed():
    sheet = "game pepper\nplayers North East South West\ndealer West\n" + AUCTION
    assert "Chance has placed the rest" in replay(sheet, "--state", "-").stderr
    assert "Chance" not in replay(HAND, "--state", "-", "--move", 3).stderr


def test_the_same_moves_bring_a_finished_games_draws_again(server, client, tmp_path):
    game, moves = client.create_game("ginny-o", 2), []
    for _ in range(6):
        moves.append(game.suggest())
        game.apply(moves[-1])
    rack = game.view_of(0).ginny_o.rack
    game.apply(abort())
    game.save_record(record := tmp_path / "record.jsonl")

    for source in ([record], [server.log, "--game", game.id[:10]]):
        again = client.resume_game(state_of(None, *source, "--move", 0))
        for move in moves:
            again.apply(move)
        assert again.view_of(0).ginny_o.rack == rack
        assert client.resume_game(state_of(None, *source)).outcome == game.outcome


def test_the_seed_of_a_running_game_is_written_nowhere(server, client):
    game = client.create_game("pepper", 4)
    game.apply("pass")
    source = [server.log, "--game", game.id, "--include-running"]
    assert client.resume_game(state_of(None, *source)).view_of(2) == game.view_of(2)
    shown = state_of(None, *source).open
    assert (shown.WhichOneof("chance"), shown.seed) == ("seed", b"")
    forms = ([], ["--json"], ["--html", "-"], ["--state", "-"])
    written = "".join(replay(None, *source, *form).output for form in forms)
    assert "The game is not over, and the page shows every hand" in written

    game.apply(abort())
    seed = state_of(None, *source).open.by_deal.seed
    assert len(seed) >= 16
    assert seed.hex() not in written
    assert base64.b64encode(seed).decode() not in written


def test_the_record_of_a_running_game_replays_without_its_seed(server, client, tmp_path):
    game, record = client.create_game("ginny-o", 2), tmp_path / "running.jsonl"
    game.apply(game.suggest())
    arguments = ["export", server.log, "--game", game.id, "--include-running", "-o", record]
    assert CliRunner().invoke(main, list(map(str, arguments))).exit_code == 0
    assert "The seed is not revealed" in replay(None, record).stdout
    again = client.resume_game(state_of(None, record))
    assert again.view_of(1) == game.view_of(1)
    assert again.apply(again.suggest()).position == 2


def test_notes_and_labels_stay_text_and_a_seat_reads_notes_only_after_the_end(server, client):
    game = client.create_game("pepper", 2, labels={"room": "[b]</script>\x1b[2J"})
    game.apply("pass", note="late\x1b[2J\u202e</script>")
    source = [server.log, "--game", game.id, "--include-running"]
    note = r"The host's note: late\u{1b}[2J\u{202e}</script>"
    shown = replay(None, *source).stdout
    assert note in shown
    assert r"label room [b]</script>\u{1b}[2J" in shown
    assert replay(None, *source, "--html", "-").stdout.count("</script>") == 2
    for form in ([], ["--json"], ["--html", "-"]):
        assert "late\\" not in replay(None, *source, "--seat", 0, *form).stdout

    game.apply(abort())
    assert note in replay(None, *source, "--seat", 0).stdout


def test_the_verdict_follows_the_pinned_key_and_the_receipts(client, tmp_path):
    game, other = client.create_game("pepper", 2), client.create_game("pepper", 2)
    game.apply("resign")
    game.save_record(record := tmp_path / "record.jsonl")
    game.save_receipt(receipt := tmp_path / "receipt.json")
    other.save_receipt(stray := tmp_path / "stray.json")
    client.save_public_keys(keys := tmp_path / "keys.json")

    assert "signer is unverified" in replay(None, record).stdout
    assert "signer unverified" in replay(None, record, "--html", "-").stdout
    pinned = [record, "--public-key", keys, "--receipt", receipt]
    assert "unverified" not in replay(None, *pinned, "--html", "-").stdout
    assert json.loads(replay(None, *pinned, "--json").stdout)["receipts_checked"] == 1
    assert replay(None, record, "--receipt", stray).exit_code == 2
    stranger = replay(None, record, "--public-key", base64.b64encode(bytes(range(32))).decode())
    assert stranger.exit_code == 1
    assert "nothing to show" in stranger.stderr
