"""Plays in their fixed order: by points, then by their first and last squares, then by their tiles."""

from heapq import heapify, heappop
from typing import Final

from tablewright.games.cards import Card
from tablewright.games.ginny_o.actions import Play
from tablewright.games.ginny_o.board import Board, Section
from tablewright.games.ginny_o.layout import Square
from tablewright.games.ginny_o.offers import Offer, Spelling, offers_for, spelling_of
from tablewright.games.ginny_o.placing import judge
from tablewright.games.table import Action

_SQUARE_BITS: Final = 10
_SPAN_BITS: Final = 2 * _SQUARE_BITS


def _span(first: Square, last: Square) -> int:
    return first << _SQUARE_BITS | last


def _standing(points: int, span: int) -> int:
    """The lower, the earlier in the list. Only their tiles set apart plays of the same standing."""
    return span - (points << _SPAN_BITS)


def list_plays(
    board: Board,
    rack: list[Card],
    rescores: bool,
    turn_section: Section,
    after: Play | None,
    limit: int,
) -> list[Action]:
    """Up to `limit` of the plays that follow `after`. Only those are written out."""
    start = _standing(1 << 31, 0)
    last_given: Spelling = 0
    if after is not None:
        span = _span(board.square_of(after.placements[0]), board.square_of(after.placements[-1]))
        start = _standing(judge(board, after, rescores, turn_section).points, span)
        last_given = spelling_of(after)

    offers: dict[int, Offer] = {}
    standings = []
    for offer in offers_for(board, rack, rescores, turn_section):
        span = _span(offer.squares[0], offer.squares[-1])
        offers[span] = offer
        for points in offer.sketches:
            if _standing(points, span) >= start:
                standings.append(_standing(points, span))
    heapify(standings)

    plays: list[Action] = []
    while standings and len(plays) < limit:
        standing = heappop(standings)
        offer = offers[standing & (1 << _SPAN_BITS) - 1]
        spellings: list[Spelling] = []
        for sketch in offer.sketches[-(standing >> _SPAN_BITS)]:
            spellings += sketch.spellings
        spellings.sort()
        for spelling in spellings:
            if len(plays) < limit and (standing > start or spelling > last_given):
                plays.append(offer.play(spelling, board.layout.width))
    return plays
