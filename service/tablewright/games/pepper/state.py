"""The `PepperState` message. Reading one replays its hand through the rules, which checks it."""

from typing import Final

from tablewright.games.cards import (
    CLUBS,
    DIAMONDS,
    HEARTS,
    SPADES,
    SUITS,
    Card,
    Cards,
    Suit,
    card_name,
    card_of,
    cards_in,
    count,
    holds,
    lowest,
    mask_of,
    only,
)
from tablewright.games.pepper.auction import PASS, Auction, Bid
from tablewright.games.pepper.table import PepperTable
from tablewright.games.pepper.table_rules import (
    DEFAULT_RULES,
    MAX_HANDS,
    MAX_TARGET,
    AuctionStyle,
    Rules,
    tricks_in_hand,
)
from tablewright.games.pepper.tricks import RANKINGS, Tricks, Trump, in_pack
from tablewright.games.refusal import Refusal, impossible_state, within
from tablewright.wire import readers, writers

_STYLES: Final[dict[int, AuctionStyle]] = {0: AuctionStyle.OPEN} | {
    style.value: style for style in AuctionStyle
}
_STYLE_NUMBERS: Final[dict[AuctionStyle, int]] = {style: style.value for style in AuctionStyle}
_RANKS: Final = 0b111111
"""A suit's cards in a hand, from its nine up."""
_HOLDINGS: Final = tuple(
    [bytes(cards_in(ranks << card_of(9, suit))) for suit in SUITS for ranks in range(_RANKS + 1)]
)


def write_rules(rules: Rules) -> bytes:
    return _DEFAULT_RULES if rules is DEFAULT_RULES else _write_each_rule(rules)


def _write_each_rule(rules: Rules) -> bytes:
    return writers.pepper_rules(
        target_score=rules.target_score,
        min_bid=rules.min_bid,
        auction=_STYLE_NUMBERS[rules.auction],
        stick_the_dealer=rules.stick_the_dealer,
        hand_limit=rules.hand_limit,
    )


_DEFAULT_RULES: Final = _write_each_rule(DEFAULT_RULES)


def listed(hand: Cards) -> bytes:
    """As `cards_in`, but several times quicker."""
    clubs, diamonds = _holding(hand, CLUBS), _holding(hand, DIAMONDS)
    return b"%b%b%b%b" % (clubs, diamonds, _holding(hand, HEARTS), _holding(hand, SPADES))


def _holding(hand: Cards, suit: Suit) -> bytes:
    return _HOLDINGS[int((suit - 1) * (_RANKS + 1) + (hand >> card_of(9, suit) & _RANKS))]


def write_hands(hands: list[Cards]) -> list[bytes]:
    return [writers.cards(cards=listed(hand)) for hand in hands]


def write_state(table: PepperTable) -> bytes:
    rules, auction, tricks = write_rules(table.rules), table.auction, table.tricks
    return writers.pepper_state(
        rules=None if rules == _DEFAULT_RULES else rules,
        scores=table.scores,
        hand_number=table.hand_number,
        dealer=table.dealer,
        hands=write_hands(table.hands),
        auction=[] if auction is None else [call.bid for call in auction.calls],
        trump=0 if tricks is None else tricks.trump,
        played=[] if tricks is None else tricks.played(),
    )


def read_state(written: bytes) -> PepperTable:
    state = readers.PepperState(written)
    table = seat_table(len(state.hands), state.rules)
    table.hands = [read_hand(readers.Cards(hand).cards) for hand in state.hands]
    resume(table, state.scores, state.hand_number, state.dealer)
    if state.auction or state.played or state.trump or any(table.hands):
        replay_hand(table, state.auction, state.trump, state.played)
        check_hands(table, state.played)
    return table


def seat_table(players: int, rules: bytes | None) -> PepperTable:
    """`rules` is an encoded `PepperRules`."""
    if not 2 <= players <= 4:
        raise impossible_state(f"Pepper has 2 to 4 hands, not {players}")
    if rules is None or rules == _DEFAULT_RULES:
        return PepperTable(DEFAULT_RULES, players)
    return PepperTable(_read_rules(readers.PepperRules(rules), players), players)


def _read_rules(given: readers.PepperRules, players: int) -> Rules:
    if given.auction not in _STYLES:
        raise impossible_state(f"{given.auction} is no kind of auction")
    return Rules(
        within("target_score", given.target_score or DEFAULT_RULES.target_score, 1, MAX_TARGET),
        within("min_bid", given.min_bid or DEFAULT_RULES.min_bid, 1, tricks_in_hand(players) - 1),
        _STYLES[given.auction],
        given.stick_the_dealer,
        within("hand_limit", given.hand_limit or DEFAULT_RULES.hand_limit, 1, MAX_HANDS),
    )


def read_hand(cards: list[Card]) -> Cards:
    hand: Cards = 0
    for card in cards:
        hand = _with_new_card(hand, card)
    return hand


def _with_new_card(seen: Cards, card: Card) -> Cards:
    if not in_pack(card):
        raise impossible_state(f"card number {card} is not one of Pepper's 24")
    if holds(seen, card):
        raise impossible_state(f"{card_name(card)} appears twice")
    return seen | only(card)


def resume(table: PepperTable, scores: list[int], hand_number: int, dealer: int) -> None:
    """Set what the earlier hands left behind."""
    if len(scores) != len(table.scores):
        raise impossible_state(f"{table.players} players keep {len(table.scores)} scores")
    table.hand_number = within("hand_number", hand_number, 0, table.rules.hand_limit)
    table.dealer = within("dealer", dealer, 0, table.players - 1)
    # Wide enough for any puzzle, and for whatever the hands to come can add to it.
    most_in_a_hand = 2 * tricks_in_hand(table.players)
    lowest = -most_in_a_hand * (MAX_HANDS + hand_number - int(any(table.hands)))
    for score in scores:
        within("a score", score, lowest, table.rules.target_score + most_in_a_hand - 1)
    table.scores = scores


def replay_hand(table: PepperTable, bids: list[Bid], trump: Trump, played: list[Card]) -> None:
    """Set the public part of the hand in play."""
    if table.hand_number == 0:
        raise impossible_state("a hand is in play, so hand_number must be 1 or more")
    for score in table.scores:
        if score >= table.rules.target_score:
            raise impossible_state("a hand is in play although a side has reached the target")
    table.auction = _replay_auction(table, bids)
    if not trump and not played:
        return
    contract = table.contract()
    if contract is None or trump not in RANKINGS:
        raise impossible_state("play needs a finished auction, and then a known trump")
    if len(played) >= table.players * tricks_in_hand(table.players):
        raise impossible_state("a hand that is played out cannot still be in play")
    tricks = table.tricks = Tricks(table.players, contract.seat, trump)
    seen: Cards = 0
    for card in played:
        seen = _with_new_card(seen, card)
        if holds(tricks.voids[tricks.turn()], card):
            raise _revoked(tricks.turn())
        tricks.add(card)


def _replay_auction(table: PepperTable, bids: list[Bid]) -> Auction:
    auction = Auction(table.rules, table.players, table.dealer)
    for bid in bids:
        if auction.is_over:
            raise impossible_state("the auction goes on after its end")
        try:
            auction.call(within("a bid's number", bid, 1, PASS))
        except Refusal as refusal:
            raise impossible_state(
                f"call {len(auction.calls) + 1} of the auction is illegal ({refusal.message})"
            ) from None
    if auction.is_over and auction.highest is None:
        raise impossible_state("a hand that was thrown in cannot still be in play")
    return auction


def check_hands(table: PepperTable, played: list[Card]) -> None:
    """Check the hidden part of the hand in play against the public part."""
    seen, tricks = mask_of(played), table.tricks
    for seat, hand in enumerate(table.hands):
        size = tricks_in_hand(table.players) - (0 if tricks is None else tricks.played_by(seat))
        if hand & seen:
            raise impossible_state(f"{card_name(lowest(hand & seen))} appears twice")
        if count(hand) != size:
            raise impossible_state(f"seat {seat} holds {count(hand)} cards, and must hold {size}")
        if tricks is not None and hand & tricks.voids[seat]:
            raise _revoked(seat)
        seen |= hand


def _revoked(seat: int) -> Refusal:
    return impossible_state(f"seat {seat} did not follow a suit that it held")
