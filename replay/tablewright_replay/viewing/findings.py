"""What stops a replay, as one viewer may be told it."""

from dataclasses import replace
from typing import Final

from tablewright.facade.audit import Finding, Verdict
from tablewright.facade.rules import SPECTATOR, Viewer

WITHHELD: Final = "The cause may name hidden cards, so only a replay of all hands gives it."


def verdict_for(verdict: Verdict, viewer: Viewer) -> Verdict:
    """Neither "you hold JD" nor a card that was never laid is for every seat to read."""
    if viewer.sees_all:
        return verdict
    finding, unjudged = verdict.finding, verdict.unjudged
    return replace(
        verdict,
        finding=finding and replace(_without_action(finding), message=WITHHELD),
        unjudged=unjudged and _without_action(unjudged),
    )


def public_verdict(verdict: Verdict) -> Verdict:
    """For a command that shows no cards. Only a refused move can name any."""
    has_move = verdict.finding is not None and verdict.finding.move is not None
    return verdict_for(verdict, SPECTATOR) if verdict.is_live and has_move else verdict


def _without_action(finding: Finding) -> Finding:
    return replace(finding, move=finding.move and replace(finding.move, action=None))
