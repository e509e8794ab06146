"""One serving process: its ports, from the start to the drain."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, Final

import grpc
from grpc_health.v1 import health_pb2_grpc
from prometheus_client import start_http_server

from tablewright.command_line.server_keys import read_keys
from tablewright.engine.rulesets import plugin_faults, plugin_rulesets
from tablewright.games.plugins.faults import limited_to
from tablewright.log.location import open_log
from tablewright.processes.orphans import end_children
from tablewright.referee.pacing import Pacer
from tablewright.referee.running.referee import Referee
from tablewright.referee.running.runner import Runner
from tablewright.server import SERVICE
from tablewright.server.calls import limits
from tablewright.server.calls.bulk_calls import BulkCalls
from tablewright.server.calls.creating import Creating
from tablewright.server.calls.edge import Edge
from tablewright.server.calls.feed import watch_games
from tablewright.server.calls.guests import Guests
from tablewright.server.calls.listing import GameLister
from tablewright.server.calls.methods import Streamed, Unary
from tablewright.server.calls.offloading import Offloader
from tablewright.server.calls.service import Service
from tablewright.server.calls.watching import Watching
from tablewright.server.grpc.calls import grpc_handlers
from tablewright.server.grpc.options import GRPC_OPTIONS, add_service, generic_only, run_server_loop
from tablewright.server.grpc.reflection import add_reflection
from tablewright.server.http.app import App
from tablewright.server.http.calls import HttpCall
from tablewright.server.http.ledger import LedgerFiles
from tablewright.server.http.origins import Origins
from tablewright.server.observability.game_counters import GameCounters
from tablewright.server.observability.health_monitor import HealthMonitor
from tablewright.server.observability.log_gauges import LogGauges
from tablewright.server.observability.stalls import Heartbeats
from tablewright.server.observability.telemetry import Telemetry
from tablewright.server.ports import StartError, bind, is_loopback, room_for_connections
from tablewright.server.processes.shutdown import handle_stop_signals, seconds_to_stop
from tablewright.server.settings import Settings, address
from tablewright.v1 import referee_pb2 as pb

if TYPE_CHECKING:
    from tablewright.server.http.listener import HttpListener

_OTHER_CALLS: Final = 1024
_POLL_SECONDS: Final = 0.05
_LAST_REPLIES_SECONDS: Final = 0.5


def run_worker(
    settings: Settings,
    on_ready: Callable[[], None],
    number: int = 0,
    heartbeats: Heartbeats | None = None,
) -> int:
    """Serve until SIGTERM, and return the exit code."""
    with ExitStack() as stack:
        stack.callback(end_children)
        if plugin_rulesets():
            stack.enter_context(limited_to(limits.PLUGIN_SECONDS))
        referee = None
        if settings.log is not None:
            store = stack.enter_context(open_log(settings.log, writable=True))
            keyring = read_keys(settings.keys_file, settings.keys_text)
            referee = Referee(store, keyring, settings.max_entries)
        return run_server_loop(_serve(settings, referee, on_ready, number, heartbeats))


async def _serve(
    settings: Settings,
    referee: Referee | None,
    on_ready: Callable[[], None],
    number: int,
    heartbeats: Heartbeats | None,
) -> int:
    telemetry = Telemetry(settings.verbosity)
    offloader = Offloader(Pacer() if referee is None else referee.pacer)
    stop = handle_stop_signals(seconds_to_stop(settings), telemetry)
    for fault in plugin_faults():
        if number == 0:
            telemetry.log.warning("plug-in left out", cause=fault)
    service = Service(referee, offloader)
    edge = Edge(
        telemetry, Guests(service), settings.api_keys, settings.max_calls, settings.max_streams
    )
    bulk_calls = BulkCalls(service, edge, telemetry)

    monitor, gauges = HealthMonitor(telemetry), None
    if referee is not None:
        referee.on_logged = GameCounters(telemetry.registry).count
        gauges = LogGauges(referee.store, referee.timekeeper.now_ms)
        telemetry.registry.register(gauges)
        referee.watchers.warn = telemetry.log.warning
        _keep_clocks_fair(referee, monitor, edge, telemetry)
        monitor.watch_log(referee.store)
        if settings.keys_text is None:
            monitor.watch_keys(referee, settings.keys_file)
    if heartbeats is not None:
        heartbeats.keep_beating(number)
        monitor.watch_workers(heartbeats)
    await monitor.start()

    ports = [settings.port, settings.http_port, settings.health_port]
    room = room_for_connections(len(ports) - ports.count(None))
    server = _listen(settings, settings.port, room, monitor, _credentials(settings))
    methods = _methods(service, bulk_calls)
    handlers = grpc_handlers(edge, methods, bulk_calls, takes_guests=settings.admit_tokens)
    add_service(server, SERVICE, handlers)
    # A registered method has its own queue of new calls, so no flood of others stands before a move.
    server.add_registered_method_handlers(SERVICE, {"Apply": handlers["Apply"]})
    add_reflection(server, [SERVICE, "grpc.health.v1.Health"])
    servers: list[grpc.aio.Server | HttpListener] = [server]
    if settings.http_port is not None:
        # Here, so that a server with no HTTP port does not wait for uvicorn to load.
        from tablewright.server.http import listener

        origins = Origins(
            settings.origins, is_unguarded=is_loopback(settings.host) and not settings.api_keys
        )
        calls = {
            name: HttpCall(name, each, edge, origins, offloader) for name, each in methods.items()
        }
        bound = bind(
            settings.host, settings.http_port, "--http-port", is_shared=settings.workers > 1
        )
        ledger = LedgerFiles(service, edge, origins, is_public=settings.public_ledger)
        app = App(calls, ledger, origins, monitor.is_ready)
        most = min(room, _most_callers(settings))
        servers.append(listener.HttpListener(app, origins, bound, settings.tls, most))
    if settings.health_port is not None:
        servers.append(_listen(settings, settings.health_port, room, monitor, None))
    if settings.metrics_port is not None:
        _serve_metrics(settings.host, settings.metrics_port + number, telemetry)
    runner = None
    if referee is not None:
        choose = partial(offloader.bots_move, telemetry.bot_failures.report)
        runner = Runner(referee, choose, edge.report_stuck, settings.timeout_grace * 1000)
        await runner.start()
        referee.ledger.start(edge.report_ledger_fault)
    for each_server in servers:
        await each_server.start()
    on_ready()

    await stop.wait()
    telemetry.log.info("draining")
    telemetry.flush()
    await monitor.drain()
    await asyncio.sleep(settings.drain_delay)
    stopping = asyncio.create_task(_stop_servers(servers, edge, settings.grace))
    bulk_calls.close()
    if runner is not None:
        await runner.close()
    if referee is not None:
        referee.watchers.close()
        referee.feed.close()
    if cut_off := await stopping:
        telemetry.log.error("calls cut off", count=cut_off)
    telemetry.flush()
    offloader.close()
    if referee is not None:
        await referee.close()
    if gauges is not None:
        gauges.close()
    monitor.close()
    telemetry.flush()
    return 1 if cut_off else 0


def _keep_clocks_fair(
    referee: Referee, monitor: HealthMonitor, edge: Edge, telemetry: Telemetry
) -> None:
    def can_take_moves() -> bool:
        is_behind = edge.is_shedding() or referee.appender.is_held_up()
        return monitor.can_take_moves() and not is_behind

    def log_step(ahead_ms: int) -> None:
        telemetry.log.warning("clock stepped", ahead_ms=ahead_ms)

    referee.timekeeper.can_take_moves = can_take_moves
    referee.timekeeper.time.on_step = log_step


async def _stop_servers(
    servers: "list[grpc.aio.Server | HttpListener]", edge: Edge, grace: int
) -> int:
    """Return how many calls were still in flight when the grace was over."""
    loop = asyncio.get_running_loop()
    deadline = loop.time() + grace
    # gRPC is given longer, since calls that it cancelled by itself would go uncounted.
    stopping = asyncio.gather(*[server.stop(grace + 60) for server in servers])
    while edge.calls and not stopping.done() and loop.time() < deadline:
        await asyncio.wait([stopping], timeout=_POLL_SECONDS)
    # Once no call is in flight, what is left are streams that nobody reads, and health watches.
    await asyncio.wait([stopping], timeout=_LAST_REPLIES_SECONDS)
    if stopping.done():
        return 0
    cut_off = edge.calls
    await asyncio.gather(stopping, *[server.stop(None) for server in servers])
    return cut_off


def _methods(service: Service, bulk_calls: BulkCalls) -> dict[str, Unary | Streamed]:
    """All but `ApplyStream`, which only gRPC can carry."""
    creating = Creating(service)
    return {
        "ListRulesets": Unary(pb.ListRulesetsRequest, service.list_rulesets),
        "CreateGame": Unary(pb.CreateGameRequest, creating.create_game),
        "CreateGames": Unary(pb.CreateGamesRequest, creating.create_games),
        "Sit": Unary(pb.SitRequest, service.sit),
        "Apply": Unary(pb.ApplyRequest, service.apply),
        "ApplyBatch": Unary(pb.ApplyBatchRequest, bulk_calls.apply_batch),
        "GetView": Unary(pb.GetViewRequest, service.get_view),
        "ListLegalActions": Unary(pb.ListLegalActionsRequest, service.list_legal_actions),
        "CheckAction": Unary(pb.CheckActionRequest, service.check_action),
        "SuggestAction": Unary(pb.SuggestActionRequest, service.suggest_action),
        "GetGame": Unary(pb.GetGameRequest, service.get_game),
        "WatchGame": Streamed(pb.WatchGameRequest, Watching(service).watch_game),
        "GetRecord": Streamed(pb.GetRecordRequest, service.get_record),
        "GetPublicKeys": Unary(pb.GetPublicKeysRequest, service.get_public_keys),
        "ReplaceToken": Unary(pb.ReplaceTokenRequest, service.replace_token),
        "ListGames": Unary(pb.ListGamesRequest, GameLister(service).list_games),
        "WatchGames": Streamed(pb.WatchGamesRequest, partial(watch_games, service)),
    }


def _most_callers(settings: Settings) -> int:
    return settings.max_calls + settings.max_streams + _OTHER_CALLS


def _credentials(settings: Settings) -> grpc.ServerCredentials | None:
    tls = settings.tls
    if tls is None:
        return None
    return grpc.ssl_server_credentials(
        [(tls.private_key, tls.certificate)], tls.client_ca, tls.client_ca is not None
    )


def _listen(
    settings: Settings,
    port: int,
    most_connections: int,
    monitor: HealthMonitor,
    credentials: grpc.ServerCredentials | None,
) -> grpc.aio.Server:
    are_few = most_connections < limits.FEW_CONNECTIONS
    idle_seconds = limits.GRPC_IDLE_SECONDS_IF_FEW if are_few else limits.GRPC_IDLE_SECONDS
    arriving = limits.MAX_UNFINISHED_REQUESTS if settings.admit_tokens else 0
    # By default gRPC shares its port with any other gRPC server, and takes half of its calls.
    server = grpc.aio.server(
        options=[
            *GRPC_OPTIONS,
            ("grpc.so_reuseport", int(settings.workers > 1)),
            ("grpc.max_allowed_incoming_connections", most_connections),
            ("grpc.max_connection_idle_ms", idle_seconds * 1000),
        ],
        # The edge sheds our own calls first, with a reason. This bounds health and reflection too.
        maximum_concurrent_rpcs=_most_callers(settings) + arriving,
    )
    health_pb2_grpc.add_HealthServicer_to_server(monitor.health, generic_only(server))
    where = address(settings.host, port)
    try:
        if credentials is None:
            server.add_insecure_port(where)
        else:
            server.add_secure_port(where, credentials)
    except RuntimeError:
        raise StartError(f"Cannot listen on {where}: it is in use.") from None
    return server


def _serve_metrics(host: str, port: int, telemetry: Telemetry) -> None:
    try:
        server, _ = start_http_server(port, host, telemetry.registry)
    except OSError as error:
        raise StartError(
            f"Cannot serve metrics on {address(host, port)}: {error.strerror}."
        ) from None
    server.RequestHandlerClass.timeout = limits.PATIENCE_SECONDS  # type: ignore[attr-defined]
