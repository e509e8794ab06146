"""The Go client's league night on a real server, checked as a stranger would: from what it publishes.

Its pairings and moves are random, so these hold for any night.
"""

import json
import os
import sys
from base64 import b64decode
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import pytest

from tablewright.v1.log_pb2 import SENDER_BOT, SENDER_SEAT, Entry
from tests.clients.building import run
from tests.clients.go.toolchain import MODULE, verify
from tests.programs import require
from tests.replay.command_line import AS_A_STRANGER, run_json
from tests.replay.command_line import run as tablewright
from tests.servers import Server, clean_environment

NO_SHOW = "Lou"


class Game:
    """A record, read with no help from the commands."""

    def __init__(self, path):
        _, *lines, _ = map(json.loads, path.read_text().splitlines())
        self.entries = [Entry.FromString(b64decode(line["entry"])) for line in lines]
        self.id, self.setup = self.entries[0].game_id, self.entries[0].setup
        self.scores, self.winners = (
            self.entries[-1].scores,
            self.entries[-1].events[-1].ended.winners,
        )
        events = [event.pepper for entry in self.entries for event in entry.events]
        self.deals = [event.dealt for event in events if event.HasField("dealt")]
        self.points = [
            event.hand_scored.points or [0, 0]
            for event in events
            if event.WhichOneof("kind") in ("hand_scored", "thrown_in")
        ]

    def result(self, hand, side):
        return self.points[hand][side] - self.points[hand][1 - side]


class Night(NamedTuple):
    folder: Path
    printed: str
    ledger: str
    games: list[Game]

    def arguments(self, games=None):
        records = [self.folder / f"{game.id}.record.jsonl" for game in games or self.games]
        return [*records, "--public-key", self.folder / "public-keys.json"]

    def standings(self, *options, games=None):
        return run_json(
            "standings", *self.arguments(games), *options, "--jobs=1", env=AS_A_STRANGER
        )

    def round_of(self, game):
        return [other for other in self.games if other.id in game.setup.round]


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    go, folder = require("go"), tmp_path_factory.mktemp("site") / "night"
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with Server(tmp_path_factory.mktemp("server"), "--http-port", 0, "--public-ledger") as server:
        example = ["./example/league", "-server", server.address, "-folder", folder]
        env = clean_environment(PATH=path, **AS_A_STRANGER)
        printed = run(go, "run", *example, cwd=MODULE, env=env)
        yield Night(folder, printed, server.url, list(map(Game, folder.glob("*.record.jsonl"))))


def test_twelve_players_with_a_key_each_play_three_rounds_of_three_tables(night):
    seats = Counter(
        seat
        for game in night.games
        for seat in zip(game.setup.players, game.setup.player_keys, strict=True)
    )
    assert list(seats.values()) == [3] * 12
    assert len({key for _, key in seats}) == 12
    assert [len(night.round_of(game)) for game in night.games] == [3] * 9
    others = {path.name for path in night.folder.iterdir() if path.suffix != ".jsonl"}
    assert others == {"public-keys.json", "standings.html"}


def test_the_tables_of_a_round_had_the_same_deals_and_no_others_did(night):
    for game in night.games:
        for other in night.games:
            are_same = [a == b for a, b in zip(game.deals, other.deals, strict=False)]
            assert set(are_same) == {other.id in game.setup.round}


def test_the_go_verifier_finds_every_record_sound(night):
    done = verify(*night.arguments(), "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["not_given"]) == (0, [])
    assert [game["deals_checked"] for game in report["games"]] == [True] * 9


def earned(game, side, field):
    """By docs/standings.md."""
    tally = Counter(games=1, wins=int(side in game.winners), points=game.scores[side])
    for hand in range(len(game.points)):
        own = game.result(hand, side)
        if others := [other.result(hand, side) for other in field if hand < len(other.points)]:
            tally["matchpoints"] += sum((own > each) + (own == each) / 2 for each in others)
            tally["available"] += len(others)
            tally["above_field"] += own - sum(others) / len(others)
    return tally


def test_the_standings_follow_from_the_records_alone(night):
    expected = defaultdict(Counter)
    for game in night.games:
        field = [other for other in night.round_of(game) if other is not game]
        for seat, name in enumerate(game.setup.players):
            tally = earned(game, seat % 2, field)
            if name == NO_SHOW:
                for column in ("wins", "points", "matchpoints", "above_field"):
                    tally[column] = min(tally[column], 0)
            expected[name].update(tally)
    scores = {name: tally["matchpoints"] / tally["available"] for name, tally in expected.items()}

    code, report = night.standings()
    assert (code, len(report["counted"]), report["left_out"]) == (0, 9, [])
    assert sorted(row["player"] for row in report["standings"]) == sorted(expected)
    for row in report["standings"]:
        name = row["player"]
        assert {column: row[column] for column in expected[name]} == expected[name]
        assert row["place"] == 1 + sum(score > scores[name] for score in scores.values())
        assert row["own_share"] == (name != NO_SHOW)


def test_anyone_can_make_the_published_page_again(night, tmp_path):
    options = ["--event", night.games[0].setup.event, "--html", tmp_path / "page", "--jobs=1"]
    again = tablewright("standings", *night.arguments(), *options, env=AS_A_STRANGER)
    assert (again.exit_code, again.stdout.split()) == (0, night.printed.split())
    assert (tmp_path / "page").read_text() == (night.folder / "standings.html").read_text()


def test_the_no_shows_games_are_listed_and_were_the_bots(night):
    seats = {
        (game.id, seat): {entry.sender for entry in game.entries if is_move_of(entry, seat)}
        for game in night.games
        for seat in range(4)
    }
    absences = night.standings()[1]["absences"]
    assert [absence["player"] for absence in absences] == [NO_SHOW] * 3
    for absence in absences:
        assert seats.pop((absence["game_id"], absence["seat"])) == {SENDER_BOT}
    assert list(seats.values()) == [{SENDER_SEAT}] * 33


def is_move_of(entry, seat):
    return entry.seat == seat and entry.action.HasField("pepper")


def test_the_ledger_shows_that_no_game_is_left_out(night):
    options = ["--ledger", night.ledger, "--event", night.games[0].setup.event]
    code, report = night.standings(*options)
    assert (code, report["event"]["complete"], report["event"]["missing"]) == (0, True, [])
    dropped, *rest = night.games
    code, report = night.standings(*options, games=rest)
    assert (code, report["event"]["missing"]) == (1, [dropped.id])
