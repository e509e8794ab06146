"""A plug-in as the engine sees it."""

from tablewright import plugin
from tablewright.games.plugins.advisor import PluginAdvisor
from tablewright.games.plugins.faults import BrokenPromise, Contained
from tablewright.games.plugins.game import PluginGame
from tablewright.games.plugins.messages import PluginMessages
from tablewright.games.plugins.notation import PluginNotation
from tablewright.games.plugins.position import Position
from tablewright.games.plugins.table import PluginTable, gives
from tablewright.games.plugins.table_rules import as_listed
from tablewright.games.refusal import Reason, Refusal, impossible_state, quote
from tablewright.games.ruleset import PLUGINS, WITHDRAWALS, Ruleset


class PluginRuleset(Ruleset[PluginTable]):
    def __init__(self, game: type[plugin.Table]) -> None:
        self.game = game
        self._game = PluginGame(game)
        self.name = game.name
        self.title = game.title
        self.version = game.version
        self.field = "plugin"
        self.player_counts = self._game.player_counts
        self.default_player_count = game.player_counts[0]
        self.table_rules = tuple([as_listed(rule) for rule in game.table_rules])
        self.how_to_play = tuple(game.how_to_play)
        self.actions_by_id = []
        self.may_fail = True
        self.known_features = (PLUGINS, WITHDRAWALS) if gives(game, "go_on_without") else (PLUGINS,)
        self.messages = PluginMessages(self._game)
        self.notation = PluginNotation(self._game)
        self.advisor = PluginAdvisor(self._game)

    def new_table(self, players: int, rules: dict[str, str]) -> PluginTable:
        with Contained(self.title, "start a game"):
            position = Position(self._game.started(players, rules))
            if position.ending is not None:
                raise BrokenPromise("a new game may not be over")
            return self._game.table_at(position)

    def rules_of(self, table: PluginTable) -> dict[str, str]:
        return self._game.rules_of(table)

    def features(self, table: PluginTable) -> list[str]:
        return list(self.known_features)

    def check_storable(self, table: PluginTable) -> None:
        self.messages.write_state(table)  # A bot's process gets it in this form.
        try:
            again = self._game.read_table(table.position.state, table.withdrawn())
            if (again.position.turn, again.position.ending) != (
                table.position.turn,
                table.position.ending,
            ):
                raise impossible_state("it reads as another position")
        except Refusal as refusal:
            raise self.blame("failed to read a state of its own") from refusal

    def blame(self, fault: str) -> Refusal:
        return Refusal(Reason.PLUGIN_FAULT, f"The plug-in for {quote(self.name)} {fault}.")
