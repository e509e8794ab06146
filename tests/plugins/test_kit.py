"""`tablewright.testing` passes a sound game, and says what is wrong with each faulty one."""

import inspect
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tablewright.testing import GameTests, _hiding, _playing
from tests.plugins import faulty_games
from tests.plugins.faulty_games import GAMES
from tests.plugins.installing import in_this_process, install, python_path
from tests.servers import clean_environment

TESTS = [name for name in vars(GameTests) if name.startswith("test_")]

FAULTS = {
    "hidden": {
        "ViewShowsEveryHand": r"Seat 0 can tell .* seat 1 .*: view\['hands'\]\[1\]",
        "ViewShowsTheNextHand": r"Seat 0 can tell .* view\['hands'\]\[1\]",
        "SpectatorSeesAll": r"A spectator can tell .* view\['hands'\]",
        "ViewShowsTheCardAside": r"chance gave .* view\['aside'\]",
        "ViewShowsASecretChoice": r"view\['chosen'\]\[0\]",
        "ViewHintsAtOneCard": r"view\['best_is_out'\]",
        "ViewLeaksInTheLastRound": r"view\['hands'\]",
        "EventIsNotPrivate": r"events\[1\]\['happened'\]\['data'\]\['cards'\]",
        "EventOfADealLeaks": r"\['highest'\]",
        "RefusalSaysWhoHoldsACard": r"why_not\['choose .'\] is 'CARD_NOT_HELD: ",
        "ActionsDependOnAHiddenCard": r"legal_actions\[0\]",
        "BotPeeks": r"suggest is 'choose",
        "ViewTellsOfAPair": r"was dealt \d \d, not \d \d: view\['pair'\]",
        "LeavingShowsTheOthersDice": r"\['happened'\]\['data'\]\['cups'\]",
    },
    "every_time": {
        "ShufflesByItself": "never from `random`",
        "ReadsTheClock": r"\['at'\].*\n.*or a clock",
        "BotIsRandom": "suggest is 'choose",
        "KeepsStateInItsClass": r"\['moves'\].*\n.*never in its class",
        "LeavesASeatStuck": "Seat 0 is to move, and has no legal action",
        "NeverEnds": "has not ended after 200 moves",
        "BotChoosesNoLegalAction": "it chose 'choose Z', which is no legal action",
    },
    "hash_seed": {
        "LoopsOverASet": r"legal_actions\[.*\n.*Sort a set",
        "EveryActionIsASet": r"every_action\[.*\n.*Sort a set",
    },
    "largest": {
        "OverflowsInALongAuction": "(?s)`state_size` of 400 bytes.*always `bid`, the least"
    },
    "state": {
        "SetsAnAttributeInAMove": "`self.last_action` is no field",
        "SetsAnAttributeInADeal": "`self.last_deal` is no field",
        "SetsAnAttributeAtTheStart": "`self.dealer` is no field",
        "LeavingSetsAnAttribute": "`self.gone` is no field",
        "OutgrowsItsState": "more than its `state_size` of 400 bytes",
        "CheckIsTooStrict": "`check` refuses.*the hands differ in size",
    },
    "legal_actions": {
        "ListsAnActionTwice": "lists `choose .` twice",
        "AcceptsWhatItDoesNotList": "is accepted, but `legal_actions` does not list it",
        "SpellsActionsTwoWays": "`read_words` makes it `choose [a-n]`",
        "CrashesOnAMissingWord": "`read_words` may raise only ValueError, even on `choose`",
        "CrashesWhileRefusing": "On `choose`: .* IndexError",
    },
    "sheet": {"CannotReadItsDeals": r'Name one card\.\n.*the verb "deal"'},
    "resigns": {
        "ResignerWins": "Seat 0 resigned here, and its side won",
        "LeavingOutOfTurnKeepsTheSeatIn": "has withdrawn may not have the turn",
        "LeavingOnAnEmptyCupCrashes": "go on without a seat: it raised IndexError",
        "LeaverWins": r"went on without side \d, and `winners` names it",
    },
    "sample": {
        "SampleForgetsTheChoices": r"`sample` made of its view: view\['chosen'\]",
        "SampleCopiesOneCard": "`sample` put . 2 times or more in `hands`. No real game",
        "SampleDealsTheSeatsOwnCard": "2 times or more in `aside` and `hands`",
        "SampleIgnoresRandom": "the same table whatever its `random`",
        "SampleHasItsOwnRandom": "called twice with the same view and `random`",
        "SampleGivesAnotherTurn": r"`sample` made of its view: turn is \d here, and 0 there",
        "SampleGivesOtherActions": r"`sample` made of its view: legal_actions\[1\] is None",
        "SampleForgetsWhoLeft": r"`sample` made of its view: view\['gone'\]",
    },
    "bots": {"SampleCannotBePlayedOn": "suggest a move: it raised ValueError"},
    "learning": {
        "EveryActionLacksOne": "`choose N` is legal, but `every_action` lacks it",
        "EveryActionRepeatsOne": "`every_action` lists `choose A` twice",
        "EncodingShrinksWithTheHand": "gives 2 numbers for seat 0 here, and gave 3 before",
        "EncodingCountsCards": "gives 3 for seat 0, at index 1",
    },
    "shown": {
        "PictureNeedsEveryHand": "draw the table: it raised TypeError. That was for a spectator",
        "TellNeedsPrivateData": "tell an event: it raised KeyError.*private events are hidden",
        "LayoutNeedsASeat": "a seat that the table does not have. That was for a spectator",
        "LayoutNeedsEveryHand": "lay out the table: it raised TypeError",
        "LayoutHasASentenceForAnItem": "an item must be one word",
        "LayoutNamesAnUnknownVerb": "a hand's verbs must be a list of the game's verbs",
        "LayoutCountsForTwo": "a counter must have a value for each seat",
        "TellMoveNeedsTheSecret": "tell a move: it raised IndexError.*secret actions",
        "TellMoveGivesTwoLines": "may hold no line break",
        "TellDealNeedsASeat": "tell a deal: it raised TypeError",
        "TellDealGivesAList": "`tell_deal` must give a string",
    },
}
RARE_LEAKS = [
    ("hidden", "ViewLeaksToOneSeatLate"),
    ("sample", "ViewLeaksToOneSeatLate"),
    ("hidden", "EventLeaksToOneSeatLate"),
]


@pytest.fixture(scope="module", autouse=True)
def installed(tmp_path_factory):
    games = GAMES | {
        "broken": "no_such_module:Game",
        "shedding": "tests.plugins.shedding:CrazyEights",
    }
    with in_this_process(install(tmp_path_factory.mktemp("games"), games)):
        yield


def run(test, game, **settings):
    """One of the kit's tests, with its default number of games, at each player count."""
    settings = {"game": game.lower(), "revealing_events": ("shown",)} | settings
    [name] = [name for name in TESTS if test in name]
    method = getattr(type("TestIt", (GameTests,), settings)(), name)
    parameters = inspect.signature(method).parameters
    if "players" in parameters:
        return [method(players) for players in (2, 3)]
    return method(
        *[SimpleNamespace(pluginmanager=pytest.PytestPluginManager()) for _ in parameters]
    )


@pytest.mark.parametrize("game", ["SoundWithExtras", "SoundDice"])
@pytest.mark.parametrize("test", TESTS)
def test_a_sound_game_passes(test, game):
    run(test, game, games=2, positions=60)


@pytest.mark.parametrize("game", ["shedding", "SoundClimb"])
def test_a_game_in_which_random_play_gets_nowhere_ends_with_no_setting(game):
    run("sheet", game)


def test_a_policy_ends_a_game_that_needs_skill(monkeypatch):
    monkeypatch.setattr(_playing, "MAX_MOVES", 500)
    with pytest.raises(AssertionError, match=r"not ended after 500 moves.* a `policy`"):
        run("sheet", "SoundZigzag")
    run("sheet", "SoundZigzag", policy=lambda view, seat, actions: view["way_up"])


def test_dice_may_repeat_in_a_sample_more_than_they_did_in_play():
    run("sample", "SoundButCredulous", games=1)


@pytest.mark.parametrize(("test", "game"), RARE_LEAKS)
def test_a_small_budget_is_aimed_at_what_is_rare(test, game, monkeypatch):
    monkeypatch.setattr(_hiding, "_HISTORIES", 0)
    with pytest.raises(AssertionError, match=r"Seat 1 can tell .*\['hint'\]"):
        run(test, game, games=40, positions=60)


def test_the_budget_limits_the_samples(monkeypatch):
    game, calls = faulty_games.SoundWithExtras, []
    sample = game.sample
    monkeypatch.setattr(game, "sample", lambda *given: calls.append(1) or sample(*given))
    run("sample", "SoundWithExtras", games=40, positions=10)
    assert 10 < len(calls) < 100, "there are 680 positions"


def test_a_passing_run_reports_the_largest_state(tmp_path):
    """At its largest, Climb's state is {"height": 30, "players": 3, "rules": {}, "scores": [0, 0, 0]}.

    MessagePack takes a byte for each of its 5 numbers, 2 maps and 1 list, and 28 for the keys.
    """
    folders = install(tmp_path, {"soundclimb": GAMES["soundclimb"]})
    (tmp_path / "test_it.py").write_text(
        "from tablewright.testing import GameTests\nclass TestClimb(GameTests): game = 'soundclimb'"
    )
    printed = subprocess.run(
        [sys.executable, "-m", "pytest", "-W", "error", "-k", "largest"],
        cwd=tmp_path,
        env=clean_environment(PYTHONPATH=python_path(folders)),
        capture_output=True,
        text=True,
    ).stdout
    assert "1 passed" in printed
    assert "for 3 players takes 36 bytes, of a `state_size` of 2048." in printed


def test_a_sound_game_with_no_sample_hides_its_cards():
    run("hidden", "Sound")


@pytest.mark.parametrize(
    ("test", "game"), [(test, game) for test, games in FAULTS.items() for game in games]
)
def test_a_fault_is_found_and_explained(test, game, monkeypatch):
    monkeypatch.setattr(_playing, "MAX_MOVES", 200)
    with pytest.raises(AssertionError, match=FAULTS[test][game]):
        run(test, game)


def test_every_faulty_game_is_tried():
    tried = {game.lower() for games in FAULTS.values() for game in games}
    tried |= {game.lower() for _, game in RARE_LEAKS}
    assert all(game.startswith("sound") for game in GAMES.keys() - tried)


def test_an_event_that_reveals_must_be_declared():
    with pytest.raises(AssertionError, match="list its name in `revealing_events`"):
        run("hidden", "Sound", revealing_events=())


def test_a_revealing_event_excuses_only_those_who_are_told_something_by_it():
    """`left` follows every move, and is private."""
    with pytest.raises(AssertionError, match=r"view\['chosen'\]"):
        run("hidden", "ViewShowsASecretChoice", revealing_events=("shown", "left"))


def test_a_failure_gives_the_sheet_so_far_and_the_games_own_exception():
    with pytest.raises(AssertionError) as failure:
        run("legal_actions", "CrashesWhileRefusing")
    assert isinstance(failure.value.__cause__, IndexError)
    [note] = failure.value.__notes__
    keywords = [line.split()[0] for line in note.splitlines()[1:]]
    assert keywords == ["game", "players", "chance", "deal", "deal"]


@pytest.mark.parametrize(
    ("game", "settings", "message"),
    [
        ("missing", {}, "entry point in the group `tablewright.games`"),
        ("broken", {}, "No module named 'no_such_module'"),
        ("Sound", {"rules": {"jokers": True}}, "Letters has no rule 'jokers'"),
        ("Sound", {"games": 0}, "`games` must be 1 or more"),
        ("Sound", {"positions": 0}, "`positions` must be 1 or more"),
        ("Sound", {"policy": "first"}, "`policy` must be a function"),
        ("Sound", {"policy": lambda *_: "pass"}, "follow `policy`: it chose 'pass'"),
        ("Sound", {"revealing_events": "shown"}, "`revealing_events` must be a list"),
    ],
)
def test_a_mistake_in_the_test_class_is_explained(game, settings, message):
    with pytest.raises(AssertionError, match=message):
        run("hidden", game, **settings)
