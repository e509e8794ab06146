"""Whose cards a review may rest on. A better move, a grade and even "forced" all tell of a hand."""

from enum import StrEnum

from tablewright.engine.views import write_event
from tablewright.games.table import ALL_SEEING, SPECTATOR, Viewer
from tablewright_replay.audit.verdict import Verdict
from tablewright_replay.renderers.critic import Critic
from tablewright_replay.viewing.recording import Recording


class Ungraded(StrEnum):
    FORCED = "forced"
    ENDING = "ending"
    UNKNOWN_CARDS = "unknown_cards"
    SECRET_CARDS = "secret_cards"


def reader_of(verdict: Verdict) -> Viewer:
    """If no seat is named. A sheet is plain text, so it keeps nothing from whoever has it."""
    return ALL_SEEING if verdict.finished or verdict.game_id is None else SPECTATOR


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
            if recording.ruleset.start_of_deal(position.events) is not None:
                deal = number
            self._deal_of.append(deal)

    def obstacle(self, number: int, seat: int) -> Ungraded | None:
        """Why this seat's move cannot be judged, if it cannot."""
        if not (self._viewer.sees(seat) or self._is_open(number)):
            return Ungraded.SECRET_CARDS
        return Ungraded.UNKNOWN_CARDS if self._is_made_up(number, seat) else None

    def has_every_card(self, number: int) -> bool:
        return self._is_open(number) and self._recording.partial_deals[number] is None

    def _is_open(self, number: int) -> bool:
        is_over = self._recording.verdict.finished or self._deal_of[number] in self._played_out
        return is_over or self._viewer.sees_all

    def _is_made_up(self, number: int, seat: int) -> bool:
        """Whether the reader of a sheet has given this seat a card that the sheet never shows."""
        ruleset, known = self._recording.ruleset, self._recording.partial_deals[number]
        if known is None:
            return False
        events = self._recording.positions[self._deal_of[number]].events
        whole = events[ruleset.start_of_deal(events) or 0]
        return write_event(ruleset, known, Viewer(seat)) != write_event(
            ruleset, whole, Viewer(seat)
        )
