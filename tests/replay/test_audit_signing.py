"""What `audit` says of honest games in which players sign."""

import pytest

from tablewright.match.deeds import BY_BOT, BY_HOST
from tablewright.v1.table_pb2 import Clock
from tests.replay.command_line import run, run_json
from tests.replay.signed_games import one_hand, save_log
from tests.replay.signing_games import ANN, BO, CY, EVE, Signing, fingerprint, in_text


@pytest.fixture
def audit(tmp_path):
    """The lines under a sound game's verdict, and its `signing`."""

    def audit(game):
        record = game.save(tmp_path / "game")
        result = run("audit", record)
        assert result.exit_code == 0, result.output
        lines = [line.strip() for line in result.stdout.splitlines() if line.startswith(" ")]
        return lines, run_json("audit", record)[1]["games"][0]["signing"]

    return audit


def test_each_seats_signed_moves_are_told_from_the_bots_and_the_clocks(audit):
    game = Signing(
        players=["Ann", "Bo", "Cy"],
        named=[ANN, None, None],
        bots=[2],
        hints="HINTS_QUICK",
        clock=Clock(move_ms=1000),
        hand_limit="1",
    ).deal(ANN, BO)
    while game.game.turn() != 0:
        game.play(1)
    game.time_out().act("leave", 1).play()
    anns, bos = game.moves_of(0), game.moves_of(1)
    lines, signing = audit(game)
    assert lines[0] == "Players sign. The table allowed only the quick bot's hints."
    assert lines[1] == (
        f"Ann: the named key {fingerprint(ANN)} signed {len(anns)} moves. "
        "Its cut went into the deals. The clock called 1 time-out."
    )
    assert lines[2].startswith(f"Bo: the key {fingerprint(BO)} signed {len(bos)} move")
    assert lines[2].endswith(f"A bot made {len(game.moves_of(1, BY_BOT))} moves.")
    assert lines[3:] == [f"Cy: a bot's seat, with {len(game.moves_of(2, BY_BOT))} moves."]
    assert (signing["hints"], signing["dealt"], signing["invitations"]) == ("quick", True, [])
    assert signing["seats"][0] == {
        "bot": False,
        "named": True,
        "key": {
            "fingerprint": fingerprint(ANN),
            "public_key": in_text(ANN),
            "sat_at": 1,
            "moves": len(anns),
            "first_move_at": anns[0],
            "cut": "in_deals",
        },
        "other_keys": [],
    }


def test_a_key_that_takes_a_seat_in_mid_game_is_another_key(audit):
    game = Signing(hand_limit="1").deal(ANN, BO).play(4).take_over(1, EVE).play()
    eves = [position for position in game.moves_of(1) if position > 10]
    lines, signing = audit(game)
    assert lines[2].startswith(f"Bo: the key {fingerprint(BO)} signed")
    assert lines[2].endswith(f"Another key, {fingerprint(EVE)}, signed {len(eves)} moves.")
    assert lines[3:] == [
        "At position 9 the host replaced the invitation to Bo's seat. "
        f"The key {fingerprint(EVE)} took the seat at position 10."
    ]
    assert signing["invitations"] == [
        {"position": 9, "seat": 1, "taken_at": 10, "taken_by": fingerprint(EVE)}
    ]
    assert [key["cut"] for key in signing["seats"][1]["other_keys"]] == ["none"]


def test_a_seats_key_is_the_one_at_the_closing_or_else_the_first_to_come_later(audit):
    game = Signing().sit(0, EVE).take_over(0, ANN).sit(1, BO).cut(0).cut(1)
    assert audit(game)[1]["seats"][0]["key"]["fingerprint"] == fingerprint(ANN)

    game = Signing().sit(1, EVE).replace_token(1).act("leave", 1, BY_HOST).deal(ANN)
    assert audit(game)[0][2].startswith("Bo: no key holds the seat.")
    lines, _ = audit(game.sit(1, BO).take_over(1, CY))
    assert lines[2].startswith(
        f"Bo: the key {fingerprint(BO)} signed 0 moves. It had no part in the shuffle."
    )


def test_a_missing_cut_is_blamed_on_nobody(audit):
    lines, signing = audit(Signing().sit(0, ANN).sit(1, BO).cut(0).abort())
    assert lines == [
        "Players sign. The table gave no hints. Nothing was dealt: a promised cut is missing.",
        f"Ann: the key {fingerprint(ANN)} sat down. Its cut is recorded.",
        f"Bo: the key {fingerprint(BO)} sat down. No cut is recorded for this seat.",
        "The host aborted the game.",
    ]
    assert [seat["key"]["cut"] for seat in signing["seats"]] == ["recorded", "promised"]


def test_empty_seats_are_told(audit):
    assert audit(Signing(named=[ANN, None]))[0] == [
        "Players sign. The table gave no hints. Nothing has been dealt: a seat is empty.",
        f"Ann: the named key {fingerprint(ANN)} has not sat down.",
        "Bo: no key holds the seat.",
    ]


def test_without_the_seed_no_cut_is_said_to_be_in_the_deals(audit):
    lines, signing = audit(Signing().deal(ANN, BO).play(2))
    assert lines[1].endswith("signed 1 move. Its cut is recorded.")
    assert signing["seats"][0]["key"]["cut"] == "recorded"


def test_what_unsigned_games_do_not_show_is_said_once(tmp_path):
    signing = Signing().deal(ANN, BO).abort()
    log = save_log(tmp_path / "log", one_hand(1), one_hand(2), signing)
    said = [line for line in run("audit", log).stdout.splitlines() if "did not sign" in line]
    assert said == [
        "Players did not sign, so nothing shows who chose the moves, or that the seed was fair. "
        "(2 games)"
    ]
    code, report = run_json("audit", log)
    assert (code, report["games"][0]["signing"], report["games"][0]["caveats"]) == (0, None, [])
