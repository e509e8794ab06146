"""Pepper in the standings. A hand keeps its `Dealt` event and, unless thrown in, its `HandScored`."""

from collections.abc import Iterator, Sequence
from itertools import islice

from tablewright.facade.audit import Link
from tablewright.facade.commands import counted
from tablewright.facade.pepper import call_name, tricks_in_hand, trump_name
from tablewright.v1.log_pb2 import Entry
from tablewright.v1.pepper_pb2 import PepperEvent
from tablewright_replay.renderers.duplicate import Duplicate, Hand


class PepperDuplicate(Duplicate):
    def hands(self, chain: Sequence[Link], players: int, sides: int) -> Iterator[Hand]:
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

    def dealt(self, hand: Hand) -> tuple[int, list[Sequence[int]]]:
        deal = PepperEvent.Dealt.FromString(hand.deal)
        return deal.dealer, [held.cards for held in deal.hands]

    def summary(self, hand: Hand) -> tuple[int | None, str]:
        if not hand.scoring:
            return None, "Thrown in."
        scored = PepperEvent.HandScored.FromString(hand.scoring)
        seat, bid = scored.contract.seat, call_name(scored.contract.bid)
        tricks = counted(scored.tricks_won[seat % len(hand.points)], "trick")
        ending = "." if scored.made else ": set."
        return seat, f"bid {bid} in {trump_name(hand.trump)}, and won {tricks}{ending}"
