"""What the standings keep of one game."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from tablewright.facade.audit import Link, Round, SignedGame, Verdict
from tablewright.facade.pepper import tricks_in_hand
from tablewright.v1.log_pb2 import Entry


class Hand(NamedTuple):
    """A hand of Pepper that was played to its end, or thrown in."""

    points: tuple[int, ...]
    """By side."""
    deal: bytes
    """An encoded `PepperEvent.Dealt`."""
    scoring: bytes = b""
    """An encoded `PepperEvent.HandScored`, or nothing if it was thrown in."""
    trump: int = 0


class GameResult(NamedTuple):
    names: list[str]
    """Of all its seats, the bots' too."""
    scores: list[int]
    winners: list[int]
    round: Round | None
    hands: list[Hand] | None
    """In the order of their deals. None unless it is Pepper, and in a round."""

    def side_of(self, seat: int) -> int:
        return seat % len(self.scores)


def result_of(game: SignedGame, verdict: Verdict) -> GameResult:
    hands = None
    if verdict.round is not None and verdict.ruleset == "pepper":
        hands = list(_hands(game.claim.chain, len(verdict.players), len(verdict.scores)))
    return GameResult(verdict.players, verdict.scores, verdict.winners, verdict.round, hands)


def _hands(chain: Sequence[Link], players: int, sides: int) -> Iterator[Hand]:
    """The audit has checked the entries' events, so the game need not be played again."""
    links, deal, trump = iter(chain), b"", 0
    cards_but_one = players * tricks_in_hand(players) - 1
    for link in links:
        for event in Entry.FromString(link.entry).events:
            pepper = event.pepper
            match pepper.WhichOneof("kind"):
                case "dealt":
                    deal = pepper.dealt.SerializeToString()
                case "thrown_in":
                    yield Hand((0,) * sides, deal)
                case "trump_named":
                    trump = pepper.trump_named.trump
                    # Each card takes an entry, and only the last has any news.
                    next(islice(links, cards_but_one, cards_but_one), None)
                case "hand_scored":
                    scored = pepper.hand_scored
                    yield Hand(tuple(scored.points), deal, scored.SerializeToString(), trump)
