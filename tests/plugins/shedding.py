"""Crazy Eights with only its rules and `sample`, and a script to play against.

Random play keeps drawing, and nothing is scored on the way, so a search gets little help from it.
"""

from collections import Counter
from dataclasses import dataclass, field

from tablewright.plugin import Deal, Event, Table

SUITS = {"clubs": "C", "diamonds": "D", "hearts": "H", "spades": "S"}
DECK = [rank + suit for suit in "CDHS" for rank in "23456789TJQKA"]


@dataclass
class CrazyEights(Table):
    """Play a card of the top card's rank or suit, or an eight and call a suit. The first out wins.

    A seat may always draw, and then moves again. With nothing left to draw, its turn passes.
    """

    name = "shedding"
    title = "Crazy Eights"
    player_counts = (2, 3, 4)
    verbs = ("play", "draw")

    hands: list[list[str]] = field(default_factory=list)
    stock: list[str] = field(default_factory=DECK.copy)
    discards: list[str] = field(default_factory=list)
    to_match: dict[str, str] = field(default_factory=dict)
    mover: int = 0
    is_drawing: bool = False

    def ending(self):
        return None if all(self.hands) else "WENT_OUT"

    def deal_due(self):
        if len(self.hands) < self.players:
            return Deal(self.stock, count=7 if self.players == 2 else 5, seat=len(self.hands))
        if not self.discards:
            return Deal(self.stock, face_up=True)
        return Deal(self.stock, seat=self.mover) if self.is_drawing else None

    def receive(self, items):
        self.stock = [card for card in self.stock if card not in items]
        if len(self.hands) < self.players:
            self.hands.append(items)
        elif not self.discards:
            self.discard(items[0], items[0][1])
        else:
            self.hands[self.mover] += items
            self.is_drawing = False

    def turn(self):
        return self.mover

    def legal_actions(self):
        actions = []
        for card in self.hands[self.mover]:
            if card[0] == "8":
                actions += [f"play {card} {suit}" for suit in SUITS]
            elif card[0] == self.to_match["rank"] or card[1] == self.to_match["suit"]:
                actions.append(f"play {card}")
        return [*actions, "draw"]

    def apply(self, action):
        verb, *words = action.split()
        if verb == "play":
            card = words[0]
            self.hands[self.mover].remove(card)
            self.discard(card, SUITS[words[1]] if card[0] == "8" else card[1])
        else:
            if not self.stock and len(self.discards) > 1:
                self.stock = sorted(self.discards[:-1], key=DECK.index)
                self.discards = self.discards[-1:]
                yield Event("reshuffled", {"cards": len(self.stock)})
            self.is_drawing = bool(self.stock)
        if not self.is_drawing:
            self.mover = (self.mover + 1) % self.players

    def discard(self, card, suit):
        self.discards.append(card)
        self.to_match = {"suit": suit, "rank": card[0]}

    def winners(self, resigned):
        seats = [seat for seat in range(self.players) if seat != resigned]
        fewest = min(len(self.hands[seat]) for seat in seats)
        return [seat for seat in seats if len(self.hands[seat]) == fewest]

    def view(self, seats):
        return {
            "hands": [hand if seat in seats else None for seat, hand in enumerate(self.hands)],
            "hand_sizes": [len(hand) for hand in self.hands],
            "stock_size": len(self.stock),
            "discards": self.discards,
            "to_match": self.to_match,
            "mover": self.mover,
        }

    def sample(self, view, seat, random):
        self.discards = list(view["discards"])
        self.to_match = dict(view["to_match"])
        self.mover = view["mover"]
        seen = {*self.discards, *view["hands"][seat]}
        unseen = [card for card in DECK if card not in seen]
        random.shuffle(unseen)
        for hand, size in zip(view["hands"], view["hand_sizes"], strict=True):
            self.hands.append([unseen.pop() for _ in range(size)] if hand is None else list(hand))
        self.stock = sorted(unseen, key=DECK.index)


def rival(view, seat, actions):
    """Play a card if you can. An eight is the last resort, and calls the longest suit."""
    plays = [action for action in actions if action != "draw"]
    plain = [action for action in plays if not action.startswith("play 8")]
    held = Counter(card[1] for card in view["hands"][seat] if card[0] != "8")
    if plain:
        return plain[0]
    return max(plays, key=lambda action: held[SUITS[action.split()[2]]], default="draw")
