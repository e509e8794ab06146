"""One serving process: its gRPC server, from the start to the drain."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, Final

import grpc
from grpc_health.v1 import health_pb2_grpc
from prometheus_client import start_http_server

from tablewright.engine.rulesets import plugin_faults
from tablewright.log.location import open_log
from tablewright.referee.keys import Keyring, load_keys, parse_keys
from tablewright.referee.referee import Referee
from tablewright.referee.runner import Runner
from tablewright.server.bulk_calls import BulkCalls
from tablewright.server.edge import Edge
from tablewright.server.health_monitor import SERVICE, HealthMonitor
from tablewright.server.listing import GameLister
from tablewright.server.offloading import Offloader
from tablewright.server.orphans import end_children
from tablewright.server.ports import StartError
from tablewright.server.reflection import add_reflection
from tablewright.server.service import Service
from tablewright.server.settings import Settings, address
from tablewright.server.shutdown import handle_stop_signals, seconds_to_stop
from tablewright.server.stalls import Heartbeats
from tablewright.server.telemetry import Telemetry
from tablewright.server.transport import GRPC_OPTIONS, add_service, generic_only, run_server_loop
from tablewright.server.watching import Watching
from tablewright.v1 import referee_pb2 as pb

_OTHER_CALLS: Final = 1024
_POLL_SECONDS: Final = 0.05
_LAST_REPLIES_SECONDS: Final = 0.5


def keyring_of(settings: Settings) -> Keyring:
    if settings.keys_text is not None:
        return parse_keys(settings.keys_text, "--keys")
    return load_keys(settings.keys_file)


def run_worker(
    settings: Settings,
    on_ready: Callable[[], None],
    number: int = 0,
    heartbeats: Heartbeats | None = None,
) -> int:
    """Serve until SIGTERM, and return the exit code."""
    with ExitStack() as stack:
        stack.callback(end_children)
        referee = None
        if settings.log is not None:
            store = stack.enter_context(open_log(settings.log, writable=True))
            referee = Referee(store, keyring_of(settings), settings.max_entries)
        return run_server_loop(_serve(settings, referee, on_ready, number, heartbeats))


async def _serve(
    settings: Settings,
    referee: Referee | None,
    on_ready: Callable[[], None],
    number: int,
    heartbeats: Heartbeats | None,
) -> int:
    telemetry, offloader = Telemetry(settings.verbosity), Offloader()
    stop = handle_stop_signals(seconds_to_stop(settings), telemetry)
    # Each worker loads the plug-ins now, so that no call waits for it.
    for fault in plugin_faults():
        if number == 0:
            telemetry.log.warning("plug-in left out", cause=fault)
    edge = Edge(telemetry, settings.api_keys, settings.max_calls, settings.max_streams)
    service = Service(referee, offloader)
    bulk_calls = BulkCalls(service, edge, telemetry)

    monitor = HealthMonitor(telemetry)
    if referee is not None:
        referee.feeds.warn = telemetry.log.warning
        monitor.watch_log(referee.store)
        if settings.keys_text is None:
            monitor.watch_keys(referee, settings.keys_file)
    if heartbeats is not None:
        heartbeats.keep_beating(number)
        monitor.watch_workers(heartbeats)
    await monitor.start()

    server = _listen(settings, settings.port, monitor, _credentials(settings))
    handlers = _handlers(edge, service, bulk_calls)
    add_service(server, SERVICE, handlers)
    # A registered method has its own queue of new calls, so no flood of others stands before a move.
    server.add_registered_method_handlers(SERVICE, {"Apply": handlers["Apply"]})
    add_reflection(server, [SERVICE, "grpc.health.v1.Health"])
    servers = [server]
    if settings.health_port is not None:
        servers.append(_listen(settings, settings.health_port, monitor, None))
    if settings.metrics_port is not None:
        _serve_metrics(settings.host, settings.metrics_port + number, telemetry)
    runner = None
    if referee is not None:
        runner = Runner(
            referee, offloader.bots_move, edge.report_stuck, settings.timeout_grace * 1000
        )
        await runner.start()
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
        referee.feeds.close()
    if cut_off := await stopping:
        telemetry.log.error("calls cut off", count=cut_off)
    telemetry.flush()
    offloader.close()
    if referee is not None:
        await referee.close()
    monitor.close()
    telemetry.flush()
    return 1 if cut_off else 0


async def _stop_servers(servers: list[grpc.aio.Server], edge: Edge, grace: int) -> int:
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


def _handlers(edge: Edge, service: Service, bulk_calls: BulkCalls) -> dict[str, Any]:
    unary: dict[str, tuple[Any, Any]] = {
        "ListRulesets": (pb.ListRulesetsRequest, service.list_rulesets),
        "CreateGame": (pb.CreateGameRequest, service.create_game),
        "Apply": (pb.ApplyRequest, service.apply),
        "ApplyBatch": (pb.ApplyBatchRequest, bulk_calls.apply_batch),
        "GetView": (pb.GetViewRequest, service.get_view),
        "ListLegalActions": (pb.ListLegalActionsRequest, service.list_legal_actions),
        "CheckAction": (pb.CheckActionRequest, service.check_action),
        "SuggestAction": (pb.SuggestActionRequest, service.suggest_action),
        "GetGame": (pb.GetGameRequest, service.get_game),
        "ReplaceToken": (pb.ReplaceTokenRequest, service.replace_token),
        "ListGames": (pb.ListGamesRequest, GameLister(service).list_games),
        "GetPublicKeys": (pb.GetPublicKeysRequest, service.get_public_keys),
    }
    streams: dict[str, Any] = {
        "ApplyStream": bulk_calls.apply_stream,
        "WatchGame": Watching(service).watch_game,
        "GetRecord": service.get_record,
    }
    return {name: edge.unary(name, *entry) for name, entry in unary.items()} | {
        name: edge.stream(name, handle) for name, handle in streams.items()
    }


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
    monitor: HealthMonitor,
    credentials: grpc.ServerCredentials | None,
) -> grpc.aio.Server:
    # By default gRPC shares its port with any other gRPC server, and takes half of its calls.
    server = grpc.aio.server(
        options=[*GRPC_OPTIONS, ("grpc.so_reuseport", int(settings.workers > 1))],
        # The edge sheds our own calls first, with a reason. This bounds health and reflection too.
        maximum_concurrent_rpcs=settings.max_calls + settings.max_streams + _OTHER_CALLS,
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
        start_http_server(port, host, telemetry.registry)
    except OSError as error:
        raise StartError(
            f"Cannot serve metrics on {address(host, port)}: {error.strerror}."
        ) from None
