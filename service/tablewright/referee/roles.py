"""Who a caller is in a game, and what that lets it do."""

from typing import Final

from tablewright.games.refusal import Refusal
from tablewright.referee.reasons import ServiceReason


class Role:
    def __init__(self, name: str, seat: int | None, is_host: bool) -> None:
        self.name = name
        self.seat = seat
        self.is_host = is_host

    def may_see(self, seat: int) -> bool:
        return self.is_host or seat == self.seat

    def seat_for(self, named: int | None) -> int | None:
        """The seat that a call acts for. None, for the host, stands for the one to move."""
        if self.is_host:
            return named
        if self.seat is None:
            raise Refusal(ServiceReason.NOT_PERMITTED, "A spectator can only watch.")
        if named is not None and named != self.seat:
            raise Refusal(
                ServiceReason.NOT_PERMITTED,
                f"This is the token of seat {self.seat}, not of seat {named}.",
            )
        return self.seat


HOST: Final = Role("host", None, is_host=True)
"""In an open game, everyone has this role."""
SPECTATOR: Final = Role("spectator", None, is_host=False)


def seat_role(seat: int) -> Role:
    return Role(f"seat{seat}", seat, is_host=False)
