"""The list of tests. pytest finds them by their names, so nothing here imports it."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import lru_cache
from typing import Any, ClassVar

from tablewright.engine.rulesets import find_ruleset, is_installed, plugin_faults
from tablewright.games.plugins.ruleset import PluginRuleset
from tablewright.games.plugins.table_rules import text_of
from tablewright.games.ruleset import Ruleset
from tablewright.testing import (
    _actions,
    _growing,
    _hiding,
    _learning,
    _repeating,
    _resigning,
    _sampling,
    _showing,
    _states,
)
from tablewright.testing._facts import Policy
from tablewright.testing._playing import Playthrough, Rules, Step, play
from tablewright.testing._survey import Survey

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
    positions: ClassVar[int] = 200
    """The budget: in how many of their positions to make each costly check, beside the unusual ones."""
    policy: ClassVar[Policy | None] = None
    """A function like `suggest`, to choose most of the moves in its place."""

    def pytest_generate_tests(self, metafunc: Any) -> None:
        if "players" in metafunc.fixturenames:
            counts = self._ruleset().player_counts
            metafunc.parametrize("players", counts, ids="{} players".format)

    def test_a_game_goes_the_same_way_every_time(self, players: int) -> None:
        _repeating.check_steps_again(self._survey(players).steps("repeating"))

    def test_a_game_goes_the_same_way_under_any_hash_seed(self) -> None:
        counts = self._ruleset().player_counts[: self.games]
        surveys = [self._survey(count) for count in counts]
        asked = {step for survey in surveys for _, step in survey.steps("hashing")}
        _repeating.check_in_other_processes([survey.games[-1] for survey in surveys], asked)

    def test_every_state_is_whole_and_reads_back(self, players: int) -> None:
        survey = self._survey(players)
        _at_each(survey.every_step, _states.check_fields)
        _at_each(survey.every_step, _states.check_own_check)
        _at_each(survey.steps("states"), _states.check_reads_back)

    def test_the_largest_position_fits(self, pytestconfig: Any) -> None:
        rules = self._ruleset()
        if isinstance(rules, PluginRuleset):
            players = max(rules.player_counts)
            size = _growing.largest_state(self._survey(players).games, list(rules.game.verbs))
            line = (
                f"{type(self).__name__}: the largest state found for {players} players takes "
                f"{size} bytes, of a `state_size` of {rules.game.state_size}."
            )
            pytestconfig.pluginmanager.register(_growing.Report(line))

    def test_the_legal_actions_are_accepted_and_others_refused(self, players: int) -> None:
        _at_each(self._survey(players).steps("actions"), _actions.check_actions)

    def test_nobody_is_told_what_is_hidden(self, players: int) -> None:
        if isinstance(self.revealing_events, str):
            raise AssertionError("`revealing_events` must be a list of names.")
        survey = self._survey(players)
        for played in survey.games:
            _hiding.check_other_histories(played, self.revealing_events)
        _hiding.check_unusual_sights(survey, self.revealing_events)

    def test_a_sample_gives_its_seat_the_same_view(self, players: int) -> None:
        _sampling.check_samples(self._survey(players))

    def test_both_bots_can_play(self) -> None:
        _actions.check_bots(self._survey(max(self._ruleset().player_counts)).games[-1])

    def test_a_seat_that_resigns_does_not_win(self, players: int) -> None:
        _at_each(self._survey(players).steps("resigning"), _resigning.check_resigning)

    def test_the_sheet_of_a_game_replays_it(self, players: int) -> None:
        for played in self._survey(players).games:
            _states.check_sheet(played)

    def test_every_view_and_event_can_be_shown(self, players: int) -> None:
        for played, step, seat in self._survey(players).sights("showing"):
            with played.at(step):
                _showing.check_showing(played, step, seat)

    def test_actions_and_views_are_fit_for_learning(self, players: int) -> None:
        _learning.check_every_action(self._survey(players))
        _learning.check_encoding(self._survey(players))

    def _survey(self, players: int) -> Survey:
        for name in ("games", "positions"):
            if getattr(self, name) < 1:
                raise AssertionError(f"`{name}` must be 1 or more.")
        policy = type(self).policy
        if policy is not None and not callable(policy):
            raise AssertionError("`policy` must be a function, like `suggest`.")
        rules = tuple((name, text_of(value)) for name, value in self.rules.items())
        survey = _surveyed(self._ruleset(), players, rules, self.games, self.positions, policy)
        if isinstance(survey, AssertionError):
            raise survey
        return survey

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


@lru_cache(maxsize=16)
def _surveyed(
    ruleset: Ruleset[Any],
    players: int,
    rules: Rules,
    count: int,
    budget: int,
    policy: Policy | None,
) -> Survey | AssertionError:
    """A failure is kept too, so that a game that never ends is not played again for each test."""
    try:
        games = [play(Playthrough(ruleset, players, rules, seed), policy) for seed in range(count)]
        return Survey(games + _resigning.games_that_seats_leave(games, policy), policy, budget)
    except AssertionError as failure:
        return failure


def _at_each(
    steps: Iterable[tuple[Playthrough, Step]], check: Callable[[Playthrough, Step], None]
) -> None:
    for played, step in steps:
        with played.at(step):
            check(played, step)
