"""Which cards a review may rest on: none that were made up, and none that its reader may not see."""

from tablewright.facade.rules import Viewer, write_event
from tablewright_replay.renderers.critic import Critic
from tablewright_replay.viewing.recording import Recording


class Knowledge:
    """Its methods take the number of the position in which a seat is to move."""

    def __init__(self, recording: Recording, critic: Critic, viewer: Viewer) -> None:
        self._recording = recording
        self._viewer = viewer
        self._deal_of: list[int] = []
        """By position, the position at which the deal in play was made."""
        self._played_out: set[int] = set()
        deal = 0
        for number, position in enumerate(recording.positions):
            if critic.is_played_out(position.events):
                self._played_out.add(deal)
            if recording.ruleset.notation.start_of_deal(position.events) is not None:
                deal = number
            self._deal_of.append(deal)

    def has_hand(self, number: int, seat: int) -> bool:
        """False if the reader of a sheet has given this seat a card that the sheet never shows."""
        ruleset, known = self._recording.ruleset, self._recording.partial_deals[number]
        if known is None:
            return True
        events = self._recording.positions[self._deal_of[number]].events
        whole, viewer = events[ruleset.notation.start_of_deal(events) or 0], Viewer(seat)
        return write_event(ruleset, known, viewer) == write_event(ruleset, whole, viewer)

    def has_every_card(self, number: int) -> bool:
        """Hindsight tells of the other hands, so a seat gets it only once they are public."""
        is_public = self._recording.verdict.is_public() or self._deal_of[number] in self._played_out
        is_whole = self._recording.partial_deals[number] is None
        return is_whole and (is_public or self._viewer.sees_all)
