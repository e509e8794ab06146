"""A game of Hearts. Each hand is dealt, passed and played, until a score reaches the target."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations
from random import Random
from typing import Any

from tablewright.plugin import Deal, Event, Illegal, Table, TableRule
from tablewright_hearts import learning, showing
from tablewright_hearts.bot import card_to_play, danger
from tablewright_hearts.sampling import possible_holders, share_out
from tablewright_hearts.tricks import (
    DECK,
    SEATS,
    Trick,
    fault,
    in_order,
    passed_to,
    played_by,
    plays,
    points_taken,
    read_card,
)

DIRECTIONS = ["left", "right", "across", "none"]
MOON = 26


def no_cards() -> list[list[str]]:
    return [[] for _ in SEATS]


def need(condition: bool, rule: str) -> None:
    if not condition:
        raise ValueError(rule)


@dataclass
class Hearts(Table):
    name = "hearts"
    title = "Hearts"
    player_counts = (4,)
    verbs = ("pass", "play")
    secret_verbs = ("pass",)
    table_rules = (TableRule("target_score", 100, "The score that ends the game.", range(1, 1001)),)
    how_to_play = showing.HOW_TO_PLAY

    hand_number: int = 1
    hands: list[list[str]] = field(default_factory=no_cards)
    passed: list[list[str]] = field(default_factory=no_cards)
    """By the seat that chose them. They stay in its hand until all four have chosen."""
    tricks: list[Trick] = field(default_factory=list)
    """Empty until the cards have been passed. The last is the one being played."""

    def direction(self) -> str:
        return DIRECTIONS[(self.hand_number - 1) % 4]

    def receiver(self, seat: int) -> int:
        return passed_to(seat, self.direction())

    def ending(self) -> str | None:
        return "TARGET_REACHED" if max(self.scores) >= self.rules["target_score"] else None

    def winners(self, resigned: int | None) -> list[int]:
        seats = [seat for seat in SEATS if seat != resigned]
        lowest = min(self.scores[seat] for seat in seats)
        return [seat for seat in seats if self.scores[seat] == lowest]

    def deal_due(self) -> Deal | None:
        if self.tricks or all(self.hands):
            return None
        stock = [card for card in DECK if not any(card in hand for hand in self.hands)]
        return Deal(stock, count=13, seat=self.hands.index([]))

    def receive(self, items: list[str]) -> Iterator[Event]:
        self.hands[self.hands.index([])] = items
        if all(self.hands) and self.direction() == "none":
            yield self._open_play()

    def turn(self) -> int:
        if not self.tricks:
            return self.passed.index([])
        return self.tricks[-1].seat_of(len(self.tricks[-1].cards))

    def legal_actions(self) -> list[str]:
        hand = self.hands[self.turn()]
        if not self.tricks:
            return [f"pass {' '.join(cards)}" for cards in combinations(hand, 3)]
        return [f"play {card}" for card in hand if not fault(card, hand, self.tricks)]

    def why_not(self, action: str) -> Illegal | None:
        verb, *cards = action.split()
        hand = self.hands[self.turn()]
        due = "play" if self.tricks else "pass"
        if verb != due:
            return Illegal("WRONG_PHASE", f"It is time to {due}.")
        if verb == "play":
            return fault(cards[0], hand, self.tricks)
        lacking = [card for card in cards if card not in hand]
        return Illegal("CARD_NOT_HELD", f"You do not hold {lacking[0]}.")

    def apply(self, action: str) -> Iterator[Event]:
        verb, *cards = action.split()
        return self._pass(cards) if verb == "pass" else self._play(cards[0])

    def _pass(self, cards: list[str]) -> Iterator[Event]:
        self.passed[self.turn()] = cards
        if not all(self.passed):
            return
        for seat, given in enumerate(self.passed):
            receiver = self.receiver(seat)
            self.hands[seat] = [card for card in self.hands[seat] if card not in given]
            self.hands[receiver] = in_order(self.hands[receiver] + given)
            yield Event("received", {"cards": given}, receiver, private=True)
        yield self._open_play()

    def _open_play(self) -> Event:
        [leader] = [seat for seat in SEATS if "2C" in self.hands[seat]]
        self.tricks = [Trick(leader, [])]
        return Event("first_leader", seat=leader)

    def _play(self, card: str) -> Iterator[Event]:
        trick = self.tricks[-1]
        self.hands[self.turn()].remove(card)
        trick.cards.append(card)
        if len(trick.cards) < 4:
            return
        yield Event("trick_won", {"cards": trick.cards}, trick.winner())
        if any(self.hands):
            self.tricks.append(Trick(trick.winner(), []))
        else:
            yield from self._score_hand()

    def _score_hand(self) -> Iterator[Event]:
        taken = points_taken(self.tricks)
        if MOON in taken:
            yield Event("moon_shot", seat=taken.index(MOON))
            taken = [MOON - each for each in taken]
        self.scores = [score + each for score, each in zip(self.scores, taken, strict=True)]
        yield Event("hand_scored", {"points": taken})
        if not self.ending():
            self.hand_number += 1
            self.passed, self.tricks = no_cards(), []

    def view(self, seats: Collection[int]) -> dict[str, Any]:
        def knows_pass(seat: int) -> bool:
            has_arrived = bool(self.tricks) and self.receiver(seat) in seats
            return seat in seats or has_arrived or not self.passed[seat]

        return {
            "hand_number": self.hand_number,
            "direction": self.direction(),
            "hands": [self.hands[seat] if seat in seats else None for seat in SEATS],
            "hand_sizes": [len(hand) for hand in self.hands],
            "passed": [self.passed[seat] if knows_pass(seat) else None for seat in SEATS],
            "tricks": [{"leader": trick.leader, "cards": trick.cards} for trick in self.tricks],
            "points": points_taken(self.tricks),
            "scores": self.scores,
            "target_score": self.rules["target_score"],
        }

    def check(self) -> None:
        self._check_sizes()
        held = [self.hands[seat] + played_by(seat, self.tricks) for seat in SEATS]
        need(all(len(cards) == 13 for cards in held), "each seat is dealt 13 cards")
        need(set(DECK) == set().union(*held), "each card of the deck is dealt once")
        need(all(hand == in_order(hand) for hand in self.hands), "a hand is sorted, from 2C to AS")
        self._check_passes(held)
        self._check_tricks(held)

    def _check_sizes(self) -> None:
        """This comes first, so that a huge state or view costs little."""
        need(self.hand_number > 0 and min(self.scores) >= 0, "hands count from 1, scores from 0")
        need(len(self.hands) == 4 and len(self.tricks) <= 13, "a deal is 4 hands and 13 tricks")
        need(all(len(trick.cards) <= 4 for trick in self.tricks), "a trick has four cards")

    def _check_passes(self, held: list[list[str]]) -> None:
        sizes = [len(cards) for cards in self.passed]
        if self.direction() == "none":
            need(sizes == [0] * 4 and bool(self.tricks), "every fourth hand begins with a trick")
        else:
            count = 4 if self.tricks else min(3, sizes.count(3))
            need(sizes == [3] * count + [0] * (4 - count), "each seat in turn passes three cards")
        for seat, cards in enumerate(self.passed):
            holder = self.receiver(seat) if self.tricks else seat
            need(cards == in_order(set(cards) & set(held[holder])), "a passed card is misplaced")

    def _check_tricks(self, held: list[list[str]]) -> None:
        if not self.tricks:
            return
        *earlier, last = self.tricks
        need(all(len(trick.cards) == 4 for trick in earlier), "an earlier trick is unfinished")
        need(len(last.cards) < 4 or bool(self.ending()), "the last trick is the one being played")
        leaders = [seat for seat in SEATS if "2C" in held[seat]] + [t.winner() for t in earlier]
        need([trick.leader for trick in self.tricks] == leaders, "a trick has the wrong leader")
        for seat, card, before in plays(self.tricks):
            need(not fault(card, held[seat], before), f"{card} was played against the rules")
            held[seat].remove(card)

    @staticmethod
    def read_words(verb: str, words: list[str]) -> list[str]:
        cards = in_order(map(read_card, words))
        if verb == "pass" and not len(cards) == len(set(cards)) == 3:
            raise ValueError("A pass is three different cards")
        if verb == "play" and len(cards) != 1:
            raise ValueError("A play is one card")
        return cards

    @staticmethod
    def suggest(view: Mapping[str, Any], seat: int, actions: list[str]) -> str:
        if not view["tricks"]:
            worst = sorted(view["hands"][seat], key=danger)[-3:]
            return f"pass {' '.join(in_order(worst))}"
        cards = [action.removeprefix("play ") for action in actions]
        return f"play {card_to_play(cards, Trick(**view['tricks'][-1]))}"

    def sample(self, view: Mapping[str, Any], seat: int, random: Random) -> None:
        self.hand_number = view["hand_number"]
        self.tricks = [Trick(**trick) for trick in view["tricks"]]
        self._check_sizes()
        played = [card for _, card, _ in plays(self.tricks)]
        holders = possible_holders([card for card in DECK if card not in played], self.tricks)
        known = dict.fromkeys(view["hands"][seat], seat)
        if self.tricks:
            known |= dict.fromkeys(view["passed"][seat], self.receiver(seat))
            known["2C"] = self.tricks[0].leader
        holders |= {card: {holder} for card, holder in known.items() if card in holders}
        self.hands = [in_order(hand) for hand in share_out(holders, view["hand_sizes"], random)]
        for giver, cards in enumerate(view["passed"]):
            holder = self.receiver(giver) if self.tricks else giver
            held = self.hands[holder] + played_by(holder, self.tricks)
            self.passed[giver] = in_order(random.sample(held, 3)) if cards is None else cards

    every_action = staticmethod(learning.every_action)
    encode_view = staticmethod(learning.encode_view)
    picture = staticmethod(showing.picture)
    lay_out_view = staticmethod(showing.lay_out_view)
    tell_move = staticmethod(showing.tell_move)
    tell = staticmethod(showing.tell)
