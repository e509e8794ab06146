"""Checking the players' signatures in a game's entries."""

from tablewright.checks.flaws import Flaw
from tablewright.games.refusal import Refusal
from tablewright.match.deeds import BY_SEAT, Deed
from tablewright.match.match import Match
from tablewright.record.player_signatures import check_signature
from tablewright.record.spellings import spells


class Signatures:
    """For a game in which players sign, from its first entry on."""

    def __init__(self, game_id: str, commitment: bytes) -> None:
        self._game_id = game_id
        self._commitment = commitment
        self._digests: list[bytes] = []

    def check(self, before: Match, deed: Deed) -> None:
        """It comes before the rules, so that no player is blamed for an illegal move that is forged.

        A signature that has no seat or position to be checked against is left for the match to refuse.
        """
        roster, seat, signed = before.roster, deed.seat, deed.signed
        if roster is None or seat is None or signed is None or deed.sender != BY_SEAT:
            return
        if 0 <= seat < len(roster.keys) and 0 <= signed.answers < len(self._digests):
            digest = self._digests[signed.answers]
            check_signature(self._game_id, self._commitment, digest, roster, deed)
            if not spells(signed.spelling, before.game.ruleset, deed.action):
                raise Refusal(
                    Flaw.ALTERED_ACTION, f"The action is not the one that seat {seat} has signed."
                )

    def note(self, digest: bytes) -> None:
        """That of each sound entry in turn."""
        self._digests.append(digest)
