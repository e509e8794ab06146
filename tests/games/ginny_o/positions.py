"""Positions written in the notation, and seeded games to walk through."""

import random

import pytest

from tablewright.engine import advice
from tablewright.engine.actions import format_action, parse_action
from tablewright.engine.chance import ByMove
from tablewright.engine.game import Game, new_game
from tablewright.engine.rulesets import find_ruleset
from tablewright.games.cards import parse_card
from tablewright.games.ginny_o.tiles import full_box
from tablewright.games.refusal import Refusal
from tablewright.v1.ginny_o_pb2 import GinnyORules, GinnyOState

GINNY_O = find_ruleset("ginny-o")
RANKS = "23456789TJQKA"

# Off-centre, not square, and crowded with colours, so that edges and neighbouring reds matter.
SMALL_BOARD = "R..B...R./.Y..R..G./..*.....B/G...YR..R/.R...R.../B..G...Y./R...RB..R"
ALL_RED = "/".join(["*" + "R" * 25] + ["R" * 26] * 25)


def tiles(text):
    return [parse_card(word) for word in text.split()]


def across(square, text):
    """`across("g8", "7H 8H")` is "7H@g8 8H@h8 "."""
    words = enumerate(text.split())
    return "".join(f"{word}@{chr(ord(square[0]) + place)}{square[1:]} " for place, word in words)


def down(square, text):
    words = enumerate(text.split())
    return "".join(f"{word}@{square[0]}{int(square[1:]) + place} " for place, word in words)


def suit(letter, ranks=RANKS):
    return " ".join(rank + letter for rank in ranks)


# 39 tiles, which leave a game of two only the spades and the jokers.
THREE_SUITS = across("b3", suit("C")) + across("b8", suit("H")) + across("b13", suit("D"))


def state(laid="", rack="", *, players=2, racks=None, board=None, **fields):
    """Seat 0 has drawn. Its rack is filled up, and the others are dealt, from the lowest cards.

    With `racks`, they are as given. Other arguments are table rules and fields of the state.
    """
    rules = {
        name: fields.pop(name) for name in GinnyORules.DESCRIPTOR.fields_by_name & fields.keys()
    }
    rows = board.split("/") if board else []
    message = GinnyOState(**{"scores": [0] * players, "drew": True, **fields})
    if rules or rows:
        message.rules.CopyFrom(GinnyORules(board=rows, **rules))
    width, height = (len(rows[0]), len(rows)) if rows else (15, 15)
    used = tiles(rack)
    if laid:
        message.board.squares.extend([0] * (width * height))
    for word in laid.split():
        tile, square = word.split("@")
        index = (int(square[1:]) - 1) * width + ord(square[0]) - ord("a")
        message.board.squares[index] = parse_card(tile[-2:])
        used.append(parse_card(tile[:2]))
        if tile.startswith("JK="):
            message.board.jokers.append(index)
    if racks is not None:
        hands = [tiles(each) for each in racks]
    else:
        box = full_box(players).copy()
        for tile in used:
            if tile in box:
                box.remove(tile)
        hands = [tiles(rack)] + [[] for _ in range(players - 1)]
        for seat, hand in enumerate(hands):
            while len(hand) < (7 if seat else 8):
                hand.append(box.pop(0))
    for hand in hands:
        message.racks.add(cards=hand)
    return message


class Position:
    """A `Game` from `state`'s arguments. It wraps one, since a compiled class has no subclasses."""

    def __init__(self, *args, **fields):
        self.game = Game(
            GINNY_O, GINNY_O.messages.read_state(state(*args, **fields).SerializeToString()), []
        )

    def __getattr__(self, name):
        return getattr(self.game, name)

    def do(self, text):
        """The events of an action and of the draws after it."""
        return self.apply(None, parse_action(GINNY_O, text))

    def points(self, placements):
        return self.do(f"play {placements}")[0].points

    def refused(self, text):
        before = GINNY_O.messages.write_state(self.table)
        with pytest.raises(Refusal) as caught:
            self.do(text)
        assert GINNY_O.messages.write_state(self.table) == before
        return caught.value

    def refusal(self, text):
        return self.refused(text).reason


def about_to_play(laid, placements, **fields):
    """A position whose rack holds the tiles of a play."""
    return Position(laid, " ".join(word[:2] for word in placements.split()), **fields)


def texts(actions):
    return [format_action(GINNY_O, action) for action in actions]


def dealt(seed, players=2, **rules):
    game = new_game(GINNY_O, players, [], rules)
    game.chance = ByMove(str(seed).encode())
    game.settle([])
    return game


def walk(seed, players=2, **rules):
    """Each position of a game, the last too, with the events that led to it.

    The bot makes most moves. The rest are any of the first legal ones, for boards that it avoids.
    """
    game, chooser, events = dealt(seed, players, **rules), random.Random(seed), []
    while game.outcome is None:
        yield game, events
        if chooser.random() < 0.3:
            events = game.apply(None, chooser.choice(game.legal_actions(None, 60)))
        else:
            events = game.apply(None, advice.suggest(game))
    yield game, events
