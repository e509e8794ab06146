"""A game of Pepper, from deal to auction to tricks to score, and round again."""

from enum import IntEnum
from typing import Final

from tablewright.games.cards import (
    JOKER,
    Card,
    Cards,
    count,
    holds,
    lowest,
    mask_of,
    only,
    without_lowest,
)
from tablewright.games.pepper.actions import BY_ID, NAME_TRUMP, PLAY, SPEAK, NameTrump, Play, Speak
from tablewright.games.pepper.auction import Auction, AuctionCall, Bid
from tablewright.games.pepper.card_faults import must_follow, not_held
from tablewright.games.pepper.events import (
    CALLED,
    CARD_PLAYED,
    AuctionWon,
    Dealt,
    ThrownIn,
    TrickWon,
    TrumpNamed,
)
from tablewright.games.pepper.scoring import score_hand
from tablewright.games.pepper.table_rules import Rules, tricks_in_hand
from tablewright.games.pepper.tricks import PACK, Tricks, in_pack
from tablewright.games.refusal import Reason, Refusal
from tablewright.games.stream import Stream
from tablewright.games.table import Action, Ending, Event, Table, highest_sides
from tablewright.v1 import game_pb2, pepper_pb2

TARGET_REACHED: Final = Ending(game_pb2.ENDING_TARGET_REACHED)
HAND_LIMIT: Final = Ending(game_pb2.ENDING_HAND_LIMIT)


class Phase(IntEnum):
    AUCTION = pepper_pb2.PEPPER_PHASE_AUCTION
    TRUMP = pepper_pb2.PEPPER_PHASE_TRUMP
    PLAY = pepper_pb2.PEPPER_PHASE_PLAY
    BETWEEN_HANDS = pepper_pb2.PEPPER_PHASE_BETWEEN_HANDS


_AWAITED: Final = {
    Phase.AUCTION: "a bid or a pass",
    Phase.TRUMP: "the declarer's choice of trump",
    Phase.PLAY: "a card",
    Phase.BETWEEN_HANDS: "a deal",
}

_BID_IDS: Final = {bid: BY_ID.index(move) for bid, move in SPEAK.items()}
_TRUMP_IDS: Final = [BY_ID.index(move) for move in NAME_TRUMP.values()]
_CARD_IDS: Final = [BY_ID.index(PLAY[card]) if in_pack(card) else -1 for card in range(JOKER)]


class PepperTable(Table):
    def __init__(self, rules: Rules, players: int) -> None:
        self.rules = rules
        self.players = players
        self.scores = [0] * (3 if players == 3 else 2)
        self.hand_number = 0
        self.dealer = 0
        self.hands: list[Cards] = [0] * players
        self.auction: Auction | None = None
        """None between hands."""
        self.tricks: Tricks | None = None
        """None until trump is named."""

    def phase(self) -> Phase:
        if self.auction is None:
            return Phase.BETWEEN_HANDS
        if self.tricks is not None:
            return Phase.PLAY
        return Phase.TRUMP if self.auction.is_over else Phase.AUCTION

    def contract(self) -> AuctionCall | None:
        """The declarer and its bid, once the auction is over."""
        return self.auction.highest if self.auction is not None and self.auction.is_over else None

    def turn(self) -> int | None:
        if self.tricks is not None:
            return self.tricks.turn()
        if self.auction is None:
            return None
        contract = self.contract()
        return self.auction.turn if contract is None else contract.seat

    def ending(self) -> Ending | None:
        if self.auction is not None:
            return None
        if max(self.scores) >= self.rules.target_score:
            return TARGET_REACHED
        return HAND_LIMIT if self.hand_number >= self.rules.hand_limit else None

    def winners(self, resigned_seat: int | None) -> list[int]:
        return highest_sides(self, resigned_seat)

    def stage(self, moves: int) -> str:
        if self.tricks is not None:
            return f"hand {self.hand_number}, trick {len(self.tricks.finished) + 1}"
        if self.auction is None:
            return f"the deal of hand {self.hand_number + 1}"
        part = "the naming of trump" if self.auction.is_over else "the auction"
        return f"hand {self.hand_number}, {part}"

    def roll(self, stream: Stream) -> Event:
        """Cards go one at a time from the dealer's left. With two players a third hand comes last."""
        dealer = self._next_dealer() if self.hand_number else stream.below(self.players)
        pack = PACK.copy()
        cards = [stream.take(pack) for _ in PACK]
        piles = len(PACK) // tricks_in_hand(self.players)
        firsts = [(seat - dealer - 1) % self.players for seat in range(self.players)]
        return Dealt(dealer, [mask_of(cards[first::piles]) for first in firsts])

    def receive(self, chance: Event, events: list[Event]) -> None:
        assert isinstance(chance, Dealt)
        self._check_deal(chance)
        self.hand_number += 1
        self.dealer = chance.dealer
        self.hands = chance.hands.copy()
        self.auction = Auction(self.rules, self.players, self.dealer)
        events.append(chance)

    def legal_ids(self) -> list[int]:
        if self.tricks is not None:
            return _ids_of(self.tricks.playable(self.hands[self.tricks.turn()]))
        if self.auction is not None and not self.auction.is_over:
            return [_BID_IDS[bid] for bid in self.auction.legal_bids()]
        return _TRUMP_IDS.copy()

    def legal_actions(self, after: Action | None, limit: int) -> list[Action]:
        actions = [BY_ID[each] for each in self.legal_ids()]
        if after is not None:
            self.copy().apply(after, [])
            actions = actions[actions.index(after) + 1 :]
        return actions if len(actions) <= limit else actions[:limit]

    def apply(self, action: Action, events: list[Event]) -> None:
        auction, contract, tricks = self.auction, self.contract(), self.tricks
        if isinstance(action, Play) and contract is not None and tricks is not None:
            self._play(contract, tricks, action.card, events)
        elif isinstance(action, NameTrump) and contract is not None and tricks is None:
            self.tricks = Tricks(self.players, contract.seat, action.trump)
            events.append(TrumpNamed(contract.seat, action.trump))
        elif isinstance(action, Speak) and auction is not None and contract is None:
            self._speak(auction, action.bid, events)
        else:
            raise Refusal(Reason.WRONG_PHASE, f"The hand is waiting for {_AWAITED[self.phase()]}.")

    def copy(self) -> "PepperTable":
        twin = PepperTable(self.rules, self.players)
        twin.scores = self.scores
        twin.hand_number = self.hand_number
        twin.dealer = self.dealer
        twin.hands = self.hands.copy()
        auction = self.auction
        twin.auction = auction if auction is None or auction.is_over else auction.copy()
        twin.tricks = None if self.tricks is None else self.tricks.copy()
        return twin

    def _next_dealer(self) -> int:
        return (self.dealer + 1) % self.players

    def _check_deal(self, deal: Dealt) -> None:
        if not 0 <= deal.dealer < self.players:
            raise Refusal(Reason.IMPOSSIBLE_CHANCE, f"There is no seat {deal.dealer} to deal.")
        if self.hand_number and deal.dealer != self._next_dealer():
            raise Refusal(
                Reason.IMPOSSIBLE_CHANCE,
                f"The deal moves one seat clockwise, so seat {self._next_dealer()} deals now.",
            )
        size = tricks_in_hand(self.players)
        dealt: Cards = 0
        for hand in deal.hands:
            dealt |= hand
            if count(hand) != size:
                raise Refusal(Reason.IMPOSSIBLE_CHANCE, f"Each hand needs {size} different cards.")
        if len(deal.hands) != self.players or count(dealt) != size * self.players:
            raise Refusal(
                Reason.IMPOSSIBLE_CHANCE, f"A deal is {self.players} hands with no card twice."
            )

    def _speak(self, auction: Auction, bid: Bid, events: list[Event]) -> None:
        call = auction.call(bid)
        events.append(CALLED[call.seat][bid])
        if not auction.is_over:
            return
        if auction.highest is None:
            events.append(ThrownIn())
            self._end_hand()
        else:
            events.append(AuctionWon(auction.highest))

    def _play(self, contract: AuctionCall, tricks: Tricks, card: Card, events: list[Event]) -> None:
        seat = tricks.turn()
        hand = self.hands[seat]
        if not holds(hand, card):
            raise not_held(tricks, card)
        if not holds(tricks.playable(hand), card):
            raise must_follow(tricks, hand, card)
        self.hands[seat] = hand & ~only(card)
        events.append(CARD_PLAYED[seat][card])
        trick = tricks.add(card)
        if trick is None:
            return
        events.append(TrickWon(trick))
        if len(tricks.finished) == tricks_in_hand(self.players):
            scored = score_hand(contract, tricks.won(len(self.scores)))
            self.scores = [score + scored.points[side] for side, score in enumerate(self.scores)]
            events.append(scored)
            self._end_hand()

    def _end_hand(self) -> None:
        self.hands = [0] * self.players
        self.auction = None
        self.tricks = None


def _ids_of(cards: Cards) -> list[int]:
    ids = []
    while cards:
        ids.append(_CARD_IDS[lowest(cards)])
        cards = without_lowest(cards)
    return ids
