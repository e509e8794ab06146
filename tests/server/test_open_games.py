import pytest

from tablewright.games.cards import parse_card
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import ENDING_ABORTED, Action, Event, Outcome, Script, State
from tablewright.v1.table_pb2 import BOT_LEVEL_QUICK, BOT_LEVEL_STRONG
from tests.server.calls import SHORT_RULES, Table, refusal
from tests.servers import Server

SHEET = """game pepper
players North East South West
dealer West
hand North JH JD AH KH AS 9C
hand East QH 9H KS QS AC KC
hand South TH AD KD JS TS QC
hand West QD TD 9D 9S JC TC
North bid 4
East pass
South pass
West pass
North trump H
North play JH
"""
EMPTY_BOARD = """game ginny-o
players North South
first North
rack North 7H 8H 9H 2C 5D KS JK
rack South TH JH 3C 4S 6D 9C QD
North draw 4D
"""


def from_sheet(server, sheet=SHEET, **fields):
    return Table(server, "", open=pb.OpenStart(sheet=sheet, seed=b"on"), **fields)


def seeded(server, ruleset="pepper", **fields):
    return Table(server, ruleset, open=pb.OpenStart(seed=b"seed"), **fields)


def test_the_rulesets_are_listed_with_defaults_that_create_accepts(server):
    rulesets = server.stub.ListRulesets(pb.ListRulesetsRequest()).rulesets
    assert [(each.name, each.player_counts) for each in rulesets] == [
        ("pepper", [2, 3, 4]),
        ("ginny-o", [2, 3, 4]),
    ]
    for each in rulesets:
        assert each.bot_levels == [BOT_LEVEL_QUICK, BOT_LEVEL_STRONG]
        defaults = {rule.name: rule.default_value for rule in each.table_rules}
        assert (
            seeded(server, each.name, table_rules=defaults).created
            == seeded(server, each.name).created
        )


@pytest.mark.parametrize("ruleset", SHORT_RULES)
def test_the_joined_sheet_lines_start_a_game_at_the_same_end(server, ruleset):
    include = pb.Include(sheet_lines=True)
    names = ["Mary Ann", "pass", "王"]
    table = seeded(
        server, ruleset, players=names, table_rules=SHORT_RULES[ruleset], include=include
    )
    lines = list(table.update.sheet_lines)
    while table.update.HasField("turn"):
        lines += table.do(include=include).sheet_lines
    again = from_sheet(server, "\n".join(lines))
    assert (again.update.scores, again.update.outcome) == (
        table.update.scores,
        table.update.outcome,
    )
    assert again.created.setup.players == names


def test_a_play_comes_back_with_its_score_and_its_reasons(server):
    update = from_sheet(server, EMPTY_BOARD).do("play 7H@g8 8H@h8 9H@i8")
    [line] = update.events[0].ginny_o.played.lines
    assert (update.scores, [tile.value for tile in line.tiles]) == ([24, 0], [7, 8, 9])


def test_going_back_is_free_and_gives_the_same_again(server):
    table = from_sheet(server)
    first, second = table.request("play 9H"), table.request("play QH")
    assert server.stub.Apply(first) != server.stub.Apply(second)
    assert server.stub.Apply(first) == server.stub.Apply(first)


def test_a_game_with_no_seed_is_given_one(server):
    seeds = {Table(server, open=pb.OpenStart()).state.open.seed for _ in range(2)}
    assert len(seeds) == 2


def test_a_script_deals_until_it_runs_out(server):
    dealt = seeded(server, player_count=2).update.events
    table = Table(server, player_count=2, open=pb.OpenStart(script=Script(events=dealt)))
    assert table.state.open.pepper.hands == dealt[0].pepper.dealt.hands
    table.do("pass")
    assert table.refusal("pass") == "INVALID_ARGUMENT SCRIPT_EXHAUSTED"


def test_a_script_must_be_possible(server):
    [dealt] = seeded(server).update.events
    dealt.pepper.dealt.hands[0].cards[0] = dealt.pepper.dealt.hands[1].cards[0]
    for event, reason in [
        (dealt, "IMPOSSIBLE_CHANCE"),
        (Event(pepper={"thrown_in": {}}), "IMPOSSIBLE_CHANCE"),
        (Event(ginny_o={"first_chosen": {}}), "WRONG_GAME"),
    ]:
        start = pb.OpenStart(script=Script(events=[event]))
        assert refusal(Table, server, open=start) == f"INVALID_ARGUMENT {reason}"


@pytest.mark.parametrize("dealer", [-1, -1000, 4])
def test_a_script_is_checked_beyond_the_deal_that_is_due(server, dealer):
    script = Script(events=[*seeded(server).update.events] * 2)
    script.events[1].pepper.dealt.dealer = dealer
    assert refusal(Table, server, open={"script": script}) == "INVALID_ARGUMENT IMPOSSIBLE_CHANCE"


def test_the_view_is_that_of_the_seat_that_acted_and_others_come_on_request(server):
    update = from_sheet(server).do("play 9H", include=pb.Include(seats=[3], legal_actions=True))
    assert (update.view.seat, update.seat_views[0].view.seat) == (1, 3)
    assert parse_card("QH") in update.view.pepper.hand
    assert [action.text for action in update.legal_actions.actions] == ["play TH"]


def test_a_spectators_view_holds_no_hand(server):
    request = pb.GetViewRequest(state=from_sheet(server).state, spectator=True)
    view = server.stub.GetView(request).update.view
    assert (view.HasField("seat"), view.pepper.hand, view.pepper.hand_sizes) == (
        False,
        [],
        [5, 6, 6, 6],
    )


def test_legal_plays_come_best_first_in_pages(server):
    table = from_sheet(server, EMPTY_BOARD)
    request, listed = pb.ListLegalActionsRequest(state=table.state, page_size=150), []
    while True:
        page = server.stub.ListLegalActions(request).legal_actions
        listed += page.actions
        if not page.next_page_token:
            break
        request.page_token = page.next_page_token
    points = [action.points for action in listed]
    assert points == sorted(points, reverse=True)
    assert len({action.text for action in listed}) == len(listed) > 255
    batch = pb.ApplyBatchRequest(
        state=table.state.open, requests=[pb.ApplyRequest(action=each.action) for each in listed]
    )
    assert [result.update.scores[0] for result in server.stub.ApplyBatch(batch).results] == points


@pytest.mark.parametrize(
    "fields", [{"page_token": "play AC"}, {"page_token": "resign"}, {"page_size": -1}]
)
def test_a_page_must_be_asked_for_properly(server, fields):
    request = pb.ListLegalActionsRequest(state=from_sheet(server).state, **fields)
    assert refusal(server.stub.ListLegalActions, request) == "INVALID_ARGUMENT MALFORMED_REQUEST"


@pytest.mark.parametrize(
    ("action", "fields", "expected"),
    [
        ("play AC", {}, "FAILED_PRECONDITION MUST_FOLLOW_SUIT"),
        ("play TH", {"seat": 2}, "FAILED_PRECONDITION NOT_YOUR_TURN"),
        ("resign", {"seat": 4}, "INVALID_ARGUMENT NO_SUCH_SEAT"),
        ("play 9H", {"seat": -1}, "INVALID_ARGUMENT NO_SUCH_SEAT"),
        ("play 9H", {"include": pb.Include(seats=[7])}, "INVALID_ARGUMENT NO_SUCH_SEAT"),
        ("dance", {}, "INVALID_ARGUMENT MALFORMED_ACTION"),
        ("", {}, "INVALID_ARGUMENT MALFORMED_ACTION"),
        ("play " + "♠" * 500_000, {}, "INVALID_ARGUMENT MALFORMED_ACTION"),
        (Action(), {}, "INVALID_ARGUMENT MALFORMED_ACTION"),
        (Action(pepper={"play": 99}), {}, "INVALID_ARGUMENT MALFORMED_ACTION"),
        (Action(pepper={"bid": 0}), {}, "INVALID_ARGUMENT MALFORMED_ACTION"),
        (Action(ginny_o={"pass_turn": {}}), {}, "INVALID_ARGUMENT WRONG_GAME"),
        ("play 9H", {"state": State()}, "INVALID_ARGUMENT MALFORMED_REQUEST"),
        ("play 9H", {"state": State(open={})}, "INVALID_ARGUMENT IMPOSSIBLE_STATE"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_call_gets_its_status_and_reason(server, action, fields, expected):
    assert from_sheet(server).refusal(action, **fields) == expected


def test_an_envelope_must_agree_with_its_table(server):
    for spoil, reason in [
        (lambda state: state.players.pop(), "IMPOSSIBLE_STATE"),
        (lambda state: setattr(state, "position", -1), "IMPOSSIBLE_STATE"),
        (lambda state: setattr(state, "rules_version", 9), "UNKNOWN_RULESET"),
        (
            lambda state: state.outcome.CopyFrom(Outcome(ending=ENDING_ABORTED, winners=[0])),
            "IMPOSSIBLE_STATE",
        ),
        (lambda state: state.outcome.CopyFrom(Outcome(ending=77)), "IMPOSSIBLE_STATE"),
    ]:
        table = from_sheet(server)
        spoil(table.state.open)
        assert table.refusal("play 9H") == f"INVALID_ARGUMENT {reason}"


def test_a_line_that_is_no_meld_is_an_impossible_state(server):
    table = from_sheet(server, EMPTY_BOARD + "North play 7H@g8 8H@h8 9H@i8")
    table.state.open.ginny_o.board.squares[7 * 15 + 7] = parse_card("8S")
    assert table.refusal("resign") == "INVALID_ARGUMENT IMPOSSIBLE_STATE"


def test_a_request_that_is_garbage_or_cut_off_is_malformed(server):
    whole = from_sheet(server).request("play 9H").SerializeToString()
    for method in ("Apply", "CreateGame", "ApplyBatch", "GetView"):
        raw = server.channel.unary_unary(f"/tablewright.v1.RefereeService/{method}")
        for data in (b"\xff" * 9, whole[:20]):
            assert refusal(raw, data) == "INVALID_ARGUMENT MALFORMED_REQUEST"


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"ruleset": "chess"}, "UNKNOWN_RULESET"),
        ({"ruleset": "\x1b" * 100_000}, "UNKNOWN_RULESET"),
        ({"player_count": 5}, "BAD_PLAYERS"),
        ({"player_count": -1}, "BAD_PLAYERS"),
        ({"players": ["Ann", "ANN"]}, "BAD_PLAYERS"),
        ({"players": ["Ann", " "]}, "BAD_PLAYERS"),
        ({"players": ["Ann", "Bo"], "player_count": 3}, "BAD_PLAYERS"),
        ({"table_rules": {"target_score": "many"}}, "BAD_TABLE_RULE"),
        ({"open": {"sheet": "Just a title"}}, "UNREADABLE_LINE"),
        ({"open": {"sheet": SHEET * 2}}, "UNREADABLE_LINE"),
        ({"open": {"sheet": SHEET + "score 1 0"}}, "WRONG_SCORE"),
        ({"open": {"sheet": SHEET + "#\n" * 2000 + "score 1 0"}}, "WRONG_SCORE"),
        ({"open": {"sheet": EMPTY_BOARD}}, "WRONG_GAME"),
        ({"open": {"sheet": SHEET}, "player_count": 2}, "MALFORMED_REQUEST"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_creation_gets_its_reason(server, fields, expected):
    assert refusal(Table, server, **fields) == f"INVALID_ARGUMENT {expected}"


def test_in_a_batch_and_a_stream_each_call_has_its_own_result_in_order(server):
    table, refereed = from_sheet(server), Table(server)
    requests = [
        table.request("play 9H"),
        refereed.request("pass"),
        table.request("play AC"),
        pb.ApplyRequest(),
    ]
    batched = server.stub.ApplyBatch(pb.ApplyBatchRequest(requests=requests * 40)).results
    stream = server.stub.ApplyStream(pb.ApplyStreamRequest(request=each) for each in requests * 40)
    assert [reply.result for reply in stream] == list(batched) == list(batched[:4]) * 40
    assert [result.update for result in batched[:2]] == [
        server.stub.Apply(each).update for each in requests[:2]
    ]
    assert [(each.refusal.code, each.refusal.reason) for each in batched[2:4]] == [(9, 43), (3, 1)]


def test_with_no_log_only_open_games_are_served_and_nothing_is_written(tmp_path):
    with Server(tmp_path / "data", "--log", "none") as server:
        assert from_sheet(server).do("play 9H").position == 7
        assert refusal(Table, server) == "FAILED_PRECONDITION OPEN_GAMES_ONLY"
    assert not server.data.exists()
