"""The gRPC transport, on grpcio's asyncio server.

Handlers take and give bytes, so that `calls` can refuse a request before it is parsed.
"""
