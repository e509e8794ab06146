"""The empty gRPC call: a server that does nothing but answer with as many bytes as it is asked for.

It does not even parse. It has all the settings of Tablewright's own transport.
"""

import asyncio
import sys

import grpc

from tablewright.server.grpc.options import GRPC_OPTIONS, add_service, run_server_loop


async def echo(request, context):
    return bytes(int.from_bytes(request[:4], "big"))


async def serve():
    server = grpc.aio.server(options=GRPC_OPTIONS)
    add_service(server, "Echo", {"Echo": grpc.unary_unary_rpc_method_handler(echo)})
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    print(f"port {port}", flush=True)
    await asyncio.to_thread(sys.stdin.read)
    await server.stop(None)


if __name__ == "__main__":
    run_server_loop(serve())
