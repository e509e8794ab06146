"""A match: one value for every reader and writer of a game, and its sealed form."""

import pytest

from tablewright.engine.advice import suggest
from tablewright.engine.game import ABORT, RESIGN
from tablewright.engine.open_state import write_state
from tablewright.games.refusal import Refusal
from tablewright.match.deeds import Deed
from tablewright.match.match import Match
from tablewright.referee.keys.keyring import Keyring
from tablewright.referee.keys.roles import SPECTATOR
from tablewright.referee.keys.sealing import seal, unseal
from tablewright.referee.keys.signing import sign_deed
from tablewright.referee.signed_match import signed_match
from tablewright.server.calls.updates import NO_EXTRAS, write_sealed_update
from tablewright.v1.log_pb2 import SENDER_CLOCK, SENDER_HOST, SENDER_OPERATOR, SENDER_SEAT, Sender
from tablewright.v1.referee_pb2 import Update
from tests.compatibility.pebbles import ENTRY_POINT
from tests.plugins.installing import in_this_process, install
from tests.replay.signed_games import SERVER, Signed, entry_of

LOG_ID = bytes(16)
KEYS = Keyring([SERVER])


@pytest.fixture(autouse=True, scope="module")
def _installed(tmp_path_factory):
    with in_this_process(install(tmp_path_factory.mktemp("games"), ENTRY_POINT)):
        yield


def bots_deed(match):
    return Deed(SENDER_SEAT, match.game.turn(), suggest(match.game), "")


def sealed(game):
    return seal(SERVER, LOG_ID, signed_match(game.match, game.links[-1], SERVER.key_id))


@pytest.mark.parametrize(
    ("ruleset", "rules"),
    [("pepper", {"hand_limit": "2"}), ("ginny-o", {"several_plays": "true"}), ("pebbles", {})],
)
def test_a_match_is_not_changed_by_any_that_follow_it(ruleset, rules):
    match, seen = Signed(ruleset, 2, **rules).match, []
    while match.game.outcome is None and match.position < 40:
        seen.append((match, write_state(match.game)))
        match.after(Deed(SENDER_HOST, None, ABORT, ""), 0)
        match = match.after(bots_deed(match), 0)
    assert [write_state(each.game) for each, _ in seen] == [state for _, state in seen]


@pytest.mark.parametrize("sender", set(Sender.values()) - {SENDER_CLOCK})
@pytest.mark.parametrize("note", ["", "why"])
@pytest.mark.parametrize("action", [RESIGN, ABORT], ids=["move", "abort"])
def test_a_caller_and_an_entry_are_held_to_the_same_senders(sender, note, action):
    allowed = {SENDER_HOST, SENDER_OPERATOR if action is ABORT else SENDER_SEAT}
    is_allowed = sender in allowed and not (note and sender == SENDER_SEAT)
    deed, match = Deed(sender, None if action is ABORT else 0, action, note), Signed().match
    assert (deed.broken_rule() is None) == is_allowed
    if is_allowed:
        assert match.after(deed, 7).game.outcome is not None
    else:
        with pytest.raises(Refusal) as refusal:
            match.after(deed, 7)
        assert refusal.value.code == "WRONG_SENDER"


def test_the_log_goes_by_entries_and_no_deal_does():
    game = Signed(players=2).act("pass")
    plain = game.match
    ahead = Match(plain.game, plain.position + 5, 0, None, [])
    second_pass = Deed(SENDER_SEAT, plain.game.turn(), game.game.legal_actions()[0], "")
    redealt = ahead.after(second_pass, 1234)
    assert redealt.events == plain.after(second_pass, 0).events
    assert redealt.game.table.hands != plain.game.table.hands

    link = sign_deed(SERVER, game.id, b"", redealt)
    assert (link.position, entry_of(link).position, entry_of(link).time_ms) == (7, 7, 1234)
    state = seal(SERVER, LOG_ID, signed_match(redealt, link, SERVER.key_id))
    opened = unseal(KEYS, LOG_ID, state)
    assert (state[0], opened.match.position, opened.match.game.position) == (3, 7, 2)
    update = Update.FromString(write_sealed_update(state, opened, SPECTATOR, NO_EXTRAS, None))
    assert (update.position, update.receipt.position) == (7, 7)


@pytest.mark.parametrize(
    ("ruleset", "rules"), [("pepper", {}), ("ginny-o", {"several_plays": "true"}), ("pebbles", {})]
)
def test_a_sealed_match_opens_as_it_was(ruleset, rules):
    game = Signed(ruleset, 2, **rules).play(3)
    opened = unseal(KEYS, LOG_ID, sealed(game))
    assert (opened.match.position, opened.link_hash) == (3, game.links[-1].hash())
    assert write_state(opened.match.game) == write_state(game.game)


def test_a_plug_ins_sealed_states_at_one_position_have_one_length_though_its_states_do_not():
    games = [Signed("pebbles", ["A" * 64, "B" * 64], seed).play(seed % 9) for seed in range(30)]
    at_one_position = [game for game in games if game.match.position == 3]
    assert len({len(write_state(game.game)) for game in at_one_position}) > 1
    assert len({len(sealed(game)) for game in at_one_position}) == 1


@pytest.mark.parametrize("ruleset", ["pepper", "pebbles"])
def test_a_state_is_not_read_as_another_version(ruleset):
    state = sealed(Signed(ruleset, 2))
    later = "version 4.*later release"
    for version, words in [(0, "damaged"), (1, "altered"), (2, "altered"), (4, later)]:
        with pytest.raises(Refusal, match=words) as refusal:
            unseal(KEYS, LOG_ID, bytes([version]) + state[1:])
        assert refusal.value.code == "BROKEN_SEAL"
