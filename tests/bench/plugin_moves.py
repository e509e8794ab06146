"""What a plug-in's move costs in this process, beside the same moves of its bare class."""

import time

from tablewright.engine.rulesets import find_ruleset
from tablewright_client.engine import LocalGame
from tests.bench.measuring import Round, in_process
from tests.plugins.installing import in_this_process, install, install_hearts

MOVES = 3000
GAMES = {
    "shedding": "tests.plugins.shedding:CrazyEights",
    "liars": "tests.plugins.liars:LiarsDice",
}
TARGETS = {
    "hearts_move": ("hearts_bare", 1 / 4),
    "hearts_playout": ("hearts_bare", 1 / 2),
}


def contestants(stack, folder):
    """The two small games have no target. They show what a move costs when the rules cost little."""
    stack.enter_context(in_this_process(install_hearts(folder) + install(folder, GAMES)))
    ways = {"move": one_by_one, "bare": bare, "playout": playouts}
    return {f"{name}_{way}": ways[way](name) for name in ("hearts", *GAMES) for way in ways}


def games_of(name):
    """The same games in every round, each played by its own seeded choices."""
    moves = seed = 0
    while moves < MOVES:
        game = LocalGame(name, seed=seed)
        yield game, seed
        moves, seed = moves + game.position, seed + 1


def one_by_one(name):
    actions = [[action for action, _ in steps if action] for _, steps in _recorded(name)]

    def work():
        for (game, _), its_actions in zip(games_of(name), actions, strict=True):
            for action in its_actions:
                game.legal_actions()
                game.apply(action)
        return sum(map(len, actions))

    return in_process(work)


def playouts(name):
    def work():
        moves = 0
        for game, seed in games_of(name):
            game.play_out("random", until="game", seed=seed)
            moves += game.position
        return moves

    return in_process(work)


def bare(name):
    """Only `legal_actions` and `apply` are timed, while the other ways also pay for the deals."""
    games, kind = list(_recorded(name)), find_ruleset(name).game

    async def contestant():
        moves = seconds = 0
        for players, steps in games:
            table = kind(
                players, {rule.name: rule.default for rule in kind.table_rules}, [0] * players
            )
            table.start()
            for action, items in steps:
                if items:
                    list(table.receive(items.copy()) or ())
                    continue
                started = time.perf_counter()
                table.legal_actions()
                list(table.apply(action) or ())
                seconds, moves = seconds + time.perf_counter() - started, moves + 1
        return Round(moves, seconds, seconds)

    return contestant


def _recorded(name):
    """The players of each game that `playouts` plays, and its moves and deals."""
    for game, seed in games_of(name):
        game.play_out("random", until="game", seed=seed)
        steps = []
        for line in game.sheet().splitlines()[2:]:
            first, *words = line.split() or [""]
            if first in ("deal", "chance"):
                steps.append((None, words[first == "deal" :]))
            elif first.istitle():
                steps.append((" ".join(words), None))
        yield game.view_of(0).plugin.player_count, steps
