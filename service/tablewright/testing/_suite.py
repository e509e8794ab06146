"""The list of tests. pytest finds them by their names, so nothing here imports it."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, ClassVar

from tablewright.engine.rulesets import find_ruleset, is_installed, plugin_faults
from tablewright.games.plugins.table_rules import text_of
from tablewright.games.ruleset import Ruleset
from tablewright.testing import _actions, _hiding, _repeating, _sampling, _showing, _states
from tablewright.testing._playing import Playthrough, Step, playthrough

__tracebackhide__ = True


class GameTests:
    """Extend this with a class whose name begins with `Test`, and set `game`."""

    game: ClassVar[str]
    """The name of an installed game."""
    rules: ClassVar[Mapping[str, bool | int | str]] = {}
    """The table rules to play under."""
    revealing_events: ClassVar[Collection[str]] = ()
    """The names of the events by which a seat learns something that was hidden from it."""
    games: ClassVar[int] = 5
    """How many whole games to play at each player count."""

    def pytest_generate_tests(self, metafunc: Any) -> None:
        if "players" in metafunc.fixturenames:
            counts = self._ruleset().player_counts
            metafunc.parametrize("players", counts, ids="{} players".format)

    def test_a_game_goes_the_same_way_every_time(self, players: int) -> None:
        for played in self._played(players):
            _repeating.check_each_step_again(played)

    def test_a_game_goes_the_same_way_under_any_hash_seed(self) -> None:
        counts = self._ruleset().player_counts[: self.games]
        _repeating.check_in_other_processes([self._played(count)[0] for count in counts])

    def test_every_state_is_whole_and_reads_back(self, players: int) -> None:
        self._at_each_step(players, _states.check_state)

    def test_the_legal_actions_are_accepted_and_others_refused(self, players: int) -> None:
        self._at_each_step(players, _actions.check_actions)

    def test_nobody_is_told_what_is_hidden(self, players: int) -> None:
        if isinstance(self.revealing_events, str):
            raise AssertionError("`revealing_events` must be a list of names.")
        for played in self._played(players):
            _hiding.check_other_histories(played, self.revealing_events)

    def test_a_sample_gives_its_seat_the_same_view(self, players: int) -> None:
        self._at_each_step(players, _sampling.check_sample)

    def test_a_seat_that_resigns_does_not_win(self, players: int) -> None:
        self._at_each_step(players, _states.check_resigning)

    def test_the_sheet_of_a_game_replays_it(self, players: int) -> None:
        for played in self._played(players):
            _states.check_sheet(played)

    def test_every_view_and_event_can_be_shown(self, players: int) -> None:
        self._at_each_step(players, _showing.check_showing)

    def _at_each_step(self, players: int, check: Callable[[Playthrough, Step], None]) -> None:
        for played in self._played(players):
            for step in played.steps:
                with played.at(step):
                    check(played, step)

    def _played(self, players: int) -> list[Playthrough]:
        if self.games < 1:
            raise AssertionError("`games` must be 1 or more.")
        rules = tuple((name, text_of(value)) for name, value in self.rules.items())
        return [playthrough(self._ruleset(), players, rules, seed) for seed in range(self.games)]

    def _ruleset(self) -> Ruleset[Any]:
        if not hasattr(self, "game"):
            raise AssertionError(f'{type(self).__name__} must name its game: `game = "hearts"`.')
        if not is_installed(self.game):
            advice = (
                "Give it an entry point in the group `tablewright.games`, and `pip install` it."
            )
            faults = [fault for fault in plugin_faults() if repr(self.game) in fault]
            raise AssertionError(
                faults[0] if faults else f"No game is called {self.game!r}. {advice}"
            )
        return find_ruleset(self.game)
