"""The tricks that a card loses on a deal, with every card seen. `now` is the position before it."""

from tablewright.facade import pepper
from tablewright.facade.pepper import Cards


def tricks_lost_to_best_play(now: pepper.Position, card: int, hands: list[Cards]) -> int:
    """With three players, the solver expects the other two to join against the mover."""
    solver = pepper.Solver(_resumed(now, hands))
    return int(solver.tricks() - solver.tricks_after(now.order.bits(pepper.only(card))))


def tricks_lost_to_quick_bots(now: pepper.Position, card: int, hands: list[Cards]) -> int:
    taken, untried = {}, now.playable()
    while untried:
        tried = pepper.first(untried)
        untried &= ~tried
        position = _resumed(now, hands)
        position.play(tried)
        pepper.play_out(position)
        taken[now.order.card(tried)] = position.won_by(now.mover.side)
    return int(max(taken.values()) - taken[card])


def _resumed(now: pepper.Position, hands: list[Cards]) -> pepper.Position:
    position = pepper.Position(len(hands), len({seat.side for seat in now.seats}))
    position.resume(now, hands)
    return position
