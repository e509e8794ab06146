"""A log of schema 1 in the hands of this release, and what the later schemas hold besides."""

import hmac
import json
import shutil
from base64 import b64decode
from itertools import islice

import pytest

from tablewright.ledger.heads import read_head
from tablewright.ledger.tree import frontier_at
from tablewright.log.location import is_postgres, open_log
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import State
from tablewright.v1.log_pb2 import SENDER_BOT, SENDER_CLOCK, Entry
from tablewright.v1.table_pb2 import TableAction
from tablewright_client import Client, PlayerKey, TablewrightError
from tests.compatibility import events, signing, tables
from tests.compatibility.make import SETS, stored_log
from tests.log.editing import edit
from tests.operation.club import Club, all_of
from tests.postgres import shared_postgres
from tests.replay.command_line import run_json
from tests.server.calls import refusal

on_each_store = pytest.mark.parametrize("store", ["sqlite", "postgres"])


def club_of(version, store, tmp_path):
    files = shutil.copytree(SETS / version, tmp_path / "set")
    return Club(files, stored_log(files, store), files / "keys.json")


def schema_of(log):
    query = "SELECT schema_version FROM identity" if is_postgres(log) else "PRAGMA user_version"
    return edit(log, query)[0][0]


def bytes_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def but_for_keys(record):
    """A server lists every key that it has by then."""
    header, *entries = map(json.loads, record.read_text().splitlines())
    return header | {"keys": None}, entries


def move(stub, state, token):
    action = stub.SuggestAction(pb.SuggestActionRequest(state=state, token=token)).action
    return stub.Apply(pb.ApplyRequest(state=state, token=token, action=action)).update


@on_each_store
def test_the_commands_that_read_leave_a_log_of_schema_1_as_it_is(tmp_path, store):
    old = club_of("v1", store, tmp_path)
    before, games = bytes_in(old.folder), all_of(old.log)
    finished = json.loads((old.folder / "games.json").read_text())["pepper"]["finished"]["game_id"]
    assert "4 games: 4 sound" in old.run("audit")
    assert finished[:8] in old.run("games")
    assert finished in old.run("export", "--format", "csv")
    assert finished[:8] in old.run("replay", "--game", finished)
    old.run("backup", tmp_path / "backup")
    assert all_of(tmp_path / "backup") == games

    new = Club(tmp_path, tmp_path / "restored", old.keys_file)
    assert "Restored 4 games" in new.run("restore", old.log)
    assert "4 games: 4 sound" in new.run("audit")
    assert edit(new.log, "SELECT position FROM snapshots WHERE game_id = ?", finished)[0] == (32,)
    assert (bytes_in(old.folder), schema_of(old.log)) == (before, 1)


def test_a_log_of_schema_1_moves_to_postgres(tmp_path):
    old = club_of("v1", "sqlite", tmp_path)
    games = all_of(old.log)
    new = Club(tmp_path, shared_postgres().new_database(), old.keys_file)
    assert "Moved 4 games (2 running)" in old.run("move-log", "--to", new.log)
    assert all_of(new.log) == all_of(old.log) == games
    assert "4 games: 4 sound" in new.run("audit")
    assert (schema_of(old.log), schema_of(new.log)) == (1, 4)


@on_each_store
def test_a_migrated_game_takes_a_new_token_and_request_ids_name_the_same_games(tmp_path, store):
    club = club_of("v1", store, tmp_path)
    running = json.loads((club.folder / "games.json").read_text())["pepper"]["running"]
    state, tokens = State(sealed=(club.folder / "pepper.sealed").read_bytes()), running["tokens"]
    [(salt,)] = edit(club.log, "SELECT salt FROM identity")
    with club.serve() as server:
        stub, game = server.stub, {"game_id": running["game_id"], "token": tokens["host"]}
        seat = stub.GetGame(pb.GetGameRequest(**game)).update.turn
        token = stub.ReplaceToken(pb.ReplaceTokenRequest(seat=seat, **game)).token
        assert refusal(move, stub, state, tokens["seats"][seat]).endswith("BAD_TOKEN")
        assert move(stub, state, token).position == 3
        assert token.split(".")[2] == tokens["host"].split(".")[2], "the first entry's key"

        # The first release made a game's id so, on a server without API keys.
        request = pb.CreateGameRequest(ruleset="pepper", request_id="r" * 22)
        game_id = hmac.digest(salt, b"." + b"r" * 22, "sha256")[:16].hex()
        assert [stub.CreateGame(request).game_id for _ in range(2)] == [game_id] * 2
    assert schema_of(club.log) == 4
    assert "5 games: 5 sound" in club.run("audit")


@on_each_store
@pytest.mark.parametrize("version", ["v1", "v2", "v5"])
def test_an_older_log_gets_its_leaves_and_its_records_get_proofs(tmp_path, store, version):
    club = club_of(version, store, tmp_path)
    games = json.loads((club.folder / "games.json").read_text())["ginny-o"]
    before = all_of(club.log)[2]
    with club.serve() as server, Client(server.address) as client:
        table = client.join_game(games["running"]["game_id"], games["running"]["tokens"]["host"])
        for text in games["running"]["moves"].split("; "):
            table.apply(text)
        table.save_record(tmp_path / "played on")
    club.run("export", "--game", games["finished"]["game_id"], "--output", tmp_path / "old")
    for record in (tmp_path / "played on", tmp_path / "old"):
        assert len(json.loads(record.read_text().splitlines()[0])["ledger"]["leaves"]) == 2
        club.run("audit", record)

    leaves = [
        tuple(leaf.decode().split()[:2]) for (leaf,) in edit(club.log, "SELECT leaf FROM leaves")
    ]
    ended = [table.id, *(game.game_id for game in before if not game.is_running)]
    assert sorted(leaves) == sorted(
        [*(("start", game.game_id) for game in before), *(("end", each) for each in ended)]
    )


def test_the_second_set_has_a_record_with_every_table_action():
    path = SETS / "v2/table.record.jsonl"
    lines = [json.loads(line) for line in path.read_text().splitlines()[1:-1]]
    entries = [Entry.FromString(b64decode(line["entry"])) for line in lines]
    kinds = {field.name for field in TableAction.DESCRIPTOR.oneofs_by_name["kind"].fields}
    kinds -= {"sit", "cut"}  # They came with the fifth set.
    assert {entry.action.table.WhichOneof("kind") for entry in entries} == {None, *kinds}
    assert {entry.sender for entry in entries if entry.events} >= {SENDER_BOT, SENDER_CLOCK}
    assert [entry.needs for entry in entries if entry.needs] == [
        ["bots", "clock"],
        ["table_actions"],
    ]
    code, report = run_json("audit", path, "--public-key", SETS / "v2/public-keys.json")
    finished = json.loads((SETS / "v2/tables.json").read_text())["finished"]
    assert (code, report["games"][0]["scores"]) == (0, finished["scores"])


@on_each_store
def test_the_fourth_set_starts_paused_and_keeps_the_hosts_new_token(tmp_path, store):
    club = club_of("v4", store, tmp_path)
    running = json.loads((club.folder / "tables.json").read_text())["running"]
    game_id, tokens = running["game_id"], running["tokens"]
    state = State(sealed=(club.folder / "table.sealed").read_bytes())
    with open_log(club.log, writable=False) as stored:
        entries = [Entry.FromString(link.entry) for link in stored.links(game_id)]
    assert [entry.needs for entry in entries if entry.needs] == [
        ["bots", "clock", "deal_streams", "start_paused"],
        ["host_token", "table_actions"],
    ]

    with tables.serve(club.folder, "--log", club.log, "--keys-file", club.keys_file) as server:
        stub, as_before = server.stub, {"game_id": game_id, "token": tokens["old_host"]}
        assert refusal(stub.GetGame, pb.GetGameRequest(**as_before)).endswith("BAD_TOKEN")
        assert refusal(move, stub, state, tokens["old_host"]).endswith("BAD_TOKEN")
        repeat = pb.ReplaceTokenRequest(**as_before, host=True, request_id=tables.HOSTS_REQUEST_ID)
        assert stub.ReplaceToken(repeat).token == tokens["host"]
        assert move(stub, state, tokens["host"]).position >= len(entries)


@on_each_store
@pytest.mark.parametrize(
    ("version", "schema", "snapshots"), [(2, 2, 0), (3, 3, 1), (4, 3, 1), (5, 3, 1), (6, 4, 1)]
)
def test_a_stored_table_goes_on_with_its_clocks_tokens_and_owner(
    tmp_path, store, version, schema, snapshots
):
    club = club_of(f"v{version}", store, tmp_path)
    running = json.loads((club.folder / "tables.json").read_text())["running"]
    game_id, tokens = running["game_id"], running["tokens"]
    state = State(sealed=(club.folder / "table.sealed").read_bytes())
    with open_log(club.log, writable=False) as stored:
        rows = stored.catalogue.rows_of(game_id)
    assert (schema_of(club.log), len(rows.due), len(rows.snapshots)) == (schema, 1, snapshots)

    with tables.serve(club.folder, "--log", club.log, "--keys-file", club.keys_file) as server:
        stub = server.stub
        listed = stub.ListGames(pb.ListGamesRequest()).games
        assert {game.game_id for game in listed} == tables.ids_in(club.folder)
        update = stub.GetView(pb.GetViewRequest(state=state, token=tokens["host"])).update
        assert [clock.bank_ms for clock in update.clocks] == running["banks_ms"]
        assert update.bot_seats == [tables.BOT]
        as_before = pb.GetGameRequest(game_id=game_id, token=tokens["old"])
        assert refusal(stub.GetGame, as_before).endswith("BAD_TOKEN")
        stub.GetGame(pb.GetGameRequest(game_id=game_id, token=tokens["seats"][0]))
        assert move(stub, state, tokens["seats"][update.turn]).position > update.position
    assert f"sound   {game_id}" in club.run("audit", "--game", game_id)


@on_each_store
def test_the_fifth_sets_players_go_on_with_their_keys_tokens_and_cuts(tmp_path, store):
    club = club_of("v5", store, tmp_path)
    games = json.loads((club.folder / "signing.json").read_text())
    running, key_files = games["running"], sorted(club.folder.glob("player*.key.json"))
    with club.serve() as server, Client(server.address) as client:
        last_cut = pb.ApplyRequest.FromString(b64decode(games["undealt"]["last_cut"]))
        assert server.stub.Apply(last_cut).update.roster.dealt
        seats = [
            client.sit(running["game_id"], invitation, PlayerKey.load(path))
            for invitation, path in zip(running["invitations"], key_files, strict=True)
        ]
        assert seats[0].token == running["token"]
        stored = client.resume_game(State(sealed=b64decode(running["sealed"])), running["token"])
        assert (stored.receipt, stored.view) == (seats[0].receipt, seats[0].view)
        while signing.play_one(seats):
            pass
    for game in games.values():
        assert f"sound   {game['game_id']}" in club.run("audit", "--game", game["game_id"])

    code, report = run_json(
        "audit",
        club.folder / "signing.record.jsonl",
        f"--public-key={club.folder / 'public-keys.json'}",
        f"--receipt={club.folder / 'signing.receipts.json'}",
        f"--player-key={key_files[0]}",
    )
    [verdict] = report["games"]
    assert (code, verdict["scores"]) == (0, games["finished"]["scores"])
    assert verdict["receipts_checked"] > verdict["own_moves"][0]


@on_each_store
def test_the_sixth_sets_ledger_goes_on_with_its_records_and_its_feed(tmp_path, store):
    club = club_of("v6", store, tmp_path)
    saved = json.loads((club.folder / "events.json").read_text())
    games, tokens = saved["games"], saved["host_tokens"]
    with club.serve() as server, Client(server.address) as client:
        for name, file in [("finished", "event"), ("imported", "imported")]:
            client.join_game(games[name], tokens[name]).save_record(tmp_path / name)
            assert but_for_keys(tmp_path / name) == but_for_keys(
                club.folder / f"{file}.record.jsonl"
            )
        archived = pb.GetGameRequest(game_id=games["archived"], token=tokens["archived"])
        assert refusal(server.stub.GetGame, archived).endswith("GAME_ARCHIVED")
        club.run("abort", games["running"])
        feed = client.watch_games(after=saved["place_of_first_end"], event=events.EVENT)
        assert [(reply.game.game_id, reply.ended) for reply in islice(feed, 4)] == [
            (games[name], ended) for name in ("finished", "running") for ended in (False, True)
        ]
    head = (club.folder / "ledger.head.txt").read_text(encoding="utf-8")
    with open_log(str(club.log), writable=False) as stored:
        tree = read_head(head).tree
        assert stored.ledger.tree().origin == tree.origin
        assert frontier_at(tree.size, stored.ledger.hashes).root() == tree.root

    archive, record = club.folder / "archive.sqlite", club.folder / "archived.record.jsonl"
    assert club.invoke("export", archive).stdout == record.read_text()
    assert "4 sound" in club.run(
        "audit", archive, record, tmp_path / "finished", tmp_path / "imported"
    )


@on_each_store
def test_the_seventh_sets_round_keeps_its_secrets_and_plays_on(tmp_path, store):
    club = club_of("v7", store, tmp_path)
    saved = json.loads((club.folder / "rounds.json").read_text())
    code, report = run_json(
        "audit",
        *sorted(club.folder.glob("round-*.record.jsonl")),
        f"--public-key={club.folder / 'public-keys.json'}",
    )
    over = saved["finished"].values()
    assert (code, report["not_given"]) == (0, [])
    assert [(each["round"], each["scores"]) for each in report["games"]] == [
        ([game["game_id"] for game in over], game["scores"]) for game in over
    ]

    def resumed(name, role="token"):
        game = saved["running"][name]
        return client.resume_game(State(sealed=b64decode(game["sealed"])), game[role])

    signed, key_files = saved["running"]["signing"], sorted(club.folder.glob("player*.key.json"))
    with club.serve() as server, Client(server.address) as client:
        for name in ("early", "plain"):
            assert not resumed(name, "spectator").update.HasField("view")
        plain = resumed("plain")
        while plain.outcome is None:
            plain.apply(plain.suggest())
        with pytest.raises(TablewrightError, match=signed["game_id"]):
            resumed("early").record()
        seats = [
            client.sit(signed["game_id"], invitation, PlayerKey.load(path))
            for invitation, path in zip(signed["invitations"], key_files, strict=True)
        ]
        assert (seats[0].token, seats[0].view) == (signed["token"], resumed("signing").view)
        while signing.play_one(seats):
            pass
        for game in (resumed("early"), plain, seats[0]):
            game.save_record(tmp_path / f"{game.id}.record")
    said = club.run("audit", *tmp_path.glob("*.record"))
    assert ("3 games: 3 sound" in said, "These 3 games shared their deals" in said) == (True, True)
