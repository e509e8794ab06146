"""`tablewright fetch`."""

import json
from pathlib import Path

import click

from tablewright.facade.commands import FILE, FOLDER, hint, is_game_id, read_secret, safe, setting
from tablewright_client._files import public_keys_file, write_whole
from tablewright_replay.commands.options import ReadingCommand, json_option
from tablewright_replay.errors import BadInput
from tablewright_replay.output.overwriting import check_output
from tablewright_replay.remote.server_options import Connection, server_options


@click.command(
    cls=ReadingCommand,
    epilog="\b\nExample:\n  tablewright fetch 952fd0abfd017f5ed5699e83d924a07d \\\n"
    "      --token-file my-token --server cards.example.org:443 --tls",
)
@click.argument("game_id")
@setting("--token", metavar="TOKEN", help="Any of the game's tokens.")
@setting("--token-file", type=FILE, help="A file that holds the token.")
@click.option(
    "-o",
    "--output",
    type=FOLDER,
    default=".",
    metavar="DIR",
    help="The folder to save in. [default: the current one]",
)
@click.option("--force", is_flag=True, help="Replace saved files that differ from the server's.")
@json_option
@server_options
def fetch(
    connection: Connection,
    game_id: str,
    token: str | None,
    token_file: Path | None,
    output: Path,
    force: bool,
    as_json: bool,
) -> None:
    """Save a finished game's signed record and the server's public keys, to audit them offline.

    The files are GAME_ID.record.jsonl and GAME_ID.keys.json.
    """
    game_id = game_id.strip().lower()
    if not is_game_id(game_id):  # It is not quoted, since it may be a token in the wrong place.
        raise BadInput("A server needs the game's whole id, which is 32 hexadecimal digits.")
    secret = _token(token, token_file)
    record, keys = output / f"{game_id}.record.jsonl", output / f"{game_id}.keys.json"
    with connection.client() as client:
        files = {
            record: client.join_game(game_id, secret).record(),
            keys: public_keys_file(client.public_keys()),
        }
    for path, content in files.items():
        check_output(path)
        # A copy that differs from the server's may be the very evidence that its owner needs.
        if not force and path.is_file() and path.read_bytes() != content:
            raise BadInput(
                f"{path} exists, and differs from what the server gives now. "
                "Choose another folder with --output, or replace it with --force."
            )
    output.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        write_whole(path, content)

    if as_json:
        click.echo(
            json.dumps({"game_id": game_id, "record": str(record), "public_keys": str(keys)})
        )
        return
    for line in [
        f"Saved the record in {record}",
        f"Saved the public keys in {keys}",
        "",
        "Check the game, and then see it:",
        "  " + hint("audit", record, "--public-key", keys),
        "  " + hint("replay", record, "--public-key", keys),
        "",
        "These keys are the server's own word. If you have a receipt, add --receipt FILE.",
    ]:
        click.echo(safe(line))


def _token(token: str | None, token_file: Path | None) -> str:
    if token and token_file:
        raise BadInput("Give --token or --token-file, not both.")
    secret = read_secret(token_file) if token_file else (token or "").strip()
    if not secret:
        raise BadInput("Give one of the game's tokens: --token, --token-file or TABLEWRIGHT_TOKEN.")
    if not (secret.isascii() and secret.isprintable()):
        raise BadInput("A token is one line of printable ASCII.")
    return secret
