"""Any seat may give up at any time. It does not win, and a game that goes on without it stays sound."""

from dataclasses import replace

from tablewright.engine.game import RESIGN, Game
from tablewright.games.plugins.table import PluginTable
from tablewright.testing._facts import Policy, choices, gives
from tablewright.testing._playing import Playthrough, Step, noting, play, take_step
from tablewright.testing._states import check_reads_back

__tracebackhide__ = True


def games_that_seats_leave(games: list[Playthrough], policy: Policy | None) -> list[Playthrough]:
    """If the game can go on without a seat, one for each seat. All the tests then run on these too."""
    players = games[0].players
    if players < 3 or not gives(games[0].steps[0].after, "go_on_without"):
        return []
    return [
        _left_by(seat, games[seat % len(games)], len(games) + seat, policy)
        for seat in range(players)
    ]


def _left_by(first: int, like: Playthrough, seed: int, policy: Policy | None) -> Playthrough:
    """Odd seats wait for their turn. Later, another seat may follow."""
    played = replace(like, seed=seed, steps=[])
    random, length = played.random("leaving"), len(like.steps)
    due = random.randrange(length // 2 + 1)

    def leaving(game: Game) -> int | None:
        gone = game.table.withdrawn()
        if not gone:
            is_due = game.position >= due and (game.turn() == first) == (first % 2 == 1)
            return first if is_due else None
        left = [seat for seat in range(played.players) if seat not in gone]
        return random.choice(left) if random.random() < 1 / length else None

    return play(played, policy, leaving)


def check_resigning(played: Playthrough, step: Step) -> None:
    game = step.after
    if game.outcome is not None:
        _check_winners(game)
        return
    for seat in sorted(set(range(played.players)) - set(game.table.withdrawn())):
        with noting(f"Seat {seat} then resigned."):
            _check_resignation(played, take_step(game, RESIGN, seat), seat)


def _check_resignation(played: Playthrough, step: Step, seat: int) -> None:
    game = step.after
    if seat in game.table.withdrawn():
        check_reads_back(played, step)
        if game.outcome is None:
            choices(game)
        else:
            _check_winners(game)
    elif game.outcome is not None and game.table.side_of(seat) in game.outcome.winners:
        raise AssertionError(
            f"Seat {seat} resigned here, and its side won. `winners` must leave out the side of "
            "the seat `resigned`."
        )


def _check_winners(game: Game) -> None:
    """The engine would strike such a side out, and the true winner would get nothing."""
    if isinstance(game.table, PluginTable) and game.table.ending() is not None:
        position = game.table.position
        if gone := set(position.table().winners(None)) - set(position.sides_left(None)):
            raise AssertionError(
                f"The game went on without side {min(gone)}, and `winners` names it. Keep in a "
                "field who has left, and choose among the rest."
            )
