"""`read_decisions`, and the examples in docs/learning.md."""

import re

import pytest

from tablewright.v1.game_pb2 import ENDING_ABORTED, ENDING_HAND_LIMIT, ENDING_RESIGNED
from tablewright.v1.log_pb2 import SENDER_BOT, SENDER_SEAT
from tablewright.v1.table_pb2 import Clock
from tablewright_client import Client, NewGame, card_name, plugin_data
from tablewright_client.engine import LocalGame
from tablewright_replay.decisions import read_decisions
from tests.clients.python.sheets import GINNY_O, PEPPER
from tests.plugins.installing import in_this_process, install
from tests.plugins.quitters import install_quitters
from tests.plugins.test_tutorial import FILES
from tests.postgres import log_in_each_store  # noqa: F401
from tests.programs import ROOT
from tests.replay.signed_games import (
    SERVER,
    STRANGER,
    Signed,
    one_hand,
    rewritten,
    save_keys,
    save_log,
    save_record,
)
from tests.replay.signing_games import ANN, BO, EVE, Signing
from tests.replay.small_games import SHEET

EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs/learning.md").read_text(), re.DOTALL)
AUCTION = "North bid 4\nEast pass\nSouth pass\nWest pass\nNorth trump H\nNorth play JH\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TABLEWRIGHT_DATA", str(tmp_path / "data"))
    save_keys(tmp_path / "public-keys.json", SERVER)


def read(*sources, **options):
    return list(read_decisions(*sources, public_keys="public-keys.json", **options))


def from_sheet(text, tmp_path):
    (tmp_path / "sheet").write_text(text)
    return read("sheet")


def test_a_decision_has_the_movers_view_from_before_it_and_the_games_outcome(plugins, tmp_path):
    decisions = from_sheet(SHEET, tmp_path)
    assert [
        (each.move, each.seat, each.player, each.action, each.legal_actions(), each.won)
        for each in decisions
    ] == [
        (1, 0, "Ann", "show jade1", ["show jade1", "show opal3"], True),
        (2, 1, "Bo", "show ruby9", ["show onyx4", "show ruby9"], False),
        (3, 0, "Ann", "show opal3", ["show opal3"], True),
        (4, 1, "Bo", "show onyx4", ["show onyx4"], False),
    ]
    assert plugin_data(decisions[1].view.plugin.data) == {
        "die": 6,
        "hands": [None, ["onyx4", "ruby9"]],
        "shown_so_far": ["jade1"],
    }
    assert {
        (each.game, each.game_id, each.sender, each.final_scores, each.outcome.plugin_ending)
        for each in decisions
    } == {("gems", None, "seat", (7, 24), "HANDS_EMPTY")}


def test_a_log_a_record_and_a_sheet_give_what_a_game_in_play_shows(log, tmp_path):
    game = LocalGame("pepper", table_rules={"hand_limit": 1}, seed=3)
    expected = []
    while game.turn is not None:
        expected.append((game.view_of(game.turn), game.legal_actions(), game.suggest()))
        game.apply(game.suggest())
    from_its_sheet = from_sheet(game.sheet(), tmp_path)
    assert [(each.view, each.legal_actions(), each.action) for each in from_its_sheet] == expected

    signed = one_hand()
    both = read(save_log(log, signed), signed.save(tmp_path / "record"))
    moves, winners = len(signed.links) - 1, signed.game.outcome.winners
    assert len(both) == 2 * moves > 40
    assert both[:moves] == both[moves:]
    assert {(each.game_id, each.outcome.ending) for each in both} == {
        (signed.id, ENDING_HAND_LIMIT)
    }
    assert {(each.seat, each.side, each.won) for each in both} == {
        (seat, seat % 2, seat % 2 in winners) for seat in range(4)
    }
    assert not any(each.view.pepper.revealed_hands for each in both)


def test_ginny_os_plays_are_listed_up_to_a_limit(tmp_path):
    [decision] = from_sheet(GINNY_O + "North play 7H@g8 8H@h8 9H@i8\n", tmp_path)
    assert decision.legal_actions(limit=3) == LocalGame.from_sheet(GINNY_O).legal_actions(limit=3)
    assert decision.legal_actions(limit=0) == decision.legal_actions(limit=-1) == []
    assert (decision.game, decision.outcome, decision.won) == ("ginny-o", None, None)


def test_a_hand_that_a_sheet_does_not_give_is_not_made_up(tmp_path):
    decisions = from_sheet(re.sub("hand (East|West).*\n", "", PEPPER) + AUCTION, tmp_path)
    assert [each.move for each in decisions] == [1, 3, 5, 6]
    assert {*map(card_name, decisions[1].view.pepper.hand)} == {"TH", "AD", "KD", "JS", "TS", "QC"}


def test_it_says_who_sent_each_move_and_skips_what_is_no_move(tmp_path):
    game = Signed(clock=Clock(move_ms=1000), bots=[0, 1])
    holders = ["bot" if (game.game.turn() + step) % 4 < 2 else "seat" for step in range(4)]
    for holder in holders:
        game.pause().resume().act("pass", sender=SENDER_BOT if holder == "bot" else SENDER_SEAT)
    while game.game.turn() < 2:
        game.play(1)
        holders.append("bot")
    game.time_out()
    decisions = read(game.act("resign", 2).save(tmp_path / "record"))
    assert [(each.move, each.sender) for each in decisions] == [*enumerate([*holders, "clock"], 1)]
    assert {(each.side, each.won) for each in decisions} == {(0, False), (1, True)}
    assert decisions[0].outcome.ending == ENDING_RESIGNED


def test_a_move_under_another_key_is_not_the_seats_own_and_nobody_wins_an_abort(tmp_path):
    game = Signing().deal(ANN, BO).act("bid 1")
    game.take_over(game.game.turn(), EVE).act("pass").abort()
    assert [
        (each.sender, each.won, each.outcome.ending)
        for each in read(game.save(tmp_path / "record"))
    ] == [("seat", None, ENDING_ABORTED), ("other key", None, ENDING_ABORTED)]


def test_a_seat_that_the_game_goes_on_without_has_lost_even_if_its_partner_wins(tmp_path):
    with in_this_process(install_quitters(tmp_path)):
        game = LocalGame("partner-quitters", seed=1)
        for resigner in (0, 1, 3):
            game.apply(game.legal_actions()[0])
            game.apply("resign", seat=resigner)
        decisions = from_sheet(game.sheet(), tmp_path)
    assert [(each.move, each.seat, each.won) for each in decisions] == [
        (1, 0, False),
        (3, 1, False),
        (5, 2, True),
    ]


def test_a_running_game_in_a_log_is_read_only_on_request(tmp_path):
    log = save_log(tmp_path / "log.sqlite", Signed().play(2))
    assert read(log) == []
    assert [each.won for each in read(log, include_running=True)] == [None, None]


def test_your_own_servers_games_come_once_their_round_is_over(plugin_server, monkeypatch):
    monkeypatch.setenv("TABLEWRIGHT_DATA", str(plugin_server.data))
    with Client(plugin_server.address) as client:
        one, two = client.create_games([NewGame("pepper", 2)] * 2, same_deals=True)
        one.apply("pass")
        one.apply("abort")
        assert list(read_decisions(plugin_server.log)) == []
        two.apply("abort")
    [decision] = read_decisions(plugin_server.log)
    assert (decision.game_id, decision.sender, decision.action) == (one.id, "host", "pass")


def test_a_forged_game_gives_no_move_and_on_error_lets_the_rest_be_read(tmp_path):
    forged = Signed(seed=2, hand_limit="1").play()
    forged.links = rewritten(forged.links, 9, lambda entry: setattr(entry, "time_ms", 1), key=None)
    log = save_log(tmp_path / "log.sqlite", one_hand(), forged)
    decisions = read_decisions(log, "missing", public_keys=["public-keys.json"])
    sound = [next(decisions) for _ in one_hand().links[1:]]
    with pytest.raises(ValueError, match=f"is unsound. {forged.id}, position 9"):
        next(decisions)

    errors = []
    assert read(log, "missing", log, on_error=errors.append) == sound * 2
    assert ["no file missing" in str(error) for error in errors] == [False, True, False]


def test_a_stranger_is_believed_only_on_request(tmp_path):
    record = save_record(
        tmp_path / "record", rewritten(one_hand().links, 0, key=STRANGER), [STRANGER]
    )
    with pytest.raises(ValueError, match=r"Nobody vouches.*trust_signer"):
        next(read_decisions(record))
    with pytest.raises(ValueError, match="UNTRUSTED_KEY"):
        read(record)
    assert next(read_decisions(record, trust_signer=True)).move == 1


def test_a_running_games_finding_names_no_card(tmp_path):
    game = Signed().play(2)
    game.links = rewritten(game.links, 2, lambda e: setattr(e.action.pepper, "play", "CARD_JH"))
    with pytest.raises(ValueError, match="is unsound") as raised:
        read(save_log(tmp_path / "log.sqlite", game))
    assert "JH" not in str(raised.value)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "is empty"),
        ("# Nothing yet.", "holds no game"),
        ("game chess\nplayers Ann Bo\n", "cannot be judged.*no game called 'chess'"),
        (PEPPER + AUCTION + "East play AC\n", "line 14: MUST_FOLLOW_SUIT"),
        (SHEET.replace("gems", "blind"), "failed to give a view"),
    ],
)
def test_a_bad_source_raises_and_prints_nothing(plugins, tmp_path, capsys, text, said):
    with pytest.raises(ValueError, match=said) as raised:
        from_sheet(text, tmp_path)
    assert isinstance(raised.value.__cause__, KeyError) == ("blind" in text)
    assert capsys.readouterr() == ("", "")


def test_bad_arguments_are_refused_before_any_reading():
    with pytest.raises(ValueError, match="at least one source"):
        read_decisions()
    with pytest.raises(ValueError, match="Cannot read missing"):
        read_decisions("log.sqlite", public_keys="missing")


def test_the_docs_examples_run(plugins, tmp_path, capsys):
    hearts, duel, pepper, winners = EXAMPLES
    exec(pepper, {})
    exec(hearts, {})
    assert len(re.findall(r"^player_\d -?1 \[", capsys.readouterr().out, re.M)) == 4

    (tmp_path / "learning_duel.py").write_text(FILES["duel.py"] + duel.split("then:")[1])
    with in_this_process(install(tmp_path, {"duel": "learning_duel:Duel"})):
        exec(re.sub('"hearts".*}', '"duel"', hearts), {})
    assert sorted(re.findall(r"^player_\d (\S+)", capsys.readouterr().out, re.M)) == ["-1", "1"]

    save_log(tmp_path / "log.sqlite", one_hand())
    Signed("gems", ["Ann", "Bo"]).play().save(tmp_path / "game.record.jsonl")
    exec(winners, {})
    printed = capsys.readouterr().out
    assert re.search(r"^(North|East) play .. \['play", printed, re.M)
    assert re.search(r"^(Ann|Bo) show \w+ \['show", printed, re.M)
