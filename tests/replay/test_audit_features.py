"""What an entry says that it needs, and the games of plug-ins that are missing or fail."""

import re

import pytest

from tablewright.engine.game import new_game
from tablewright.engine.rulesets import find_ruleset
from tablewright.games.stream import Stream
from tests.compatibility import knuckles
from tests.compatibility.pebbles import ENTRY_POINT, PEBBLES, Pebbles
from tests.plugins.installing import in_this_process, install
from tests.programs import ROOT
from tests.replay.command_line import only_finding, run, run_json
from tests.replay.signed_games import Signed, entry_of, rewritten, save_record

FIELD_127 = b"\xf8\x07\x01"
GAMES = {
    "pepper": ("pepper", {}, []),
    "ginny-o": ("ginny-o", {"several_plays": "false"}, []),
    "several plays": ("ginny-o", {"several_plays": "true"}, ["several_plays"]),
    "plug-in": ("pebbles", {}, ["plugins"]),
}


@pytest.fixture(autouse=True)
def _installed(tmp_path):
    with in_this_process(install(tmp_path / "games", ENTRY_POINT)):
        yield


@pytest.fixture
def record(tmp_path):
    return lambda links: save_record(tmp_path / "game.record.jsonl", links, finished=False)


def needing(*features):
    def change(entry):
        entry.needs[:] = features

    return change


def why_unjudged(path):
    code, report = run_json("audit", path)
    [verdict] = report["games"]
    assert (code, verdict["findings"]) == (2, [])
    return verdict["cannot_judge"]["reason"], verdict["cannot_judge"]["position"]


def weighing(entry):
    return entry.events[1].plugin.happened.data.fields["pebble"].struct_value


@pytest.mark.parametrize(("ruleset", "rules", "needs"), GAMES.values(), ids=GAMES)
class TestNeeds:
    def test_are_named_once_and_the_game_is_sound(self, record, ruleset, rules, needs):
        links = Signed(ruleset, 2, **rules).play(3).abort().links
        assert [entry_of(link).needs for link in links] == [needs, [], [], [], []]
        assert run("audit", record(links)).exit_code == 0
        assert run("audit", record(links[:-1])).exit_code == 0, "without the seed"

    def test_that_are_known_but_wrong_are_a_finding(self, record, ruleset, rules, needs):
        links = Signed(ruleset, 2, **rules).play(2).links
        for wrong in [[], ["plugins"], ["several_plays"], ["plugins", "several_plays"], needs * 2]:
            for position, due in [(0, needs), (2, [])]:
                if wrong != due:
                    path = record(rewritten(links, position, needing(*wrong)))
                    assert only_finding(path) == ("MALFORMED_ENTRY", position)

    def test_that_are_unknown_cannot_be_judged(self, record, ruleset, rules, needs):
        def cheat_too(entry):
            entry.needs.append("\x1b[2Jteleport")
            entry.scores.append(1)

        links = Signed(ruleset, 2, **rules).play(2).links
        for position in (0, 2):
            for change in (needing("teleport", *needs), cheat_too):
                path = record(rewritten(links, position, change))
                assert why_unjudged(path) == ("UNKNOWN_FEATURE", position)
        assert "\x1b" not in run("audit", path).stdout


def test_a_game_whose_plug_in_is_missing_cannot_be_judged_but_its_chain_can(record):
    def rename(entry):
        entry.setup.ruleset = "marbles"

    links = rewritten(Signed("pebbles", 2).play().links, 0, rename)
    assert why_unjudged(record(links)) == ("UNKNOWN_RULESET", 0)
    assert only_finding(record(links[:3] + links[4:])) == ("MISPLACED_ENTRY", 3)


@pytest.mark.parametrize(("method", "position"), [("receive", 0), ("apply", 1), ("winners", 8)])
def test_a_game_whose_plug_in_fails_cannot_be_judged(record, monkeypatch, method, position):
    path = record(Signed("pebbles", 2).play().links)
    monkeypatch.setattr(Pebbles, method, lambda *_: 1 / 0)
    assert why_unjudged(path) == ("PLUGIN_FAULT", position)
    assert run("audit", path).stdout.startswith("CANNOT JUDGE")


def test_a_plug_ins_data_is_checked_at_any_depth_and_in_any_order(record):
    def other_name(entry):
        weighing(entry)["name"] = "flint"

    def new_field(entry):
        weighing(entry).fields["letters"].list_value.values[0].MergeFromString(FIELD_127)

    links = Signed("pebbles", 2).play().links
    assert run("audit", record(rewritten(links, 0))).exit_code == 0
    assert only_finding(record(rewritten(links, 2, other_name))) == ("WRONG_EVENTS", 2)
    assert why_unjudged(record(rewritten(links, 2, new_field))) == ("UNKNOWN_FIELD", 2)


def test_a_plug_in_deals_as_the_manuals_vector_says():
    page = (ROOT / "docs/records.md").read_text(encoding="utf-8")
    items, given = re.search(
        r"at 31, a plug-in's deal of 2 out of `(.*)` gives `(.*)`", page
    ).groups()
    items, given = items.split(), given.split()
    # The stream's first words, from the manual's block. Both are under the limit for skipping.
    left = items.copy()
    assert [left.pop(0xD89B44FC % 8), left.pop(0x20DEAEFF % 7)] == given

    table, events = new_game(find_ruleset("pebbles"), 2, [], {}).table, []
    table.receive(table.roll(Stream(bytes(range(32)), 31)), events)
    assert events[0].items == [PEBBLES[items.index(item)] for item in given]


def test_a_plug_in_rolls_dice_as_the_manuals_vector_says(tmp_path):
    page = (ROOT / "docs/records.md").read_text(encoding="utf-8")
    [given] = re.findall("puts its items back gives `(.*)`", page)
    with in_this_process(install(tmp_path / "dice", knuckles.ENTRY_POINT, "dice")):
        table = new_game(find_ruleset("knuckles"), 3, [], {}).table
        assert table.roll(Stream(bytes(range(32)), 31)).items == given.split()
