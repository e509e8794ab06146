"""`tablewright serve`."""

import sys
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from tablewright.command_line.log_options import log_location, log_options, setting
from tablewright.command_line.path_types import FILE
from tablewright.command_line.secret_files import SecretFileError
from tablewright.command_line.server_keys import keys_path
from tablewright.games.refusal import Refusal
from tablewright.log.errors import LogError
from tablewright.log.location import NO_LOG, is_postgres
from tablewright.processes.cpu_limit import usable_cores
from tablewright.protected_files import API_KEY_FILE_NAME
from tablewright.referee.keys.keyring import KeysError
from tablewright.referee.running.referee import MAX_ENTRIES
from tablewright.server import secrets_at_start
from tablewright.server.http.origins import origin_of
from tablewright.server.observability.output import capture_stderr, print_in_background
from tablewright.server.observability.telemetry import LEVELS
from tablewright.server.ports import StartError, claim, is_loopback, resolve
from tablewright.server.processes.supervisor import StopError, supervise
from tablewright.server.processes.worker import run_worker
from tablewright.server.settings import Settings, address

_PORT = click.IntRange(0, 65535)
_COUNT = click.IntRange(min=1)
_SECONDS = click.IntRange(0, 3600)


@click.command(
    epilog="\b\nExamples:\n  tablewright serve\n  tablewright serve --port 7000 --data ./club\n"
    "  tablewright serve --http-port 8080\n  tablewright serve --log none"
)
@setting("--host", default="127.0.0.1", help="The address to listen on.")
@setting("--port", type=_PORT, default=50051, help="The port to listen on. 0 takes a free one.")
@setting("--http-port", type=_PORT, help="Also serve HTTP here: the calls, and the web table.")
@setting(
    "--allow-origin",
    multiple=True,
    metavar="ORIGIN",
    help="A site whose pages may call over HTTP, such as https://cards.example. May be repeated, "
    "or list several with commas.",
)
@log_options
@setting(
    "--keys-file",
    type=FILE,
    help="The server's secret keys. [default: DIR/keys.json, made at first]",
)
@setting("--keys", metavar="JSON", help="The content of a key file, in place of --keys-file.")
@setting("--api-key", multiple=True, help="A key that callers must send. May be repeated.")
@setting("--api-key-file", type=FILE, help="A file of API keys. A line is KEY or KEY NAME.")
@setting("--make-api-key", is_flag=True, help="If no API key is given, make and use DIR/api-key.")
@setting("--allow-no-api-key", is_flag=True, help="Serve beyond loopback without an API key.")
@setting(
    "--admit-tokens",
    is_flag=True,
    help="Over gRPC, as over HTTP, let a game's token stand for the API key in calls on that game.",
)
@setting("--public-ledger", is_flag=True, help="Serve /ledger over HTTP without an API key.")
@setting("--tls-cert", type=FILE, help="The server's certificate chain, in PEM.")
@setting("--tls-key", type=FILE, help="Its private key, in PEM.")
@setting("--tls-client-ca", type=FILE, help="Ask callers for a certificate from this authority.")
@setting("--health-port", type=_PORT, help="Also answer health probes here, without TLS.")
@setting(
    "--metrics-port",
    type=click.IntRange(1, 65000),
    help="Serve Prometheus metrics here, and for each further worker on the next port.",
)
@setting(
    "--workers",
    type=click.IntRange(0, 256),
    default=1,
    help="The serving processes. 0 starts one for each core, within any CPU limit.",
)
@setting("--max-calls", type=_COUNT, default=1024, help="The calls in flight in a worker.")
@setting(
    "--max-streams", type=_COUNT, default=10_000, help="The watches and other streams in a worker."
)
@setting(
    "--max-entries",
    type=click.IntRange(2, MAX_ENTRIES),
    default=MAX_ENTRIES,
    help="The entries in a game.",
)
@setting(
    "--timeout-grace",
    type=_SECONDS,
    default=30,
    help="After a start, or an outage of the log, the seconds in which nobody is timed out.",
)
@setting(
    "--drain-delay",
    type=_SECONDS,
    default=0,
    help="After SIGTERM, the seconds to go on serving while a proxy takes notice.",
)
@setting(
    "--grace",
    type=_SECONDS,
    default=10,
    help="After that, the most seconds to wait for calls in flight.",
)
@setting(
    "--verbosity",
    type=click.Choice(LEVELS),
    default="info",
    help="The least level of the JSON lines on stderr.",
)
def serve(**options: Any) -> None:
    """Start the service. With `--log none` it serves open games only."""
    capture_stderr()
    try:
        _serve(options)
    except (StartError, StopError, LogError, KeysError, Refusal, SecretFileError) as error:
        raise click.ClickException(str(error)) from None


def _serve(options: dict[str, Any]) -> None:
    data: Path = options["data"]
    log = log_location(data, options["log"], options["log_url_file"])
    notes = []
    if options["make_api_key"] and not (
        options["api_key"] or options["api_key_file"] or options["allow_no_api_key"]
    ):
        if is_postgres(log):
            raise StartError(
                "On PostgreSQL every replica needs the same API key: give --api-key-file."
            )
        options["api_key_file"] = made = data / API_KEY_FILE_NAME
        secrets_at_start.make_api_key(made)
        notes.append(f"Calls need the API key. Read it with: cat {made}")
    settings = _settings(options, log)
    if settings.admit_tokens and not settings.api_keys:
        notes.append("--admit-tokens changes nothing: with no API key, every caller is admitted.")

    with ExitStack() as claims:

        def claimed(port: int, flag: str) -> int:
            return int(claims.enter_context(claim(settings.host, port, flag)).getsockname()[1])

        settings = replace(settings, port=claimed(settings.port, "--port"))
        if settings.http_port is not None:
            settings = replace(settings, http_port=claimed(settings.http_port, "--http-port"))
        if settings.health_port is not None:
            health_port = claimed(settings.health_port, "--health-port")
            settings = replace(settings, health_port=health_port)
            notes.append(f"Health probes: {address(settings.host, health_port)}")
        if settings.log is None:
            notes.insert(0, "There is no log, so it serves open games only.")
        else:
            keys_are_given = bool(options["keys_file"] or options["keys"])
            location = secrets_at_start.prepare_log(settings, keys_are_given)
            keys = "from --keys" if options["keys"] else settings.keys_file
            notes[:0] = [f"Log: {location}", f"Keys: {keys}"]
        if settings.http_port is not None:
            url = (
                f"http{'s' if settings.tls else ''}://{address(settings.host, settings.http_port)}/"
            )
            notes.insert(0, f"HTTP and the web table: {url}")

        def announce() -> None:
            where = address(settings.host, settings.port) + (" with TLS" if settings.tls else "")
            print_in_background("\n".join([f"Tablewright is listening on {where}", *notes]))

        if settings.workers > 1:
            supervise(settings, announce)
        else:
            claims.close()
            sys.exit(run_worker(settings, announce))


def _settings(options: dict[str, Any], log: str) -> Settings:
    host = resolve(options["host"])
    api_keys = secrets_at_start.read_api_keys(options["api_key"], options["api_key_file"])
    if not (api_keys or is_loopback(host) or options["allow_no_api_key"]):
        raise StartError(
            f"{host} is beyond loopback: give --api-key-file or --make-api-key, "
            "or else --allow-no-api-key."
        )
    if options["keys"] and options["keys_file"]:
        raise StartError("Give --keys or --keys-file, not both.")
    for flag in ("--allow-origin", "--public-ledger"):
        if options[flag[2:].replace("-", "_")] and options["http_port"] is None:
            raise StartError(f"{flag} is for HTTP: give --http-port too.")
    if options["public_ledger"] and log == NO_LOG:
        raise StartError("With --log none there is no ledger. Leave out --public-ledger.")
    # Elsewhere the kernel does not share a port's connections among the processes that listen on it.
    can_share_ports = sys.platform == "linux"
    if options["workers"] > 1 and not can_share_ports:
        raise StartError("More than one worker needs Linux. Leave out --workers.")
    plain = "port http_port health_port metrics_port max_calls max_streams max_entries"
    plain += " admit_tokens public_ledger timeout_grace drain_delay grace verbosity"
    return Settings(
        host=host,
        origins=tuple(map(_origin, " ".join(options["allow_origin"]).replace(",", " ").split())),
        workers=options["workers"] or (usable_cores() if can_share_ports else 1),
        log=None if log == NO_LOG else log,
        keys_file=keys_path(options["data"], options["keys_file"]),
        keys_text=options["keys"],
        api_keys=api_keys,
        tls=secrets_at_start.read_tls(
            options["tls_cert"], options["tls_key"], options["tls_client_ca"]
        ),
        **{name: options[name] for name in plain.split()},
    )


def _origin(text: str) -> str:
    if (origin := origin_of(text)) is None:
        raise StartError(
            f"--allow-origin {text!r} is no origin. Give a scheme and a host, with no path or `*`, "
            "such as https://cards.example."
        )
    return origin
