"""`tablewright demo`."""

import os
import tempfile
from pathlib import Path

import click
from rich.console import Console

from tablewright.facade.commands import FOLDER, default_data_folder, hint, log_location, safe
from tablewright.facade.rules import BUILT_IN
from tablewright_client import Client, Game
from tablewright_replay.commands.audit import audit
from tablewright_replay.commands.options import ReadingCommand
from tablewright_replay.commands.replay import replay
from tablewright_replay.output.overwriting import check_output
from tablewright_replay.output.terminal import open_console
from tablewright_replay.remote.private_server import private_server
from tablewright_replay.remote.server_options import one_line_errors


def _demo_folder() -> Path:
    """Apart from the real log, since nothing is ever taken out of one."""
    return Path(os.environ.get("TABLEWRIGHT_DATA") or default_data_folder()) / "demo"


@click.command(
    cls=ReadingCommand,
    short_help="Watch bots play the built-in games, then replay and audit them.",
    epilog="\b\nExample:\n  tablewright demo",
)
@click.option(
    "--data",
    type=FOLDER,
    default=_demo_folder,
    show_default="~/.local/share/tablewright/demo",
    metavar="DIR",
    help="The folder that keeps the games.",
)
def demo(data: Path) -> None:
    """Start a server, let bots play each built-in game through it, then replay and audit them."""
    console, data = open_console(soft_wrap=True), data.absolute()
    log, keys = log_location(data, None, None), data / "public-keys.json"
    check_output(keys)
    pinned = ["--public-key", str(keys)]
    with tempfile.TemporaryDirectory() as kept_by_players:
        _heading(console, "Play")
        with (
            private_server(data) as server,
            Client(server.address) as client,
            one_line_errors(server.address),
        ):
            console.print(
                f"A server is listening on {server.address}. Each bot holds one seat's token."
            )
            names = dict.fromkeys(ruleset.name for ruleset in BUILT_IN)
            games = [_play(console, client, name) for name in names]
            client.save_public_keys(keys)
            evidence = [word for game in games for word in _keep(game, Path(kept_by_players))]
        console.print("The server has stopped. The rest needs only what it signed.")
        for game in games:
            _heading(console, f"Replay: the end of {game.setup.ruleset}")
            _run(replay, log, "--game", game.id, "--move", "end", *pinned)
        _heading(console, "Audit: the records, against the public keys and the players' receipts")
        _run(audit, *evidence, *pinned)

    _heading(console, "Look again")
    first, last = games[0], games[-1]
    replay_game = ["replay", "--data", str(data), "--game"]
    for arguments in [
        [*replay_game, first.id[:8]],
        [*replay_game, last.id[:8], "--html", f"{last.setup.ruleset}.html"],
        ["audit", log, *pinned],
    ]:
        console.print("  " + safe(hint(*arguments)))
    console.print("Add --step to the first to go back and forth by key.")


def _play(console: Console, client: Client, ruleset: str) -> Game:
    """The state goes from seat to seat, as a game site would hand it round."""
    host = game = client.create_game(ruleset, labels={"source": "demo"})
    while game.turn is not None:
        game = client.resume_game(game.state, host.tokens.seats[game.turn])
        game.apply(game.suggest())
    host.catch_up()
    scores = " to ".join(map(str, host.scores))
    console.print(f"  {ruleset:<8} {host.id}  {host.position} moves, {scores}")
    return host


def _keep(game: Game, folder: Path) -> list[str]:
    """Save what a player would. It returns the arguments that give them to `audit`."""
    record, receipt = folder / f"{game.id}.record.jsonl", folder / f"{game.id}.receipt.json"
    game.save_record(record)
    game.save_receipt(receipt)
    return [str(record), "--receipt", str(receipt)]


def _heading(console: Console, title: str) -> None:
    console.print(f"\n{title}", style="bold cyan")


def _run(command: click.Command, *arguments: str) -> None:
    """Run another command as the user would. If it fails, so does the demo."""
    try:
        command.main(arguments, standalone_mode=False)
    except SystemExit as end:
        if end.code:
            raise
