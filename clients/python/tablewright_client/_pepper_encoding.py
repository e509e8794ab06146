"""Pepper as numbers. An observation is made from the view message, so it can hold no more."""

from typing import Final

import numpy as np
from numpy.typing import NDArray

from tablewright.games.pepper.table_rules import tricks_in_hand
from tablewright.games.pepper.tricks import PACK
from tablewright.v1 import pepper_pb2 as pb
from tablewright_client.engine import LocalGame

_SCORE_BOUND: Final = 2.0
_PLACES: Final = {card: place for place, card in enumerate(sorted(PACK))}


class PepperEncoding:
    name = "pepper_v0"
    actions = (
        *[f"bid {bid}" for bid in [*"1234567", "small", "big"]],
        "pass",
        *[f"trump {suit}" for suit in [*"CDHS", "none"]],
        *[f"play {rank}{suit}" for suit in "CDHS" for rank in "9TJQKA"],
    )
    """In the order of their ids."""
    bound = _SCORE_BOUND
    points_are_good = True

    def legal_numbers(self, game: LocalGame) -> list[int]:
        return game.legal_ids()

    def observe(self, game: LocalGame, seat: int) -> NDArray[np.float32]:
        return _observation_of(game.view_of(seat).pepper, seat)


def _observation_of(view: pb.PepperView, seat: int) -> NDArray[np.float32]:
    """Seats count clockwise from the viewer's. docs/learning.md gives the layout."""
    players = len(view.hand_sizes)
    tricks, cards = tricks_in_hand(players), len(_PLACES)
    shapes = {
        "hand": (cards,),
        "phase": (pb.PEPPER_PHASE_PLAY,),
        "dealer": (players,),
        "calls": (players, pb.PEPPER_BID_PASS),
        "contract": (players, pb.PEPPER_BID_BIG_PEPPER),
        "trump": (pb.PEPPER_TRUMP_NONE,),
        "trick": (players, cards),
        "leaders": (tricks, players),
        "played": (tricks, players, cards),
        "tricks_won": (players,),
        "scores": (players,),
        "hands_dealt": (1,),
    }
    parts = {name: np.zeros(shape, np.float32) for name, shape in shapes.items()}

    def around(other: int) -> int:
        return (other - seat) % players

    parts["hand"][[_PLACES[card] for card in view.hand]] = 1
    if view.phase != pb.PEPPER_PHASE_BETWEEN_HANDS:
        parts["phase"][view.phase - 1] = 1
    parts["dealer"][around(view.dealer)] = 1
    for call in view.auction:
        parts["calls"][around(call.seat), call.bid - 1] = 1
    if view.HasField("contract"):
        parts["contract"][around(view.contract.seat), view.contract.bid - 1] = 1
    if view.trump:
        parts["trump"][view.trump - 1] = 1
    for number, trick in enumerate(view.tricks):
        parts["leaders"][number, around(trick.leader)] = 1
        for player, card in enumerate(trick.cards, trick.leader):
            parts["played"][number, around(player), _PLACES[card]] = 1
        if not trick.HasField("winner"):
            parts["trick"] = parts["played"][number]
    for other in range(players):
        side = other % len(view.scores)
        won = view.tricks_won[side] if view.tricks_won else 0
        parts["tricks_won"][around(other)] = won / tricks
        parts["scores"][around(other)] = view.scores[side] / view.rules.target_score
    parts["scores"] = parts["scores"].clip(-_SCORE_BOUND, _SCORE_BOUND)
    parts["hands_dealt"][0] = view.hand_number / view.rules.hand_limit
    return np.concatenate([part.ravel() for part in parts.values()])
