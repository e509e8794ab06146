"""`tablewright play`."""

from contextlib import ExitStack
from dataclasses import fields
from pathlib import Path

import click
from click.core import ParameterSource
from rich.text import Text

from tablewright.facade.commands import data_option, hint, safe
from tablewright.facade.rules import BUILT_IN, LEVELS, QUICK, checked_setup, rules_played
from tablewright.v1.game_pb2 import Setup
from tablewright_client import Client, Clock, Game
from tablewright_replay.commands.options import ReadingCommand, rule_option, table_rules
from tablewright_replay.errors import BadInput
from tablewright_replay.output.overwriting import check_output
from tablewright_replay.output.terminal import open_console
from tablewright_replay.playing.clock_option import read_clock
from tablewright_replay.playing.prompt import prepare_input
from tablewright_replay.playing.terminal_game import TerminalGame
from tablewright_replay.playing.web_game import play_on_the_web
from tablewright_replay.remote.private_server import private_server
from tablewright_replay.remote.server_options import Connection, one_line_errors, server_options
from tablewright_replay.renderers.lookup import renderer_for
from tablewright_replay.renderers.pen import Pen


@click.command(
    cls=ReadingCommand,
    short_help="Play against the bots, in the terminal or a browser.",
    epilog="\b\nExamples:\n  tablewright play pepper --name Ada --rule target_score=15\n"
    "  tablewright play ginny-o --players 3 --seat 1 --level strong\n"
    "  tablewright play ginny-o --web\n"
    "  tablewright play pepper --clock 5+3 --on-timeout forfeit",
)
@click.argument("ruleset", default=lambda: BUILT_IN[0].name, metavar="[GAME]")
@click.option("--players", type=int, metavar="N", help="How many play, you included.")
@click.option("--seat", type=int, default=0, metavar="N", help="Your seat, from 0.")
@click.option("--name", metavar="NAME", help="Your name. By default, your seat's.")
@click.option(
    "--level",
    type=click.Choice(LEVELS, case_sensitive=False),
    default=QUICK,
    help="The bots go by rules of thumb, or they search. [default: quick]",
)
@rule_option
@click.option(
    "--clock",
    "clock_text",
    metavar="TIME",
    help="Your time: 30s/move, or 5+3 for 5 minutes and 3 seconds more a turn, or 30s/move,5+3.",
)
@click.option(
    "--on-timeout",
    type=click.Choice(["bot", "forfeit"], case_sensitive=False),
    help="The bot plays that turn, or you lose. [default: bot, or forfeit if no turn brings time]",
)
@click.option("--web", is_flag=True, help="Play in your browser, and serve it until Ctrl-C.")
@data_option
@server_options
def play(
    ruleset: str,
    players: int | None,
    seat: int,
    name: str | None,
    level: str,
    rules: tuple[str, ...],
    clock_text: str | None,
    on_timeout: str | None,
    web: bool,
    data: Path,
    connection: Connection,
) -> None:
    """Play a game against the bots, in the terminal or, with --web, in a browser.

    GAME is a built-in game or an installed plug-in. The command starts a server of its own on
    loopback, which logs the game in the data folder. With --server it plays there instead, and saves
    the game's record in the data folder.
    """
    if any("\ud800" <= character <= "\udfff" for character in name or ""):
        raise BadInput("--name is not valid text in this terminal's encoding.")
    setup = checked_setup(ruleset, players, seat, name, table_rules(rules))
    clock = read_clock(clock_text, on_timeout)
    if web:
        _refuse_server_options()
        _play_on_the_web(setup, seat, level, clock, data)
    else:
        _play_in_the_terminal(setup, seat, level, clock, data, connection)


def _play_on_the_web(setup: Setup, seat: int, level: str, clock: Clock | None, data: Path) -> None:
    with (
        private_server(data, web=True) as server,
        Client(server.address) as client,
        one_line_errors(server.address),
    ):
        host = _create_game(client, setup, seat, level, clock)
        play_on_the_web(server, host, seat)
    click.echo(safe(f"To see it again: {_replay_from_log(host, data)}"))


def _play_in_the_terminal(
    setup: Setup, seat: int, level: str, clock: Clock | None, data: Path, connection: Connection
) -> None:
    prepare_input()
    pen = Pen(open_console(), list(setup.players))
    with ExitStack() as stack:
        if connection.server is None:
            address = stack.enter_context(private_server(data)).address
            client = stack.enter_context(Client(address))
            stack.enter_context(one_line_errors(address))
        else:
            data.mkdir(mode=0o700, parents=True, exist_ok=True)
            client = stack.enter_context(connection.client())
        host = _create_game(client, setup, seat, level, clock)
        renderer = renderer_for(rules_played(host.setup), list(setup.players))
        TerminalGame(client, host, seat, renderer, pen).play()
        if connection.server is None:
            again = _replay_from_log(host, data)
        else:
            check_output(record := data / f"{host.id}.record.jsonl")
            host.save_record(record)
            again = hint("replay", record)
    for fault in renderer.faults():
        click.echo(safe(fault), err=True)
    pen.put(Text(safe(f"To see it again: {again}")))


def _refuse_server_options() -> None:
    """Their variables are meant for other commands too, so only a flag is a mistake."""
    source_of = click.get_current_context().get_parameter_source
    for option in fields(Connection):
        if source_of(option.name) is ParameterSource.COMMANDLINE:
            raise BadInput(
                f"--web starts a server of its own, so it takes no --{option.name.replace('_', '-')}. "
                "To play on another server, open that server's web table in your browser."
            )


def _create_game(client: Client, setup: Setup, seat: int, level: str, clock: Clock | None) -> Game:
    bots = {other: level for other in range(len(setup.players)) if other != seat}
    players, rules = list(setup.players), dict(setup.table_rules)
    return client.create_game(setup.ruleset, players, table_rules=rules, clock=clock, bots=bots)


def _replay_from_log(game: Game, data: Path) -> str:
    return hint("replay", "--game", game.id[:12], "--data", data)
