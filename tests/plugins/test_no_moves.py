"""A plug-in's game may be over before anyone moves, as no built-in game can be."""

from tablewright_client import Client
from tests.plugins.installing import install, python_path
from tests.servers import Server, run_command


def test_a_game_that_its_first_deal_ends_is_served_and_audits_as_sound(tmp_path):
    games = {"lottery": "tests.plugins.ladder:Lottery"}
    installed = {"PYTHONPATH": python_path(install(tmp_path / "games", games))}
    record = tmp_path / "game.record.jsonl"
    with Server(tmp_path / "data", env=installed) as server, Client(server.address) as client:
        game = client.create_game("lottery")
        assert (game.outcome.plugin_ending, game.position) == ("DRAWN", 0)
        assert client.join_game(game.id, game.tokens.spectator).outcome == game.outcome
        game.save_record(record)
    imported = tmp_path / "imported.sqlite"
    for command in [
        ["audit", "--data", server.data],
        ["import", record, "--log", imported, "--trust-signer"],
        ["audit", imported, "--trust-signer"],
        ["replay", record],
    ]:
        done = run_command(*command, env=installed)
        assert done.returncode == 0, done.stdout + done.stderr
    assert "won by North and South" in done.stdout
