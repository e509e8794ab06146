"""A program that only talks to a server loads no rules. Each test has an interpreter of its own."""

import sys

from tablewright import compiled
from tests.clients.building import run
from tests.servers import clean_environment

WHOLE_GAMES = """
import sys
from tablewright_client import *

client = Client(sys.argv[1])
for name, rules in [("pepper", {"hand_limit": 1}), ("hearts", {"target_score": 1})]:
    game = client.create_game(name, table_rules=rules)
    seat = client.join_game(game.id, game.tokens.seats[game.turn])
    for refused in [
        lambda: seat.apply(pepper.play("JH")),
        lambda: seat.apply(ginny_o.play(ginny_o.tile("JK", "h8"))),
        lambda: client.join_game("no id", game.token),
        lambda: client.create_game(name, 0),
    ]:
        try:
            sys.exit(f"Not refused: {refused()}")
        except Refusal:
            pass
    assert seat.legal_actions()
    assert [card_name(card) for card in seat.view.pepper.hand] or plugin_data(seat.view.plugin.data)
    while game.outcome is None:
        game.apply(game.suggest())
    assert len(list(seat.watch())) == game.position + 1
    client.resume_game(parse_state(game.state_text()), game.token).save_record("record")
"""


def rules_loaded_by(program, *arguments, cwd):
    listing = f"{program}\nimport sys; print(*sys.modules)"
    modules = run(sys.executable, "-c", listing, *arguments, cwd=cwd, env=clean_environment())
    # Any one compiled module brings in the library that holds them all.
    paths = [path.relative_to(compiled.PACKAGE.parent) for path in compiled.sources()]
    in_library = {".".join(path.with_suffix("").parts) for path in paths}
    return [
        name
        for name in modules.split()
        if name.startswith(("tablewright.games", "tablewright.engine"))
        or name in in_library
        or name.endswith("__mypyc")
    ]


def test_whole_games_over_the_network_load_no_rules(plugin_server, tmp_path):
    assert rules_loaded_by(WHOLE_GAMES, plugin_server.address, cwd=tmp_path) == []


def test_the_local_engine_loads_them(tmp_path):
    loaded = rules_loaded_by("import tablewright_client.engine", cwd=tmp_path)
    assert "tablewright.engine.game" in loaded
