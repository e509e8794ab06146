"""The `PepperAction` and `PepperEvent` messages. States and views have modules of their own."""

from typing import Any, Final

from tablewright.games.cards import JOKER, Card, mask_of
from tablewright.games.messages import Messages
from tablewright.games.pepper import state, view
from tablewright.games.pepper.actions import NAME_TRUMP, PLAY, SPEAK, NameTrump, Play, Speak
from tablewright.games.pepper.auction import CALLS
from tablewright.games.pepper.events import (
    AuctionWon,
    Called,
    CardPlayed,
    Dealt,
    HandScored,
    TrickWon,
    TrumpNamed,
)
from tablewright.games.pepper.table import PepperTable
from tablewright.games.pepper.tricks import in_pack
from tablewright.games.refusal import Reason, Refusal
from tablewright.games.table import Action, Event, Viewer
from tablewright.v1.pepper_pb2 import PepperAction, PepperEvent
from tablewright.wire import writers

_ACTIONS: Final = {"bid": SPEAK, "trump": NAME_TRUMP, "play": PLAY}


def _written(**arm: Any) -> bytes:
    return PepperAction(**arm).SerializeToString()


_BIDS: Final = {bid: _written(bid=bid) for bid in SPEAK}
_TRUMPS: Final = {trump: _written(trump=trump) for trump in NAME_TRUMP}
_PLAYS: Final = {card: _written(play=card) for card in PLAY}


def _card_played(seat: int, card: int) -> bytes:
    played = writers.pepper_event_card_played(seat=seat, card=card)
    return writers.pepper_event("card_played", played)


_CARDS_PLAYED: Final = [
    [_card_played(seat, card) for card in range(JOKER)] for seat in range(len(CALLS))
]


class PepperMessages(Messages[PepperTable]):
    def read_state(self, written: bytes) -> PepperTable:
        return state.read_state(written)

    def write_state(self, table: PepperTable) -> bytes:
        return state.write_state(table)

    def write_view(self, table: PepperTable, viewer: Viewer) -> bytes:
        return view.write_view(table, viewer)

    def read_action(self, message: PepperAction) -> Action:
        kind = message.WhichOneof("kind")
        if kind is None:
            raise Refusal(
                Reason.MALFORMED_ACTION, "The action is empty. Give a bid, a trump or a card."
            )
        value: int = getattr(message, kind)
        action = _ACTIONS[kind].get(value)
        if action is None:
            raise Refusal(Reason.MALFORMED_ACTION, f"{value} is not a known value for `{kind}`.")
        return action

    def write_action(self, action: Action) -> bytes:
        if isinstance(action, Play):
            return _PLAYS[action.card]
        if isinstance(action, Speak):
            # A bid that no table allows is not listed.
            return _BIDS.get(action.bid) or _written(bid=0)
        assert isinstance(action, NameTrump)
        return _TRUMPS[action.trump]

    def read_chance(self, message: PepperEvent) -> Event | None:
        if not message.HasField("dealt"):
            return None
        if not 0 <= message.dealt.dealer < len(message.dealt.hands) <= len(CALLS):
            raise Refusal(
                Reason.IMPOSSIBLE_CHANCE, "A deal needs a hand for each seat, and one to deal."
            )
        hands = []
        for hand in message.dealt.hands:
            cards: list[Card] = list(hand.cards)
            if not all(in_pack(card) for card in cards) or len(set(cards)) != len(cards):
                raise Refusal(
                    Reason.IMPOSSIBLE_CHANCE, "A hand must be different cards from nine to ace."
                )
            hands.append(mask_of(cards))
        return Dealt(message.dealt.dealer, hands)

    def write_event(self, event: Event, viewer: Viewer) -> bytes:
        if isinstance(event, CardPlayed):
            return _CARDS_PLAYED[event.seat][event.card]
        if isinstance(event, TrickWon):
            return writers.pepper_event("trick_won", view.write_trick(event.trick))
        if isinstance(event, Called):
            return writers.pepper_event("called", view.write_call(event.call))
        if isinstance(event, AuctionWon):
            return writers.pepper_event("auction_won", view.write_call(event.contract))
        if isinstance(event, TrumpNamed):
            named = writers.pepper_event_trump_named(seat=event.seat, trump=event.trump)
            return writers.pepper_event("trump_named", named)
        if isinstance(event, Dealt):
            seen = [hand if viewer.sees(seat) else 0 for seat, hand in enumerate(event.hands)]
            dealt = writers.pepper_event_dealt(dealer=event.dealer, hands=state.write_hands(seen))
            return writers.pepper_event("dealt", dealt)
        if isinstance(event, HandScored):
            scored = writers.pepper_event_hand_scored(
                contract=view.write_call(event.contract),
                made=event.made,
                tricks_won=event.tricks_won,
                points=event.points,
            )
            return writers.pepper_event("hand_scored", scored)
        return writers.pepper_event("thrown_in", b"")
