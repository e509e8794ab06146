"""Empty seats, clocks, bots and pauses at a signing table, in built-in games and in plug-ins."""

from dataclasses import dataclass
from itertools import product

import pytest

from tablewright.plugin import Deal
from tablewright.v1 import referee_pb2 as pb
from tablewright.v1.game_pb2 import ENDING_ABORTED, ENDING_TIMED_OUT, Action
from tablewright.v1.log_pb2 import SENDER_BOT, SENDER_CLOCK, SENDER_HOST, SENDER_OPERATOR
from tests.plugins.installing import install, python_path
from tests.plugins.ladder import DIE, Ladder
from tests.server.calls import SHORT_RULES, Table, refusal
from tests.servers import run_command
from tests.signing.players import Player, create, dealt, seated

HOUR = 3_600_000
RULES = SHORT_RULES | {"ladder": {"top": "20"}, "race": {"top": "20"}}
FORFEIT = {"move_ms": 10, "on_timeout": "ON_TIMEOUT_FORFEIT"}


@dataclass
class Race(Ladder):
    """It has no first deal. Chance comes only with a roll."""

    name = "race"

    def deal_due(self):
        return Deal(DIE, face_up=True) if self.rolling else None

    def legal_actions(self):
        return ["roll"]

    def why_not(self, action):
        return None


@pytest.fixture(scope="module", autouse=True)
def _plugins(tmp_path_factory):
    """For the replicas, and for their audit."""
    games = {name.lower(): f"tests.plugins.ladder:{name}" for name in ("Ladder", "Lottery")}
    folders = install(tmp_path_factory.mktemp("games"), games | {"race": f"{__name__}:Race"})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", python_path(folders))
        yield


class Hosted:
    """A signing table for two. Its host calls one replica, and its players the other."""

    def __init__(self, replicas, ruleset="pepper", **fields):
        self.stub, self.other = (each.stub for each in replicas)
        fields = {"player_count": 2, "table_rules": RULES.get(ruleset, {})} | fields
        self.created = create(self.stub, ruleset, **fields)
        self.game = {"game_id": self.created.game_id, "token": self.created.tokens.host}

    def player(self, seat):
        return Player(self.other, self.created, seat)

    def deal(self):
        return dealt(self.other, self.created)

    def latest(self):
        return self.stub.GetGame(pb.GetGameRequest(**self.game)).update

    def do(self, action, **fields):
        action = Action(text=action) if isinstance(action, str) else action
        request = {"state": self.latest().state, "token": self.game["token"], "action": action}
        return self.stub.Apply(pb.ApplyRequest(**request, **fields)).update

    def updates(self, from_position=0):
        """To the end of the game, with their story, so that every entry is shown to have one."""
        include = {"story": True, "pictures": True}
        request = pb.WatchGameRequest(from_position=from_position, include=include, **self.game)
        return (reply.update for reply in self.other.WatchGame(request, timeout=60))

    def record(self):
        chunks = self.stub.GetRecord(pb.GetRecordRequest(**self.game))
        return b"".join(each.chunk for each in chunks)


def let_a_clock_run_out(replicas):
    """At another table. By then, one that was started before it would have run out too."""
    *_, last = Table(replicas[0], clock=FORFEIT | {"move_ms": 50}).watch()
    assert last.update.outcome.ending == ENDING_TIMED_OUT


def play_on(table, players):
    """The players take the quick bot's hints to the end."""
    by_seat = {each.seat: each for each in players}
    for update in table.updates(table.latest().position):
        if update.HasField("turn") and update.turn not in update.bot_seats:
            mover = by_seat[update.turn]
            hint = pb.SuggestActionRequest(state=update.state, token=mover.token)
            mover.apply(mover.stub.SuggestAction(hint).action, update)
    assert update.HasField("outcome")
    return update


def test_the_bot_takes_the_seat_of_one_who_never_comes_and_a_latecomer_takes_it_back(replicas):
    table = Hosted(replicas, hints="HINTS_QUICK", start_paused=True)
    ann = table.player(0).sit()
    assert refusal(ann.reveal) == "FAILED_PRECONDITION AWAITING_PLAYERS"
    assert table.do("leave", seat=1).roster.closed
    first = ann.reveal()
    assert (first.roster.dealt, first.bot_seats) == (True, [1])

    late = table.player(1).sit()
    update = late.update()
    place = update.roster.places[1]
    assert (place.public_key, place.cut_hash, update.bot_seats) == (late.public_key, b"", [])
    assert len(update.view.pepper.hand) == 8
    assert refusal(late.reveal) == "FAILED_PRECONDITION NO_EFFECT"
    table.do("resume")
    play_on(table, [ann, late])


def test_one_who_comes_between_the_closing_and_the_deal_changes_no_signed_roster(replicas):
    table = Hosted(replicas)
    ann = table.player(0).sit()
    table.do("leave", seat=1)
    cutting = ann.cutting()
    late = table.player(1).sit()
    assert table.other.Apply(cutting).update.roster.dealt
    assert late.update().view.pepper.hand


def test_the_host_cannot_hand_every_seat_to_the_bot(replicas):
    table = Hosted(replicas)
    table.do("leave", seat=0)
    assert refusal(table.do, "leave", seat=1) == "FAILED_PRECONDITION AWAITING_PLAYERS"
    assert table.do("return", seat=0).bot_seats == []


@pytest.mark.parametrize("sender", [SENDER_HOST, SENDER_OPERATOR], ids=["host", "operator"])
def test_a_game_waits_for_one_who_never_comes_until_it_is_aborted(replicas, sender):
    table = Hosted(replicas, clock=FORFEIT)
    ann, too_late = table.player(0).sit(), table.player(1).sitting()
    if sender == SENDER_HOST:
        table.do("abort")
    else:
        started = replicas[0].process.args
        log = started[started.index("--log") + 1]
        run_command("abort", ann.game_id, "--log", log, "--data", replicas[0].data, check=True)
    *_, last = table.updates()
    assert (last.position, last.sender, last.outcome.ending) == (2, sender, ENDING_ABORTED)
    assert ann.update(seats=[0, 1], story=True, pictures=True).outcome == last.outcome
    assert refusal(table.other.Sit, too_late) == "FAILED_PRECONDITION GAME_OVER"
    assert len(table.record().splitlines()) == 1 + 3 + 1


@pytest.mark.parametrize("ruleset", ["pepper", "ginny-o", "race"])
def test_no_clock_runs_before_the_deal_and_the_first_mover_then_has_all_its_time(replicas, ruleset):
    table = Hosted(replicas, ruleset, clock=FORFEIT | {"bank_ms": 20})
    ann, bo = seated(table.other, table.created)
    ann.reveal()
    table.do(Action(table={"give_time": {"time_ms": 5}}), seat=0)
    table.do(Action(table={"give_time": {"time_ms": 5}}), seat=1)
    let_a_clock_run_out(replicas)
    bo.reveal()
    updates = list(table.updates())
    assert not any(each.HasField("deadline_ms") or each.HasField("turn") for each in updates[:6])
    first, last = updates[6], updates[-1]
    assert first.deadline_ms == first.time_ms + 10 + 20 + 5 <= last.time_ms
    assert (last.outcome.ending, last.outcome.resigned_seat) == (ENDING_TIMED_OUT, first.turn)


@pytest.mark.parametrize("ruleset", ["pepper", "ladder", "race"])
def test_after_time_outs_the_bot_finishes_the_game(replicas, ruleset):
    table = Hosted(replicas, ruleset, clock={"move_ms": 10}, bots=[{"seat": 1}])
    table.deal()
    moves = [each for each in table.updates(3) if not each.HasField("table_action")]
    senders = [each.sender for each in moves if each.acting_seat == 0]
    assert senders[:2] == [SENDER_CLOCK] * 2
    assert set(senders[2:]) <= {SENDER_BOT}


@pytest.mark.parametrize("ruleset", ["pepper", "ginny-o", "ladder", "race"])
def test_a_player_signs_a_whole_game_against_a_bot(replicas, ruleset):
    table = Hosted(replicas, ruleset, bots=[{"seat": 0}], hints="HINTS_QUICK")
    assert play_on(table, table.deal()).outcome.ending != ENDING_ABORTED


@pytest.mark.parametrize("from_the_start", [True, False])
def test_players_sit_and_cut_during_a_pause_and_nothing_moves_until_it_ends(
    replicas, from_the_start
):
    table = Hosted(replicas, clock=FORFEIT, bots=[{"seat": 1}], start_paused=from_the_start)
    if not from_the_start:
        table.do("pause")
    [ann] = table.deal()
    first = table.latest()
    assert (first.roster.dealt, first.paused, first.HasField("deadline_ms")) == (True, True, False)
    assert refusal(ann.apply, "pass") == "FAILED_PRECONDITION GAME_PAUSED"
    let_a_clock_run_out(replicas)
    assert table.latest() == first
    table.do("resume")
    *_, last = table.updates()
    assert (last.outcome.ending, last.outcome.resigned_seat) == (ENDING_TIMED_OUT, 0)


@pytest.mark.parametrize("ruleset", ["pepper", "ladder"])
def test_a_return_is_taken_though_the_bots_have_moved_since_it_was_signed(replicas, ruleset):
    rules = {"pepper": {"hand_limit": "100", "target_score": "1000"}, "ladder": {"top": "99"}}
    table = Hosted(replicas, ruleset, table_rules=rules[ruleset], hints="HINTS_QUICK")
    players = table.deal()
    turn = table.latest().turn
    mover, waiter = players[turn], players[1 - turn]
    left = mover.apply("leave")
    coming_back = mover.acting("return", left)
    update = next(each for each in table.updates(left.position) if each.turn == waiter.seat)
    assert update.sender == SENDER_BOT
    assert table.other.Apply(coming_back).update.bot_seats == []
    hint = pb.SuggestActionRequest(state=update.state, token=waiter.token)
    moved = waiter.apply(table.stub.SuggestAction(hint).action, update)
    assert moved.position == update.position + 2
    assert mover.apply("resign").HasField("outcome")


def test_a_player_who_leaves_before_the_deal_still_cuts_and_the_bot_then_plays(replicas):
    table = Hosted(replicas, bots=[{"seat": 1}])
    ann = table.player(0).sit()
    assert not ann.apply("leave").roster.dealt
    assert ann.reveal().roster.dealt
    assert {each.sender for each in table.updates(4)} == {SENDER_BOT}


def test_a_first_deal_that_ends_the_game_comes_with_the_last_cut(replicas):
    table = Hosted(replicas, "lottery", clock=FORFEIT)
    assert not table.created.update.HasField("outcome")
    ann, bo = seated(table.other, table.created)
    ann.reveal()
    cutting = bo.cutting()
    last = table.other.Apply(cutting).update
    assert (last.outcome.plugin_ending, last.roster.dealt) == ("DRAWN", True)
    assert table.stub.Apply(cutting).update == last
    assert [each.position for each in table.updates()] == [0, 1, 2, 3, 4]
    assert len(table.record().splitlines()) == 1 + 5 + 1


@pytest.mark.parametrize(
    ("ruleset", "step"), [*product(["pepper"], range(6)), *product(["ginny-o", "ladder"], [3, 4])]
)
def test_a_snapshot_may_fall_after_any_step_of_sitting_down(replicas, ruleset, step):
    """Each step starts from the log, and so from the snapshot at position 32."""
    table = Hosted(replicas, ruleset, hints="HINTS_QUICK", clock={"move_ms": HOUR})
    state, more_time = table.created.update.state, {"table": {"give_time": {"time_ms": 1}}}
    for number in range(32 - step):
        request = {"token": table.game["token"], "seat": 0, "request_id": str(number)}
        state = table.stub.Apply(
            pb.ApplyRequest(state=state, action=more_time, **request)
        ).update.state
    players = table.deal()
    first = table.latest()
    assert (first.position, first.roster.dealt) == (32 - step + 4, True)
    mover = players[first.turn]
    hint = pb.SuggestActionRequest(state=first.state, token=mover.token, level="BOT_LEVEL_STRONG")
    assert refusal(table.stub.SuggestAction, hint) == "PERMISSION_DENIED HINT_FORBIDDEN"
    hint.ClearField("level")
    mover.apply(table.stub.SuggestAction(hint).action)
    assert refusal(mover.apply, "resign", first) == "ABORTED STALE_STATE"
    assert mover.apply("resign").outcome.resigned_seat == mover.seat
