"""The `Setup` message: what is fixed when a game is created."""

from collections.abc import Mapping

from tablewright.engine.game import Game, new_game
from tablewright.engine.rulesets import find_ruleset
from tablewright.v1.game_pb2 import Setup


def setup_of(game: Game, labels: Mapping[str, str]) -> Setup:
    return Setup(
        ruleset=game.ruleset.name,
        rules_version=game.ruleset.version,
        players=game.names(),
        table_rules=game.ruleset.rules_of(game.table),
        labels=labels,
    )


def game_from(setup: Setup) -> Game:
    """The game before its first deal, under the version of the rules that it was created with."""
    ruleset = find_ruleset(setup.ruleset, setup.rules_version)
    return new_game(ruleset, len(setup.players), list(setup.players), dict(setup.table_rules))


def changed_rules(game: Game) -> dict[str, str]:
    """The table rules that differ from their defaults."""
    ruleset = game.ruleset
    defaults = ruleset.rules_of(ruleset.new_table(game.table.players, {}))
    rules = ruleset.rules_of(game.table)
    return {name: value for name, value in rules.items() if value != defaults.get(name)}
