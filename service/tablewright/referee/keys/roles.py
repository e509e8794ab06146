"""Who a caller is in a game, and what that lets it do.

A table where players sign has roles of its own, so no token is worth more there than its name says.
"""

from typing import Final

from tablewright.games.refusal import Refusal
from tablewright.games.table import MAX_PLAYERS
from tablewright.match.match import Match
from tablewright.match.roster import Roster
from tablewright.match.seating import AS_DEALT, Seating
from tablewright.referee.reasons import ServiceReason


class Role:
    def __init__(
        self, name: str, place: int | None, is_host: bool, signing: bool | None, generation: int = 0
    ) -> None:
        self.name = name
        self.place = place
        """The seat that it holds, or is invited to."""
        self.seat = None if name.startswith(_INVITED) else place
        """The seat that it holds."""
        self.is_host = is_host
        self.signing = signing
        """Whether it is for a table where players sign. None if it is for either kind."""
        self.generation = generation
        """How many tokens of this role came before the caller's."""
        self.is_after_round = False
        """Whether the log has shown that the game's round is over."""

    def in_generation(self, generation: int) -> "Role":
        return Role(self.name, self.place, self.is_host, self.signing, generation)

    def after_round(self) -> "Role":
        role = self.in_generation(self.generation)
        role.is_after_round = True
        return role

    def is_told_all(self, match: Match) -> bool:
        """Nothing is secret once the game is over, and any round that it is in."""
        return match.game.outcome is not None and (self.is_after_round or not match.in_round)

    def is_told_only_scores(self, match: Match) -> bool:
        """In a round, the cards that one table has played are still hidden at another."""
        sees_cards = self.seat is not None or self._sees_every_seat()
        return match.in_round and not (self.is_after_round or sees_cards)

    def latest_in(self, seating: Seating) -> "Role":
        """This role, in the generation that has not been replaced."""
        count = len(seating.host_replacements) if self.is_host else seating.generation(self.place)
        return self.in_generation(count)

    def as_handed_out(self, match: Match) -> "Role":
        """What a host is given for an ordinary role. Where players sign, it sees no hidden card."""
        if match.roster is None or not (self.is_host or self.place is not None):
            return self
        return (USHER if self.place is None else _INVITATIONS[self.place]).in_generation(
            self.generation
        )

    def without_seat(self, match: Match) -> "Role":
        """For the public view, which a host may pass on. So in a round it is a spectator's."""
        role = Role(self.name, None, self.is_host and not match.in_round, self.signing)
        return role.after_round() if self.is_after_round else role

    def check_current(self, match: Match) -> None:
        """A token serves at every position before the one that replaces it. A bot's seat has none.

        At the end every token of a seat serves again, so that whoever has played can get the record.
        """
        if self.signing is (match.roster is None):  # After a restore, an id can be made again.
            raise Refusal(ServiceReason.BAD_TOKEN, "The token is not one of this game's.")
        seating = match.seating
        if seating is AS_DEALT:
            return
        has_played = self.place is not None and self.is_told_all(match)
        if self.generation < self.latest_in(seating).generation and not has_played:
            advice = self._way_to_new_token(match.roster)
            raise Refusal(ServiceReason.BAD_TOKEN, f"The token has been replaced. {advice}")
        if self.place is not None and self.place in seating.levels:
            raise Refusal(ServiceReason.BAD_TOKEN, "A bot's seat has no token.")

    def _way_to_new_token(self, roster: Roster | None) -> str:
        seat = self.place
        if (
            roster is not None
            and seat is not None
            and roster.named_keys[seat]
            and roster.keys[seat]
        ):
            return "Sit down again with the seat's key, which gets the new one."
        return "Use the new one." if self.is_host else "Ask the host for the new one."

    def may_see(self, seat: int) -> bool:
        return self._sees_every_seat() or seat == self.seat

    def _sees_every_seat(self) -> bool:
        return self.is_host and not self.signing

    def seat_for(self, named: int | None) -> int | None:
        """The seat that a call acts for. None, for the host, stands for the one to move."""
        if self.is_host:
            return named
        if self.seat is None:
            raise Refusal(
                ServiceReason.NOT_PERMITTED,
                "A spectator can only watch."
                if self.place is None
                else "This token is only an invitation. Sit down with a key to play.",
            )
        if named is not None and named != self.seat:
            raise Refusal(
                ServiceReason.NOT_PERMITTED,
                f"This is the token of seat {self.seat}, not of seat {named}.",
            )
        return self.seat

    def seat_to_advise(self, named: int | None) -> int | None:
        """The same, for a call whose reply tells of the seat's cards."""
        if self.is_host and self.signing:
            raise Refusal(
                ServiceReason.NOT_PERMITTED, "Where players sign, the host sees no seat's cards."
            )
        return self.seat_for(named)


def seat_role(seat: int) -> Role:
    return Role(f"seat{seat}", seat, is_host=False, signing=False)


def player_role(seat: int) -> Role:
    """That of the key which sits in a seat."""
    return Role(f"player{seat}", seat, is_host=False, signing=True)


def role_made_by(seating: Seating, request_hash: bytes) -> Role | None:
    """The ordinary role and the generation of the token that a request has made, if it has."""
    if request_hash in seating.host_replacements:
        return HOST.in_generation(seating.host_replacements.index(request_hash) + 1)
    made = seating.generation_from(request_hash)
    if made is None:
        return None
    return (SPECTATOR if made[0] is None else seat_role(made[0])).in_generation(made[1])


_INVITED: Final = "invited"

HOST: Final = Role("host", None, is_host=True, signing=False)
"""In an open game, everyone has this role."""
USHER: Final = Role("usher", None, is_host=True, signing=True)
"""The host of a table where players sign."""
SPECTATOR: Final = Role("spectator", None, is_host=False, signing=None)
_INVITATIONS: Final = [
    Role(f"{_INVITED}{seat}", seat, is_host=False, signing=True) for seat in range(MAX_PLAYERS)
]
ROLES: Final = [
    HOST,
    USHER,
    SPECTATOR,
    *_INVITATIONS,
    *[role(seat) for role in (seat_role, player_role) for seat in range(MAX_PLAYERS)],
]
