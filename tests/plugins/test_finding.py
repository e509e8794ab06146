"""Finding installed games, and leaving out the broken ones."""

import subprocess
import sys

import pytest

from tablewright.engine.rulesets import find_ruleset, latest_rulesets, plugin_faults
from tablewright.games.refusal import Reason
from tests.games.playing import refusal_of
from tests.plugins.installing import in_this_process, install, python_path
from tests.servers import clean_environment
from tests.sheets.sheets import faults

LADDER = {"ladder": "tests.plugins.ladder:Ladder"}
PREAMBLE = """
from dataclasses import dataclass
from tablewright.plugin import Table, TableRule
from tests.plugins.ladder import Ladder
"""


def like_ladder(line):
    return f"class Game(Ladder):\n    name = 'snakes'\n    {line}"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (
            "import nothing_of_the_kind",
            "ModuleNotFoundError: No module named 'nothing_of_the_kind'",
        ),
        ("def (", "SyntaxError"),
        ("raise SystemExit('two\\nlines\\x1b')", "SystemExit: two lines"),
        ("", "has no attribute 'Game'"),
        ("Game = 3", "must name a subclass of `tablewright.plugin.Table`"),
        ("Game = []", "a `version` of its own"),
        (
            "class Game(Table): name = 'snakes'",
            "it lacks `title`, `player_counts`, `verbs`, `apply`",
        ),
        ("Game = Ladder", "its `name` must be its entry point's"),
        (like_ladder("rung: int = 0"), "`Game` needs `@dataclass`"),
        ("@dataclass\n" + like_ladder("turn: int = 0"), "`turn` is a method"),
        (like_ladder("def __post_init__(self): pass"), "set up in `start`"),
        (like_ladder("player_counts = (17,)"), "from 1 to 16"),
        (like_ladder("verbs = 'roll'"), "its `verbs` must be a list"),
        (like_ladder("verbs = ('swap', 'deal')"), "other than deal"),
        (like_ladder("secret_verbs = ('peek',)"), "among its `verbs`"),
        (like_ladder("table_rules = [TableRule('top', 3, '')]"), "the rule top needs `allowed`"),
        (like_ladder("def start(self): {}['rung']"), "cannot start a game (KeyError: 'rung')"),
        (like_ladder("def ending(self): return 'OVER'"), "a new game may not be over"),
        (like_ladder("pass\nGame = [Game, Game]"), "a `version` of its own"),
    ],
)
def test_a_broken_plug_in_gets_one_line_and_the_other_games_go_on(tmp_path, source, cause):
    module = f"snakes_{abs(hash(source))}"
    (tmp_path / f"{module}.py").write_text(PREAMBLE + source)
    with in_this_process(install(tmp_path, {"snakes": f"{module}:Game"} | LADDER)):
        [line] = plugin_faults()
        assert line.startswith("The game 'snakes' from some-games is left out: ")
        assert cause in line
        assert line.isprintable()
        assert list(latest_rulesets()) == ["pepper", "ginny-o", "ladder"]
        refusal = refusal_of(find_ruleset, "snakes")
        assert refusal.reason is Reason.UNKNOWN_RULESET
        assert "could not be loaded" in refusal.message


def test_two_games_with_one_name_are_both_refused(tmp_path):
    install(tmp_path, LADDER, "one")
    with in_this_process(install(tmp_path, {"Lad-der": LADDER["ladder"]}, "two")):
        [line] = plugin_faults()
        assert line.endswith("from one and two is left out: two games may not have one name.")
        assert list(latest_rulesets()) == ["pepper", "ginny-o"]


def test_a_plug_in_cannot_take_a_built_in_games_name(tmp_path):
    with in_this_process(install(tmp_path, {"ginnyo": LADDER["ladder"]})):
        assert plugin_faults() == [
            "The game 'ginnyo' from some-games is left out: a built-in game has that name."
        ]
        assert find_ruleset("ginnyo").title == "Ginny-O"


@pytest.mark.parametrize("heading", ["Game ladder", "Next game: Ladder", "Another roll", "Deal 2"])
def test_installing_a_game_makes_no_heading_a_statement(tmp_path, heading):
    game = "game pepper\nplayers Ann Bo\n"
    with in_this_process(install(tmp_path, LADDER)):
        assert faults(f"{heading}\n\n{game}\n{heading}\n\n{game}") == [None, None]
        assert faults(f"{game}\ngame ladder\nPlayers Cy Di\n\n{game}") == [None, None, None]


def test_a_program_that_plays_only_built_in_games_runs_no_plug_in(tmp_path):
    (tmp_path / "loud.py").write_text("print('loaded')")
    program = """
from tablewright_client.engine import LocalGame
game = LocalGame.from_sheet(LocalGame("pepper").sheet())
print(LocalGame.from_state(game.to_state()).position)
"""
    path = python_path(install(tmp_path, {"loud": "loud:Game"}))
    environment = clean_environment(PYTHONPATH=path)
    assert subprocess.check_output([sys.executable, "-c", program], env=environment) == b"0\n"
