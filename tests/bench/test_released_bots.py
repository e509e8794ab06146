"""The yardsticks still play. A match ends with an error at any illegal move."""

import pytest

from tests.replay.command_line import run_json


@pytest.mark.parametrize(
    ("game", "table"),
    [
        ("pepper", ["--players=3", "--rule=hand_limit=2"]),
        ("pepper", ["--players=4", "--rule=hand_limit=2"]),
        ("ginny-o", ["--rule=several_plays=true"]),
    ],
)
def test_a_released_bot_plays_whole_games(game, table):
    player = f"tests.bench.released_{game.replace('-', '_')}:choose"
    code, result = run_json("match", game, player, player, *table, "--deals=2", "--jobs=1")
    assert (code, result["points_a_game"]["mean"]) == (0, 0)
