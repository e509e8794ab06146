"""The Go verifier and `tablewright audit` share no code, and must give the same verdicts."""

import json
from collections import Counter

import pytest

from tablewright.checks.playback import Playback
from tablewright.match.deeds import BY_CLOCK
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import Action
from tablewright.v1.table_pb2 import BOT_LEVEL_QUICK, BOT_LEVEL_STRONG
from tablewright_replay.audit.trust import Trust
from tablewright_replay.sources.picking import pick_game
from tests.clients.building import ROOT, run
from tests.clients.go.random_tables import EDITS, GAMES, RandomTable, kind_of
from tests.clients.go.toolchain import MODULE
from tests.programs import require
from tests.replay.signed_games import Signed, entry_of, rewritten, save_record, signed
from tests.server.calls import Table
from tests.servers import Server

SEEDS = range(48)
CHEATS_OF_A_KIND = 2
CAUSES = {
    "wrong sender": ["WRONG_SENDER"],
    "wrong time": ["WRONG_TIME"],
    "early timeout": ["EARLY_TIMEOUT"],
    "forbidden action": [
        "GAME_PAUSED",
        "SEAT_HELD_BY_BOT",
        "NO_EFFECT",
        "OUT_OF_TIME",
        "LIMIT_EXCEEDED",
    ],
    "malformed entry": [
        "MALFORMED_ENTRY",
        "NO_SUCH_SEAT",
        "BAD_CLOCK",
        "BAD_BOT",
        "WRONG_SCORE",
        "WRONG_EVENTS",
        "WRONG_DEAL",
        "WRONG_SEED",
    ],
    "wrong chance": ["WRONG_DEAL"],
}
"""The findings of `audit` that each of Go's causes stands for, in a cheat at the table."""


@pytest.fixture(scope="module")
def go_findings(tmp_path_factory):
    program = tmp_path_factory.mktemp("go") / "verdicts"
    run(require("go"), "build", "-o", program, "./record/internal/verdicts", cwd=MODULE)
    return lambda paths: [json.loads(line) for line in run(program, *paths).splitlines()]


@pytest.fixture(scope="module")
def tables():
    return [RandomTable(seed) for seed in SEEDS]


def audit_finding(path):
    with pick_game([str(path)], None) as game:
        verdict = game.audit(Trust())
    assert verdict.unjudged is None
    return verdict.finding


def save(path, links):
    return save_record(path, links, finished=bool(entry_of(links[-1]).seed))


def needs_peppers_rules(links, finding):
    """What "Without the game's rules" in docs/records.md leaves to `audit`."""
    if entry_of(links[0]).setup.ruleset != "pepper" or finding.position == 0:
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


def compare(records, go_findings, folder):
    """Return how often `audit` gave each finding that Go must share, with None for a sound record."""
    paths = [save(folder / f"{number}.jsonl", links) for number, links in enumerate(records)]
    agreed = Counter()
    for links, path, theirs in zip(records, paths, go_findings(paths), strict=True):
        ours = audit_finding(path)
        if ours is None:
            assert theirs is None, path
        elif needs_peppers_rules(links, ours):
            continue
        else:
            assert theirs is not None, (path, ours)
            assert theirs["Position"] == ours.position, (path, ours, theirs)
            assert ours.reason in CAUSES[theirs["Cause"]], (path, ours, theirs)
        agreed[ours and ours.reason] += 1
    return agreed


def test_honest_tables_are_sound_to_both_whole_or_in_part(tables, go_findings, tmp_path):
    whole = [table.links for table in tables]
    records = whole + [links[: len(links) // 2] for links in whole]
    assert compare(records, go_findings, tmp_path) == {None: len(records)}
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


def test_both_find_a_signed_deed_that_the_table_refuses(tables, go_findings, tmp_path):
    records, tried = [], Counter()
    for table in tables:
        game = _name_of(entry_of(table.links[0]))
        for kind in table.refused:
            tried[game, kind] += 1
            if tried[game, kind] <= CHEATS_OF_A_KIND:
                records.append(table.with_refused(kind))
    found = compare(records, go_findings, tmp_path)
    assert found.keys() == {
        *["WRONG_SENDER", "WRONG_TIME", "EARLY_TIMEOUT", "NO_SUCH_SEAT", "BAD_CLOCK"],
        *CAUSES["forbidden action"],
    }


def test_both_judge_an_edited_history_alike(tables, go_findings, tmp_path):
    records = [links for table in tables for edit in EDITS if (links := table.with_edit(edit))]
    found = compare(records, go_findings, tmp_path)
    assert found.keys() >= {None, "EARLY_TIMEOUT", "BAD_BOT", *CAUSES["malformed entry"][-4:]}


def test_both_find_a_game_that_names_the_other_kind_of_chance(tables, go_findings, tmp_path):
    def misname(creation):
        creation.needs[:] = sorted({"deal_streams"} ^ set(creation.needs))

    finished = [table.links for table in tables if table.match.game.outcome is not None]
    creations = [entry_of(links[0]) for links in finished]
    kinds = {(_name_of(each), "deal_streams" in each.needs) for each in creations}
    assert len(kinds) == 2 * len(GAMES)
    records = [rewritten(links, 0, misname) for links in finished]
    assert compare(records, go_findings, tmp_path) == {"WRONG_DEAL": len(records)}


def test_neither_judges_a_game_with_a_bot_of_an_unknown_level(go_findings, tmp_path):
    creation = entry_of(Signed(bots=[1]).links[0])
    creation.setup.bots[0].level = 9
    path = save(tmp_path / "later.jsonl", [signed(creation)])
    with pick_game([str(path)], None) as game:
        verdict = game.audit(Trust())
    assert verdict.finding is None
    assert "value 9 of `BotLevel`" in verdict.unjudged.message
    with pytest.raises(AssertionError, match="unknown value 9 in level"):
        go_findings([path])


def test_the_records_of_the_releases_are_sound_to_go(go_findings):
    paths = ROOT.glob("tests/compatibility/v[1-4]/*.record.jsonl")
    built_in = [path for path in paths if not path.name.startswith("pebbles")]
    assert go_findings(built_in) == [None] * 10


def test_the_tables_that_a_real_server_runs_are_sound_to_go(go_findings, tmp_path):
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
    assert go_findings([tmp_path / table.id for table in tables]) == [None] * 9


def _seat_for(action):
    return {} if action in ("pause", "resume") else {"seat": 0}
