"""Whose a seat is, where players sign.

A seat's *own key* is the one that the setup names, else the one that held the seat when the roster
closed, else the first to sit there later. Any other key came by an invitation that the host replaced.
"""

from tablewright.match.roster import Roster


class OwnKeys:
    """It is shown the roster after each table action that names a seat."""

    def __init__(self) -> None:
        self._by_seat: dict[int, bytes] = {}

    def note(self, roster: Roster) -> None:
        if roster.is_closed:
            held = {seat: key for seat, key in enumerate(roster.keys) if key}
            self._by_seat = held | self._by_seat

    def of(self, roster: Roster, seat: int) -> bytes:
        """Until the roster closes, it is whichever sits there. Empty if there is none."""
        return roster.named_keys[seat] or self._by_seat.get(seat) or roster.keys[seat]
