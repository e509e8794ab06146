"""The `PepperAction` and `PepperEvent` messages."""

from typing import Final

from mypy_extensions import i64

from tablewright.games.card_messages import write_hands
from tablewright.games.cards import Card, mask_of
from tablewright.games.pepper.actions import NAME_TRUMP, PLAY, SPEAK, NameTrump, Play, Speak
from tablewright.games.pepper.auction import CALLS, AuctionCall, Bid
from tablewright.games.pepper.events import (
    AuctionWon,
    Called,
    CardPlayed,
    Dealt,
    HandScored,
    TrickWon,
    TrumpNamed,
)
from tablewright.games.pepper.tricks import in_pack
from tablewright.games.refusal import Reason, Refusal
from tablewright.games.table import Action, Event, Viewer
from tablewright.v1.pepper_pb2 import PepperAction, PepperCall, PepperEvent, PepperTrick
from tablewright.wire.fields import Field
from tablewright.wire.reader import Reader
from tablewright.wire.writer import Writer

_BID: Final = Field(PepperAction, "bid")
_TRUMP: Final = Field(PepperAction, "trump")
_PLAY: Final = Field(PepperAction, "play")
_ACTIONS: Final = {"bid": SPEAK, "trump": NAME_TRUMP, "play": PLAY}

_TRICK_LEADER: Final = Field(PepperTrick, "leader")
_TRICK_CARDS: Final = Field(PepperTrick, "cards")
_TRICK_WINNER: Final = Field(PepperTrick, "winner")
_CALL_SEAT: Final = Field(PepperCall, "seat")
_CALL_BID: Final = Field(PepperCall, "bid")

_DEALT: Final = Field(PepperEvent, "dealt")
_DEALT_DEALER: Final = Field(PepperEvent.Dealt, "dealer")
_DEALT_HANDS: Final = Field(PepperEvent.Dealt, "hands")
_CALLED: Final = Field(PepperEvent, "called")
_AUCTION_WON: Final = Field(PepperEvent, "auction_won")
_THROWN_IN: Final = Field(PepperEvent, "thrown_in")
_NAMED: Final = Field(PepperEvent, "trump_named")
_NAMED_SEAT: Final = Field(PepperEvent.TrumpNamed, "seat")
_NAMED_TRUMP: Final = Field(PepperEvent.TrumpNamed, "trump")
_PLAYED: Final = Field(PepperEvent, "card_played")
_PLAYED_SEAT: Final = Field(PepperEvent.CardPlayed, "seat")
_PLAYED_CARD: Final = Field(PepperEvent.CardPlayed, "card")
_TRICK_WON: Final = Field(PepperEvent, "trick_won")
_SCORED: Final = Field(PepperEvent, "hand_scored")
_SCORED_CONTRACT: Final = Field(PepperEvent.HandScored, "contract")
_SCORED_MADE: Final = Field(PepperEvent.HandScored, "made")
_SCORED_TRICKS: Final = Field(PepperEvent.HandScored, "tricks_won")
_SCORED_POINTS: Final = Field(PepperEvent.HandScored, "points")


def read_action(message: PepperAction) -> Action:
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


def write_action(action: Action) -> bytes:
    if isinstance(action, Play):
        return _PLAY.number(action.card)
    if isinstance(action, Speak):
        return _BID.number(action.bid)
    assert isinstance(action, NameTrump)
    return _TRUMP.number(action.trump)


def write_call(out: Writer, field: Field, call: AuctionCall) -> None:
    start = out.begin(field)
    out.number(_CALL_SEAT, call.seat)
    out.number(_CALL_BID, call.bid)
    out.end(start)


def read_bids(message: Reader, calls: Field) -> list[Bid]:
    bids = []
    while (call := message.message(calls)) is not None:
        bids.append(call.number(_CALL_BID))
    return bids


def write_trick(
    out: Writer, field: Field, leader: i64, cards: list[Card], winner: int | None
) -> None:
    start = out.begin(field)
    out.number(_TRICK_LEADER, leader)
    out.numbers(_TRICK_CARDS, cards)
    if winner is not None:
        out.number(_TRICK_WINNER, winner)
    out.end(start)


def read_played(message: Reader, tricks: Field) -> list[Card]:
    played: list[Card] = []
    while (trick := message.message(tricks)) is not None:
        played.extend(trick.numbers(_TRICK_CARDS))
    return played


def read_chance(message: PepperEvent) -> Event | None:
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


def write_event(event: Event, viewer: Viewer) -> bytes:
    if isinstance(event, CardPlayed):
        return _PLAYED.data(_PLAYED_SEAT.number(event.seat) + _PLAYED_CARD.number(event.card))
    if isinstance(event, TrumpNamed):
        return _NAMED.data(_NAMED_SEAT.number(event.seat) + _NAMED_TRUMP.number(event.trump))
    out = Writer()
    if isinstance(event, Called):
        write_call(out, _CALLED, event.call)
    elif isinstance(event, TrickWon):
        write_trick(out, _TRICK_WON, event.trick.leader, event.trick.cards, event.trick.winner)
    elif isinstance(event, AuctionWon):
        write_call(out, _AUCTION_WON, event.contract)
    elif isinstance(event, Dealt):
        start = out.begin(_DEALT)
        out.number(_DEALT_DEALER, event.dealer)
        seen = [hand if viewer.sees(seat) else 0 for seat, hand in enumerate(event.hands)]
        write_hands(out, _DEALT_HANDS, seen)
        out.end(start)
    elif isinstance(event, HandScored):
        start = out.begin(_SCORED)
        write_call(out, _SCORED_CONTRACT, event.contract)
        out.number(_SCORED_MADE, event.made)
        out.numbers(_SCORED_TRICKS, event.tricks_won)
        out.numbers(_SCORED_POINTS, event.points)
        out.end(start)
    else:
        out.end(out.begin(_THROWN_IN))
    return out.finish()
