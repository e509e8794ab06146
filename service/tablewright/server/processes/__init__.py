"""The serving processes, from their start to their drain.

A worker is one event loop that serves both ports. With `--workers`, a supervisor spawns several, which
share the ports and the log and nothing else, and it stops them all if one dies.
"""
