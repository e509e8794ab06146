"""The one command. Each part's commands are loaded by name, when called."""

import sys
from contextlib import redirect_stdout
from importlib import import_module
from typing import Final

import click

from tablewright import __version__, compiled

_COMMANDS: Final = {
    "serve": "tablewright.server.serve_command:serve",
    "demo": "tablewright_replay.commands.demo:demo",
    "play": "tablewright_replay.commands.play:play",
    "match": "tablewright_replay.commands.match:match",
    "games": "tablewright_replay.commands.games:games",
    "replay": "tablewright_replay.commands.replay:replay",
    "review": "tablewright_replay.commands.review:review",
    "standings": "tablewright_replay.commands.standings:standings",
    "audit": "tablewright_replay.commands.audit:audit",
    "fetch": "tablewright_replay.commands.fetch:fetch",
    "export": "tablewright_replay.commands.export:export",
    "import": "tablewright_replay.commands.import_:import_",
    "health": "tablewright.server.health_command:health",
    "keys": "tablewright.operation.keys_command:keys",
    "abort": "tablewright.operation.abort_command:abort",
    "archive": "tablewright.operation.archive_command:archive",
    "backup": "tablewright.operation.backup_command:backup",
    "restore": "tablewright.operation.restore_command:restore",
    "move-log": "tablewright.operation.move_log_command:move_log",
}

_SILENT_ON_PLUGINS: Final = {"serve", "fetch", "health", "keys", "backup", "restore", "move-log"}
"""`serve` logs the plug-ins that it leaves out, and the rest do without them."""


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, name = _COMMANDS[cmd_name].split(":")
        command: click.Command = getattr(import_module(module), name)
        return command


@click.group(
    cls=_LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="\b\nExample:\n  tablewright demo",
)
@click.version_option(__version__, message=f"tablewright %(version)s ({compiled.description()})")
@click.pass_context
def main(context: click.Context) -> None:
    """A referee for card and tile games."""
    if context.invoked_subcommand not in _SILENT_ON_PLUGINS:
        _report_broken_plugins()


def _report_broken_plugins() -> None:
    from tablewright.engine.rulesets import plugin_faults

    with redirect_stdout(sys.stderr):  # What a plug-in prints as it loads is no part of an export.
        faults = plugin_faults()
    for fault in faults:
        click.echo(fault, err=True)
