import json
import os
import re
import shlex
import socket
from base64 import b64encode
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from tablewright.cli import main
from tablewright_client import Client, Tls
from tests.certificates import make_certificates
from tests.clients.proxy import Fault, Proxy
from tests.servers import Server
from tests.signing.players import create, dealt


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    for name in [name for name in os.environ if name.startswith("TABLEWRIGHT_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def running(server):
    with Client(server.address) as client:
        yield client.create_game("pepper")


@pytest.fixture
def game(running):
    running.apply("resign")
    return running


def tablewright(*arguments, **variables):
    return CliRunner().invoke(main, [*map(str, arguments)], env=variables, catch_exceptions=False)


def fetch(address, game, *options):
    return tablewright("fetch", game.id, "--server", address, "--token", game.token, *options)


def failure(result):
    """The one line of a command that has failed and saved nothing."""
    assert result.exit_code == 2
    assert not list(Path().iterdir())
    assert not result.stdout
    assert "tw1." not in result.stderr
    [line] = result.stderr.splitlines()
    return line


def test_it_saves_what_its_hints_can_audit_and_replay(server, game):
    result = fetch(server.address, game, "--output=-my games")
    assert result.exit_code == 0
    assert Path(f"-my games/{game.id}.record.jsonl").read_bytes() == game.record()
    hints = re.findall("^  tablewright (.*)", result.stdout, re.M)
    audit, replay = (tablewright(*shlex.split(line)) for line in hints)
    assert (audit.exit_code, replay.exit_code) == (0, 0)
    assert "signer is verified" in audit.stdout
    assert "resign" in replay.stdout


def test_the_token_may_come_from_a_variable_or_a_file(server, game, tmp_path):
    (tmp_path / "token").write_text(game.tokens.spectator + "\r\n", encoding="utf-16")
    command = ["fetch", game.id.upper(), "--server", server.address, "--json"]
    for result in [
        tablewright(*command, TABLEWRIGHT_TOKEN=game.tokens.seats[2]),
        tablewright(*command, "--token-file", tmp_path / "token"),
    ]:
        assert json.loads(result.stdout) == {
            "game_id": game.id,
            "record": f"{game.id}.record.jsonl",
            "public_keys": f"{game.id}.keys.json",
        }


def test_a_saved_record_that_differs_is_replaced_only_by_force(server, game):
    saved = Path(f"{game.id}.record.jsonl")
    saved.write_text("what the server said last week")
    refused = fetch(server.address, game)
    assert refused.exit_code == 2
    assert "--force" in refused.stderr
    assert saved.read_text() == "what the server said last week"
    assert fetch(server.address, game, "--force").exit_code == 0
    assert saved.read_bytes() == game.record()


@pytest.mark.parametrize(
    ("secret", "cause"), [("keys.json", "secret key file"), ("log.sqlite", "a database")]
)
def test_not_even_force_replaces_the_servers_files(server, game, secret, cause):
    Path(f"{game.id}.keys.json").symlink_to(server.data / secret)
    refused = fetch(server.address, game, "--force")
    assert (refused.exit_code, cause in refused.stderr) == (2, True)
    assert not Path(f"{game.id}.record.jsonl").exists()


def test_not_even_force_replaces_the_token_file(server, game):
    token = Path(f"{game.id}.keys.json")
    token.write_text(game.token)
    refused = tablewright(
        "fetch", game.id, "--server", server.address, "--token-file", token, "--force"
    )
    assert (refused.exit_code, token.read_text()) == (2, game.token)


def test_a_running_game_has_no_record_yet(server, running):
    assert "waits for the end" in failure(fetch(server.address, running))


def test_each_mistake_gets_one_line(server, game, tmp_path):
    (tmp_path / "empty").touch()
    for arguments, cause in [
        ([game.id], "TABLEWRIGHT_TOKEN"),
        ([game.id, "--token", "wrong"], "not one of this game's"),
        ([game.id, "--token", "caf\udce9"], "printable ASCII"),
        ([game.id, "--token-file", tmp_path / "empty"], "is empty"),
        ([game.id, "--token", game.token, "--api-key-file", tmp_path / "empty"], "is empty"),
        ([game.id, "--token", game.token, "--token-file", tmp_path / "empty"], "not both"),
        (["0" * 32, "--token", game.token], "no game with the id"),
        ([game.token, "--token", game.id], "32 hexadecimal digits"),
        ([game.id, "--token", game.token, "--tls-ca", tmp_path / "empty"], "no certificate"),
        ([game.id, "--token", game.token, "--server", f"http://{server.address}"], "HOST:PORT"),
    ]:
        assert cause in failure(tablewright("fetch", "--server", server.address, *arguments))


def test_a_server_that_is_not_there_gets_one_line(game):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unheard.getsockname()[1]}"
        assert f"No answer from {address}" in failure(fetch(address, game, "--retry-for", 0))


def test_a_servers_sentence_cannot_steer_the_terminal(server, game):
    with closing(Proxy(server.channel)) as proxy:
        proxy.faults["GetGame"].append(Fault("NOT_FOUND", reason="GONE", message="A\x1b]0;x\a\nB"))
        line = failure(fetch(proxy.address, game))
    assert line.isprintable()
    assert line.endswith("B")


def test_it_reaches_a_server_with_mutual_tls_and_an_api_key(tmp_path):
    pem, key = make_certificates(tmp_path / "pem"), "a-key-of-quite-some-length"
    (tmp_path / "api-key").write_text(f"# la clé du café\n{key}\nanother\n", encoding="utf-16")
    own = ["--tls-cert", pem.server_cert, "--tls-key", pem.server_key, "--tls-client-ca", pem.ca]
    with Server(tmp_path / "data", *own, "--api-key", key) as server:
        tls = Tls(ca=pem.ca, cert=pem.client_cert, key=pem.client_key)
        with Client(server.address, api_key=key, tls=tls) as client:
            game = client.create_game("ginny-o")
            game.apply("abort")
        secure = ["--tls-ca", pem.ca, "--tls-client-cert", pem.client_cert]
        secure += ["--tls-client-key", pem.client_key]
        assert "--tls" in failure(fetch(server.address, game, "--retry-for", 0))
        assert "--api-key-file" in failure(fetch(server.address, game, *secure))
        result = fetch(server.address, game, *secure, "--api-key-file", tmp_path / "api-key")
        assert result.exit_code == 0


def test_a_player_who_signed_fetches_the_game_and_checks_it_with_their_key(server):
    ann, *_ = dealt(server.stub, create(server.stub))
    ann.apply("resign")
    tablewright("fetch", ann.game_id, "--server", server.address, "--token", ann.token)
    files = [f"{ann.game_id}.record.jsonl", "--public-key", f"{ann.game_id}.keys.json"]
    result = tablewright("audit", *files, "--player-key", b64encode(ann.public_key).decode())
    assert result.exit_code == 0
    assert "name, 1 in all. Its cut went into the deals." in result.stdout
