"""`tablewright health`."""

from typing import Any

import click
import grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from tablewright.command_line.log_options import setting
from tablewright.server.settings import address

_LOOPBACK_FOR = {"0.0.0.0": "127.0.0.1", "::": "::1"}


@click.command(epilog="\b\nExample:\n  tablewright health --port 50051")
@setting("--host", default="127.0.0.1", help="The address that the server listens on.")
@setting("--port", type=click.IntRange(1, 65535), default=50051, help="Its port.")
@setting("--health-port", type=click.IntRange(1, 65535), help="Its port for probes, if it has one.")
def health(host: str, port: int, health_port: int | None) -> None:
    """Exit 0 if a server is up and its log is healthy, and 1 if not.

    It needs no API key or certificate. A server with TLS answers it on its --health-port.
    """
    where = address(_LOOPBACK_FOR.get(host, host), health_port or port)
    with grpc.insecure_channel(where, [("grpc.enable_http_proxy", 0)]) as channel:
        stub: Any = HealthStub(channel)
        try:
            status = stub.Check(HealthCheckRequest(), timeout=4).status
        except grpc.RpcError:
            raise click.ClickException(f"No server answers at {where} without TLS.") from None
    if status != HealthCheckResponse.SERVING:
        raise click.ClickException(
            f"The server at {where} is stopping, or its log is down, or a worker has stalled."
        )
    click.echo("SERVING")
