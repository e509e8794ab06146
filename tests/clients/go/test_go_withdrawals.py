"""Without the rules, the Go verifier cannot tell whose turn a withdrawal has cut short."""

import random

import pytest

from tablewright.v1.log_pb2 import SENDER_BOT, SENDER_CLOCK, SENDER_HOST, SENDER_SEAT
from tablewright.v1.table_pb2 import Clock
from tests.clients.go.test_go_verifier import go_games
from tests.plugins.installing import in_this_process
from tests.plugins.quitters import install_quitters
from tests.replay.signed_games import Signed, rewritten, save_record


@pytest.fixture(autouse=True)
def quitters(tmp_path):
    with in_this_process(install_quitters(tmp_path / "games")):
        yield


def dice(on_timeout="ON_TIMEOUT_FORFEIT"):
    clock = Clock(move_ms=1000, bank_ms=5000, increment_ms=200, on_timeout=on_timeout)
    return Signed("quitters", clock=clock)


def random_game(seed):
    choose = random.Random(seed)
    game = dice(choose.choice(["ON_TIMEOUT_FORFEIT", "ON_TIMEOUT_BOT_MOVES"]))
    while game.game.outcome is None and len(game.links) < 30:
        seat = choose.choice([at for at in range(4) if at not in game.game.table.withdrawn()])
        move = choose.choice(game.game.legal_actions(limit=3))
        game.wait(choose.choice([0, 700, 2500]))
        match choose.choice(["move", "move", "move", "time out", "resign", "away", "give time"]):
            case "time out" if game.match.deadline_ms():
                game.wait(max(game.match.deadline_ms() - game.time_ms, 0))
                game.act("resign" if game.match.clock.forfeits else move, sender=SENDER_CLOCK)
            case "resign":
                game.act("resign", seat)
            case "away" if game.match.time_left(seat)[1] > 2500:
                game.act(
                    "return" if seat in game.match.seating.away else "leave", seat, SENDER_HOST
                )
            case "give time":
                game.give_time(seat, 900)
            case _:
                is_away = game.game.turn() in game.match.seating.away
                game.act(move, sender=SENDER_BOT if is_away else SENDER_SEAT)
    return game


def findings_in(records, folder):
    paths = [
        save_record(folder / str(at), links, finished=False) for at, links in enumerate(records)
    ]
    games = go_games(paths)
    assert all(game["findings"] or game["cannot_judge"]["position"] == 0 for game in games)
    return [[(each["reason"], each["position"]) for each in game["findings"]] for game in games]


def test_it_finds_nothing_in_honest_games(tmp_path):
    games = [random_game(seed) for seed in range(40)]
    assert sum(len(game.game.table.withdrawn()) for game in games) > len(games)
    assert findings_in([game.links for game in games], tmp_path) == [[]] * len(games)


def test_it_finds_a_time_out_that_is_early_whoever_had_the_turn(tmp_path):
    def early(game, by_ms):
        last = len(game.links) - 1
        return rewritten(game.links, last, lambda it: setattr(it, "time_ms", it.time_ms - by_ms))

    after_forfeit = dice().time_out().time_out()
    after_resigning = dice().wait(2500).act("resign", 3).time_out()
    records = [early(after_forfeit, 1), after_resigning.links, early(after_resigning, 1)]
    found = [("EARLY_TIMEOUT", 2)]
    assert findings_in(records, tmp_path) == [found, [], found]
