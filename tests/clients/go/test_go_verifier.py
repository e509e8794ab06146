"""The Go verifier and `tablewright audit` share no code, and must give the same verdicts."""

import json
from collections import Counter
from itertools import cycle

import pytest

from tablewright.audit.player_keys import PlayerKey
from tablewright.checks.playback import Playback
from tablewright.match.deeds import BY_CLOCK
from tablewright.record.chain import Link
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import Action, Setup
from tablewright.v1.table_pb2 import BOT_LEVEL_QUICK, BOT_LEVEL_STRONG
from tablewright_replay.audit.trust import Trust
from tablewright_replay.sources.picking import pick_game
from tests.clients.building import ROOT
from tests.clients.go.corpus import FOLDER
from tests.clients.go.random_signing_tables import KEYS, RandomSigningTable
from tests.clients.go.random_tables import EDITS, GAMES, RandomTable, kind_of
from tests.clients.go.toolchain import verify
from tests.replay.command_line import AS_A_STRANGER, run_json
from tests.replay.signed_games import (
    SERVER,
    STRANGER,
    Signed,
    entry_of,
    in_base64,
    one_hand,
    rewritten,
    save_record,
    signed,
)
from tests.server.calls import Table
from tests.servers import Server
from tests.signing import corpus_writer
from tests.signing.corpus_rounds import ROUND
from tests.signing.corpus_writer import ANN
from tests.signing.messages import public

SEEDS = range(48)
SIGNING_SEEDS = range(24)
ROUND_SEEDS = range(100, 112)
CHEATS_OF_A_KIND = 2
BY_THE_MOVER = ["EARLY_TIMEOUT", "WRONG_TIME", "OUT_OF_TIME"]
DESCRIPTION = """game players finished ending scores winners positions own_moves host_moves timeouts
    bot_moves host_actions round signing player_keys key_id signer_verified receipts_checked"""
"""The fields of the two reports that must be the same."""


@pytest.fixture(scope="module")
def tables():
    return [RandomTable(seed) for seed in SEEDS]


@pytest.fixture(scope="module")
def signing_tables():
    return [RandomSigningTable(seed) for seed in SIGNING_SEEDS]


@pytest.fixture(scope="module")
def round_tables():
    """Players sign at three in four."""
    kinds = cycle([RandomTable, *[RandomSigningTable] * 3])
    return [next(kinds)(seed, in_round=True) for seed in ROUND_SEEDS]


def go_games(paths, *options):
    return json.loads(verify(*paths, *options, "--json").stdout)["games"]


def go_verdicts(paths):
    """With no key pinned, the best is `unverified`."""
    return [game["verdict"] for game in go_games(paths)]


def audit(path, trust):
    with pick_game([str(path)], None) as game:
        return game.audit(trust)


def save(path, links):
    return save_record(path, links, finished=bool(entry_of(links[-1]).seed))


def needs_the_rules(links, finding):
    """What "Without the game's rules" in docs/records.md leaves to `audit`."""
    if finding.reason == "SCRIPT_EXHAUSTED":
        return True
    if finding.reason == "WRONG_SCORE":
        entry = entry_of(links[finding.position])
        return kind_of(entry) in ("cut", "sit", "leave") and bool(entry.events)
    if entry_of(links[0]).setup.ruleset != "pepper" or finding.reason not in BY_THE_MOVER:
        return False
    playback = Playback(links[0].game_id, None)
    *_, before = map(playback.take, links[: finding.position])
    entry, *later = map(entry_of, links[finding.position :])
    if kind_of(entry) == "resign" and entry.sender == BY_CLOCK:
        return entry.seat != before.game.turn()
    names_mover = any(
        kind_of(each) == "pepper" or (kind_of(each) == "resign" and each.sender == BY_CLOCK)
        for each in later
    )
    is_bots_turn = before.game.turn() in before.seating.levels
    is_stray_outage = kind_of(entry) == "outage" and is_bots_turn
    return not names_mover and (is_stray_outage or finding.reason == "OUT_OF_TIME")


def compare(records, folder):
    """Return how often `audit` gave each finding that Go must share, with None for a sound record."""
    paths = [save(folder / f"{number}.jsonl", links) for number, links in enumerate(records)]
    player_key = public(KEYS[0])
    trust = Trust({SERVER.key_id: SERVER.public_key}, player_keys=[PlayerKey(player_key)])
    options = ["--public-key", in_base64(SERVER.public_key), "--player-key", in_base64(player_key)]
    agreed = Counter()
    for links, path, theirs in zip(records, paths, go_games(paths, *options), strict=True):
        verdict = audit(path, trust)
        ours, finding = verdict.as_json(), verdict.finding
        if finding and needs_the_rules(links, finding):
            continue
        assert _stated(theirs) == _stated(ours), (path, ours["findings"], theirs["findings"])
        for field in DESCRIPTION.split() if verdict.positions else []:
            assert theirs[field] == ours[field], (path, field)
        agreed[finding and finding.reason] += 1
    return agreed


def _stated(game):
    return game["verdict"], [(each["reason"], each["position"]) for each in game["findings"]]


@pytest.mark.parametrize("name", ["proof", "proof-other-end", "proof-after-other-key"])
def test_a_game_with_a_proof_is_described_alike_and_whole(name):
    path = FOLDER / f"{name}.record.jsonl"
    [theirs] = go_games([path], "--player-key", in_base64(public(ANN)))
    ours = audit(path, Trust(player_keys=[PlayerKey(public(ANN))])).as_json()
    for field in DESCRIPTION.split():
        assert theirs[field] == ours[field], field
    assert ours["finished"]


def test_honest_tables_are_sound_to_both_whole_or_in_part(tables, tmp_path):
    whole = [table.links for table in tables]
    records = whole + [links[: len(links) // 2] for links in whole]
    assert compare(records, tmp_path) == {None: len(records)}
    levels = {bot.level for links in whole for bot in entry_of(links[0]).setup.bots}
    assert levels == {BOT_LEVEL_QUICK, BOT_LEVEL_STRONG}

    for setup in ["pepper", "ginny-o", "several_plays"]:
        games = [links for links in whole if _name_of(entry_of(links[0])) == setup]
        entries = [entry_of(link) for links in games for link in links[1:]]
        assert {kind_of(entry) for entry in entries} >= {
            *["leave", "come_back", "pause", "resume", "give_time", "token_replaced", "outage"]
        }
        time_outs = {kind_of(entry) for entry in entries if entry.sender == BY_CLOCK} - {"outage"}
        assert len(time_outs) == 2, f"{setup} lacks a forfeit, or a time-out that is a move"


def _name_of(creation):
    return "several_plays" if "several_plays" in creation.needs else creation.setup.ruleset


def refused_deeds(tables, of_a_kind, deeds=None):
    tried = Counter()
    for table in tables:
        game = _name_of(entry_of(table.links[0]))
        for kind in table.refused:
            tried[game, kind] += 1
            if tried[game, kind] <= of_a_kind and (deeds is None or kind[1] in deeds):
                yield table.with_refused(kind)


def edited(tables):
    return [links for table in tables for edit in EDITS if (links := table.with_edit(edit))]


def test_both_find_a_signed_deed_that_the_table_refuses(tables, tmp_path):
    assert compare(list(refused_deeds(tables, CHEATS_OF_A_KIND)), tmp_path).keys() == {
        *["WRONG_SENDER", "WRONG_TIME", "EARLY_TIMEOUT", "NO_SUCH_SEAT", "BAD_CLOCK"],
        *["GAME_PAUSED", "SEAT_HELD_BY_BOT", "NO_EFFECT", "OUT_OF_TIME", "LIMIT_EXCEEDED"],
    }


def test_both_judge_an_edited_history_alike(tables, tmp_path):
    assert compare(edited(tables), tmp_path).keys() >= {
        *[None, "EARLY_TIMEOUT", "BAD_BOT"],
        *["WRONG_SCORE", "WRONG_EVENTS", "WRONG_DEAL", "WRONG_SEED"],
    }


def test_both_tell_the_same_of_honest_tables_at_which_players_sign(signing_tables, tmp_path):
    whole = [table.links for table in signing_tables]
    parts = [links[:end] for links in whole for end in (3, 7, len(links) // 2)]
    assert compare(whole + parts, tmp_path).keys() == {None, "OTHER_PLAYER_KEY"}


def test_both_find_a_spoilt_signature_sitting_or_cut(signing_tables, tmp_path):
    assert compare(list(refused_deeds(signing_tables, 1)), tmp_path).keys() >= {
        *["UNSIGNED_ACTION", "WRONG_SIGNATURE", "ALTERED_ACTION", "STALE_SIGNATURE"],
        *["WRONG_PLAYER_KEY", "SEAT_TAKEN", "ROSTER_CLOSED", "CUT_MISMATCH", "AWAITING_PLAYERS"],
        *["WRONG_SENDER", "WRONG_TIME", "EARLY_TIMEOUT", "MALFORMED_REQUEST"],
    }


def test_both_judge_an_edited_history_alike_where_players_sign(signing_tables, tmp_path):
    assert compare(edited(signing_tables[:12]), tmp_path).keys() >= {"WRONG_SIGNATURE"}


def test_both_tell_the_same_of_honest_tables_in_a_round(round_tables, tmp_path):
    whole = [table.links for table in round_tables]
    parts = [links[:end] for links in whole for end in (3, len(links) // 2)]
    assert compare(whole + parts, tmp_path).keys() - {"OTHER_PLAYER_KEY"} == {None}
    dealing = {kind_of(entry) for links in whole for entry in map(entry_of, links) if entry.events}
    assert dealing >= {"sit", "leave"}


def test_both_find_a_cut_or_a_promise_of_one_in_a_round(round_tables, tmp_path):
    seating = ("sit", "cut", "leave", "token_replaced")
    records = list(refused_deeds(round_tables, 1, seating))
    assert compare(records, tmp_path).keys() >= {
        *["MALFORMED_REQUEST", "NO_EFFECT", "AWAITING_PLAYERS", "ROSTER_CLOSED", "STALE_SIGNATURE"]
    }


def test_both_judge_an_edited_history_alike_in_a_round(round_tables, tmp_path):
    assert compare(edited(round_tables[:6]), tmp_path).keys() >= {None, "MALFORMED_REQUEST"}


@pytest.mark.parametrize(
    ("other", "difference"),
    [
        ({}, None),
        ({"secret": bytes(32), "server": corpus_writer.STRANGER}, None),
        ({"secret": bytes(32)}, "has another seed"),
        ({"hand_limit": "3"}, "has other rules"),
        ({"players": 3}, "has other rules"),
        ({"round": ROUND[:2]}, "lists other games"),
        ({"round": []}, "is in no round"),
    ],
)
def test_both_hold_the_games_of_a_round_against_each_other(other, difference, tmp_path):
    second = corpus_writer.Table(**{"game_id": ROUND[0], "round": ROUND, "signs": False} | other)
    (tmp_path / "second").write_text(second.record())
    arguments = [FOLDER / "round-unsigned.record.jsonl", tmp_path / "second"]
    arguments += ["--public-key", FOLDER / "public-keys.json"]
    code, ours = run_json("audit", *arguments, env=AS_A_STRANGER)
    done = verify(*arguments, "--json")
    theirs = json.loads(done.stdout)
    assert (done.returncode, theirs["log_findings"]) == (code, ours["log_findings"])
    if difference:
        [finding] = theirs["log_findings"]
        assert (code, difference in finding["message"]) == (1, True)
        assert f"BROKEN_ROUND: {finding['message']}" in verify(*arguments).stdout
    else:
        assert theirs["log_findings"] == []
        assert theirs["not_given"] == ours["not_given"] == ROUND[2:]


def test_both_refuse_a_setup_that_no_signing_table_has(tmp_path):
    key = public(KEYS[0])
    reasons = {
        "NO_SIGNING": {"player_keys": [key, b""]},
        "BAD_PLAYER_KEY": {"players_sign": True, "player_keys": [key]},
        "BAD_BOT": {"players_sign": True, "bots": [{"seat": 0}, {"seat": 1}]},
        "MALFORMED_ENTRY": {"hints": "HINTS_QUICK"},
    }
    links = Signed(players=2).links
    for reason, fields in reasons.items():
        creation = entry_of(links[0])
        creation.setup.MergeFrom(Setup(**fields))
        assert compare([[signed(creation)]], tmp_path) == {reason: 1}


def test_both_place_a_break_in_the_chain_alike(tmp_path):
    links, other = one_hand().links, one_hand(2).links
    fork = rewritten(links, 5, lambda entry: setattr(entry, "salt", b"x" * 16))
    records = {
        "MISPLACED_ENTRY": links[:5] + links[6:],
        "FOREIGN_ENTRY": [*links[:5], other[5], *links[6:]],
        "BROKEN_CHAIN": [*links[:5], fork[5], *links[6:]],
        "BAD_SIGNATURE": rewritten(links, 5, lambda entry: entry.scores.append(1), key=None),
        "UNKNOWN_KEY": rewritten(links, 5, key=STRANGER),
        "UNREADABLE_ENTRY": [*links[:5], Link(links[5].game_id, 5, b"\xff", bytes(64)), *links[6:]],
        "GAME_OVER": rewritten([*links, signed(_moved_on(entry_of(links[-1])))], len(links)),
    }
    assert compare(list(records.values()), tmp_path) == dict.fromkeys(records, 1)


def _moved_on(entry):
    entry.position += 1
    return entry


def test_both_find_a_game_that_names_the_other_kind_of_chance(tables, tmp_path):
    def misname(creation):
        creation.needs[:] = sorted({"deal_streams"} ^ set(creation.needs))

    finished = [table.links for table in tables if table.match.game.outcome is not None]
    creations = [entry_of(links[0]) for links in finished]
    kinds = {(_name_of(each), "deal_streams" in each.needs) for each in creations}
    assert len(kinds) == 2 * len(GAMES)
    records = [rewritten(links, 0, misname) for links in finished]
    assert compare(records, tmp_path) == {"WRONG_DEAL": len(records)}


def test_neither_judges_a_game_with_a_bot_of_an_unknown_level(tmp_path):
    creation = entry_of(Signed(bots=[1]).links[0])
    creation.setup.bots[0].level = 9
    path = save(tmp_path / "later.jsonl", [signed(creation)])
    verdict = audit(path, Trust())
    assert verdict.finding is None
    assert "value 9 of `BotLevel`" in verdict.unjudged.message
    [game] = go_games([path])
    assert "unknown value 9 in level" in game["cannot_judge"]["message"]


def test_the_records_of_the_releases_are_sound_to_go():
    paths = ROOT.glob("tests/compatibility/v[1-4]/*.record.jsonl")
    built_in = [path for path in paths if not path.name.startswith("pebbles")]
    assert go_verdicts(built_in) == ["unverified"] * 10


def test_the_tables_that_a_real_server_runs_are_sound_to_go(tmp_path):
    """Seat 0 never moves. It runs out of time, or else the host hands it to the bot."""
    gift = Action(table={"give_time": {"time_ms": 5}})
    with Server(tmp_path, "--timeout-grace", 0) as server:

        def deal(game, **clock):
            ruleset, rules = game
            bots = [{"seat": 1}]
            return Table(server, ruleset, player_count=2, table_rules=rules, clock=clock, bots=bots)

        tables = [deal(game, move_ms=3_600_000) for game in GAMES]
        for table in tables:
            for action in ["pause", gift, "leave", "return", "resume"]:
                table.do(action, token=table.tokens.host, **_seat_for(action))
            server.stub.ReplaceToken(
                pb.ReplaceTokenRequest(game_id=table.id, token=table.tokens.host, seat=0)
            )
            table.do("leave", token=table.tokens.host, seat=0)
        tables += [deal(game, bank_ms=10, increment_ms=5) for game in GAMES]
        tables += [deal(game, move_ms=10, on_timeout="ON_TIMEOUT_FORFEIT") for game in GAMES]

        for table in tables:
            assert list(table.watch())[-1].update.HasField("outcome")
            request = pb.GetRecordRequest(game_id=table.id, token=table.tokens.host)
            chunks = [reply.chunk for reply in server.stub.GetRecord(request)]
            (tmp_path / table.id).write_bytes(b"".join(chunks))
    assert go_verdicts([tmp_path / table.id for table in tables]) == ["unverified"] * 9


def _seat_for(action):
    return {} if action in ("pause", "resume") else {"seat": 0}
