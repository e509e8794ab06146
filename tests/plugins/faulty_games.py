"""A few sound games, and versions of them that each have one fault for the kit to find."""

import random
import time
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

from tablewright.plugin import Deal, Event, Illegal, Layout, Table
from tests.plugins.liars import LiarsDice
from tests.plugins.quitters import Quitters

DECK = list("ABCDEFGHIJKLMN")
GAMES = {}


def game(kind):
    kind.name = kind.__name__.lower()
    GAMES[kind.name] = f"{__name__}:{kind.__name__}"
    return kind


@game
@dataclass
class Sound(Table):
    """One card is put aside, and each seat gets three. All choose one in secret, and the last letter wins."""

    title = "Letters"
    player_counts = (2, 3)
    verbs = ("choose",)
    secret_verbs = ("choose",)

    aside: str = ""
    hands: list[list[str]] = field(default_factory=list)
    chosen: list[str] = field(default_factory=list)

    def ending(self):
        return "ALL_PLAYED" if sum(self.scores) == 3 else None

    def deal_due(self):
        if not self.aside:
            return Deal(DECK)
        if len(self.hands) == self.players:
            return None
        gone = "".join([self.aside, *map("".join, self.hands)])
        return Deal([card for card in DECK if card not in gone], 3, len(self.hands))

    def receive(self, items):
        if self.aside:
            self.hands.append(items)
        else:
            [self.aside] = items

    def turn(self):
        return len(self.chosen)

    def legal_actions(self):
        return [f"choose {card}" for card in self.hands[self.turn()]]

    def apply(self, action):
        seat, card = self.turn(), action[-1]
        self.hands[seat].remove(card)
        self.chosen.append(card)
        yield Event("left", {"cards": self.hands[seat]}, seat, private=True)
        if len(self.chosen) == self.players:
            yield Event("shown", {"cards": self.chosen})
            self.scores[self.chosen.index(max(self.chosen))] += 1
            self.chosen = []

    def winners(self, resigned):
        seats = [seat for seat in range(self.players) if seat != resigned]
        return [seat for seat in seats if self.scores[seat] == max(self.scores[s] for s in seats)]

    def view(self, seats):
        return {"hands": [hand if s in seats else len(hand) for s, hand in enumerate(self.hands)]}


@game
class SoundWithExtras(Sound):
    """It prints, caches what follows from its fields, has a line break in an event, samples and learns."""

    @cached_property
    def everyone(self):
        return range(self.players)

    def apply(self, action):
        print(action, self.everyone)
        return [*super().apply(action), Event("chanted", {"verse": "one\ntwo"})]

    def view(self, seats):
        chosen = [card if seat in seats else None for seat, card in enumerate(self.chosen)]
        return super().view(seats) | {"chosen": chosen}

    def sample(self, view, seat, random):
        unseen = [card for card in DECK if card not in view["hands"][seat] + view["chosen"]]
        random.shuffle(unseen)
        self.aside = unseen.pop()
        self.chosen = [card or unseen.pop() for card in view["chosen"]]
        for hand in view["hands"]:
            self.hands.append(
                hand if isinstance(hand, list) else [unseen.pop() for _ in range(hand)]
            )

    def every_action(self):
        return [f"choose {card}" for card in DECK]

    @staticmethod
    def encode_view(view, seat):
        return [1 if card in view["hands"][seat] else -0.5 for card in DECK]


@game
class SoundDice(Quitters):
    """Its dice are put back, and it goes on without a seat."""

    player_counts = (2, 3)

    def start(self):
        super().start()
        self.dice_left = [2] * self.players


@game
@dataclass
class SoundClimb(Table):
    """It ends after 30 steps in a row. Random play would slip a billion times first."""

    title = "Climb"
    player_counts = (2, 3)
    verbs = ("step", "slip")

    height: int = 0

    def ending(self):
        return "AT_THE_TOP" if self.height == 30 else None

    def deal_due(self):
        return None

    def receive(self, items):
        pass

    def turn(self):
        return self.height % self.players

    def legal_actions(self):
        return ["slip", "step"]

    def apply(self, action):
        self.height = self.height + 1 if action == self.way_up() else 0

    def way_up(self):
        return "step"

    def winners(self, resigned):
        return [seat for seat in range(self.players) if seat != resigned]

    def view(self, seats):
        return {"way_up": self.way_up()}


@game
class SoundZigzag(SoundClimb):
    """Only a player who reads the view gets to the top."""

    def way_up(self):
        return self.verbs[self.height % 2]


@game
class ViewShowsEveryHand(Sound):
    def view(self, seats):
        return {"hands": self.hands}


@game
class ViewShowsTheNextHand(Sound):
    def view(self, seats):
        return super().view([*seats, *(seat + 1 for seat in seats)])


@game
class SpectatorSeesAll(Sound):
    def view(self, seats):
        return super().view(seats or range(self.players))


@game
class ViewShowsTheCardAside(Sound):
    def view(self, seats):
        return super().view(seats) | {"aside": self.aside}


@game
class ViewShowsASecretChoice(Sound):
    def view(self, seats):
        return super().view(seats) | {"chosen": self.chosen}


@game
class ViewHintsAtOneCard(Sound):
    def view(self, seats):
        return super().view(seats) | {"best_is_out": any("N" in hand for hand in self.hands)}


@game
class ViewLeaksInTheLastRound(Sound):
    def view(self, seats):
        return super().view(range(self.players) if sum(self.scores) == 2 else seats)


@game
class ViewLeaksToOneSeatLate(SoundWithExtras):
    """It shows for one move, in a game that seat 1 leads by two."""

    def view(self, seats):
        leaks = 1 in seats and self.scores[:2] == [0, 2] and not self.chosen
        return super().view(seats) | {"hint": self.aside if leaks else None}


@game
class EventLeaksToOneSeatLate(Sound):
    def apply(self, action):
        yield from super().apply(action)
        if self.scores[:2] == [0, 2] and not self.chosen:
            yield Event("hinted", {"hint": self.aside}, 1, private=True)


@game
class EventIsNotPrivate(Sound):
    def apply(self, action):
        return [Event(each.name, each.data, each.seat) for each in super().apply(action)]


@game
class EventOfADealLeaks(Sound):
    def receive(self, items):
        super().receive(items)
        return [Event("dealt", {"highest": items[-1]})]


@game
class RefusalSaysWhoHoldsACard(Sound):
    def why_not(self, action):
        is_held = any(action[-1] in hand for hand in self.hands)
        return Illegal("CARD_NOT_HELD", "Another seat has it." if is_held else "Nobody has it.")


@game
class ActionsDependOnAHiddenCard(Sound):
    def legal_actions(self):
        return sorted(super().legal_actions(), reverse=self.aside < "H")


@game
class BotPeeks(Sound):
    def legal_actions(self):
        BotPeeks.peeked = self.aside
        return super().legal_actions()

    @staticmethod
    def suggest(view, seat, actions):
        return actions[0 if BotPeeks.peeked < "H" else -1]


@game
class ShufflesByItself(Sound):
    def receive(self, items):
        super().receive(random.sample(items, len(items)))


@game
class ReadsTheClock(Sound):
    def apply(self, action):
        return [*super().apply(action), Event("timed", {"at": str(time.perf_counter_ns())})]


@game
class BotIsRandom(Sound):
    @staticmethod
    def suggest(view, seat, actions):
        return random.choice(actions)


@game
class KeepsStateInItsClass(Sound):
    """It is cleared for each game, so a server would go wrong only with two games at once."""

    def start(self):
        KeepsStateInItsClass.moves = 0

    def apply(self, action):
        KeepsStateInItsClass.moves += 1
        return [*super().apply(action), Event("counted", {"moves": self.moves})]


@game
class LoopsOverASet(Sound):
    def legal_actions(self):
        return list(set(super().legal_actions()))


@game
class SetsAnAttributeInAMove(Sound):
    def apply(self, action):
        self.last_action = action
        return super().apply(action)


@game
class SetsAnAttributeInADeal(Sound):
    def receive(self, items):
        self.last_deal = items
        super().receive(items)


@game
class SetsAnAttributeAtTheStart(Sound):
    def start(self):
        self.dealer = 0


@game
@dataclass
class OutgrowsItsState(Sound):
    state_size = 400
    diary: str = ""

    def apply(self, action):
        self.diary += action * 8
        return super().apply(action)


@game
class CheckIsTooStrict(Sound):
    def check(self):
        if len({len(hand) for hand in self.hands}) > 1:
            raise ValueError("the hands differ in size")


@game
class ListsAnActionTwice(Sound):
    def legal_actions(self):
        return super().legal_actions() * 2


@game
class AcceptsWhatItDoesNotList(Sound):
    class Lenient(list):
        def __contains__(self, action):
            return True

    def legal_actions(self):
        return self.Lenient(super().legal_actions())

    def apply(self, action):
        listed = super().legal_actions()
        return super().apply(action if action in listed else listed[0])


@game
class SpellsActionsTwoWays(Sound):
    @staticmethod
    def read_words(verb, words):
        return words if verb == "deal" else [word.lower() for word in words]


@game
class CrashesOnAMissingWord(Sound):
    @staticmethod
    def read_words(verb, words):
        return [words[0].upper(), *words[1:]]


@game
class CrashesWhileRefusing(Sound):
    def why_not(self, action):
        return Illegal("CARD_NOT_HELD", f"You do not hold {action.split()[1]}.")


@game
class CannotReadItsDeals(Sound):
    @staticmethod
    def read_words(verb, words):
        if len(words) != 1:
            raise ValueError("Name one card")
        return words


@game
class ResignerWins(Sound):
    def winners(self, resigned):
        return super().winners(None)


@game
class LeavesASeatStuck(Sound):
    def ending(self):
        return None


@game
class NeverEnds(Sound):
    def apply(self, action):
        pass


@game
class SampleForgetsTheChoices(SoundWithExtras):
    def sample(self, view, seat, random):
        super().sample(view, seat, random)
        self.chosen = []


@game
class SampleCopiesOneCard(SoundWithExtras):
    def sample(self, view, seat, random):
        super().sample(view, seat, random)
        for holder, hand in enumerate(self.hands):
            if holder != seat:
                hand[:] = hand[:1] * len(hand)


@game
class SampleDealsTheSeatsOwnCard(SoundWithExtras):
    """Just now and then, since it forgets to take them out of the deck."""

    def sample(self, view, seat, random):
        super().sample(view, seat, random)
        self.aside = random.choice([self.aside, self.aside, *self.hands[seat][:1]])


@game
class SoundButCredulous(LiarsDice):
    """Its `sample` believes the last bid. So many of one face are unlikely, but they can be rolled."""

    def sample(self, view, seat, random):
        super().sample(view, seat, random)
        for holder, cup in enumerate(self.cups):
            if holder != seat and self.bids:
                cup[:] = [self.bids[-1][2]] * len(cup)


@game
class SampleIgnoresRandom(SoundWithExtras):
    def sample(self, view, seat, random):
        super().sample(view, seat, Random(0))


@game
class SampleHasItsOwnRandom(SoundWithExtras):
    def sample(self, view, seat, random):
        super().sample(view, seat, Random())


@game
@dataclass
class SampleGivesAnotherTurn(SoundWithExtras):
    leader: int = 0

    def start(self):
        self.leader = 1

    def sample(self, view, seat, random):
        super().sample(view, seat, random)
        self.leader = 0

    def turn(self):
        return super().turn() if self.leader else 0


@game
@dataclass
class SampleGivesOtherActions(SoundWithExtras):
    """The view does not say that a seat may choose only its first card."""

    is_forced: bool = False

    def receive(self, items):
        self.is_forced = True
        super().receive(items)

    def legal_actions(self):
        return super().legal_actions()[: 1 if self.is_forced else None]


@game
class SampleCannotBePlayedOn(SoundWithExtras):
    def sample(self, view, seat, random):
        super().sample(view, seat, random)
        self.aside = self.aside.lower()

    def apply(self, action):
        DECK.index(self.aside)
        return super().apply(action)


@game
class BotChoosesNoLegalAction(Sound):
    @staticmethod
    def suggest(view, seat, actions):
        return "choose Z"


@game
class OverflowsInALongAuction(LiarsDice):
    """Random bids leap, so a round seldom has ten. It can have 120, which are listed here by face."""

    state_size = 400

    def legal_actions(self):
        return sorted(super().legal_actions(), key=lambda action: action[-1])


@game
class ViewTellsOfAPair(SoundDice):
    """No swap of faces would show it."""

    def view(self, seats):
        return super().view(seats) | {"pair": any(len(set(cup)) < len(cup) for cup in self.cups)}


@game
class LeavingShowsTheOthersDice(SoundDice):
    def go_on_without(self, seat):
        yield Event("left", {"cups": self.cups})
        yield from super().go_on_without(seat)


@game
class LeavingOutOfTurnKeepsTheSeatIn(SoundDice):
    def go_on_without(self, seat):
        return super().go_on_without(seat) if seat == self.mover else None


@game
class LeavingOnAnEmptyCupCrashes(SoundDice):
    def go_on_without(self, seat):
        self.cups[seat].pop()
        return super().go_on_without(seat)


@game
class LeavingSetsAnAttribute(SoundDice):
    def go_on_without(self, seat):
        self.gone = seat
        return super().go_on_without(seat)


@game
class LeaverWins(SoundDice):
    def winners(self, resigned):
        return [seat for seat in range(self.players) if seat != resigned]


@game
@dataclass
class SampleForgetsWhoLeft(SoundDice):
    gone: list[int] = field(default_factory=list)

    def go_on_without(self, seat):
        self.gone.append(seat)
        return super().go_on_without(seat)

    def view(self, seats):
        return super().view(seats) | {"gone": self.gone}


@game
class EveryActionLacksOne(SoundWithExtras):
    def every_action(self):
        return super().every_action()[:-1]


@game
class EveryActionRepeatsOne(SoundWithExtras):
    def every_action(self):
        return [*super().every_action(), "choose A"]


@game
class EveryActionIsASet(SoundWithExtras):
    def every_action(self):
        return set(super().every_action())


@game
class EncodingShrinksWithTheHand(SoundWithExtras):
    @staticmethod
    def encode_view(view, seat):
        return [DECK.index(card) / len(DECK) for card in view["hands"][seat]]


@game
class EncodingCountsCards(SoundWithExtras):
    @staticmethod
    def encode_view(view, seat):
        return [0.0, len(view["hands"][seat])]


@game
class PictureNeedsEveryHand(Sound):
    @staticmethod
    def picture(view, names):
        return [" ".join(hand) for hand in view["hands"]]


@game
class TellNeedsPrivateData(Sound):
    @staticmethod
    def tell(event, names):
        return " ".join(event.data["cards"])


@game
class LayoutNeedsASeat(Sound):
    @staticmethod
    def lay_out_view(view, events, seat, names):
        return Layout([Layout.Hand("Hand", seat, [])])


@game
class LayoutNeedsEveryHand(Sound):
    @staticmethod
    def lay_out_view(view, events, seat, names):
        return Layout([Layout.Pile("Hand", list(hand)) for hand in view["hands"]])


@game
class LayoutHasASentenceForAnItem(Sound):
    @staticmethod
    def lay_out_view(view, events, seat, names):
        return Layout([Layout.Pile("Aside", ["face down"])])


@game
class LayoutNamesAnUnknownVerb(Sound):
    @staticmethod
    def lay_out_view(view, events, seat, names):
        return Layout([Layout.Hand("Hand", 0, [], ["play"])])


@game
class LayoutCountsForTwo(Sound):
    @staticmethod
    def lay_out_view(view, events, seat, names):
        return Layout([Layout.Counter("Won", [0, 0])])


@game
class TellMoveNeedsTheSecret(Sound):
    @staticmethod
    def tell_move(action, seat, view, names):
        return f"chooses {action.split()[1]}"


@game
class TellMoveGivesTwoLines(Sound):
    @staticmethod
    def tell_move(action, seat, view, names):
        return "chooses\na card"


@game
class TellDealNeedsASeat(Sound):
    @staticmethod
    def tell_deal(deal, names):
        return f"{names[deal.seat]} is dealt to."


@game
class TellDealGivesAList(Sound):
    @staticmethod
    def tell_deal(deal, names):
        return list(deal.items)
