"""A log with rounds in it, played once on a real server. Each test of a command gets its own copy."""

import atexit
import shutil
import tempfile
from functools import cache
from pathlib import Path
from types import SimpleNamespace

from tablewright.log.location import open_log
from tablewright_client import Client, NewGame, PlayerKey, abort
from tests.compatibility.signing import play_one
from tests.operation.club import Club
from tests.postgres import new_log

RULES = {"hand_limit": "1", "stick_the_dealer": "true"}
NOTE = "Bo has both bowers."


def table(**more):
    return NewGame("pepper", ["Ann", "Bo"], table_rules=RULES, **more)


def play_out(host):
    while host.outcome is None:
        host.apply(host.suggest())


def sit(client, host, keys):
    return [client.sit(host.id, host.tokens.seats[seat], key) for seat, key in enumerate(keys)]


@cache
def night():
    """The round `over` has ended. Of the round `open`, `running` and `undealt` have not."""
    folder = Path(tempfile.mkdtemp(prefix="tablewright-night-"))
    atexit.register(shutil.rmtree, folder)
    club, keys = Club(folder, folder / "log.sqlite"), [PlayerKey.generate() for _ in range(2)]
    keys[0].save(folder / "ann.key.json")
    signing = table(players_sign=True, hints="quick")
    with club.serve() as server, Client(server.address) as client:
        games = {"lone": client.create_game("pepper", ["Ann", "Bo"], table_rules=RULES)}
        over = client.create_games([table(), table(), signing], same_deals=True)
        games |= zip(["played", "aborted", "signed"], over, strict=True)
        still_open = client.create_games([table(), table(), table(), signing], same_deals=True)
        games |= zip(["early", "stopped", "running", "undealt"], still_open, strict=True)
        for name in ("played", "early"):
            play_out(games[name])
        seats = sit(client, games["signed"], keys)
        while play_one(seats):
            pass
        for name in ("aborted", "stopped"):
            games[name].apply(abort(), note=NOTE)
        sit(client, games["undealt"], keys[:1])
        games["lone"].apply(abort())
        games["lone"].record()  # It waits for the ledger, whose last leaf this is.
    return SimpleNamespace(
        club=club,
        over=[game.id for game in over],
        open=[game.id for game in still_open],
        tokens={game.id: game.tokens for game in games.values()},
        **{name: game.id for name, game in games.items()},
    )


def club_in(store, folder):
    played = night().club
    shutil.copy(played.keys_file, folder / "keys.json")
    copy = shutil.copy(played.log, folder / "log.sqlite")
    club = Club(folder, new_log(store, folder), folder / "keys.json")
    if store == "postgres":
        club.run("move-log", "--log", copy, "--to", club.log)
    return club


def links_of(game_id):
    with open_log(night().club.log, writable=False) as store:
        return list(store.links(game_id))
