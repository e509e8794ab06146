"""Games with a clock, bots and table actions. The server's own signature excuses no broken rule."""

import json

import pytest

from tablewright.v1.log_pb2 import SENDER_BOT, SENDER_CLOCK, SENDER_HOST, SENDER_SEAT
from tablewright.v1.table_pb2 import ON_TIMEOUT_FORFEIT, Clock
from tests.replay.command_line import only_finding, run, run_json
from tests.replay.signed_games import SERVER, Signed, entry_of, rewritten, save_keys, save_log

PLAYERS = ["Ann", "Bo", "Cy"]
BOT_MOVES = Clock(move_ms=1000, bank_ms=500)
FORFEIT = Clock(move_ms=1000, bank_ms=500, on_timeout=ON_TIMEOUT_FORFEIT)
TURN_MS = 1500


def table(clock=BOT_MOVES, bots=()):
    """Seat 0 is to bid."""
    game = Signed("pepper", PLAYERS, clock=clock, bots=bots, hand_limit="1")
    while game.game.turn() != 0:
        game.act("pass", sender=SENDER_BOT if game.game.turn() in bots else SENDER_SEAT)
    return game


def changed(game, earlier_ms=0, **fields):
    """The last entry is changed, and signed again with the server's key."""

    def change(entry):
        entry.time_ms -= earlier_ms
        for name, value in fields.items():
            if name == "needs":
                entry.needs[:] = value
            else:
                setattr(entry, name, value)

    game.links = rewritten(game.links, len(game.links) - 1, change)
    return game


def bid_during_a_pause(sender):
    game = table().pause().wait(10 * TURN_MS)
    game.match.is_paused = False  # As a server would that has forgotten it.
    return game.act("bid 1", sender=sender)


def bid_before_the_start():
    game = Signed(start_paused=True)
    game.match.is_paused = False
    return game.act("bid 1")


def leaving_at_the_deadline():
    return changed(table(FORFEIT).wait(TURN_MS - 1).act("leave"), earlier_ms=-1)


CHEATS = {
    "a time-out 1 ms early": (lambda: changed(table().time_out(), 1), "EARLY_TIMEOUT"),
    "a forfeit 1 ms early": (lambda: changed(table(FORFEIT).time_out(), 1), "EARLY_TIMEOUT"),
    "a time-out with no clock": (
        lambda: changed(table(None).act("bid 1"), sender=SENDER_CLOCK),
        "EARLY_TIMEOUT",
    ),
    "a time-out while paused": (
        lambda: bid_during_a_pause(SENDER_CLOCK),
        "EARLY_TIMEOUT",
    ),
    "a time-out that counts a pause": (
        lambda: changed(table().pause().wait(700).resume().time_out(), 700),
        "EARLY_TIMEOUT",
    ),
    "a time-out that ignores given time": (
        lambda: changed(table().give_time(0, 200).time_out(), 200),
        "EARLY_TIMEOUT",
    ),
    "a time-out that ignores an outage": (
        lambda: changed(table().wait(900).outage(800).time_out(), 800),
        "EARLY_TIMEOUT",
    ),
    "a bot's move for a person": (
        lambda: changed(table(bots=[1]).act("bid 1"), sender=SENDER_BOT),
        "WRONG_SENDER",
    ),
    "a bot's move for a seat that has returned": (
        lambda: changed(table().act("leave").act("return").act("bid 1"), sender=SENDER_BOT),
        "WRONG_SENDER",
    ),
    "a forfeit where the bot moves": (
        lambda: changed(table().wait(TURN_MS).act("resign"), sender=SENDER_CLOCK),
        "WRONG_SENDER",
    ),
    "a bot's move in place of a forfeit": (
        lambda: changed(table(FORFEIT).wait(TURN_MS).act("bid 1"), sender=SENDER_CLOCK),
        "WRONG_SENDER",
    ),
    "a pause by a seat": (lambda: changed(table().pause(), sender=SENDER_SEAT), "WRONG_SENDER"),
    "time running backwards": (lambda: changed(table().act("bid 1"), 1), "WRONG_TIME"),
    "an outage longer than the gap": (
        lambda: changed(table().wait(300).outage(300), 1),
        "WRONG_TIME",
    ),
    "a person's move for a bot's seat": (
        lambda: changed(table(bots=[0]).play(1), sender=SENDER_SEAT),
        "SEAT_HELD_BY_BOT",
    ),
    "the host's move for a seat that has left": (
        lambda: changed(table().act("leave").play(1), sender=SENDER_HOST),
        "SEAT_HELD_BY_BOT",
    ),
    "a move during a pause": (lambda: bid_during_a_pause(SENDER_SEAT), "GAME_PAUSED"),
    "a move before a paused start is resumed": (bid_before_the_start, "GAME_PAUSED"),
    "a time-out that counts the wait for the start": (
        lambda: changed(
            Signed(clock=BOT_MOVES, start_paused=True).wait(700).resume().time_out(), 700
        ),
        "EARLY_TIMEOUT",
    ),
    "a paused start that is not named": (
        lambda: changed(Signed(start_paused=True), needs=[]),
        "MALFORMED_ENTRY",
    ),
    "a paused start that is only named": (
        lambda: changed(Signed(), needs=["start_paused"]),
        "MALFORMED_ENTRY",
    ),
    "a host's token for a seat": (
        lambda: changed(table().replace_host_token(), seat=0),
        "WRONG_SENDER",
    ),
    "a host's token that is not named": (
        lambda: changed(table().replace_host_token(), needs=["table_actions"]),
        "MALFORMED_ENTRY",
    ),
    "a host's token that is named twice": (
        lambda: changed(table().replace_host_token().replace_host_token(), needs=["host_token"]),
        "MALFORMED_ENTRY",
    ),
    "leaving to dodge a forfeit": (leaving_at_the_deadline, "OUT_OF_TIME"),
    "a clock that is not named": (
        lambda: changed(Signed(clock=BOT_MOVES), needs=[]),
        "MALFORMED_ENTRY",
    ),
    "bots that are not named": (
        lambda: changed(Signed(clock=BOT_MOVES, bots=[1]), needs=["clock"]),
        "MALFORMED_ENTRY",
    ),
    "a first table action that is not named": (
        lambda: changed(table(None).pause(), needs=[]),
        "MALFORMED_ENTRY",
    ),
    "table actions that are named twice": (
        lambda: changed(table(None).pause().resume(), needs=["table_actions"]),
        "MALFORMED_ENTRY",
    ),
}


@pytest.fixture(params=["log", "record"])
def source(request, tmp_path):
    path = tmp_path / request.param
    return lambda game: save_log(path, game) if request.param == "log" else game.save(path)


@pytest.mark.parametrize(("cheat", "reason"), CHEATS.values(), ids=CHEATS)
def test_a_signed_entry_that_breaks_a_rule_of_the_table_is_a_finding(source, cheat, reason):
    game = cheat()
    assert only_finding(source(game)) == (reason, len(game.links) - 1)


def eventful():
    """Ann times out twice, so the bot takes her seat. It makes one move for her."""
    game = table(bots=[2]).wait(400).outage(300).give_time(0, 50).pause().wait(9000).resume()
    game.replace_token(1).replace_token(None).act("leave", 1).act("return", 1)
    for ann_moves in [game.time_out, game.time_out, lambda: game.play(1)]:
        while game.game.turn() != 0:
            game.play(1)
        ann_moves()
    return game.act("resign", 1, SENDER_HOST)


def test_the_moves_that_a_seat_did_not_choose_are_counted(source):
    game = eventful()
    path = source(game)
    code, report = run_json("audit", path)
    [verdict] = report["games"]
    assert (code, verdict["positions"]) == (0, len(game.links))
    entries = [entry_of(link) for link in game.links[1:]]
    cys = sum(entry.seat == 2 for entry in entries)
    counts = [verdict[name] for name in ("host_moves", "timeouts", "bot_moves")]
    assert counts == [[0, 1, 0], [2, 0, 0], [1, 0, cys]]
    assert [line.strip() for line in run("audit", path).stdout.splitlines()[1:4]] == [
        "The host sent 1 move for Bo.",
        "The clock called 2 time-outs for Ann.",
        f"A bot made 1 move for Ann, {cys} moves for Cy.",
    ]


def test_a_forfeit_at_the_very_deadline_is_sound_and_counts_as_a_time_out(source):
    game = table(FORFEIT).wait(TURN_MS).act("resign", sender=SENDER_CLOCK)
    code, report = run_json("audit", source(game))
    [verdict] = report["games"]
    assert (code, verdict["ending"], verdict["timeouts"]) == (0, "timed_out", [1, 0, 0])


def late_start():
    game = Signed(clock=BOT_MOVES, start_paused=True).wait(9000).replace_host_token()
    return game.replace_token(None).replace_host_token().resume().time_out().abort()


def test_the_hosts_token_is_told_from_the_spectators(source):
    game = late_start()
    needs = [entry_of(link).needs for link in game.links]
    assert needs == [["clock", "start_paused"], ["host_token", "table_actions"], *[[]] * 5]
    path = source(game)
    assert "The host replaced the host's own token 2 times." in run("audit", path).stdout
    assert "The host replaced the spectator's token." in run("audit", path).stdout
    rows = map(json.loads, run("export", "--format", "jsonl", path).stdout.splitlines())
    assert [(row["table_action"], row["paused"]) for row in rows][:5] == [
        (None, True),
        ("host_token_replaced", True),
        ("token_replaced", True),
        ("host_token_replaced", True),
        ("resume", False),
    ]


@pytest.mark.parametrize("game", [eventful, late_start])
def test_such_a_game_is_imported(tmp_path, game):
    record, log = game().save(tmp_path / "record"), tmp_path / "log.sqlite"
    keys = save_keys(tmp_path / "keys", SERVER)
    assert run("import", record, "--log", log, "--public-key", keys).exit_code == 0
    [imported], [recorded] = (run_json("audit", each)[1]["games"] for each in (log, record))
    assert (imported["findings"], imported | {"source": ""}) == ([], recorded | {"source": ""})
