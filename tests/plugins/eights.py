"""A small shedding game with a layout, and words of its own for its moves and deals."""

from dataclasses import dataclass, field

from tablewright.plugin import Deal, Layout, Table

SUITS = {"clubs": "C", "diamonds": "D", "hearts": "H", "spades": "S"}


@dataclass
class Eights(Table):
    """All start with the same five cards, and the first to hold none wins.

    In turn, a seat plays a card of the suit that is called, or an eight and calls a suit, or a pair of
    anything. Or it draws, or bets a number from 1 to 12 on a number from 1 to 12, to no effect.
    """

    name = "eights"
    title = "Eights"
    player_counts = (2, 1, 3, 7, 16)
    verbs = ("play", "pair", "draw", "bet")

    hands: list[list[str]] = field(default_factory=list)
    pile: list[str] = field(default_factory=list)
    called: str = "C"
    moves: int = 0
    is_drawing: bool = False

    def start(self):
        self.hands = [["2C", "5D", "5D", "8H", "KS"] for _ in range(self.players)]

    def ending(self):
        return "OUT" if not all(self.hands) or self.moves == 40 else None

    def deal_due(self):
        if self.is_drawing:
            return Deal([rank + suit for rank in "39" for suit in "CDHS"], seat=self.turn())
        return None if self.pile else Deal(["3C", "4C"], face_up=True)

    def receive(self, items):
        if self.is_drawing:
            self.hands[self.turn()] += items
            self.is_drawing, self.moves = False, self.moves + 1
        else:
            self.pile = items

    def turn(self):
        return self.moves % self.players

    def legal_actions(self):
        hand = self.hands[self.turn()]
        for card in dict.fromkeys(hand):
            if card[0] == "8":
                yield from (f"play {card} {suit}" for suit in SUITS)
            elif card[1] == self.called:
                yield f"play {card}"
            if hand.count(card) > 1:
                yield f"pair {card} {card}"
        yield "draw"
        yield from (f"bet {stake} {on}" for stake in range(1, 13) for on in range(1, 13))

    def apply(self, action):
        verb, *words = action.split()
        self.is_drawing = verb == "draw"
        for word in words if verb != "bet" else []:
            self.called = SUITS.get(word, word[1])
            if word not in SUITS:
                self.hands[self.turn()].remove(word)
                self.pile.append(word)
        self.moves += not self.is_drawing

    def winners(self, resigned):
        return [seat for seat, hand in enumerate(self.hands) if not hand and seat != resigned]

    def view(self, seats):
        hands = [h if seat in seats else ["??"] * len(h) for seat, h in enumerate(self.hands)]
        return {"hands": hands, "pile": self.pile}

    @staticmethod
    def lay_out_view(view, events, seat, names):
        zones = [Layout.Hand("Hand", *each, ["play", "pair"]) for each in enumerate(view["hands"])]
        zones.append(Layout.Pile("<b>Pile</b> <0>", view["pile"][-1:], len(view["pile"][:-1])))
        return Layout(
            zones, "Play <i>or</i> draw.", {"draw": "Draw a card", "pair": "Lay the pair"}
        )

    @staticmethod
    def tell_move(action, seat, view, names):
        return f"cannot follow {view['pile'][-1]}" if action == "draw" else None

    @staticmethod
    def tell_deal(deal, names):
        if deal.seat is None:
            return None
        return f"{names[deal.seat]} picks up {' '.join(deal.items) or 'a card'}."
