"""What the engine does for a plug-in: chance, secrets, states, sheets and faults."""

from dataclasses import dataclass, field

import pytest
from google.protobuf.json_format import MessageToDict, ParseDict
from google.protobuf.struct_pb2 import Struct
from hypothesis import given
from hypothesis import strategies as st

from tablewright.engine.actions import format_action, parse_action, read_action
from tablewright.engine.advice import sample, suggest, write_legal_actions
from tablewright.engine.chance import Scripted
from tablewright.engine.game import ABORT, RESIGN
from tablewright.engine.open_state import read_state, write_state
from tablewright.engine.rulesets import find_ruleset
from tablewright.engine.views import viewer_at, write_events, write_outcome, write_view
from tablewright.games.plugins.data import read_data, write_data
from tablewright.games.refusal import Reason
from tablewright.games.stream import Stream
from tablewright.games.table import ALL_SEEING, SPECTATOR, Viewer
from tablewright.plugin import Deal, Illegal
from tablewright.sheets.open_start import start_from_sheet
from tablewright.sheets.writer import event_lines, header_lines
from tablewright.v1 import game_pb2
from tablewright.v1.game_pb2 import Action, Event, OpenState, Outcome, View
from tablewright.v1.referee_pb2 import LegalActions
from tests.games.playing import deal, refusal_of
from tests.plugins.installing import in_this_process, install
from tests.plugins.ladder import DIE, Ladder

SHEET = "game ladder\nplayers Ann Bo\nrule top 7\ndeal Ann 3\ndeal Bo 5\n"


@pytest.fixture(autouse=True, scope="module")
def _installed(tmp_path_factory):
    games = {"ladder": "tests.plugins.ladder:BOTH_VERSIONS", "tally": f"{__name__}:Tally"}
    with in_this_process(install(tmp_path_factory.mktemp("games"), games)):
        yield


def game_at(*lines):
    return start_from_sheet(SHEET + "\n".join(lines), b"seed").game


def take(game, text):
    return game.apply(None, parse_action(game.ruleset, text))


def told(game, events, viewer):
    written = write_events(game.ruleset, events, viewer)
    return [MessageToDict(Event.FromString(each).plugin) for each in written]


def test_the_game_says_who_wins_and_gives_its_own_ending():
    game = game_at(
        "Ann roll", "chance 6", "Bo rolls", "chance 2", "Ann roll", "chance 1", "score 7 2"
    )
    assert Outcome.FromString(write_outcome(game.outcome)) == Outcome(
        ending=game_pb2.ENDING_PLUGIN, winners=[1], plugin_ending="TOP_REACHED"
    )
    assert write_state(read_state(OpenState.FromString(write_state(game)))) == write_state(game)


def test_the_game_says_who_wins_after_a_resignation_and_nobody_wins_an_abort():
    game = deal("ladder", 6, 1).game
    take(game, "roll")
    aborted = game.copy()
    game.apply(3, RESIGN)
    aborted.apply(None, ABORT)
    assert (game.outcome.winners, aborted.outcome.winners) == ([1, 2, 4, 5], [])


def test_a_deal_takes_its_items_from_the_chance_stream():
    stream, places = Stream(b"7", 0), list(range(6))
    first = DIE[stream.take(places)]
    rest = [each for each in DIE if each != first]
    second = rest[stream.take(list(range(5)))]
    assert deal("ladder", 2, 7).sheet_lines[-2:] == [f"deal North {first}", f"deal South {second}"]


def test_only_its_seat_is_told_of_a_deal_a_secret_action_and_a_private_event():
    start = start_from_sheet(SHEET, b"")
    game = start.game
    events = start.events + take(game, "swap 4")
    assert told(game, events, Viewer(0)) == [
        {"dealt": {"seat": 0, "count": 1, "items": ["3"]}},
        {"dealt": {"seat": 1, "count": 1}},
        {"moved": {"action": {"verb": "swap", "words": ["4"]}}},
        {"happened": {"name": "gave_up", "seat": 0, "data": {"number": "3"}}},
    ]
    assert told(game, events, SPECTATOR) == [
        {"dealt": {"seat": 0, "count": 1}},
        {"dealt": {"seat": 1, "count": 1}},
        {"moved": {"action": {"verb": "swap"}}},
        {"happened": {"name": "gave_up", "seat": 0}},
    ]
    assert told(game, events, Viewer(1))[2:] == told(game, events, SPECTATOR)[2:]


@pytest.mark.parametrize("face_up", [False, True])
def test_a_deal_to_no_seat_is_seen_by_all_or_by_none(monkeypatch, face_up):
    game = game_at()
    monkeypatch.setattr(
        Ladder, "deal_due", lambda self: (self.rolling and Deal(["4"], face_up=face_up)) or None
    )
    events = take(game, "roll")
    assert ("items" in told(game, events, Viewer(0))[1]["dealt"]) == face_up
    assert told(game, events, ALL_SEEING)[1] == {"dealt": {"count": 1, "items": ["4"]}}


def test_a_view_shows_the_viewers_seat_and_at_the_end_every_seat():
    game = game_at()

    def secrets(seat):
        view = View.FromString(write_view(game, viewer_at(game, seat))).plugin
        return read_data(view.data)["secrets"], view.revealed

    assert [secrets(1), secrets(None)] == [([None, "5"], False), ([None, None], False)]
    game.apply(0, RESIGN)
    assert secrets(None) == (["3", "5"], True)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("swap 3", "SAME_NUMBER"),
        ("swap 9", "ILLEGAL_ACTION"),
        ("roll twice", "ILLEGAL_ACTION"),
        ("swap ♥", "MALFORMED_ACTION"),
        ("climb", "MALFORMED_ACTION"),
    ],
)
def test_only_a_listed_action_is_accepted(text, code):
    game = game_at()
    before = write_state(game)
    assert (refusal_of(take, game, text).code, write_state(game)) == (code, before)


@pytest.mark.parametrize(
    "action",
    [
        {},
        {"verb": "resign"},
        {"verb": "swap", "words": ["4 "]},
        {"verb": "swap", "words": ["4"] * 200},
    ],
)
def test_a_typed_action_must_be_one_that_a_sheet_could_hold(action):
    refusal = refusal_of(read_action, game_at().ruleset, Action(plugin=action))
    assert refusal.reason is Reason.MALFORMED_ACTION


def test_pages_of_legal_actions_follow_the_games_order():
    game = game_at()
    first = LegalActions.FromString(write_legal_actions(game, 4))
    rest = LegalActions.FromString(write_legal_actions(game, 4, first.next_page_token))
    texts = [action.text for action in [*first.actions, *rest.actions]]
    assert texts == ["roll", "swap 1", "swap 2", "swap 4", "swap 5", "swap 6"]
    assert refusal_of(write_legal_actions, game, 4, "swap 3").reason is Reason.MALFORMED_REQUEST


def test_the_default_bot_chooses_a_legal_action_from_the_view_alone():
    games = [start_from_sheet(SHEET.replace("Bo 5", f"Bo {each}"), b"").game for each in "12456"]
    [chosen] = {suggest(game) for game in games}
    assert chosen in games[0].legal_actions()


def test_a_game_that_cannot_sample_says_so():
    game = game_at()
    refusal = refusal_of(sample, View.FromString(write_view(game, Viewer(0))), b"")
    assert refusal.message == "The plug-in for Ladder cannot sample."


def test_table_rules_are_typed_checked_and_written_whole():
    game = deal("ladder", 2, 1, swaps="No", colour="GREEN/blue").game
    assert [format_action(game.ruleset, each) for each in game.legal_actions()] == ["roll"]
    assert header_lines(game)[2:] == ["rule swaps false", "rule colour green/blue"]
    for rules in [{"top": 100}, {"swaps": "maybe"}, {"colour": "pink"}, {"height": 3}]:
        assert refusal_of(lambda: deal("ladder", 2, 1, **rules)).reason is Reason.BAD_TABLE_RULE  # noqa: B023
    assert refusal_of(deal, "ladder", 3, 1).message == "Ladder is for 1 or 2 or 6 players, not 3."


def test_a_new_game_takes_the_latest_rules_and_its_sheet_says_so():
    start = deal("ladder", 2, 1)
    assert start.sheet_lines[0] == "game ladder version 2"
    assert start_from_sheet("\n".join(start.sheet_lines), b"").game.ruleset.version == 2


def test_a_sheet_with_no_version_is_of_the_first_rules():
    moves = "Ann roll\nchance 6\nBo roll\nchance 1\nAnn roll\nchance 1"
    assert game_at(moves).outcome is not None
    assert (
        start_from_sheet(SHEET.replace("ladder", "Ladder Version 2") + moves, b"").game.outcome
        is None
    )


@pytest.mark.parametrize("name", ["ladder", "pepper"])
def test_a_sheet_of_an_unknown_version_is_refused_as_such(name):
    refusal = refusal_of(start_from_sheet, f"game {name} version 3\nplayers Ann Bo", b"")
    assert refusal.reason is Reason.UNKNOWN_RULESET
    assert "version 3" in refusal.message


def test_a_name_that_is_one_of_the_games_keywords_gets_quotes_there_and_only_there():
    sheet = 'game ladder\nplayers "Deal" "Chance"\ndeal "Deal" 1\ndeal "Chance" 2'
    assert start_from_sheet(sheet, b"").sheet_lines == sheet.split("\n")
    pepper = start_from_sheet("game pepper\nplayers Deal Chance Roll", b"")
    assert pepper.sheet_lines[1] == "players Deal Chance Roll"


def test_a_score_that_chance_has_changed_is_written_after_it():
    game = game_at()
    game.chance = Scripted(
        [game.ruleset.messages.read_chance(Event(plugin={"dealt": {"items": ["4"]}}).plugin)]
    )
    assert event_lines(game, take(game, "roll"), [0, 0]) == ["Ann roll", "chance 4", "score 4 0"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("deal Bo 3", "There is no '3' left to deal."),
        ("deal Bo 4 5", "The deal that is due is of 1 to seat 1."),
        ("deal Ann 4", "The deal that is due is of 1 to seat 1."),
        ("chance 4", "The deal that is due is of 1 to seat 1."),
    ],
)
def test_a_sheet_cannot_deal_what_chance_could_not(line, message):
    refusal = refusal_of(start_from_sheet, SHEET.replace("deal Bo 5", line), b"")
    assert (refusal.reason, refusal.message) == (Reason.IMPOSSIBLE_CHANCE, f"Line 5: {message}")


def state_with(**changes):
    data = {"players": 2, "rules": {}, "scores": [0, 0], "secrets": ["1", "2"]} | changes
    return ParseDict({"plugin": {"ruleset": "ladder", "data": data}}, OpenState())


def test_a_state_that_a_caller_builds_may_leave_out_defaults():
    game = read_state(state_with(seat=1))
    assert (game.turn(), game.ruleset.rules_of(game.table)["top"]) == (1, "10")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"seat": "1"}, "$.seat"),
        ({"seat": 0.5}, "must be whole"),
        ({"seat": 2}, "a seat that the table does not have"),
        ({"set": 1}, "no field 'set'"),
        ({"players": 3}, "not for 3 players"),
        ({"scores": [0]}, "needs 2 scores"),
        ({"scores": [0, 10**10]}, "nine digits"),
        ({"rules": {"height": 3}}, "no rule 'height'"),
        ({"secrets": ["x" * 3000, "1"]}, "`state_size`"),
        ({"secrets": []}, "no seat is to move"),
    ],
)
def test_an_impossible_state_is_refused_with_its_cause(changes, cause):
    refusal = refusal_of(read_state, state_with(**changes))
    assert refusal.reason is Reason.IMPOSSIBLE_STATE
    assert cause in refusal.message


@pytest.mark.parametrize(
    ("name", "reason"), [("pepper", Reason.WRONG_GAME), ("", Reason.UNKNOWN_RULESET)]
)
def test_the_generic_arm_is_for_installed_plug_ins_alone(name, reason):
    assert refusal_of(read_state, OpenState(plugin={"ruleset": name})).reason is reason


def test_a_state_that_is_too_large_never_reaches_the_game(monkeypatch):
    checked = []
    monkeypatch.setattr(Ladder, "check", lambda self: checked.append(self))
    assert "`state_size`" in refusal_of(read_state, state_with(secrets=["1"] * 1024)).message
    assert checked == []


@dataclass
class Tally(Ladder):
    name = "tally"
    counts: dict[str, int] = field(default_factory=lambda: {"": 1, "a": 2, "ab": 3})

    def view(self, seats):
        return self.counts


def test_a_state_with_an_empty_key_may_take_all_of_its_size(monkeypatch):
    """The library would write that key in two more bytes."""
    table = deal("tally", 2, 1).game.table
    monkeypatch.setattr(Tally, "state_size", len(table.position.state))
    messages = find_ruleset("tally").messages
    assert messages.read_state(messages.write_state(table)).position.state == table.position.state


def test_a_view_has_its_keys_sorted():
    """HTTP's JSON keeps the order of the bytes, and the library would put "ab" before "a"."""
    written = write_view(deal("tally", 2, 1).game, SPECTATOR)
    assert written.index(b"\x01a\x12") < written.index(b"\x02ab\x12")
    assert written.index(b"colour") < written.index(b"swaps") < written.index(b"top")


def spoil_then_raise(self, action):
    self.secrets[0] = "6"
    raise KeyError(self.secrets[1] + " is hidden")


def set_field(name, value):
    return lambda self, action: setattr(self, name, value)


@pytest.mark.parametrize(
    ("method", "fault", "action", "cause"),
    [
        ("apply", spoil_then_raise, "roll", "it raised KeyError"),
        ("apply", lambda self, action: exit(1), "roll", "it raised SystemExit"),
        ("apply", lambda self, action: ["climbed"], "roll", "must be an `Event`"),
        ("apply", set_field("seat", None), "roll", "it raised ValidationError"),
        ("apply", set_field("seat", 2), "roll", "a seat that the table does not have"),
        ("apply", set_field("scores", [0]), "roll", "may not change"),
        ("apply", set_field("secrets", ["1" * 3000, "2"]), "roll", "`state_size`"),
        ("ending", lambda self: "ABORTED", "swap 1", "other than TIMED_OUT, RESIGNED and ABORTED"),
        ("deal_due", lambda self: Deal(["a b"]), "roll", "must be one word"),
        ("why_not", lambda self, action: Illegal("STALE_STATE", "No."), "swap 3", "service's own"),
        ("winners", lambda self, resigned: [2], "resign", "must give sides"),
    ],
)
def test_a_fault_of_the_game_is_contained_and_changes_nothing(
    monkeypatch, method, fault, action, cause
):
    game = game_at()
    before = write_state(game)
    monkeypatch.setattr(Ladder, method, fault)
    refusal = refusal_of(take, game, action)
    assert (refusal.reason, write_state(game)) == (Reason.PLUGIN_FAULT, before)
    assert cause in refusal.message
    assert "hidden" not in refusal.message
    assert game.apply(None, ABORT) == [game.outcome]


def test_a_fault_in_the_deal_after_a_move_undoes_the_move(monkeypatch):
    game = game_at()
    before = write_state(game)
    monkeypatch.setattr(Ladder, "receive", lambda self, items: 1 / 0)
    assert (refusal_of(take, game, "roll").reason, write_state(game)) == (
        Reason.PLUGIN_FAULT,
        before,
    )


SCALARS = st.none() | st.booleans() | st.integers(-(2**53), 2**53) | st.text(max_size=150)
DATA = st.recursive(
    SCALARS, lambda each: st.lists(each) | st.dictionaries(st.text(), each), max_leaves=12
)


@given(st.dictionaries(st.text(), DATA, max_size=4))
def test_data_reads_back_the_same_and_its_bytes_ignore_the_order_of_its_keys(data):
    written = write_data(data)
    assert Struct.FromString(written) == ParseDict(data, Struct())
    assert read_data(Struct.FromString(written)) == data
    assert write_data(dict(reversed(data.items()))) == written
