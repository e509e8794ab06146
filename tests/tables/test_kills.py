"""Real servers, killed at random moments while they run tables."""

import random
import time
from contextlib import ExitStack

from tablewright.log.location import open_log
from tablewright.v1.game_pb2 import ENDING_TIMED_OUT
from tablewright.v1.log_pb2 import SENDER_BOT, SENDER_CLOCK, Entry
from tests.server.calls import Table, eventually
from tests.servers import Server, run_command

THREE_BOTS = [{"seat": seat} for seat in (1, 2, 3)]
THINKING_MS = 2500


def entries_of(log, game_id):
    with open_log(log, writable=False) as store:
        return [Entry.FromString(link.entry) for link in store.links(game_id)]


def running_games(log):
    with open_log(log, writable=False) as store:
        return list(store.catalogue.games(running_only=True))


def test_tables_finish_and_nobody_loses_on_time_though_every_server_is_killed(log, tmp_path):
    keys, chooser = tmp_path / "keys.json", random.Random(12)
    run_command("keys", "init", "--keys-file", keys, check=True)
    with ExitStack() as stack:

        def start():
            settings = ["--log", log, "--keys-file", keys, "--timeout-grace", 0]
            return stack.enter_context(Server(tmp_path, *settings))

        def deal_tables(server):
            """A person who walks away from three bots, and bots alone at each game."""
            rules = {"hand_limit": "6", "target_score": "1000"}
            Table(server, table_rules=rules, bots=[{"seat": 0}, *THREE_BOTS])
            Table(server, "ginny-o", player_count=2, bots=[{"seat": 0}, {"seat": 1}])
            return Table(server, table_rules=rules, bots=THREE_BOTS, clock={"move_ms": 100})

        servers, walked_away = [start(), start()], []
        walked_away.append(deal_tables(servers[0]))
        time.sleep(chooser.uniform(0, 0.2))
        servers[0].kill()

        walked_away.append(deal_tables(servers[1]))
        clock = {"move_ms": THINKING_MS, "on_timeout": "ON_TIMEOUT_FORFEIT"}
        thinker = Table(servers[1], clock=clock)
        time.sleep(chooser.uniform(0, 0.2))
        killed_ms = time.time_ns() // 10**6
        servers[1].kill()
        assert thinker.id in [game.game_id for game in running_games(log)]
        time.sleep(THINKING_MS / 1000)
        back_ms = time.time_ns() // 10**6
        start()
        eventually(lambda: not running_games(log), 120)

    # It never moves, so it does lose on time, but only once it has had all of its time.
    created, *_, forfeit = entries_of(log, thinker.id)
    assert forfeit.events[-1].ended.ending == ENDING_TIMED_OUT
    assert forfeit.time_ms - created.time_ms >= THINKING_MS + back_ms - killed_ms
    for table in walked_away:
        moves = [entry for entry in entries_of(log, table.id) if entry.action.HasField("pepper")]
        persons = [entry.sender for entry in moves if entry.seat == 0]
        assert persons[:2] == [SENDER_CLOCK] * 2
        assert set(persons[2:]) == {SENDER_BOT}
    audit = run_command(
        "audit", "--log", log, "--trust-signer"
    )  # A doubled entry would be out of turn.
    assert audit.returncode == 0, audit.stdout + audit.stderr
