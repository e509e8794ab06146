"""`tablewright.testing` passes a sound game, and says what is wrong with each faulty one."""

import inspect

import pytest

from tablewright.testing import GameTests, _playing
from tests.plugins.faulty_games import GAMES
from tests.plugins.installing import in_this_process, install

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
    },
    "every_time": {
        "ShufflesByItself": "never from `random`",
        "ReadsTheClock": r"\['at'\].*\n.*or a clock",
        "BotIsRandom": "suggest is 'choose",
        "KeepsStateInItsClass": r"\['moves'\].*\n.*never in its class",
        "LeavesASeatStuck": "Seat 0 is to move, and has no legal action",
        "NeverEnds": "has not ended after 50 moves",
    },
    "hash_seed": {"LoopsOverASet": r"legal_actions\[.*\n.*Sort a set"},
    "state": {
        "SetsAnAttributeInAMove": "`self.last_action` is no field",
        "SetsAnAttributeInADeal": "`self.last_deal` is no field",
        "SetsAnAttributeAtTheStart": "`self.dealer` is no field",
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
    "resigns": {"ResignerWins": "Seat 0 resigned here, and its side won"},
    "sample": {"SampleForgetsTheChoices": r"`sample` made of its view: view\['chosen'\]"},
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


@pytest.fixture(scope="module", autouse=True)
def installed(tmp_path_factory):
    games = GAMES | {"broken": "no_such_module:Game"}
    with in_this_process(install(tmp_path_factory.mktemp("games"), games)):
        yield


def run(test, game, **settings):
    """One of the kit's tests, with its default number of games, at each player count."""
    settings = {"game": game.lower(), "revealing_events": ("shown",)} | settings
    [name] = [name for name in TESTS if test in name]
    method = getattr(type("TestIt", (GameTests,), settings)(), name)
    if not inspect.signature(method).parameters:
        return method()
    return [method(players) for players in (2, 3)]


@pytest.mark.parametrize("test", TESTS)
def test_a_sound_game_passes(test):
    run(test, "SoundWithExtras", games=2)


def test_a_sound_game_with_no_sample_hides_its_cards():
    run("hidden", "Sound")


@pytest.mark.parametrize(
    ("test", "game"), [(test, game) for test, games in FAULTS.items() for game in games]
)
def test_a_fault_is_found_and_explained(test, game, monkeypatch):
    monkeypatch.setattr(_playing, "MAX_MOVES", 50)
    with pytest.raises(AssertionError, match=FAULTS[test][game]):
        run(test, game)


def test_every_faulty_game_is_tried():
    tried = {game.lower() for games in FAULTS.values() for game in games}
    assert GAMES.keys() - tried == {"sound", "soundwithextras"}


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
        ("Sound", {"revealing_events": "shown"}, "`revealing_events` must be a list"),
    ],
)
def test_a_mistake_in_the_test_class_is_explained(game, settings, message):
    with pytest.raises(AssertionError, match=message):
        run("hidden", game, **settings)
