"""Ending a game that nobody will finish, so that it can be audited in full."""

from contextlib import suppress

from tablewright_client import Game, StaleState, abort


def abandon(host: Game, note: str = "The player left.") -> None:
    """A move that is on its way may still land, so the abort can be stale."""
    while not host.catch_up().HasField("outcome"):
        with suppress(StaleState):
            host.apply(abort(), note=note)
