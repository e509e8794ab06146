"""Who a caller is in a game, and what that lets it do."""

from typing import Final

from tablewright.games.refusal import Refusal
from tablewright.match.match import Match
from tablewright.match.seating import AS_DEALT, Seating
from tablewright.referee.reasons import ServiceReason


class Role:
    def __init__(self, name: str, seat: int | None, is_host: bool, generation: int = 0) -> None:
        self.name = name
        self.seat = seat
        self.is_host = is_host
        self.generation = generation
        """How many tokens of this role came before the caller's."""

    def in_generation(self, generation: int) -> "Role":
        return Role(self.name, self.seat, self.is_host, generation)

    def latest_in(self, seating: Seating) -> "Role":
        """This role, in the generation that has not been replaced."""
        count = len(seating.host_replacements) if self.is_host else seating.generation(self.seat)
        return self.in_generation(count)

    def check_current(self, match: Match) -> None:
        """A token serves at every position before the one that replaces it. A bot's seat has none.

        At the end every token of a seat serves again, so that whoever has played can get the record.
        """
        seating = match.seating
        if seating is AS_DEALT:
            return
        has_played = self.seat is not None and match.game.outcome is not None
        if self.generation < self.latest_in(seating).generation and not has_played:
            advice = "Use the new one." if self.is_host else "Ask the host for the new one."
            raise Refusal(ServiceReason.BAD_TOKEN, f"The token has been replaced. {advice}")
        if self.seat is not None and self.seat in seating.levels:
            raise Refusal(ServiceReason.BAD_TOKEN, "A bot's seat has no token.")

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


def role_made_by(seating: Seating, request_hash: bytes) -> Role | None:
    """The role and the generation of the token that a request has made, if it has."""
    if request_hash in seating.host_replacements:
        return HOST.in_generation(seating.host_replacements.index(request_hash) + 1)
    made = seating.generation_from(request_hash)
    if made is None:
        return None
    return (SPECTATOR if made[0] is None else seat_role(made[0])).in_generation(made[1])
