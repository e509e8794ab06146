"""What `standings` costs beside an audit of the same games, and what its memory grows with."""

import os
import random
import statistics
import subprocess
import time
from itertools import count

from tablewright.checks.filing import refiled
from tablewright.log.location import open_log
from tablewright.log.values import new_identity
from tablewright.processes.cpu_limit import usable_cores
from tablewright.record import json_lines
from tablewright.referee.keys.sequencer import Sequencer
from tests.bench.measuring import against_target, resident_mib
from tests.replay.signed_games import SERVER, Signed, in_base64
from tests.servers import TABLEWRIGHT, clean_environment
from tests.standings.duplicate import new_round

MOST_OVER_AUDIT = 1.3
MOST_GROWTH = 1.1
"""Of memory, at ten times the moves."""
_PLAYERS = [f"Player{number}" for number in range(24)]
_RULES = {"target_score": "1000", "event": "season"}


def _played(game):
    """The first legal action, but for a bid in each auction: the bots would take far longer."""
    while game.game.outcome is None:
        auction = game.game.table.auction
        game.act(game.game.legal_actions(limit=2)[auction.highest is None])
    return game


def _season(rounds):
    """Each round has six tables, of eight hands."""
    seating = random.Random(0)
    for number in range(rounds):
        names = seating.sample(_PLAYERS, len(_PLAYERS))
        tables = [" ".join(names[first : first + 4]) for first in range(0, len(names), 4)]
        yield from map(
            _played, new_round(*tables, name=number, seed=number, hand_limit="8", **_RULES)
        )


def _unshared(entries):
    """Games of the same players, which add moves and no deal to compare."""
    for seed in count():
        game = _played(Signed("pepper", _PLAYERS[:4], seed, hand_limit="8", **_RULES))
        yield game
        if (entries := entries - len(game.links)) <= 0:
            return


def _save_log(path, games):
    with open_log(str(path), writable=True) as log:
        with log.maintenance.fill(new_identity()) as filling:
            filling.add_public_key(SERVER.key_id, SERVER.public_key)
            for game in games:
                filling.add_game(refiled(game.id, game.links), game.links)
        Sequencer(log).take_queue(SERVER)
    return path


def _save_records(path, games):
    with path.open("wb") as file:
        for game in games:
            file.write(json_lines.first_line(game.id, True, {SERVER.key_id: SERVER.public_key}))
            file.writelines([*map(json_lines.entry_line, game.links), json_lines.LAST_LINE])
    return path


def _start(*arguments):
    command = [*TABLEWRIGHT, *map(str, arguments), "--public-key", in_base64(SERVER.public_key)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, env=clean_environment())


def _seconds(*arguments):
    """On the wall, for the whole command."""
    start = time.perf_counter()
    assert _start(*arguments).wait() == 0
    return time.perf_counter() - start


def _peak_mib(source):
    """It is sampled, since the kernel's figure starts at the parent's size."""
    peak = 0
    with _start("standings", source, "--jobs", 1) as command:
        while os.waitid(os.P_PID, command.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None:
            peak = max(peak, resident_mib(command.pid))
            time.sleep(0.01)
    assert command.returncode == 0
    return round(peak, 1)


def _beside_audit(source, repeats, ours, theirs):
    """`--json` is the audit at its quickest."""
    pairs = [
        (_seconds("standings", source, *ours), _seconds("audit", source, "--json", *theirs))
        for _ in range(repeats)
    ]
    medians = [round(statistics.median(each), 2) for each in zip(*pairs, strict=True)]
    ratio = statistics.median(standings / audit for standings, audit in pairs)
    return {"ours": f"{medians[0]} s", "over": f"{medians[1]} s"} | against_target(
        ratio, MOST_OVER_AUDIT
    )


def measure_standings(folder, rounds, repeats):
    season = list(_season(rounds))
    log, records = _save_log(folder / "log", season), _save_records(folder / "records", season)
    alone, together, event = ["--jobs", 1], ["--jobs", usable_cores()], ["--event", "season"]
    figures = {
        "a log, one job": _beside_audit(log, repeats, [*alone, *event], alone),
        "the same, with --json": _beside_audit(log, repeats, [*alone, *event, "--json"], alone),
        "records, one job": _beside_audit(records, repeats, [*alone, *event], alone),
        "a log, all cores": _beside_audit(log, repeats, [*together, *event], together),
        "a log, no options": _beside_audit(log, repeats, [], []),
    }
    few = season[: max(rounds // 10, 1) * 6]
    more = _unshared(9 * sum(len(game.links) for game in few))
    small = _peak_mib(_save_log(folder / "few", few))
    large = _peak_mib(_save_log(folder / "more", [*few, *more]))
    figures["memory at ten times the moves"] = {
        "ours": f"{large} MiB",
        "over": f"{small} MiB",
    } | against_target(large / small, MOST_GROWTH)
    return figures
