"""The HTTP transport: the same calls by the Connect protocol, the ledger, and the web table's files.

uvicorn's connections run on the worker's own event loop, so both ports share one set of limits. app.py
routes a request, bodies.py reads it as protobuf or JSON, and calls.py hands it to the edge.
"""
